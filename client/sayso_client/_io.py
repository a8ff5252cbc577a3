"""The logic is written once, as coroutines that do all their I/O through one of these classes."""

import asyncio
import ssl
import time
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

import httpx

T = TypeVar("T")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class AsyncIO:
    def __init__(self) -> None:
        # Each request has its own connection, so a client has nothing to close and belongs to no
        # thread or event loop. Only the certificates are slow to load.
        self._certificates = _certificates()

    async def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        async with httpx.AsyncClient(verify=self._certificates) as http:
            return await http.request(method, url, **options)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def shield(self, work: Coroutine[Any, Any, T]) -> T:
        """Lets the work go on if the task is cancelled again, as anyio does at every await."""
        return await asyncio.shield(work)

    async def call(self, target: Any, method: str, *args: Any, **options: Any) -> Any:
        """Calls a LangGraph method, whose async form has an `a` before its name."""
        return await getattr(target, f"a{method}")(*args, **options)

    async def checkpoints(self, saver: Any, config: Any, **options: Any) -> list[Any]:
        return [each async for each in saver.alist(config, **options)]


class BlockingIO(AsyncIO):
    """These methods block and never suspend, so `complete` needs no event loop."""

    async def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        with httpx.Client(verify=self._certificates) as http:
            return http.request(method, url, **options)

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
