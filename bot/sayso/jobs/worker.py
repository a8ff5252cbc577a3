"""Running jobs and schedules in this process."""

import asyncio
import contextvars
import itertools
import threading
import uuid
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import sqlalchemy as sa
import structlog
from dbos import DBOS

from sayso.errors import SaysoError, Unavailable
from sayso.jobs.queue import APPLICATION, QUEUES, SERIALIZER, VERSION, Job, Kind

ATTEMPTS = 5
HISTORY = timedelta(hours=1)

log = structlog.get_logger()


class Later(Exception):
    """The job cannot be done here and now. It goes back on the queue, and frees its slot."""


@dataclass(frozen=True)
class Schedule:
    name: str
    cron: str
    timezone: str
    handler: Callable[[datetime], None]


class Worker:
    def __init__(self, url: sa.URL) -> None:
        self._url = url
        self._running = False
        self._in_hand: set[asyncio.Task[Any]] = set()
        # On SQLite this process is the only one, and under a fixed id DBOS recovers its
        # predecessor's jobs at launch. Replicas need an id each, to tell whose jobs are orphans.
        self.id = "only" if url.get_backend_name() == "sqlite" else uuid.uuid4().hex

    async def start(
        self,
        handlers: Mapping[Kind, Callable[[str], Awaitable[None]]],
        schedules: list[Schedule],
        put_back: Callable[[Job], Awaitable[None]],
    ) -> None:
        """Handlers run on the calling event loop."""
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self._url.render_as_string(hide_password=False),
                "application_version": VERSION,
                "executor_id": self.id,
                "serializer": SERIALIZER,
                "run_migrations": False,
                "enable_otlp": False,
                "sys_db_pool_size": 8,
                "sys_db_idle_transaction_timeout_sec": 10,
                "notification_listener_polling_interval_sec": 60,  # no job waits for a message
            }
        )

        @DBOS.workflow(name="job")
        async def run_job(kind: str, subject: str, lane: str, priority: int) -> None:
            job = Job(kind, subject, lane, priority)  # type: ignore[arg-type]
            task = asyncio.current_task()
            assert task is not None
            self._in_hand.add(task)
            task.add_done_callback(self._in_hand.discard)
            # DBOS does not look for a lane's next job when one ends. Its task outlives this
            # function by just the commit that frees the lane.
            task.add_done_callback(lambda _: self.wake([job]))

            async def attempt() -> None:
                try:
                    if job.kind not in handlers:
                        raise Later  # queued by a newer release, during a rolling deploy
                    await handlers[job.kind](job.subject)
                except Later:
                    await put_back(job)

            await _persist(kind, attempt)

        @DBOS.workflow(name="tick")
        async def run_tick(when: datetime, name: Any) -> None:
            for schedule in schedules:
                if schedule.name == name:
                    await _persist(name, partial(asyncio.to_thread, schedule.handler, when))

        DBOS.launch()
        self._running = True
        await asyncio.to_thread(self._register, schedules, run_tick)

    def wake(self, jobs: Iterable[Job]) -> None:
        """Saves newly committed jobs the wait for the next poll."""
        if self._running:
            for queue in {QUEUES[job.kind] for job in jobs if job.kind in QUEUES}:
                DBOS.wake_queue(queue)

    def owners(self) -> set[str]:
        """The workers, dead or alive, that have a job in hand."""
        held = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {each.executor_id for each in held if each.executor_id}

    def take_over(self, dead: set[str]) -> None:
        DBOS.recover_workflows(sorted(dead))
        for queue in set(QUEUES.values()):
            DBOS.wake_queue(queue)

    def prune(self, history: timedelta = HISTORY) -> None:
        """Forgets finished jobs. Failed ones stay until they are run again."""
        before = (datetime.now(UTC) - history).isoformat()
        while old := DBOS.list_workflows(
            status="SUCCESS",
            completed_before=before,
            limit=500,
            load_input=False,
            load_output=False,
        ):
            DBOS.delete_workflows([each.workflow_id for each in old])

    async def stop(self, patience: int) -> None:
        """Takes no more jobs, and gives those in hand `patience` seconds."""
        self._running = False
        # It stops the queues at once, and then takes seconds over threads that our exit will end.
        destroy = partial(DBOS.destroy, workflow_completion_timeout_sec=patience)
        threading.Thread(target=destroy, daemon=True).start()
        await asyncio.sleep(0.05)
        if self._in_hand:
            await asyncio.wait(self._in_hand, timeout=patience)

    def _register(self, schedules: list[Schedule], run_tick: Any) -> None:
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": each.name,
                    "workflow_fn": run_tick,
                    "schedule": each.cron,
                    "context": each.name,
                    "cron_timezone": each.timezone,
                }
                for each in schedules
            ]
        )


async def _persist(kind: str, attempt: Callable[[], Any]) -> None:
    """Waits out a database outage, however long. Any other error gets a few attempts."""
    failures = 0
    for tries in itertools.count():
        try:
            # An empty context puts the handler outside the workflow. It has no steps to replay,
            # and recording it as one would cost a read and a commit for each job.
            await asyncio.create_task(attempt(), context=contextvars.Context())
            return
        except Unavailable:
            log.warning("job_waits_for_database", kind=kind)
        except Exception as error:
            failures += 1
            log.exception("job_failed", kind=kind, attempt=failures)
            if failures == ATTEMPTS:
                # DBOS stores what is raised, and a library's message may quote a ticket.
                cause = str(error) if isinstance(error, SaysoError) else type(error).__name__
                raise SaysoError(cause) from None
        await asyncio.sleep(0.25 * 2 ** min(tries, 3))
