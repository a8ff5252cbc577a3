"""Defines a run's state. It holds only JSON, as a checkpoint outlives the release that wrote it."""

from typing import Any, Literal, NotRequired, TypedDict


class Ticket(TypedDict):
    ticket_id: str
    body: str
    subject: NotRequired[str]
    customer_email: NotRequired[str]
    order_id: NotRequired[str]
    requested_by: NotRequired[str]


class Approval(TypedDict):
    """Records the gate's result. It omits the reviewer's note, so that no reply can quote it."""

    status: Literal["automatic", "approved", "rejected", "withdrawn", "expired", "not_asked"]
    amount: NotRequired[str]
    gate_id: NotRequired[str]


class Report(TypedDict):
    note: str
    """The note goes to the support team, and the reply to the customer."""
    reply: NotRequired[str]


class State(Ticket):
    reading: dict[str, Any]
    """Holds a `reading.Reading` as JSON."""
    plan: dict[str, Any]
    """Holds a `policy.Plan` as JSON."""
    holding_error: str | None
    approval: Approval
    report: Report
    outcome: str
    """Sayso posts this in the card's thread."""
