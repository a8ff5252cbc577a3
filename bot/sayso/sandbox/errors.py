"""Defines how the sandbox, the local stand-in for Slack, refuses the bot or a person."""

from .json_values import Json


class ApiError(Exception):
    """The Web API answers with `ok: false`, the error `code` and the fields in `extra`."""

    def __init__(self, code: str, cause: str = "", **extra: Json) -> None:
        super().__init__(f"{code}: {cause}" if cause else code)
        self.code = code
        self.extra = extra
        if cause:
            self.extra["response_metadata"] = {"messages": [cause]}


class NotPossible(Exception):
    """Slack's client would not let a person do this, so nothing reaches the bot."""
