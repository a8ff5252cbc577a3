"""Reads and writes one LangGraph thread in the caller's checkpointer, for `Client.run_graph`.

The graph's own checkpoints are only read. They are marked, in their metadata, with the turn and the
invocation (one call of `invoke`) that wrote them. The client's `Record` is kept beside them, in a
checkpoint namespace of its own.
"""

import json
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple, empty_checkpoint
from langgraph.checkpoint.serde.types import INTERRUPT, RESUME

from sayso_client._io import AsyncIO
from sayso_client._results import SaysoError
from sayso_client._tools import ToolCalls

# These three are keys in a checkpoint's metadata.
_TURN = "sayso_turn"
_INVOCATION = "sayso_invocation"
_RECORD = "sayso"
_ROOT_NAMESPACE = ""
_RECORD_NAMESPACE = "__sayso__"


@dataclass
class Record:
    """The ids of a turn's approvals, and how far each has got.

    It is stored so that a call after a crash can go on with the turn, or close its open cards.
    """

    turn: str | None = None
    asked: list[str] = field(default_factory=list)
    """The approvals that may have been posted, and whose verdicts the graph has not been given."""
    sent: list[str] = field(default_factory=list)
    """The approvals whose verdicts the graph may have been given."""
    old_outcome: str = ""
    """The fingerprint of the state's `outcome` at the last question."""
    old_outcome_version: str | None = None
    """The version of that key, which changes even if the same text is written again."""
    source: str | None = None
    """The name of the program that asks, under which Sayso keeps these approvals."""
    cards: dict[str, str] = field(default_factory=dict)
    """The approval ids of the graph's latest questions, by a hash of where each was asked."""
    replaced: int = 0
    """How many approvals were given up. It is hashed into new ids, so that none is used again."""
    calls: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """The ids of the tool calls that have no result yet, by approval id and gate id."""
    reported: list[str] = field(default_factory=list)
    """The approvals whose outcome was reported before the turn's end."""

    @property
    def was_resuming(self) -> bool:
        """Whether the graph has been given verdicts, and has asked nothing since."""
        return bool(self.sent) and not self.asked


class Thread:
    """One LangGraph thread, as one turn sees it.

    A turn may have thousands of checkpoints, so after the first reading only new ones are fetched.
    """

    def __init__(self, io: AsyncIO, graph: Any, config: Mapping[str, Any], turn: str) -> None:
        configurable = config.get("configurable", {})
        if not isinstance(getattr(graph, "checkpointer", None), BaseCheckpointSaver):
            raise SaysoError("graph: compile it with a checkpointer.")
        names_a_checkpoint = "checkpoint_id" in configurable or "checkpoint_ns" in configurable
        if configurable.get("thread_id") is None or names_a_checkpoint:
            raise SaysoError("config: give a thread_id, and no checkpoint_id or checkpoint_ns.")
        self._io = io
        self._checkpointer = graph.checkpointer
        self._turn = turn
        self._stored_record: str | None = None
        """The record's JSON as last loaded or saved, so that an unchanged one is not written."""
        self._calls = ToolCalls()
        self._latest: list[CheckpointTuple] | None = None
        """The checkpoints at which the graph and its subgraphs stand. None until first read."""
        self._unread_invocations: list[str] = []
        self.id = str(configurable["thread_id"])
        self._configurable = configurable | {"thread_id": self.id}
        # LangGraph copies this metadata into each checkpoint. So the input is stored in the same
        # write as the turn's mark, and `has_input` is right even after a crash.
        self.config = {**config, "metadata": {**config.get("metadata", {}), _TURN: turn}}

    def config_for_invoking(self) -> dict[str, Any]:
        """Returns a config that marks one invocation's checkpoints, so that they can be listed."""
        invocation = uuid.uuid4().hex
        self._unread_invocations.append(invocation)
        return self.config | {"metadata": self.config["metadata"] | {_INVOCATION: invocation}}

    async def has_input(self) -> bool:
        """Returns whether this turn's input has been applied."""
        root = self._config_in(_ROOT_NAMESPACE)
        marked = await self._io.checkpoints(
            self._checkpointer, root, filter={_TURN: self._turn}, limit=1
        )
        return bool(marked)

    async def answers_held(self) -> dict[str, dict[str, int]]:
        """Returns, by interrupt id, how many answers each task that raised it already holds.

        LangGraph 1.0 gives all of a task's questions one id, so only this tells them apart.
        """
        held: dict[str, dict[str, int]] = {}
        for saved in await self._catch_up():
            writes = {(task, channel): value for task, channel, value in saved.pending_writes or ()}
            for (task, channel), answers in writes.items():
                if channel != RESUME:
                    continue
                for interrupt in writes.get((task, INTERRUPT), ()):
                    held.setdefault(interrupt.id, {})[task] = len(answers)
        return held

    async def tool_calls(self) -> ToolCalls:
        """Returns the turn's tool calls, and the results that they have so far.

        They are read from checkpoints, which outlast a crash and hold a subgraph's messages too.
        """
        await self._catch_up()
        return self._calls

    async def step_of(self, interrupt_id: str) -> str | None:
        """Returns the id of the checkpoint at which the node that raised an interrupt waits."""
        for saved in reversed(await self._catch_up()):  # a subgraph's comes before its parent's
            for _, channel, value in saved.pending_writes or ():
                if channel == INTERRUPT and any(raised.id == interrupt_id for raised in value):
                    return _id(saved)
        return None

    async def unfinished_steps(self) -> set[str]:
        """Returns the ids of the checkpoints at which the graph and its subgraphs stand."""
        return {_id(saved) for saved in await self._catch_up()}

    async def version_of(self, key: str) -> str:
        """Returns LangGraph's version of a state key, which changes at each write to the key."""
        latest = await self._latest_in(_ROOT_NAMESPACE)
        return str(latest.checkpoint["channel_versions"].get(key))

    async def load(self) -> Record:
        saved = await self._latest_in(_RECORD_NAMESPACE)
        self._stored_record = saved.metadata[_RECORD] if saved else None
        return Record(**json.loads(self._stored_record or "{}"))

    async def save(self, record: Record) -> None:
        """Stores the record in a namespace that the graph never reads."""
        text = json.dumps(asdict(record))
        if text == self._stored_record:
            return
        # LangGraph expects the first three keys in the metadata of every checkpoint.
        metadata = {"source": "update", "step": -1, "parents": {}, _RECORD: text}
        config = self._config_in(_RECORD_NAMESPACE)
        await self._io.call(self._checkpointer, "put", config, empty_checkpoint(), metadata, {})
        self._stored_record = text

    async def _catch_up(self) -> list[CheckpointTuple]:
        """Reads the new checkpoints for tool calls, and returns those that can still get writes."""
        if self._latest is not None and not self._unread_invocations:
            return self._latest
        changed = sorted(await self._changed_checkpoints(), key=_id)
        for saved in changed:
            self._read_tool_calls(saved)
        self._latest = _latest_of_each_graph(changed)
        self._unread_invocations = []
        return self._latest

    def _read_tool_calls(self, saved: CheckpointTuple) -> None:
        namespace = _namespace(saved)
        self._calls.read(namespace, saved.checkpoint["channel_values"].get("messages"))
        for _, channel, value in saved.pending_writes or ():
            is_langgraphs_own = channel.startswith("__")  # such as __interrupt__
            if not is_langgraphs_own:
                self._calls.read(namespace, value)

    async def _changed_checkpoints(self) -> list[CheckpointTuple]:
        """Returns the new checkpoints, and fresh copies of those that may have got more writes."""
        if self._latest is None:
            return await self._checkpoints_of_turn()
        changed = []
        for saved in self._latest:
            changed.append(await self._io.call(self._checkpointer, "get_tuple", saved.config))
        for invocation in self._unread_invocations:
            changed += await self._marked({_INVOCATION: invocation})
        return [saved for saved in changed if saved is not None]  # old ones may have been pruned

    async def _checkpoints_of_turn(self) -> list[CheckpointTuple]:
        """Returns this turn's checkpoints, or the whole thread's if another turn wrote the last."""
        latest = await self._latest_in(_ROOT_NAMESPACE)
        if latest is None:
            return []
        mark = {_TURN: self._turn} if latest.metadata.get(_TURN) == self._turn else None
        return await self._marked(mark)

    async def _marked(self, mark: dict[str, str] | None) -> list[CheckpointTuple]:
        """Returns the checkpoints, of any namespace, whose metadata has the mark. None fits all."""
        config = {"configurable": self._configurable}
        return await self._io.checkpoints(self._checkpointer, config, filter=mark)

    async def _latest_in(self, namespace: str) -> Any:
        return await self._io.call(self._checkpointer, "get_tuple", self._config_in(namespace))

    def _config_in(self, namespace: str) -> dict[str, Any]:
        return {"configurable": self._configurable | {"checkpoint_ns": namespace}}


def _latest_of_each_graph(oldest_first: list[CheckpointTuple]) -> list[CheckpointTuple]:
    """Returns the root's last checkpoint, and that of each subgraph that has run since."""
    by_namespace: dict[str, CheckpointTuple] = {}
    for saved in oldest_first:
        if _namespace(saved) == _ROOT_NAMESPACE:
            by_namespace.clear()
        by_namespace[_namespace(saved)] = saved
    return sorted(by_namespace.values(), key=_id)


def _id(saved: CheckpointTuple) -> str:
    return saved.checkpoint["id"]


def _namespace(saved: CheckpointTuple) -> str:
    return str(saved.config["configurable"]["checkpoint_ns"])
