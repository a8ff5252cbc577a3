"""Does the upkeep that no click or request sets off. `periodic.py` calls it on a timer.

It applies reminders, escalations and expiries, moves gates under rules that have changed, and
queues a new background job for any run that has lost its own.
"""

from datetime import timedelta
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from sayso.domain.rules import Policy
from sayso.service import routing, run_endings
from sayso.store import queues
from sayso.store.connections import outages_translated
from sayso.store.database import Database

_IDLE_BEFORE_CHECKED = timedelta(seconds=5)
"""A run that has changed more recently than this is not checked for a lost job."""


def sweep(database: Database, policy: Policy) -> None:
    """Applies the reminders, escalations and expiries that are due.

    Several replicas may do so at once, since each locks a gate's run before it changes the gate.
    """
    _catch_up(database, policy, queues.due(database.clock()))


def requeue_orphans(database: Database) -> list[str]:
    """Queues a job for each run that is queued or running without one, and returns their ids."""
    with database.read() as reader:
        stale = queues.at_work_since(reader, database.clock() - _IDLE_BEFORE_CHECKED)
    with outages_translated():
        with_jobs = database.queue.threads_with_jobs() if stale else set()
    orphans = []
    for run in stale:
        if run.thread_id in with_jobs:
            continue
        with database.write() as tx:
            is_unchanged = tx.lock_run(run.thread_id) == run
            if is_unchanged:
                tx.advance(run)
                orphans.append(run.thread_id)
    return orphans


def reroute(database: Database, policy: Policy) -> None:
    """Brings pending gates and failed runs under the rules that apply now."""
    for query in queues.routed_otherwise(policy.version):
        _catch_up(database, policy, query)
    with database.read() as reader:
        outside_rules = queues.outside_of([policy.default, *policy.rules])
        _, failed = queues.failed_runs(reader, outside_rules, None)
    for run in failed:
        _reroute_run(database, policy, run.thread_id)


def _reroute_run(database: Database, policy: Policy, thread_id: str) -> None:
    with database.write() as tx:
        before = tx.lock_run(thread_id)
        run = run_endings.routed(tx, before, policy)
        if run != before:
            tx.save_run(run)
            tx.audit("rerouted", run, channel=run.channel, rule=run.rule, escalated=run.escalated)


def _catch_up(database: Database, policy: Policy, query: sa.Executable) -> None:
    """Updates gates in batches until the query, which matches only outdated gates, finds none."""
    while True:
        with database.read() as reader:
            outdated = reader.connection.execute(query).all()
        if not outdated:
            return
        with database.write() as tx:
            # Every replica takes the locks in one order, so that none waits for another for ever.
            for _, under_one_lock in groupby(sorted(outdated, key=_lock_name), key=_lock_name):
                rows = list(under_one_lock)
                run = tx.lock_run(rows[0].thread_id)
                routing.catch_up(tx, run, [row.id for row in rows], policy)


def _lock_name(row: sa.Row[Any]) -> tuple[str, str]:
    """Names the lock that covers a gate: its run's, or the one that a group of runs shares."""
    if row.run_group:
        return row.run_group, ""
    return "", row.thread_id
