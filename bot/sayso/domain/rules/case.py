"""Defines a `Case`, which is what rules see of a gate, and how its names and numbers are read."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from sayso.domain.values import Json, JsonObject

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
"""Matches "120" and "-0.5", but not "1,200", "$5" or "1e3"."""
_LONGEST_NUMBER = 100
"""The most characters in a value that is read as a number."""

OtherGates = Callable[[str], Decimal | None]
"""Given an argument's name, returns its total over the run's other gates of the same action.

It returns None if one of those gates has no readable number there.
"""


class Case(NamedTuple):
    """A case is all that rules are matched against."""

    graph: str
    action: str | None = None
    variants: Sequence[JsonObject] = ({},)
    """Versions of the arguments. A rule that approves must match all, and another rule any.

    They differ when a form's field has the name of one of the action's arguments. There is then a
    version with each value.
    """
    others: OtherGates = lambda _: Decimal(0)
    """The totals that a rule's `total_above` adds this gate's values to."""
    requested_by: str | None = None
    masked: bool = False
    """Whether the variants may have masks in place of values, as a stored gate's do."""
    known: Mapping[str, bool | str] = {}
    """What each rule's `when` and `commands` gave before masking, by `Rule.result_key`.

    A string is the reason why the rule could not be checked. These results are used for the first
    variant, and for any other that is equal to it.
    """
    beside: JsonObject = {}  # noqa: RUF012
    """The payload's keys outside its action, which `when` and `commands` see as arguments.

    A real argument of the same name comes first.
    """


def action_key(action: str | None) -> str:
    """Returns an action's name in the form in which names are compared."""
    return (action or "").strip().casefold()


def same_action(first: str | None, second: str | None) -> bool:
    return action_key(first) == action_key(second)


def as_number(value: Json) -> Decimal | None:
    """Returns a finite number, or text such as "120.50", as a Decimal, and anything else as
    None."""
    text = str(value).strip()
    is_number = type(value) in (int, float) or _PLAIN_NUMBER.fullmatch(text)
    if not is_number or len(text) > _LONGEST_NUMBER:
        return None
    number = Decimal(text)
    return number if number.is_finite() else None
