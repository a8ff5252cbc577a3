"""One LangGraph thread, and the only three things that Sayso does to it: settle, resume, read.

Settling runs a graph with no answer, which finishes whatever a crash left half done and makes
each waiting node ask afresh. Only then does the checkpoint tell the truth about what is being
asked, so every resume comes after one.
"""

import copy
from collections.abc import Collection
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import RunControl
from langgraph.types import Command, Interrupt, StateSnapshot

from sayso.errors import SaysoError
from sayso.gates.question import Conversation, Pause
from sayso.gates.run import Run
from sayso.runs import state, workarounds
from sayso.runs.checkpoints import Saver
from sayso.runs.safety import (
    BREAKPOINT,
    SHARED_TOOL_NODE,
    UNCHECKPOINTED,
    Graph,
    Unsafe,
    tool_node_of,
)

MAX_STEPS = 1000
_INTERRUPT = "__interrupt__"


class NodeGone(SaysoError):
    """LangGraph takes a thread whose waiting node is missing for a finished one."""


class Thread:
    def __init__(
        self, graph: Graph, saver: Saver, run: Run, context: Any, control: RunControl
    ) -> None:
        # Not graph.copy(), which forgets the state's classes that strict deserialising allows.
        self._graph = copy.copy(graph)
        self._graph.checkpointer = self._saver = saver
        self._run, self._context, self._control = run, context, control
        self._config: RunnableConfig = {
            "configurable": {"thread_id": run.thread_id, **workarounds.NO_CACHE},
            "metadata": {"sayso_turn": run.turn},
            "recursion_limit": min(
                MAX_STEPS, (graph.config or {}).get("recursion_limit", MAX_STEPS)
            ),
        }
        self._snapshot: StateSnapshot
        self._chats: dict[str, Conversation] = {}
        self._inside: dict[str, str | None] = {}
        self._tool_results: dict[str, str | None] = {}

    async def settle(self, given: Any, waiting: Collection[str]) -> None:
        """Starts the turn with the input `given`, unless an earlier attempt has."""
        if self._run.attempt == 1:
            return await self._invoke(given)
        await self.read()
        if (self._snapshot.metadata or {}).get("sayso_turn") != self._run.turn:
            if waiting:
                raise NodeGone("The run's checkpoints are missing from the database.")
            await self._invoke(given)
        else:
            await self._refuse_missing_nodes(self._snapshot, set(waiting))
            await self._invoke(None)

    async def resume(self, pause: Pause, value: Any) -> None:
        # By id, one at a time: a bare value would answer whichever question came next.
        await self._invoke(Command(resume={pause.id: value}))

    async def read(self) -> None:
        config: RunnableConfig = {"configurable": {"thread_id": self._run.thread_id}}
        self._snapshot = await self._graph.aget_state(config, subgraphs=True)

    @property
    def checkpoint(self) -> str | None:
        return self._snapshot.config["configurable"].get("checkpoint_id")

    @property
    def asking(self) -> set[str]:
        return {each.id for each in self._snapshot.interrupts}

    def pauses(self, answers: dict[str, Any] | None) -> dict[str, Pause]:
        """Empty only when the graph has finished."""
        if self._snapshot.tasks and not self._snapshot.interrupts:
            raise Unsafe(BREAKPOINT)
        chat = state.conversation(self._snapshot.values)
        return {
            each.id: Pause(
                each.id,
                each.value,
                cast(Any, each.response_schema),
                self._chats.get(each.id, chat),
                answers,
                self._inside.get(each.id),
            )
            for each in self._snapshot.interrupts
        }

    def tool_errors(self) -> dict[str, str]:
        """By call id. The state covers a crash; the updates cover subgraphs and trimmed chats."""
        results = dict(state.tool_results(self._snapshot.values)) | self._tool_results
        return {call: error for call, error in results.items() if error}

    async def outcome(self) -> str:
        values = self._snapshot.values
        set_this_turn = {"outcome", "messages"}
        if self._run.turn_checkpoint and set_this_turn & self._graph.channels.keys():
            then = await self._versions(self._run.turn_checkpoint)
            now = await self._versions(self.checkpoint)
            set_this_turn = {key for key in set_this_turn if then.get(key) != now.get(key)}
        if stated := state.stated_outcome(values, set_this_turn):
            return stated
        if not self._run.checkpoint:
            return state.account({}, values)
        at_gate = await self._graph.aget_state(self._at(self._run.checkpoint))
        return state.account(at_gate.values, values)

    async def _invoke(self, given: Any) -> None:
        asked_in: dict[tuple[str, ...], list[Interrupt]] = {}
        stream: Any = self._graph.astream(
            given,
            self._config,
            context=self._context,
            control=self._control,
            stream_mode="updates",
            subgraphs=True,
            durability="sync",  # no node starts before the step that led to it is stored
        )
        at_breakpoint = False
        async for namespace, update in stream:
            self._tool_results.update(state.tool_results(update))
            if isinstance(update, dict) and _INTERRUPT in update:
                asked_in.setdefault(namespace, []).extend(update[_INTERRUPT])
                at_breakpoint |= not update[_INTERRUPT]
        await self.read()
        # Subgraphs that a node makes as it runs cannot be checked at load.
        if at_breakpoint:
            raise Unsafe(BREAKPOINT)
        for namespace in sorted(asked_in.keys() - {()}, key=len):
            where = {"thread_id": self._run.thread_id, "checkpoint_ns": "|".join(namespace)}
            if not (saved := await self._saver.aget_tuple({"configurable": where})):
                raise Unsafe(UNCHECKPOINTED)
            # The innermost graph that has a chat is the one whose tool call is being asked about.
            if (chat := state.conversation(saved.checkpoint["channel_values"])) != Conversation():
                self._chats |= {each.id: chat for each in asked_in[namespace]}
        await self._trace_tool_calls(self._graph, self._snapshot)

    async def _trace_tool_calls(self, graph: Graph, snapshot: StateSnapshot) -> None:
        """Notes the call that each pause is inside, and refuses a pause inside several."""
        for task in (task for task in snapshot.tasks if task.interrupts):
            if tools := tool_node_of(graph, task):
                saved = await self._saver.aget_tuple(snapshot.config)
                assert saved is not None
                calls = workarounds.calls_given_to(tools, task, snapshot.values, saved.checkpoint)
                if len(calls) > 1:
                    raise Unsafe(SHARED_TOOL_NODE)
                self._inside |= {each.id: c.get("id") for each in task.interrupts for c in calls}
            if isinstance(task.state, StateSnapshot):
                subgraph: Any = dict(graph.get_subgraphs())[task.name]
                await self._trace_tool_calls(subgraph, task.state)

    async def _refuse_missing_nodes(self, snapshot: StateSnapshot, waiting: set[str]) -> None:
        """A pause is recorded under its task, and a renamed or removed node has no task."""
        if unseen := waiting - {each.id for each in snapshot.interrupts}:
            saved = await self._saver.aget_tuple(snapshot.config)
            askers: dict[str, set[str]] = {}
            for task_id, channel, value in (saved and saved.pending_writes) or []:
                for each in value if channel == _INTERRUPT else ():
                    askers.setdefault(each.id, set()).add(task_id)
            tasks = {task.id for task in snapshot.tasks}
            if any(not askers[each] & tasks for each in unseen & askers.keys()):
                raise NodeGone(
                    "The node that asked this question is no longer in the graph: a deploy renamed "
                    "or removed it. Roll back, then retry."
                )
        for task in snapshot.tasks:
            if isinstance(task.state, StateSnapshot) and task.state.created_at:
                inside = waiting & {each.id for each in task.interrupts}
                await self._refuse_missing_nodes(task.state, inside)

    async def _versions(self, checkpoint: str | None) -> dict[str, Any]:
        saved = await self._saver.aget_tuple(self._at(checkpoint))
        return saved.checkpoint["channel_versions"] if saved else {}

    def _at(self, checkpoint: str | None) -> RunnableConfig:
        where = {"thread_id": self._run.thread_id, "checkpoint_ns": "", "checkpoint_id": checkpoint}
        return {"configurable": where}
