"""Everything that clicks, rules and time can do to a gate."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from sayso.domain import votes
from sayso.domain.edits import same
from sayso.domain.gate import Edit, Gate, GateStatus, GateVerdict, Remark, Vote
from sayso.domain.question import DECISIONS, Decision
from sayso.domain.rules import Audience, Policy, Rule
from sayso.domain.totals import Totals
from sayso.errors import SaysoError

Step = Literal["reminded", "escalated", "expired", "timed_out"]
Reason = Literal[
    "closed",
    "not_member",
    "not_approver",
    "unverified",
    "own_request",
    "repeated",
    "stale",
    "private",
]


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
    note: str | None = None
    args: dict[str, Any] | None = None
    """All the arguments, as an Edit form left them."""
    for_run: bool = False
    """Whether a yes allows the action for the rest of the turn, or a no stops the run."""


@dataclass(frozen=True)
class Membership:
    """A membership is what Slack said just before a click, while no lock was held."""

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
    allowed = {*gate.question.decisions, "reject"}
    if gate.edit.revision:
        allowed.add("approve")  # others must be able to second an edit
    if rule.quorum > 1:
        allowed.discard("respond")  # one person's words would pass for the action's result
    return [decision for decision in DECISIONS if decision in allowed and gate.pending]


def may_allow_for_run(gate: Gate, rule: Rule) -> bool:
    """Returns whether a yes to this gate may also stand for later ones, which start unescalated."""
    is_plain = gate.question.action and not gate.edit.values and not gate.routing.escalated
    return bool(rule.allow_for_run and is_plain and "approve" in offered(gate, rule))


def route(gate: Gate, given: Circumstances) -> Gate:
    """Puts a pending gate under the rule that it matches now, with the votes that still stand."""
    if not gate.pending:
        return gate
    policy = given.policy
    judgement = policy.judge(given.totals.case(gate))
    rule = judgement.rule
    is_renamed = rule.terms == gate.routing.terms and policy.named(gate.rule).name != gate.rule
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


def catch_up(gate: Gate, given: Circumstances) -> tuple[Gate, Step | None]:
    """Takes every step that is due, and returns the latest, which is the only one announced."""
    # A deadline that has passed stands, even if the total has fallen since.
    if gate.routing.policy != given.policy.version or not is_due(gate, given.now):
        gate = route(gate, given)
    if not is_due(gate, given.now):
        return gate, None
    steps = _steps_left(gate, given.policy.named(gate.rule))
    due = {step: at for step, at in steps.items() if at <= given.now}
    if "expired" in due:
        return _close(gate, "expired", GateVerdict("reject", None, given.now, "expired")), "expired"
    if "timed_out" in due:
        return withdraw(gate, "timed_out"), "timed_out"
    gate = gate.with_routing(
        reminded=gate.routing.reminded or "reminded" in due,
        escalated=gate.routing.escalated or "escalated" in due,
    )
    return route(gate, given), max(due, key=due.__getitem__)


def edited(gate: Gate, args: dict[str, Any], by: str, given: Circumstances) -> Gate:
    """Applies new arguments. Nobody has approved them yet, and another rule may match them."""
    original = gate.question.args
    values = {
        name: value
        for name, value in args.items()
        if name not in original or not same(value, original[name])
    }
    return route(replace(gate, edit=Edit(values, by, gate.edit.revision + 1)), given)


def decide(gate: Gate, click: Click, membership: Membership, given: Circumstances) -> Gate:
    """Applies a full member's click to a gate that is up to date."""
    policy = given.policy
    verdict = GateVerdict(click.decision, click.user, given.now, click.note)
    if not gate.pending:
        raise Refused("closed", gate)
    if click.decision == "reject":
        if click.user != gate.requested_by and gate.audience not in membership.among:
            raise Refused("not_approver", gate)
        return _close(gate, "rejected", verdict)
    if reason := why_no_yes(gate, click.user, membership.among, policy):
        raise Refused(reason, gate)
    decisions = offered(gate, policy.named(gate.rule))
    if click.revision != gate.edit.revision or click.decision not in decisions:
        raise Refused("stale", gate)
    if click.decision == "respond":
        return _close(gate, "responded", verdict)

    if click.args is not None and (not same(click.args, gate.args) or "approve" not in decisions):
        gate = edited(gate, click.args, click.user, given)
        if why_no_yes(gate, click.user, membership.among, policy):
            return gate  # the edit stands, but it is for the new rule's people to approve
        if not catch_up(gate, given)[0].pending:
            return gate  # too late under the new rule, so the next sweep closes it
    vote = votes.cast(gate, click.user, policy)
    if click.for_run:
        if not may_allow_for_run(gate, policy.named(gate.rule)):
            raise Refused("stale", gate)
        vote = replace(vote, allowed_at=given.now)
    staying = [cast for cast in gate.votes if (gate.audience, cast.user) not in membership.departed]
    return _count(replace(gate, votes=tuple(staying)), vote, click.note, given)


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


def apply_allowance(gate: Gate, vote: Vote, given: Circumstances) -> Gate:
    """Gives a new gate the vote of someone who has allowed its action for the run."""
    if gate.routing.spot_check or not may_allow_for_run(gate, given.policy.named(gate.rule)):
        return gate
    return _count(gate, vote, None, given)


def revoke(gate: Gate, given: Circumstances) -> Gate:
    """Ends the allowances on a gate. A yes that needed one is undone, unless the agent has it."""
    gate = replace(gate, votes=tuple(replace(vote, allowed_at=None) for vote in gate.votes))
    if gate.status == "approved" and gate.by_allowance and gate.result.phase == "asked":
        gate = replace(gate, status="pending", verdict=None)
    return route(gate, given)


def withdraw(gate: Gate, remark: Remark) -> Gate:
    """Closes a gate. Its verdict stays on record, unless its question is being asked again."""
    if gate.pending or remark in ("changed", "unstable", "unaccepted", "elsewhere"):
        gate = replace(gate, status="withdrawn")
    return gate.with_result(phase="closed", remark=remark).with_routing(due_at=None)


def _count(gate: Gate, vote: Vote, note: str | None, given: Circumstances) -> Gate:
    """Adds a vote, and approves the gate if its quorum is then met."""
    by_user = {cast.user: cast for cast in gate.votes}
    is_repeat = vote.user in by_user
    by_user[vote.user] = vote
    is_met = len(by_user) >= given.policy.named(gate.rule).quorum
    if is_repeat and not is_met:
        raise Refused("repeated", gate)
    gate = replace(gate, votes=tuple(by_user.values()))
    if not is_met:
        return gate
    as_asked = not gate.edit.values and "approve" in gate.question.decisions
    decision: Decision = "approve" if as_asked else "edit"
    return _close(gate, "approved", GateVerdict(decision, vote.user, given.now, note))


def _close(gate: Gate, status: GateStatus, verdict: GateVerdict) -> Gate:
    return replace(gate, status=status, verdict=verdict).with_routing(due_at=None)


def _steps_left(gate: Gate, rule: Rule) -> dict[Step, datetime]:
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
