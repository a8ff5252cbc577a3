"""A message that is queued for Slack or a webhook, and the functions that build each sort.

A `Message` has no text. Its body (see `bodies.py`) says what kind it is, and its words are rendered
from the database's current rows each time that it is posted or updated.
"""

from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final, Literal

from sayso.domain.bodies import AboutGate, Body, Card, Event, InChat, Outcome
from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.values import Json

UNSENT: Final = "owed"
"""The state of a message that is still to be sent, as every stored format spells it."""


@dataclass(frozen=True)
class Message:
    """A message is a body, where it is to go, and how far its delivery has got."""

    id: str
    """Says what the message is about, so that queueing it twice still sends it once."""
    body: Body
    channel: str
    """A channel, or the user to write to. A webhook has none."""
    thread_id: str | None = None
    """The id of the run that it is about. This is not a Slack thread."""
    gate_id: str | None = None
    parent_id: str | None = None
    """The id of the message in whose Slack thread it is posted."""

    state: Literal["owed", "sent", "dropped"] = UNSENT
    tried_at: float | None = None
    """When a post was first tried. From then on, it may be in Slack even if `ts` is None."""
    ts: str | None = None
    """Slack's timestamp of the post, which is its id there."""
    replaces: str | None = None
    """The timestamp of an earlier post of it, which is gone from Slack."""
    link: str | None = None
    problem: str | None = None
    """The destination's error, for as long as it refuses."""
    shown: str | None = None
    """The fingerprint of what Slack shows, if that is known."""
    claimed_at: float | None = None
    """When it was last posted or updated."""


def card(gate: Gate) -> Message:
    """Returns the gate's card in its current channel. A gate that moves gets another there."""
    is_in_chat = gate.channel == gate.origin.conversation
    parent = conversation_id(gate.thread_id) if is_in_chat else None
    return replace(card_copy(gate, gate.channel), parent_id=parent)


def card_copy(gate: Gate, to: str) -> Message:
    """Returns the gate's card for a channel or a user, outside any Slack thread."""
    return Message(f"card:{gate.id}:{to}", Card(), to, gate.thread_id, gate.id)


def card_among(gate: Gate, places: Container[str]) -> Message | None:
    """Returns the gate's card if it is in one of these places, or else a copy that is."""
    for place in gate.places:
        if place in places:
            return card_copy(gate, place)
    return None


def nearest_card(gate: Gate, channel: str) -> Message:
    """Returns the copy of a card that is in this channel, or else the card itself."""
    return card_among(gate, [channel]) or card(gate)


def conversation_id(thread_id: str) -> str:
    """Returns the id of the person's own message that a chat's replies go under."""
    return f"conversation:{thread_id}"


def chat_reply(thread_id: str, channel: str, body: InChat, key: str) -> Message:
    """Returns a reply under a person's message to the agent. A kind is sent once for each `key`."""
    parent = conversation_id(thread_id)
    return Message(f"{body.kind}:{key}", body, channel, thread_id, parent_id=parent)


def reply(gate: Gate, body: AboutGate | Outcome, key: str = "") -> Message:
    """Returns a message for the thread of the gate's card or, if it has none, for its channel.

    Messages of one kind about one gate are sent only once, unless each has its own `key`.
    """
    identity = f"{body.kind}:{gate.id}:{key}"
    parent_id = card(gate).id if gate.has_card else None
    return Message(identity, body, gate.channel, gate.thread_id, gate.id, parent_id)


def event(kind: str, key: str, thread_id: str, at: datetime, data: Json) -> Message:
    """Returns a message for the webhook."""
    payload = {"type": kind, "timestamp": at.isoformat(), "data": data}
    return Message(f"{kind}:{key}", Event(payload), "", thread_id)


def failure_id(run: Run) -> str:
    """Returns the id of the notice of the run's latest failure."""
    return f"failure:{run.thread_id}:{run.failures}"
