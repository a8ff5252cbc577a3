"""Putting jobs on their queues, in the caller's own transaction."""

import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Literal

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

APPLICATION = "sayso"
# DBOS runs a job only under the version that queued it. A constant lets any release run any job.
VERSION = "jobs-1"
SERIALIZER = DBOSPortableJSONSerializer()
# A channel that Slack refuses holds one of these while it waits, so there are plenty.
_SLACK_PARTITIONS = 256
_WEBHOOKS_AT_ONCE = 16

Kind = Literal["advance", "advance_remote", "post", "redraw", "find_approvers", "webhook"]
QUEUES: dict[Kind, str] = {
    "advance": "runs",
    "advance_remote": "remote",
    "post": "slack",
    "redraw": "slack",
    "find_approvers": "slack",
    "webhook": "webhooks",
}


@dataclass(frozen=True)
class Job:
    kind: Kind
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


def migrate(engine: sa.Engine) -> None:
    DBOS.migrate(engine.url.render_as_string(hide_password=False))


class Queue:
    def __init__(
        self, engine: sa.Engine, transaction: Callable[[], AbstractContextManager[sa.Connection]]
    ) -> None:
        self._transaction = transaction
        self._client = DBOSClient(
            system_database_engine=engine,
            serializer=SERIALIZER,
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def declare(self, concurrency: int) -> None:
        """Registers the queues. A worker that starts after this serves them at once."""
        sizes = {"runs": concurrency, "remote": concurrency, "slack": _SLACK_PARTITIONS}
        for name, slots in (sizes | {"webhooks": _WEBHOOKS_AT_ONCE}).items():
            self._client.register_queue(
                name, partition_concurrency=1, worker_concurrency=slots, on_conflict="always_update"
            )

    def add(self, connection: sa.Connection, job: Job) -> str:
        """Queues the job, and returns its id."""
        # Ids break ties in the order, and older SQLite keeps only whole seconds.
        job_id = f"{time.time_ns():x}-{secrets.token_hex(4)}"
        options: EnqueueOptions = {
            "workflow_name": "job",
            "workflow_id": job_id,
            "queue_name": QUEUES[job.kind],
            "queue_partition_key": job.partition,
            "priority": job.priority,
            "app_version": VERSION,
        }
        if job.delay:
            options["delay_seconds"] = job.delay
        self._client.enqueue_in_transaction(
            connection, options, job.kind, job.subject, job.partition, job.priority
        )
        return job_id

    def put_back(self, job: Job, delay: float) -> None:
        with self._transaction() as connection:
            self.add(connection, replace(job, delay=delay))

    def remove(self, job_ids: list[str]) -> None:
        self._client.delete_workflows(job_ids)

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
