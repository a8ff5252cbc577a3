"""Makes the SQLAlchemy engines for SQLite and PostgreSQL.

Slack needs an answer to a click within seconds. So connections and statements have time limits, and
`outages_translated` turns every kind of outage into the one error `Unavailable`.
"""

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
"""How long an ordinary SQL statement may wait for PostgreSQL's answer."""
# This is for `session_settings`. A replica that freezes in a transaction must not keep its locks.
RELEASE_LOCKS = "SET idle_in_transaction_session_timeout = '10s'"
NO_CONNECTION = (
    "The database or its pooler has no connection to spare. Each replica needs "
    "SAYSO_DATABASE_CONNECTIONS of its own: enlarge the pool, or lower that setting."
)

# libpq takes the first in seconds. The second, for data that is never acknowledged, is in ms.
_TIMEOUTS: dict[str, Any] = {"connect_timeout": 2, "tcp_user_timeout": 10_000}
_PING_AFTER_IDLE_SECONDS = 0.5
_is_limit_lifted = ContextVar("is_limit_lifted", default=False)

log = structlog.get_logger()


class NoAnswer(psycopg.OperationalError):
    """A statement got no answer in time, and its connection was closed."""


class _Connection(psycopg.Connection[Any]):
    """This connection closes itself if a statement gets no answer within `limit` seconds.

    PostgreSQL's own statement_timeout cannot help when it is the network that has stalled.
    """

    limit: float | None = None

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        # psycopg waits here for each answer. A timeout that psycopg itself asks for is left alone.
        if timeout is not None or _is_limit_lifted.get():
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, self.limit)
        except psycopg.errors._WaitTimeout:  # psycopg has no public name for this error
            self.close()
            raise NoAnswer(f"no answer within {self.limit} seconds") from None


@contextmanager
def without_time_limit() -> Iterator[None]:
    """Lifts the limit on statements, for migrations and for queries that read a whole table."""
    token = _is_limit_lifted.set(True)
    try:
        yield
    finally:
        _is_limit_lifted.reset(token)


@contextmanager
def outages_translated() -> Iterator[None]:
    """Raises Unavailable in place of a driver's error that means an outage."""
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError) as error:
        lost_connection = isinstance(error, exc.DBAPIError) and error.connection_invalidated
        is_outage = lost_connection or isinstance(error, exc.OperationalError | exc.TimeoutError)
        if not is_outage:
            raise
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Unavailable(f"The database is not available: {cause}") from error


def sqlite_engine(url: sa.URL) -> sa.Engine:
    """Creates the file's folder if need be. A statement waits up to 30 seconds for a lock."""
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    return sa.create_engine(url, hide_parameters=True, pool_size=10, connect_args={"timeout": 30})


def plain_connection(url: sa.URL, statement_seconds: float) -> psycopg.Connection[Any]:
    """Returns a new connection outside any pool, with which to test how a pooler behaves."""
    dialect = url.get_dialect()()
    _, url_parameters = dialect.create_connect_args(url)
    parameters = {**url_parameters, **_TIMEOUTS}
    connection = _Connection.connect(**parameters, autocommit=True)
    connection.limit = statement_seconds
    return connection


def postgres_engine(
    url: sa.URL, session_settings: str, statement_seconds: float, *, pool_size: int, **options: Any
) -> sa.Engine:
    """Returns an engine that waits for a connection rather than open more than `pool_size`.

    `session_settings` is SQL that each new connection runs first. A statement that gets no answer
    within `statement_seconds` fails with NoAnswer. `options` go to `create_engine`.
    """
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
    def connect(_dialect: object, _record: object, arguments: Any, parameters: Any) -> _Connection:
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
    def leave_a_standby(context: sa.engine.ExceptionContext) -> None:
        """Drops a connection that a failover has left on a read-only PostgreSQL server."""
        if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
            context.is_disconnect = True

    @sa.event.listens_for(engine, "checkin")
    def note_use(_connection: object, record: Any) -> None:
        record.info["used_at"] = time.monotonic()

    @sa.event.listens_for(engine, "checkout")
    def ping_if_idle(connection: Any, record: Any, _proxy: object) -> None:
        """Tests a connection before it is used, but only if it has been idle.

        SQLAlchemy's `pool_pre_ping` tests at every use, which is a dozen times for one click.
        """
        now = time.monotonic()
        idle_seconds = now - record.info.get("used_at", now)
        if idle_seconds > _PING_AFTER_IDLE_SECONDS:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                # This discards the pool's other connections too, which will have dropped as well.
                raise exc.InvalidatePoolError from error

    return engine
