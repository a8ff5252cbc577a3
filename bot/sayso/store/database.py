"""Opening the database, and the two ways into it: `read` and `write`."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import exc

from sayso.domain.run import Run
from sayso.errors import Unavailable
from sayso.jobs.queue import FailedJob, Queue
from sayso.jobs.worker import Worker
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction

Clock = Callable[[], datetime]


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Database:
    def __init__(self, url: sa.URL, clock: Clock = wall_clock) -> None:
        self.url = url
        self.clock = clock
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url) if self.is_sqlite else _postgres(url)
        # A transaction around reads would add two round trips, and under READ COMMITTED, nothing.
        autocommit = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        self._readers = self.engine.execution_options(**autocommit)
        self.queue = Queue(self.engine, self._transaction)
        self.worker: Worker | None = None
        """This process's, if it is a server."""
        self.sends_webhooks = False
        self.on_run_saved: Callable[[Run], None] = lambda run: None
        """It is called after each commit that changed a run, in the thread that committed."""
        # SQLite's own writers wait by sleeping and trying again, which starves some under load.
        self.writers: AbstractContextManager[Any] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @contextmanager
    def read(self) -> Iterator[Reader]:
        with _translated(), self._readers.connect() as connection:
            yield Reader(connection)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Yields a transaction, which is committed unless an exception is raised."""
        worker = self.worker
        with self._transaction() as connection:
            transaction = Transaction(connection, self.clock(), sends_webhooks=self.sends_webhooks)
            yield transaction
            delays = {job: worker.queue_delay(job) if worker else 0 for job in transaction.jobs}
            ids = {
                job: self.queue.add(connection, replace(job, delay=delay or job.delay))
                for job, delay in delays.items()
            }
            transaction.write_tallies()
        for job, job_id in ids.items():
            if worker:
                worker.committed(job_id, job, held_back=bool(delays[job]))
        for run in transaction.saved_runs.values():
            self.on_run_saved(run)

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        with _translated(), self.writers, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # stands in for row locks
            yield connection

    def failed_jobs(self) -> list[FailedJob]:
        with _translated():
            return self.queue.failed()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError) as error:
        lost = isinstance(error, exc.DBAPIError) and error.connection_invalidated
        if not lost and not isinstance(error, exc.OperationalError | exc.TimeoutError):
            raise
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Unavailable(f"The database is not available: {cause}") from error


def _sqlite(url: sa.URL) -> sa.Engine:
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    return sa.create_engine(url, hide_parameters=True, pool_size=10, connect_args={"timeout": 30})


def postgres_engine(url: sa.URL, session_settings: str, **options: Any) -> sa.Engine:
    # A click must hear within Slack's three seconds that it was not recorded.
    timeouts = {"connect_timeout": 2, "tcp_user_timeout": 10_000}
    engine = sa.create_engine(
        url, hide_parameters=True, pool_use_lifo=True, connect_args=timeouts, **options
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute(session_settings)
        connection.commit()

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


def _postgres(url: sa.URL) -> sa.Engine:
    # A replica that freezes inside a transaction must not keep its row locks.
    settings = "SET idle_in_transaction_session_timeout = '10s'"
    return postgres_engine(url, settings, pool_size=10, max_overflow=0, pool_timeout=10)
