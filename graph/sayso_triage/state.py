"""Defines the triage graph's input, which is a support ticket, and the state that its nodes share.

The state holds only JSON values, because a later release must be able to read its checkpoints.
"""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Json]


# The graph's input. A docstring here would become part of its JSON Schema.
class Ticket(TypedDict):
    ticket_id: str
    body: str
    subject: NotRequired[str]
    customer_email: NotRequired[str]
    order_id: NotRequired[str]
    requested_by: NotRequired[str]
    """Holds the Slack id of the colleague who filed the ticket for the customer, if one did."""
    follow_ups: NotRequired[list[str]]
    """Holds the customer's later messages.

    Because the input has this key, Sayso runs the graph again whenever the customer writes again.
    """
    help_desk: NotRequired[str]
    """Names the help desk that the ticket came from, such as "zendesk"."""
    needs_person: NotRequired[str]
    """Says why the help desk's ticket must not be refunded automatically."""


def messages(ticket: Ticket) -> list[str]:
    """Returns all of the customer's messages, oldest first."""
    return [ticket["body"], *ticket.get("follow_ups", [])]


class Approval(TypedDict):
    """Records the gate's result. It omits the reviewer's note, so that no reply can quote it."""

    status: Literal[
        "automatic", "approved", "rejected", "withdrawn", "expired", "not_asked", "search"
    ]
    """Says how the gate ended, and so chooses the next node.

    "automatic" is a yes from the refund policy, and "withdrawn" is a no from whoever filed the
    ticket. "not_asked" means that no refund was proposed, and "search" that a reviewer wants an
    order looked up.
    """
    amount: NotRequired[str]
    payment: NotRequired[str]
    """Holds the id of the payment to refund."""
    order: NotRequired[str]
    """Holds the order that a reviewer wants looked up."""
    approvers: NotRequired[list[str]]
    gate_id: NotRequired[str]


# What the graph has to say about a ticket at the end of a turn.
class Report(TypedDict):
    note: str
    """The note goes to the support team, and the reply to the customer."""
    reply: NotRequired[str]
    paid: NotRequired[bool]


class State(Ticket):
    reading: JsonObject
    """Holds what the ticket's words ask for: a `reading.Reading`, as JSON."""
    plan: JsonObject
    """Holds what the refund policy proposes to do: a `policy.Plan`, as JSON."""
    handled: NotRequired[int]
    """Counts the customer's messages that earlier turns have dealt with."""
    has_unpaid_request: NotRequired[bool]
    """Is True if an earlier message may have asked for a refund, and none was paid."""
    is_acknowledged: NotRequired[bool]
    """Is True once the customer has been told to expect a wait."""
    approval: Approval
    report: Report
    outcome: str
    """Sayso posts this in the card's thread."""
    outcome_ok: NotRequired[bool]
    """Is False if a person or the policy approved a refund, and it was not made."""
