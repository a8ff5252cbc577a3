"""Calls a hosted graph during one attempt, to replay it, resume it or read its state.

It also describes the result for `runner.py`: the pauses that wait, or the outcome of the run.

A replay runs the graph with no answer, which finishes whatever a crash left half done and makes
each waiting node ask again. Only then does the checkpoint say truly what is being asked, so every
resume comes after one.

A replay has a danger of its own. If a deploy has removed a question that a person said no to, its
node would run through, and the action after it would start. So until every declined question has
been asked again, no checkpoint may be written, and LangGraph starts no step without one.

An attempt is one go at taking a run forward, made by `runner.py`. A pause is one call of
`interrupt()`, known by the interrupt's id. A drain is LangGraph's word for a stop between two
steps.
"""

import copy
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphDrained
from langgraph.store.base import BaseStore
from langgraph.types import Command, Interrupt, StateSnapshot

from sayso.domain import dialects
from sayso.domain.question import Conversation, Pause
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.runners import chat, outcome
from sayso.runners.hosted import calls, configs, workarounds
from sayso.runners.hosted.checkpoints import Saver
from sayso.runners.hosted.drain import Drain
from sayso.runners.hosted.missing_nodes import NodeGone, refuse_missing_nodes
from sayso.runners.hosted.safety import (
    BREAKPOINT,
    SHARED_TOOL_NODE,
    UNCHECKPOINTED,
    Graph,
    Unsafe,
    tool_node_of,
)
from sayso.runners.hosted.serializers import keeps_a_no, may_be_confidential, serializer_of
from sayso.runners.hosted.tools import tool_schemas
from sayso.runners.hosted.workarounds import INTERRUPT

_InterruptsByGraph = dict[tuple[str, ...], list[Interrupt]]
"""The interrupts of each subgraph, by its namespace. That of the outermost graph is empty."""


class GateGone(GraphDrained):
    """A step has ended without asking again a question that a person said no to.

    It extends GraphDrained because LangGraph neither retries that exception nor hands it to a
    graph's error handler.
    """


def _never() -> bool:
    return False


class Execution:
    """Holds one attempt's copy of a graph, its latest state, and what was seen while it ran.

    `saver` is the checkpointer, and `start` has the turn's input. Once `should_stop` returns True,
    the graph is drained where that is safe. Once `must_stop` does too, it is drained anywhere.
    """

    def __init__(
        self,
        graph: Graph,
        saver: Saver,
        store: BaseStore,
        run: Run,
        start: Start,
        should_stop: Callable[[], bool] = _never,
        must_stop: Callable[[], bool] = _never,
    ) -> None:
        self._original = graph
        """The graph that all attempts share. Readings of its code are cached under it."""
        # Not graph.copy(), which loses the list of the state's classes that may be deserialised
        # under LANGGRAPH_STRICT_MSGPACK.
        self._graph = copy.copy(graph)
        self._saver = saver.for_run(serializer_of(graph.checkpointer), self._refuse_step_past_a_no)
        self._graph.checkpointer = self._saver
        self._graph.store = store if graph.store is None else graph.store
        self._run = run
        self._start = start
        self._snapshot: StateSnapshot
        """The latest state. It is set by `read`, which also follows each run of the graph."""
        self._subgraph_chats: dict[str, Conversation] = {}
        """The chat of each pause that is in a subgraph with a chat of its own."""
        self._tool_call_ids: dict[str, str | None] = {}
        """The id of the tool call that each pause is inside, if it is in one."""
        self._tool_results: dict[str, str | None] = {}
        """The error, or None, of each tool call that came back in this attempt, by its id."""
        self._raised: dict[str, workarounds.Raised] = {}
        """The exception of each `interrupt()` that was called in this attempt, by interrupt id."""
        self.drain = Drain(graph, self._raised, should_stop, must_stop)
        self._declined: set[str] = set()
        """The pauses that must be asked again before a checkpoint is written."""
        self._states_at_gate: list[Any] = []
        """The graph's state when it last asked, and then those of the subgraphs that asked."""
        self.secrets: set[str] = set()
        """The secret values in the pauses that were answered, which no report may show."""

    async def replay(self, waiting: Collection[str], declined: Collection[str] = ()) -> set[str]:
        """Runs the graph with no answer, or starts the turn if no earlier attempt has.

        `waiting` are the ids of the pauses that have gates, and `declined` are those that got a no.
        Returns the declined pauses that the graph did not ask again. If there are any, no later
        step has run.
        """
        if not await self._has_started():
            if waiting:  # it has asked before, so starting again would repeat its earlier steps
                raise NodeGone("The run's checkpoints are missing from the database.")
            await self._invoke(self._start.input, purpose="start")
            return set()
        await refuse_missing_nodes(self._saver, self._snapshot, set(waiting))
        self._declined = set(declined)
        with suppress(GateGone):
            await self._invoke(None, purpose="replay")
            return self._not_asked_again()
        # GateGone was raised, so a checkpoint was refused. That can happen before a parallel branch
        # has asked its declined question, so the questions are counted again now.
        no_longer_asked = self._not_asked_again()
        if no_longer_asked:
            return no_longer_asked
        # Every declined question was asked again. So the checkpoint that was refused belonged to
        # another branch, which a crash had left half done, and that branch may finish. So this
        # second replay has no `declined`, and refuses nothing.
        return await self.replay(waiting)

    async def resume(self, answers: Sequence[tuple[Pause, Any]]) -> None:
        """Sends each pause its answer, and runs the graph until it pauses again or ends."""
        for pause, _ in answers:
            self.secrets |= dialects.secrets(pause)
        # With several answers, a failed task must not cancel the others, which would run again.
        workarounds.answering_several.set(len(answers) > 1)
        # By id: a bare value would answer whichever question came next.
        by_id = {pause.id: value for pause, value in answers}
        await self._invoke(Command(resume=by_id), purpose="resume")

    @property
    def takes_several_answers(self) -> bool:
        """Returns whether one resume may answer several pauses.

        It may for a StateGraph, which has a `builder`. It may not in the functional API, whose
        tasks can race to `interrupt()`.
        """
        return hasattr(self._graph, "builder")

    async def read(self) -> None:
        """Loads the thread's latest state, which `values`, `checkpoint` and `asking` describe."""
        config: RunnableConfig = {"configurable": {"thread_id": self._run.thread_id}}
        self._snapshot = await self._graph.aget_state(config, subgraphs=True)

    @property
    def values(self) -> Any:
        return self._snapshot.values

    @property
    def checkpoint(self) -> str | None:
        return self._snapshot.config["configurable"].get("checkpoint_id")

    @property
    def asking(self) -> set[str]:
        """Returns the ids of the pauses that wait."""
        return {interrupt.id for interrupt in self._snapshot.interrupts}

    def pauses(self, policy: Policy) -> dict[str, Pause]:
        """Returns the waiting pauses by id. There are none only when the graph has finished."""
        if self._snapshot.tasks and not self._snapshot.interrupts:
            raise Unsafe(BREAKPOINT)  # it has stopped with work left, and asks nothing
        conversation = chat.conversation(self._snapshot.values)
        return {
            interrupt.id: self._pause(interrupt, conversation, policy)
            for interrupt in self._snapshot.interrupts
        }

    def swallowed(self) -> list[str]:
        """Returns the names of the nodes that caught an `interrupt()` of their own."""
        names = [raised.names[0] for raised in self._raised.values() if _was_swallowed(raised)]
        return list(dict.fromkeys(names))

    def _pause(self, asked: Interrupt, conversation: Conversation, policy: Policy) -> Pause:
        """Returns an interrupt as a Pause, whose `Reading` says what answer its code expects."""
        # Without its exception there is no traceback, so the code that asked cannot be found.
        call = calls.InterruptCall((), Reading("unknown"))
        raised = self._raised.get(asked.id)
        if raised:
            call = calls.raised_at(self._original, raised.error.__traceback__, raised.names)
        # `answers` in the rules file overrides the reading. It is the name of a kind of answer, or
        # a dict of the very values to send.
        answers = policy.answers_for(self._run.graph, call.names)
        reading = policy.reading(call.reading, answers)
        would_send_a_no = reading.kind in ("verdict", "unknown")
        if would_send_a_no and not keeps_a_no(self._saver.serde):
            # This serializer might bring a stored no back as a yes. "other" makes a no cancel.
            reading = replace(reading, kind="other")
        conversation = self._subgraph_chats.get(asked.id, conversation)
        tool_names = {tool_call["name"] for tool_call in conversation.calls}
        return Pause(
            id=asked.id,
            payload=asked.value,
            response_schema=cast(Any, asked.response_schema),
            conversation=conversation,
            answers=answers if isinstance(answers, dict) else None,
            call_id=self._tool_call_ids.get(asked.id),
            reading=reading,
            user_request=chat.user_request(self._start.input),
            tool_schemas=tool_schemas(self._original, tool_names),
        )

    async def _has_started(self) -> bool:
        """Returns whether the thread's latest checkpoint belongs to this turn."""
        if self._run.attempt == 1:
            return False  # any checkpoints under its id are another application's
        await self.read()
        metadata = self._snapshot.metadata or {}
        return metadata.get("sayso_turn") == self._run.turn

    def _refuse_step_past_a_no(self) -> None:
        """Refuses to store a step until every declined question has been asked again.

        No step starts before the one that led to it is stored, so this holds after a crash too.
        """
        if self._not_asked_again():
            raise GateGone

    def _not_asked_again(self) -> set[str]:
        """Returns the declined pauses that have not been raised again, or that a node caught."""
        return {
            pause_id
            for pause_id in self._declined
            if pause_id not in self._raised or _was_swallowed(self._raised[pause_id])
        }

    def tool_results(self) -> dict[str, str | None]:
        """Returns each tool call's error, or None if it succeeded, by the call's id.

        It reads the state, which covers a crash, and the updates, which cover subgraphs.
        """
        return dict(chat.tool_results(self._snapshot.values)) | self._tool_results

    async def outcome(self) -> str:
        """Returns what the graph has said or done since its last gate, or else its last turn."""
        values = self._snapshot.values
        before = self._states_at_gate
        if self._run.checkpoint and not before:
            # Nothing asked in this attempt, so the comparison is with the last reported checkpoint.
            config = configs.checkpoint_config(self._run, self._run.checkpoint)
            earlier = await self._graph.aget_state(config)
            before = [earlier.values]
        # An outcome counts only if it is new, and one that repeats the last turn's is new too.
        rewritten = set()
        for key in ("outcome", "structured_response"):
            if await self._was_set_to_the_same_value(key, before):
                rewritten.add(key)
        stated = outcome.stated_outcome(values, before, rewritten)
        if stated:
            return stated
        # The graph states no outcome, so the keys that changed are listed instead.
        return outcome.account(
            before, values, with_values=not may_be_confidential(self._saver.serde)
        )

    async def _was_set_to_the_same_value(self, key: str, before: list[Any]) -> bool:
        """Returns whether the graph has written `key` again, with the value that it had before.

        Only the version that LangGraph keeps for each key shows that. Versions are read for the
        outermost graph alone, so the result is False if a subgraph asked.
        """
        if len(before) != 1:  # there is no earlier state, or there are subgraphs' states too
            return False
        old_value = outcome.value_of(before[0], key)
        if old_value is None or old_value != outcome.value_of(self._snapshot.values, key):
            return False
        old_versions = await self._versions(self._run.checkpoint)
        new_versions = await self._versions(self.checkpoint)
        return old_versions.get(key) != new_versions.get(key)

    async def _invoke(self, graph_input: Any, *, purpose: str) -> None:
        """Runs the graph until it pauses or ends, and reads what it then asks.

        `purpose` is "start", "replay" or "resume". Raises GraphDrained if the graph was drained.
        """
        interrupts: _InterruptsByGraph = {}
        # Sayso's patches to LangGraph add to these two collections while the graph runs.
        workarounds.raised.set(self._raised)
        workarounds.drained.set(self.drain.stopped_at)
        stream: Any = self._graph.astream(
            graph_input,
            configs.invoke_config(self._graph, self._run, self._start, purpose),
            context=self._start.context,
            control=self.drain,
            stream_mode="updates",
            subgraphs=True,
            durability="sync",  # no node starts before the step that led to it is stored
        )
        at_breakpoint = False
        async for namespace, update in stream:
            self._tool_results.update(chat.tool_results(update))
            if isinstance(update, dict) and INTERRUPT in update:
                interrupts.setdefault(namespace, []).extend(update[INTERRUPT])
                if not update[INTERRUPT]:  # it paused, and asked nothing
                    at_breakpoint = True
        if self.drain.stopped_at:
            raise GraphDrained  # LangGraph does not raise it if another branch is at a gate
        await self.read()
        if interrupts:
            self._states_at_gate = [self._snapshot.values]
        # Static breakpoints are refused at load, but not those of a subgraph that a node makes as
        # it runs.
        if at_breakpoint:
            raise Unsafe(BREAKPOINT)
        await self._read_subgraphs(interrupts)
        await self._trace_tool_calls(self._graph, self._snapshot)

    async def _read_subgraphs(self, interrupts: _InterruptsByGraph) -> None:
        """Notes the state and the chat of each subgraph that asked, the outer ones first."""
        subgraph_namespaces = interrupts.keys() - {()}  # `()` is the outermost graph
        for namespace in sorted(subgraph_namespaces, key=len):
            where = {"thread_id": self._run.thread_id, "checkpoint_ns": "|".join(namespace)}
            saved = await self._saver.aget_tuple({"configurable": where})
            if not saved:
                raise Unsafe(UNCHECKPOINTED)
            state = saved.checkpoint["channel_values"]
            self._states_at_gate.append(state)
            # The innermost graph that has a chat is the one whose tool call is being asked about.
            conversation = chat.conversation(state)
            if conversation != Conversation():  # an empty one means that it has no chat
                for interrupt in interrupts[namespace]:
                    self._subgraph_chats[interrupt.id] = conversation

    async def _trace_tool_calls(self, graph: Graph, snapshot: StateSnapshot) -> None:
        """Notes which tool call each pause was raised in.

        Raises Unsafe if a paused ToolNode runs several calls, since any of them might take the
        verdict.
        """
        for task in snapshot.tasks:
            if not task.interrupts:
                continue
            tool_node = tool_node_of(graph, task)
            if tool_node:
                saved = await self._saver.aget_tuple(snapshot.config)
                assert saved is not None
                tool_calls = workarounds.calls_given_to(
                    tool_node, task, snapshot.values, saved.checkpoint
                )
                if len(tool_calls) > 1:
                    raise Unsafe(SHARED_TOOL_NODE)
                if tool_calls:
                    for interrupt in task.interrupts:
                        self._tool_call_ids[interrupt.id] = tool_calls[0].get("id")
            if isinstance(task.state, StateSnapshot):  # the task runs a subgraph
                subgraph: Any = dict(graph.get_subgraphs())[task.name]
                await self._trace_tool_calls(subgraph, task.state)

    async def _versions(self, checkpoint: str | None) -> dict[str, Any]:
        """Returns the version of each state key at a checkpoint. Every write changes it."""
        saved = await self._saver.aget_tuple(configs.checkpoint_config(self._run, checkpoint))
        return saved.checkpoint["channel_versions"] if saved else {}


def _was_swallowed(raised: workarounds.Raised) -> bool:
    """Returns whether the graph's own code caught an interrupt, so that nobody was asked.

    A traceback starts at the frame that caught the exception. That should be a frame of
    LangGraph's, or of the Python machinery that runs its tasks.
    """
    traceback = raised.error.__traceback__
    if traceback is None:
        return False
    module = traceback.tb_frame.f_globals.get("__name__", "")
    package, _, _ = module.partition(".")
    return package not in ("langgraph", "asyncio", "concurrent")
