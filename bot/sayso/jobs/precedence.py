"""Lets clicks go ahead of jobs, since both need the interpreter and only clicks have a deadline."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LONGEST_WAIT = 0.25
_SPACING = 0.003
_BURST_CLICKS, _BURST_SECONDS = 10, 10


class Precedence:
    def __init__(self) -> None:
        self._clicks = 0
        self._no_clicks, self._line = asyncio.Event(), asyncio.Lock()
        self._no_clicks.set()
        self._latest: deque[float] = deque(maxlen=_BURST_CLICKS)

    def is_burst(self) -> bool:
        is_full = len(self._latest) == _BURST_CLICKS
        return is_full and time.monotonic() - self._latest[0] < _BURST_SECONDS

    @contextmanager
    def click(self) -> Iterator[None]:
        self._latest.append(time.monotonic())
        self._clicks += 1
        self._no_clicks.clear()
        try:
            yield
        finally:
            self._clicks -= 1
            if not self._clicks:
                self._no_clicks.set()

    async def wait(self) -> None:
        """Returns once no click is being recorded. Under endless clicks, four return a second."""
        is_behind_others = self._line.locked()
        async with self._line:
            if is_behind_others:  # a short gap between two clicks must not let them all through
                await asyncio.sleep(_SPACING)
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT):
                    await self._no_clicks.wait()
