"""What a run remembers. A checkpoint outlives the release that wrote it, so it holds only JSON."""

from typing import Any, Literal, NotRequired, TypedDict


class Ticket(TypedDict):
    ticket_id: str
    body: str
    subject: NotRequired[str]
    customer_email: NotRequired[str]
    order_id: NotRequired[str]
    requested_by: NotRequired[str]


class Approval(TypedDict):
    """What came out of the gate. The reviewer's note is left behind, so no reply can quote it."""

    status: Literal["automatic", "approved", "rejected", "withdrawn", "expired", "not_asked"]
    amount: NotRequired[str]
    gate_id: NotRequired[str]


class Report(TypedDict):
    note: str
    """For the support team."""
    reply: NotRequired[str]
    """For the customer."""


class State(Ticket):
    reading: dict[str, Any]
    """A `reading.Reading`."""
    plan: dict[str, Any]
    """A `policy.Plan`."""
    holding_error: str | None
    approval: Approval
    report: Report
    outcome: str
    """Sayso posts this in the card's thread."""
