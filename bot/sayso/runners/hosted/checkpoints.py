"""LangGraph's own savers, on Sayso's database, with one writer to a thread."""

import asyncio
import copy
import hashlib
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Self

import psycopg
import sqlalchemy as sa
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.sqlite import SqliteSaver

from sayso.errors import RetryLater, Unavailable
from sayso.runners.hosted.serializers import DEFAULT, may_be_confidential
from sayso.store.database import Database, postgres_engine
from sayso.store.migrate import migration_lock

_OUTAGES = (sqlite3.OperationalError, psycopg.OperationalError, sa.exc.OperationalError)
# A machine that vanishes closes no socket, and by default would keep its locks for hours.
_NOTICE_DEAD_PEERS = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


class Saver(BaseCheckpointSaver[str]):
    """Lets a sync saver serve `ainvoke`, with each write done in one go, off the event loop.

    The async savers hold a write open across awaits, so a node that blocked the loop would block
    every click with it. They also fail when an async node calls a subgraph's `invoke`.
    """

    writers: AbstractContextManager[Any] = nullcontext()
    before_checkpoint: Callable[[], None] | None = None

    def for_run(
        self, serializer: SerializerProtocol, before_checkpoint: Callable[[], None]
    ) -> Self:
        """Returns a saver on the same connection. `before_checkpoint` may raise to stop one."""
        saver = copy.copy(self)
        saver.serde, saver.before_checkpoint = serializer, before_checkpoint
        return saver

    def put(self, config: Any, checkpoint: Checkpoint, metadata: Any, new_versions: Any) -> Any:
        if self.before_checkpoint:
            self.before_checkpoint()
        return super().put(config, checkpoint, metadata, new_versions)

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
            with outages_translated(), lock:
                return method(*args, **options)

        return await asyncio.to_thread(call)


class _Sqlite(Saver, SqliteSaver):
    pass


@dataclass(frozen=True)
class _NotInline:
    value: Any


class _Postgres(Saver, PostgresSaver):
    """PostgresSaver stores text and numbers as JSON, which no serializer would encrypt."""

    def put(self, config: Any, checkpoint: Checkpoint, metadata: Any, new_versions: Any) -> Any:
        if may_be_confidential(self.serde):
            values = checkpoint["channel_values"]
            inline = {
                k: _NotInline(v) for k, v in values.items() if isinstance(v, str | int | float)
            }
            checkpoint = {**checkpoint, "channel_values": values | inline}
            # An unchanged value needs its blob too, if an earlier checkpoint had it inline.
            new_versions = {
                key: checkpoint["channel_versions"][key] for key in inline
            } | new_versions
        return super().put(config, checkpoint, metadata, new_versions)

    def _dump_blobs(self, thread_id: str, checkpoint_ns: str, values: Any, versions: Any) -> Any:
        values = {k: v.value if isinstance(v, _NotInline) else v for k, v in values.items()}
        return super()._dump_blobs(thread_id, checkpoint_ns, values, versions)


class Checkpoints:
    def __init__(self, database: Database, concurrency: int) -> None:
        self._database = database
        self._shared: _Sqlite | None = None
        if database.is_sqlite:
            file = str(database.url.database)
            connection = sqlite3.connect(file, timeout=30, check_same_thread=False)
            self._shared = _Sqlite(connection, serde=DEFAULT)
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
        """Raises RetryLater if another replica holds `lock`, a thread id.

        The lock is on the connection that writes the checkpoints, so a replica that loses it has
        also lost the means to write. SQLite has one server, whose worker gives the same exclusion.
        """
        if self._shared:
            yield self._shared
            return
        with outages_translated():
            pooled = self._engine.connect()
        connection: Any = pooled.connection.driver_connection
        try:
            if lock is not None:
                key = int.from_bytes(hashlib.sha256(lock.encode()).digest()[:8], signed=True)
                with outages_translated():
                    taken = connection.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()
                if not taken[0]:
                    raise RetryLater
            yield _Postgres(connection, serde=DEFAULT)
        finally:
            try:
                connection.execute("SELECT pg_advisory_unlock_all()")
            except psycopg.Error:
                pooled.invalidate()  # its locks went with it
            pooled.close()

    @asynccontextmanager
    async def open(self, *, lock: str | None) -> AsyncIterator[Saver]:
        if self._shared:
            yield self._shared
            return
        held = self.saver(lock)
        saver = await asyncio.to_thread(held.__enter__)
        try:
            yield saver
        finally:
            await asyncio.to_thread(held.__exit__, None, None, None)


@contextmanager
def outages_translated() -> Iterator[None]:
    """Turns the drivers' errors into Unavailable, so that the job waits and the run does not
    fail."""
    try:
        yield
    except _OUTAGES as error:
        raise Unavailable("The checkpoints' database is not available.") from error
