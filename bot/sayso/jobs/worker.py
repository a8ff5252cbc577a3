"""Has DBOS run jobs and schedules in this process. Each job is a workflow of one step."""

import asyncio
import contextvars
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
from dbos import error as dbos_errors

from sayso.errors import RetryLater, SaysoError, Unavailable
from sayso.jobs.queue import APPLICATION, SERIALIZER, VERSION, Job, Queue

ATTEMPTS = 5
HISTORY = timedelta(hours=1)

_THIS_RELEASE = "format-0003-"
_OUTAGE_PAUSE = 1

Handler = Callable[[str], Awaitable[None]]

log = structlog.get_logger()


@dataclass(frozen=True)
class Schedule:
    """A schedule calls its handler once among all replicas, at each tick."""

    name: str
    cron: str
    timezone: str
    handler: Callable[[datetime], None]


class Worker:
    """A worker must be made on the event loop that its handlers are to run on."""

    def __init__(self, url: sa.URL, queue: Queue, handlers: Mapping[str, Handler]) -> None:
        self._url, self._queue, self._handlers = url, queue, handlers
        self._has_replicas = url.get_backend_name() != "sqlite"
        # Under a fixed id, DBOS recovers the last server's jobs at launch. Replicas need an id
        # each, to tell whose jobs are orphans.
        self.id = _THIS_RELEASE + uuid.uuid4().hex if self._has_replicas else "only"
        self._loop = asyncio.get_running_loop()
        self._running = False
        self._at_work: dict[str, tuple[Job, asyncio.Task[Any]]] = {}
        self._not_at_work: set[str] = set()

    async def start(self, schedules: list[Schedule]) -> None:
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self._url.render_as_string(hide_password=False),
                "system_database_engine": self._queue.worker_engine,
                "dbos_system_schema": self._queue.schema,
                "application_version": VERSION,
                "executor_id": self.id,
                "serializer": SERIALIZER,
                "run_migrations": False,
                "use_listen_notify": False,  # its listener would take a connection, to hear nothing
                "enable_otlp": False,
                "sys_db_pool_size": 8,
                "notification_listener_polling_interval_sec": 60,  # no job waits for a message
            }
        )
        by_name = {schedule.name: schedule for schedule in schedules}
        step = partial(
            DBOS.step, retries_allowed=True, max_attempts=ATTEMPTS, interval_seconds=0.25
        )

        @step(name="attempt")
        async def attempt(job: Job) -> None:
            await _apart_from_dbos(job.kind, partial(self._handle, job))

        @step(name="attempt_tick")
        async def attempt_tick(name: str, when: datetime) -> None:
            await _apart_from_dbos(name, partial(asyncio.to_thread, by_name[name].handler, when))

        @DBOS.workflow(name="job")
        async def run_job(kind: str, subject: str, partition: str, priority: int) -> None:
            job = Job(kind, subject, partition, priority)
            self._watch_workflow(job)
            try:
                await attempt(job)
            except dbos_errors.DBOSMaxStepRetriesExceeded as exceeded:
                raise exceeded.errors[-1] from None  # so that `sayso jobs` names the cause

        @DBOS.workflow(name="tick")
        async def run_tick(when: datetime, name: Any) -> None:
            if name in by_name:
                await attempt_tick(name, when)

        self._running = True
        DBOS.launch()
        await asyncio.to_thread(_apply_schedules, schedules, run_tick)

    def wake(self, jobs: Iterable[Job], after: float = 0) -> None:
        """Has DBOS look at these jobs' queues ahead of its next poll. Any thread may call this."""
        at_work = self._jobs_at_work()
        # A job whose partition is taken could not start, and looking for it is costly.
        ready = [job for job in jobs if not self._queue.must_wait_for(job, at_work)]
        for name in {self._queue.name_for(job) for job in ready}:
            if after:
                self._loop.call_soon_threadsafe(self._loop.call_later, after, self._wake, name)
            else:
                self._wake(name)

    def owners(self) -> set[str]:
        """Returns the workers, dead or alive, that have taken a job and not finished it."""
        taken = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {workflow.executor_id for workflow in taken if workflow.executor_id}

    def take_over(self, dead: set[str]) -> None:
        """DBOS has no failover of its own, and a dead replica's job blocks its partition."""
        DBOS.recover_workflows(sorted(dead))
        self.wake(Job(kind, "", "") for kind in self._handlers)

    def requeue_stranded(self) -> None:
        """Queues again the jobs that would otherwise wait for `sayso jobs --retry`, or for ever.

        One sort is those that a replica of an older release has failed at, since it cannot read
        all that this one writes. The other is those that DBOS took in our name, and lost in an
        outage before it started them. These are known by being twice found not at work.
        """
        taken = self._queue.taken_by(self.id)
        not_at_work = [stored for stored in taken if stored.id not in self._at_work]
        stranded = [stored for stored in not_at_work if stored.id in self._not_at_work]
        self._not_at_work = {stored.id for stored in not_at_work}
        if self._has_replicas:
            failed = self._queue.failed()
            stranded += [
                stored for stored in failed if not stored.replica.startswith(_THIS_RELEASE)
            ]
        for stored in stranded:
            log.warning("job_requeued", kind=stored.job.kind)
            self._queue.run_again(stored)
            self.wake([stored.job])

    def prune(self) -> None:
        """Forgets finished jobs. Failed ones stay until they are run again."""
        before = (datetime.now(UTC) - HISTORY).isoformat()
        while old := DBOS.list_workflows(
            status="SUCCESS",
            completed_before=before,
            limit=500,
            load_input=False,
            load_output=False,
        ):
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    async def stop(self, grace_seconds: int) -> None:
        """Takes no more jobs, and waits for those that are running."""
        self._running = False
        # It stops the queues at once, and then takes seconds over threads that our exit will end.
        destroy = partial(DBOS.destroy, workflow_completion_timeout_sec=grace_seconds)
        threading.Thread(target=destroy, daemon=True).start()
        await asyncio.sleep(0.05)
        if self._at_work:
            await asyncio.wait([task for _, task in self._at_work.values()], timeout=grace_seconds)

    def _jobs_at_work(self) -> list[Job]:
        # It reads a copy, since the event loop may change the original while a thread is here.
        return [job for job, _ in self._at_work.copy().values()]

    def _wake(self, name: str) -> None:
        if self._running:
            DBOS.wake_queue(name)

    def _watch_workflow(self, job: Job) -> None:
        """Notes that the current workflow is at work, until DBOS has recorded its end."""
        job_id, task = DBOS.workflow_id, asyncio.current_task()
        assert job_id
        assert task

        def ended(_: object) -> None:
            self._at_work.pop(job_id, None)
            # DBOS would leave the freed partition or slot empty until its next poll.
            if self._queue.may_hold_up_others(job, [job, *self._jobs_at_work()]):
                self.wake([job])

        self._at_work[job_id] = (job, task)
        task.add_done_callback(ended)

    async def _handle(self, job: Job) -> None:
        try:
            # A kind that we do not know was queued by a newer release, during a rolling upgrade.
            if not self._running or job.kind not in self._handlers:
                raise RetryLater
            await self._handlers[job.kind](job.subject)
        except RetryLater as later:
            await asyncio.to_thread(self._queue.put_back, job, later.seconds)


async def _apart_from_dbos(kind: str, work: Callable[[], Awaitable[None]]) -> None:
    """Makes one attempt, outside the step's context, which a user's graph must not inherit."""
    await asyncio.create_task(_outlasting_outages(kind, work), context=contextvars.Context())


async def _outlasting_outages(kind: str, work: Callable[[], Awaitable[None]]) -> None:
    """An outage of the database, however long, uses up none of a job's attempts."""
    while True:
        try:
            return await work()
        except Unavailable:
            log.warning("job_waits_for_database", kind=kind)
        except Exception as error:
            log.exception("job_failed", kind=kind)
            # DBOS stores what is raised, and a library's message may quote a ticket.
            cause = str(error) if isinstance(error, SaysoError) else type(error).__name__
            raise SaysoError(cause) from None
        await asyncio.sleep(_OUTAGE_PAUSE)


def _apply_schedules(schedules: list[Schedule], run_tick: Any) -> None:
    DBOS.apply_schedules(
        [
            {
                "schedule_name": schedule.name,
                "workflow_fn": run_tick,
                "schedule": schedule.cron,
                "context": schedule.name,
                "cron_timezone": schedule.timezone,
            }
            for schedule in schedules
        ]
    )
