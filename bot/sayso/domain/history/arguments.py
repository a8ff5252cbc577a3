"""Chooses how a suggested rule bounds each argument: by a range, by its values, or not at all.

A suggested rule approves gates like those that people have always approved. For a refund, it might
bound `amount` by the range 1 to 20 and `currency` by the value "USD", and allow any `order_id`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, Self

from sayso.domain import commands
from sayso.domain.credentials import snake_case
from sayso.domain.history.literals import cel_value
from sayso.domain.rules import as_number
from sayso.domain.values import Json, to_text

MAX_VALUES = 5
"""The most values that a suggested rule lists for one argument."""
COMMAND = "command"
"""The argument that holds a shell command. A rule bounds it with `commands`, and not `when`."""
Bound = Literal["range", "values", "none"]

_LONGEST_VALUE = 120
"""The most characters in a value that is written into a rule."""
# These match whole words of an argument's name in snake case: `order_id` identifies something,
# `total_cents` is an amount, `currency` is a unit, and `shell_command` is a program.
_IDENTIFIES = re.compile(r"(^|_)(id|number|order|ticket|invoice|ref|reference)$")
_AMOUNT = re.compile(r"(^|_)(amount|price|total|cost|sum|cents|usd|eur|quantity)($|_)")
_UNIT = re.compile(r"(^|_)(currency|ccy|units?)($|_)")
_PROGRAM = re.compile(r"(^|_)(command|cmd|sql|script|code|statement)$")
_DATABASE = re.compile(r"sql|database|(^|_)db($|_)")
"""Matches an action, such as `run_sql`, whose `query` is a program and not words to search for."""


class Value(NamedTuple):
    """A value summarises one argument of one gate, and stays small even if that is large."""

    literal: str | None
    """The argument in CEL, the language of a rule's `when`, or None if it is too long."""
    number: Decimal | None
    is_text: bool
    is_nested: bool
    pattern: str | None
    """The argument as a pattern for a rule's `commands`, if it is one literal shell command."""

    @classmethod
    def of(cls, name: str, value: Json) -> Self:
        is_short = len(to_text(value)) <= _LONGEST_VALUE
        is_pattern = is_short and name == COMMAND and len(commands.split(value)) == 1
        return cls(
            literal=cel_value(value) if is_short else None,
            number=as_number(value),
            is_text=isinstance(value, str),
            is_nested=isinstance(value, dict | list),
            pattern=value if is_pattern else None,
        )


def bound_for(action: str, name: str, values: Sequence[Value]) -> Bound:
    """Returns how to bound the argument `name`, given its values in the approved gates.

    - "range" if at least half are numbers, unless the name is that of an identifier.
    - "values" if it is an amount, a unit or a program, if any value is a list or a dict, or if a
      few values make up at least half.
    - "none" otherwise, as for an id or a text that is seldom the same twice.
    """
    words = snake_case(name)
    half = len(values) / 2
    numbers = [value for value in values if value.number is not None]
    if len(numbers) >= half and not _IDENTIFIES.search(words):
        return "range"
    counts = Counter(value.literal for value in values if value.literal)
    repeated = sum(number for _, number in counts.most_common(MAX_VALUES))
    is_program = _PROGRAM.search(words) or (words == "query" and _DATABASE.search(action.lower()))
    must_be_bounded = is_amount(name) or is_unit(name) or is_program
    if must_be_bounded or repeated >= half or any(value.is_nested for value in values):
        return "values"
    return "none"


def is_amount(name: str) -> bool:
    return bool(_AMOUNT.search(snake_case(name)))


def is_unit(name: str) -> bool:
    return bool(_UNIT.search(snake_case(name)))
