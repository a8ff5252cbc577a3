"""Reads and writes the lines that the MCP relay passes between an MCP client and its server.

It uses blocking calls in Python threads, which add less delay to a message than an event loop does.
"""

import os
import queue
import select
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO


class Writer:
    """Writes lines to a pipe, and keeps each whole, whichever thread sends it.

    Once the pipe is closed at either end, lines are dropped with no error.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        start_thread(self._work)

    def write(self, line: bytes) -> None:
        """Blocks while the pipe is full, so that a slow reader slows the sender."""
        with self._lock, suppress(OSError, ValueError):
            descriptor = self._file.fileno()
            rest = memoryview(line)
            while rest:
                written = os.write(descriptor, rest)
                rest = rest[written:]

    def send(self, line: bytes) -> None:
        """Queues the line and returns at once, as the event loop needs."""
        self._jobs.put(lambda: self.write(line))

    def close(self) -> threading.Event:
        """Closes the pipe after the queued lines. The returned event is set when that is done."""
        closed = threading.Event()
        self._jobs.put(self._close)
        self._jobs.put(closed.set)
        return closed

    def _close(self) -> None:
        with self._lock, suppress(OSError):
            self._file.close()

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            job()


def start_thread(work: Callable[[], None]) -> None:
    """Starts a thread that does not keep the process alive, since it may be blocked on a pipe."""
    threading.Thread(target=work, daemon=True).start()


def lines(file: IO[bytes], limit: int) -> Iterator[bytes]:
    """Yields each line of the file.

    A line of more than `limit` bytes is cut to `limit + 1`, so that the caller can tell that it was
    too long. The rest of that line is read and thrown away.
    """
    while True:
        line = file.readline(limit + 1)
        if not line:
            return
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = file.readline(2**20)
        yield line


def has_hung_up(file: IO[bytes]) -> bool:
    """Returns whether the other end is closed, even if lines are still to be read."""
    poll = select.poll()
    poll.register(file, select.POLLIN)
    return any(events & select.POLLHUP for _, events in poll.poll(0))
