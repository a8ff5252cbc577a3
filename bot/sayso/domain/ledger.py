"""Keeps count for a rule that approves or rejects gates by itself, with no card.

Such a rule can have limits, such as 20 approvals or a total amount of 500 in a day, and it can be
paused. A `Ledger` is its stored record, and a `Usage` is what counts against its limits.
"""

import decimal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from sayso.domain.durations import format_duration
from sayso.domain.rules import Policy, Rule, action_key, as_number
from sayso.domain.values import JsonObject, fingerprint

# Enough digits to add the largest float to the smallest, so that no sum is ever rounded.
_EXACT = decimal.Context(prec=1000)


@dataclass(frozen=True)
class Ledger:
    """A ledger is the stored record of one rule that decides.

    It stays with its rule when that is renamed or changed. See `ledger_of`.
    """

    id: str
    name: str
    scope: str
    """A fingerprint of its rule's graph, action and verdict."""
    matching: str
    """A fingerprint of that scope, and of every other key that chooses the rule's gates."""
    paused: bool = False
    notice_id: str | None = None
    """The message with Resume, if the rule was paused because a person overruled it."""


@dataclass(frozen=True)
class Usage:
    """A usage counts some of a rule's approvals, and sums the arguments that it limits."""

    count: int = 0
    totals: Mapping[str, Decimal] = field(default_factory=dict)

    def total(self, name: str) -> Decimal:
        return self.totals.get(name, Decimal(0))

    def __add__(self, other: "Usage") -> "Usage":
        names = {*self.totals, *other.totals}
        totals = {name: _EXACT.add(self.total(name), other.total(name)) for name in names}
        return Usage(self.count + other.count, totals)

    def __sub__(self, other: "Usage") -> "Usage":
        names = {*self.totals, *other.totals}
        totals = {name: _EXACT.subtract(self.total(name), other.total(name)) for name in names}
        return Usage(self.count - other.count, totals)


def scope_of(rule: Rule) -> str:
    """Returns a fingerprint of the rule's graph, action and verdict."""
    return fingerprint([rule.graph, action_key(rule.action), rule.decide])


def matching_of(rule: Rule) -> str:
    """Returns a fingerprint of all the keys that choose the rule's gates. Its name is not one."""
    return fingerprint([scope_of(rule), rule.result_key, rule.above, rule.total_above])


def ledger_of(rule: Rule, policy: Policy, ledgers: Sequence[Ledger]) -> Ledger | None:
    """Returns the rule's ledger, so that editing the file lifts no limit or pause by accident.

    That is the first of these that exists:

    1. The ledger with the same matching keys.
    2. A ledger that no other rule matches, with the same name.
    3. A ledger that no other rule matches or names, for the same graph, action and verdict.
    """
    matching = matching_of(rule)
    for ledger in ledgers:
        if ledger.matching == matching:
            return ledger
    taken = {matching_of(other) for other in policy.rules}
    free = [ledger for ledger in ledgers if ledger.matching not in taken]
    for ledger in free:
        if ledger.name == rule.name:
            return ledger
    names = {other.name for other in policy.rules}
    for ledger in free:
        if ledger.scope == scope_of(rule) and ledger.name not in names:
            return ledger
    return None


def cost(rule: Rule, args: JsonObject) -> Usage | str:
    """Returns what one approval would use of the rule's limits, or why that cannot be said."""
    totals = {}
    for name in rule.max_total:
        number = as_number(args.get(name))
        if number is None or number < 0:
            return f"has a limit on {name}, which is missing, negative or not plainly a number"
        totals[name] = number
    return Usage(1, totals)


def passed_limit(rule: Rule, usage: Usage) -> str | None:
    """Returns, in words, a limit of the rule that this usage exceeds, or None if there is none."""
    assert rule.per
    period = format_duration(rule.per)
    if rule.max_count is not None and usage.count > rule.max_count:
        return f"may approve only {rule.max_count:,} in {period}"
    for name, limit in rule.max_total.items():
        if usage.total(name) > limit:
            return f"may approve a total {name} of only {limit:,f} in {period}"
    return None


def room_left(rule: Rule, usage: Usage) -> list[str]:
    """Returns, in words, how much is left of each of the rule's limits."""
    left = []
    for name, limit in rule.max_total.items():
        amount = max(limit - usage.total(name), Decimal(0))
        left.append(f"{name} {amount:,f} of {limit:,f}")
    if rule.max_count is not None:
        approvals = max(rule.max_count - usage.count, 0)
        left.append(f"{approvals:,} of {rule.max_count:,} approvals")
    return left
