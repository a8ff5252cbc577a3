"""The ids that callers choose: how they are checked, and how a source's own ids are stored."""

from typing import Annotated

from pydantic import StringConstraints

ThreadId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$"
    ),
]
UserId = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[UW][A-Z0-9_]{1,30}$")]
SourceName = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[\w./:-]{1,100}$")]

_SEPARATOR = "\x1f"  # no id and no source's name may hold it


def scoped_id(source: str, name: str) -> str:
    """Returns what a source's own id is stored as, which can collide with nobody else's."""
    return f"{source}{_SEPARATOR}{name}"


def public_id(stored: str) -> str:
    """Returns the id that its caller chose."""
    return stored.rpartition(_SEPARATOR)[2]
