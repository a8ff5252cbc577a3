"""What rules are matched against, and how its names and numbers are read."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from sayso.domain.values import Json, JsonObject

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_LONGEST_NUMBER = 100

OtherGates = Callable[[str], Decimal | None]
"""Gives an argument's sum over the run's other gates of an action, or None if it is unreadable."""


class Case(NamedTuple):
    """A case is all that rules are matched against."""

    graph: str
    action: str | None = None
    variants: Sequence[JsonObject] = ({},)
    """Versions of the arguments. A rule that approves must match all, and another rule any."""
    others: OtherGates = lambda _: Decimal(0)
    requested_by: str | None = None
    masked: bool = False
    """Whether the variants may have masks in place of values, as a stored gate's do."""
    known: Mapping[str, bool | str] = {}
    """What conditions gave before the arguments were masked. See `Policy.results`.

    These results are used for the first variant, and for any other that is equal to it.
    """
    beside: JsonObject = {}  # noqa: RUF012
    """The payload's own keys. `when` and `commands` see them, unless an argument has the name."""


def action_key(action: str | None) -> str:
    """Returns an action's name in the form in which names are compared."""
    return (action or "").strip().casefold()


def same_action(first: str | None, second: str | None) -> bool:
    return action_key(first) == action_key(second)


def as_number(value: Json) -> Decimal | None:
    """Returns the value if it is plainly a finite number, or the text of one."""
    text = str(value).strip()
    is_number = type(value) in (int, float) or _PLAIN_NUMBER.fullmatch(text)
    if not is_number or len(text) > _LONGEST_NUMBER:
        return None
    number = Decimal(text)
    return number if number.is_finite() else None
