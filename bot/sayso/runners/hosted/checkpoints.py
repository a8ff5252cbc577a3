"""Stores graphs' checkpoints in Sayso's database, with LangGraph's own checkpointers.

LangGraph's classes call a checkpointer a "saver", and so do those here. `Saver` adds what Sayso
needs: it waits out outages, serves async graphs, and can refuse a checkpoint. `Checkpoints` hands
them out. On PostgreSQL, a checkpointer that can write comes with the lock on its LangGraph thread
(see `thread_lock.py`), so that only one Sayso server writes that thread at a time.
"""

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

# A machine that vanishes closes no socket, and by default PostgreSQL would keep its locks for
# hours. With these settings, PostgreSQL gives up on it after 10 + 3 * 5 seconds of silence.
_NOTICE_DEAD_PEERS = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)
_WRITE_SECONDS = 10
"""The time limit of each statement on the checkpoints' PostgreSQL connections."""
_NO_CONNECTION_YET: Any = None
"""PostgresSaver must be made with a connection, but `_Postgres` borrows one for each call."""


class Saver(BaseCheckpointSaver[str]):
    """Lets a sync checkpointer serve async graphs, by doing each write in a Python thread.

    LangGraph's async checkpointers hold a write open across awaits. A node that blocked the event
    loop would keep that write open, and so block the writes that record clicks in Slack. They also
    fail when an async node calls a subgraph's `invoke`.
    """

    writers: AbstractContextManager[Any] = nullcontext()
    """Is held during each write. On SQLite, it is the lock that all writers share."""
    before_checkpoint: Callable[[], None] | None = None

    def for_run(
        self, serializer: SerializerProtocol, before_checkpoint: Callable[[], None]
    ) -> Self:
        """Returns a copy for one run, on the same connection, with that graph's serializer.

        `before_checkpoint` is called before each checkpoint is written, and may raise to prevent
        it.
        """
        saver = copy.copy(self)
        saver.serde = serializer
        saver.before_checkpoint = before_checkpoint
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
        list_checkpoints = partial(super().list, *arguments, **options)
        yield from self._guarded(nullcontext(), lambda: tuple(list_checkpoints()))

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
        """Calls a method of the sync saver, under `lock`.

        It waits out an outage, since giving up would lose a finished node's result.
        """

        def call() -> Any:
            with driver_outages_translated(), lock:
                return method(*args, **options)

        return waiting_out_outages(call)


class _Sqlite(Saver, SqliteSaver):
    """The saver for SQLite, whose one connection is shared by all runs."""

    async def aget_tuple(self, config: Any) -> CheckpointTuple | None:
        """Reads on the event loop if the connection is free, to save a hand-over to a thread."""
        if not self.lock.locked():
            with suppress(sqlite3.OperationalError):
                return SqliteSaver.get_tuple(self, config)
        return await super().aget_tuple(config)


@dataclass(frozen=True)
class _StoredAsBlob:
    """Wraps text or a number, so that PostgresSaver gives it to the serializer."""

    value: Any


def _unwrapped(value: object) -> object:
    return value.value if isinstance(value, _StoredAsBlob) else value


class _Postgres(Saver, PostgresSaver):
    """The saver for PostgreSQL, which borrows a `LockSession`'s connection for each call.

    PostgresSaver stores text and numbers inline, as JSON, where no serializer would encrypt them.
    For a graph with its own serializer, this saver stores them as blobs, like any other value.
    """

    with_connection: Callable[[Callable[[Any], Any]], Any]
    """Calls its argument with the connection, once no other saver is using that."""

    def _guarded(
        self,
        lock: AbstractContextManager[Any],
        method: Callable[..., Any],
        *args: Any,
        **options: Any,
    ) -> Any:
        """Calls the method on the borrowed connection. `lock` is needed only for SQLite."""

        def call(connection: Any) -> Any:
            self.conn = connection
            return method(*args, **options)

        return self.with_connection(call)

    def put(self, config: Any, checkpoint: Checkpoint, metadata: Any, new_versions: Any) -> Any:
        if may_be_confidential(self.serde):
            values = checkpoint["channel_values"]
            wrapped = {
                key: _StoredAsBlob(value)
                for key, value in values.items()
                if isinstance(value, str | int | float)
            }
            checkpoint = {**checkpoint, "channel_values": values | wrapped}
            # An unchanged value needs its blob too, if an earlier checkpoint had it inline.
            versions = {key: checkpoint["channel_versions"][key] for key in wrapped}
            new_versions = versions | new_versions
        return super().put(config, checkpoint, metadata, new_versions)

    def _dump_blobs(self, thread_id: str, checkpoint_ns: str, values: Any, versions: Any) -> Any:
        values = {key: _unwrapped(value) for key, value in values.items()}
        return super()._dump_blobs(thread_id, checkpoint_ns, values, versions)


class Checkpoints:
    """Hands out savers. However many runs are at work, they share a few connections."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sqlite_saver: _Sqlite | None = None
        if database.is_sqlite:
            file = str(database.url.database)
            connection = sqlite3.connect(file, timeout=30, check_same_thread=False)
            self._sqlite_saver = _Sqlite(connection, serde=DEFAULT)
            self._sqlite_saver.writers = database.writers
            return
        with database.read() as reader:
            # Advisory locks cover the whole database, so a prefix keeps two installs' locks apart.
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
        """Creates LangGraph's tables, and on PostgreSQL opens the shared connections."""
        with migration_lock(self._database):
            if self._sqlite_saver:
                self._sqlite_saver.setup()
                return
            self._sessions[0].read(_create_tables)
        for session in self._sessions:
            session.start()

    @contextmanager
    def saver(self, lock: str | None = None) -> Iterator[_Sqlite | _Postgres]:
        """Yields a checkpointer. `lock` is the id of the thread to write, or None to only read.

        Raises RetryLater if that thread is already locked. SQLite allows only one Sayso server, so
        there nothing is locked.
        """
        if self._sqlite_saver:
            yield self._sqlite_saver
            return
        saver = _Postgres(_NO_CONNECTION_YET, serde=DEFAULT)
        if lock is None:
            saver.with_connection = self._sessions[0].read
            yield saver
            return
        key = lock_key(self._lock_prefix + lock)
        session = self._sessions[key % len(self._sessions)]
        with session.locked(lock, key) as thread_lock:
            saver.with_connection = partial(session.write, thread_lock)
            yield saver

    @asynccontextmanager
    async def open(self, *, lock: str | None) -> AsyncIterator[Saver]:
        """Does what `saver` does, without blocking the event loop."""
        if self._sqlite_saver:
            yield self._sqlite_saver
            return
        opening = self.saver(lock)
        saver = await asyncio.to_thread(opening.__enter__)
        try:
            yield saver
        finally:
            await asyncio.to_thread(opening.__exit__, None, None, None)


def _create_tables(connection: Any) -> None:
    PostgresSaver(connection).setup()
