"""Running jobs and schedules in this process."""

import asyncio
import contextvars
import itertools
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import sqlalchemy as sa
import structlog
from dbos import DBOS

from sayso.errors import RetryLater, SaysoError, Unavailable
from sayso.jobs.early_start import KINDS, QUEUE_DELAY, EarlyStart
from sayso.jobs.precedence import Precedence
from sayso.jobs.queue import APPLICATION, SERIALIZER, VERSION, Job, Queue
from sayso.jobs.slots import Slots

ATTEMPTS = 5
HISTORY = timedelta(hours=1)

_Backlog = tuple[str, int, str]

log = structlog.get_logger()


@dataclass(frozen=True)
class Schedule:
    name: str
    cron: str
    timezone: str
    handler: Callable[[datetime], None]


class Worker:
    """A worker must be made on the event loop that its handlers are to run on."""

    def __init__(
        self,
        replica: str,
        url: sa.URL,
        queue: Queue,
        handlers: Mapping[str, Callable[[str], Awaitable[None]]],
        concurrency: int,
        precedence: Precedence,
    ) -> None:
        self.id, self._url, self._queue, self._handlers = replica, url, queue, handlers
        self._concurrency, self._precedence = concurrency, precedence
        self._loop = asyncio.get_running_loop()
        self.starts_posts_early = url.get_backend_name() == "sqlite"
        self._running = False
        self._tasks: set[asyncio.Task[Any]] = set()
        self._to_wake: set[str] = set()
        self._run_slots = Slots(concurrency)
        self._turns: WeakValueDictionary[tuple[str, str], Slots] = WeakValueDictionary()
        self._busy = Counter[_Backlog]()
        self._held: dict[str, Job] = {}
        self._dropped: set[str] = set()
        self._early = EarlyStart(self._handle, queue.remove, self._spawn)

    async def start(self, schedules: list[Schedule]) -> None:
        await asyncio.to_thread(self._queue.declare, self._concurrency)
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
                "enable_otlp": False,
                "sys_db_pool_size": 8,
                "notification_listener_polling_interval_sec": 60,  # no job waits for a message
            }
        )

        @DBOS.workflow(name="job")
        async def run_job(kind: str, subject: str, partition: str, priority: int) -> None:
            job_id = DBOS.workflow_id or ""
            self._held[job_id] = job = Job(kind, subject, partition, priority)
            try:
                await self._run(job)
            finally:
                self._held.pop(job_id, None)

        @DBOS.workflow(name="tick")
        async def run_tick(when: datetime, name: Any) -> None:
            for schedule in schedules:
                if schedule.name == name:
                    tick = partial(asyncio.to_thread, schedule.handler, when)
                    await _outside_dbos(_with_retries(name, tick))

        self._running = True
        DBOS.launch()
        await asyncio.to_thread(self._register, schedules, run_tick)

    def queue_delay(self, job: Job) -> float:
        """Returns how long the queue should hold back a job, because it is about to start here."""
        is_busy = self._busy[_backlog(job)] >= self._concurrency
        has_room = self._running and job.kind in KINDS and not is_busy
        return QUEUE_DELAY if has_room and (job.kind != "post" or self._may_post(job)) else 0

    def committed(self, job_id: str, job: Job, *, held_back: bool) -> None:
        """Starts a job that was just committed, or wakes its queue. Any thread may call this."""
        if self._running and held_back:
            self._loop.call_soon_threadsafe(self._early.start, job_id, job)
        elif self._running:
            self._loop.call_soon_threadsafe(self._wake, job)

    def owners(self) -> set[str]:
        """Returns the workers, dead or alive, that have taken a job and not finished it."""
        held = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {each.executor_id for each in held if each.executor_id}

    def take_over(self, dead: set[str]) -> None:
        DBOS.recover_workflows(sorted(dead))
        for queue in self._queue.names:
            DBOS.wake_queue(queue)

    def requeue_dropped(self) -> None:
        """Queues again each job that was taken in our name, and twice found not to be at work.

        An outage can make DBOS lose one, which then blocks its partition.
        """
        taken = DBOS.list_workflows(name="job", status="PENDING", executor_id=self.id)
        idle = {
            each.workflow_id: each.input for each in taken if each.workflow_id not in self._held
        }
        for job_id in idle.keys() & self._dropped:
            if given := idle[job_id]:
                log.warning("job_requeued", kind=given["args"][0])
                self._queue.put_back(Job(*given["args"]), delay=0)
                self._queue.remove([job_id])
        self._dropped = set(idle)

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
            DBOS.delete_workflows([each.workflow_id for each in old])

    async def stop(self, grace_seconds: int) -> None:
        """Takes no more jobs, and waits for those that are running."""
        self._running = False
        # It stops the queues at once, and then takes seconds over threads that our exit will end.
        destroy = partial(DBOS.destroy, workflow_completion_timeout_sec=grace_seconds)
        threading.Thread(target=destroy, daemon=True).start()
        await asyncio.sleep(0.05)
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=grace_seconds)

    def _may_post(self, job: Job) -> bool:
        """Lets only urgent news go ahead of the posts that wait in its channel's queue."""
        return self.starts_posts_early and not any(
            (held.kind, held.partition) == (job.kind, job.partition)
            and (job.priority > 1 or held.priority == 1)
            for held in list(self._held.values())
        )

    def _wake(self, job: Job) -> None:
        queue = self._queue.name_for(job)

        async def wake() -> None:
            await self._precedence.wait()
            self._to_wake.remove(queue)
            if self._running:
                DBOS.wake_queue(queue)

        if queue not in self._to_wake:
            self._to_wake.add(queue)
            self._spawn(wake())

    async def _run(self, job: Job) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._track(task)
        # DBOS does not look for a partition's next job when one ends. Its task outlives this
        # function by just the commit that frees the partition.
        task.add_done_callback(lambda _: self._wake(job))

        async def attempt() -> None:
            try:
                await self._handle(job)
            except RetryLater as later:
                await asyncio.to_thread(self._queue.put_back, job, later.seconds)

        await _outside_dbos(_with_retries(job.kind, attempt))

    async def _handle(self, job: Job) -> None:
        if job.kind not in self._handlers:
            raise RetryLater  # queued by a newer release, during a rolling deploy
        # The queue may hand over a job that was started early and is still at work. Posts also
        # take turns with the others of their channel, as they do in the queue.
        key = job.kind, job.partition if job.kind == "post" else job.subject
        turns = self._turns.setdefault(key, Slots(1))
        slot = self._run_slots.take(job.priority) if job.kind == "advance" else nullcontext()
        self._busy[backlog := _backlog(job)] += 1
        try:
            async with turns.take(job.priority), slot:
                await self._precedence.wait()
                if not self._running:
                    raise RetryLater
                await self._handlers[job.kind](job.subject)
        finally:
            self._busy[backlog] -= 1
            if not self._busy[backlog]:
                del self._busy[backlog]

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._track(_outside_dbos(work))

    def _track(self, task: asyncio.Task[Any]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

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


def _backlog(job: Job) -> _Backlog:
    """Returns what the jobs that wait for each other share. Runs wait for any run's slot."""
    return job.kind, job.priority, "" if job.kind == "advance" else job.partition


def _outside_dbos(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Runs the work outside its workflow. Recording it as a step would cost a read and a commit."""
    return asyncio.create_task(work, context=contextvars.Context())


async def _with_retries(kind: str, attempt: Callable[[], Any]) -> None:
    """Waits out a database outage, however long. Any other error gets a few attempts."""
    failures = 0
    for tries in itertools.count():
        try:
            await attempt()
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
