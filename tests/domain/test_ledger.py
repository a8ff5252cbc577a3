"""Which ledger a rule has after the rules file changes, and how sums are kept."""

from decimal import Decimal

import pytest

from sayso.domain.ledger import Ledger, Usage, cost, ledger_of, matching_of, passed_limit, scope_of
from sayso.domain.rules import Policy, Rule

DEFAULT = Rule(name="", channel="C1", approvers=("channel",))


def rule(name, most=20, action="refund", **keys):
    keys |= {"action": action, "when": f"args.amount <= {most}", "decide": "approve"}
    return Rule(name=name, channel="C1", approvers=("channel",), **keys)


LEDGERS = [
    Ledger(earlier.name, earlier.name, scope_of(earlier), matching_of(earlier))
    for earlier in (rule("small"), rule("large", 200))
]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([rule("tiny"), rule("large", 200)], ["small", "large"]),
        ([rule("large"), rule("small", 200)], ["small", "large"]),
        ([rule("small", 25), rule("large", 250)], ["small", "large"]),
        ([rule("tiny", 25), rule("large", 250)], ["small", "large"]),
        ([rule("small", 5), rule("tiny"), rule("large", 200)], [None, "small", "large"]),
        ([rule("credits", action="credit")], [None]),
    ],
)
def test_a_ledger_follows_its_rule(rules, expected):
    policy = Policy(DEFAULT, tuple(rules))
    found = [ledger_of(current, policy, LEDGERS) for current in rules]
    assert [ledger and ledger.id for ledger in found] == expected


def test_the_smallest_sum_is_not_rounded_away():
    limited = rule("small", max_total={"amount": 500}, per="1h")
    full = Usage(1, {"amount": Decimal(500)})
    assert passed_limit(limited, full) is None
    assert passed_limit(limited, full + cost(limited, {"amount": 5e-324}))
