"""Lengths of time, as people write and read them."""

import re
from datetime import timedelta
from typing import Annotated, Any

from pydantic import BeforeValidator

_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
_BY_LETTER = {unit[0]: seconds for unit, seconds in _UNITS.items()}
_LONGEST = timedelta(days=3650)


def parse(written: Any) -> timedelta:
    if isinstance(written, timedelta):
        return written
    match = re.fullmatch(r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*([dhms])\s*", str(written).lower())
    if not match:
        raise ValueError(f"{written!r} is not a duration such as 30s, 15m, 4h or 3d")
    length = timedelta(seconds=float(match[1]) * _BY_LETTER[match[2]])
    if length > _LONGEST:
        raise ValueError(f"{written!r} is longer than {_LONGEST.days}d")
    return length


def format_duration(length: timedelta) -> str:
    """Returns the length in its largest whole unit, such as "3 days"."""
    seconds = max(0, int(length.total_seconds()))
    unit = next((unit for unit, size in _UNITS.items() if seconds >= size), "second")
    return count(seconds // _UNITS[unit], unit)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _positive(written: Any) -> timedelta:
    if not (length := parse(written)):
        raise ValueError("must be longer than 0s")
    return length


Duration = Annotated[timedelta, BeforeValidator(parse)]
PositiveDuration = Annotated[timedelta, BeforeValidator(_positive)]
