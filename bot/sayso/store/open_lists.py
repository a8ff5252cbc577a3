"""Remembers who is looking at their review list in Slack, so that any replica can redraw it.

A review list shows one person the gates that wait for them, a page at a time, on Sayso's Home tab
or in a private message. Slack does not say when a person stops looking, so a list counts as open
for a while after they last opened it or turned a page. `slack/home.py` chooses for how long, and
does the redrawing.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from sayso.domain.values import JsonObject
from sayso.store.rows import Reader
from sayso.store.tables import audit, open_lists
from sayso.store.transaction import Transaction, upsert

_MOST_LISTS = 100
"""Bounds how many lists one round of redrawing takes on. Each may cost a call to Slack."""


@dataclass(frozen=True)
class OpenList:
    """An open list is the page that one person last saw, on the Home tab or in a message."""

    user_id: str
    surface: Literal["home", "message"]
    position: JsonObject
    """Which page they are on: the fields of a `service.review.Position`."""
    response_url: str | None
    """The URL that Slack gave for replacing the private message. It is None for the Home tab."""
    shown: str
    """A fingerprint of the page as last drawn, or "" if unknown. An unchanged page is not sent."""
    seen_at: datetime
    """When the person last opened the list or turned a page. A redraw does not change this."""


def save(tx: Transaction, opened: OpenList) -> None:
    """Stores the list, in place of any earlier one for the same person and surface."""
    tx.connection.execute(upsert(tx.connection.dialect.name, open_lists), vars(opened))


def replace_shown(tx: Transaction, opened: OpenList, shown: str) -> bool:
    """Stores the fingerprint of the page that the caller is about to draw, and returns True.

    Returns False, and stores nothing, if the row has changed since `opened` was read: another
    replica has redrawn the list, or the person has turned the page.
    """
    unchanged = open_lists.update().filter_by(
        user_id=opened.user_id, surface=opened.surface, shown=opened.shown, seen_at=opened.seen_at
    )
    update = unchanged.values(shown=shown)
    return tx.connection.execute(update).rowcount == 1


def seen_since(reader: Reader, since: datetime, **where: str) -> list[OpenList]:
    """Returns the lists that people have looked at since a time, the most recent first.

    There are `_MOST_LISTS` at most. `where` gives values that columns must have, such as
    `surface="home"` or `user_id="U123"`.
    """
    query = sa.select(open_lists).where(open_lists.c.seen_at >= since).filter_by(**where)
    rows = reader.connection.execute(query.order_by(open_lists.c.seen_at.desc()).limit(_MOST_LISTS))
    return [OpenList(**row._asdict()) for row in rows]


def latest_change(reader: Reader) -> int:
    """Returns the highest audit row's number, as a cheap sign that open lists may be out of date.

    Changes to gates and runs add audit rows, so the caller redraws when this number moves. It is
    only a hint: on PostgreSQL a row with a lower number can commit later, and leave it unmoved.
    `slack/home.py` allows for that by comparing the pages a few more times after each move.
    """
    return reader.connection.scalar(sa.select(sa.func.max(audit.c.number))) or 0
