"""Advances a hosted graph: replays it, compares what it asks with the cards, and resumes it.

LangGraph gives a resume to whatever question the thread is at. After a crash or a deploy, that may
not be the question that a person answered. So each attempt first runs the graph with no answer,
which makes each waiting node ask again. A verdict is sent only if that question is still the one on
its card. Otherwise the new question is reported, and gets a card of its own.

An attempt is one go at taking a run forward, and ends in a report of where the run is. A pause is
one call of `interrupt()`, which has one or more gates. A thread is a LangGraph thread. `Execution`
makes the calls to LangGraph.
"""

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
from sayso.domain.gate import Gate
from sayso.domain.pauses import answered, by_pause, still_asks, why_undeliverable
from sayso.domain.report import Failed, Finished, Observed, Paused, Report, Stopped
from sayso.domain.rules import CurrentPolicy
from sayso.domain.run import Run, Start
from sayso.errors import Conflict, RetryLater, SaysoError, Unavailable
from sayso.runners import outcome
from sayso.runners.hosted.checkpoints import Checkpoints, Saver
from sayso.runners.hosted.configs import factory_config
from sayso.runners.hosted.execution import Execution
from sayso.runners.hosted.graphs import HostedGraph
from sayso.runners.hosted.loop import GraphLoops
from sayso.runners.hosted.missing_nodes import NodeGone
from sayso.runners.hosted.safety import Unsafe
from sayso.service.runner import Attempt, Requeue

log = structlog.get_logger()


@dataclass
class HostedRunner:
    """Takes forward the runs of graphs in this process.

    Its lock on a thread is a checkpointer (a `Saver`), since only the holder of the lock may write
    the thread's checkpoints.
    """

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
        """Makes one attempt, on the graphs' event loop. A node's error becomes a Failed report."""
        run = attempt.run
        start = attempt.start
        execution = None
        if run.graph not in self.graphs:
            return Failed(f"The graph {run.graph!r} is not loaded. Load it, then retry.")
        try:
            async with self.graphs[run.graph].open(factory_config(run, start)) as graph:
                execution = Execution(
                    graph, lock, self.store, run, start, attempt.should_stop, attempt.must_stop
                )
                stopped = await self._replay(attempt, execution)
                report = stopped or await self._resume(attempt, execution)
        except GraphDrained as error:
            # The graph was told to stop between steps. After a clean stop nothing will run twice,
            # so Requeue does not count towards the limit on repeating a step. RetryLater does.
            if execution and execution.drain.was_clean:
                raise Requeue from error
            raise RetryLater from error
        except Unavailable:
            raise
        except BaseException as error:  # a node can raise anything, KeyboardInterrupt included
            task = asyncio.current_task()
            # This attempt itself is being cancelled, which is no failure of the graph.
            if task and task.cancelling():
                raise
            log.exception("run_failed", thread_id=run.thread_id, graph=run.graph)
            report = await _failure(error, execution)
        if not execution:
            return report
        observed = replace(
            report.observed, swallowed=execution.swallowed(), secrets=execution.secrets
        )
        return replace(report, observed=observed)

    async def _state(self, run: Run, start: Start) -> Any:
        if run.graph not in self.graphs:
            raise Conflict(f"The graph {run.graph!r} is not loaded.")
        if not run.attempt:
            return {}  # it has never run, so any checkpoints under its id are another application's
        async with (
            self.graphs[run.graph].open(factory_config(run, start)) as graph,
            self.checkpoints.open(lock=None) as saver,
        ):
            execution = Execution(graph, saver, self.store, run, start)
            await execution.read()
            return execution.values

    async def _replay(self, attempt: Attempt, execution: Execution) -> Stopped | None:
        """Runs the graph with no answer. Returns a report if a no cannot reach it, or else None."""
        waiting = by_pause(attempt.gates)
        # These are the pauses with a no that has not been sent yet.
        declined = {
            gate.interrupt_id for gate in attempt.gates if gate.declined and gate.has_unsent_verdict
        }
        no_longer_asked = await execution.replay(waiting, declined)
        if no_longer_asked:
            return Stopped(no_longer_asked, "bypassed")
        if not declined:
            return None
        for pause_id, pause in execution.pauses(self.current_policy()).items():
            if pause_id in declined:
                why = why_undeliverable(waiting[pause_id], dialects.questions(pause))
                if why:
                    return Stopped({pause_id}, why)
        return None

    async def _resume(self, attempt: Attempt, execution: Execution) -> Report:
        """Sends the verdicts whose questions are unchanged, and reports where the graph is then."""
        resumed: set[str] = set()
        for batch in _batches(answered(attempt.gates), together=execution.takes_several_answers):
            pauses = execution.pauses(self.current_policy())
            unchanged = {
                pause_id: gates
                for pause_id, gates in batch.items()
                if pause_id in pauses and still_asks(gates, dialects.questions(pauses[pause_id]))
            }
            if not unchanged:
                continue
            answers = []
            gates_to_send = []
            for pause_id, gates in unchanged.items():
                pause = pauses[pause_id]
                answers.append((pause, dialects.resume_value(pause, gates)))
                gates_to_send += gates
            if not await attempt.may_resume(gates_to_send):
                break
            resumed |= unchanged.keys()
            try:
                await execution.resume(answers)
            except Exception as error:
                if not is_invalid_resume(error):
                    raise
                # LangGraph refused the answer, so the pause still waits. A replay has it ask again.
                await execution.replay(())
        return await self._report(execution, resumed)

    async def _report(self, execution: Execution, resumed: set[str]) -> Paused | Finished:
        observed = Observed(resumed=resumed, tool_results=execution.tool_results())
        pauses = execution.pauses(self.current_policy())
        if pauses:
            questions = {pause_id: dialects.questions(pause) for pause_id, pause in pauses.items()}
            return Paused(questions, execution.checkpoint, observed=observed)
        text = await execution.outcome()
        action = outcome.what_became_of_action(execution.values, text)
        return Finished(text, action, execution.checkpoint, observed)


def _batches(ready: dict[str, list[Gate]], *, together: bool) -> list[dict[str, list[Gate]]]:
    """Returns the pauses to answer in each resume: all in one, or one in each."""
    if together:
        return [ready]
    return [{pause_id: gates} for pause_id, gates in ready.items()]


async def _failure(error: BaseException, execution: Execution | None) -> Failed:
    """Returns the report of an error, with what is still asked if the state can be read."""
    retryable = error.retryable if isinstance(error, Unsafe) else True
    report = Failed(_cause(error), retryable=retryable)
    if execution and not isinstance(error, NodeGone):
        with suppress(Exception):  # the state may be the very thing that cannot be read
            await execution.read()
            observed = Observed(tool_results=execution.tool_results())
            return replace(report, asking=execution.asking, observed=observed)
    return report


def _cause(error: BaseException) -> str:
    if isinstance(error, SaysoError):
        return str(error)
    if isinstance(error, GraphRecursionError):
        return "The run passed its step limit without pausing or finishing."
    name = type(error).__name__
    with suppress(Exception):  # its __str__ may raise
        return f"{name}: {error}".removesuffix(": ")
    return name
