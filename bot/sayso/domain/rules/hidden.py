"""Finds the rules that can never apply, so that the author of a rules file can be warned.

The first rule that matches a gate applies. So a rule is hidden if an earlier one matches every gate
that it does: `above = { amount = 100 }` hides a later `above = { amount = 500 }`.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from sayso.domain.commands import parse_pattern
from sayso.domain.rules.approvers import REQUESTER
from sayso.domain.rules.case import same_action
from sayso.domain.rules.rule import Rule


def hidden_rules(rules: Sequence[Rule]) -> Iterator[str]:
    """Yields a warning for each rule that is certainly hidden.

    Some are missed, since two `when` conditions are compared only as text.
    """
    for index, rule in enumerate(rules):
        hiding = [earlier for earlier in rules[:index] if _hides(earlier, rule)]
        if hiding:
            yield (
                f'rule "{rule.name}": can never apply, because rule "{hiding[0].name}" comes '
                "first and matches all that it does. Put the narrower rule first"
            )


def _hides(earlier: Rule, later: Rule) -> bool:
    return (
        earlier.graph in (None, later.graph)
        and _covers_action(earlier, later)
        # A rule whose only approver is the requester skips the gates that have no requester.
        and (earlier.approvers != (REQUESTER,) or later.approvers == (REQUESTER,))
        and _covers_amounts(earlier, later)
        and _covers_condition(earlier, later)
        and _covers_commands(earlier, later)
    )


def _covers_action(earlier: Rule, later: Rule) -> bool:
    if earlier.action is None:
        return True
    return later.action is not None and same_action(earlier.action, later.action)


def _covers_amounts(earlier: Rule, later: Rule) -> bool:
    for name, limit in earlier.above.items():
        if not _is_at_least(later.above, name, limit):
            return False
    for name, limit in earlier.total_above.items():
        # One value over a limit puts the total over it too.
        by_value = _is_at_least(later.above, name, limit)
        by_total = _is_at_least(later.total_above, name, limit)
        if not (by_value or by_total):
            return False
    return True


def _is_at_least(limits: Mapping[str, Decimal], name: str, limit: Decimal) -> bool:
    return name in limits and limits[name] >= limit


def _covers_condition(earlier: Rule, later: Rule) -> bool:
    if earlier.when is None or earlier.when.strip() == "true":
        return True
    # If the condition cannot be evaluated, a rule that approves is skipped, while a rule that asks
    # or rejects applies. So the later rule still gets those gates.
    gets_doubts = earlier.decide == "approve" and later.decide != "approve"
    return earlier.when == later.when and not gets_doubts


def _covers_commands(earlier: Rule, later: Rule) -> bool:
    """Returns whether `earlier` allows every shell command that `later` does."""
    if not earlier.commands:
        return True
    wider = [parse_pattern(pattern) for pattern in earlier.commands]
    narrower = [parse_pattern(pattern) for pattern in later.commands or ()]
    for narrow in narrower:
        if not any(wide.covers(narrow) for wide in wider):
            return False
    return bool(narrower)
