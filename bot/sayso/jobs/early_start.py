"""Starts this process's own jobs without waiting for DBOS to hand them back.

A trip through a DBOS queue costs about as much as resuming a graph. Every job is still queued with
its transaction, a little in the future, and is removed from the queue only once it is done. So
whatever goes wrong here, the queue runs the job as if this module did not exist.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

from sayso.errors import RetryLater
from sayso.jobs.queue import Job

QUEUE_DELAY = 2.0
"""The seconds for which the queue holds back a job that is started early."""
KINDS = ("advance", "post", "redraw")
"""The jobs that a click waits for. Locks and claims keep each from running on two replicas."""

_REMOVE_EVERY = 0.3

log = structlog.get_logger()


class EarlyStart:
    def __init__(
        self,
        run: Callable[[Job], Awaitable[None]],
        remove_from_queue: Callable[[list[str]], None],
        spawn: Callable[[Coroutine[Any, Any, None]], None],
    ) -> None:
        self._run, self._remove_from_queue, self._spawn = run, remove_from_queue, spawn
        self._waiting: dict[Job, dict[str, float]] = {}
        self._done: list[str] = []

    def start(self, job_id: str, job: Job) -> None:
        """Runs the job after its delay. Equal jobs that wait together share one run."""
        removable_until = time.monotonic() + QUEUE_DELAY - 2 * _REMOVE_EVERY
        self._waiting.setdefault(job, {})[job_id] = removable_until
        self._spawn(self._run_early(job_id, job))

    async def _run_early(self, job_id: str, job: Job) -> None:
        await asyncio.sleep(job.delay)
        if job_id not in self._waiting.get(job, ()):
            return
        served = self._waiting.pop(job)
        try:
            await self._run(job)
        except RetryLater:
            log.info("job_left_to_queue", kind=job.kind)
            return
        except Exception:
            log.exception("early_start_failed", kind=job.kind)
            return
        # After its time, a worker may have taken a job from the queue.
        if job_ids := [each for each, until in served.items() if time.monotonic() < until]:
            if not self._done:
                self._spawn(self._remove_done())
            self._done += job_ids

    async def _remove_done(self) -> None:
        await asyncio.sleep(_REMOVE_EVERY)
        done, self._done = self._done, []
        try:
            await asyncio.to_thread(self._remove_from_queue, done)
        except Exception:  # they will run again, and find nothing to do
            log.exception("jobs_not_removed", jobs=len(done))
