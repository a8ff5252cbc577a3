"""Reads the audit trail: the permanent record of what happened to each run, and who did it.

`Transaction.audit` writes its rows.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from sayso.domain.identifiers import public_id
from sayso.domain.values import JsonObject
from sayso.store.database import Database
from sayso.store.rows import Reader
from sayso.store.tables import audit

_LATEST_ROWS_SEARCHED = 1000
"""Bounds the work of `count_recent`, however long a person's history is."""
_PAGE = 1000


@dataclass(frozen=True)
class Entry:
    """An entry is one row of the audit trail."""

    number: int
    at: datetime
    event: str
    """What happened, such as "asked" or "approved"."""
    thread_id: str
    gate_id: str | None
    actor: str | None
    """The person who did it, if a person did."""
    detail: JsonObject
    """The event's particulars, with any text from a ticket that retention has not yet erased."""


def count_recent(
    reader: Reader, actor: str, events: Collection[str], thread_prefix: str, since: datetime
) -> int:
    """Counts a person's `events` since a time, on runs whose thread id starts with the prefix.

    Chat uses this to limit how fast a person may write. Only their latest rows are searched.
    """
    latest = sa.select(audit.c.event, audit.c.at, audit.c.thread_id).filter_by(actor=actor)
    rows = latest.order_by(audit.c.number.desc()).limit(_LATEST_ROWS_SEARCHED).subquery()
    query = sa.select(sa.func.count()).where(
        rows.c.event.in_(events), rows.c.at >= since, rows.c.thread_id.startswith(thread_prefix)
    )
    return reader.connection.scalar(query) or 0


def entries(
    database: Database,
    *,
    thread_ids: Collection[str] | None = None,
    actor: str | None = None,
    since: datetime | None = None,
    before: datetime | None = None,
) -> Iterator[Entry]:
    """Yields the entries that match every filter given, oldest first.

    They are read a page at a time, and no connection is held between pages.
    """
    query = sa.select(audit).order_by(audit.c.number).limit(_PAGE)
    if thread_ids is not None:
        query = query.where(audit.c.thread_id.in_(thread_ids))
    if actor:
        query = query.where(audit.c.actor == actor)
    if since:
        query = query.where(audit.c.at >= since)
    if before:
        query = query.where(audit.c.at < before)
    last_number = 0
    while True:
        with database.read() as reader:
            rows = reader.connection.execute(query.where(audit.c.number > last_number)).all()
        if not rows:
            return
        for row in rows:
            detail = row.detail | (row.content or {})
            thread_id = public_id(row.thread_id)
            yield Entry(row.number, row.at, row.event, thread_id, row.gate_id, row.actor, detail)
        last_number = rows[-1].number
