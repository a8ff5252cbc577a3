"""Reads and writes one thread in the caller's checkpointer."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint
from langgraph.checkpoint.serde.types import INTERRUPT, RESUME

from sayso_client._io import AsyncIO
from sayso_client._results import SaysoError

_TURN = "sayso_turn"
_NAMESPACE = "__sayso__"


@dataclass
class Record:
    """A record is stored, so that a later call can close the cards that a crash left open."""

    turn: str | None = None
    asked: list[str] = field(default_factory=list)
    """The approvals that may have been posted, and whose verdicts the graph has not been given."""
    sent: list[str] = field(default_factory=list)
    """The approvals whose verdicts the graph may have been given."""
    old_outcome: str = ""
    """The fingerprint of the state's `outcome` at the last question."""


class Thread:
    def __init__(self, io: AsyncIO, graph: Any, config: Mapping[str, Any], turn: str) -> None:
        given = config.get("configurable", {})
        if not isinstance(getattr(graph, "checkpointer", None), BaseCheckpointSaver):
            raise SaysoError("graph: compile it with a checkpointer.")
        if given.get("thread_id") is None or {"checkpoint_id", "checkpoint_ns"} & given.keys():
            raise SaysoError("config: give a thread_id, and no checkpoint_id or checkpoint_ns.")
        self._io, self._saver, self._turn = io, graph.checkpointer, turn
        self.id = str(given["thread_id"])
        self._given = given | {"thread_id": self.id}
        # LangGraph copies metadata into each checkpoint, so the input and its mark are one write.
        self.config = {**config, "metadata": {**config.get("metadata", {}), _TURN: turn}}

    async def has_input(self) -> bool:
        """Returns whether this turn's input has been applied."""
        mark = {_TURN: self._turn}
        return bool(await self._io.checkpoints(self._saver, self._in(""), filter=mark, limit=1))

    async def answers_held(self) -> dict[str, dict[str, int]]:
        """Returns, by interrupt id, how many answers each task that raised it already holds.

        LangGraph 1.0 gives all of a task's questions one id, so only this tells them apart.
        """
        latest = await self._io.call(self._saver, "get_tuple", self._in(""))
        mark = {_TURN: self._turn} if latest.metadata.get(_TURN) == self._turn else None
        everywhere = {"configurable": self._given}
        held: dict[str, dict[str, int]] = {}
        for saved in await self._io.checkpoints(self._saver, everywhere, filter=mark):
            writes = {(task, kind): value for task, kind, value in saved.pending_writes or ()}
            for (task, kind), answers in writes.items():
                if kind == RESUME:
                    for each in writes.get((task, INTERRUPT), ()):
                        held.setdefault(each.id, {})[task] = len(answers)
        return held

    async def load(self) -> Record:
        saved = await self._io.call(self._saver, "get_tuple", self._in(_NAMESPACE))
        return Record(**json.loads(saved.metadata["sayso"])) if saved else Record()

    async def save(self, record: Record) -> None:
        """Stores the record in a namespace that the graph never reads."""
        text = json.dumps(asdict(record))
        metadata = {"source": "update", "step": -1, "parents": {}, "sayso": text}
        where = self._in(_NAMESPACE)
        await self._io.call(self._saver, "put", where, empty_checkpoint(), metadata, {})

    def _in(self, namespace: str) -> dict[str, Any]:
        return {"configurable": self._given | {"checkpoint_ns": namespace}}
