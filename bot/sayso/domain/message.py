"""An outgoing message, which is rendered from the current rows each time that it is sent."""

from dataclasses import dataclass, field, replace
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
    "graph_notice",
    "conversation",
    "chat_notice",
    "asking",
    "answer",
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
    shown: str | None = None
    """The fingerprint of what Slack shows, if that is known."""
    sender: str | None = None
    """The replica that is posting or updating it, since `claimed_at`."""
    claimed_at: float | None = None


def card(gate: Gate) -> Message:
    """Returns the gate's card in its current channel. A gate that moves gets another there."""
    parent = conversation_id(gate.thread_id) if gate.channel == gate.origin.conversation else None
    return replace(card_copy(gate, gate.channel), parent_id=parent)


def card_copy(gate: Gate, to: str) -> Message:
    return Message(f"card:{gate.id}:{to}", "card", to, gate.thread_id, gate.id)


def conversation_id(thread_id: str) -> str:
    """Returns the id of the person's own message that a chat's replies go under."""
    return f"conversation:{thread_id}"


def chat_reply(thread_id: str, channel: str, kind: Kind, key: str, **body: Any) -> Message:
    return Message(
        f"{kind}:{key}", kind, channel, thread_id, None, conversation_id(thread_id), body
    )


def reply(gate: Gate, kind: Kind, key: object = "", **body: Any) -> Message:
    identity = f"{kind}:{gate.id}:{key}"
    return Message(identity, kind, gate.channel, gate.thread_id, gate.id, card(gate).id, body)


def event(kind: str, key: str, thread_id: str, at: datetime, data: Any) -> Message:
    """Returns a webhook. Its body is fixed now, so that every attempt sends the same."""
    body = {"payload": {"type": kind, "timestamp": at.isoformat(), "data": data}, "failures": 0}
    return Message(f"{kind}:{key}", "event", "", thread_id, body=body, destination="webhook")


def failure_id(run: Run) -> str:
    return f"failure:{run.thread_id}:{run.failures}"
