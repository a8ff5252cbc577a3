"""Opening the database, and the two ways into it: `read` and `write`."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import structlog
from sqlalchemy import exc

from sayso.errors import Unavailable
from sayso.jobs.queue import FailedJob, Job, Queue
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction

Clock = Callable[[], datetime]

log = structlog.get_logger()


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Database:
    def __init__(self, url: sa.URL, clock: Clock = wall_clock) -> None:
        self.url = url
        self.clock = clock
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url) if self.is_sqlite else _postgres(url)
        self.queue = Queue(self.engine)
        self.on_jobs: Callable[[Iterable[Job]], None] = lambda jobs: None
        """Told of the jobs that a transaction has just committed."""
        # SQLite's own writers wait by sleeping and trying again, which starves some under load.
        self.writers: AbstractContextManager[Any] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @contextmanager
    def read(self) -> Iterator[Reader]:
        with _translated(), self.engine.connect() as connection:
            yield Reader(connection)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Commits on leaving, unless an exception leaves."""
        with _translated(), self.writers, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # stands in for row locks
            transaction = Transaction(connection, self.clock())
            yield transaction
            for job, delay in transaction.jobs.items():
                self.queue.add(connection, job, delay)
            transaction.write_tallies()
        self.on_jobs(transaction.jobs)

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


def _postgres(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(
        url,
        hide_parameters=True,
        pool_size=10,
        max_overflow=0,
        pool_timeout=10,
        pool_pre_ping=True,
        # A click must hear within Slack's three seconds that it was not recorded.
        connect_args={"connect_timeout": 2, "tcp_user_timeout": 10_000},
    )

    @sa.event.listens_for(engine, "connect")
    def limit_idle_transactions(connection: Any, _: Any) -> None:
        # A replica that freezes inside a transaction must not keep its row locks.
        connection.execute("SET idle_in_transaction_session_timeout = '10s'")
        connection.commit()

    return engine
