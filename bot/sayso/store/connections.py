"""Engines for both databases, on which whatever stops a write soon becomes Unavailable."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy as sa
import structlog
from sqlalchemy import exc

from sayso.errors import Unavailable

STATEMENT_SECONDS = 4
# A replica that freezes inside a transaction must not keep its row locks.
RELEASE_LOCKS = "SET idle_in_transaction_session_timeout = '10s'"
NO_CONNECTION = (
    "The database or its pooler has no connection to spare. Each replica needs "
    "SAYSO_DATABASE_CONNECTIONS of its own: enlarge the pool, or lower that setting."
)

_TIMEOUTS: dict[str, Any] = {"connect_timeout": 2, "tcp_user_timeout": 10_000}
_is_slow = ContextVar("is_slow", default=False)

log = structlog.get_logger()


class NoAnswer(psycopg.OperationalError):
    """A statement got no answer in time, and its connection was closed."""


class _Connection(psycopg.Connection[Any]):
    """Gives up on a statement. No setting can, if it is the network that has stalled."""

    limit: float | None = None

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        if timeout is not None or _is_slow.get():
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, self.limit)
        except psycopg.errors._WaitTimeout:
            self.close()
            raise NoAnswer(f"no answer within {self.limit} seconds") from None


@contextmanager
def without_time_limit() -> Iterator[None]:
    """Lifts the limit on statements, for migrations and for queries that read a whole table."""
    token = _is_slow.set(True)
    try:
        yield
    finally:
        _is_slow.reset(token)


@contextmanager
def outages_translated() -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError) as error:
        lost = isinstance(error, exc.DBAPIError) and error.connection_invalidated
        if not lost and not isinstance(error, exc.OperationalError | exc.TimeoutError):
            raise
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Unavailable(f"The database is not available: {cause}") from error


def sqlite_engine(url: sa.URL) -> sa.Engine:
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    return sa.create_engine(url, hide_parameters=True, pool_size=10, connect_args={"timeout": 30})


def plain_connection(url: sa.URL, statement_seconds: float) -> psycopg.Connection[Any]:
    """Returns a connection outside any pool, on which nothing has been run."""
    _, parameters = url.get_dialect()().create_connect_args(url)
    connection = _Connection.connect(**{**parameters, **_TIMEOUTS}, autocommit=True)
    connection.limit = statement_seconds
    return connection


def postgres_engine(
    url: sa.URL, session_settings: str, statement_seconds: float, *, pool_size: int, **options: Any
) -> sa.Engine:
    """Returns an engine that waits for a connection rather than open more than `pool_size`."""
    engine = sa.create_engine(
        url,
        hide_parameters=True,
        pool_size=pool_size,
        max_overflow=0,
        pool_use_lifo=True,
        connect_args=_TIMEOUTS,
        **options,
    )

    @sa.event.listens_for(engine, "do_connect")
    def connect(_: Any, __: Any, arguments: Any, parameters: Any) -> _Connection:
        connection = _Connection.connect(*arguments, **parameters)
        connection.limit = statement_seconds
        try:
            connection.execute(session_settings)
        except NoAnswer:  # a full pooler lets a client in, and holds its first statement
            log.warning("no_database_connection", cause=NO_CONNECTION)
            raise
        connection.commit()
        return connection

    @sa.event.listens_for(engine, "handle_error")
    def leave_a_standby(context: Any) -> None:
        """After a failover, only a new connection can reach a server that takes writes."""
        if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
            context.is_disconnect = True

    @sa.event.listens_for(engine, "checkin")
    def note_use(_: Any, record: Any) -> None:
        record.info["used_at"] = time.monotonic()

    @sa.event.listens_for(engine, "checkout")
    def ping_if_idle(connection: Any, record: Any, _: Any) -> None:
        """Pings as `pool_pre_ping` does, but not a dozen times in the course of one click."""
        now = time.monotonic()
        if now - record.info.get("used_at", now) > 0.5:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise exc.InvalidatePoolError from error

    return engine
