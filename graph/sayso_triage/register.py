"""Keeps the register: a table with a row for each refund that the triage graph made or began.

`sayso refunds` prints the register for a finance team, and Sayso's daily digest in Slack has a line
about the automatic refunds in it. A row's `key` is the refund's idempotency key. Its `approved_by`
names the reviewers, or else its `rule` says why the refund was automatic.
"""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from sayso_triage.database import Database, register
from sayso_triage.money import format_totals
from sayso_triage.payments import FAILED

COLUMNS = (
    "at",
    "ticket",
    "order",
    "payment",
    "refund",
    "status",
    "amount",
    "currency",
    "approved_by",
    "rule",
)


def record(database: Database, key: str, now: datetime, **row: str | None) -> None:
    """Adds a refund's row, or updates the row that has this key.

    A refund is recorded before the payment provider is called, so that a crash cannot hide it, and
    again with the provider's answer. The row keeps the time at which it was first recorded.
    """
    with database.exclusive_transaction() as connection:
        updated = connection.execute(register.update().filter_by(key=key).values(**row))
        if not updated.rowcount:
            connection.execute(register.insert().values(key=key, at=now.timestamp(), **row))


def remove(database: Database, key: str) -> None:
    """Deletes the row of a refund that is known not to have been made."""
    with database.exclusive_transaction() as connection:
        connection.execute(register.delete().filter_by(key=key))


def rows(
    database: Database, since: datetime | None, before: datetime | None, zone: tzinfo
) -> Iterator[list[str | None]]:
    """Yields the refunds of a period, oldest first, with their values in the order of COLUMNS."""
    for row in _between(database, since, before):
        at = datetime.fromtimestamp(row.at, zone).isoformat(timespec="seconds")
        yield [at, *(getattr(row, name) for name in COLUMNS[1:])]


def summary(database: Database, since: datetime) -> str | None:
    """Returns the digest's line about automatic refunds, or None if there have been none.

    For example: "2 automatic refunds since Mon 09:00: $42.50 in all." Failed refunds are left out.
    """
    refunds = [
        (row.currency, Decimal(row.amount))
        for row in _between(database, since, None)
        if row.rule and row.status not in FAILED
    ]
    if not refunds:
        return None
    noun = "refund" if len(refunds) == 1 else "refunds"
    totals = format_totals(refunds)
    return f"{len(refunds):,} automatic {noun} since {since:%a %H:%M}: {totals} in all."


def _between(database: Database, since: datetime | None, before: datetime | None) -> Iterator[Any]:
    query = sa.select(register).order_by(register.c.at)
    if since:
        query = query.where(register.c.at >= since.timestamp())
    if before:
        query = query.where(register.c.at < before.timestamp())
    with database.connect() as connection:
        yield from connection.execute(query)
