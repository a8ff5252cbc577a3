"""What a digest says of one channel."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from sayso.store import queues, statistics
from sayso.store.rows import Reader
from sayso.store.tables import gates, runs

LISTED_GATES = 10
LISTED_FAILURES = 5


def channels(reader: Reader) -> list[str]:
    """Returns the channels that have a pending gate or a failed run."""
    failed = reader.connection.scalars(sa.select(runs.c.channel).where(queues.FAILED).distinct())
    return sorted({channel for channel, _ in queues.pending_by(reader)} | set(failed))


def backlog(reader: Reader, channel: str, stale_before: datetime) -> dict[str, Any]:
    """Returns a channel's stale gates and failed runs as JSON, to be kept with the digest."""
    here = (queues.PENDING, gates.c.channel == channel)
    stale = (*here, gates.c.created_at <= stale_before)
    listed = sa.select(gates.c.id).where(*stale).order_by(gates.c.number).limit(LISTED_GATES)
    oldest = reader.connection.scalar(
        sa.select(gates.c.created_at).where(*here).order_by(gates.c.number).limit(1)
    )
    failed, failures = queues.failed_runs(reader, runs.c.channel == channel, LISTED_FAILURES)
    return {
        "channel": channel,
        "waiting": sum(n for (at, _), n in queues.pending_by(reader).items() if at == channel),
        "oldest": oldest and oldest.isoformat(),
        "stale": statistics.count(reader, gates, *stale),
        "gates": list(reader.connection.scalars(listed)),
        "failed": failed,
        "runs": [run.thread_id for run in failures],
    }


def last_day(reader: Reader, channel: str | None, now: datetime) -> dict[str, Any]:
    since = now - timedelta(days=1)
    here = [gates.c.channel == channel] if channel else []
    gated = sa.exists().where(gates.c.thread_id == runs.c.thread_id, gates.c.turn == runs.c.turn)
    finished = (runs.c.status == "done", runs.c.updated_at >= since)
    return {
        "verdicts": statistics.verdict_counts(reader, gates.c.decided_at >= since, *here),
        "ungated": statistics.count(reader, runs, *finished, ~gated),
    }
