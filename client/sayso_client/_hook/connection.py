"""Reaches Sayso through the standard library.

A hook starts twice for every tool call, and loading httpx would take most of its time.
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
    # Anything on standard error would become part of a denial's reason.
    return Api(_UrllibIO(), server.url, server.token, on_outage=lambda: None)


class _UrllibIO(BlockingIO):
    """As httpx does, it uses the environment's proxy and certificates, and follows no redirect."""

    def __init__(self) -> None:
        """Loads no certificates, which plain HTTP does not need."""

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
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    if scheme == "https":
        opener.add_handler(urllib.request.HTTPSHandler(context=_certificates()))
    return opener


def _certificates() -> ssl.SSLContext:
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return ssl.create_default_context()
    import certifi  # it comes with httpx, and some builds of Python have no certificates

    return ssl.create_default_context(cafile=certifi.where())
