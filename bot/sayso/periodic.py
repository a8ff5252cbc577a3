"""Runs a Sayso server's timed work: deadlines, the digest, clean-up, and failover.

Several servers (replicas) can share one PostgreSQL database. Each records a heartbeat there, and
takes over the jobs of any replica whose heartbeats stop. SQLite allows only one server, so it has
no heartbeats.
"""

import asyncio
import inspect
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import structlog

from sayso.domain.rules import CurrentPolicy
from sayso.errors import Unavailable
from sayso.jobs.worker import Schedule, Worker
from sayso.service import sweep
from sayso.service.digest import Digests
from sayso.service.retention import apply_retention
from sayso.settings import Settings
from sayso.store import heartbeats
from sayso.store.database import Database
from sayso.tickets.extension import Extension
from sayso.tickets.submit import Intake

SWEEP_SECONDS = 1
ORPHAN_SECONDS = 5
TIDY_SECONDS = 600
_BEATS_PER_TAKEOVER = 5
"""How many heartbeats a replica sends in each period of SAYSO_TAKEOVER_AFTER."""

log = structlog.get_logger()


@dataclass
class PeriodicTasks:
    """These are the tasks that a server repeats. A task's method name appears in the logs."""

    database: Database
    current_policy: CurrentPolicy
    settings: Settings
    worker: Worker
    intake: Intake | None
    """Starts runs from support tickets. Its graph's extension can have timed work too."""
    _connected_since: float | None = None
    """Since when this replica's heartbeats have reached the database without a gap."""
    _last_beat: float = 0

    def schedules(self) -> list[Schedule]:
        """Returns the tasks that run once among all replicas."""
        return [Schedule("digest", self.settings.digest_cron, self.settings.timezone, self.digest)]

    def start(self) -> list[asyncio.Task[None]]:
        """Starts the tasks that run on every replica."""
        intervals = {
            self._sweep: SWEEP_SECONDS,
            self._tick_extension: SWEEP_SECONDS,
            self._find_orphans: ORPHAN_SECONDS,
            self._tidy: min(TIDY_SECONDS, self._retention_seconds()),
        }
        if not self.database.is_sqlite:
            intervals[self._take_over] = (
                self.settings.takeover_after.total_seconds() / _BEATS_PER_TAKEOVER
            )
        return [asyncio.create_task(every(seconds, task)) for task, seconds in intervals.items()]

    def join(self) -> None:
        """Records a first heartbeat, so that other replicas do not take over this one's jobs."""
        if not self.database.is_sqlite:
            heartbeats.beat(self.database, self.worker.id, forget_after=None)

    def leave(self) -> None:
        """Removes this replica's heartbeat, so that others take over its jobs at once."""
        if not self.database.is_sqlite:
            heartbeats.leave(self.database, self.worker.id)

    def digest(self, tick: datetime | None = None) -> None:
        """Queues the digest for the latest scheduled time, unless it has been queued before.

        `tick` is the time for which the schedule fired. Start-up passes none, to catch up on a
        digest that was missed while no server ran.
        """
        schedule = digests(self.database, self.settings, self.intake)
        now = self.database.clock()
        if tick:
            # The replica that saw the tick may have a clock that is ahead of ours.
            now = max(now, tick)
        schedule.queue(schedule.occasion(now), self.current_policy())

    def _sweep(self) -> None:
        """Applies to pending gates whatever has fallen due, such as a reminder or an expiry."""
        sweep.sweep(self.database, self.current_policy())

    def _tick_extension(self) -> None:
        if self.intake:
            self.intake.tick(self.current_policy())

    def _find_orphans(self) -> None:
        """Queues a job for each unfinished run that has lost its own, and requeues stuck jobs."""
        for thread_id in sweep.requeue_orphans(self.database):
            log.warning("run_requeued", thread_id=thread_id)
        self.worker.requeue_stranded()

    def _retention_seconds(self) -> float:
        return self.settings.retention.total_seconds() if self.settings.retention else TIDY_SECONDS

    def _tidy(self) -> None:
        """Brings waiting gates under the current rules, and erases old jobs and old runs' text."""
        sweep.reroute(self.database, self.current_policy())
        self.worker.prune()
        if self.settings.retention:
            apply_retention(self.database, self.settings.retention)

    def _take_over(self) -> None:
        """Sends a heartbeat, and takes over the jobs of replicas whose heartbeats have stopped.

        During an outage of the database, every replica is silent. So a replica counts another as
        dead only once it has itself been connected for the whole of SAYSO_TAKEOVER_AFTER.
        """
        limit = self.settings.takeover_after
        now = time.monotonic()
        had_gap = now - self._last_beat > limit.total_seconds() / 2
        if self._connected_since is None or had_gap:
            self._connected_since = now
        can_judge = now - self._connected_since >= limit.total_seconds()
        heartbeats.beat(self.database, self.worker.id, forget_after=limit if can_judge else None)
        self._last_beat = now
        # The owners of jobs are read before the heartbeats. A replica sends a heartbeat before it
        # takes its first job, so in this order one that has just started never looks dead.
        owners = self.worker.owners()
        alive = heartbeats.alive(self.database)
        dead = owners - alive
        if dead:
            log.warning("taking_over", replicas=sorted(dead))
            self.worker.take_over(dead)


def digests(database: Database, settings: Settings, intake: Intake | None) -> Digests:
    """Returns what queues the digest, with any line that the ticket graph adds to it."""
    extension = intake.extension if intake else Extension()
    return Digests(
        database,
        settings.digest_cron,
        settings.timezone,
        settings.stale_after,
        settings.digest_channel,
        settings.channel,
        extension.digest_line,
    )


async def every(seconds: float, task: Callable[[], object]) -> None:
    """Runs the task for ever, waiting `seconds` after each time that it returns or fails.

    A task that is not async runs in a Python thread, so that it does not block the event loop.
    """
    name = task.__name__.strip("_")
    while True:
        try:
            if inspect.iscoroutinefunction(task):
                await task()
            else:
                await asyncio.to_thread(task)
        except Unavailable:
            log.warning("database_unavailable", task=name)
        except Exception:
            log.exception("task_failed", task=name)
        await asyncio.sleep(seconds)
