"""Everything that clicks, rules and time can do to a gate.

Each function takes a gate and returns the changed gate, or raises `Refused`. None of them stores or
sends anything: `sayso.service` does that, while it holds the run's lock.

The `Policy` is the rules in force. An `Audience` names the people who may decide under one rule,
before or after it escalates. An allowance is a person's "Allow for this run": a yes to later gates
of the same action.
"""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from sayso.domain import votes
from sayso.domain.edits import same
from sayso.domain.gate import Edit, Gate, GateStatus, GateVerdict, Remark, Vote
from sayso.domain.question import DECISIONS, Decision
from sayso.domain.rules import Audience, Policy, Rule
from sayso.domain.totals import Totals
from sayso.domain.values import JsonObject
from sayso.errors import SaysoError

Step = Literal["reminded", "escalated", "expired", "timed_out"]
"""A step is something that the passing of time does to a pending gate."""
Reason = Literal[
    "closed",  # the gate is no longer pending
    "not_member",  # the person is not a full member of the workspace
    "not_approver",
    "unverified",  # Slack could not say whether the person may decide
    "own_request",
    "repeated",  # the person's yes is already counted
    "stale",  # the card has changed since the person saw it
    "private",  # the gate comes from a private chat, and the person may not read it
]
"""A reason says why a click is refused."""


class Refused(SaysoError):
    """A click has changed nothing, for this reason."""

    def __init__(self, reason: Reason, gate: Gate | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.gate = gate


@dataclass(frozen=True)
class Click:
    """A click is what one person chose for one gate, with a button or in a form."""

    user: str
    decision: Decision
    revision: int = 0
    """How many edits the gate had when this person saw it."""
    note: str | None = None
    args: JsonObject | None = None
    """All the arguments, as an Edit form left them."""
    for_run: bool = False
    """Whether a yes allows the action for the rest of the turn, or a no stops the run."""


@dataclass(frozen=True)
class Membership:
    """A membership says who may decide, as Slack told it before the run was locked for a click."""

    among: Set[Audience]
    """The audiences that include the person who clicked."""
    departed: Set[tuple[Audience, str]] = frozenset()
    """Each earlier voter whom an audience no longer includes."""


@dataclass(frozen=True)
class Circumstances:
    """Circumstances are all that a gate is judged by, apart from the gate itself."""

    policy: Policy
    totals: Totals
    now: datetime


def offered(gate: Gate, rule: Rule) -> list[Decision]:
    """Returns the decisions that the gate's card offers."""
    if not gate.pending:
        return []
    allowed = {*gate.question.decisions, "reject"}
    if gate.edit.revision:
        allowed.add("approve")  # others must be able to approve an edit
    if rule.quorum > 1:
        allowed.discard("respond")  # or one person alone could give the action's result
    return [decision for decision in DECISIONS if decision in allowed]


def may_allow_for_run(gate: Gate, rule: Rule) -> bool:
    """Returns whether a yes to this gate may also stand for later gates of its action."""
    if not rule.allow_for_run or not gate.question.action or gate.edit.values:
        return False
    if gate.routing.escalated:
        return False  # a later gate starts unescalated, so it has fewer approvers
    return "approve" in offered(gate, rule)


def route(gate: Gate, circumstances: Circumstances) -> Gate:
    """Puts a pending gate under the rule that it matches now, with the votes that still stand."""
    if not gate.pending:
        return gate
    policy = circumstances.policy
    judgement = policy.judge(circumstances.totals.case(gate))
    rule = judgement.rule
    is_old_name_gone = policy.named(gate.rule).name != gate.rule
    is_renamed = is_old_name_gone and rule.terms == gate.routing.terms
    # Under another rule the gate starts afresh. A rule that was only renamed is the same rule.
    if rule.name != gate.rule and not is_renamed:
        gate = replace(gate, votes=()).with_routing(
            reminded=False, escalated=False, copied_to=(), referral="", spot_check=None
        )
    gate = gate.with_routing(
        policy=policy.version,
        rule=rule.name,
        terms=rule.terms,
        doubt=judgement.doubt,
        at_most_once=rule.at_most_once,
        channel=rule.channel_for(gate.requested_by, gate.origin.conversation),
        due_at=min(_steps_left(gate, rule).values(), default=None),
    )
    return replace(gate, votes=votes.standing(gate, policy))


def overdue_rules(gate: Gate, policy: Policy, now: datetime) -> list[Rule]:
    """Returns the rules that an edit could bring in, and whose deadline the gate has passed."""
    if not any(rule.reads_arguments for rule in policy.rules):
        return []
    return [
        rule
        for rule in (*policy.rules, policy.default)
        if rule.expire_after
        and gate.created_at + rule.expire_after <= now
        and rule.is_for(Totals().case(gate))
    ]


def is_due(gate: Gate, now: datetime) -> bool:
    return gate.routing.due_at is not None and gate.routing.due_at <= now


def catch_up(gate: Gate, circumstances: Circumstances) -> tuple[Gate, Step | None]:
    """Takes every step that is due, and returns the latest, which is the only one announced."""
    # A gate that is due keeps its rule unless the rules have changed. So a deadline that has passed
    # stands, even if the run's total has since fallen below that rule's `total_above`.
    if gate.routing.policy != circumstances.policy.version or not is_due(gate, circumstances.now):
        gate = route(gate, circumstances)
    if not is_due(gate, circumstances.now):
        return gate, None
    steps = _steps_left(gate, circumstances.policy.named(gate.rule))
    due = {step: at for step, at in steps.items() if at <= circumstances.now}
    if "expired" in due:
        verdict = GateVerdict("reject", by=None, at=circumstances.now, note="expired")
        return _close(gate, "expired", verdict), "expired"
    if "timed_out" in due:
        return withdraw(gate, "timed_out"), "timed_out"
    gate = gate.with_routing(
        reminded=gate.routing.reminded or "reminded" in due,
        escalated=gate.routing.escalated or "escalated" in due,
    )
    routed = route(gate, circumstances)
    if routed.rule != gate.rule:
        # Its total changed while a step was due. Only the new rule's steps count now.
        return catch_up(routed, circumstances)
    latest_step = max(due, key=lambda step: due[step])
    return routed, latest_step


def edited(gate: Gate, args: JsonObject, by: str, circumstances: Circumstances) -> Gate:
    """Applies new arguments. Nobody has approved them yet, and another rule may match them."""
    original = gate.question.args
    values = {
        name: value
        for name, value in args.items()
        if name not in original or not same(value, original[name])
    }
    edit = Edit(values, by, gate.edit.revision + 1)
    return route(replace(gate, edit=edit), circumstances)


def decide(gate: Gate, click: Click, membership: Membership, circumstances: Circumstances) -> Gate:
    """Returns the gate after a click, or raises `Refused`.

    The caller has checked that the person is a full member of the workspace, and has applied
    `catch_up`. A no closes the gate at once, and its requester may always give one. A yes is a
    vote, so the gate stays pending until its quorum is met.
    """
    policy = circumstances.policy
    verdict = GateVerdict(click.decision, click.user, circumstances.now, click.note)
    if not gate.pending:
        raise Refused("closed", gate)
    if click.decision == "reject":
        if click.user != gate.requested_by and gate.audience not in membership.among:
            raise Refused("not_approver", gate)
        return _close(gate, "rejected", verdict)

    reason = why_no_yes(gate, click.user, membership.among, policy)
    if reason:
        raise Refused(reason, gate)
    decisions = offered(gate, policy.named(gate.rule))
    if click.revision != gate.edit.revision or click.decision not in decisions:
        raise Refused("stale", gate)
    if click.decision == "respond":
        return _close(gate, "responded", verdict)

    if click.args is not None and (not same(click.args, gate.args) or "approve" not in decisions):
        gate = edited(gate, click.args, click.user, circumstances)
        if why_no_yes(gate, click.user, membership.among, policy):
            return gate  # the edit stands, but it is for the new rule's people to approve
        caught_up, _ = catch_up(gate, circumstances)
        if not caught_up.pending:
            return gate  # too late under the new rule, so the next sweep closes it
    return _add_vote_of_click(gate, click, membership, circumstances)


def _add_vote_of_click(
    gate: Gate, click: Click, membership: Membership, circumstances: Circumstances
) -> Gate:
    """Counts a yes, beside the earlier votes of those who may still decide."""
    policy = circumstances.policy
    vote = votes.cast(gate, click.user, policy)
    if click.for_run:
        if not may_allow_for_run(gate, policy.named(gate.rule)):
            raise Refused("stale", gate)
        vote = replace(vote, allowed_at=circumstances.now)
    staying = [
        earlier
        for earlier in gate.votes
        if (gate.audience, earlier.user) not in membership.departed
    ]
    return _count(replace(gate, votes=tuple(staying)), vote, click.note, circumstances)


def decide_by_rule(gate: Gate, rule: Rule, now: datetime) -> Gate:
    """Gives a new gate the verdict of its rule."""
    if rule.decide == "approve":
        return _close(gate, "approved", GateVerdict("approve", None, now, rule=rule.name))
    return _close(gate, "rejected", GateVerdict("reject", None, now, rule.note, rule.name))


def why_no_yes(gate: Gate, user: str, among: Set[Audience], policy: Policy) -> Reason | None:
    """Returns why this person may not approve, edit or respond, if they may not."""
    if user != gate.requested_by and gate.audience not in among:
        return "not_approver"
    if votes.is_barred(user, gate, policy):
        return "own_request"
    return None


def apply_allowance(gate: Gate, vote: Vote, circumstances: Circumstances) -> Gate:
    """Gives a new gate the vote of someone who has allowed its action for the run."""
    if gate.routing.spot_check or not may_allow_for_run(
        gate, circumstances.policy.named(gate.rule)
    ):
        return gate
    return _count(gate, vote, None, circumstances)


def revoke(gate: Gate, circumstances: Circumstances) -> Gate:
    """Ends the allowances on a gate. A yes that needed one is undone, unless the agent has it."""
    gate = replace(gate, votes=tuple(replace(vote, allowed_at=None) for vote in gate.votes))
    if gate.status == "approved" and gate.by_allowance and gate.has_unsent_verdict:
        gate = replace(gate, status="pending", verdict=None)
    return route(gate, circumstances)


def withdraw(gate: Gate, remark: Remark) -> Gate:
    """Closes a gate. Its verdict stays on record, unless its question is being asked again."""
    if gate.pending or remark in ("changed", "unstable", "unaccepted", "elsewhere"):
        gate = replace(gate, status="withdrawn")
    return gate.with_result(phase="closed", remark=remark).with_routing(due_at=None)


def _count(gate: Gate, vote: Vote, note: str | None, circumstances: Circumstances) -> Gate:
    """Adds a vote, and approves the gate if its quorum is then met."""
    by_user = {earlier.user: earlier for earlier in gate.votes}
    is_repeat = vote.user in by_user
    by_user[vote.user] = vote
    has_quorum = len(by_user) >= circumstances.policy.named(gate.rule).quorum
    if is_repeat and not has_quorum:
        raise Refused("repeated", gate)
    gate = replace(gate, votes=tuple(by_user.values()))
    if not has_quorum:
        return gate
    as_asked = not gate.edit.values and "approve" in gate.question.decisions
    decision: Decision = "approve" if as_asked else "edit"
    return _close(gate, "approved", GateVerdict(decision, vote.user, circumstances.now, note))


def _close(gate: Gate, status: GateStatus, verdict: GateVerdict) -> Gate:
    return replace(gate, status=status, verdict=verdict).with_routing(due_at=None)


def _steps_left(gate: Gate, rule: Rule) -> dict[Step, datetime]:
    """Returns the time at which each step that the gate has not yet taken falls due."""
    steps: dict[Step, datetime] = {}
    if rule.remind_after and not gate.routing.reminded:
        steps["reminded"] = gate.created_at + rule.remind_after
    if rule.escalate_after and not gate.routing.escalated:
        steps["escalated"] = gate.created_at + rule.escalate_after
    if rule.expire_after:
        steps["expired"] = gate.created_at + rule.expire_after
    deadline = gate.origin.deadline
    if deadline and ("expired" not in steps or deadline < steps["expired"]):
        steps.pop("expired", None)  # only the earlier of the two can happen
        steps["timed_out"] = deadline
    return steps
