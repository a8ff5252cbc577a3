"""Records how far a message has got on its way to Slack.

Slack has no idempotency key, so only these rows keep a message from being posted twice. The job
queue lets one replica at a time send a message, but a replica can freeze, lose its job to another,
and then wake up. So a write about a post takes effect only if the row is still as the writer saw
it.

In a row, `tried_at` is when a post was tried, and `claimed_at` is when the message was last posted
or updated. `ts` is Slack's id for the post, and `shown` is a fingerprint of what Slack shows.
"""

import time

import sqlalchemy as sa

from sayso.domain.message import UNSENT, Message
from sayso.store.tables import messages
from sayso.store.transaction import Transaction

_SECONDS_TO_REACH_SCREENS = 10
"""How long after an update people may still be seeing, and clicking on, the older message."""

_UPDATE = messages.update().where(messages.c.id == sa.bindparam("key")).returning(messages.c.id)
_UPDATE_IF_NO_NEW_ATTEMPT = _UPDATE.where(
    messages.c.state == UNSENT,
    messages.c.tried_at.is_not_distinct_from(sa.bindparam("seen", type_=sa.Float)),
)
_UPDATE_IF_NOT_POSTED = _UPDATE.where(messages.c.ts.is_(None))
_UPDATE_IF_WRITTEN_BEFORE = _UPDATE.where(messages.c.claimed_at < sa.bindparam("before"))


def begin_post(tx: Transaction, message: Message) -> bool:
    """Notes that a post is about to be tried. Returns False if another replica got there first."""
    now = time.time()
    attempt = {"key": message.id, "seen": message.tried_at, "tried_at": now, "claimed_at": now}
    return bool(tx.execute(_UPDATE_IF_NO_NEW_ATTEMPT, attempt))


def mark_sent(tx: Transaction, message: Message, ts: str, link: str, shown: str | None) -> bool:
    """Records a post, or returns False if another replica recorded a different post first."""
    sent = {"state": "sent", "ts": ts, "link": link, "problem": None, "shown": shown}
    if tx.execute(_UPDATE_IF_NOT_POSTED, sent | {"key": message.id}):
        return True
    recorded = tx.message(message.id)
    return recorded is not None and recorded.ts == ts


def begin_update(tx: Transaction, message: Message) -> None:
    """Erases the fingerprint before an update, so that a crash cannot leave a wrong one."""
    tx.save_message(message, shown=None, claimed_at=time.time())


def forget_shown(tx: Transaction, message_id: str) -> None:
    """Erases the fingerprint, so that the next redraw is sent even if nothing seems to differ.

    This is for a click on a button that should be gone. A message that was written moments ago is
    left alone, since the person may simply not have received the update yet.
    """
    before = time.time() - _SECONDS_TO_REACH_SCREENS
    tx.execute(_UPDATE_IF_WRITTEN_BEFORE, {"key": message_id, "before": before, "shown": None})
