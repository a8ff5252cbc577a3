"""What a digest says of one channel."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.domain.bodies import Backlog, LastDay
from sayso.store import queues, statistics
from sayso.store.rows import Reader
from sayso.store.tables import gates, runs

LISTED_GATES = 10
LISTED_FAILURES = 5
LISTED_UNREPORTED = 2  # with the others, that fills a message's fifty blocks


def channels(reader: Reader, now: datetime) -> list[str]:
    """Returns the channels that have a pending gate, or a run that failed or has not reported."""
    found = {channel for channel, _ in queues.pending_by(reader)}
    for where in ([queues.FAILED], queues.is_unreported(reader, now)):
        found |= set(reader.connection.scalars(sa.select(runs.c.channel).where(*where).distinct()))
    return sorted(found - {""})


def backlog(reader: Reader, channel: str, now: datetime, stale_after: timedelta) -> Backlog:
    """Returns what needs a look in a channel, to be kept with the digest."""
    stale_before = now - stale_after
    here = (queues.PENDING, gates.c.channel == channel)
    stale = (*here, gates.c.created_at <= stale_before)
    listed = sa.select(gates.c.id).where(*stale).order_by(gates.c.number).limit(LISTED_GATES)
    oldest = reader.connection.scalar(
        sa.select(gates.c.created_at).where(*here).order_by(gates.c.number).limit(1)
    )
    failed, failures = queues.failed_runs(reader, runs.c.channel == channel, LISTED_FAILURES)
    is_late = (runs.c.channel == channel) & (runs.c.working_since <= stale_before)
    unreported, late_runs = queues.unreported_runs(reader, is_late, now, LISTED_UNREPORTED)
    return {
        "channel": channel,
        "waiting": sum(n for (at, _), n in queues.pending_by(reader).items() if at == channel),
        "oldest": oldest and oldest.isoformat(),
        "stale": statistics.count(reader, gates, *stale),
        "gates": list(reader.connection.scalars(listed)),
        "failed": failed,
        "runs": [run.thread_id for run in failures],
        "unreported": unreported,
        "unreported_runs": [run.thread_id for run in late_runs],
    }


def last_day(reader: Reader, channel: str | None, now: datetime) -> LastDay:
    since = now - timedelta(days=1)
    here = [gates.c.channel == channel] if channel else []
    gated = sa.exists().where(gates.c.thread_id == runs.c.thread_id, gates.c.turn == runs.c.turn)
    finished = (runs.c.status == "done", runs.c.updated_at >= since)
    decided = (gates.c.decided_at >= since, *here)
    return {
        "verdicts": statistics.verdict_counts(reader, statistics.BY_PEOPLE, *decided),
        "by_allowance": statistics.count(reader, gates, statistics.BY_ALLOWANCE, *decided),
        "ungated": statistics.count(reader, runs, *finished, ~gated),
    }
