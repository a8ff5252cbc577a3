"""An outgoing message, which is rendered from the current rows each time that it is sent."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sayso.domain.gate import Gate
from sayso.domain.run import Run

Kind = Literal[
    "card",
    "failure",
    "outcome",
    "reminded",
    "escalated",
    "seconded",
    "ticket_changed",
    "tool_failed",
    "bypassed",
    "swallowed",
    "digest",
    "event",
]


@dataclass(frozen=True)
class Message:
    id: str
    """Says what the message is about, so that owing it twice still sends it once."""
    kind: Kind
    channel: str
    """A channel, or the user to write to."""
    thread_id: str | None = None
    gate_id: str | None = None
    parent_id: str | None = None
    body: dict[str, Any] = field(default_factory=dict)
    """What the rows will no longer say by the time it is drawn."""
    destination: Literal["slack", "webhook"] = "slack"

    state: Literal["owed", "sent", "dropped"] = "owed"
    tried_at: float | None = None
    """When a post was first tried. From then on, it may be in Slack without our knowing."""
    ts: str | None = None
    link: str | None = None
    problem: str | None = None
    """The destination's error, for as long as it refuses."""


def card(gate: Gate) -> Message:
    """Returns the gate's card in its current channel. A gate that moves gets another there."""
    return Message(f"card:{gate.id}:{gate.channel}", "card", gate.channel, gate.thread_id, gate.id)


def reply(gate: Gate, kind: Kind, key: object = "", **body: Any) -> Message:
    identity = f"{kind}:{gate.id}:{key}"
    return Message(identity, kind, gate.channel, gate.thread_id, gate.id, card(gate).id, body)


def event(kind: str, key: str, thread_id: str, at: datetime, data: Any) -> Message:
    """Returns a webhook. Its body is fixed now, so that every attempt sends the same."""
    body = {"payload": {"type": kind, "timestamp": at.isoformat(), "data": data}, "failures": 0}
    return Message(f"{kind}:{key}", "event", "", thread_id, body=body, destination="webhook")


def failure_id(run: Run) -> str:
    return f"failure:{run.thread_id}:{run.failures}"
