"""Applies time, and changed rules, to the gates that nobody is clicking."""

import sqlalchemy as sa

from sayso.approvals import changes
from sayso.gates.rules import Policy
from sayso.store import queues
from sayso.store.database import Database


def sweep(database: Database, policy: Policy) -> None:
    """Replicas may sweep at once: each gate is read again under its run's lock."""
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
            run = tx.lock_run(run.thread_id)
            where = changes.failure_audience(tx, run, policy)
            tx.audit("rerouted", tx.save_run(run, **where), **where)


def _catch_up(database: Database, policy: Policy, query: sa.Executable) -> None:
    """Until the query finds nothing: a gate that has caught up no longer matches it."""
    while True:
        with database.read() as reader:
            found = reader.connection.execute(query).all()
        if not found:
            return
        with database.write() as tx:
            for thread_id in sorted({row.thread_id for row in found}):  # one order, so no deadlock
                tx.lock_run(thread_id)
            for row in found:
                changes.catch_up(tx, tx.gate(row.id), policy)
