"""Injects errors and delays into Web API calls, for tests."""

from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from .json_values import json_response


@dataclass
class Fault:
    """With no error, status or `hang_up`, a fault only delays the call."""

    method: str
    """A Web API method, "response_url", or "*" for all of them."""
    error: str | None = None
    status: int = 200
    retry_after: int | None = None
    times: int | None = 1
    """The number of calls that it still applies to. None means all of them."""
    channel: str | None = None
    after_effect: bool = False
    """The call takes effect first, as when only Slack's answer is lost."""
    delay: float = 0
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
