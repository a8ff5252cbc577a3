"""What keeps simultaneous tickets from each thinking that they are the only one."""

from datetime import datetime, timedelta
from decimal import Decimal

import sqlalchemy as sa

from sayso_triage.database import Database, claims, reservations
from sayso_triage.money import show
from sayso_triage.payments import Payment
from sayso_triage.settings import Settings

# Longer than a call to Stripe and its retries. After that, the payment itself shows the refund.
_CLAIM_LASTS = timedelta(minutes=10)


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
    """Count an automatic refund towards the caps, or say which cap it would pass."""
    row, currency = reservations.c, payment.currency
    this_customer = (row.customer == customer) & (row.at > now - timedelta(days=30))
    today = row.at > now - timedelta(hours=24)
    caps = [
        (settings.customer_cap[currency], "for one customer in 30 days", this_customer),
        (settings.daily_cap[currency], "for all customers in 24 hours", today),
    ]
    mine = {"ticket_id": ticket_id, "payment_id": payment.id}
    with database.alone() as connection:
        connection.execute(sa.delete(reservations).filter_by(**mine))  # a replay counts once
        for cap, scope, counts in caps:
            used = connection.scalars(sa.select(row.amount).where(counts, row.currency == currency))
            if sum(map(Decimal, used)) + amount > cap:
                return f"Automatic refunds would pass the cap of {show(cap, currency)} {scope}."
        connection.execute(
            sa.insert(reservations).values(
                **mine, customer=customer, amount=str(amount), currency=currency, at=now
            )
        )
    return None


def claim(database: Database, payment: Payment, key: str, now: datetime) -> bool:
    """Be the one refund that follows this reading of the payment.

    Two tickets approved in the same moment both read a payment that nobody has refunded yet.
    """
    turn = {"payment_id": payment.id, "refunds_before": len(payment.refunds)}
    with database.alone() as connection:
        lapsed = (claims.c.at < now - _CLAIM_LASTS) | (claims.c.key == key)
        connection.execute(sa.delete(claims).where(lapsed))
        if connection.execute(sa.select(claims).filter_by(**turn)).first():
            return False
        connection.execute(sa.insert(claims).values(**turn, key=key, at=now))
    return True


def release(database: Database, key: str) -> None:
    """Give up a claim whose refund was refused, and so is known not to have been made."""
    with database.alone() as connection:
        connection.execute(sa.delete(claims).filter_by(key=key))
