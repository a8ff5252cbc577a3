"""Keeps concurrent tickets from exceeding a refund cap or refunding one payment twice.

A cap limits the total of automatic refunds, for one customer or for one day. A reservation is a row
that counts a refund towards the caps before it is paid. A claim is a row that gives one refund,
named by its idempotency `key`, the sole right to go next on a payment.
"""

from datetime import datetime, timedelta
from decimal import Decimal

import sqlalchemy as sa

from sayso_triage.database import Database, claims, reservations
from sayso_triage.money import format_money
from sayso_triage.payments import Payment
from sayso_triage.settings import Settings

# A claim outlasts a call to Stripe and its retries. By then the payment itself lists the refund.
_CLAIM_LIFETIME = timedelta(minutes=10)


def reserve(
    database: Database,
    settings: Settings,
    *,
    ticket_id: str,
    customer: str,
    payment: Payment,
    amount: Decimal,
    now: datetime,
) -> str | None:
    """Counts an automatic refund towards the caps, and returns None.

    If the refund would exceed a cap, it is not counted, and the reason is returned for the card.
    """
    columns = reservations.c
    currency = payment.currency
    of_this_customer = (columns.customer == customer) & (columns.at > now - timedelta(days=30))
    of_the_last_day = columns.at > now - timedelta(hours=24)
    caps = [
        (settings.customer_cap[currency], "for one customer in 30 days", of_this_customer),
        (settings.daily_cap[currency], "for all customers in 24 hours", of_the_last_day),
    ]
    this_refund = {"ticket_id": ticket_id, "payment_id": payment.id}
    with database.exclusive_transaction() as connection:
        # A node that is run again must not count its refund twice.
        connection.execute(sa.delete(reservations).filter_by(**this_refund))
        for cap, scope, is_counted in caps:
            query = sa.select(columns.amount).where(is_counted, columns.currency == currency)
            reserved = sum(map(Decimal, connection.scalars(query)))
            if reserved + amount > cap:
                limit = format_money(cap, currency)
                return f"Automatic refunds would pass the cap of {limit} {scope}."
        connection.execute(
            sa.insert(reservations).values(
                **this_refund, customer=customer, amount=str(amount), currency=currency, at=now
            )
        )
    return None


def claim(database: Database, payment: Payment, key: str, now: datetime) -> bool:
    """Takes the exclusive right to make this payment's next refund. Returns False if it is taken.

    Without it, two tickets approved together would both see an unrefunded payment and both pay.
    """
    next_refund = {"payment_id": payment.id, "refunds_before": len(payment.refunds)}
    with database.exclusive_transaction() as connection:
        has_lapsed = claims.c.at < now - _CLAIM_LIFETIME
        is_our_own = claims.c.key == key
        connection.execute(sa.delete(claims).where(has_lapsed | is_our_own))
        if connection.execute(sa.select(claims).filter_by(**next_refund)).first():
            return False
        connection.execute(sa.insert(claims).values(**next_refund, key=key, at=now))
    return True


def release(database: Database, key: str) -> None:
    """Gives up a claim. Call it only when the refund is known not to have been made."""
    with database.exclusive_transaction() as connection:
        connection.execute(sa.delete(claims).filter_by(key=key))
