from typing import Any


class ApiError(Exception):
    """The Web API answers with `ok: false`, the error `code` and the fields in `extra`."""

    def __init__(self, code: str, cause: str = "", **extra: Any) -> None:
        super().__init__(f"{code}: {cause}" if cause else code)
        self.code = code
        self.extra = extra | ({"response_metadata": {"messages": [cause]}} if cause else {})


class NotPossible(Exception):
    """Slack's client would not let a person do this, so nothing reaches the bot."""
