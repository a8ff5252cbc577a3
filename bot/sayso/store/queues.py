"""Lists and counts what waits for someone: pending gates, failed runs and unreported runs.

These are the queues that people review, not the job queues. An unreported run is at work outside
Sayso, and has not said how it ended. An audience is the people who may decide under one rule,
before or after it escalates. The lists can be very long, so each is read by index, a page at a
time.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import sqlalchemy as sa

from sayso.domain.gate import Gate
from sayso.domain.rules import Audience, Rule
from sayso.domain.run import Run
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.views import GateOut
from sayso.store.rows import GATES, RUNS, Reader
from sayso.store.tables import gates, runs, tallies

MOST_COUNTED = 1000
"""Counting unreported runs stops at this number."""
UNREPORTED_LISTED_FOR = timedelta(days=7)
"""A program that asks over HTTP may never report, so its run is listed only for this long."""

PENDING = gates.c.status == "pending"
FAILED = runs.c.status == "failed"
# `service/sweep.py` updates each batch in one transaction, so its size bounds how long locks last.
_BATCH = sa.select(gates.c.id, gates.c.thread_id, gates.c.run_group).limit(25)
# The tallies are running counts of pending gates, which save counting the gates' rows.
_TALLIES = sa.select(tallies).where(tallies.c.pending > 0)


@dataclass(frozen=True)
class Viewer:
    """A viewer is a person who looks at the lists, with the audiences that they belong to.

    They see what those audiences may decide, and what they requested themselves.
    """

    user: str
    audiences: Collection[Audience]

    def sees(self, about: Gate | Run) -> bool:
        return about.requested_by == self.user or about.audience in self.audiences


def due(now: datetime) -> sa.Executable:
    """Returns a query for a batch of the gates whose reminder, escalation or expiry is due."""
    return _BATCH.where(gates.c.due_at <= now).order_by(gates.c.due_at)


def routed_otherwise(policy: str) -> list[sa.Executable]:
    """Returns queries for batches of the pending gates that another version of the rules routed.

    `policy` is the current version. There are two queries since an index cannot serve `!=`.
    """
    return [
        _BATCH.where(PENDING, gates.c.policy < policy),
        _BATCH.where(PENDING, gates.c.policy > policy),
    ]


def outside_of(rules: Collection[Rule]) -> sa.ColumnElement[bool]:
    """Matches a run whose rule is gone, or has another channel now."""
    routes = [(rule.name, rule.channel) for rule in rules]
    return sa.tuple_(runs.c.rule, runs.c.channel).not_in(routes)


def pending_by(reader: Reader) -> Counter[tuple[str, Audience]]:
    """Counts the pending gates by channel and audience."""
    rows = reader.connection.execute(_TALLIES)
    return Counter({(row.channel, Audience(row.rule, row.escalated)): row.pending for row in rows})


def audiences_at_work(reader: Reader, now: datetime) -> set[Audience]:
    """Returns the audiences that have a pending gate, a failed run or an unreported run."""
    audiences = {audience for _, audience in pending_by(reader)}
    for conditions in ([FAILED], is_unreported(reader, now)):
        query = sa.select(runs.c.rule, runs.c.escalated).where(*conditions)
        limited = query.limit(10 * MOST_COUNTED).subquery()  # bounds the rows that are scanned
        rows = reader.connection.execute(sa.select(limited).distinct())
        audiences |= {Audience(*row) for row in rows}
    return audiences


def gates_page(reader: Reader, status: str | None, after: int, limit: int) -> list[Gate]:
    """Returns the gates numbered above `after`, oldest first. A `status` of None matches any."""
    query = GATES.where(gates.c.number > after).order_by(gates.c.number).limit(limit)
    if status:
        query = query.where(gates.c.status == status)
    return reader.select_gates(query)


def gate_views(reader: Reader, page: list[Gate]) -> list[GateOut]:
    """Returns the gates in the form that the HTTP API and webhooks give them."""
    run_by_thread = reader.runs_of(page)
    return [GateOut.of(gate, run_by_thread[gate.thread_id]) for gate in page]


def count_visible(reader: Reader, viewer: Viewer) -> int:
    """Counts the pending gates that the viewer may decide, and the others that they requested."""
    decidable = 0
    for (_channel, audience), pending in pending_by(reader).items():
        if audience in viewer.audiences:
            decidable += pending
    # This has no GROUP BY, with which SQLite would walk every pending gate in the audience index.
    is_for_others = sa.tuple_(gates.c.rule, gates.c.escalated).not_in(_audience_pairs(viewer))
    query = sa.select(sa.func.count()).where(
        gates.c.requested_by == viewer.user, PENDING, is_for_others
    )
    requested = reader.connection.scalar(query) or 0
    return decidable + requested


def _audience_pairs(viewer: Viewer) -> list[tuple[str, bool]]:
    return [(audience.rule, audience.escalated) for audience in viewer.audiences]


def visible_gates(
    reader: Reader, viewer: Viewer, cursor: int, limit: int, *, backwards: bool = False
) -> list[Gate]:
    """Returns the pending gates after, or before, the one numbered `cursor`, oldest first.

    No single index serves an OR in order. So this makes one short scan for each audience, and one
    for the viewer's own requests, and merges them.
    """
    filters: list[dict[str, Any]] = [audience._asdict() for audience in viewer.audiences]
    filters.append({"requested_by": viewer.user})
    by_number = {}
    for values in filters:
        query = _scan(tuple(values), backwards)
        for gate in reader.select_gates(query, cursor=cursor, limit=limit, **values):
            by_number[gate.number] = gate
    nearest = sorted(by_number, reverse=backwards)[:limit]
    return [by_number[number] for number in sorted(nearest)]


@cache
def _scan(columns: tuple[str, ...], backwards: bool) -> sa.Executable:
    """Returns a query whose parameters are `cursor`, `limit` and a value for each column."""
    cursor = sa.bindparam("cursor", type_=sa.BigInteger)
    query = GATES.where(PENDING)
    for name in columns:
        query = query.where(gates.c[name] == sa.bindparam(name))
    if backwards:
        query = query.where(gates.c.number < cursor).order_by(gates.c.number.desc())
    else:
        query = query.where(gates.c.number > cursor).order_by(gates.c.number)
    return query.limit(sa.bindparam("limit"))


def failed_runs(
    reader: Reader, where: sa.ColumnElement[bool], limit: int | None, skip: int = 0
) -> tuple[int, list[Run]]:
    """Returns how many failed runs match, and up to `limit` of the oldest after the first `skip`.

    If `skip` passes them all, the count is 0 too.
    """
    query = RUNS.add_columns(sa.func.count().over().label("total")).where(FAILED, where)
    query = query.order_by(runs.c.updated_at, runs.c.thread_id).limit(limit).offset(skip)
    rows = reader.connection.execute(query).all()
    if not rows:
        return 0, []
    oldest = [reader.to_run(row[:-1]) for row in rows]  # the last column is the total
    return rows[0].total, oldest


def unreported_runs(
    reader: Reader, where: sa.ColumnElement[bool], now: datetime, limit: int | None
) -> tuple[int, list[Run]]:
    """Returns how many runs are at work where Sayso cannot see them, and the oldest of them."""
    query = RUNS.where(*is_unreported(reader, now), where)
    # The count stops, since a caller that never reports can leave any number of these.
    counted = query.with_only_columns(runs.c.thread_id).limit(MOST_COUNTED).subquery()
    total = reader.connection.scalar(sa.select(sa.func.count()).select_from(counted)) or 0
    if not total:
        return 0, []
    oldest = query.order_by(runs.c.updated_at).limit(limit)
    return total, reader.select_runs(oldest)


def is_unreported(reader: Reader, now: datetime) -> list[sa.ColumnElement[bool]]:
    """Returns the conditions that match a run that is at work outside Sayso, and still listed."""
    elsewhere = [name for name, kind in reader.runners.items() if not kind.runs_here]
    return [
        runs.c.status == "running",
        runs.c.updated_at > now - UNREPORTED_LISTED_FOR,
        runs.c.runner.in_(elsewhere),
    ]


def visible_to(viewer: Viewer) -> sa.ColumnElement[bool]:
    """Returns the SQL form of `Viewer.sees`, for runs."""
    decidable = sa.tuple_(runs.c.rule, runs.c.escalated).in_(_audience_pairs(viewer))
    return sa.or_(decidable, runs.c.requested_by == viewer.user)


def pending_pages(reader: Reader) -> Iterator[list[Gate]]:
    page = gates_page(reader, "pending", after=0, limit=500)
    while page:
        yield page
        page = gates_page(reader, "pending", after=page[-1].number, limit=500)


def waiting_pauses(
    reader: Reader, runner: RunnerKind, graph: str, after: str
) -> dict[str, set[str]]:
    """Returns the interrupt ids at which each of a graph's waiting runs is paused, by thread id.

    It covers one page of runs, in order of thread id, starting after the id `after`.
    """
    waiting = sa.select(runs.c.thread_id).filter_by(
        status="waiting", runner=runner.name, graph=graph
    )
    page = waiting.where(runs.c.thread_id > after).order_by(runs.c.thread_id).limit(200)
    query = (
        sa.select(gates.c.thread_id, gates.c.interrupt_id)
        .where(gates.c.thread_id.in_(page), gates.c.phase != "closed")
        .order_by(gates.c.thread_id)
    )
    pauses_by_thread: dict[str, set[str]] = {}
    for thread_id, interrupt_id in reader.connection.execute(query):
        pauses_by_thread.setdefault(thread_id, set()).add(interrupt_id)
    return pauses_by_thread


def at_work_since(reader: Reader, before: datetime) -> list[Run]:
    """Returns the queued or running runs that should have a job, and last changed before a time.

    `service/sweep.py` looks among these for runs whose job has been lost.
    """
    with_jobs = [name for name, kind in reader.runners.items() if kind.job]
    query = RUNS.where(
        runs.c.status.in_(["queued", "running"]),
        runs.c.runner.in_(with_jobs),
        runs.c.updated_at < before,
    )
    return reader.select_runs(query.limit(5000))
