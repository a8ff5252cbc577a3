"""The ids that callers choose, as pydantic checks them."""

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
