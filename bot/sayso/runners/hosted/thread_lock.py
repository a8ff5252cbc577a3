"""A PostgreSQL connection that holds one thread's lock, and is the only way to write to it."""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
import sqlalchemy as sa

from sayso.errors import RetryLater, Unavailable

T = TypeVar("T")

OUTAGE_SECONDS = 600
"""How long a node's result is held for a database that takes no writes."""
PING_SECONDS = 0.5
OUTAGE = "The checkpoints' database is not available."
_OUTAGES = (psycopg.OperationalError, psycopg.errors.ReadOnlySqlTransaction, sa.exc.DBAPIError)
_LOCK = "SELECT pg_try_advisory_lock(%s), (SELECT attempt FROM sayso_runs WHERE thread_id = %s)"


class ThreadLock:
    """Outlasts a dropped connection, so that a node which was at work can still store its result.

    With no `thread_id` it locks nothing, and is for reading.
    """

    def __init__(self, engine: sa.Engine, thread_id: str | None, prefix: str) -> None:
        self._engine, self._thread_id, self._prefix = engine, thread_id, prefix
        self._mutex, self._closed = threading.RLock(), threading.Event()
        self._pooled: sa.Connection | None = None
        self._attempt: int | None = None
        try:
            if not self._connect():
                raise RetryLater
        except _OUTAGES as error:
            raise Unavailable(OUTAGE) from error

    def keep_alive(self) -> None:
        """Starts pinging, since proxies drop a connection that idles while a node works."""
        threading.Thread(target=self._ping, name="ping", daemon=True).start()

    def use(self, action: Callable[[Any], T]) -> T:
        """Calls `action` with the connection. While locking, it waits out an outage."""
        give_up = time.monotonic() + OUTAGE_SECONDS
        while True:
            with self._mutex, suppress(*_OUTAGES):
                if self._pooled or self._connect():
                    return self._try(action)
            if self._thread_id is None or self._closed.is_set() or time.monotonic() > give_up:
                raise Unavailable(OUTAGE)
            time.sleep(0.25)

    def close(self) -> None:
        self._closed.set()
        with self._mutex, suppress(*_OUTAGES):
            if self._pooled:
                self._try(lambda connection: connection.execute("SELECT pg_advisory_unlock_all()"))
                self._pooled.close()
                self._pooled = None

    def _connect(self) -> bool:
        """Returns False if another replica holds the lock, or has carried the run on."""
        if self._closed.is_set():
            return False
        self._pooled = self._engine.connect()
        if self._thread_id is None:
            return True
        name = self._prefix + self._thread_id
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        taken, attempt = self._try(lambda c: c.execute(_LOCK, [key, self._thread_id]).fetchone())
        if self._attempt is None:
            self._attempt = (attempt or 0) + 1  # ours is about to begin
        if taken and (attempt or 0) <= self._attempt:
            return True
        if taken:
            self._pooled.invalidate()
        self._pooled.close()
        self._pooled = None
        if (attempt or 0) > self._attempt:
            self._closed.set()
        return False

    def _try(self, action: Callable[[Any], T]) -> T:
        assert self._pooled is not None
        try:
            return action(self._pooled.connection.driver_connection)
        except _OUTAGES:
            self._pooled.invalidate()  # its lock went with it
            self._pooled.close()
            self._pooled = None
            raise

    def _ping(self) -> None:
        while not self._closed.is_set():
            with suppress(Unavailable):
                self.use(lambda connection: connection.execute("SELECT 1"))
            self._closed.wait(PING_SECONDS)
