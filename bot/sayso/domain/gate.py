"""A gate: one question that a paused run asks, and what has become of it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from sayso import Declined, Verdict
from sayso.domain.comparison import differences
from sayso.domain.masking import mask
from sayso.domain.question import Decision, Question
from sayso.domain.rules import Audience, Case, same_action
from sayso.domain.values import shorten, to_text

GateStatus = Literal["pending", "approved", "rejected", "responded", "expired", "withdrawn"]
Remark = Literal[
    "cancelled",
    "changed",
    "unstable",
    "unaccepted",
    "bypassed",
    "unheard",
    "elsewhere",
    "cut_short",
    "followed_up",
]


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
    conversation: str | None = None
    """The Slack channel in which its requester is talking to the agent."""
    number: int = 0
    """The database numbers gates in the order in which they open."""

    status: GateStatus = "pending"
    phase: Literal["asked", "handed", "closed"] = "asked"
    """Whether the graph waits for the verdict, may have been given it, or has moved on."""
    remark: Remark | None = None
    """Why no verdict took effect, or with "cut_short", why that is not known."""
    ran: bool = False
    """Whether the approved tool call is known to have come back without an error."""
    retried: bool = False
    """Whether its run has been retried since it was asked."""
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
    allowed_by: list[str] = field(default_factory=list)
    """The people whose "Allow for this run" was given on it or covered it, and is not revoked."""
    by_allowance: bool = False
    """Whether one of its approvals came from "Allow for this run", and not from a click."""

    policy: str = ""
    """The `version` of the policy that routed it."""
    rule: str = ""
    terms: str = ""
    """The `terms` of its rule."""
    channel: str = ""
    """Where its card is: a channel, or the user who decides it in a direct message."""
    copied_to: list[str] = field(default_factory=list)
    """The users and channels that have a copy, because its approvers there cannot see the card."""
    reminded: bool = False
    escalated: bool = False
    due_at: datetime | None = None
    """When its next reminder, escalation or expiry falls due."""
    others: tuple[dict[str, Any], ...] = field(default=(), compare=False)
    """What `total_above` adds to its arguments. It is looked up when needed, and not stored."""

    @property
    def pending(self) -> bool:
        return self.status == "pending"

    @property
    def declined(self) -> bool:
        return self.status in ("rejected", "responded", "expired")

    @property
    def args(self) -> dict[str, Any]:
        return self.question.args | self.edits

    @property
    def case(self) -> Case:
        """Returns what rules match. A form's values and its action's arguments both count."""
        fixed, has_requester = self.question.fixed_args, bool(self.requested_by)
        variants = (fixed | self.args, self.args | fixed)
        return Case(self.graph, self.question.action, variants, self.others, has_requester)

    @property
    def shown_edits(self) -> dict[str, Any]:
        """Returns the edits with any credential that a reviewer typed hidden."""
        return mask(self.edits, self.question.schema)  # type: ignore[no-any-return]

    @property
    def shown_args(self) -> dict[str, Any]:
        return self.question.args | self.shown_edits

    @property
    def action_values(self) -> dict[str, Any]:
        """Returns all that a yes allows, as the card shows it."""
        return self.question.fixed_values | self.shown_args

    @property
    def title(self) -> str:
        """Returns the question or, since that may quote a value that was edited, the new values."""
        question = self.question
        replaced = [question.args[name] for name in self.edits if name in question.args]
        if not self.edits or (question.form and all(isinstance(v, str | bool) for v in replaced)):
            return question.text
        values = self.shown_edits | {k: v for k, v in self.args.items() if k not in self.edits}
        listed = ", ".join(f"{name} {_brief(value)}" for name, value in values.items())
        return f"Edited {question.action or 'values'}: {listed}"

    @property
    def audience(self) -> Audience:
        return Audience(self.rule, self.escalated)

    @property
    def cancels_run(self) -> bool:
        """Returns whether it was answered with a no that its graph has no way to hear."""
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


def _brief(value: Any) -> str:
    return shorten(" ".join(to_text(value)[:1000].split()), 60)


def with_others(gate: Gate, of_run: list[Gate]) -> Gate:
    """Returns the gate with the arguments that `total_above` adds to its own."""
    counted = [
        each.args | each.question.fixed_args
        for each in of_run
        if each.id != gate.id
        and each.status in ("pending", "approved")
        and same_action(each.question.action, gate.question.action)
    ]
    return replace(gate, others=tuple(counted))


def by_pause(gates: list[Gate]) -> dict[str, list[Gate]]:
    grouped: dict[str, list[Gate]] = {}
    for gate in gates:
        grouped.setdefault(gate.interrupt_id, []).append(gate)
    return grouped


def answered(gates: list[Gate]) -> dict[str, list[Gate]]:
    """Returns the gates of each pause that can be resumed. A batch waits for all its calls."""
    return {
        pause: group
        for pause, group in by_pause(gates).items()
        if not any(gate.pending for gate in group)
    }


def still_asks(gates: list[Gate], questions: list[Question]) -> bool:
    """Returns whether a pause asks what its cards showed, and can take their verdicts."""
    return not what_changed(gates, questions)


def what_changed(gates: list[Gate], questions: list[Question]) -> list[str]:
    """Returns the names of the parts in which a pause differs from what its cards showed."""
    if len(gates) != len(questions):
        return ["the number of questions"]
    changed = []
    for gate, now in zip(gates, questions, strict=True):
        changed += differences(gate.question, now)
        if gate.decision == "edit" and "edit" not in now.decisions:
            changed.append("the decisions")
    return list(dict.fromkeys(changed))


def unheard(gates: list[Gate], questions: list[Question]) -> Remark | None:
    """Returns why a no among a pause's gates must stop the run, given what it asks now."""
    declined = [gate for gate in gates if gate.declined]
    if declined and still_asks(gates, questions):
        pairs = zip(gates, questions, strict=True)
        heard = all(gate.decision in asked.decisions for gate, asked in pairs if gate.declined)
        return None if heard else "unheard"
    calls = {each.call_id for each in questions}
    for gate in declined:
        # A call that has left its batch would run along with the others, unasked.
        left_batch = len(gates) > 1 or gate.question.call_id not in calls
        if left_batch and gate.question.fingerprint not in (each.fingerprint for each in questions):
            return "bypassed"
    return "unheard" if declined and "reject" not in questions[0].decisions else None
