"""What a server does by the clock."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import structlog

from sayso.approvals import digest, sweep
from sayso.approvals.retention import apply_retention
from sayso.errors import Unavailable
from sayso.gates.rules import Policy
from sayso.jobs.worker import Schedule, Worker
from sayso.settings import Settings
from sayso.store import heartbeats
from sayso.store.database import Database

SWEEP_SECONDS = 1
TIDY_SECONDS = 600

log = structlog.get_logger()


@dataclass
class Chores:
    database: Database
    policy: Policy
    settings: Settings
    worker: Worker
    _in_touch_since: float | None = None
    _last_beat: float = 0

    def schedules(self) -> list[Schedule]:
        """These run once among all replicas."""
        return [Schedule("digest", self.settings.digest_cron, self.settings.timezone, self.digest)]

    def start(self) -> list[asyncio.Task[None]]:
        """These run on every replica, and are safe to."""
        loops = {
            self._sweep: SWEEP_SECONDS,
            self._tidy: min(TIDY_SECONDS, self._retention_seconds()),
        }
        if not self.database.is_sqlite:
            loops[self._take_over] = self.settings.takeover_after.total_seconds() / 5
        return [asyncio.create_task(_every(seconds, chore)) for chore, seconds in loops.items()]

    def join(self) -> None:
        """Before taking any job, or other replicas would take it for a dead one's."""
        if not self.database.is_sqlite:
            heartbeats.beat(self.database, self.worker.id, None)

    def leave(self) -> None:
        """Lets others take over at once whatever is unfinished."""
        if not self.database.is_sqlite:
            heartbeats.leave(self.database, self.worker.id)

    def digest(self, tick: datetime | None = None) -> None:
        """Also called at start-up, for a tick that passed while no server ran."""
        settings, now = self.settings, self.database.clock()
        # The replica that saw the tick may have a clock that is ahead of ours.
        name = digest.occasion(max(now, tick or now), settings.digest_cron, settings.timezone)
        digest.queue_digest(self.database, name, settings.stale_after, settings.digest_channel)

    def _sweep(self) -> None:
        sweep.sweep(self.database, self.policy)

    def _retention_seconds(self) -> float:
        return self.settings.retention.total_seconds() if self.settings.retention else TIDY_SECONDS

    def _tidy(self) -> None:
        sweep.reroute(self.database, self.policy)
        self.worker.prune()
        if self.settings.retention:
            apply_retention(self.database, self.settings.retention)

    def _take_over(self) -> None:
        """After an outage every heartbeat is old, so silence counts only while we could listen."""
        limit, now = self.settings.takeover_after, time.monotonic()
        if self._in_touch_since is None or now - self._last_beat > limit.total_seconds() / 2:
            self._in_touch_since = now
        listened = now - self._in_touch_since >= limit.total_seconds()
        heartbeats.beat(self.database, self.worker.id, limit if listened else None)
        self._last_beat = now
        owners = self.worker.owners()  # first: a replica beats before it takes its first job
        if dead := owners - heartbeats.alive(self.database):
            log.warning("taking_over", replicas=sorted(dead))
            self.worker.take_over(dead)


async def _every(seconds: float, chore: Callable[[], None]) -> None:
    while True:
        try:
            await asyncio.to_thread(chore)
        except Unavailable:
            log.warning("database_unavailable", chore=chore.__name__.strip("_"))
        except Exception:
            log.exception("chore_failed", chore=chore.__name__.strip("_"))
        await asyncio.sleep(seconds)
