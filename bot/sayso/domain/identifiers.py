"""Checks the ids that callers choose, and keeps the ids of different sources apart.

A source is a program that asks for approvals over HTTP. Two sources may choose the same id, so a
source with a token of its own has its ids stored behind its name.
"""

from typing import Annotated

from pydantic import StringConstraints

# A run's id: any text without control characters.
ThreadId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$"
    ),
]
# A Slack user's id, such as U0123ABCD.
UserId = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[UW][A-Z0-9_]{1,30}$")]
SourceName = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[\w./:-]{1,100}$")]

_SEPARATOR = "\x1f"  # no id and no source's name may hold it


def scoped_id(source: str, name: str) -> str:
    """Returns what a source's own id is stored as, which can collide with nobody else's."""
    return f"{source}{_SEPARATOR}{name}"


def public_id(stored: str) -> str:
    """Returns the id that the caller chose, without any source's name that `scoped_id` added."""
    return stored.rpartition(_SEPARATOR)[2]
