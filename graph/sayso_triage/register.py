"""Keeps the register of refunds, for finance and for the digest."""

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
    """Adds or completes a refund's row. It is first recorded before the provider is called."""
    with database.exclusive_transaction() as connection:
        updated = connection.execute(register.update().filter_by(key=key).values(**row))
        if not updated.rowcount:
            connection.execute(register.insert().values(key=key, at=now.timestamp(), **row))


def remove(database: Database, key: str) -> None:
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
    """Counts and sums the automatic refunds that have not failed."""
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
