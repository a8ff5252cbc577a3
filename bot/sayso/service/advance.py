"""Has a runner take a run to its next questions, its end or a failure, and records that.

A runner is what executes the agent, such as a hosted graph, and an attempt is one go of a runner at
a run. A repeat is an attempt that follows one which a crash or an outage cut short. "Thread" means
the run's LangGraph thread, whose lock keeps other replicas off the run.

A background job calls `Advancer.advance`, which makes the attempt in an asyncio task of its own.
When a run is cancelled or passes its time limit, the future `given_up` is resolved and the job
returns. The task keeps the thread's lock until the graph's step has really ended, so that no second
attempt can run beside that step.
"""

import asyncio
import math
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

import structlog

from sayso.domain.gate import Gate
from sayso.domain.report import Failed, Report
from sayso.domain.rules import CurrentPolicy
from sayso.domain.run import Run, Start
from sayso.errors import RetryLater, Unavailable
from sayso.service import attempts
from sayso.service.repeats import Repeats
from sayso.service.runner import Attempt, Requeue, Runner
from sayso.service.status_watch import StatusWatch, resolve
from sayso.store.database import Database

_RECONNECT_SECONDS = 1.5
"""How long a repeat waits for a replica that has only lost its connection to take its lock back."""
_FINISH_SECONDS = 10
"""How long, once Sayso is shutting down, a run may go on in search of a safe place to stop."""
_HANDOVER_SECONDS = 0.25
"""How long a job waits for the attempt that queued it to let go of the thread."""

log = structlog.get_logger()


@dataclass
class Advancer:
    """Gives each run one attempt at a time, under its thread's lock and a time limit."""

    database: Database
    current_policy: CurrentPolicy
    watch: StatusWatch
    time_limit: timedelta
    _must_stop_at: float = math.inf
    _at_work: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    """The task of each attempt that is under way in this process, by thread id."""
    _repeats: Repeats = field(default_factory=Repeats)
    _found_unlocked: dict[str, float] = field(default_factory=dict)
    """For each run that was cut short, when its thread's lock was first found to be free."""

    async def advance(self, runner: Runner[Any], thread_id: str) -> None:
        """Returns once the attempt is over, or once its run has timed out or been cancelled.

        A step that cannot be stopped then keeps the thread's lock, but does not occupy a job.
        Raises RetryLater, which queues the job again, if the run cannot be attempted yet.
        """
        earlier = self._at_work.get(thread_id)
        if earlier:
            await asyncio.wait([earlier], timeout=_HANDOVER_SECONDS)
        if thread_id in self._at_work:
            raise RetryLater(1)
        given_up: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        task = asyncio.create_task(self._attempt(runner, thread_id, given_up))
        self._at_work[thread_id] = task
        task.add_done_callback(lambda _: self._at_work.pop(thread_id))
        await asyncio.wait([task, given_up], return_when=asyncio.FIRST_COMPLETED)
        if given_up.done():
            task.add_done_callback(_discard_error)
        else:
            task.result()  # raises the attempt's error, if it had one

    def stop(self) -> None:
        """Has each run stop after its current step, and its job queued again."""
        self._must_stop_at = time.monotonic() + _FINISH_SECONDS

    async def _attempt(
        self, runner: Runner[Any], thread_id: str, given_up: asyncio.Future[None]
    ) -> None:
        async with runner.lock(thread_id) as lock:
            # If this attempt is a repeat, `admission` holds its place among this process's repeats
            # until its report is recorded.
            with ExitStack() as admission:
                admit = partial(self._admit_repeat, admission)
                begun = await asyncio.to_thread(
                    attempts.begin,
                    self.database,
                    self.current_policy(),
                    thread_id,
                    self.time_limit,
                    admit,
                )
                self._found_unlocked.pop(thread_id, None)
                if not begun:
                    return
                run, start, gates = begun
                attempt = self._new_attempt(run, start, gates, given_up)
                work = asyncio.create_task(runner.advance(attempt, lock))
                try:
                    report = await self._supervise(work, thread_id, given_up)
                    await self._record(run, report)
                except Requeue:
                    await asyncio.to_thread(attempts.requeue, self.database, run)
                    raise
            # The work was told to stop, and may not have yet. Free the job, but keep the lock.
            if work.cancelling() or work.cancelled():
                resolve(given_up)
                await asyncio.wait([work])

    def _new_attempt(
        self, run: Run, start: Start, gates: list[Gate], given_up: asyncio.Future[None]
    ) -> Attempt:
        mark_resuming = partial(attempts.mark_resuming, self.database, run)
        save_checkpoint = partial(attempts.save_checkpoint, self.database, run.thread_id)
        return Attempt(
            run,
            start,
            gates,
            may_resume=lambda decided: asyncio.to_thread(mark_resuming, decided),
            save_checkpoint=lambda checkpoint: asyncio.to_thread(save_checkpoint, checkpoint),
            should_stop=lambda: given_up.done() or self._must_stop_at < math.inf,
            must_stop=lambda: given_up.done() or self._must_stop_at < time.monotonic(),
        )

    def _admit_repeat(self, admission: ExitStack, run: Run) -> None:
        """Raises RetryLater if a run that was cut short may not be attempted again just yet."""
        if not self.database.is_sqlite:
            since = self._found_unlocked.setdefault(run.thread_id, time.monotonic())
            if time.monotonic() - since < _RECONNECT_SECONDS:
                raise RetryLater(_RECONNECT_SECONDS)
        admission.enter_context(self._repeats.admitted(run))

    async def _supervise(
        self, work: asyncio.Task[Report], thread_id: str, given_up: asyncio.Future[None]
    ) -> Report:
        """Returns the work's report, or cancels the work at the time limit and returns a failure.

        Meanwhile, `given_up` is resolved if someone cancels the run.
        """
        with self.watch.watching(thread_id, ["cancelled"], given_up):
            await asyncio.wait([work], timeout=self.time_limit.total_seconds())
        if not work.done():
            work.cancel()
            return Failed(attempts.past_time_limit(self.time_limit))
        return work.result()

    async def _record(self, run: Run, report: Report) -> None:
        """Stores the report, retrying through an outage so that it is not mistaken for a crash."""
        while True:
            with suppress(Unavailable):
                run = await asyncio.to_thread(
                    attempts.record, self.database, self.current_policy(), run, report
                )
                break
            await asyncio.sleep(0.5)
        log.info("run_advanced", thread_id=run.thread_id, graph=run.graph, status=run.status)


def _discard_error(task: asyncio.Task[None]) -> None:
    """Reads the error of a task that nobody awaits, so that asyncio does not log it."""
    if not task.cancelled():
        task.exception()
