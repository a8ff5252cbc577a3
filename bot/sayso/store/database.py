"""Defines `Database`, through whose `read` and `write` all other code reaches the tables.

A write commits its changes, its audit rows and the background jobs that it calls for together, so a
crash cannot leave a change without its job. DBOS is the library that runs those jobs.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import sqlalchemy as sa

from sayso.domain.run import Run
from sayso.domain.runner_kind import RunnerKind
from sayso.errors import Unavailable
from sayso.jobs.queue import Job, Queue, StoredJob
from sayso.store import install
from sayso.store.connection_budget import DEFAULT_CONNECTIONS, ConnectionBudget
from sayso.store.connections import (
    RELEASE_LOCKS,
    STATEMENT_SECONDS,
    outages_translated,
    postgres_engine,
    sqlite_engine,
)
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction

_JOB_STATEMENT_SECONDS = 15
"""How long one of DBOS's own SQL statements may wait for PostgreSQL's answer."""

Clock = Callable[[], datetime]


@dataclass
class Deadline:
    """A deadline lets a caller give up on a write, and know whether it may have taken effect."""

    at: float = float("inf")
    """A write that is not ready by this `time.monotonic()` is rolled back."""
    may_have_committed: bool = False
    """Whether a commit was begun. If not, the caller can safely say that nothing was recorded."""

    def allow_commit(self) -> None:
        """Is called just before a commit. Raises Unavailable if the deadline has passed."""
        if time.monotonic() > self.at:
            raise Unavailable("The database took too long.")
        self.may_have_committed = True


write_deadline: ContextVar[Deadline] = ContextVar("write_deadline")
"""A caller sets this to put a deadline on the writes that it goes on to make."""


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Database:
    """A database hands out readers and transactions, and queues the jobs that these call for."""

    def __init__(
        self,
        url: sa.URL,
        runners: Iterable[RunnerKind],
        clock: Clock = wall_clock,
        *,
        connections: int = DEFAULT_CONNECTIONS,
    ) -> None:
        self.url = url
        self.runners = {kind.name: kind for kind in runners}
        self.clock = clock
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.budget = ConnectionBudget.of(connections)
        self.writers: AbstractContextManager[object]
        """The lock that every write holds on SQLite. On PostgreSQL it does nothing."""
        if self.is_sqlite:
            self.engine = sqlite_engine(url)
            self._autocommit = self.engine
            # SQLite's own writers wait by sleeping and trying again, which starves some under load.
            self.writers = threading.Lock()
        else:
            self.engine = postgres_engine(
                url,
                RELEASE_LOCKS,
                STATEMENT_SECONDS,
                pool_size=self.budget.rows,
                pool_timeout=STATEMENT_SECONDS,
            )
            # A transaction around reads costs two round trips, and under READ COMMITTED it
            # gains nothing.
            self._autocommit = self.engine.execution_options(isolation_level="AUTOCOMMIT")
            self.writers = nullcontext()
        self.on_jobs_queued: Callable[[list[Job]], None] = lambda jobs: None
        """Runs after each commit, in the Python thread that committed."""
        self.sends_webhooks = False
        self.on_run_saved: Callable[[Run], None] = lambda run: None
        """Runs after each commit that changed a run, in the Python thread that committed."""

    @cached_property
    def queue(self) -> Queue:
        """Returns the job queue. It is made on first use, since a migration chooses its schema."""
        with self.read() as reader:
            schema = install.job_schema(reader.connection)
        jobs_engine = None
        if not self.is_sqlite:
            # DBOS gets a pool of its own, so that its polling never keeps a click waiting.
            jobs_engine = postgres_engine(
                self.url, RELEASE_LOCKS, _JOB_STATEMENT_SECONDS, pool_size=self.budget.jobs
            )
        kinds = self.runners.values()
        run_queues = {kind.job: kind.queue for kind in kinds if kind.job and kind.queue}
        return Queue(self.engine, jobs_engine, schema, self._transaction, run_queues)

    @contextmanager
    def read(self) -> Iterator[Reader]:
        """Yields a reader. It has no snapshot, so two queries may see different commits."""
        with outages_translated(), self._autocommit.connect() as connection:
            yield Reader(connection, self.runners)

    @contextmanager
    def write(self, *, atomic: bool = True) -> Iterator[Transaction]:
        """Yields a transaction, which is committed unless an exception is raised.

        With `atomic=False`, PostgreSQL commits each statement by itself. That saves the round trips
        for BEGIN and COMMIT, and is only for a write of a single statement.
        """
        deadline = write_deadline.get(Deadline())
        with self._noting_rollback(deadline), self._transaction(atomic=atomic) as connection:
            transaction = Transaction(
                connection, self.runners, self.clock(), sends_webhooks=self.sends_webhooks
            )
            yield transaction
            transaction.write_audit()
            jobs = list(dict.fromkeys(transaction.jobs))  # without repeats, and in order
            if jobs:
                self.queue.add(connection, jobs)
            transaction.write_tallies()
            deadline.allow_commit()
        self.on_jobs_queued(jobs)
        for run in transaction.saved_runs.values():
            self.on_run_saved(run)

    @contextmanager
    def _transaction(self, *, atomic: bool = True) -> Iterator[sa.Connection]:
        engine = self.engine if atomic else self._autocommit
        with outages_translated(), self.writers, engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # SQLite has no row locks
            yield connection

    @contextmanager
    def _noting_rollback(self, deadline: Deadline) -> Iterator[None]:
        """Tells the deadline when a write is known not to have been committed.

        A commit that fails on SQLite is undone. On PostgreSQL the commit may have succeeded, and
        only the reply been lost, so `may_have_committed` stays true.
        """
        try:
            yield
        except Unavailable:
            if self.is_sqlite:
                deadline.may_have_committed = False
            raise

    def failed_jobs(self) -> list[StoredJob]:
        with outages_translated():
            return self.queue.failed()
