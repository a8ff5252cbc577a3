"""A semaphore whose waiters are served by priority, the lowest first."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Slots:
    def __init__(self, size: int) -> None:
        self._free, self._arrivals = size, itertools.count()
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []

    @asynccontextmanager
    async def take(self, priority: int) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), turn))
        self._hand_out()
        try:
            await turn
            yield
        finally:
            self._free += not turn.cancelled()
            self._hand_out()

    def _hand_out(self) -> None:
        while self._free and self._waiting:
            if not (turn := heapq.heappop(self._waiting)[2]).cancelled():
                self._free -= 1
                turn.set_result(None)
