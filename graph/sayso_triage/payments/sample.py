"""Provides a fictional shop's payments, for trying the agent without Stripe. No money moves."""

from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from sayso_triage.database import Database, sample_refunds
from sayso_triage.payments import Payment, Refund, Refused


class _Order(NamedTuple):
    """This is one order of the fictional shop."""

    customer: str
    amount: str
    days_ago: int  # not a date, so that the shop never ages out of the refund window
    currency: str = "USD"
    refunded: str | None = None
    """Holds the amount that had been refunded before any ticket came."""
    disputed: bool = False


_ORDERS = {
    "4421": _Order("maya", "360.00", 6),
    "4422": _Order("omar", "450.00", 12),
    "4423": _Order("lena", "18.50", 3),
    "4424": _Order("theo", "64.00", 9, refunded="64.00"),
    "4425": _Order("ines", "35.00", 75),
    "4430": _Order("ada", "24.00", 2),
    "4431": _Order("ben", "49.99", 5),
    "4432": _Order("cleo", "50.00", 5),
    "4433": _Order("dev", "84.99", 8),
    "4434": _Order("eli", "1200.00", 14),
    "4435": _Order("fay", "90.00", 10, refunded="60.00"),
    "4436": _Order("gus", "40.00", 20, disputed=True),
    "4437": _Order("hana", "4800", 4, "JPY"),
    "4438": _Order("ivo", "39.90", 7, "EUR"),
    "4439": _Order("jo", "15.00", 4),
    "4440": _Order("jo", "32.00", 11),
    "9999": _Order("sam", "0.00", 1),  # placed, and never paid
    # Orders for trying many tickets at once: 500 over the default automatic limit of $50, and 500
    # under it.
    **{str(order): _Order(f"customer{order}", "120.00", 5) for order in range(5000, 5500)},
    **{str(order): _Order(f"customer{order}", "49.00", 5) for order in range(6000, 6500)},
}


class SampleLedger:
    """Implements the `Payments` protocol for the fictional shop.

    The orders are fixed, and refunds are kept in the database. With no database, as in a dry run,
    the ledger shows the orders as they begin and refuses to refund.
    """

    def __init__(self, database: Database | None, today: date) -> None:
        self._database = database
        self._today = today

    def for_order(self, order: str) -> list[Payment]:
        return [self.get(f"sample_{order}")] if order in _ORDERS else []

    def for_customer(self, email: str) -> list[Payment]:
        numbers = [number for number, order in _ORDERS.items() if _email(order) == email.lower()]
        return [self.get(f"sample_{number}") for number in numbers]

    def get(self, payment_id: str) -> Payment:
        number = payment_id.removeprefix("sample_")
        order = _ORDERS[number]
        paid_on = self._today - timedelta(days=order.days_ago)
        refunds = self._stored_refunds(payment_id, paid_on)
        if order.refunded:
            made_on = paid_on + timedelta(days=order.days_ago // 2)
            refunds.insert(0, Refund(id=f"re_{number}", amount=order.refunded, made_on=made_on))
        return Payment(
            id=payment_id,
            order=number,
            emails=[_email(order)],
            amount=order.amount,
            currency=order.currency,
            paid_on=paid_on,
            disputed=order.disputed,
            refunds=refunds,
            sample=True,
        )

    def refund(self, payment: Payment, amount: Decimal, *, key: str, ticket_id: str) -> Refund:
        if self._database is None:
            raise Refused("This ledger is read-only.")
        if payment.disputed:
            raise Refused("A payment cannot be refunded while it is disputed.")
        with self._database.exclusive_transaction() as connection:
            if not connection.execute(sa.select(sample_refunds).filter_by(key=key)).first():
                row = {"payment_id": payment.id, "amount": str(amount), "made_on": self._today}
                connection.execute(sa.insert(sample_refunds).values(key=key, **row))
        return Refund(id=_refund_id(key), amount=amount, made_on=self._today, key=key)

    def _stored_refunds(self, payment_id: str, paid_on: date) -> list[Refund]:
        if self._database is None:
            return []
        query = sa.select(sample_refunds).filter_by(payment_id=payment_id).order_by("made_on")
        with self._database.connect() as connection:
            return [
                Refund(
                    id=_refund_id(row.key),
                    amount=row.amount,
                    made_on=max(row.made_on, paid_on),  # the payment's date moves with today's
                    key=row.key,
                )
                for row in connection.execute(query)
            ]


def _email(order: _Order) -> str:
    return f"{order.customer}@example.com"


def _refund_id(key: str) -> str:
    return f"re_{key[-8:]}"
