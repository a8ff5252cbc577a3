"""Defines payments and refunds, and what the triage graph needs of a payment provider.

`stripe.py` and `sample.py` are the two providers. Amounts are in major units, such as dollars.
"""

from datetime import date
from decimal import Decimal
from typing import Protocol

from pydantic import BaseModel

FAILED = ("failed", "canceled")
"""A refund with one of these statuses has paid nothing."""


class Refund(BaseModel, frozen=True):
    """A refund is money sent back on a payment, by this agent or by anyone else."""

    id: str
    amount: Decimal
    made_on: date
    status: str = "succeeded"
    """The other values are pending, requires_action, failed and canceled."""
    detail: str | None = None
    """Says why the refund is pending or has failed."""
    key: str | None = None
    """Holds the idempotency key, if this agent made the refund."""

    @property
    def failed(self) -> bool:
        return self.status in FAILED


class Payment(BaseModel, frozen=True):
    """A payment is one charge to a customer, with the refunds that it has had."""

    id: str
    order: str | None
    emails: tuple[str, ...]
    """Holds the payer's addresses, in lower case."""
    amount: Decimal
    currency: str
    paid_on: date
    disputed: bool = False
    refunds: tuple[Refund, ...] = ()
    url: str | None = None
    """Links to the payment in the provider's dashboard."""
    sample: bool = False
    """Is True for a payment of the fictional shop, where no money moves."""
    doubt: str | None = None
    """Says why a person must check the payment before any refund."""
    whose_money: str | None = None
    """Says who would bear a refund, if the payment is shared with another business."""

    @property
    def refundable(self) -> Decimal:
        return self.amount - sum(refund.amount for refund in self.refunds if not refund.failed)

    @property
    def name(self) -> str:
        return f"order {self.order}" if self.order else f"payment {self.id}"


class Refused(Exception):
    """It is certain that nothing was paid. After any other error, a refund may have been made."""


class Payments(Protocol):
    """Implement this to use another payment provider, and choose it in `wiring.py`."""

    def for_order(self, order: str) -> list[Payment]: ...

    def for_customer(self, email: str) -> list[Payment]: ...

    def get(self, payment_id: str) -> Payment:
        """Returns the payment as it is now, with every refund and its idempotency key."""

    def refund(self, payment: Payment, amount: Decimal, *, key: str, ticket_id: str) -> Refund:
        """Pays once, however often it is called with this key, or raises Refused."""
