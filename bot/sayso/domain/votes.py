"""Says which votes count towards a gate's quorum, and which allowances cover a new gate.

A vote is one person's yes. An allowance is their "Allow for this run", which becomes a vote on
later gates of the same action.

Arguments and rules can change after a vote is cast. So a vote records the gate's revision, which
counts its edits, and its rule's terms: a fingerprint of the channel, approvers and quorum.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from sayso.domain.gate import Gate, Vote
from sayso.domain.rules import EVERYONE, Policy, is_user


def cast(gate: Gate, user: str, policy: Policy) -> Vote:
    """Returns the vote of someone who is known to be among the gate's approvers."""
    approver_ids = _approver_ids(gate, policy)
    groups: tuple[str, ...] = ()
    if user not in approver_ids:
        groups = tuple(approver for approver in approver_ids if not is_user(approver))
    return Vote(user, gate.edit.revision, gate.routing.terms, groups)


def standing(gate: Gate, policy: Policy) -> tuple[Vote, ...]:
    """Returns the votes that count under the gate's rule as it is now."""
    return tuple(vote for vote in gate.votes if _stands(vote, gate, policy))


def is_barred(user: str, gate: Gate, policy: Policy) -> bool:
    """Returns whether a yes from this person would approve their own request."""
    return user in gate.requesters and not policy.trusts_requester(gate.audience)


def from_allowances(
    gate: Gate, earlier: Iterable[Gate], policy: Policy, lasts: timedelta | None, now: datetime
) -> list[Vote]:
    """Returns a vote for each person whose allowance on an `earlier` gate covers this one.

    `lasts` is how long an allowance is good for, or None if it has no limit of time.
    """
    covering: dict[str, Vote] = {}
    for earlier_gate in earlier:
        if earlier_gate.rule != gate.rule:
            continue
        for vote in earlier_gate.votes:
            if not vote.allowed_at:
                continue
            if lasts and now - vote.allowed_at >= lasts:
                continue
            carried_over = replace(vote, revision=gate.edit.revision, source="allowance")
            if _stands(carried_over, gate, policy):
                covering[vote.user] = carried_over
    return list(covering.values())


def _stands(vote: Vote, gate: Gate, policy: Policy) -> bool:
    """Returns whether a vote still counts: the arguments are unchanged, and its voter may decide.

    This is judged from the rule alone, without asking Slack who is in a group. A vote from an
    allowance also needs that allowance to be unrevoked, and the rule's terms to be unchanged.
    """
    if vote.revision != gate.edit.revision or is_barred(vote.user, gate, policy):
        return False
    has_same_terms = vote.terms in (gate.routing.terms, "")  # database format 0001 has no terms
    if vote.source == "allowance" and not (vote.allowed_at and has_same_terms):
        return False
    approver_ids = _approver_ids(gate, policy)
    if vote.user in approver_ids:
        return True
    if vote.groups is None:  # older database formats did not keep the groups
        return has_same_terms and not all(map(is_user, approver_ids))
    # The vote does not say which of its groups the voter is in, so all of them must remain.
    return bool(vote.groups) and set(vote.groups) <= set(approver_ids)


def _approver_ids(gate: Gate, policy: Policy) -> list[str]:
    """Returns the ids of the users, groups and channel that may decide the gate."""
    channel = policy.named(gate.rule).channel
    approvers = policy.approvers(gate.audience, gate.requested_by)
    return [channel if approver == EVERYONE else approver for approver in approvers]
