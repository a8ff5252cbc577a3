"""An event loop for graphs alone, so that a node which blocks its loop cannot delay an ack."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from sayso.runners.hosted.workarounds import allow_subgraphs_without_checkpoints, record_interrupts

T = TypeVar("T")

_started: ContextVar[set[Future[Any]]] = ContextVar("started")


class _Threads(ThreadPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = super().submit(fn, *args, **kwargs)
        if (started := _started.get(None)) is not None:
            started.add(future)
            future.add_done_callback(started.discard)
        return future


class GraphLoop:
    def __init__(self) -> None:
        allow_subgraphs_without_checkpoints()
        record_interrupts()
        self._loop = asyncio.new_event_loop()
        # Sync nodes and savers share this pool. Its threads are made as needed, and asyncio's
        # default of a handful would queue a quick run behind slow ones.
        self._loop.set_default_executor(_Threads(1024, thread_name_prefix="node"))
        threading.Thread(target=self._run, name="graphs", daemon=True).start()

    async def call(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, self._loop))

    def _run(self) -> None:
        while True:
            with suppress(SystemExit):  # a node's sys.exit() fails its own run, not the others
                self._loop.run_forever()


@asynccontextmanager
async def wait_for_threads() -> AsyncIterator[None]:
    """On leaving, waits for the threads that were started inside.

    Cancelling a graph does not stop a sync node, and a retry must not run beside one.
    """
    started: set[Future[Any]] = set()
    token = _started.set(started)
    try:
        yield
    finally:
        _started.reset(token)
        await asyncio.gather(*map(asyncio.wrap_future, started.copy()), return_exceptions=True)
