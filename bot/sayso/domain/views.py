"""Runs and gates as programs see them, in the API and in webhooks. Never remove a field."""

from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel

from sayso.domain.gate import Gate, GateStatus
from sayso.domain.question import Decision
from sayso.domain.run import Run, RunStatus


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
    """The action with its current arguments, edits included."""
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
            "action": {"name": name, "args": gate.shown_args} if name or gate.args else None,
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
