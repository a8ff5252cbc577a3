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
_OUTAGE_RETRY_SECONDS = 0.5
"""How long to wait between tries at storing a report while the database is unavailable."""

log = structlog.get_logger()


@dataclass
class Advancer:
    """Gives each run one attempt at a time, under its thread's lock and a time limit."""

    database: Database
    current_policy: CurrentPolicy
    watch: StatusWatch
    time_limit: timedelta
    _must_stop_at: float = math.inf
    """The `time.monotonic()` by which every run must stop. It is infinite until a shutdown."""
    _at_work: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    """The task of each attempt that is under way in this process, by thread id."""
    _repeats: Repeats = field(default_factory=Repeats)
    """Keeps a run's last allowed repeat from overlapping others, which might crash the process."""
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
        # An attempt's task removes its own entry as it ends, so this one has outlasted the wait.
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
        """Records that an attempt begins, has the runner make it, and records the runner's report.

        The thread's lock is held throughout. If this ends with neither a report nor a Requeue
        recorded, the run stays "running", which is how the next attempt knows that it is a repeat.
        """
        async with runner.lock(thread_id) as lock:
            # `attempts.begin` calls `admit_repeat` only if this attempt is a repeat. That enters
            # the run in `_repeats`, and `repeat_slot` takes it out once the attempt is recorded.
            with ExitStack() as repeat_slot:
                admit_repeat = partial(self._admit_repeat, repeat_slot)
                begun = await asyncio.to_thread(
                    attempts.begin,
                    self.database,
                    self.current_policy(),
                    thread_id,
                    self.time_limit,
                    admit_repeat,
                )
                # A RetryLater from `begin` skips this line, so a repeat's wait for a reconnection
                # is not started afresh by the next job.
                self._found_unlocked.pop(thread_id, None)
                if not begun:
                    return  # the run needs no attempt, or `begin` has failed it
                run, start, gates = begun  # `start` holds the input that the turn began with
                attempt = self._new_attempt(run, start, gates, given_up)
                work = asyncio.create_task(runner.advance(attempt, lock))
                try:
                    report = await self._supervise(work, thread_id, given_up)
                    await self._record(run, report)
                except Requeue:
                    # The runner stopped safely between two steps, so the next attempt is no repeat.
                    # Requeue is a RetryLater, so raising it queues the job again.
                    await asyncio.to_thread(attempts.requeue, self.database, run)
                    raise
            # `_supervise` cancels the work at the time limit, but a blocking step may run on. The
            # job is let go, while this task keeps the lock until the work has ended.
            if work.cancelling() or work.cancelled():
                resolve(given_up)
                await asyncio.wait([work])

    def _new_attempt(
        self, run: Run, start: Start, gates: list[Gate], given_up: asyncio.Future[None]
    ) -> Attempt:
        """Bundles a run with the callbacks that its runner uses during the attempt.

        `may_resume` records that verdicts are about to be sent, or returns False if they must not
        be. `should_stop` asks for a stop at the next safe place, and `must_stop` for one anywhere.
        """
        mark_resuming = partial(attempts.mark_resuming, self.database, run)
        save_checkpoint = partial(attempts.save_checkpoint, self.database, run)
        return Attempt(
            run,
            start,
            gates,
            may_resume=lambda decided: asyncio.to_thread(mark_resuming, decided),
            save_checkpoint=lambda checkpoint: asyncio.to_thread(save_checkpoint, checkpoint),
            should_stop=lambda: given_up.done() or self._must_stop_at < math.inf,
            must_stop=lambda: given_up.done() or self._must_stop_at < time.monotonic(),
        )

    def _admit_repeat(self, repeat_slot: ExitStack, run: Run) -> None:
        """Raises RetryLater if a run that was cut short may not be attempted again just yet."""
        # On PostgreSQL the lock belongs to a connection. A free lock may only mean that a live
        # replica's connection has dropped, while its step is still running.
        if not self.database.is_sqlite:
            since = self._found_unlocked.setdefault(run.thread_id, time.monotonic())
            if time.monotonic() - since < _RECONNECT_SECONDS:
                raise RetryLater(_RECONNECT_SECONDS)
        repeat_slot.enter_context(self._repeats.admitted(run))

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
        return work.result()  # raises what the runner raised, such as Requeue

    async def _record(self, run: Run, report: Report) -> None:
        """Stores the report, retrying through an outage so that it is not mistaken for a crash."""
        while True:
            with suppress(Unavailable):
                run = await asyncio.to_thread(
                    attempts.record, self.database, self.current_policy(), run, report
                )
                break
            await asyncio.sleep(_OUTAGE_RETRY_SECONDS)
        log.info("run_advanced", thread_id=run.thread_id, graph=run.graph, status=run.status)


def _discard_error(task: asyncio.Task[None]) -> None:
    """Reads the error of a task that nobody awaits, so that asyncio does not log it."""
    if not task.cancelled():
        task.exception()
