"""Defines a run's state. It holds only JSON, as a checkpoint outlives the release that wrote it."""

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
    follow_ups: NotRequired[list[str]]
    """Holds the customer's later messages. This key makes Sayso start the graph again for each."""
    help_desk: NotRequired[str]
    needs_person: NotRequired[str]
    """Says why the help desk's ticket must not be refunded automatically."""


def messages(ticket: Ticket) -> list[str]:
    return [ticket["body"], *ticket.get("follow_ups", [])]


class Approval(TypedDict):
    """Records the gate's result. It omits the reviewer's note, so that no reply can quote it."""

    status: Literal[
        "automatic", "approved", "rejected", "withdrawn", "expired", "not_asked", "search"
    ]
    amount: NotRequired[str]
    payment: NotRequired[str]
    order: NotRequired[str]
    """Holds the order that a reviewer wants looked up."""
    approvers: NotRequired[list[str]]
    gate_id: NotRequired[str]


class Report(TypedDict):
    note: str
    """The note goes to the support team, and the reply to the customer."""
    reply: NotRequired[str]
    paid: NotRequired[bool]


class State(Ticket):
    reading: JsonObject
    """Holds a `reading.Reading` as JSON."""
    plan: JsonObject
    """Holds a `policy.Plan` as JSON."""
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
