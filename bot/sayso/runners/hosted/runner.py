"""Advances a hosted graph: replays it, compares what it asks with the cards, and resumes it."""

import asyncio
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import structlog
from langgraph.errors import GraphDrained, GraphRecursionError, is_invalid_resume
from langgraph.store.base import BaseStore

from sayso.domain import dialects
from sayso.domain.pauses import answered, by_pause, still_asks, why_undeliverable
from sayso.domain.report import Failed, Finished, Observed, Paused, Report, Stopped
from sayso.domain.rules import CurrentPolicy
from sayso.domain.run import Run, Start
from sayso.errors import Conflict, RetryLater, SaysoError, Unavailable
from sayso.runners import outcome
from sayso.runners.hosted.checkpoints import Checkpoints, Saver
from sayso.runners.hosted.execution import Execution, NodeGone
from sayso.runners.hosted.graphs import HostedGraph
from sayso.runners.hosted.loop import GraphLoops
from sayso.runners.hosted.safety import Unsafe
from sayso.service.runner import Attempt, Requeue

log = structlog.get_logger()


@dataclass
class HostedRunner:
    graphs: Mapping[str, HostedGraph]
    current_policy: CurrentPolicy
    checkpoints: Checkpoints
    store: BaseStore
    loops: GraphLoops = field(default_factory=GraphLoops)

    def lock(self, thread_id: str) -> AbstractAsyncContextManager[Saver]:
        return self.checkpoints.open(lock=thread_id)

    async def advance(self, attempt: Attempt, lock: Saver) -> Report:
        return await self.loops.call(partial(self._advance, attempt, lock))

    async def state(self, run: Run, start: Start) -> Any:
        return await self.loops.call(partial(self._state, run, start))

    async def _advance(self, attempt: Attempt, lock: Saver) -> Report:
        run, start, execution = attempt.run, attempt.start, None
        if run.graph not in self.graphs:
            return Failed(f"The graph {run.graph!r} is not loaded. Load it, then retry.")
        try:
            async with self.graphs[run.graph].open(_factory_config(run, start)) as graph:
                execution = Execution(
                    graph, lock, self.store, run, start, attempt.should_stop, attempt.must_stop
                )
                report = await self._replay(attempt, execution) or await self._resume(
                    attempt, execution
                )
        except GraphDrained as error:
            raise (Requeue if execution and execution.drain.was_clean else RetryLater) from error
        except Unavailable:
            raise
        except BaseException as error:  # a node can raise anything, KeyboardInterrupt included
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            log.exception("run_failed", thread_id=run.thread_id, graph=run.graph)
            report = await _failure(error, execution)
        if not execution:
            return report
        seen = replace(report.observed, swallowed=execution.swallowed(), secrets=execution.secrets)
        return replace(report, observed=seen)

    async def _state(self, run: Run, start: Start) -> Any:
        if run.graph not in self.graphs:
            raise Conflict(f"The graph {run.graph!r} is not loaded.")
        if not run.attempt:
            return {}  # any checkpoints under its id are another application's
        async with (
            self.graphs[run.graph].open(_factory_config(run, start)) as graph,
            self.checkpoints.open(lock=None) as saver,
        ):
            await (execution := Execution(graph, saver, self.store, run, start)).read()
            return execution.values

    async def _replay(self, attempt: Attempt, execution: Execution) -> Stopped | None:
        """Returns a report only if the run must stop, because a no cannot reach the graph."""
        waiting = by_pause(attempt.gates)
        declined = {
            g.interrupt_id for g in attempt.gates if g.declined and g.result.phase == "asked"
        }
        if gone := await execution.replay(waiting, declined):
            return Stopped(gone, "bypassed")
        for key, pause in execution.pauses(self.current_policy()).items() if declined else ():
            if key in declined and (
                why := why_undeliverable(waiting[key], dialects.questions(pause))
            ):
                return Stopped({key}, why)
        return None

    async def _resume(self, attempt: Attempt, execution: Execution) -> Report:
        resumed: set[str] = set()
        ready = list(answered(attempt.gates).items())
        for group in [ready] if execution.takes_several_answers else [[each] for each in ready]:
            pauses = execution.pauses(self.current_policy())
            asked = {
                key: gates
                for key, gates in group
                if key in pauses and still_asks(gates, dialects.questions(pauses[key]))
            }
            if not asked:
                continue
            answers = [(pauses[k], dialects.resume_value(pauses[k], asked[k])) for k in asked]
            if not await attempt.may_resume([gate for gates in asked.values() for gate in gates]):
                break
            resumed |= asked.keys()
            try:
                await execution.resume(answers)
            except Exception as error:
                if not is_invalid_resume(error):
                    raise
                await execution.replay(())  # it still waits, and is asked again
        observed = Observed(resumed=resumed, tool_results=execution.tool_results())
        if pauses := execution.pauses(self.current_policy()):
            questions = {key: dialects.questions(pause) for key, pause in pauses.items()}
            return Paused(questions, execution.checkpoint, observed=observed)
        text = await execution.outcome()
        action = outcome.what_became_of_action(execution.values, text)
        return Finished(text, action, execution.checkpoint, observed)


def _factory_config(run: Run, start: Start) -> Any:
    config = start.config or {}
    given = (start.context or {}) | config.get("configurable", {})
    return config | {"configurable": given | {"thread_id": run.thread_id}}


async def _failure(error: BaseException, execution: Execution | None) -> Failed:
    if isinstance(error, SaysoError):
        cause = str(error)
    elif isinstance(error, GraphRecursionError):
        cause = "The run passed its step limit without pausing or finishing."
    else:
        cause = type(error).__name__
        with suppress(Exception):  # its __str__ may raise
            cause = f"{cause}: {error}".removesuffix(": ")
    report = Failed(cause, retryable=not isinstance(error, Unsafe) or error.retryable)
    if execution and not isinstance(error, NodeGone):
        with suppress(Exception):  # the state may be the very thing that cannot be read
            await execution.read()
            observed = Observed(tool_results=execution.tool_results())
            return replace(report, asking=execution.asking, observed=observed)
    return report
