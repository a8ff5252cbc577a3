"""A gate: one question that a paused run asks, and what has become of it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sayso import Declined, Verdict
from sayso.gates.question import Decision, Question
from sayso.gates.rules import Audience

GateStatus = Literal["pending", "approved", "rejected", "responded", "expired", "withdrawn"]
Remark = Literal["cancelled", "changed", "unaccepted", "bypassed"]


@dataclass(frozen=True)
class Gate:
    id: str
    thread_id: str
    turn: int
    graph: str
    interrupt_id: str
    question: Question
    created_at: datetime
    requested_by: str | None = None
    number: int = 0
    """Given by the database, in the order in which gates open."""

    status: GateStatus = "pending"
    phase: Literal["asked", "handed", "closed"] = "asked"
    """The graph's side: it waits for the verdict, may have been given it, or has moved on."""
    remark: Remark | None = None
    """Why no verdict took effect, if none did."""
    error: str | None = None
    """What the approved tool call came back with, if it failed."""

    edits: dict[str, Any] = field(default_factory=dict)
    edited_by: str | None = None
    revision: int = 0
    """Counts edits. An approval names the revision that it saw."""
    approvals: list[str] = field(default_factory=list)
    decision: Decision | None = None
    decided_by: str | None = None
    decided_at: datetime | None = None
    note: str | None = None

    policy: str = ""
    rule: str = ""
    channel: str = ""
    reminded: bool = False
    escalated: bool = False
    due_at: datetime | None = None
    """When its next reminder, escalation or expiry falls due."""

    @property
    def pending(self) -> bool:
        return self.status == "pending"

    @property
    def args(self) -> dict[str, Any]:
        return self.question.args | self.edits

    @property
    def audience(self) -> Audience:
        return Audience(self.rule, self.escalated)

    @property
    def cancels_run(self) -> bool:
        """It was answered with a no that its graph has no way to hear."""
        return self.decision == "reject" and "reject" not in self.question.decisions

    def verdict(self, args: dict[str, Any]) -> Verdict:
        assert self.decision is not None
        approved = self.status == "approved"
        return (Verdict if approved else Declined)(
            approved=approved,
            decision=self.decision,
            approver=self.decided_by,
            approvers=list(self.approvals) if approved else [],
            note=self.note,
            reason=self.note,
            args=args,
            gate_id=self.id,
        )


def by_pause(gates: list[Gate]) -> dict[str, list[Gate]]:
    grouped: dict[str, list[Gate]] = {}
    for gate in gates:
        grouped.setdefault(gate.interrupt_id, []).append(gate)
    return grouped


def answered(gates: list[Gate]) -> dict[str, list[Gate]]:
    """Of a run's open gates, the pauses that can be resumed: a batch waits for all its calls."""
    return {
        pause: group
        for pause, group in by_pause(gates).items()
        if not any(gate.pending for gate in group)
    }


def still_asks(gates: list[Gate], questions: list[Question]) -> bool:
    return [gate.question.digest for gate in gates] == [each.digest for each in questions]
