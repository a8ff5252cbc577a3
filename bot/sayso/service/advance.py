"""Has a runner take a run to its next questions, its end or a failure, and records that."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

import structlog

from sayso.domain.durations import format_duration
from sayso.domain.rules import Policy
from sayso.errors import Unavailable
from sayso.service import attempts
from sayso.service.runner import Attempt, Report, Runner
from sayso.store.database import Database

log = structlog.get_logger()


@dataclass
class Advancer:
    database: Database
    policy: Policy
    time_limit: timedelta
    stopping: bool = False
    """Once this is set, each run stops after its current step, and its job is queued again."""

    async def advance(self, runner: Runner[Any], thread_id: str) -> None:
        async with runner.lock(thread_id) as lock:
            if not (begun := await asyncio.to_thread(attempts.begin, self.database, thread_id)):
                return
            cancelled, run = asyncio.Event(), begun[0]
            mark = partial(attempts.mark_resuming, self.database, run)
            save = partial(attempts.save_checkpoint, self.database, thread_id)
            attempt = Attempt(
                *begun,
                may_resume=lambda gates: asyncio.to_thread(mark, gates),
                save_checkpoint=lambda at: asyncio.to_thread(save, at),
                should_stop=lambda: self.stopping or cancelled.is_set(),
            )
            work = asyncio.create_task(runner.advance(attempt, lock))
            report = await self._supervise(work, thread_id, cancelled)
            run = await asyncio.to_thread(attempts.record, self.database, self.policy, run, report)
            log.info("run_advanced", thread_id=thread_id, graph=run.graph, status=run.status)

    async def _supervise(
        self, work: asyncio.Task[Report], thread_id: str, cancelled: asyncio.Event
    ) -> Report:
        """Holds the work to its time limit, and sets `cancelled` if someone cancels the run."""
        try:
            async with asyncio.timeout(self.time_limit.total_seconds()):
                while not (await asyncio.wait([work], timeout=1))[0]:
                    if await asyncio.to_thread(self._is_cancelled, thread_id):
                        cancelled.set()
        except TimeoutError:
            return Report(
                error=f"The run passed its time limit of {format_duration(self.time_limit)}. "
                "The step that was at work may still take effect."
            )
        finally:
            work.cancel()
            await asyncio.wait([work])
        return work.result()

    def _is_cancelled(self, thread_id: str) -> bool:
        with suppress(Unavailable), self.database.read() as reader:
            return reader.run(thread_id).status == "cancelled"
        return False
