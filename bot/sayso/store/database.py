"""Opening the database, and the two ways into it: `read` and `write`."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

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

Clock = Callable[[], datetime]


@dataclass
class Deadline:
    """Lets a caller stop waiting for a write, and know whether it can still take effect."""

    at: float = float("inf")
    """A write that is not ready by this `time.monotonic()` is rolled back."""
    may_have_committed: bool = False

    def allow_commit(self) -> None:
        if time.monotonic() > self.at:
            raise Unavailable("The database took too long.")
        self.may_have_committed = True


write_deadline: ContextVar[Deadline] = ContextVar("write_deadline")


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
        pool = {"pool_size": self.budget.rows, "pool_timeout": STATEMENT_SECONDS}
        self.engine = (
            sqlite_engine(url)
            if self.is_sqlite
            else postgres_engine(url, RELEASE_LOCKS, STATEMENT_SECONDS, **pool)
        )
        # A transaction around reads would add two round trips, and under READ COMMITTED, nothing.
        autocommit = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        self._autocommit = self.engine.execution_options(**autocommit)
        self.on_jobs_queued: Callable[[list[Job]], None] = lambda jobs: None
        """Runs after each commit, in the thread that committed."""
        self.sends_webhooks = False
        self.on_run_saved: Callable[[Run], None] = lambda run: None
        """Runs after each commit that changed a run, in the thread that committed."""
        # SQLite's own writers wait by sleeping and trying again, which starves some under load.
        self.writers: AbstractContextManager[Any] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @cached_property
    def queue(self) -> Queue:
        with self.read() as reader:
            schema = install.job_schema(reader.connection)
        # DBOS gets a pool of its own, so that its polling never keeps a click waiting.
        own = (
            None
            if self.is_sqlite
            else postgres_engine(self.url, RELEASE_LOCKS, 15, pool_size=self.budget.jobs)
        )
        kinds = self.runners.values()
        run_queues = {kind.job: kind.queue for kind in kinds if kind.job and kind.queue}
        return Queue(self.engine, own, schema, self._transaction, run_queues)

    @contextmanager
    def read(self) -> Iterator[Reader]:
        with outages_translated(), self._autocommit.connect() as connection:
            yield Reader(connection, self.runners)

    @contextmanager
    def write(self, *, atomic: bool = True) -> Iterator[Transaction]:
        """Yields a transaction, which is committed unless an exception is raised.

        A single statement need not be `atomic`, which saves PostgreSQL two round trips.
        """
        deadline = write_deadline.get(Deadline())
        with self._noting_rollback(deadline), self._transaction(atomic=atomic) as connection:
            transaction = Transaction(
                connection, self.runners, self.clock(), sends_webhooks=self.sends_webhooks
            )
            yield transaction
            transaction.write_audit()
            jobs = list(dict.fromkeys(transaction.jobs))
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
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # stands in for row locks
            yield connection

    @contextmanager
    def _noting_rollback(self, deadline: Deadline) -> Iterator[None]:
        """A commit that fails on SQLite is undone. PostgreSQL's may only have lost its answer."""
        try:
            yield
        except Unavailable:
            if self.is_sqlite:
                deadline.may_have_committed = False
            raise

    def failed_jobs(self) -> list[StoredJob]:
        with outages_translated():
            return self.queue.failed()
