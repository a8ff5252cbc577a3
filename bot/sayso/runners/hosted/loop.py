"""Event loops for graphs alone, so that a node which blocks its loop cannot delay an ack."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from sayso.errors import RetryLater
from sayso.runners.hosted import workarounds

T = TypeVar("T")

_BLOCKED_SECONDS = 1
_TICK_SECONDS = 0.25
_LATE_SECONDS, _LATE_TICKS = 0.1, 3

_started: ContextVar[set[Future[Any]]] = ContextVar("started")


class _Threads(ThreadPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = super().submit(fn, *args, **kwargs)
        if (started := _started.get(None)) is not None:
            started.add(future)
            future.add_done_callback(started.discard)
        return future


class _Loop:
    def __init__(self, threads: _Threads) -> None:
        self.loop = asyncio.new_event_loop()
        self.loop.set_default_executor(threads)
        self._ticked_at, self._worked, self._late_ticks = time.monotonic(), time.process_time(), 0
        self._tick()
        threading.Thread(target=self._run, name="graphs", daemon=True).start()

    @property
    def is_blocked(self) -> bool:
        """Returns True after one long blocking call, or during a series of short ones."""
        is_silent = time.monotonic() - self._ticked_at > _BLOCKED_SECONDS
        return is_silent or self._late_ticks >= _LATE_TICKS

    def _tick(self) -> None:
        now, worked = time.monotonic(), time.process_time()
        # Time in which the process was busy does not count, since another loop would be no faster.
        late_by = (now - self._ticked_at) - (worked - self._worked) - _TICK_SECONDS
        self._late_ticks = self._late_ticks + 1 if late_by > _LATE_SECONDS else 0
        self._ticked_at, self._worked = now, worked
        self.loop.call_later(_TICK_SECONDS, self._tick)

    def _run(self) -> None:
        while True:
            with suppress(BaseException):  # a node's sys.exit() fails its own run, not the others
                self.loop.run_forever()


class GraphLoops:
    """Graphs share one loop, since the async clients that they keep work only on one.

    Another is used only while a node blocks that one.
    """

    def __init__(self) -> None:
        workarounds.allow_subgraphs_without_checkpoints()
        workarounds.record_interrupts()
        workarounds.record_drains()
        workarounds.let_answered_tasks_finish()
        # Sync nodes and savers share this pool. Its threads are made as needed, and asyncio's
        # default of a handful would queue a quick run behind slow ones.
        self._threads = _Threads(1024, thread_name_prefix="node")
        self._loops = [_Loop(self._threads)]

    async def call(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Returns, even if it is cancelled, only once the work and its threads have ended.

        Cancelling a graph does not stop a sync node, and a retry must not run beside one.
        """
        started: set[Future[Any]] = set()
        result: Future[T] = Future()
        task, loop = await self._start(partial(_begin, work, started, result))
        try:
            return await asyncio.shield(asyncio.wrap_future(result))
        except asyncio.CancelledError:
            loop.call_soon_threadsafe(task.cancel)
            raise
        finally:
            while left := [each for each in (result, *started.copy()) if not each.done()]:
                await asyncio.wait(list(map(asyncio.wrap_future, left)))

    async def _start(
        self, begin: Callable[[], asyncio.Task[T]]
    ) -> tuple[asyncio.Task[T], asyncio.AbstractEventLoop]:
        """Offers the work to each loop in turn, until one that is not blocked has begun it."""
        while True:
            if not (free := [each for each in self._loops if not each.is_blocked]):
                self._loops += (free := [_Loop(self._threads)])
            offer: Future[asyncio.Task[T]] = Future()
            free[0].loop.call_soon_threadsafe(_accept, offer, begin)
            taken = asyncio.wrap_future(offer)
            while not (await asyncio.wait([taken], timeout=0.1))[0]:
                if free[0].is_blocked and offer.cancel():
                    break
            else:
                return taken.result(), free[0].loop


def _accept(offer: Future[asyncio.Task[T]], begin: Callable[[], asyncio.Task[T]]) -> None:
    if offer.set_running_or_notify_cancel():
        offer.set_result(begin())


def _begin(
    work: Callable[[], Coroutine[Any, Any, T]], started: set[Future[Any]], result: Future[T]
) -> asyncio.Task[T]:
    def deliver(task: asyncio.Task[T]) -> None:
        # A node that cancels every task on the loop can cancel this one before its first line.
        try:
            result.set_result(task.result())
        except asyncio.CancelledError:
            result.set_exception(RetryLater())
        except Exception as error:
            result.set_exception(error)

    _started.set(started)
    result.set_running_or_notify_cancel()
    task = asyncio.create_task(work())
    task.add_done_callback(deliver)
    return task
