"""Takes a run as far as it can go: to its next questions, to its end, or to a failure."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, cast

import structlog
from langgraph.errors import GraphDrained, GraphRecursionError, is_invalid_resume
from langgraph.runtime import RunControl
from langgraph.store.base import BaseStore

from sayso.approvals import progress
from sayso.approvals.progress import Attempt, Report
from sayso.errors import SaysoError, Unavailable
from sayso.gates import dialects
from sayso.gates.durations import spell
from sayso.gates.gate import answered, by_pause, still_asks, unheard
from sayso.gates.rules import Policy
from sayso.gates.secrets import is_secret, redact
from sayso.gates.values import clean
from sayso.jobs.worker import Later
from sayso.runs.checkpoints import Checkpoints, Saver
from sayso.runs.graphs import Hosted
from sayso.runs.loop import outlasting_threads
from sayso.runs.safety import Unsafe
from sayso.runs.thread import NodeGone, Thread
from sayso.store.database import Database

MAX_ERROR = 1500
MAX_OUTCOME = 100_000

log = structlog.get_logger()


@dataclass
class Advancer:
    database: Database
    policy: Policy
    graphs: Mapping[str, Hosted]
    checkpoints: Checkpoints
    store: BaseStore
    time_limit: timedelta
    _at_work: list[RunControl] = field(default_factory=list)

    async def advance(self, thread_id: str) -> None:
        async with self.checkpoints.exclusive(thread_id) as saver, outlasting_threads():
            attempt = await asyncio.to_thread(progress.take_up, self.database, thread_id)
            if attempt:
                report = await self._supervise(attempt, saver)
                run = await asyncio.to_thread(
                    progress.set_down, self.database, self.policy, attempt.run, report
                )
                log.info("run_advanced", thread_id=thread_id, graph=run.graph, status=run.status)

    def drain(self) -> None:
        """Asks each run to stop after its current step. Its job goes back on the queue."""
        for control in self._at_work.copy():
            control.request_drain()

    async def _supervise(self, attempt: Attempt, saver: Saver) -> Report:
        """Holds the graph to its time limit, and stops it between steps if it is cancelled."""
        control = RunControl()
        self._at_work.append(control)
        work = asyncio.create_task(self._work(attempt, saver, control))
        try:
            async with asyncio.timeout(self.time_limit.total_seconds()):
                while not (await asyncio.wait([work], timeout=1))[0]:
                    if await asyncio.to_thread(self._is_cancelled, attempt):
                        control.request_drain()
        except TimeoutError:
            return Report(
                error=f"The run passed its time limit of {spell(self.time_limit)}. "
                "The step that was at work may still take effect."
            )
        finally:
            work.cancel()
            await asyncio.wait([work])
            self._at_work.remove(control)
        return work.result()

    def _is_cancelled(self, attempt: Attempt) -> bool:
        with suppress(Unavailable), self.database.read() as reader:
            return reader.run(attempt.run.thread_id).status == "cancelled"
        return False

    async def _work(self, attempt: Attempt, saver: Saver, control: RunControl) -> Report:
        run, thread = attempt.run, None
        if run.graph not in self.graphs:
            return Report(error=f"The graph {run.graph!r} is not loaded. Load it, then retry.")
        config = attempt.start.config or {}
        settings = (attempt.start.context or {}) | config.get("configurable", {})
        config = config | {"configurable": settings | {"thread_id": run.thread_id}}
        try:
            async with self.graphs[run.graph].open(cast(Any, config)) as graph:
                thread = Thread(graph, saver, self.store, run, attempt.start, control)
                report = await self._resume_all(attempt, thread)
        except GraphDrained as error:
            raise Later from error
        except Unavailable:
            raise
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            log.exception("run_failed", thread_id=run.thread_id, graph=run.graph)
            report = await _failure(error, thread)
        return replace(report, swallowed=thread.swallowed() if thread else [])

    async def _resume_all(self, attempt: Attempt, thread: Thread) -> Report:
        waiting = by_pause(attempt.gates)
        declined = {g.interrupt_id for g in attempt.gates if g.declined and g.phase == "asked"}
        if gone := await thread.settle(waiting, declined):
            return Report(unheard=dict.fromkeys(gone, "bypassed"))
        for pause_id, live in thread.pauses(self.policy).items() if declined else ():
            if pause_id in declined and (
                why := unheard(waiting[pause_id], dialects.questions(live))
            ):
                return Report(unheard={pause_id: why})
        resumed = set()
        for pause_id, gates in answered(attempt.gates).items():
            pause = thread.pauses(self.policy).get(pause_id)
            if not pause or not still_asks(gates, dialects.questions(pause)):
                continue
            value = dialects.resume_value(pause, gates)
            if not await asyncio.to_thread(progress.hand_over, self.database, attempt.run, gates):
                break
            resumed.add(pause_id)
            try:
                await thread.resume(pause, value)
            except Exception as error:
                if not is_invalid_resume(error):
                    raise
                await thread.settle(())  # it still waits, and is asked again
        pauses = thread.pauses(self.policy)
        return Report(
            questions={pause_id: dialects.questions(each) for pause_id, each in pauses.items()},
            outcome=None if pauses else clean(await thread.outcome())[:MAX_OUTCOME],
            asking=set(pauses),
            resumed=resumed,
            tool_errors=_tool_errors(thread),
            checkpoint=thread.checkpoint,
        )


async def _failure(error: BaseException, thread: Thread | None) -> Report:
    if isinstance(error, SaysoError):
        cause = str(error)
    elif isinstance(error, GraphRecursionError):
        cause = "The run passed its step limit without pausing or finishing."
    else:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    report = Report(
        error=_tellable(cause), retryable=not isinstance(error, Unsafe) or error.retryable
    )
    if thread and not isinstance(error, NodeGone):
        with suppress(Exception):  # the state may be the very thing that cannot be read
            await thread.read()
            return replace(report, asking=thread.asking, tool_errors=_tool_errors(thread))
    return report


def _tool_errors(thread: Thread) -> dict[str, str]:
    return {call: _tellable(error) for call, error in thread.tool_errors().items()}


def _tellable(error: str) -> str:
    """Fit for Slack: short, and without a traceback or a secret."""
    before, traced, after = clean(error).partition("Traceback (most recent call last)")
    error = before + after.strip().rpartition("\n")[2] if traced else before
    known = [value for name, value in os.environ.items() if is_secret(name) and name != "PWD"]
    error = redact(error[: 10 * MAX_ERROR], known)
    return error if len(error) <= MAX_ERROR else error[: MAX_ERROR - 1] + "…"
