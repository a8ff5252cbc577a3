"""Reads the past gates that people decided with a click.

`sayso rules replay` tries rules against those verdicts, and `sayso rules suggest` proposes rules
from them. An allowance ("Allow for this run") approves later gates with no click, so those gates
are left out.
"""

from collections.abc import Iterator

import sqlalchemy as sa

from sayso.domain.gate import Gate
from sayso.store import statistics
from sayso.store.connections import without_time_limit
from sayso.store.database import Database
from sayso.store.gate_rows import to_gate
from sayso.store.tables import gates, runs

_PAGE = 200

# An expiry and a rule's verdict have no `decided_by`. An allowance can only approve, so any other
# decision came from a click, even if an allowance had voted first.
_BY_A_CLICK = sa.and_(
    gates.c.decided_by.is_not(None),
    sa.or_(~gates.c.by_allowance, gates.c.decision != "approve"),
)


def decided_by_people(database: Database) -> Iterator[Gate]:
    """Yields the gates, oldest first. No connection is held between pages."""
    query = sa.select(gates).where(_BY_A_CLICK).order_by(gates.c.number).limit(_PAGE)
    last_number = 0
    while True:
        # To fill one page, the query may have to pass any number of gates that rules decided.
        with database.read() as reader, without_time_limit():
            rows = (
                reader.connection.execute(query.where(gates.c.number > last_number))
                .mappings()
                .all()
            )
        if not rows:
            return
        yield from (to_gate(dict(row)) for row in rows)
        last_number = rows[-1]["number"]


def count_decided_by_people(database: Database) -> int:
    with database.read() as reader, without_time_limit():
        return statistics.count(reader, gates, _BY_A_CLICK)


def busiest_kinds(database: Database, limit: int) -> list[tuple[str, str]]:
    """Returns the (graph, action) pairs that people have approved most often, the most first."""
    kind = (gates.c.graph, gates.c.action)
    query = (
        sa.select(*kind)
        .where(_BY_A_CLICK, gates.c.decision == "approve", gates.c.action != "")
        .group_by(*kind)
        .order_by(sa.func.count().desc(), *kind)
        .limit(limit)
    )
    with database.read() as reader, without_time_limit():
        return list(reader.connection.execute(query).tuples())


def sources(database: Database) -> set[str]:
    """Returns the names of the programs that have asked for approvals over HTTP."""
    callers = [name for name, kind in database.runners.items() if kind.reports_itself]
    # For an approval over HTTP, the `graph` column holds the program's name.
    query = sa.select(runs.c.graph).where(runs.c.runner.in_(callers)).distinct()
    with database.read() as reader, without_time_limit():
        return set(reader.connection.scalars(query))
