"""Wakes asyncio code that waits for a run to reach a status, such as "cancelled".

A `thread_id` here is a run's id, and has nothing to do with Python's threads.
"""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from sayso.domain.run import Run, RunStatus
from sayso.errors import Unavailable
from sayso.store.database import Database

POLL_SECONDS = 0.4
"""How often `poll` is to be called, and so how late another process's change may be noticed."""

_Watches = dict[asyncio.Future[None], Collection[RunStatus]]
"""The futures that wait on one run, each with the statuses that resolve it."""


class StatusWatch:
    """Resolves futures when runs reach the statuses that they wait for.

    This process's commits are noticed at once. Other processes' are found by `poll`, which makes
    one query for all runs.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._loop = asyncio.get_running_loop()
        self._by_thread: dict[str, _Watches] = {}

    @contextmanager
    def watching(
        self, thread_id: str, wanted: Collection[RunStatus], reached: asyncio.Future[None]
    ) -> Iterator[None]:
        """Resolves `reached` if the run gets one of the `wanted` statuses during the block."""
        watches = self._by_thread.setdefault(thread_id, {})
        watches[reached] = wanted
        try:
            yield
        finally:
            del watches[reached]
            if not watches:
                del self._by_thread[thread_id]

    def run_saved(self, run: Run) -> None:
        """Takes note of a commit in this process. Any Python thread may call this."""
        self._tell(run.thread_id, run.status)

    def look_at(self, thread_id: str) -> None:
        """Reads one run's status now. This blocks, so it must not be called on the event loop."""
        for status in self._statuses([thread_id]).values():
            self._tell(thread_id, status)

    def _tell(self, thread_id: str, status: RunStatus) -> None:
        # The watches are copied, since the event loop may change them from another Python thread.
        for reached, wanted in self._by_thread.get(thread_id, {}).copy().items():
            if status in wanted:
                self._loop.call_soon_threadsafe(resolve, reached)

    async def poll(self) -> None:
        """Reads the status of every watched run, and resolves the futures whose wait is over."""
        # The watches are copied first. One that begins during the query may be for a later turn,
        # and must not be resolved by the earlier turn's status.
        watched = {thread_id: watches.copy() for thread_id, watches in self._by_thread.items()}
        if not watched:
            return
        statuses = await asyncio.to_thread(self._statuses, list(watched))
        for thread_id, status in statuses.items():
            for reached, wanted in watched[thread_id].items():
                if status in wanted:
                    resolve(reached)

    def _statuses(self, thread_ids: list[str]) -> dict[str, RunStatus]:
        """Returns the runs' statuses. In an outage it returns none, and a later poll retries."""
        with suppress(Unavailable), self._database.read() as reader:
            return reader.statuses(thread_ids)
        return {}


def resolve(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)
