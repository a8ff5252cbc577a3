"""Holds an HTTP request with `?wait=SECONDS` open until its run changes (long polling).

A waiting request uses no Python thread and no database connection. It is only a future, which the
`StatusWatch` resolves when the run's status changes.
"""

import asyncio
from collections.abc import Callable, Collection
from functools import partial
from typing import Annotated, TypeVar, get_args

from fastapi import Query

from sayso.api.bodies import Problem
from sayso.domain.run import Run, RunStatus
from sayso.service.status_watch import StatusWatch, resolve

T = TypeVar("T")
Wait = Annotated[float, Query(ge=0, le=60, description="The most seconds to wait.")]

MAX_WAITERS = 10_000
"""The most requests that may wait on one Sayso server. Any more get a 503 response."""


class Waiters:
    """These are the requests that wait on this server, each as one future."""

    def __init__(self, watch: StatusWatch) -> None:
        self._watch = watch
        self._waiting: set[asyncio.Future[None]] = set()
        # Only two requests read the database at a time, so that a burst of them leaves connections
        # free for reviewers' clicks.
        self._reading = asyncio.Semaphore(2)

    async def read(
        self,
        read: Callable[[], T],
        run_of: Callable[[T], Run],
        *,
        seconds: float,
        while_in: Collection[RunStatus],
    ) -> T:
        """Returns `read()`, once the run's status is none of `while_in` or `seconds` have passed.

        `read` is a blocking read of the database, and `run_of` picks the run out of its result.
        """
        if seconds and len(self._waiting) >= MAX_WAITERS:
            raise Problem(503, ("wait", f"{MAX_WAITERS:,} requests are waiting already."))
        changed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.add(changed)
        try:
            result = await self._read(read)
            run = run_of(result)
            if not seconds or run.status not in while_in:
                return result
            awaited_statuses = set(get_args(RunStatus)) - set(while_in)
            with self._watch.watching(run.thread_id, awaited_statuses, changed):
                # The run may have changed between the first read and the start of the watch.
                await self._read(partial(self._watch.look_at, run.thread_id))
                await asyncio.wait([changed], timeout=seconds)
        finally:
            self._waiting.remove(changed)
        return await self._read(read)

    def release_all(self) -> None:
        """Ends every wait at once, for a server that is stopping."""
        for changed in self._waiting:
            resolve(changed)

    async def _read(self, read: Callable[[], T]) -> T:
        async with self._reading:
            return await asyncio.to_thread(read)
