"""Notes how far a message has got on its way to Slack, which has no idempotency key.

Its queue's partition lets one replica at a time send it, unless that replica freezes and its job
is taken over. So each of these writes holds only if the row is still as its writer last saw it.
"""

import time

import sqlalchemy as sa

from sayso.domain.message import UNSENT, Message
from sayso.store.tables import messages
from sayso.store.transaction import Transaction

_SLACK_CLIENTS_CATCH_UP = 10

_ONE = messages.update().where(messages.c.id == sa.bindparam("key")).returning(messages.c.id)
_UNTRIED_SINCE = _ONE.where(
    messages.c.state == UNSENT,
    messages.c.tried_at.is_not_distinct_from(sa.bindparam("seen", type_=sa.Float)),
)
_UNSENT = _ONE.where(messages.c.ts.is_(None))
_SENT_BEFORE = _ONE.where(messages.c.claimed_at < sa.bindparam("before"))


def begin_post(tx: Transaction, message: Message) -> bool:
    """Returns False if another attempt has begun since the message was read."""
    now = time.time()
    attempt = {"key": message.id, "seen": message.tried_at, "tried_at": now, "claimed_at": now}
    return bool(tx.execute(_UNTRIED_SINCE, attempt))


def mark_sent(tx: Transaction, message: Message, ts: str, link: str, shown: str | None) -> bool:
    """Records a post, or returns False if another replica recorded a different post first."""
    sent = {"state": "sent", "ts": ts, "link": link, "problem": None, "shown": shown}
    if tx.execute(_UNSENT, sent | {"key": message.id}):
        return True
    recorded = tx.message(message.id)
    return recorded is not None and recorded.ts == ts


def begin_update(tx: Transaction, message: Message) -> None:
    """Forgets what Slack shows, so that a crash leaves that unknown and never wrong."""
    tx.save_message(message, shown=None, claimed_at=time.time())


def forget_shown(tx: Transaction, message_id: str) -> None:
    """Forgets what Slack shows, unless that is so new that a person may not have seen it yet."""
    before = time.time() - _SLACK_CLIENTS_CATCH_UP
    tx.execute(_SENT_BEFORE, {"key": message_id, "before": before, "shown": None})
