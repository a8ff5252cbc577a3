"""Reads what a digest says of the rules that decide: their verdicts, pauses and limits."""

from collections import defaultdict
from datetime import datetime

import sqlalchemy as sa

from sayso.domain.bodies import RuleDay
from sayso.domain.ledger import ledger_of, room_left
from sayso.domain.rules import Policy
from sayso.store import ledgers
from sayso.store.rows import Reader
from sayso.store.tables import gates


def by_channel(
    reader: Reader, policy: Policy, since: datetime, now: datetime
) -> dict[str, list[RuleDay]]:
    """Returns the rules that have decided since then, or are paused, under each one's channel."""
    days = _count_verdicts(reader, since)
    stored = ledgers.all_ledgers(reader)
    for rule in policy.deciding_rules:
        ledger = ledger_of(rule, policy, stored)
        if ledger and (ledger.paused or rule.name in days):
            day = days.setdefault(rule.name, _new_day(rule.name))
            day["paused"] = ledger.paused
            if rule.per:
                balance = ledgers.balance(reader, ledger, rule, now)
                day["left"] = room_left(rule, balance.in_period)
    days_by_channel = defaultdict(list)
    for name, day in sorted(days.items()):
        days_by_channel[policy.named(name).channel].append(day)
    return days_by_channel


def _count_verdicts(reader: Reader, since: datetime) -> dict[str, RuleDay]:
    grouping = (gates.c.decided_by_rule, gates.c.decision)
    query = sa.select(*grouping, sa.func.count()).group_by(*grouping)
    query = query.where(gates.c.decided_by_rule.is_not(None), gates.c.decided_at >= since)
    days: dict[str, RuleDay] = {}
    for name, decision, count in reader.connection.execute(query):
        day = days.setdefault(name, _new_day(name))
        if decision == "approve":
            day["approved"] = count
        else:
            day["rejected"] = count
    return days


def _new_day(name: str) -> RuleDay:
    return {"name": name, "approved": 0, "rejected": 0, "left": [], "paused": False}
