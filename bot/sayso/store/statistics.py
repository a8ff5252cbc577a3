"""Counts gates and verdicts: by graph and action for people, and in total for monitoring.

A gate's kind is its graph and its action. A verdict comes from people, from a rule, or from an
allowance, which is a person's earlier "Allow for this run".
"""

from dataclasses import dataclass, field, replace
from datetime import datetime
from statistics import mean

import sqlalchemy as sa

from sayso.domain.message import UNSENT
from sayso.store import queues
from sayso.store.connections import without_time_limit
from sayso.store.rows import Reader
from sayso.store.tables import gates, messages, runs

VERDICTS = ("approved", "edited", "rejected", "responded", "expired")

_DECIDED = gates.c.status.in_(["approved", "rejected", "responded", "expired"])
_BY_RULE = gates.c.decided_by_rule.is_not(None)
BY_ALLOWANCE = gates.c.by_allowance & (gates.c.decision == "approve")
BY_PEOPLE = ~_BY_RULE & ~BY_ALLOWANCE
"""Matches the gates that were put to people, including those that expired unanswered."""
_WEBHOOK = messages.c.destination == "webhook"
# This means "is not null", written as a range so that the column's index can serve it.
_HAS_PROBLEM = messages.c.problem > ""
_KIND = (gates.c.graph, gates.c.action)
_VERDICT = sa.case((gates.c.decision == "edit", "edited"), else_=gates.c.status).label("verdict")


@dataclass(frozen=True)
class KindStatistics:
    """These figures cover the gates of one graph and action, except pending and withdrawn ones."""

    graph: str
    action: str | None
    verdicts: dict[str, int]
    """How the gates that people were asked have ended. The waits and `count` cover only those."""
    median_wait: float
    """Seconds from a gate's opening to its verdict, as is `p90_wait`."""
    p90_wait: float
    by_rules: dict[str, int] = field(default_factory=dict)
    """How many gates rules decided, by status."""
    by_allowance: int = 0

    @property
    def count(self) -> int:
        return sum(self.verdicts.values())

    @property
    def shares(self) -> dict[str, float]:
        total = self.count or 1  # with no gates, every share is zero
        return {verdict: self.verdicts.get(verdict, 0) / total for verdict in VERDICTS}

    @property
    def percentages(self) -> dict[str, str]:
        return {verdict: _percentage(share) for verdict, share in self.shares.items()}

    @property
    def rubber_stamped(self) -> bool:
        """Returns whether people approved over 99% of these gates, of at least a hundred."""
        approved = self.verdicts.get("approved", 0)
        return self.count >= 100 and 100 * approved > 99 * self.count


def _percentage(share: float) -> str:
    """Returns a share as text, with enough decimals that only none is 0% and only all is 100%.

    For example, 0.5 is "50%", and 0.999 is "99.9%".
    """
    decimals = 0
    if 0 < share < 1:
        while round(share, 2 + decimals) in (0, 1):
            decimals += 1
    return f"{share:.{decimals}%}"


@dataclass(frozen=True)
class Health:
    """These are the counts that `/metrics` gives of what waits or has gone wrong."""

    pending: int
    oldest: datetime | None
    """When the oldest pending gate opened."""
    failed_runs: int
    undelivered: int
    """How many Slack messages are unsent, or are being refused."""
    failing_webhooks: int


def by_kind(reader: Reader) -> list[KindStatistics]:
    """Returns the statistics of each kind of gate, with the one most often asked first."""
    kinds = {(kind.graph, kind.action): kind for kind in _asked_by_kind(reader)}
    grouping = (*_KIND, _BY_RULE.label("by_rule"), gates.c.status)
    unasked = sa.select(*grouping, sa.func.count()).where(_DECIDED, ~BY_PEOPLE).group_by(*grouping)
    with without_time_limit():
        rows = reader.connection.execute(unasked.order_by(gates.c.status))
    for graph, action, by_rule, status, number in rows:
        kind = kinds.get((graph, action)) or KindStatistics(graph, action, {}, 0, 0)
        if by_rule:
            kinds[graph, action] = replace(kind, by_rules=kind.by_rules | {status: number})
        else:
            kinds[graph, action] = replace(kind, by_allowance=number)
    return sorted(kinds.values(), key=lambda kind: (-kind.count, kind.graph, kind.action or ""))


def _asked_by_kind(reader: Reader) -> list[KindStatistics]:
    """Returns the figures of the gates that people were asked.

    SQLite has no percentile function, so the query ranks each kind's gates by how long they
    waited, and picks out the waits at certain ranks.
    """
    rank = sa.func.row_number().over(partition_by=_KIND, order_by=gates.c.waited).label("rank")
    size = sa.func.count().over(partition_by=_KIND).label("size")
    ranked = (
        sa.select(*_KIND, gates.c.waited, _VERDICT, rank, size)
        .where(_DECIDED, BY_PEOPLE)
        .subquery()
    )

    def wait_at(place: sa.ColumnElement[int]) -> sa.ColumnElement[float]:
        return sa.func.max(sa.case((ranked.c.rank == place, ranked.c.waited)))

    total = ranked.c.size
    waits = [
        wait_at((total + 1) // 2),  # the two middle ranks, which are the same for an odd total
        wait_at((total + 2) // 2),
        wait_at((9 * total + 9) // 10),  # nine tenths of the total, rounded up
    ]
    counts = [sa.func.count(sa.case((ranked.c.verdict == verdict, 1))) for verdict in VERDICTS]
    kind = (ranked.c.graph, ranked.c.action)
    with without_time_limit():
        rows = reader.connection.execute(sa.select(*kind, *waits, *counts).group_by(*kind))

    kinds = []
    for graph, action, lower_middle, upper_middle, p90, *numbers in rows:
        verdicts = dict(zip(VERDICTS, numbers, strict=True))
        median = mean([lower_middle, upper_middle])
        kinds.append(KindStatistics(graph, action, verdicts, median, p90))
    return kinds


def verdict_counts(reader: Reader, *where: sa.ColumnElement[bool]) -> dict[str, int]:
    """Counts the decided gates that match the conditions, by status."""
    query = sa.select(gates.c.status, sa.func.count()).where(_DECIDED, *where)
    return dict(reader.connection.execute(query.group_by(gates.c.status)).tuples().all())


def verdicts_given(reader: Reader) -> dict[tuple[str, str], int]:
    """Counts all verdicts ever given, under keys such as ("people", "approved").

    These feed Prometheus counters, which must not fall. So the status is worked out from the
    decision, which stays on record even if the gate is withdrawn later.
    """
    by = sa.case((_BY_RULE, "rule"), (BY_ALLOWANCE, "allowance"), else_="people").label("giver")
    has_no_decider = gates.c.decided_by.is_(None) & ~_BY_RULE
    # The first case that matches applies, so the last two divide up the decision "reject".
    status = sa.case(
        (gates.c.decision == "respond", "responded"),
        (gates.c.decision != "reject", "approved"),
        (has_no_decider, "expired"),
        else_="rejected",
    ).label("verdict")
    query = sa.select(by, status, sa.func.count()).where(gates.c.decision.is_not(None))
    with without_time_limit():
        rows = reader.connection.execute(query.group_by(by, status))
    return {(giver, verdict): number for giver, verdict, number in rows}


def health(reader: Reader) -> Health:
    oldest = queues.gates_page(reader, "pending", after=0, limit=1)
    is_undelivered = sa.or_(messages.c.state == UNSENT, _HAS_PROBLEM)
    return Health(
        pending=queues.pending_by(reader).total(),
        oldest=oldest[0].created_at if oldest else None,
        failed_runs=count(reader, runs, queues.FAILED),
        undelivered=count(reader, messages, is_undelivered, ~_WEBHOOK),
        failing_webhooks=count(reader, messages, _HAS_PROBLEM, _WEBHOOK),
    )


def slack_problems(reader: Reader) -> dict[str, str]:
    """Returns Slack's error for each channel where it is refusing a message."""
    query = sa.select(messages.c.channel, messages.c.problem).where(_HAS_PROBLEM, ~_WEBHOOK)
    return dict(reader.connection.execute(query).tuples().all())


def count(reader: Reader, table: sa.Table, *where: sa.ColumnElement[bool]) -> int:
    query = sa.select(sa.func.count()).select_from(table).where(*where)
    return reader.connection.scalar(query) or 0
