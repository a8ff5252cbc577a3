"""Reading the audit trail."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from sayso.store.database import Database
from sayso.store.rows import Reader
from sayso.store.tables import audit


@dataclass(frozen=True)
class Entry:
    number: int
    at: datetime
    event: str
    thread_id: str
    gate_id: str | None
    actor: str | None
    detail: dict[str, Any]


def count_recent(reader: Reader, actor: str, events: Collection[str], since: datetime) -> int:
    """Counts a person's events since a moment, among their latest few hundred."""
    latest = sa.select(audit.c.event, audit.c.at).filter_by(actor=actor)
    rows = latest.order_by(audit.c.number.desc()).limit(300).subquery()
    query = sa.select(sa.func.count()).where(rows.c.event.in_(events), rows.c.at >= since)
    return reader.connection.scalar(query) or 0


def entries(
    database: Database,
    *,
    thread_id: str | None = None,
    actor: str | None = None,
    since: datetime | None = None,
    before: datetime | None = None,
) -> Iterator[Entry]:
    """Yields entries, oldest first. No connection is held between pages."""
    query = sa.select(audit).order_by(audit.c.number).limit(1000)
    query = query.where(audit.c.thread_id == thread_id) if thread_id else query
    query = query.where(audit.c.actor == actor) if actor else query
    query = query.where(audit.c.at >= since) if since else query
    query = query.where(audit.c.at < before) if before else query
    last = 0
    while True:
        with database.read() as reader:
            rows = reader.connection.execute(query.where(audit.c.number > last)).all()
        if not rows:
            return
        for *head, detail, content in rows:
            yield Entry(*head, detail=detail | (content or {}))  # type: ignore[misc]
        last = rows[-1].number
