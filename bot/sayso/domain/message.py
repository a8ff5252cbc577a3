"""A message that is queued for Slack or a webhook, and the functions that build one.

A `Message` has no text. Its body (see `bodies.py`) says what kind it is, and its words are rendered
from the database's current rows each time that it is posted or updated.

The functions here store and send nothing. Each works out the same id from the same arguments, so
callers also use them to find a stored message, as in `card(gate).id`.

A gate's card is in the gate's channel. Approvers who cannot see it there get a copy, in a direct
message or in another channel. A place is a channel or a user, and `Gate.places` lists the card's
place and then those of its copies. To queue a card, use `card` or `card_copy`. To choose which one
to link to, use `card_among` or `nearest_card`.

A conversation is a Slack thread in which a person chats with the agent.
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
"""The state of a message that is still to be sent. Stored rows say "owed", so the value stays."""


@dataclass(frozen=True)
class Message:
    """A message is a body, where it is to go, and how far its delivery has got."""

    id: str
    """Says what the message is about, so that queueing it twice still sends it once."""
    body: Body
    channel: str
    """The id of a Slack channel, or of the user to write to. For a webhook it is ""."""
    thread_id: str | None = None
    """The id of the run that it is about. This is not a Slack thread."""
    gate_id: str | None = None
    parent_id: str | None = None
    """The id of the message in whose Slack thread it is posted."""

    state: Literal["owed", "sent", "dropped"] = UNSENT
    """A message is "dropped" when Sayso gives up on it: it was not needed any more by the time its
    turn came, or its person, channel or webhook cannot be reached."""
    tried_at: float | None = None
    """When a post was first tried. From then on, it may be in Slack even if `ts` is None."""
    ts: str | None = None
    """Slack's timestamp of the post, which is its id there."""
    replaces: str | None = None
    """If its post vanished from Slack and it was queued again, the `ts` of that post. This keeps a
    search for the new post from finding the old one."""
    link: str | None = None
    """The URL of the post in Slack, once it is sent."""
    problem: str | None = None
    """The destination's error, for as long as it refuses."""
    shown: str | None = None
    """A hash of what Slack shows, if that is known. An update with the same hash is skipped."""
    claimed_at: float | None = None
    """When a post or an update of it last began, in Unix seconds. Despite the name, it is no lock,
    and has nothing to do with any other claim in Sayso."""


def card(gate: Gate) -> Message:
    """Returns the gate's card, in the gate's current channel.

    If that is where the requester is chatting with the agent, the card goes in their conversation.
    """
    is_in_chat = gate.channel == gate.origin.conversation
    parent = conversation_id(gate.thread_id) if is_in_chat else None
    return replace(card_copy(gate, gate.channel), parent_id=parent)


def card_copy(gate: Gate, to: str) -> Message:
    """Returns the gate's card for the place `to`, outside any Slack thread.

    The id includes the place, so each copy is a message of its own, and a gate that moves to
    another channel gets a new card there.
    """
    return Message(f"card:{gate.id}:{to}", Card(), to, gate.thread_id, gate.id)


def card_among(gate: Gate, places: Container[str]) -> Message | None:
    """Returns the gate's card if it is in one of `places`, or else a copy that is, or else None.

    The result has the right id but never a `parent_id`, so use it to look up and not to queue.
    """
    for place in gate.places:
        if place in places:
            return card_copy(gate, place)
    return None


def nearest_card(gate: Gate, channel: str) -> Message:
    """Returns the card to link to from `channel`: the copy there, or else the card itself."""
    return card_among(gate, [channel]) or card(gate)


def conversation_id(thread_id: str) -> str:
    """Returns the id of the first message of a run's conversation.

    Sayso stores that message as already sent, so that replies can have it as their parent.
    """
    return f"conversation:{thread_id}"


def chat_reply(thread_id: str, channel: str, body: InChat, key: str) -> Message:
    """Returns a reply in a run's conversation.

    `key` names the occasion for the reply. Replies with the same kind of body and the same key have
    one id, so only the first is sent. The id omits the run, so no two runs may share a key.
    """
    parent = conversation_id(thread_id)
    return Message(f"{body.kind}:{key}", body, channel, thread_id, parent_id=parent)


def reply(gate: Gate, body: AboutGate | Outcome, key: str = "") -> Message:
    """Returns a message for the Slack thread under the gate's card.

    A gate that a rule decided has no card, so the message goes straight into the gate's channel.
    Each kind of body is sent once for a gate. To send it again, pass another `key`, as a reminder
    does with the name of the gate's rule.
    """
    identity = f"{body.kind}:{gate.id}:{key}"
    parent_id = card(gate).id if gate.has_card else None
    return Message(identity, body, gate.channel, gate.thread_id, gate.id, parent_id)


def event(kind: str, key: str, thread_id: str, at: datetime, data: Json) -> Message:
    """Returns a message for the webhook. `kind` is the event's type, sent once for each `key`."""
    payload = {"type": kind, "timestamp": at.isoformat(), "data": data}
    return Message(f"{kind}:{key}", Event(payload), "", thread_id)


def failure_id(run: Run) -> str:
    """Returns the id of the notice of the run's latest failure."""
    return f"failure:{run.thread_id}:{run.failures}"
