"""Keeps two replicas from running one thread at once, with PostgreSQL's advisory locks.

A replica is one of the Sayso servers that share a database. An attempt is one go at taking a run
forward, and each is numbered in the run's row.

"Thread" here is LangGraph's word for one run's checkpoints. An advisory lock lasts only as long as
its connection, so a replica can lose one without knowing. To make that harmless, a thread's
checkpoints are written on the very connection that holds its lock: a replica that has lost the lock
has also lost the means to write.

All threads share a few such connections. When one drops, its locks are taken again on a new one.
But if the run's count of attempts shows that another replica has gone on with it meanwhile, the
lock is given up, and this attempt writes nothing more.
"""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psycopg
import sqlalchemy as sa
from psycopg.pq import TransactionStatus

from sayso.errors import RetryLater, Unavailable
from sayso.runners.hosted.outages import OUTAGE, OUTAGES, waiting_out_outages

T = TypeVar("T")
Connection = psycopg.Connection[Any]

_PING_SECONDS = 0.5
_MUTEX_SECONDS = 10
"""How long a call waits for its turn at the connection, before that counts as an outage."""
_LOCK = "SELECT pg_try_advisory_lock(%s), (SELECT attempt FROM sayso_runs WHERE thread_id = %s)"
"""Tries to take the lock, and reads the number of the run's latest attempt."""


def lock_key(name: str) -> int:
    """Returns a name as the signed 64-bit number that identifies an advisory lock.

    Replicas of different releases must agree on the number, so this formula can never change.
    """
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)


@dataclass
class ThreadLock:
    """Holds one attempt's claim to a thread. The claim outlasts a dropped connection."""

    thread_id: str
    key: int
    attempt: int | None = None
    """The number of the attempt that it belongs to. It is set when it is first taken."""
    is_held: bool = False
    """Whether the current connection has the advisory lock. After a drop, it must be retaken."""
    is_over: bool = False
    """Whether it is given up for good: it was released, or another replica has the run."""


class LockSession:
    """Manages one PostgreSQL connection, which holds many locks and serves one call at a time."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._mutex = threading.RLock()  # one of a checkpointer's methods may call another
        self._pooled: sa.Connection | None = None
        self._locks: dict[int, ThreadLock] = {}

    def start(self) -> None:
        """Connects, and starts the Python thread that keeps the locks.

        It connects ahead of the first run, because a pooler such as PgBouncer may have no
        connection left to give later.
        """
        self.read(_ping)
        threading.Thread(target=self._keep_locks, name="locks", daemon=True).start()

    @contextmanager
    def locked(self, thread_id: str, key: int) -> Iterator[ThreadLock]:
        """Holds the thread's lock, or raises RetryLater if an attempt in any replica has it."""
        lock = ThreadLock(thread_id, key)

        def acquire(connection: Connection) -> None:
            # PostgreSQL would grant a session the same lock twice.
            if key in self._locks or not _take(connection, lock):
                raise RetryLater
            self._locks[key] = lock

        self.read(acquire)
        try:
            yield lock
        finally:
            self._release(lock)

    def read(self, action: Callable[[Connection], T]) -> T:
        """Calls `action` with the connection, or raises Unavailable if there is an outage."""
        # The first try may only find that the connection was dropped while it was idle.
        with suppress(Unavailable), self._exclusive_connection() as connection:
            return action(connection)
        with self._exclusive_connection() as connection:
            return action(connection)

    def write(self, lock: ThreadLock, action: Callable[[Connection], T]) -> T:
        """Calls `action` while the lock is held. It waits out an outage, to save a node's work."""

        def call() -> T:
            with self._exclusive_connection() as connection:
                # If the connection has dropped, the lock must be taken again first.
                if not lock.is_held and not _take(connection, lock):
                    raise Unavailable(OUTAGE)
                return action(connection)

        return waiting_out_outages(call, is_futile=lambda: lock.is_over)

    def _release(self, lock: ThreadLock) -> None:
        with self._mutex:
            del self._locks[lock.key]
            lock.is_over = True
            if lock.is_held:
                try:
                    _unlock(self._connection(), lock)
                except OUTAGES:
                    self._disconnect()

    def _keep_locks(self) -> None:
        """Takes locks back after a drop. It pings, since proxies drop a connection that idles."""
        while True:
            time.sleep(_PING_SECONDS)
            if self._locks:
                with suppress(Unavailable, psycopg.Error):
                    self.read(self._retake_locks)

    def _retake_locks(self, connection: Connection) -> None:
        _ping(connection)
        for lock in self._locks.values():
            if not lock.is_held:
                _take(connection, lock)

    @contextmanager
    def _exclusive_connection(self) -> Iterator[Connection]:
        """Yields the connection once no other call is using it, and drops it if it breaks."""
        if not self._mutex.acquire(timeout=_MUTEX_SECONDS):
            raise Unavailable(OUTAGE)
        try:
            yield self._connection()
        except psycopg.errors.ReadOnlySqlTransaction as error:
            self._disconnect()  # after a failover, only a new connection can write
            raise Unavailable(OUTAGE) from error
        except OUTAGES as error:
            raise Unavailable(OUTAGE) from error
        finally:
            if self._is_broken():
                self._disconnect()
            self._mutex.release()

    def _is_broken(self) -> bool:
        """Returns whether the connection is closed, or is left inside a transaction.

        A failed statement alone is no reason to disconnect, which drops every thread's lock.
        """
        if self._pooled is None:
            return False
        return self._connection().info.transaction_status != TransactionStatus.IDLE

    def _connection(self) -> Connection:
        if self._pooled is None:
            self._pooled = self._engine.connect()
        connection = self._pooled.connection.driver_connection
        assert isinstance(connection, psycopg.Connection)
        return connection

    def _disconnect(self) -> None:
        for lock in self._locks.values():
            lock.is_held = False
        if self._pooled:
            self._pooled.invalidate()
            self._pooled.close()
            self._pooled = None


def _take(connection: Connection, lock: ThreadLock) -> bool:
    """Tries to take the advisory lock without waiting, and returns whether it is held.

    It fails if another replica holds the lock. If another replica has made a later attempt at the
    run, it fails for good, and sets `is_over`.
    """
    if lock.is_over:
        return False
    with _closed_on_error(connection):
        cursor = connection.execute(_LOCK, [lock.key, lock.thread_id])
        [(is_taken, stored_attempt)] = cursor.fetchall()
    latest_attempt = stored_attempt or 0
    if lock.attempt is None:
        lock.attempt = latest_attempt + 1  # ours is about to begin
    lock.is_held = bool(is_taken)
    if latest_attempt > lock.attempt:
        lock.is_over = True
        if is_taken:
            _unlock(connection, lock)
    return lock.is_held


def _unlock(connection: Connection, lock: ThreadLock) -> None:
    lock.is_held = False
    with _closed_on_error(connection):
        connection.execute("SELECT pg_advisory_unlock(%s)", [lock.key])


@contextmanager
def _closed_on_error(connection: Connection) -> Iterator[None]:
    """Closes the connection if a statement fails.

    The statement may still have taken or kept a lock, which nobody would release.
    """
    try:
        yield
    except psycopg.Error:
        connection.close()
        raise


def _ping(connection: Connection) -> None:
    connection.execute("SELECT 1")
