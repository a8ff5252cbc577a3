"""Does the client's I/O, either with asyncio or by blocking.

The client's logic is written once, as coroutines that do all their I/O through an `AsyncIO` or a
`BlockingIO`. With the second, a coroutine never suspends, so `complete` can run it as an ordinary
call. httpx and asyncio are imported only when used, so that the `hook` command, which starts for
every tool call of a coding agent, need not load them.
"""

import ssl
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from sayso_client._results import SaysoError

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """A request is one attempt at an HTTP call."""

    method: str
    url: str
    content: bytes | None
    headers: dict[str, str] = field(repr=False)
    connect_seconds: float
    read_seconds: float


@dataclass(frozen=True)
class Response:
    """A response is what the client reads of an HTTP answer."""

    status: int
    content: bytes
    retry_after: str
    """The Retry-After header, or "" if there is none."""


class NoAnswer(Exception):
    """The request failed on its way, and may be tried again."""


@cache
def _certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


@contextmanager
def _for_httpx(request: Request) -> Iterator[dict[str, Any]]:
    """Gives the request as httpx's arguments, and translates httpx's errors."""
    import httpx

    try:
        yield {
            "method": request.method,
            "url": request.url,
            "content": request.content,
            "headers": request.headers,
            "timeout": httpx.Timeout(request.read_seconds, connect=request.connect_seconds),
        }
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.DecodingError) as error:
        raise SaysoError(f"{error} Check SAYSO_URL.") from error
    except httpx.TransportError as error:
        raise NoAnswer(repr(error)) from error


class AsyncIO:
    """Makes requests, sleeps and calls LangGraph on an event loop."""

    def __init__(self) -> None:
        # Each request has its own connection, so a client has nothing to close and belongs to no
        # thread or event loop. Only the certificates are slow to load.
        self._certificates = _certificates()

    async def request(self, request: Request) -> Response:
        import httpx

        with _for_httpx(request) as arguments:
            async with httpx.AsyncClient(verify=self._certificates) as http:
                answer = await http.request(**arguments)
        return Response(answer.status_code, answer.content, answer.headers.get("Retry-After", ""))

    async def sleep(self, seconds: float) -> None:
        import asyncio

        await asyncio.sleep(seconds)

    async def shield(self, work: Coroutine[Any, Any, T]) -> T:
        """Awaits the work, which goes on even if the calling task is cancelled.

        Cleaning up after a cancellation needs this, since anyio cancels again at every await.
        """
        import asyncio

        return await asyncio.shield(work)

    async def call(self, target: Any, method: str, *args: Any, **options: Any) -> Any:
        """Calls the async form of a graph's or a checkpointer's method: `ainvoke` for "invoke"."""
        return await getattr(target, f"a{method}")(*args, **options)

    async def checkpoints(self, saver: Any, config: Any, **options: Any) -> list[Any]:
        """Lists the checkpoints that `saver`, a LangGraph checkpointer, has for the config."""
        return [checkpoint async for checkpoint in saver.alist(config, **options)]


class BlockingIO(AsyncIO):
    """These methods block and never suspend, so `complete` needs no event loop."""

    async def request(self, request: Request) -> Response:
        import httpx

        with _for_httpx(request) as arguments, httpx.Client(verify=self._certificates) as http:
            answer = http.request(**arguments)
        return Response(answer.status_code, answer.content, answer.headers.get("Retry-After", ""))

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def shield(self, work: Coroutine[Any, Any, T]) -> T:
        return await work

    async def call(self, target: Any, method: str, *args: Any, **options: Any) -> Any:
        return getattr(target, method)(*args, **options)

    async def checkpoints(self, saver: Any, config: Any, **options: Any) -> list[Any]:
        return list(saver.list(config, **options))


def complete(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that uses only `BlockingIO`, and returns its result."""
    try:
        work.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise AssertionError("A blocking call was suspended.")
