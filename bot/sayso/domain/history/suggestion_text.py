"""Writes suggested rules as TOML that a person can review and add to the rules file.

A suggestion (see `suggestions.py`) is a rule that approves what people have always approved. The
comments above each rule say how many verdicts support it, and what those verdicts do not prove.
"""

import math
import textwrap
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from sayso.domain.durations import count
from sayso.domain.history.literals import quoted, toml_key, visible
from sayso.domain.history.regions import MIN_SUPPORT
from sayso.domain.history.suggestions import Suggestion
from sayso.domain.rules import Policy, Rule
from sayso.domain.values import Json, shorten

SPOT_CHECK = 0.1
"""The share of a suggested rule's approvals that get a card anyway."""

_KEYS_OF_CARD = (
    "channel",
    "approvers",
    "remind_after",
    "escalate_after",
    "escalate_to",
    "expire_after",
    "at_most_once",
)
"""The keys that are copied from the gates' present rule, for the gates that still get a card."""
_NONE = (
    f"There is no rule to suggest. One needs {MIN_SUPPORT} gates of one action, with like "
    "arguments, that one person's click approved and no rule approves yet, and no such gate that "
    "was rejected or edited."
)
_HEADING = (
    "Suggested from the verdicts that people gave. Nothing has been changed. Read each rule, try "
    "it with `sayso rules replay FILE`, and add it to your rules file if you agree."
)


def as_toml(suggestions: Sequence[Suggestion], policy: Policy, undeclared: Collection[str]) -> str:
    """Returns the suggestions as text that can be added to a rules file.

    `undeclared` names the sources (programs that ask over HTTP) that have no `[source.NAME]` table
    in the rules file. A rule for such a source needs that table, so an empty one is written too.
    """
    offered = [suggestion for suggestion in suggestions if not suggestion.blocked_by]
    sections = [_comment(_HEADING if suggestions else _NONE)]
    names = {rule.name for rule in policy.rules}
    for suggestion in offered:
        name = _unused_name(suggestion, names)
        names.add(name)
        comments = [_comment(paragraph) for paragraph in _evidence(suggestion, policy)]
        keys = [f"{key} = {_toml(value)}" for key, value in _keys(name, suggestion, policy).items()]
        sections.append("\n".join([*comments, "[[rule]]", *keys]))
    for suggestion in suggestions:
        if suggestion.blocked_by:
            sections.append(_comment(_why_left_out(suggestion, suggestion.blocked_by)))
    for graph in sorted({str(suggestion.rule.graph) for suggestion in offered}):
        if graph in undeclared:
            sections.append(f"[source.{toml_key(graph)}]")
    return "\n\n".join(sections) + "\n"


def _why_left_out(suggestion: Suggestion, blocked_by: Rule) -> str:
    return (
        f"{suggestion.support:,} verdicts support a rule for {suggestion.rule.action}. It "
        f'is left out, because it could take gates from "{blocked_by.name}", '
        "which needs several people or rejects."
    )


def _unused_name(suggestion: Suggestion, taken: Collection[str]) -> str:
    plain = f"routine {shorten(visible(suggestion.rule.name.strip()), 80)}"
    name = plain
    number = 1
    while name in taken:
        number += 1
        name = f"{plain} {number}"
    return name


def _keys(name: str, suggestion: Suggestion, policy: Policy) -> dict[str, Json]:
    """Returns the keys of the `[[rule]]` table. Its limits are those of the busiest day."""
    rule = suggestion.rule
    busiest = {argument: max(by_day.values()) for argument, by_day in suggestion.sums.items()}
    keys: dict[str, Json] = {
        "name": name,
        "graph": rule.graph,
        "action": rule.action,
        "when": rule.when,
        "commands": rule.commands,
        "decide": rule.decide,
        "max_total": {argument: total for argument, total in busiest.items() if total},
        "max_count": max(suggestion.counts.values()),
        "per": "24h",
        "spot_check": SPOT_CHECK,
    }
    for key in _KEYS_OF_CARD:
        if getattr(suggestion.replaces, key) != getattr(policy.default, key):
            keys[key] = getattr(suggestion.replaces, key)
    return {key: value for key, value in keys.items() if value or key == "graph"}


def _evidence(suggestion: Suggestion, policy: Policy) -> Iterator[str]:
    """Yields the paragraphs of the comment above a suggested rule."""
    first = min(suggestion.counts)
    last = max(suggestion.counts)
    period = f"on {first}" if first == last else f"from {first} to {last}"
    people = "1 person" if len(suggestion.people) == 1 else f"{len(suggestion.people):,} people"
    yield (
        f"{people} approved {suggestion.support:,} such gates {period}, and nobody rejected or "
        "edited one. The limits are those of the busiest day."
    )
    if suggestion.contrary_elsewhere:
        yield (
            f"The rule was drawn to leave out {count(suggestion.contrary_elsewhere, 'gate')} of "
            "this action that got a no or an edit, or that one person's yes could not pass."
        )
    # If people refused this share of such gates, this many approvals in a row would have a 5%
    # chance. Any larger share is ruled out.
    share = 1 - 0.05 ** (1 / suggestion.support)
    yield (
        f"That many verdicts cannot rule out that people would refuse 1 such gate in "
        f"{math.floor(1 / share):,} (at 95% confidence). Nor do they show that anyone read the "
        "cards, or that later gates will be like these."
    )
    if suggestion.unbounded:
        yield f"It approves ANY value of: {', '.join(suggestion.unbounded)}."
    if suggestion.replaces is not policy.default:
        yield f'Put it just above the rule "{suggestion.replaces.name}", which has these gates now.'
    elif policy.rules:
        yield "Put it below your other rules."


def _comment(text: str) -> str:
    return textwrap.fill(visible(text), 100, initial_indent="# ", subsequent_indent="# ")


def _toml(value: Json) -> str:
    match value:
        case str():
            return quoted(value, '"')
        case bool():
            return str(value).lower()
        case timedelta():
            seconds = f"{value.total_seconds():f}".rstrip("0").rstrip(".")
            return f'"{seconds}s"'
        case tuple():
            return f"[{', '.join(map(_toml, value))}]"
        case dict():
            pairs = [f"{toml_key(key)} = {_toml(part)}" for key, part in value.items()]
            return f"{{ {', '.join(pairs)} }}"
        case Decimal():
            return f"{value:f}"
        case _:
            return str(value)
