"""Lists of gates and failed runs. Each is read by index, a page at a time."""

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
UNREPORTED_LISTED_FOR = timedelta(days=7)
"""A caller need not report, so those that never will must leave the lists at some time."""

PENDING = gates.c.status == "pending"
FAILED = runs.c.status == "failed"
_BATCH = sa.select(gates.c.id, gates.c.thread_id, gates.c.run_group).limit(25)
_TALLIES = sa.select(tallies).where(tallies.c.pending > 0)


@dataclass(frozen=True)
class Viewer:
    """A viewer sees what their audiences may decide, and what they requested."""

    user: str
    audiences: Collection[Audience]

    def sees(self, about: Gate | Run) -> bool:
        return about.requested_by == self.user or about.audience in self.audiences


def due(now: datetime) -> sa.Executable:
    return _BATCH.where(gates.c.due_at <= now).order_by(gates.c.due_at)


def routed_otherwise(policy: str) -> list[sa.Executable]:
    """Finds the gates that other rules routed, in two ranges, since an index cannot serve `!=`."""
    return [
        _BATCH.where(PENDING, side) for side in (gates.c.policy < policy, gates.c.policy > policy)
    ]


def outside_of(rules: Collection[Rule]) -> sa.ColumnElement[bool]:
    """Matches a run whose rule is gone, or has another channel now."""
    return sa.tuple_(runs.c.rule, runs.c.channel).not_in([(r.name, r.channel) for r in rules])


def pending_by(reader: Reader) -> Counter[tuple[str, Audience]]:
    """Counts the pending gates by channel and audience."""
    rows = reader.connection.execute(_TALLIES)
    return Counter({(row.channel, Audience(row.rule, row.escalated)): row.pending for row in rows})


def audiences_at_work(reader: Reader, now: datetime) -> set[Audience]:
    """Returns the audiences that may have something to see."""
    audiences = {audience for _, audience in pending_by(reader)}
    for where in ([FAILED], is_unreported(reader, now)):
        some = sa.select(runs.c.rule, runs.c.escalated).where(*where).limit(10 * MOST_COUNTED)
        rows = reader.connection.execute(sa.select(some.subquery()).distinct())
        audiences |= {Audience(*row) for row in rows}
    return audiences


def gates_page(reader: Reader, status: str | None, after: int, limit: int) -> list[Gate]:
    query = GATES.where(gates.c.number > after).order_by(gates.c.number).limit(limit)
    return reader.select_gates(query.where(gates.c.status == status) if status else query)


def gate_views(reader: Reader, found: list[Gate]) -> list[GateOut]:
    """Returns up to a page of gates as programs see them."""
    by_thread = reader.runs_of(found)
    return [GateOut.of(gate, by_thread[gate.thread_id]) for gate in found]


def count_visible(reader: Reader, viewer: Viewer) -> int:
    decidable = sum(n for (_, who), n in pending_by(reader).items() if who in viewer.audiences)
    # No GROUP BY: SQLite would walk every pending gate, in the order of the audience index.
    elsewhere = sa.tuple_(gates.c.rule, gates.c.escalated).not_in(
        list(map(tuple, viewer.audiences))
    )
    own = sa.select(sa.func.count()).where(gates.c.requested_by == viewer.user, PENDING, elsewhere)
    return decidable + (reader.connection.scalar(own) or 0)


def visible_gates(
    reader: Reader, viewer: Viewer, cursor: int, limit: int, *, backwards: bool = False
) -> list[Gate]:
    """Returns the pending gates after, or before, the one numbered `cursor`, oldest first.

    One short scan for each audience, merged here: no single index serves an OR in order.
    """
    ranges: list[dict[str, Any]] = [each._asdict() for each in viewer.audiences]
    found = {
        gate.number: gate
        for where in [*ranges, {"requested_by": viewer.user}]
        for gate in reader.select_gates(
            _range(tuple(where), backwards), cursor=cursor, limit=limit, **where
        )
    }
    return [found[number] for number in sorted(sorted(found, reverse=backwards)[:limit])]


@cache
def _range(columns: tuple[str, ...], backwards: bool) -> sa.Executable:
    number, cursor = gates.c.number, sa.bindparam("cursor", type_=sa.BigInteger)
    query = GATES.where(PENDING, *(gates.c[name] == sa.bindparam(name) for name in columns))
    query = query.where(number < cursor if backwards else number > cursor)
    return query.order_by(number.desc() if backwards else number).limit(sa.bindparam("limit"))


def failed_runs(
    reader: Reader, where: sa.ColumnElement[bool], limit: int | None, skip: int = 0
) -> tuple[int, list[Run]]:
    """Returns how many failed runs match, and the oldest of them."""
    query = RUNS.add_columns(sa.func.count().over().label("total")).where(FAILED, where)
    query = query.order_by(runs.c.updated_at, runs.c.thread_id).limit(limit).offset(skip)
    rows = reader.connection.execute(query).all()
    found = [reader.to_run(row[:-1]) for row in rows]
    return (rows[0].total if rows else 0), found


def unreported_runs(
    reader: Reader, where: sa.ColumnElement[bool], now: datetime, limit: int | None
) -> tuple[int, list[Run]]:
    """Returns how many runs are at work where Sayso cannot see them, and the oldest of them."""
    query = RUNS.where(*is_unreported(reader, now), where)
    # The count stops, since a caller that never reports can leave any number of these.
    some = query.with_only_columns(runs.c.thread_id).limit(MOST_COUNTED).subquery()
    total = reader.connection.scalar(sa.select(sa.func.count()).select_from(some)) or 0
    oldest = query.order_by(runs.c.updated_at).limit(limit)
    return total, reader.select_runs(oldest) if total else []


def is_unreported(reader: Reader, now: datetime) -> list[sa.ColumnElement[bool]]:
    elsewhere = [name for name, kind in reader.runners.items() if not kind.runs_here]
    return [
        runs.c.status == "running",
        runs.c.updated_at > now - UNREPORTED_LISTED_FOR,
        runs.c.runner.in_(elsewhere),
    ]


def visible_to(viewer: Viewer) -> sa.ColumnElement[bool]:
    decidable = sa.tuple_(runs.c.rule, runs.c.escalated).in_(list(map(tuple, viewer.audiences)))
    return sa.or_(decidable, runs.c.requested_by == viewer.user)


def pending_pages(reader: Reader) -> Iterator[list[Gate]]:
    after = 0
    while page := gates_page(reader, "pending", after, 500):
        yield page
        after = page[-1].number


def waiting_pauses(
    reader: Reader, runner: RunnerKind, graph: str, after: str
) -> dict[str, set[str]]:
    """Returns a page of a graph's waiting runs, in order, with the pauses of each."""
    waiting = sa.select(runs.c.thread_id).filter_by(
        status="waiting", runner=runner.name, graph=graph
    )
    page = waiting.where(runs.c.thread_id > after).order_by(runs.c.thread_id).limit(200)
    query = sa.select(gates.c.thread_id, gates.c.interrupt_id).order_by(gates.c.thread_id)
    found: dict[str, set[str]] = {}
    for thread_id, pause in reader.connection.execute(
        query.where(gates.c.thread_id.in_(page), gates.c.phase != "closed")
    ):
        found.setdefault(thread_id, set()).add(pause)
    return found


def at_work_since(reader: Reader, before: datetime) -> list[Run]:
    """Returns the runs that should have a job, and have not changed since then."""
    with_jobs = [name for name, kind in reader.runners.items() if kind.job]
    where = (runs.c.status.in_(["queued", "running"]), runs.c.runner.in_(with_jobs))
    return reader.select_runs(RUNS.where(*where, runs.c.updated_at < before).limit(5000))
