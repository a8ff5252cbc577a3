"""Reads and writes ledgers, which hold a rule that decides without a card to its limits.

A rule's ledger says whether the rule is paused, and what it has approved. Each approval under a
limit adds an entry with the running totals so far. What a period has used is then the difference
between two entries: if the total was 900 a day ago and is 1,200 now, the day has used 300.
"""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

import sqlalchemy as sa

from sayso.domain.ledger import Ledger, Usage, ledger_of, matching_of, scope_of
from sayso.domain.rules import Policy, Rule
from sayso.store.rows import Reader
from sayso.store.tables import gates, ledger_entries, ledgers
from sayso.store.transaction import Transaction

_LEDGERS = sa.select(ledgers).order_by(ledgers.c.id)
_LOCK_LEDGERS = _LEDGERS.with_for_update()
_SAVE_LEDGER = ledgers.update().where(ledgers.c.id == sa.bindparam("key"))
_ADD_ENTRY = ledger_entries.insert().inline()

_ENTRIES = sa.select(ledger_entries).where(ledger_entries.c.ledger_id == sa.bindparam("key"))
_NEWEST_FIRST = _ENTRIES.order_by(ledger_entries.c.at.desc(), ledger_entries.c.number.desc())
_LATEST = _NEWEST_FIRST.limit(1)
_LAST_BEFORE = _NEWEST_FIRST.where(ledger_entries.c.at <= sa.bindparam("start")).limit(1)
_BOTH_ENDS = sa.union_all(_LATEST.subquery().select(), _LAST_BEFORE.subquery().select())

_LATEST_SPOT_CHECK = (
    sa.select(gates.c.decision)
    .where(gates.c.spot_check == sa.bindparam("key"))
    .order_by(gates.c.number.desc())
    .limit(1)
)


@dataclass(frozen=True)
class Balance:
    """A balance is what a ledger holds at one moment."""

    ever: Usage
    """How many approvals the ledger has ever counted, and the totals of their limited arguments."""
    in_period: Usage
    """The same for the rule's period, `Rule.per`, which ends at that moment."""
    at: datetime
    """That moment, or the time of the latest entry if another replica's clock is ahead."""


def all_ledgers(reader: Reader) -> list[Ledger]:
    return [Ledger(*row) for row in reader.execute(_LEDGERS, {})]


def open_ledger(tx: Transaction, policy: Policy, rule: Rule, *, lock: bool) -> Ledger:
    """Returns the rule's ledger, and creates it if there is none.

    With `lock`, other writers wait until this transaction ends. All ledgers are locked together, so
    that two transactions cannot deadlock by locking them in different orders.
    """
    query = _LOCK_LEDGERS if lock else _LEDGERS
    stored = [Ledger(*row) for row in tx.execute(query, {})]
    ledger = ledger_of(rule, policy, stored)
    # These two fingerprints let `ledger_of` find the ledger again after the rule is edited.
    scope = scope_of(rule)
    matching = matching_of(rule)
    columns = {"name": rule.name, "scope": scope, "matching": matching}
    if ledger is None:
        tx.add_if_new(ledgers, {"id": secrets.token_hex(8), "paused": False, **columns})
        # It is read back, since another replica may have added one first.
        return open_ledger(tx, policy, rule, lock=lock)
    if ledger.name == rule.name and ledger.matching == matching:
        return ledger
    # The rule has been renamed or edited. Its ledger is changed to match, which needs the lock.
    if not lock:
        return open_ledger(tx, policy, rule, lock=True)
    tx.execute(_SAVE_LEDGER, {"key": ledger.id, **columns})
    return replace(ledger, name=rule.name, scope=scope, matching=matching)


def save_pause(tx: Transaction, ledger: Ledger, *, paused: bool, notice_id: str | None) -> None:
    """Pauses or resumes a rule. `notice_id` names the Slack message that can resume it, if any."""
    tx.execute(_SAVE_LEDGER, {"key": ledger.id, "paused": paused, "notice_id": notice_id})


def balance(reader: Reader, ledger: Ledger, rule: Rule, now: datetime) -> Balance:
    """Returns what the rule has approved, ever and in the period that ends now.

    It reads two entries at most: the latest, and the last one before the period.
    """
    assert rule.per
    start = now - rule.per
    ever = Usage()
    before_period = Usage()
    for entry in reader.execute(_BOTH_ENDS, {"key": ledger.id, "start": start}):
        totals = {name: Decimal(text) for name, text in entry.totals.items()}
        usage = Usage(entry.number, totals)
        if usage.count > ever.count:
            ever = usage
        if entry.at <= start:
            before_period = usage
        now = max(now, entry.at)
    return Balance(ever, ever - before_period, now)


def add_entry(tx: Transaction, ledger: Ledger, before: Balance, cost: Usage) -> None:
    """Records an approval. The ledger must have been locked before its balance was read."""
    ever = before.ever + cost
    totals = {name: str(total) for name, total in ever.totals.items()}
    entry = {"ledger_id": ledger.id, "number": ever.count, "at": before.at, "totals": totals}
    tx.execute(_ADD_ENTRY, entry)


def has_open_spot_check(reader: Reader, key: str) -> bool:
    """Returns whether this request was picked for a spot check, and has not since passed one.

    A spot check gives people a gate that a rule would have approved. `key` is a fingerprint of the
    request, so a repeat of the request has the same key.
    """
    latest = reader.execute(_LATEST_SPOT_CHECK, {"key": key})
    return bool(latest) and latest[0].decision != "approve"
