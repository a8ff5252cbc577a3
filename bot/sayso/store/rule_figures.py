"""Reads what the daily digest says of the rules that approve or reject gates without a card.

Each such rule gets a `RuleDay`: how many gates it approved and rejected, whether it is paused, and
how much is left of its limits. The last two come from the rule's stored record, its ledger.
"""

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
    """Returns, by channel, the figures of each rule that is paused or has decided since then."""
    days = _count_verdicts(reader, since)
    stored = ledgers.all_ledgers(reader)
    for rule in policy.deciding_rules:
        ledger = ledger_of(rule, policy, stored)
        if ledger and (ledger.paused or rule.name in days):
            day = days.setdefault(rule.name, _new_day(rule.name))
            day["paused"] = ledger.paused
            if rule.per:  # the period of its limits, if it has any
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
