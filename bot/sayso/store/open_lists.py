"""Records the review lists that people have open in Slack, so any replica can update them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from sayso.domain.values import JsonObject
from sayso.store.rows import Reader
from sayso.store.tables import audit, open_lists
from sayso.store.transaction import Transaction, upsert


@dataclass(frozen=True)
class OpenList:
    """An open list is the page that one person last saw, on the Home tab or in a message."""

    user_id: str
    surface: Literal["home", "message"]
    position: JsonObject
    response_url: str | None
    """Where a list in a private message can be replaced."""
    shown: str
    """A fingerprint of what it shows."""
    seen_at: datetime


def save(tx: Transaction, opened: OpenList) -> None:
    tx.connection.execute(upsert(tx.connection.dialect.name, open_lists), vars(opened))


def replace_shown(tx: Transaction, opened: OpenList, shown: str) -> bool:
    """Returns False if another replica has redrawn the list, or its viewer has turned the page."""
    unchanged = open_lists.update().filter_by(
        user_id=opened.user_id, surface=opened.surface, shown=opened.shown, seen_at=opened.seen_at
    )
    update = unchanged.values(shown=shown)
    return tx.connection.execute(update).rowcount == 1


def seen_since(reader: Reader, since: datetime, **where: str) -> list[OpenList]:
    query = sa.select(open_lists).where(open_lists.c.seen_at >= since).filter_by(**where)
    rows = reader.connection.execute(query.order_by(open_lists.c.seen_at.desc()).limit(100))
    return [OpenList(**row._asdict()) for row in rows]


def latest_change(reader: Reader) -> int:
    """Returns a number that grows with every change to a gate or a run."""
    return reader.connection.scalar(sa.select(sa.func.max(audit.c.number))) or 0
