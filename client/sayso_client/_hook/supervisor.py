"""Runs the work of `sayso hook` in a second Python thread, so that the hook can always answer.

A coding agent runs its tool unapproved if the hook is late or is killed. So the main thread stays
free to notice the deadline or a signal, and to deny the call, even while the work is stuck.
"""

import select
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic
from types import FrameType
from typing import TypeVar

from sayso_client._results import SaysoError

T = TypeVar("T")

# Unless it is handled, each of these ends the process with an exit status that lets the tool run.
_SIGNALS = (
    "SIGINT",
    "SIGTERM",
    "SIGHUP",
    "SIGQUIT",
    "SIGBREAK",
    "SIGABRT",
    "SIGUSR1",
    "SIGUSR2",
    "SIGALRM",
    "SIGVTALRM",
    "SIGPROF",
    "SIGXCPU",
)
_CHECK_SECONDS = 0.1


class Late(SaysoError):
    """The deadline came before the work was done."""


class Stopped(SaysoError):
    """A signal came, or the agent is no longer there to be answered."""


class Supervisor:
    """A supervisor takes over the process's signals, and waits for one piece of work at a time."""

    def __init__(self) -> None:
        self._signal: int | None = None
        for name in _SIGNALS:
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._note_signal)

    def run(self, work: Callable[[], T], deadline: float) -> T:
        """Returns or raises what the work does, unless it must raise `Late` or `Stopped` first.

        `deadline` is a time by `time.monotonic`. Work that is given up on is left running.
        """
        future = _start(work)
        while True:
            wait([future], min(_CHECK_SECONDS, deadline - monotonic()))
            if self._signal:
                raise Stopped(f"The hook was stopped by {signal.Signals(self._signal).name}.")
            if _agent_has_gone():
                raise Stopped("The agent stopped waiting.")
            if future.done():
                return future.result()
            if monotonic() >= deadline:
                raise Late

    def finish(self, work: Callable[[], T], deadline: float) -> T:
        """Waits for work that is worth doing even after a signal, but only until the deadline."""
        return _start(work).result(deadline - monotonic())

    def _note_signal(self, number: int, _: FrameType | None) -> None:
        self._signal = number


def _start(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def _agent_has_gone() -> bool:
    """Returns whether the other end of standard output is closed."""
    if sys.platform == "win32":
        return False
    output = select.poll()
    # A mask of 0 is enough, since poll always reports errors and hang-ups.
    output.register(sys.stdout, 0)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in output.poll(0))
