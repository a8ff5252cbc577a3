"""Lets one replica at a time send a message to Slack, and notes what Slack then shows.

The queue alone cannot ensure that, since it may hand out a job that was started early. A claim
lapses when its replica is taken for dead, or when its call must have timed out.
"""

import time

import sqlalchemy as sa

from sayso.domain.message import Message
from sayso.store.tables import messages, replicas
from sayso.store.transaction import Transaction

CLAIMS_KNOWN = "claims-"
"""The start of the id of every replica that respects claims. Those of format 0001 do not."""

_OVERLAPPED = "overlapped"
_LONGEST_CALL = 30
_SLACK_CLIENTS_CATCH_UP = 10

_m, _other = messages.c, messages.alias("other").c
_ONE = messages.update().where(_m.id == sa.bindparam("key")).returning(_m.id)
_CLAIM = _ONE.where(
    sa.or_(
        _m.sender.is_(None),
        _m.sender == sa.bindparam("me"),
        _m.sender.not_in(sa.select(replicas.c.id)),
        _m.claimed_at < sa.bindparam("lapsed"),
    )
)
_CLAIM_POST = _CLAIM.where(
    _m.state == "owed",
    _m.tried_at.is_not_distinct_from(sa.bindparam("seen", type_=sa.Float)),
    ~sa.exists().where(
        _other.channel == _m.channel,
        _other.id != _m.id,
        _other.tried_at > sa.bindparam("since"),
        _other.tried_at < sa.bindparam("until"),  # a clock that is far ahead must not stop posts
    ),
)
_RELEASE = _ONE.where(_m.sender == sa.bindparam("me")).values(
    shown=sa.case((_m.shown.is_(None), sa.bindparam("sent", type_=sa.Text)))
)
_SENT = _ONE.where(_m.ts.is_(None))
_DOUBT = _ONE.where(_m.sender.is_(None), _m.claimed_at < sa.bindparam("before"))


def claim_post(tx: Transaction, message: Message, me: str, interval: float) -> bool:
    """Returns False if another attempt came first, or the channel had a post within `interval`."""
    now = time.time()
    attempt = {"tried_at": now, "seen": message.tried_at}
    pace = {"since": now - interval, "until": now + interval}
    return bool(tx.execute(_CLAIM_POST, _claim(message, me) | attempt | pace))


def claim_update(tx: Transaction, message: Message, me: str) -> bool:
    return bool(tx.execute(_CLAIM, _claim(message, me)))


def release(
    tx: Transaction, message: Message, me: str, shown: str | None = None, **changes: object
) -> None:
    """Ends a claim. If it had lapsed, nobody knows whose call reached Slack last.

    That is noted, so that whoever holds the claim now stores no fingerprint and writes again.
    """
    released = {"key": message.id, "me": me, "sender": None, "sent": shown}
    if not tx.execute(_RELEASE, released | changes):
        tx.save_message(message, shown=_OVERLAPPED)


def mark_sent(tx: Transaction, message: Message, ts: str, link: str, shown: str | None) -> bool:
    """Records a post, or returns False if another replica recorded a different post first."""
    sent = {"state": "sent", "ts": ts, "link": link, "problem": None, "shown": shown}
    if tx.execute(_SENT, sent | {"key": message.id, "sender": None}):
        return True
    recorded = tx.message(message.id)
    return recorded is not None and recorded.ts == ts


def doubt(tx: Transaction, message_id: str) -> None:
    """Forgets what Slack shows, unless that is so new that a person may not have seen it yet."""
    before = time.time() - _SLACK_CLIENTS_CATCH_UP
    tx.execute(_DOUBT, {"key": message_id, "before": before, "shown": None})


def _claim(message: Message, me: str) -> dict[str, object]:
    now = time.time()
    claim = {"sender": me, "claimed_at": now, "shown": None}
    return {"key": message.id, "me": me, "lapsed": now - _LONGEST_CALL, **claim}
