"""Figures over the gates: by kind for people, and in total for monitoring."""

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
"""This holds of expiries too, since people were asked."""
_WEBHOOK = messages.c.destination == "webhook"
_KIND = (gates.c.graph, gates.c.action)
_VERDICT = sa.case((gates.c.decision == "edit", "edited"), else_=gates.c.status).label("verdict")


@dataclass(frozen=True)
class KindStatistics:
    """Covers one graph and action, without pending and withdrawn gates."""

    graph: str
    action: str | None
    verdicts: dict[str, int]
    """Those of the gates that people were asked. The waits, and the count, are of these too."""
    median_wait: float
    p90_wait: float
    by_rules: dict[str, int] = field(default_factory=dict)
    by_allowance: int = 0

    @property
    def count(self) -> int:
        return sum(self.verdicts.values())

    @property
    def shares(self) -> dict[str, float]:
        return {verdict: self.verdicts.get(verdict, 0) / (self.count or 1) for verdict in VERDICTS}

    @property
    def percentages(self) -> dict[str, str]:
        """Returns the shares as text, with decimals where rounding would give none or all."""

        def text(share: float) -> str:
            digits = next(n for n in range(12) if share in (0, 1) or 0 < round(share, 2 + n) < 1)
            return f"{share:.{digits}%}"

        return {verdict: text(share) for verdict, share in self.shares.items()}

    @property
    def rubber_stamped(self) -> bool:
        return self.count >= 100 and 100 * self.verdicts.get("approved", 0) > 99 * self.count


@dataclass(frozen=True)
class Health:
    pending: int
    oldest: datetime | None
    failed_runs: int
    undelivered: int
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
    rank = sa.func.row_number().over(partition_by=_KIND, order_by=gates.c.waited).label("rank")
    size = sa.func.count().over(partition_by=_KIND).label("size")
    ranked = (
        sa.select(*_KIND, gates.c.waited, _VERDICT, rank, size)
        .where(_DECIDED, BY_PEOPLE)
        .subquery()
    )
    at, total, wait = ranked.c.rank, ranked.c.size, ranked.c.waited
    waits = [
        sa.func.max(sa.case((at == place, wait)))
        for place in ((total + 1) // 2, (total + 2) // 2, (9 * total + 9) // 10)
    ]
    counts = [sa.func.count(sa.case((ranked.c.verdict == each, 1))) for each in VERDICTS]
    kind = (ranked.c.graph, ranked.c.action)
    with without_time_limit():
        rows = reader.connection.execute(sa.select(*kind, *waits, *counts).group_by(*kind))
    return [
        KindStatistics(
            graph, action, dict(zip(VERDICTS, tally, strict=True)), mean([low, high]), p90
        )
        for graph, action, low, high, p90, *tally in rows
    ]


def verdict_counts(reader: Reader, *where: sa.ColumnElement[bool]) -> dict[str, int]:
    query = sa.select(gates.c.status, sa.func.count()).where(_DECIDED, *where)
    return dict(reader.connection.execute(query.group_by(gates.c.status)).tuples().all())


def verdicts_given(reader: Reader) -> dict[tuple[str, str], int]:
    """Counts verdicts by who gave them and by status. None is left out, so no count can fall."""
    by = sa.case((_BY_RULE, "rule"), (BY_ALLOWANCE, "allowance"), else_="people").label("giver")
    status = sa.case(
        (gates.c.decision == "respond", "responded"),
        (gates.c.decision != "reject", "approved"),
        (gates.c.decided_by.is_(None) & ~_BY_RULE, "expired"),
        else_="rejected",
    ).label("verdict")
    query = sa.select(by, status, sa.func.count()).where(gates.c.decision.is_not(None))
    with without_time_limit():
        rows = reader.connection.execute(query.group_by(by, status))
    return {(giver, verdict): number for giver, verdict, number in rows}


def health(reader: Reader) -> Health:
    oldest = queues.gates_page(reader, "pending", 0, 1)
    behind = sa.or_(messages.c.state == UNSENT, messages.c.problem > "")
    return Health(
        pending=queues.pending_by(reader).total(),
        oldest=oldest[0].created_at if oldest else None,
        failed_runs=count(reader, runs, queues.FAILED),
        undelivered=count(reader, messages, behind, ~_WEBHOOK),
        failing_webhooks=count(reader, messages, messages.c.problem > "", _WEBHOOK),
    )


def slack_problems(reader: Reader) -> dict[str, str]:
    """Returns Slack's error for each channel where it is refusing a message."""
    query = sa.select(messages.c.channel, messages.c.problem).where(
        messages.c.problem > "", ~_WEBHOOK
    )
    return dict(reader.connection.execute(query).tuples().all())


def count(reader: Reader, table: sa.Table, *where: sa.ColumnElement[bool]) -> int:
    return (
        reader.connection.scalar(sa.select(sa.func.count()).select_from(table).where(*where)) or 0
    )
