"""Runs graphs away from the server's event loop, so that they cannot delay its answers to Slack.

An async node that calls `time.sleep` or `requests.get` stops everything else on its event loop. The
graphs' loop therefore runs in its own thread, and has a timer that ticks four times a second. A
loop whose ticks stop, or keep coming late, counts as blocked, and new work goes to another loop.
"""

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
_LATE_SECONDS = 0.1
_LATE_TICKS = 3

_thread_jobs: ContextVar[set[Future[Any]]] = ContextVar("thread_jobs")
"""The unfinished jobs that the current `GraphLoops.call` has given to the pool of threads."""


class _Threads(ThreadPoolExecutor):
    """A pool of threads that notes each job in `_thread_jobs`, so that it can be waited for."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = super().submit(fn, *args, **kwargs)
        thread_jobs = _thread_jobs.get(None)
        if thread_jobs is not None:
            thread_jobs.add(future)
            future.add_done_callback(thread_jobs.discard)
        return future


class _Loop:
    """Runs one event loop in a thread, and knows whether that loop is blocked."""

    def __init__(self, threads: _Threads) -> None:
        self.loop = asyncio.new_event_loop()
        self.loop.set_default_executor(threads)
        self._ticked_at = time.monotonic()
        self._cpu_at_tick = time.process_time()
        self._late_ticks = 0
        self._tick()
        threading.Thread(target=self._run, name="graphs", daemon=True).start()

    @property
    def is_blocked(self) -> bool:
        """Returns True after one long blocking call, or during a series of short ones."""
        is_silent = time.monotonic() - self._ticked_at > _BLOCKED_SECONDS
        return is_silent or self._late_ticks >= _LATE_TICKS

    async def offer(self, begin: Callable[[], asyncio.Task[T]]) -> asyncio.Task[T] | None:
        """Calls `begin` on this loop, and returns the task that it starts.

        Returns None if the loop is found to be blocked first. `begin` is then never called.
        """
        request: Future[asyncio.Task[T]] = Future()
        self.loop.call_soon_threadsafe(_accept, request, begin)
        accepted = asyncio.wrap_future(request)
        while True:
            done, _ = await asyncio.wait([accepted], timeout=0.1)
            if done:
                return accepted.result()
            if self.is_blocked and request.cancel():
                return None

    def _tick(self) -> None:
        now = time.monotonic()
        cpu = time.process_time()
        # Time in which the process was busy does not count, since another loop would be no faster.
        idle_seconds = (now - self._ticked_at) - (cpu - self._cpu_at_tick)
        if idle_seconds - _TICK_SECONDS > _LATE_SECONDS:
            self._late_ticks += 1
        else:
            self._late_ticks = 0
        self._ticked_at = now
        self._cpu_at_tick = cpu
        self.loop.call_later(_TICK_SECONDS, self._tick)

    def _run(self) -> None:
        while True:
            with suppress(BaseException):  # a node's sys.exit() fails its own run, not the others
                self.loop.run_forever()


class GraphLoops:
    """Runs work on the graphs' loops.

    Graphs share one loop, because an async client that a graph keeps between runs is bound to the
    loop on which it was first used. Another loop is used only while a node blocks the first.
    """

    def __init__(self) -> None:
        # These patch LangGraph for the whole process, which must happen before any graph runs.
        workarounds.allow_subgraphs_without_checkpoints()
        workarounds.record_interrupts()
        workarounds.record_drains()
        workarounds.let_answered_tasks_finish()
        # Sync nodes and checkpointers share this pool. Its threads are made as needed, and
        # asyncio's default of a handful would queue a quick run behind slow ones.
        self._threads = _Threads(1024, thread_name_prefix="node")
        self._loops = [_Loop(self._threads)]

    async def call(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Runs the work on a loop for graphs, and returns its result.

        If this call is cancelled, it still waits for the work and its threads to end. Cancelling a
        graph does not stop a sync node, and a retry must not run beside one.

        The work must catch what is not an `Exception`, such as a node's `SystemExit`.
        """
        thread_jobs: set[Future[Any]] = set()
        result: Future[T] = Future()
        starting = asyncio.create_task(self._start(partial(_begin, work, thread_jobs, result)))
        try:
            await asyncio.shield(starting)
            return await asyncio.shield(asyncio.wrap_future(result))
        except asyncio.CancelledError:
            task, loop = await starting
            loop.call_soon_threadsafe(task.cancel)
            raise
        finally:
            await _wait_for_all(result, thread_jobs)

    async def _start(
        self, begin: Callable[[], asyncio.Task[T]]
    ) -> tuple[asyncio.Task[T], asyncio.AbstractEventLoop]:
        """Offers the work to each loop in turn, until one that is not blocked has begun it."""
        while True:
            loop = self._free_loop()
            task = await loop.offer(begin)
            if task is not None:
                return task, loop.loop

    def _free_loop(self) -> _Loop:
        for loop in self._loops:
            if not loop.is_blocked:
                return loop
        new_loop = _Loop(self._threads)
        self._loops.append(new_loop)
        return new_loop


async def _wait_for_all(result: Future[T], thread_jobs: set[Future[Any]]) -> None:
    """Waits for the work and its threads' jobs, including those that start meanwhile."""
    while True:
        unfinished = [future for future in (result, *thread_jobs.copy()) if not future.done()]
        if not unfinished:
            return
        await asyncio.wait([asyncio.wrap_future(future) for future in unfinished])


def _accept(request: Future[asyncio.Task[T]], begin: Callable[[], asyncio.Task[T]]) -> None:
    """Runs on the graphs' loop, and begins the work unless the request has been cancelled."""
    if request.set_running_or_notify_cancel():
        request.set_result(begin())


def _begin(
    work: Callable[[], Coroutine[Any, Any, T]], thread_jobs: set[Future[Any]], result: Future[T]
) -> asyncio.Task[T]:
    """Runs on the graphs' loop. It starts the work as a task, whose end it passes to `result`."""

    def deliver(task: asyncio.Task[T]) -> None:
        try:
            result.set_result(task.result())
        except asyncio.CancelledError:
            # Another run's node may have cancelled every task on the loop. That is not this run's
            # failure, so its job is tried again.
            result.set_exception(RetryLater())
        except Exception as error:
            result.set_exception(error)

    _thread_jobs.set(thread_jobs)
    result.set_running_or_notify_cancel()
    task = asyncio.create_task(work())
    task.add_done_callback(deliver)  # it is called even if the task is cancelled before it starts
    return task
