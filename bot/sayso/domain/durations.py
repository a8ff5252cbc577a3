"""Lengths of time, as people write and read them."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator

_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
_BY_LETTER = {unit[0]: seconds for unit, seconds in _UNITS.items()}
_LONGEST = timedelta(days=3650)


def parse(written: object) -> timedelta:
    """Reads a duration such as "30s", "15m", "1.5h" or "3d", or raises ValueError."""
    if isinstance(written, timedelta):
        return written
    match = re.fullmatch(r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*([dhms])\s*", str(written).lower())
    if not match:
        raise ValueError(f"{written!r} is not a duration such as 30s, 15m, 4h or 3d")
    number, letter = match.groups()
    length = timedelta(seconds=float(number) * _BY_LETTER[letter])
    if length > _LONGEST:
        raise ValueError(f"{written!r} is longer than {_LONGEST.days}d")
    return length


def format_duration(length: timedelta) -> str:
    """Returns the length in its largest whole unit, such as "3 days"."""
    seconds = max(0, int(length.total_seconds()))
    for unit, size in _UNITS.items():
        if seconds >= size:
            return count(seconds // size, unit)
    return count(0, "second")


def count(number: int, noun: str) -> str:
    """Returns a number with its noun, such as "1 gate" or "1,200 gates"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def _positive(written: object) -> timedelta:
    length = parse(written)
    if not length:
        raise ValueError("must be longer than 0s")
    return length


Duration = Annotated[timedelta, BeforeValidator(parse)]
PositiveDuration = Annotated[timedelta, BeforeValidator(_positive)]
