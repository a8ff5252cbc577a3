"""Connects `sayso hook` to the Sayso server through urllib, where other commands use httpx.

A coding agent starts the hook twice for every tool call, and loading httpx would take most of the
hook's time.
"""

import os
import ssl
import urllib.request
from http.client import HTTPException, InvalidURL

from sayso_client._api import Api
from sayso_client._io import BlockingIO, NoAnswer, Request, Response
from sayso_client._options import read_server
from sayso_client._results import SaysoError


def connect() -> Api:
    server = read_server()
    if not server.url.lower().startswith(("http://", "https://")):
        raise SaysoError("SAYSO_URL must start with http:// or https://.")
    # `on_outage` silences the warning that `Api` would log. The agent takes all of standard error
    # as the reason for a denial.
    return Api(_UrllibIO(), server.url, server.token, on_outage=lambda: None)


class _UrllibIO(BlockingIO):
    """Sends requests with urllib, in the way that httpx would.

    It uses the environment's proxy and certificates, and follows no redirect.
    """

    def __init__(self) -> None:
        """Skips the base class's loading of certificates, which would import httpx."""

    async def request(self, request: Request) -> Response:
        try:
            sent = urllib.request.Request(
                request.url, request.content, request.headers, method=request.method
            )
            sent.add_header("User-Agent", "sayso-client")  # some firewalls refuse urllib's
            with _opener(sent.type).open(sent, timeout=request.read_seconds) as answer:
                return Response(answer.status, answer.read(), answer.headers.get("Retry-After", ""))
        except (InvalidURL, ValueError) as error:
            raise SaysoError("SAYSO_URL is not a valid address.") from error
        except (OSError, HTTPException) as error:
            raise NoAnswer(repr(error)) from error


def _opener(scheme: str) -> urllib.request.OpenerDirector:
    """Returns an opener that, unlike urllib's own, follows no redirect and raises for no status."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    if scheme == "https":
        opener.add_handler(urllib.request.HTTPSHandler(context=_certificates()))
    return opener


def _certificates() -> ssl.SSLContext:
    """Trusts the certificates that the environment names, or else those of certifi."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return ssl.create_default_context()
    import certifi  # it comes with httpx, and some builds of Python have no certificates

    return ssl.create_default_context(cafile=certifi.where())
