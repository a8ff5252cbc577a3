"""Issues trigger ids and response URLs in the sandbox, the local stand-in for Slack.

Slack sends these with a person's click or slash command. Each is a grant: it lets the bot open a
modal or reply, for a limited time and number of uses. The limits here are Slack's.
"""

import secrets
import time
from dataclasses import dataclass
from typing import ClassVar

from .errors import ApiError


@dataclass
class Grant:
    """A grant records the action for which a trigger id or a response URL was issued."""

    user: str
    channel: str = ""
    message_ts: str | None = None
    issued: float = 0
    """The time of issue, by `time.monotonic`."""
    uses: int = 0


class Grants:
    """A subclass says how long and how often a grant works, and gives Slack's error codes."""

    seconds: float
    max_uses: ClassVar[int]
    unknown: ClassVar[str]
    expired: ClassVar[str]
    used_up: ClassVar[str]

    def __init__(self) -> None:
        self._grants: dict[str, Grant] = {}

    def issue(self, user: str, channel: str = "", message_ts: str | None = None) -> str:
        key = secrets.token_hex(12)
        self._grants[key] = Grant(user, channel, message_ts, time.monotonic())
        return key

    def use(self, key: str) -> Grant:
        """Spends one use of the grant and returns it, or raises the error that Slack would give."""
        grant = self._grants.get(key)
        if not grant:
            raise ApiError(self.unknown)
        if grant.uses >= self.max_uses:
            raise ApiError(self.used_up)
        if time.monotonic() - grant.issued > self.seconds:
            raise ApiError(self.expired)
        grant.uses += 1
        return grant


class Triggers(Grants):
    """A trigger id lets the bot open one modal."""

    seconds = 3
    max_uses = 1
    unknown = "invalid_trigger_id"
    expired = "expired_trigger_id"
    used_up = "exchanged_trigger_id"


class ResponseUrls(Grants):
    """A response URL lets the bot answer a command or a click without a token."""

    seconds = 30 * 60
    max_uses = 5
    unknown = "invalid_token"
    expired = "expired_url"
    used_up = "used_url"
