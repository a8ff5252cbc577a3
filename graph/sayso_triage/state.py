"""Defines a run's state. It holds only JSON, as a checkpoint outlives the release that wrote it."""

from typing import Any, Literal, NotRequired, TypedDict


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
    reading: dict[str, Any]
    """Holds a `reading.Reading` as JSON."""
    plan: dict[str, Any]
    """Holds a `policy.Plan` as JSON."""
    handled: NotRequired[int]
    """Counts the customer's messages that earlier turns have dealt with."""
    has_unpaid_request: NotRequired[bool]
    is_acknowledged: NotRequired[bool]
    approval: Approval
    report: Report
    outcome: str
    """Sayso posts this in the card's thread."""
    outcome_ok: NotRequired[bool]
    """Is False if a person or the policy approved a refund, and it was not made."""
