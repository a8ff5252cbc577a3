"""Turns a gate into its row, and back.

A format is a version of the tables. During a rolling upgrade, replicas that know only an older
format share these rows, and do not write the `votes` column. So the older columns `approvals`,
`allowed_by` and `by_allowance` are still written, and they are believed where `votes` disagrees.

An allowance is a person's "Allow for this run", which votes for them on later gates.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sayso.domain.gate import Edit, Gate, GateVerdict, Origin, Result, Routing, Vote
from sayso.domain.question import Question
from sayso.domain.values import JsonObject, to_json

Row = Mapping[str, Any]

_QUESTION_DEFAULTS = vars(Question())
_STORED_NAMES = {"fingerprint": "digest", "payload_keys": "loose"}
"""The fields of a question that every format stores under another name."""


def fixed_columns(gate: Gate) -> dict[str, object]:
    """Returns the columns that are written once, as the gate opens."""
    origin = gate.origin
    return {
        "id": gate.id,
        "thread_id": gate.thread_id,
        "turn": gate.turn,
        "graph": gate.graph,
        "interrupt_id": gate.interrupt_id,
        "created_at": gate.created_at,
        "action": gate.question.action,
        "requested_by": origin.requested_by,
        "earlier_requesters": list(origin.earlier_requesters) or None,
        "conversation": origin.conversation,
        "run_group": origin.group,
        "request": origin.request,
        "deadline": origin.deadline,
        **question_columns(gate.question),
    }


def question_columns(question: Question) -> dict[str, object]:
    """Returns the two columns that hold a question.

    Fields at their defaults are left out, so that an older replica can read any question that does
    not use a newer field.
    """
    stored = {}
    for name, value in vars(question).items():
        if value != _QUESTION_DEFAULTS[name]:
            stored_name = _STORED_NAMES.get(name, name)
            stored[stored_name] = value
    fingerprints = stored.pop("fingerprints", None)
    return {"question": stored, "fingerprints": fingerprints}


def changing_columns(gate: Gate) -> dict[str, object]:
    """Returns the columns that can change after the gate has opened."""
    return {
        "status": gate.status,
        **vars(gate.routing),
        "copied_to": list(gate.routing.copied_to),
        "edits": gate.edit.values,
        "edited_by": gate.edit.by,
        "revision": gate.edit.revision,
        "votes": to_json(gate.votes),
        "approvals": gate.approvers,
        "allowed_by": gate.allowed_by,
        "by_allowance": gate.by_allowance,
        **_verdict_columns(gate),
        **vars(gate.result),
    }


def changed_columns(before: Gate, after: Gate) -> dict[str, object]:
    """Returns the columns in which a gate differs from what it was, with their new values."""
    old = changing_columns(before)
    new = changing_columns(after)
    changed = {name: value for name, value in new.items() if value != old[name]}
    if "revision" in changed:  # it counts the reviewers' edits, so there has been one
        # In Python 1 == True, so the comparison would miss an edit that changes 1 to True.
        changed["edits"] = after.edit.values
    return changed


def _verdict_columns(gate: Gate) -> Mapping[str, object]:
    verdict = gate.verdict
    if verdict is None:
        return dict.fromkeys(
            ["decision", "decided_by", "decided_by_rule", "decided_at", "note", "waited"]
        )
    return {
        "decision": verdict.decision,
        "decided_by": verdict.by,
        "decided_by_rule": verdict.rule,
        "decided_at": verdict.at,
        "note": verdict.note,
        "waited": (verdict.at - gate.created_at).total_seconds(),
    }


def to_gate(row: Row) -> Gate:
    return Gate(
        id=row["id"],
        thread_id=row["thread_id"],
        turn=row["turn"],
        graph=row["graph"],
        interrupt_id=row["interrupt_id"],
        question=_question(row),
        created_at=row["created_at"],
        origin=Origin(
            requested_by=row["requested_by"],
            earlier_requesters=tuple(row["earlier_requesters"] or ()),
            conversation=row["conversation"],
            group=row["run_group"],
            request=row["request"],
            deadline=row["deadline"],
        ),
        number=row["number"],
        status=row["status"],
        routing=Routing(
            policy=row["policy"],
            rule=row["rule"],
            terms=row["terms"],
            at_most_once=row["at_most_once"],
            channel=row["channel"],
            copied_to=tuple(row["copied_to"]),
            reminded=row["reminded"],
            escalated=row["escalated"],
            due_at=row["due_at"],
            doubt=row["doubt"],
            referral=row["referral"],
            spot_check=row["spot_check"],
            known=row["known"],
        ),
        edit=Edit(row["edits"], row["edited_by"], row["revision"]),
        votes=tuple(_vote(user, row) for user in row["approvals"]),
        verdict=_verdict(row),
        result=Result(
            phase=row["phase"],
            remark=row["remark"],
            ran=row["ran"],
            error=row["error"],
            retried=row["retried"],
            turn_ended=row["turn_ended"],
        ),
    )


def _question(row: Row) -> Question:
    stored = dict(row["question"])
    for name, stored_name in _STORED_NAMES.items():
        if stored_name in stored:
            stored[name] = stored.pop(stored_name)
    return Question(**stored, fingerprints=row["fingerprints"] or {})


def _verdict(row: Row) -> GateVerdict | None:
    if not row["decision"]:
        return None
    at = row["decided_at"] or row["created_at"]
    return GateVerdict(row["decision"], row["decided_by"], at, row["note"], row["decided_by_rule"])


def _vote(user: str, row: Row) -> Vote:
    """Returns the vote of a person in `approvals`, from `votes` if that is up to date."""
    has_allowance = user in row["allowed_by"]
    for stored in row["votes"] or ():
        if stored["user"] == user and stored["revision"] == row["revision"]:
            return _stored_vote(stored, has_allowance=has_allowance)
    return _vote_of_older_format(user, row, has_allowance=has_allowance)


def _stored_vote(stored: JsonObject, *, has_allowance: bool) -> Vote:
    groups = stored["groups"]
    allowed_at = None
    if has_allowance and stored["allowed_at"]:
        allowed_at = datetime.fromisoformat(stored["allowed_at"])
    return Vote(
        stored["user"],
        stored["revision"],
        stored["terms"],
        groups=None if groups is None else tuple(groups),
        source=stored["source"],
        allowed_at=allowed_at,
    )


def _vote_of_older_format(user: str, row: Row, *, has_allowance: bool) -> Vote:
    """Rebuilds a vote that a replica recorded without writing the `votes` column."""
    # Revoking an allowance takes its owner out of `allowed_by`. The vote can still be recognised:
    # an allowance votes as the gate opens, so its vote is the first.
    voted_first = user == row["approvals"][0]
    is_by_allowance = row["by_allowance"] and (has_allowance or voted_first)
    return Vote(
        user,
        row["revision"],
        row["terms"],
        groups=None,
        source="allowance" if is_by_allowance else "click",
        allowed_at=row["created_at"] if has_allowance else None,
    )
