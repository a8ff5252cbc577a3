"""Applies time, and changed rules, to the gates that nobody is clicking."""

import sqlalchemy as sa

from sayso.domain.rules import Policy
from sayso.service import consequences
from sayso.store import queues
from sayso.store.database import Database


def sweep(database: Database, policy: Policy) -> None:
    """Applies what has fallen due. Replicas may do so at once, since each locks the gate's run."""
    _catch_up(database, policy, queues.due(database.clock()))


def reroute(database: Database, policy: Policy) -> None:
    for query in queues.routed_otherwise(policy.version):
        _catch_up(database, policy, query)
    with database.read() as reader:
        _, failed = queues.failed_runs(
            reader, queues.outside_of([policy.default, *policy.rules]), None
        )
    for run in failed:
        with database.write() as tx:
            before = tx.lock_run(run.thread_id)
            if (run := consequences.routed(tx, before, policy)) != before:
                tx.save_run(run)
                tx.audit(
                    "rerouted", run, channel=run.channel, rule=run.rule, escalated=run.escalated
                )


def _catch_up(database: Database, policy: Policy, query: sa.Executable) -> None:
    """Updates gates until the query finds none. A gate that is up to date no longer matches it."""
    while True:
        with database.read() as reader:
            found = reader.connection.execute(query).all()
        if not found:
            return
        with database.write() as tx:
            for thread_id in sorted({row.thread_id for row in found}):  # one order, so no deadlock
                tx.lock_run(thread_id)
            for row in found:
                consequences.catch_up(tx, tx.gate(row.id), policy)
