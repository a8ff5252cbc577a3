"""Keeps other web sites from sending requests to the sandbox, the local stand-in for Slack.

The sandbox has no login. Without this check, any site that is open in the developer's browser could
click Approve on a real graph's action.
"""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi.responses import PlainTextResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send


class SameSiteOnly:
    """This ASGI middleware checks the Origin and Host headers of every request."""

    def __init__(self, app: ASGIApp, url: str) -> None:
        self._app = app
        self._own_hostname = urlsplit(url).hostname

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._allows(Headers(scope=scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = "The sandbox answers only its own page, at the address it was started on."
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _allows(self, headers: Headers) -> bool:
        """Returns whether the request has no foreign Origin, and names this machine as its Host."""
        host = headers.get("host", "")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return False
        # Another site can point its own host name at this address (DNS rebinding). Its Origin then
        # matches its Host, so the host name must be checked too.
        try:
            name = urlsplit(f"//{host}").hostname
            return name in (self._own_hostname, "localhost") or ip_address(name or "").is_loopback
        except ValueError:
            return False
