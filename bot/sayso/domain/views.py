"""Runs and gates as the JSON that other programs get, from the HTTP API and in webhooks.

Those programs depend on every field, so a field may be added but never removed.
"""

from datetime import datetime
from typing import Self

from pydantic import BaseModel

from sayso.domain.ending import State, ending
from sayso.domain.gate import Gate, GateStatus, Remark
from sayso.domain.question import Decision
from sayso.domain.run import Run, RunStatus
from sayso.domain.values import JsonObject


# These classes have no docstrings, because pydantic would publish them in the HTTP schema.
class ActionOut(BaseModel):
    name: str | None
    args: JsonObject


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
    decided_by_rule: str | None
    """The rule that decided it, where no person did."""
    decided_at: datetime | None
    note: str | None
    error: str | None
    ending: State
    """What is known to have become of the action."""
    cause: Remark | None
    """Why its verdict did not take effect in the usual way."""
    created_at: datetime

    @classmethod
    def of(cls, gate: Gate, run: Run) -> Self:
        name = gate.question.action
        return cls(
            id=gate.id,
            thread_id=gate.public_id,
            graph=gate.graph,
            status=gate.status,
            question=gate.question.text,
            action=ActionOut(name=name, args=gate.shown_args) if name or gate.args else None,
            rule=gate.rule or None,
            channel=gate.channel,
            requested_by=gate.requested_by,
            approvers=gate.approvers,
            decision=gate.decision,
            decided_by=gate.decided_by,
            decided_by_rule=gate.decided_by_rule,
            decided_at=gate.verdict.at if gate.verdict else None,
            note=gate.shown_note,
            error=gate.result.error,
            ending=ending(gate, run).state,
            cause=gate.result.remark,
            created_at=gate.created_at,
        )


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
        gates_out = [GateOut.of(gate, run) for gate in gates]
        return cls.model_validate(vars(run) | {"thread_id": run.public_id, "gates": gates_out})
