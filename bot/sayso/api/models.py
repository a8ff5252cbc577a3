"""What `/v1` takes and gives. Programs are written against these: add fields, never remove one."""

from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, field_validator

from sayso.domain.gate import Gate, GateStatus
from sayso.domain.identifiers import ThreadId, UserId
from sayso.domain.question import Decision
from sayso.domain.run import Run, RunStatus

_RESERVED = ("thread_id", "run_id", "checkpoint_id", "checkpoint_ns", "checkpoint_map")


class RunConfig(BaseModel):
    model_config = ConfigDict(extra="forbid")

    configurable: dict[str, Any] = {}
    tags: list[str] = []
    metadata: dict[str, Any] = {}
    run_name: str | None = None

    @field_validator("configurable", "metadata")
    @classmethod
    def _leaves_the_thread_to_sayso(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Refuses the keys that could move a run to another checkpoint, or drop its input."""
        for key in given:
            if key in _RESERVED or key.startswith(("__", "sayso_")):
                raise ValueError(f"the key {key!r} is set by Sayso or by LangGraph")
        return given


class NewRun(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    graph: str
    input: Any
    thread_id: ThreadId | None = None
    context: dict[str, Any] | None = None
    config: RunConfig | None = None
    requested_by: UserId | None = None

    @field_validator("input")
    @classmethod
    def _is_given(cls, given: Any) -> Any:
        if given is None:
            raise ValueError("a graph cannot start from null; send {} for no input")
        return given


class ActionOut(BaseModel):
    name: str | None
    args: dict[str, Any]


class GateOut(BaseModel):
    id: str
    thread_id: str
    graph: str
    status: GateStatus
    question: str
    action: ActionOut | None
    """With its arguments as they stand, edits included."""
    rule: str | None
    channel: str
    requested_by: str | None
    approvers: list[str]
    """Who has approved so far."""
    decision: Decision | None
    decided_by: str | None
    decided_at: datetime | None
    note: str | None
    error: str | None
    created_at: datetime

    @classmethod
    def of(cls, gate: Gate) -> Self:
        name = gate.question.action
        shaped = {
            "question": gate.question.text,
            "action": {"name": name, "args": gate.args} if name or gate.args else None,
            "rule": gate.rule or None,
            "approvers": gate.approvals,
        }
        return cls.model_validate(vars(gate) | shaped)


class RunOut(BaseModel):
    thread_id: str
    graph: str
    status: RunStatus
    outcome: str | None
    error: str | None
    requested_by: str | None
    created_at: datetime
    updated_at: datetime
    gates: list[GateOut]

    @classmethod
    def of(cls, run: Run, gates: list[Gate]) -> Self:
        return cls.model_validate(vars(run) | {"gates": list(map(GateOut.of, gates))})


class GatePage(BaseModel):
    gates: list[GateOut]
    next: str | None
    """Pass it as `cursor` for the next page."""
