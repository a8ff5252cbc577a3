"""LangGraph's own savers, on Sayso's database, with one writer to a thread."""

import asyncio
import hashlib
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from typing import Any

import psycopg
import sqlalchemy as sa
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from sayso.errors import Unavailable
from sayso.jobs.worker import Later
from sayso.store.database import Database, postgres_engine
from sayso.store.migrate import migration_lock

Saver = BaseCheckpointSaver[str]

_OUTAGES = (sqlite3.OperationalError, psycopg.OperationalError, sa.exc.OperationalError)
# Under LANGGRAPH_STRICT_MSGPACK, a no whose class is not listed would come back as a truthy dict.
_SERDE = JsonPlusSerializer().with_msgpack_allowlist([("sayso", "Declined"), ("sayso", "Verdict")])
# A machine that vanishes closes no socket, and by default would keep its locks for hours.
_NOTICE_DEAD_PEERS = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


class _InThreads(Saver):
    """Lets a sync saver serve `ainvoke`, with each write done in one go, off the event loop.

    The async savers hold a write open across awaits, so a node that blocked the loop would block
    every click with it. They also fail when an async node calls a subgraph's `invoke`.
    """

    writers: AbstractContextManager[Any] = nullcontext()

    async def aget_tuple(self, config: Any) -> CheckpointTuple | None:
        return await self._call(nullcontext(), self.get_tuple, config)  # type: ignore[no-any-return]

    async def aput(self, *arguments: Any, **options: Any) -> Any:
        return await self._call(self.writers, self.put, *arguments, **options)

    async def aput_writes(self, *arguments: Any, **options: Any) -> None:
        await self._call(self.writers, self.put_writes, *arguments, **options)

    async def aget_delta_channel_history(self, **options: Any) -> Any:
        return await self._call(nullcontext(), self.get_delta_channel_history, **options)

    @staticmethod
    async def _call(
        lock: AbstractContextManager[Any], method: Callable[..., Any], *args: Any, **options: Any
    ) -> Any:
        def call() -> Any:
            with _translated(), lock:
                return method(*args, **options)

        return await asyncio.to_thread(call)


class _Sqlite(_InThreads, SqliteSaver):
    pass


class _Postgres(_InThreads, PostgresSaver):
    pass


class Checkpoints:
    def __init__(self, database: Database, concurrency: int) -> None:
        self._database = database
        self._shared: _Sqlite | None = None
        if database.is_sqlite:
            file = str(database.url.database)
            connection = sqlite3.connect(file, timeout=30, check_same_thread=False)
            self._shared = _Sqlite(connection, serde=_SERDE)
            self._shared.writers = database.writers
            return
        self._engine = postgres_engine(
            database.url,
            _NOTICE_DEAD_PEERS,
            isolation_level="AUTOCOMMIT",
            pool_size=concurrency,
            max_overflow=-1,  # the worker bounds how many runs are at work
        )

    def set_up(self) -> None:
        with migration_lock(self._database), self.saver() as saver:
            saver.setup()

    @contextmanager
    def saver(self, lock: str | None = None) -> Iterator[_Sqlite | _Postgres]:
        """Raises Later if another replica holds `lock`, a thread id.

        The lock is on the connection that writes the checkpoints, so a replica that loses it has
        also lost the means to write. SQLite has one server, whose worker gives the same exclusion.
        """
        if self._shared:
            yield self._shared
            return
        with _translated():
            pooled = self._engine.connect()
        connection: Any = pooled.connection.driver_connection
        try:
            if lock is not None:
                key = int.from_bytes(hashlib.sha256(lock.encode()).digest()[:8], signed=True)
                with _translated():
                    taken = connection.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()
                if not taken[0]:
                    raise Later
            yield _Postgres(connection, serde=_SERDE)
        finally:
            try:
                connection.execute("SELECT pg_advisory_unlock_all()")
            except psycopg.Error:
                pooled.invalidate()  # its locks went with it
            pooled.close()

    @asynccontextmanager
    async def exclusive(self, thread_id: str) -> AsyncIterator[Saver]:
        if self._shared:
            yield self._shared
            return
        held = self.saver(lock=thread_id)
        saver = await asyncio.to_thread(held.__enter__)
        try:
            yield saver
        finally:
            await asyncio.to_thread(held.__exit__, None, None, None)


@contextmanager
def _translated() -> Iterator[None]:
    """An outage is not the graph's failure: its job waits and tries again."""
    try:
        yield
    except _OUTAGES as error:
        raise Unavailable("The checkpoints' database is not available.") from error
