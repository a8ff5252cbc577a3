"""Lets requests wait for a run to change, holding no thread and no connection while they do."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Annotated, TypeVar

from fastapi import Query

from sayso.api.bodies import Problem
from sayso.domain.run import Run, RunStatus
from sayso.errors import Unavailable
from sayso.store.database import Database

T = TypeVar("T")
Wait = Annotated[float, Query(ge=0, le=60, description="The most seconds to wait.")]

MAX_WAITERS = 10_000
_POLL_SECONDS = 0.4


class Waiters:
    """This process's commits wake a waiter at once. One query for all finds other processes'."""

    def __init__(self, database: Database) -> None:
        self._database, self._loop = database, asyncio.get_running_loop()
        self._waiting: dict[asyncio.Event, tuple[str, Collection[RunStatus]]] = {}
        # A crowd of waiters that arrives together must leave the connections to clicks.
        self._reading = asyncio.Semaphore(2)

    async def read(
        self,
        thread_id: str,
        read: Callable[[], T],
        status: Callable[[T], RunStatus],
        *,
        seconds: float,
        while_in: Collection[RunStatus],
    ) -> T:
        """Returns `read()`, once the run's status is none of `while_in` or the time is up."""
        if seconds and len(self._waiting) >= MAX_WAITERS:
            raise Problem(503, ("wait", f"{MAX_WAITERS:,} requests are waiting already."))
        changed = asyncio.Event()
        self._waiting[changed] = thread_id, while_in
        try:
            found = await self._read(read)
            if not seconds or status(found) not in while_in:
                return found
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), seconds)
        finally:
            del self._waiting[changed]
        return await self._read(read)

    def run_saved(self, run: Run) -> None:
        """Any thread may call this."""
        if self._waiting:
            self._loop.call_soon_threadsafe(self._wake, {run.thread_id: run.status})

    async def poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if thread_ids := list({thread_id for thread_id, _ in self._waiting.values()}):
                with suppress(Unavailable):  # each waiter is told when its time is up
                    self._wake(await asyncio.to_thread(self._statuses, thread_ids))

    def release_all(self) -> None:
        for changed in self._waiting:
            changed.set()

    async def _read(self, read: Callable[[], T]) -> T:
        async with self._reading:
            return await asyncio.to_thread(read)

    def _statuses(self, thread_ids: list[str]) -> dict[str, RunStatus]:
        with self._database.read() as reader:
            return reader.statuses(thread_ids)

    def _wake(self, statuses: dict[str, RunStatus]) -> None:
        for changed, (thread_id, while_in) in self._waiting.items():
            if thread_id in statuses and statuses[thread_id] not in while_in:
                changed.set()
