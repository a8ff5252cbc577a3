"""Doing this process's own jobs without waiting for DBOS to hand them back.

A trip through a DBOS queue costs about as much as resuming a graph, and a click makes three. Every
job is still queued with its transaction, and is struck off only once it is done. So whatever goes
wrong here, the queue does the job as if this module did not exist.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from sayso.jobs.queue import Job, Kind

HEAD_START = 2.0
"""How long the queue holds back a job that is being done here."""

_STRIKE_EVERY = 0.3
_RIDE_SECONDS = 0.25
_REMEMBERED = 200
# A quick run is over by then, so its card is updated once and not twice.
_GATHER_SECONDS: dict[Kind, float] = {"advance": 0, "redraw": 0.15}


class Shortcuts:
    def __init__(
        self,
        do: Callable[[Job], Awaitable[None]],
        strike_off: Callable[[list[str]], None],
        spawn: Callable[[Coroutine[Any, Any, None]], None],
    ) -> None:
        self._do, self._strike_off, self._spawn = do, strike_off, spawn
        self._gathering: dict[Job, list[str]] = {}
        self._done: list[str] = []
        self._known: dict[str, Job] = {}
        self.lanes_held: Counter[str] = Counter()

    @staticmethod
    def can_start(job: Job) -> bool:
        """A post cannot: only its lane keeps a channel's pace and order across replicas."""
        return job.kind in _GATHER_SECONDS

    def start(self, job_id: str, job: Job) -> None:
        if job not in self._gathering:
            self._spawn(self._do_early(job, time.monotonic() + HEAD_START - 2 * _STRIKE_EVERY))
        self._gathering.setdefault(job, []).append(job_id)

    def remember(self, job_id: str, job: Job) -> None:
        """A job that is waiting in its lane, and may ride along with the one ahead of it."""
        self._known[job_id] = job
        if len(self._known) > _REMEMBERED:
            del self._known[next(iter(self._known))]

    async def with_riders(self, job_id: str, job: Job, work: Awaitable[None]) -> None:
        """While a job holds its lane, nobody else can take the ones behind it. So it may.

        Only briefly, since other replicas may have queued more urgent ones. With pacing on, the
        first post alone takes longer than that.
        """
        deadline, ridden = time.monotonic() + _RIDE_SECONDS, []
        self.lanes_held[job.lane] += 1
        try:
            await work
            self._known.pop(job_id, None)
            with suppress(Exception):  # the queue will try it, and report what goes wrong
                while time.monotonic() < deadline and (rider := self._next_in(job.lane)):
                    await self._do(self._known.pop(rider))
                    ridden.append(rider)
            await self._strike(ridden)
        finally:
            self.lanes_held -= Counter([job.lane])

    def _next_in(self, lane: str) -> str | None:
        waiting = [(job.priority, key) for key, job in self._known.items() if job.lane == lane]
        return min(waiting)[1] if waiting else None

    async def _do_early(self, job: Job, in_time_until: float) -> None:
        await asyncio.sleep(_GATHER_SECONDS[job.kind])
        job_ids = self._gathering.pop(job)
        with suppress(Exception):  # as for a rider
            await self._do(job)
            if time.monotonic() < in_time_until:  # else a worker may have it in hand already
                if not self._done:
                    self._spawn(self._strike_soon())
                self._done += job_ids

    async def _strike_soon(self) -> None:
        await asyncio.sleep(_STRIKE_EVERY)
        done, self._done = self._done, []
        await self._strike(done)

    async def _strike(self, job_ids: list[str]) -> None:
        if job_ids:
            with suppress(Exception):  # then they run again, and find nothing to do
                await asyncio.to_thread(self._strike_off, job_ids)
