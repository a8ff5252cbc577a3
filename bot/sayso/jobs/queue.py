"""Puts jobs on DBOS's queues, in the caller's own transaction.

A job is committed together with the rows that call for it, so no crash leaves one without the
other. Its kind decides its queue: each runner has one, and so have Slack's posts, Slack's updates
and webhooks. Slack's two queues are partitioned by channel, and run one job at a time in each
partition, so that two replicas never post to a channel at once.

DBOS is a library that keeps queues in Sayso's database, and calls each job a workflow. A replica is
one of the Sayso servers that share the database. A slot is room to run one job at a time. A runner
is the part of Sayso that runs one kind of graph, hosted or remote. A "redraw" job updates a post in
Slack, and a "retract" job blanks a duplicate post.
"""

import json
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus

APPLICATION = "sayso"
# DBOS runs a job only under the version that queued it. Change this with the database's format, so
# that during an upgrade an older replica never takes a job whose rows it cannot read.
VERSION = "jobs-2"
_OLDER_VERSIONS = ["jobs-1"]
SERIALIZER = DBOSPortableJSONSerializer()

_POLL_SECONDS = 1
_IDLE_POLL_SECONDS = 5

_SLACK = "slack"
_UPDATES = "updates"
_WEBHOOKS = "webhooks"
_QUEUE_BY_KIND = {"redraw": _UPDATES, "retract": _UPDATES, "webhook": _WEBHOOKS}
_PARTITIONED = (_SLACK, _UPDATES)
# How many channels are served at once. A job keeps its slot while it waits for Slack to accept it,
# so there are plenty of slots.
_SLACK_PARTITIONS = 256
_WEBHOOKS_AT_ONCE = 16
_FAILED = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
# On PostgreSQL, this adds any number of jobs in one statement, through DBOS's own SQL function.
# DBOS's Python client would take two statements for each job.
_ENQUEUE = """
    SELECT {schema}.enqueue_workflow(
        workflow_name, queue_name, args, workflow_id => workflow_id, app_version => app_version,
        priority => priority, queue_partition_key => queue_partition_key, application_name => %s,
        delay_until_epoch_ms => ((%s + delay_seconds) * 1000)::bigint)
    FROM json_to_recordset(%s) AS job(
        workflow_name text, queue_name text, args json[], workflow_id text, app_version text,
        priority int, queue_partition_key text, delay_seconds float)
"""


@dataclass(frozen=True)
class Job:
    """A job names a row and what to do about it, so running it twice or late does no harm."""

    kind: str
    """Chooses the handler and the queue. Examples are "advance", "post" and "webhook"."""
    subject: str
    """The id of the run, the message or the gate that the handler works on."""
    partition: str
    """Slack's jobs in one partition run one at a time, across all replicas.

    The other queues have no partitions, and there it is only a label. A job that advances a run is
    labelled with the run's `thread_id`, which `threads_with_jobs` reads.
    """
    priority: int = 1
    """Lower goes first."""
    delay: float = field(default=0, compare=False)
    """The seconds before it may start."""


@dataclass(frozen=True)
class StoredJob:
    """Holds DBOS's record of a job."""

    id: str
    job: Job
    error: str
    """Why the job failed, or its DBOS status if no error is recorded."""


def migrate(engine: sa.Engine, schema: str) -> None:
    """Creates DBOS's own tables, or brings them up to date."""
    DBOS.migrate(engine.url.render_as_string(hide_password=False), schema=schema)


class Queue:
    """Adds jobs to all of the queues, and lists them. Only a server's `Worker` runs the jobs."""

    def __init__(
        self,
        engine: sa.Engine,
        worker_engine: sa.Engine | None,
        schema: str,
        transaction: Callable[[], AbstractContextManager[sa.Connection]],
        run_queues: Mapping[str, str],
    ) -> None:
        """`run_queues` gives the queue of each kind of job that advances a run.

        `schema` is the database schema of DBOS's tables. `worker_engine` is only kept here, for the
        `Worker` to give to DBOS, which polls through it. With None, DBOS makes an engine itself.
        """
        self.worker_engine = worker_engine
        self.schema = schema
        self._transaction = transaction
        self._run_queues = run_queues
        self._slots: dict[str, int] = {}
        """How many jobs of each queue may run at once in this process."""
        self._client = DBOSClient(
            system_database_engine=engine,
            dbos_system_schema=schema,
            serializer=SERIALIZER,
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def name_for(self, job: Job) -> str:
        """Returns the name of the job's queue."""
        return self._run_queues.get(job.kind) or _QUEUE_BY_KIND.get(job.kind, _SLACK)

    def must_wait_for(self, job: Job, running: Iterable[Job]) -> bool:
        """Returns whether one of the running jobs has this one's partition.

        If so, the worker does not ask DBOS to look for the job yet, which would be a wasted query.
        """
        name = self.name_for(job)
        if name not in _PARTITIONED:
            return False
        return any(other.partition == job.partition for other in self._in_queue(name, running))

    def may_hold_up_others(self, job: Job, running: Iterable[Job]) -> bool:
        """Returns whether other jobs could be waiting for this one's partition or slot.

        If so, the worker asks DBOS to look at the queue as this job ends, ahead of its next poll.
        """
        name = self.name_for(job)
        if name in _PARTITIONED:
            return True
        # `running` lacks the jobs that DBOS has taken and not yet started, so a queue that seems
        # half full may be full. A wrong True costs only one query.
        return len(self._in_queue(name, running)) >= self._slots[name] // 2

    def _in_queue(self, name: str, jobs: Iterable[Job]) -> list[Job]:
        return [job for job in jobs if self.name_for(job) == name]

    def declare(self, concurrency: int, idle_kinds: set[str]) -> None:
        """Registers the queues with DBOS. Each runner's queue gets `concurrency` slots.

        `idle_kinds` are the kinds of job that this server is not set up for. Their queues are
        polled less often.
        """
        idle = {self.name_for(Job(kind, "", "")) for kind in idle_kinds}
        sizes = dict.fromkeys(self._run_queues.values(), concurrency)
        sizes[_WEBHOOKS] = _WEBHOOKS_AT_ONCE
        sizes |= dict.fromkeys(_PARTITIONED, _SLACK_PARTITIONS)
        self._slots = sizes
        for name, slots in sizes.items():
            self._client.register_queue(
                name,
                worker_concurrency=slots,
                partition_concurrency=1 if name in _PARTITIONED else None,
                polling_interval_sec=_IDLE_POLL_SECONDS if name in idle else _POLL_SECONDS,
                on_conflict="always_update",
            )

    def add(self, connection: sa.Connection, jobs: list[Job]) -> None:
        """Queues the jobs as part of the connection's transaction."""
        if connection.dialect.name == "sqlite":
            for job in jobs:
                self._client.enqueue_in_transaction(connection, self._options(job), *_args(job))
            return
        rows = [{**self._options(job), "args": _args(job)} for job in jobs]
        schema = connection.dialect.identifier_preparer.quote(self.schema)
        connection.exec_driver_sql(
            _ENQUEUE.format(schema=schema), (APPLICATION, time.time(), json.dumps(rows))
        )

    def put_back(self, job: Job, delay: float) -> None:
        """Queues the job again, in a transaction of its own."""
        with self._transaction() as connection:
            self.add(connection, [replace(job, delay=delay)])

    def threads_with_jobs(self) -> set[str]:
        """Returns the threads whose runs have a job that waits or is running."""
        live = self._client.list_workflows(
            queue_name=list(self._run_queues.values()),
            status=["DELAYED", "ENQUEUED", "PENDING"],
            load_input=False,
            load_output=False,
        )
        return {workflow.queue_partition_key or "" for workflow in live}

    def taken_by(self, replica: str) -> list[StoredJob]:
        """Returns the jobs that the replica has taken, and has not finished."""
        workflows = self._client.list_workflows(name="job", status="PENDING", executor_id=replica)
        return [_stored(workflow) for workflow in workflows if workflow.input]

    def failed(self) -> list[StoredJob]:
        """Returns the jobs that ran out of attempts."""
        workflows = self._client.list_workflows(name="job", status=_FAILED, limit=10_000)
        return [_stored(workflow) for workflow in workflows if workflow.input]

    def adopt_older_jobs(self, dead: Collection[str]) -> list[Job]:
        """Queues again, under this version, what older releases left undone, and returns it.

        A job that is running is left alone, unless its replica is one of `dead`. A delayed job
        is left until it is due, when a later call finds it queued.
        """
        workflows = self._client.list_workflows(
            app_version=_OLDER_VERSIONS, status=["ENQUEUED", "PENDING", *_FAILED], limit=10_000
        )
        adopted = []
        for workflow in workflows:
            if workflow.status == "PENDING" and workflow.executor_id not in dead:
                continue
            if workflow.name == "job" and workflow.input:
                stored = _stored(workflow)
                self.run_again(stored)
                adopted.append(stored.job)
            else:  # scheduled work, such as the digest, which a server catches up on as it starts
                self._client.delete_workflow(workflow.workflow_id)
        return adopted

    def run_again(self, stored: StoredJob) -> None:
        """Replaces a stored job with a new one, which has all its attempts."""
        self.put_back(stored.job, delay=0)
        self._client.delete_workflow(stored.id)

    def _options(self, job: Job) -> EnqueueOptions:
        options: EnqueueOptions = {
            "workflow_name": "job",
            # DBOS orders jobs by time and then by id. Older SQLite keeps only whole seconds, so the
            # id starts with the time in nanoseconds.
            "workflow_id": f"{time.time_ns():x}-{secrets.token_hex(4)}",
            "queue_name": self.name_for(job),
            "queue_partition_key": job.partition,
            "priority": max(job.priority, 1),  # an older release's job may have priority 0
            "app_version": VERSION,
        }
        if job.delay:
            options["delay_seconds"] = job.delay
        return options


def _args(job: Job) -> list[str | int]:
    """Returns the workflow's arguments. They are stored, so their order never changes."""
    return [job.kind, job.subject, job.partition, job.priority]


def _stored(workflow: WorkflowStatus) -> StoredJob:
    assert workflow.input is not None
    job = Job(*workflow.input["args"])
    error = str(workflow.error or workflow.status)
    return StoredJob(workflow.workflow_id, job, error)
