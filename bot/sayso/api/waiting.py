"""Holds an HTTP request with `?wait=SECONDS` open until its run changes (long polling).

The routes for runs and for approvals both use it. A waiting request takes no Python thread and no
database connection. It is only a future, which the `StatusWatch` resolves when the run's status
changes.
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
    """Keeps a future for each request that waits, so that they can be counted and released."""

    def __init__(self, watch: StatusWatch) -> None:
        self._watch = watch
        self._waiting: set[asyncio.Future[None]] = set()
        # Only two requests read the database at a time, so that a burst of them leaves connections
        # free for reviewers' clicks.
        self._database_slots = asyncio.Semaphore(2)

    async def read(
        self,
        fetch: Callable[[], T],
        run_of: Callable[[T], Run],
        *,
        seconds: float,
        while_in: Collection[RunStatus],
    ) -> T:
        """Returns `fetch()`, once the run's status is none of `while_in` or `seconds` have passed.

        `fetch` is a blocking database query, and `run_of` picks the run out of its result. A
        request with `seconds` of 0 does not wait, so it is never refused for `MAX_WAITERS`.
        """
        if seconds and len(self._waiting) >= MAX_WAITERS:
            raise Problem(503, ("wait", f"{MAX_WAITERS:,} requests are waiting already."))
        changed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        # The future is added before the first `await`. So a request that is still fetching counts
        # towards `MAX_WAITERS`, and `release_all` does not miss it.
        self._waiting.add(changed)
        try:
            result = await self._query(fetch)
            run = run_of(result)
            if not seconds or run.status not in while_in:
                return result
            every_status = set(get_args(RunStatus))
            awaited_statuses = every_status - set(while_in)
            with self._watch.watching(run.thread_id, awaited_statuses, changed):
                # The run may have changed between the fetch and the start of the watch. `look_at`
                # reads its status again, and resolves `changed` if the wait is already over.
                await self._query(partial(self._watch.look_at, run.thread_id))
                await asyncio.wait([changed], timeout=seconds)
        finally:
            self._waiting.remove(changed)
        return await self._query(fetch)  # afresh, whether the run changed or the time ran out

    def release_all(self) -> None:
        """Ends every wait at once, when Sayso is stopping. Each gets its run as it is now."""
        for changed in self._waiting:
            resolve(changed)

    async def _query(self, blocking_query: Callable[[], T]) -> T:
        async with self._database_slots:
            return await asyncio.to_thread(blocking_query)
