"""Lets a test make Web API calls fail or lag in the sandbox, the local stand-in for Slack.

A test adds a `Fault` to `WebApi.faults`. For example, `Fault("chat.update", status=500, times=2)`
fails the bot's next two updates.
"""

from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from .json_values import json_response


@dataclass
class Fault:
    """A fault says which calls go wrong, and how.

    With no `error`, `status`, `retry_after` or `hang_up`, it only delays the call.
    """

    method: str
    """A Web API method, "response_url", or "*" for all of them."""
    error: str | None = None
    """The error code that Slack would give, such as "channel_not_found"."""
    status: int = 200
    retry_after: int | None = None
    """Makes the fault a rate limit, which tells the bot to wait this many seconds."""
    times: int | None = 1
    """The number of calls that it still applies to. None means all of them."""
    channel: str | None = None
    """If this is set, only calls about this channel are affected."""
    after_effect: bool = False
    """The call takes effect first, as when only Slack's answer is lost."""
    delay: float = 0
    """The seconds to wait before answering."""
    hang_up: Callable[[Request], None] | None = None
    """Closes the request's connection. The test supplies it, since an ASGI app cannot do so."""

    def consume(self, method: str, channel: object) -> bool:
        """Returns whether the fault applies to this call, and if so uses up one of `times`."""
        if self.times == 0 or self.method not in ("*", method):
            return False
        if self.channel not in (None, channel):
            return False
        if self.times:
            self.times -= 1
        return True

    @property
    def failure(self) -> str | None:
        """Returns the error code of the failed call, or None if the fault is only a delay."""
        if self.hang_up:
            return "connection_lost"
        if self.error:
            return self.error
        if self._is_rate_limit:
            return "ratelimited"
        if self.status != 200:
            return f"http_{self.status}"
        return None

    def answer(self, request: Request) -> Response:
        """Returns the failed response as Slack gives it: a 429, an HTML error page, or JSON."""
        if self.hang_up:
            self.hang_up(request)
        body = {"ok": False, "error": self.failure}
        if self._is_rate_limit:
            seconds = 1 if self.retry_after is None else self.retry_after
            return json_response(body, 429, {"Retry-After": str(seconds)})
        if self.status >= 500 and not self.error:
            return HTMLResponse("<html><body><h1>Server Error</h1></body></html>", self.status)
        return json_response(body, self.status)

    @property
    def _is_rate_limit(self) -> bool:
        return self.status == 429 or self.retry_after is not None or self.error == "ratelimited"
