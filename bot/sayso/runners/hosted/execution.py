"""One attempt at a hosted graph, and the three things that it does: replay, resume and read.

A replay runs the graph with no answer, which finishes whatever a crash left half done and makes
each waiting node ask again. Only then does the checkpoint say truly what is being asked, so every
resume comes after one.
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
from sayso.errors import SaysoError
from sayso.runners import chat, outcome
from sayso.runners.hosted import calls, workarounds
from sayso.runners.hosted.checkpoints import Saver
from sayso.runners.hosted.drain import Drain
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

MAX_STEPS = 1000
_INTERRUPT = "__interrupt__"


class NodeGone(SaysoError):
    """The waiting node is missing, which LangGraph would take for a finished thread."""


class GateGone(GraphDrained):
    """A step whose question was refused has ended without asking it.

    It is a drain because LangGraph neither retries one nor hands it to an error handler.
    """


class Execution:
    def __init__(
        self,
        graph: Graph,
        saver: Saver,
        store: BaseStore,
        run: Run,
        start: Start,
        should_stop: Callable[[], bool] = bool,
        must_stop: Callable[[], bool] = bool,
    ) -> None:
        self._original = graph
        # Not graph.copy(), which forgets the state's classes that strict deserialising allows.
        self._graph = copy.copy(graph)
        self._saver = saver.for_run(serializer_of(graph.checkpointer), self._hold_at_a_no)
        self._graph.checkpointer = self._saver
        self._graph.store = store if graph.store is None else graph.store
        self._run, self._start = run, start
        self._snapshot: StateSnapshot
        self._chats: dict[str, Conversation] = {}
        self._inside: dict[str, str | None] = {}
        self._tool_results: dict[str, str | None] = {}
        self._raised: dict[str, workarounds.Raised] = {}
        self.drain = Drain(graph, self._raised, should_stop, must_stop)
        self._declined: set[str] = set()
        self._states_at_gate: list[Any] = []
        self.secrets: set[str] = set()

    async def replay(self, waiting: Collection[str], declined: Collection[str] = ()) -> set[str]:
        """Starts the turn, unless an earlier attempt has.

        Returns those of the `declined` pauses that are no longer asked. No later step has run then.
        """
        if not await self._has_started():
            if waiting:
                raise NodeGone("The run's checkpoints are missing from the database.")
            await self._invoke(self._start.input, "start")
            return set()
        await self._refuse_missing_nodes(self._snapshot, set(waiting))
        self._declined = set(declined)
        with suppress(GateGone):
            await self._invoke(None, "replay")
            return self._not_asked_again()
        # The step that was held may have been another branch's, which a crash had left behind.
        return self._not_asked_again() or await self.replay(waiting)

    async def resume(self, answers: Sequence[tuple[Pause, Any]]) -> None:
        for pause, _ in answers:
            self.secrets |= dialects.secrets(pause)
        workarounds.answering_several.set(len(answers) > 1)
        # By id: a bare value would answer whichever question came next.
        await self._invoke(Command(resume={pause.id: value for pause, value in answers}), "resume")

    @property
    def takes_several_answers(self) -> bool:
        """Returns False for the functional API, whose tasks can race to `interrupt()`."""
        return hasattr(self._graph, "builder")

    async def read(self) -> None:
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
        return {each.id for each in self._snapshot.interrupts}

    def pauses(self, policy: Policy) -> dict[str, Pause]:
        """Returns the waiting pauses by id. There are none only when the graph has finished."""
        if self._snapshot.tasks and not self._snapshot.interrupts:
            raise Unsafe(BREAKPOINT)
        conversation = chat.conversation(self._snapshot.values)
        return {
            each.id: self._pause(each, conversation, policy) for each in self._snapshot.interrupts
        }

    def swallowed(self) -> list[str]:
        """Returns the names of the nodes that caught an `interrupt()` of their own."""
        caught = [r for r in self._raised.values() if calls.was_swallowed(r.error.__traceback__)]
        return list(dict.fromkeys(each.names[0] for each in caught))

    def _pause(self, asked: Interrupt, conversation: Conversation, policy: Policy) -> Pause:
        call = calls.Call((), Reading("unknown"))
        if raised := self._raised.get(asked.id):
            call = calls.raised_at(self._original, raised.error.__traceback__, raised.names)
        answers = policy.answers_for(self._run.graph, call.names)
        reading = policy.reading(call.reading, answers)
        if reading.kind in ("verdict", "unknown") and not keeps_a_no(self._saver.serde):
            reading = replace(reading, kind="other")
        conversation = self._chats.get(asked.id, conversation)
        return Pause(
            asked.id,
            asked.value,
            cast(Any, asked.response_schema),
            conversation,
            answers if isinstance(answers, dict) else None,
            self._inside.get(asked.id),
            reading,
            chat.user_request(self._start.input),
            tool_schemas(self._original, {each["name"] for each in conversation.calls}),
        )

    async def _has_started(self) -> bool:
        if self._run.attempt == 1:
            return False
        await self.read()
        return (self._snapshot.metadata or {}).get("sayso_turn") == self._run.turn

    def _hold_at_a_no(self) -> None:
        """Refuses to store a step until every declined question has been asked again.

        No step starts before the one that led to it is stored, so this holds after a crash too.
        """
        if self._not_asked_again():
            raise GateGone

    def _not_asked_again(self) -> set[str]:
        again = {key: self._raised[key].error for key in self._declined & self._raised.keys()}
        asked = {
            key for key, error in again.items() if not calls.was_swallowed(error.__traceback__)
        }
        return self._declined - asked

    def tool_results(self) -> dict[str, str | None]:
        """Reads the state, which covers a crash, and the updates, which cover subgraphs."""
        return dict(chat.tool_results(self._snapshot.values)) | self._tool_results

    async def outcome(self) -> str:
        """Returns what the graph has said or done since its last gate, or else its last turn."""
        values, before, rewritten = self._snapshot.values, self._states_at_gate, set()
        if self._run.checkpoint and not before:
            before = [(await self._graph.aget_state(self._at(self._run.checkpoint))).values]
        for key in ("outcome", "structured_response"):
            root, *inner = [outcome.value_of(each, key) for each in before or [None]]
            if root is not None and root == outcome.value_of(values, key) and not inner:
                then, now = [
                    await self._versions(at) for at in (self._run.checkpoint, self.checkpoint)
                ]
                rewritten |= {key} if then.get(key) != now.get(key) else set()
        return outcome.stated_outcome(values, before, rewritten) or outcome.account(
            before,
            values,
            with_values=not may_be_confidential(self._saver.serde),
        )

    def _config(self, step: str) -> RunnableConfig:
        given, own, run = self._start.config or {}, self._graph.config or {}, self._run
        labels = {"sayso_graph": run.graph, "sayso_turn": run.turn, "sayso_step": step}
        return {
            "configurable": given.get("configurable", {})
            | {"thread_id": run.thread_id}
            | workarounds.NO_CACHE,
            "metadata": given.get("metadata", {}) | labels,
            "tags": given.get("tags", []),
            "run_name": given.get("run_name") or own.get("run_name") or run.graph,
            "recursion_limit": min(MAX_STEPS, own.get("recursion_limit", MAX_STEPS)),
        }

    async def _invoke(self, given: Any, step: str) -> None:
        asked_in: dict[tuple[str, ...], list[Interrupt]] = {}
        workarounds.raised.set(self._raised)
        workarounds.drained.set(self.drain.stopped_at)
        stream: Any = self._graph.astream(
            given,
            self._config(step),
            context=self._start.context,
            control=self.drain,
            stream_mode="updates",
            subgraphs=True,
            durability="sync",  # no node starts before the step that led to it is stored
        )
        at_breakpoint = False
        async for namespace, update in stream:
            self._tool_results.update(chat.tool_results(update))
            if isinstance(update, dict) and _INTERRUPT in update:
                asked_in.setdefault(namespace, []).extend(update[_INTERRUPT])
                at_breakpoint |= not update[_INTERRUPT]
        if self.drain.stopped_at:
            raise GraphDrained  # LangGraph does not, if another branch is at a gate
        await self.read()
        if asked_in:
            self._states_at_gate = [self._snapshot.values]
        # Subgraphs that a node makes as it runs cannot be checked at load.
        if at_breakpoint:
            raise Unsafe(BREAKPOINT)
        for namespace in sorted(asked_in.keys() - {()}, key=len):
            where = {"thread_id": self._run.thread_id, "checkpoint_ns": "|".join(namespace)}
            if not (saved := await self._saver.aget_tuple({"configurable": where})):
                raise Unsafe(UNCHECKPOINTED)
            self._states_at_gate.append(saved.checkpoint["channel_values"])
            # The innermost graph that has a chat is the one whose tool call is being asked about.
            if (inner := chat.conversation(saved.checkpoint["channel_values"])) != Conversation():
                self._chats |= {each.id: inner for each in asked_in[namespace]}
        await self._trace_tool_calls(self._graph, self._snapshot)

    async def _trace_tool_calls(self, graph: Graph, snapshot: StateSnapshot) -> None:
        """Notes the call that each pause is inside, and refuses a pause inside several."""
        for task in (task for task in snapshot.tasks if task.interrupts):
            if tools := tool_node_of(graph, task):
                saved = await self._saver.aget_tuple(snapshot.config)
                assert saved is not None
                given = workarounds.calls_given_to(tools, task, snapshot.values, saved.checkpoint)
                if len(given) > 1:
                    raise Unsafe(SHARED_TOOL_NODE)
                self._inside |= {each.id: c.get("id") for each in task.interrupts for c in given}
            if isinstance(task.state, StateSnapshot):
                subgraph: Any = dict(graph.get_subgraphs())[task.name]
                await self._trace_tool_calls(subgraph, task.state)

    async def _refuse_missing_nodes(self, snapshot: StateSnapshot, waiting: set[str]) -> None:
        """Raises if a waiting pause has no task, because its node was renamed or removed."""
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
