"""LangGraph's own savers, on Sayso's database, with one writer to a thread."""

import asyncio
import copy
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import (
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
    nullcontext,
    suppress,
)
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.sqlite import SqliteSaver

from sayso.runners.hosted.outages import driver_outages_translated, waiting_out_outages
from sayso.runners.hosted.serializers import DEFAULT, may_be_confidential
from sayso.runners.hosted.thread_lock import LockSession, lock_key
from sayso.store import install
from sayso.store.connections import postgres_engine
from sayso.store.database import Database
from sayso.store.migrate import migration_lock

# A machine that vanishes closes no socket, and by default would keep its locks for hours.
_NOTICE_DEAD_PEERS = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)
_WRITE_SECONDS = 10
_NO_CONNECTION_YET: Any = None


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
        return self._guarded(self.writers, super().put, config, checkpoint, metadata, new_versions)

    def get_tuple(self, config: Any) -> CheckpointTuple | None:
        return self._guarded(nullcontext(), super().get_tuple, config)  # type: ignore[no-any-return]

    def put_writes(self, *arguments: Any, **options: Any) -> None:
        self._guarded(self.writers, super().put_writes, *arguments, **options)

    def get_delta_channel_history(self, **options: Any) -> Any:
        return self._guarded(nullcontext(), super().get_delta_channel_history, **options)

    def list(self, *arguments: Any, **options: Any) -> Iterator[CheckpointTuple]:
        found = partial(super().list, *arguments, **options)
        yield from self._guarded(nullcontext(), lambda: tuple(found()))

    def delete_thread(self, thread_id: str) -> None:
        self._guarded(self.writers, super().delete_thread, thread_id)

    async def aget_tuple(self, config: Any) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def aput(self, *arguments: Any, **options: Any) -> Any:
        return await asyncio.to_thread(self.put, *arguments, **options)

    async def aput_writes(self, *arguments: Any, **options: Any) -> None:
        await asyncio.to_thread(self.put_writes, *arguments, **options)

    async def aget_delta_channel_history(self, **options: Any) -> Any:
        return await asyncio.to_thread(self.get_delta_channel_history, **options)

    def _guarded(
        self,
        lock: AbstractContextManager[Any],
        method: Callable[..., Any],
        *args: Any,
        **options: Any,
    ) -> Any:
        """Waits out an outage, since giving up would lose a finished node's result."""

        def call() -> Any:
            with driver_outages_translated(), lock:
                return method(*args, **options)

        return waiting_out_outages(call)


class _Sqlite(Saver, SqliteSaver):
    async def aget_tuple(self, config: Any) -> CheckpointTuple | None:
        """Reads in place if nothing is in the way, which is quicker than a change of thread."""
        if not self.lock.locked():
            with suppress(sqlite3.OperationalError):
                return SqliteSaver.get_tuple(self, config)
        return await super().aget_tuple(config)


@dataclass(frozen=True)
class _NotInline:
    value: Any


class _Postgres(Saver, PostgresSaver):
    """PostgresSaver stores text and numbers as JSON, which no serializer would encrypt."""

    with_connection: Callable[[Callable[[Any], Any]], Any]
    """Calls its argument with the connection, once it is this saver's turn."""

    def _guarded(
        self,
        lock: AbstractContextManager[Any],
        method: Callable[..., Any],
        *args: Any,
        **options: Any,
    ) -> Any:
        def call(connection: Any) -> Any:
            self.conn = connection
            return method(*args, **options)

        return self.with_connection(call)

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
    """Hands out savers. However many runs are at work, they share a few connections."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._shared: _Sqlite | None = None
        if database.is_sqlite:
            file = str(database.url.database)
            connection = sqlite3.connect(file, timeout=30, check_same_thread=False)
            self._shared = _Sqlite(connection, serde=DEFAULT)
            self._shared.writers = database.writers
            return
        with database.read() as reader:
            self._lock_prefix = install.get(reader.connection, "lock_prefix") or ""
        engine = postgres_engine(
            database.url,
            _NOTICE_DEAD_PEERS,
            _WRITE_SECONDS,
            isolation_level="AUTOCOMMIT",
            pool_size=database.budget.checkpoints,
        )
        self._sessions = [LockSession(engine) for _ in range(database.budget.checkpoints)]

    def set_up(self) -> None:
        with migration_lock(self._database):
            if self._shared:
                self._shared.setup()
                return
            self._sessions[0].read(_create_tables)
        for session in self._sessions:
            session.start()

    @contextmanager
    def saver(self, lock: str | None = None) -> Iterator[_Sqlite | _Postgres]:
        """Raises RetryLater if another replica holds `lock`, a thread id.

        With no `lock`, the saver is for reading. SQLite has one server, and needs no lock.
        """
        if self._shared:
            yield self._shared
            return
        saver = _Postgres(_NO_CONNECTION_YET, serde=DEFAULT)
        if lock is None:
            saver.with_connection = self._sessions[0].read
            yield saver
            return
        key = lock_key(self._lock_prefix + lock)
        session = self._sessions[key % len(self._sessions)]
        with session.locked(lock, key) as held:
            saver.with_connection = partial(session.write, held)
            yield saver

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


def _create_tables(connection: Any) -> None:
    PostgresSaver(connection).setup()
