"""Bounds the locks that hung steps keep, since each lock takes a database connection."""

import asyncio
from contextlib import AsyncExitStack

import structlog

log = structlog.get_logger()


class HungLocks:
    def __init__(self, most: int, hung_after: float) -> None:
        self._most, self._hung_after = most, hung_after
        self._oldest_first: dict[str, AsyncExitStack] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def watch(self, thread_id: str, attempt: asyncio.Task[None], lock: AsyncExitStack) -> None:
        """Takes an attempt that has been given up, and whose step is still at work."""
        task = asyncio.create_task(self._watch(thread_id, attempt, lock))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _watch(
        self, thread_id: str, attempt: asyncio.Task[None], lock: AsyncExitStack
    ) -> None:
        # A step that is only slow needs its lock to store that it finished anyway.
        await asyncio.wait([attempt], timeout=self._hung_after)
        if attempt.done():
            return
        self._oldest_first[thread_id] = lock
        attempt.add_done_callback(lambda _: self._oldest_first.pop(thread_id, None))
        if len(self._oldest_first) > self._most:
            oldest = next(iter(self._oldest_first))
            log.warning("hung_run_unlocked", thread_id=oldest)
            await self._oldest_first.pop(oldest).aclose()
