"""Turns the JSON in which the Sayso server describes an approval into checked values.

An approval is a question that a program asks over HTTP. That program is its source.
"""

from dataclasses import dataclass

from sayso_client._results import TimedOut, Verdict, Withdrawn
from sayso_client._values import Json, JsonObject

_STATUSES = ("pending", "approved", "rejected", "responded", "expired", "withdrawn")


@dataclass(frozen=True)
class Address:
    """Names one approval. The id alone is not enough, since several sources may use the same id."""

    id: str
    source: str | None


@dataclass(frozen=True)
class Gate:
    """A gate is one card of an approval. A batch of tool calls has several."""

    id: str
    is_approved: bool
    is_decided_by_rule: bool
    action: str | None
    """The name of the action that it asks about, if there is one."""
    cause: str | None
    """Why it did not end in the usual way, such as "timed_out", or "changed" for a new question."""
    channel: str | None
    question: str | None


@dataclass(frozen=True)
class Approval:
    """An approval is one question to Sayso, as the server last described it."""

    address: Address
    status: str
    verdict: Verdict | None
    """None while the approval is pending, and if it was withdrawn."""
    verdict_json: JsonObject | None
    """The verdict as the server wrote it."""
    resume: tuple[Json, ...]
    """Holds the value with which to resume a LangGraph interrupt, or is empty if none may be sent.

    It is a tuple because None is itself a value to resume with.
    """
    gates: list[Gate]
    at_most_once: bool
    """Whether its rule forbids a second attempt at the action, so that a yes must be claimed."""
    has_outcome: bool
    """Whether it has been recorded what came of the verdict."""
    changed: list[str]
    """In an answer to `Api.compare`, the parts of the question that differ from its cards."""

    @property
    def id(self) -> str:
        return self.address.id

    @property
    def is_decided_by_rules(self) -> bool:
        return all(gate.is_decided_by_rule for gate in self.gates)

    def has_cause(self, *causes: str) -> bool:
        return any(gate.cause in causes for gate in self.gates)

    def describe(self) -> str:
        """Returns a sentence with the status, who decided, and their note."""
        status = self.status.capitalize()
        verdict = self.verdict
        if verdict is None or not (verdict.approver or verdict.rule):
            return f"{status}."
        decider = verdict.approver or f'the rule "{verdict.rule}"'
        ending = f": {verdict.note}" if verdict.note else "."
        return f"{status} by {decider}{ending}"

    def require_verdict(self) -> Verdict:
        """Returns the verdict, or raises `Withdrawn` or `TimedOut` if there is none."""
        if self.verdict is not None:
            return self.verdict
        if self.status == "withdrawn" and not self.has_cause("timed_out"):
            raise Withdrawn(f"The approval {self.id} was withdrawn.")
        raise TimedOut(f"No verdict on {self.id} came in time.")


def read_approval(body: Json, source: str | None) -> Approval:
    """Returns the approval in a response's body. `source` is the one that the request named.

    It raises ValueError, LookupError or TypeError if the body is not an approval.
    """
    if not isinstance(body["id"], str) or body["status"] not in _STATUSES:
        raise ValueError("The id or the status is malformed.")
    verdict = None if body["status"] in ("pending", "withdrawn") else _verdict(body)
    return Approval(
        address=Address(body["id"], source),
        status=body["status"],
        verdict=verdict,
        verdict_json=body.get("verdict"),
        resume=(body["resume"],) if verdict is not None and "resume" in body else (),
        gates=[_gate(gate) for gate in body.get("gates", ())],
        at_most_once=bool(body.get("at_most_once")),
        has_outcome=body.get("outcome") is not None,
        changed=body.get("changed", []),
    )


def _verdict(body: Json) -> Verdict:
    status = body["status"]
    verdict = body["verdict"]
    is_approved = status == "approved"
    if verdict["approved"] is not is_approved or not isinstance(verdict["args"], dict):
        raise ValueError("The verdict is malformed, or contradicts the status.")
    return Verdict(
        id=body["id"],
        status=status,
        args=verdict["args"],
        approver=verdict["approver"],
        approvers=verdict["approvers"],
        note=verdict["note"],
        gate_id=verdict["gate_id"],
        rule=verdict.get("rule"),
    )


def _gate(gate: Json) -> Gate:
    return Gate(
        id=gate["id"],
        is_approved=gate["status"] == "approved",
        is_decided_by_rule=bool(gate.get("decided_by_rule")),
        action=gate["action"]["name"] if gate["action"] else None,
        cause=gate.get("cause"),
        channel=gate.get("channel"),
        question=gate.get("question"),
    )
