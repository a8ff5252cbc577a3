"""Everything that clicks, rules and time can do to a gate."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from sayso.domain.edits import same
from sayso.domain.gate import Gate, GateStatus, Remark
from sayso.domain.question import DECISIONS, Decision
from sayso.domain.rules import Audience, Policy, Rule
from sayso.errors import SaysoError

Step = Literal["reminded", "escalated", "expired"]
Reason = Literal[
    "closed", "not_member", "not_approver", "unverified", "own_request", "repeated", "stale"
]


class Refused(SaysoError):
    def __init__(self, reason: Reason, gate: Gate | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.gate = gate


@dataclass(frozen=True)
class Click:
    user: str
    decision: Decision
    revision: int = 0
    note: str | None = None
    args: dict[str, Any] | None = None
    """All the arguments, as an Edit form left them."""
    for_run: bool = False
    """Whether a yes allows the action for the rest of the turn, or a no stops the run."""


def offered(gate: Gate, rule: Rule) -> list[Decision]:
    """Returns the decisions that the gate's card offers."""
    allowed = {*gate.question.decisions, "reject"}
    if gate.revision:
        allowed.add("approve")  # others must be able to second an edit
    if rule.quorum > 1:
        allowed.discard("respond")  # one person's words would pass for the action's result
    return [each for each in DECISIONS if each in allowed and gate.pending]


def may_allow_for_run(gate: Gate, rule: Rule) -> bool:
    """Returns whether a yes to this gate may also stand for later ones, which start unescalated."""
    is_plain = gate.question.action and not gate.edits and not gate.escalated
    return bool(rule.allow_for_run and is_plain and "approve" in offered(gate, rule))


def route(gate: Gate, policy: Policy) -> Gate:
    """Puts a pending gate under the rule that its current arguments match."""
    if not gate.pending:
        return gate
    rule = policy.match(gate.case)
    is_renamed = rule.terms == gate.terms and policy.named(gate.rule).name != gate.rule
    if rule.name != gate.rule and not is_renamed:
        gate = _without_approvals(gate, reminded=False, escalated=False, copied_to=[])
    return replace(
        gate,
        policy=policy.version,
        rule=rule.name,
        terms=rule.terms,
        channel=rule.channel_for(gate.requested_by, gate.conversation),
        due_at=min(_steps_left(gate, rule).values(), default=None),
    )


def overdue_rules(gate: Gate, policy: Policy, now: datetime) -> list[Rule]:
    """Returns the rules that an edit could bring in, and whose deadline the gate has passed."""
    if not any(rule.above or rule.total_above for rule in policy.rules):
        return []
    unlimited: dict[str, Any] = {"above": {}, "total_above": {}}
    return [
        rule
        for rule in (*policy.rules, policy.default)
        if rule.expire_after
        and gate.created_at + rule.expire_after <= now
        and rule.model_copy(update=unlimited).matches(gate.case)
    ]


def catch_up(gate: Gate, policy: Policy, now: datetime) -> tuple[Gate, Step | None]:
    """Takes every step that is due, and returns the latest, which is the only one announced."""
    gate = route(gate, policy)
    if not gate.due_at or gate.due_at > now:
        return gate, None
    due = {s: at for s, at in _steps_left(gate, policy.named(gate.rule)).items() if at <= now}
    if "expired" in due:
        return _close(gate, "expired", "reject", None, "expired", now), "expired"
    gate = replace(
        gate,
        reminded=gate.reminded or "reminded" in due,
        escalated=gate.escalated or "escalated" in due,
    )
    return route(gate, policy), max(due, key=due.__getitem__)


def edited(gate: Gate, args: dict[str, Any], policy: Policy) -> Gate:
    """Applies new arguments. Nobody has approved them yet, and another rule may match them."""
    original = gate.question.args
    edits = {k: v for k, v in args.items() if k not in original or not same(v, original[k])}
    return route(_without_approvals(gate, edits=edits, revision=gate.revision + 1), policy)


def decide(gate: Gate, click: Click, among: Set[Audience], policy: Policy, now: datetime) -> Gate:
    """Applies a full member's click to a gate that is up to date. `among` are their audiences."""
    own_request = click.user == gate.requested_by
    if not gate.pending:
        raise Refused("closed", gate)
    if own_request and click.decision != "reject" and not policy.trusts_requester(gate.audience):
        raise Refused("own_request", gate)
    if not own_request and gate.audience not in among:
        raise Refused("not_approver", gate)
    if click.decision == "reject":
        return _close(gate, "rejected", "reject", click.user, click.note, now)
    decisions = offered(gate, policy.named(gate.rule))
    if click.revision != gate.revision or click.decision not in decisions:
        raise Refused("stale", gate)
    if click.decision == "respond":
        return _close(gate, "responded", "respond", click.user, click.note, now)
    if click.args is not None and (not same(click.args, gate.args) or "approve" not in decisions):
        gate = replace(edited(gate, click.args, policy), edited_by=click.user)
        if not (policy.trusts_requester(gate.audience) if own_request else gate.audience in among):
            return gate  # the edit stands, but it is for the new rule's people to approve
        if catch_up(gate, policy, now)[1] == "expired":
            return gate  # too late under the new rule, so the next sweep closes it
    if click.for_run:
        if not may_allow_for_run(gate, policy.named(gate.rule)):
            raise Refused("stale", gate)
        gate = replace(gate, allowed_by=[*gate.allowed_by, click.user])
    return _approve(gate, click, policy.named(gate.rule), now)


def apply_allowance(gate: Gate, user: str, policy: Policy, now: datetime) -> Gate:
    """Approves a new gate in the name of someone who has allowed its action for the run."""
    if not may_allow_for_run(gate, rule := policy.named(gate.rule)):
        return gate
    gate = replace(gate, allowed_by=[*gate.allowed_by, user], by_allowance=True)
    return _approve(gate, Click(user, "approve"), rule, now)


def withdraw(gate: Gate, remark: Remark) -> Gate:
    """Closes a gate. Its verdict stays on record, unless its question is being asked again."""
    void = gate.pending or remark in ("changed", "unstable", "unaccepted", "elsewhere")
    status = "withdrawn" if void else gate.status
    return replace(gate, status=status, phase="closed", remark=remark, due_at=None)


def _without_approvals(gate: Gate, **changes: Any) -> Gate:
    return replace(gate, approvals=[], allowed_by=[], by_allowance=False, **changes)


def _approve(gate: Gate, click: Click, rule: Rule, now: datetime) -> Gate:
    approvals = list(dict.fromkeys([*gate.approvals, click.user]))
    if len(approvals) < rule.quorum:
        if click.user in gate.approvals:
            raise Refused("repeated", gate)
        return replace(gate, approvals=approvals)
    as_asked = not gate.edits and "approve" in gate.question.decisions
    decision: Decision = "approve" if as_asked else "edit"
    gate = replace(gate, approvals=approvals)
    return _close(gate, "approved", decision, click.user, click.note, now)


def _close(
    gate: Gate,
    status: GateStatus,
    decision: Decision,
    user: str | None,
    note: str | None,
    now: datetime,
) -> Gate:
    gate = replace(gate, decision=decision, decided_by=user, decided_at=now, note=note)
    return replace(gate, status=status, due_at=None)


def _steps_left(gate: Gate, rule: Rule) -> dict[Step, datetime]:
    waits: dict[Step, Any] = {
        "reminded": not gate.reminded and rule.remind_after,
        "escalated": not gate.escalated and rule.escalate_after,
        "expired": rule.expire_after,
    }
    return {step: gate.created_at + wait for step, wait in waits.items() if wait}
