"""Has DBOS run jobs and schedules in this process.

DBOS is a library that keeps queues in Sayso's database. A replica is one of the Sayso servers that
share that database, and each has one worker.

Each job is a DBOS workflow of one step, which calls the handler for the job's kind. If the handler:

- raises RetryLater, this job ends and a new one is queued;
- raises Unavailable, it is called again until the database is back, which uses up no attempt;
- raises anything else, DBOS tries up to ATTEMPTS times, and then keeps the job as failed.

DBOS finds jobs by polling. So that none waits for the next poll, the worker wakes a queue when a
job is added to it, and when a job ends that others may have been waiting for.
"""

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
from sayso.jobs.queue import APPLICATION, SERIALIZER, VERSION, Job, Queue, StoredJob

ATTEMPTS = 5
HISTORY = timedelta(hours=1)
"""How long a job that has succeeded is kept."""

_OUTAGE_PAUSE_SECONDS = 1

Handler = Callable[[str], Awaitable[None]]
"""Does the work of one kind of job, given the job's subject."""

_retried_step = partial(
    DBOS.step, retries_allowed=True, max_attempts=ATTEMPTS, interval_seconds=0.25
)

log = structlog.get_logger()


@dataclass(frozen=True)
class Schedule:
    """A schedule has one replica call `handler` at each time that `cron` names, which is a tick."""

    name: str
    cron: str
    timezone: str
    handler: Callable[[datetime], None]


class Worker:
    """A worker runs this server's jobs. It must be made on the event loop that is to run them."""

    def __init__(self, url: sa.URL, queue: Queue, handlers: Mapping[str, Handler]) -> None:
        self._url = url
        self._queue = queue
        self._handlers = handlers
        # SQLite has one server, with a fixed id, so at launch DBOS recovers the jobs that the last
        # server left unfinished. Replicas need an id each, to tell which jobs a dead one had taken.
        self.id = "only" if url.get_backend_name() == "sqlite" else uuid.uuid4().hex
        self._loop = asyncio.get_running_loop()
        self._takes_jobs = False
        self._active: dict[str, tuple[Job, asyncio.Task[Any]]] = {}
        """The jobs that are running here, by workflow id."""
        self._inactive_at_last_check: set[str] = set()
        """The ids of jobs that this worker had taken but was not running, when it last looked."""

    async def start(self, schedules: list[Schedule]) -> None:
        self._configure_dbos()
        self._register_job_workflow()
        run_tick = _register_tick_workflow(schedules)
        self._takes_jobs = True
        DBOS.launch()
        await asyncio.to_thread(_apply_schedules, schedules, run_tick)

    def _configure_dbos(self) -> None:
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

    def _register_job_workflow(self) -> None:
        @_retried_step(name="attempt")
        async def attempt(job: Job) -> None:
            await _outside_dbos_context(job.kind, partial(self._handle, job))

        @DBOS.workflow(name="job")
        async def run_job(kind: str, subject: str, partition: str, priority: int) -> None:
            job = Job(kind, subject, partition, priority)
            self._watch_workflow(job)
            try:
                await attempt(job)
            except dbos_errors.DBOSMaxStepRetriesExceeded as exceeded:
                raise exceeded.errors[-1] from None  # so that `sayso jobs` names the cause

    def wake(self, jobs: Iterable[Job], after: float = 0) -> None:
        """Has DBOS look at these jobs' queues in `after` seconds, ahead of its next poll.

        It may be called from any Python thread.
        """
        active = self._active_jobs()
        # A job whose partition is taken could not start, and looking for it is costly.
        ready = [job for job in jobs if not self._queue.must_wait_for(job, active)]
        for name in {self._queue.name_for(job) for job in ready}:
            if after:
                self._loop.call_soon_threadsafe(self._loop.call_later, after, self._wake, name)
            else:
                self._wake(name)

    def owners(self) -> set[str]:
        """Returns the ids of the workers, dead or alive, that have taken an unfinished job."""
        taken = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {workflow.executor_id for workflow in taken if workflow.executor_id}

    def take_over(self, dead: set[str]) -> None:
        """Queues again the jobs of dead replicas.

        DBOS has no failover of its own, and a dead replica's job blocks its partition.
        """
        DBOS.recover_workflows(sorted(dead))
        self._queue.adopt_older_jobs(dead)  # DBOS recovers only this version's jobs
        self.wake(Job(kind, "", "") for kind in self._handlers)

    def requeue_stranded(self) -> None:
        """Queues again the jobs that no replica would otherwise run."""
        # On SQLite the older server had this worker's id, so what it was running is adopted too.
        self.wake(self._queue.adopt_older_jobs(dead={self.id}))
        for stored in self._lost_before_starting():
            log.warning("job_requeued", kind=stored.job.kind)
            self._queue.run_again(stored)
            self.wake([stored.job])

    def _lost_before_starting(self) -> list[StoredJob]:
        """Returns the jobs that DBOS took for this worker, and lost in an outage before they began.

        Every job is taken a moment before it starts running. So a job counts as lost only if it is
        not running at two checks in a row.
        """
        taken = self._queue.taken_by(self.id)
        inactive = [stored for stored in taken if stored.id not in self._active]
        lost = [stored for stored in inactive if stored.id in self._inactive_at_last_check]
        self._inactive_at_last_check = {stored.id for stored in inactive}
        return lost

    def prune(self) -> None:
        """Deletes successful jobs older than HISTORY. Failed ones stay until they are run again."""
        before = (datetime.now(UTC) - HISTORY).isoformat()
        while True:
            finished = DBOS.list_workflows(
                status="SUCCESS",
                completed_before=before,
                limit=500,
                load_input=False,
                load_output=False,
            )
            if not finished:
                return
            DBOS.delete_workflows([workflow.workflow_id for workflow in finished])

    async def stop(self, grace_seconds: int) -> None:
        """Takes no more jobs, and waits for those that are running."""
        self._takes_jobs = False
        # `destroy` stops the queues at once, and then waits seconds for threads that our exit will
        # end anyway. So it runs in a thread that nothing waits for.
        destroy = partial(DBOS.destroy, workflow_completion_timeout_sec=grace_seconds)
        threading.Thread(target=destroy, daemon=True).start()
        await asyncio.sleep(0.05)  # gives that thread a moment to stop the queues
        if self._active:
            tasks = [task for _, task in self._active.values()]
            await asyncio.wait(tasks, timeout=grace_seconds)

    def _active_jobs(self) -> list[Job]:
        # It reads a copy, since the event loop may change the original while a thread is here.
        return [job for job, _ in self._active.copy().values()]

    def _wake(self, name: str) -> None:
        if self._takes_jobs:
            DBOS.wake_queue(name)

    def _watch_workflow(self, job: Job) -> None:
        """Notes that the current workflow is active, until DBOS has recorded its end."""
        job_id = DBOS.workflow_id
        task = asyncio.current_task()
        assert job_id
        assert task

        def ended(_: object) -> None:
            self._active.pop(job_id, None)
            # DBOS would leave the freed partition or slot empty until its next poll.
            if self._queue.may_hold_up_others(job, [job, *self._active_jobs()]):
                self.wake([job])

        self._active[job_id] = (job, task)
        task.add_done_callback(ended)

    async def _handle(self, job: Job) -> None:
        try:
            # A kind that we do not know was queued by a newer release, during a rolling upgrade.
            if not self._takes_jobs or job.kind not in self._handlers:
                raise RetryLater
            await self._handlers[job.kind](job.subject)
        except RetryLater as later:
            await asyncio.to_thread(self._queue.put_back, job, later.seconds)


async def _outside_dbos_context(kind: str, work: Callable[[], Awaitable[None]]) -> None:
    """Runs `work` with empty context variables, since a graph must not inherit the DBOS step's."""
    await asyncio.create_task(_retrying_through_outages(kind, work), context=contextvars.Context())


async def _retrying_through_outages(kind: str, work: Callable[[], Awaitable[None]]) -> None:
    """Calls `work`. An outage of the database, however long, uses up none of a job's attempts."""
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
        await asyncio.sleep(_OUTAGE_PAUSE_SECONDS)


def _register_tick_workflow(schedules: list[Schedule]) -> Any:
    """Returns the workflow that DBOS starts at each tick of any schedule."""
    by_name = {schedule.name: schedule for schedule in schedules}

    @_retried_step(name="attempt_tick")
    async def attempt_tick(name: str, when: datetime) -> None:
        await _outside_dbos_context(name, partial(asyncio.to_thread, by_name[name].handler, when))

    @DBOS.workflow(name="tick")
    async def run_tick(when: datetime, name: Any) -> None:
        if name in by_name:
            await attempt_tick(name, when)

    return run_tick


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
