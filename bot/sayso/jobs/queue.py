"""Putting jobs on their queues, in the caller's own transaction."""

import json
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

APPLICATION = "sayso"
# DBOS runs a job only under the version that queued it. A constant lets any release run any job.
VERSION = "jobs-1"
SERIALIZER = DBOSPortableJSONSerializer()
# A channel that Slack refuses holds one of these while it waits, so there are plenty.
_SLACK_PARTITIONS = 256
_WEBHOOKS_AT_ONCE = 16
# DBOS's own function for PostgreSQL takes one statement for all jobs, where its client takes two
# for each.
_ENQUEUE = """
    SELECT {schema}.enqueue_workflow(
        workflow_name, queue_name, args, workflow_id => workflow_id, app_version => app_version,
        priority => priority, queue_partition_key => queue_partition_key, application_name => %s,
        delay_until_epoch_ms => ((%s + delay_seconds) * 1000)::bigint)
    FROM json_to_recordset(%s) AS job(
        workflow_name text, queue_name text, args json[], workflow_id text, app_version text,
        priority int, queue_partition_key text, delay_seconds float)
"""

_QUEUES = {
    "post": "slack",
    "redraw": "slack",
    "retract": "slack",
    "find_approvers": "slack",
    "webhook": "webhooks",
}
AFTER_VERDICT = 0
"""The priority of a run that someone is waiting for. It has a queue and the next free slot."""


@dataclass(frozen=True)
class Job:
    kind: str
    subject: str
    """The id of a thread, a message or a gate."""
    partition: str
    """Jobs in one partition run one at a time, across all replicas."""
    priority: int = 1
    """Within a partition, lower goes first."""
    delay: float = field(default=0, compare=False)


@dataclass(frozen=True)
class FailedJob:
    id: str
    job: Job
    error: str


def migrate(engine: sa.Engine, schema: str) -> None:
    DBOS.migrate(engine.url.render_as_string(hide_password=False), schema=schema)


class Queue:
    def __init__(
        self,
        engine: sa.Engine,
        worker_engine: sa.Engine | None,
        schema: str,
        transaction: Callable[[], AbstractContextManager[sa.Connection]],
        run_queues: Mapping[str, str],
    ) -> None:
        """`run_queues` gives the queue of each kind of job that carries a run on."""
        self._queues = _QUEUES | dict(run_queues)
        self._run_queues = [*run_queues.values(), "verdicts"]
        self.names = {*self._queues.values(), *self._run_queues}
        self.worker_engine, self.schema = worker_engine, schema
        self._transaction = transaction
        self._client = DBOSClient(
            system_database_engine=engine,
            dbos_system_schema=schema,
            serializer=SERIALIZER,
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def name_for(self, job: Job) -> str:
        if (job.kind, job.priority) == ("advance", AFTER_VERDICT):
            return "verdicts"
        return self._queues.get(job.kind, "slack")  # a newer release may have other kinds

    def declare(self, concurrency: int) -> None:
        """Registers the queues. A worker that starts after this serves them at once."""
        sizes = dict.fromkeys(self._run_queues, concurrency) | {"slack": _SLACK_PARTITIONS}
        for name, slots in (sizes | {"webhooks": _WEBHOOKS_AT_ONCE}).items():
            self._client.register_queue(
                name, partition_concurrency=1, worker_concurrency=slots, on_conflict="always_update"
            )

    def add(self, connection: sa.Connection, jobs: list[Job]) -> list[str]:
        """Queues the jobs, and returns their ids."""
        # Ids break ties in the order, and older SQLite keeps only whole seconds.
        by_id = {f"{time.time_ns():x}-{secrets.token_hex(4)}": job for job in jobs}
        options = [_options(job_id, job, self.name_for(job)) for job_id, job in by_id.items()]
        arguments = [[job.kind, job.subject, job.partition, job.priority] for job in jobs]
        if connection.dialect.name == "sqlite":
            for each, given in zip(options, arguments, strict=True):
                self._client.enqueue_in_transaction(connection, each, *given)
        else:
            rows = [{**each, "args": given} for each, given in zip(options, arguments, strict=True)]
            schema = connection.dialect.identifier_preparer.quote(self.schema)
            connection.exec_driver_sql(
                _ENQUEUE.format(schema=schema), (APPLICATION, time.time(), json.dumps(rows))
            )
        return list(by_id)

    def put_back(self, job: Job, delay: float) -> None:
        with self._transaction() as connection:
            self.add(connection, [replace(job, delay=delay)])

    def remove(self, job_ids: list[str]) -> None:
        self._client.delete_workflows(job_ids)

    def threads_with_jobs(self) -> set[str]:
        live = self._client.list_workflows(
            queue_name=self._run_queues,
            status=["DELAYED", "ENQUEUED", "PENDING"],
            load_input=False,
            load_output=False,
        )
        return {each.queue_partition_key or "" for each in live}

    def failed(self) -> list[FailedJob]:
        """Returns the jobs that ran out of attempts."""
        found = self._client.list_workflows(
            name="job", status=["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"], limit=10_000
        )
        return [
            FailedJob(each.workflow_id, Job(*each.input["args"]), str(each.error or each.status))
            for each in found
            if each.input
        ]

    def run_again(self, failed: FailedJob) -> None:
        self.put_back(failed.job, delay=0)
        self.remove([failed.id])


def _options(job_id: str, job: Job, queue: str) -> EnqueueOptions:
    options: EnqueueOptions = {
        "workflow_name": "job",
        "workflow_id": job_id,
        "queue_name": queue,
        "queue_partition_key": job.partition,
        "priority": max(job.priority, 1),
        "app_version": VERSION,
    }
    if job.delay:
        options["delay_seconds"] = job.delay
    return options
