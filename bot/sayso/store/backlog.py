"""Reads the figures for the digest, the daily message about what still waits in a channel.

A channel's backlog is its pending gates, its failed runs and its unreported runs. An unreported run
is at work outside Sayso, and has not said how it ended.
"""

from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.domain.bodies import Backlog, LastDay
from sayso.store import queues, statistics
from sayso.store.rows import Reader
from sayso.store.tables import gates, runs

# How many of each a digest names. Each takes more than one of Slack's blocks, and with the headings
# they fill the 50 that a message may have.
LISTED_GATES = 10
LISTED_FAILURES = 5
LISTED_UNREPORTED = 2


def channels(reader: Reader, now: datetime) -> list[str]:
    """Returns the channels that have a pending gate, or a run that failed or has not reported."""
    names = {channel for channel, _ in queues.pending_by(reader)}
    for conditions in ([queues.FAILED], queues.is_unreported(reader, now)):
        query = sa.select(runs.c.channel).where(*conditions).distinct()
        names.update(reader.connection.scalars(query))
    names.discard("")  # a run that has not been routed has no channel
    return sorted(names)


def backlog(reader: Reader, channel: str, now: datetime, stale_after: timedelta) -> Backlog:
    """Counts a channel's backlog, and lists the ids of the oldest items of each sort.

    A pending gate is stale once it has waited for `stale_after`, and only stale gates are listed.
    An unreported run is included only once it has been at work for that long.
    """
    stale_before = now - stale_after
    pending_here = (queues.PENDING, gates.c.channel == channel)
    stale = (*pending_here, gates.c.created_at <= stale_before)
    listed = sa.select(gates.c.id).where(*stale).order_by(gates.c.number).limit(LISTED_GATES)
    oldest = reader.connection.scalar(
        sa.select(gates.c.created_at).where(*pending_here).order_by(gates.c.number).limit(1)
    )
    failed, failures = queues.failed_runs(reader, runs.c.channel == channel, LISTED_FAILURES)
    is_late = (runs.c.channel == channel) & (runs.c.working_since <= stale_before)
    unreported, late_runs = queues.unreported_runs(reader, is_late, now, LISTED_UNREPORTED)
    return {
        "channel": channel,
        "waiting": _count_pending(reader, channel),
        "oldest": oldest.isoformat() if oldest else None,
        "stale": statistics.count(reader, gates, *stale),
        "gates": list(reader.connection.scalars(listed)),
        "failed": failed,
        "runs": [run.thread_id for run in failures],
        "unreported": unreported,
        "unreported_runs": [run.thread_id for run in late_runs],
    }


def _count_pending(reader: Reader, channel: str) -> int:
    total = 0
    for (gates_channel, _audience), pending in queues.pending_by(reader).items():
        if gates_channel == channel:
            total += pending
    return total


def last_day(reader: Reader, channel: str | None, now: datetime) -> LastDay:
    """Counts the last 24 hours' verdicts in a channel, or in all channels if it is None.

    "ungated" counts the runs that finished without asking anything, whatever the channel.
    """
    since = now - timedelta(days=1)
    in_channel = [gates.c.channel == channel] if channel else []
    gated = sa.exists().where(gates.c.thread_id == runs.c.thread_id, gates.c.turn == runs.c.turn)
    finished = (runs.c.status == "done", runs.c.updated_at >= since)
    decided = (gates.c.decided_at >= since, *in_channel)
    return {
        "verdicts": statistics.verdict_counts(reader, statistics.BY_PEOPLE, *decided),
        "by_allowance": statistics.count(reader, gates, statistics.BY_ALLOWANCE, *decided),
        "ungated": statistics.count(reader, runs, *finished, ~gated),
    }
