"""The digest: announces the gates that have gone stale, and the runs that failed."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from croniter import croniter

from sayso.domain.message import Message
from sayso.store import backlog
from sayso.store.connections import without_time_limit
from sayso.store.database import Database


def occasion(now: datetime, cron: str, zone: str) -> str:
    """Names the schedule's latest tick. However many were missed, that is the only one owed.

    The name is the local time, so the hour that comes twice when clocks go back gives one digest.
    """
    just_after = (now + timedelta(milliseconds=1)).astimezone(ZoneInfo(zone))
    tick = croniter(cron, just_after, second_at_beginning=True).get_prev(datetime)
    return tick.replace(tzinfo=None).isoformat()


def queue_digest(
    database: Database, name: str, stale_after: timedelta, only_channel: str | None
) -> list[Message]:
    """Queues the digests for the occasion `name`, once. There are none if nothing is stale or
    failed."""
    now = database.clock()
    with without_time_limit(), database.read() as reader:
        parts = [backlog.backlog(reader, at, now - stale_after) for at in backlog.channels(reader)]
        plan = {only_channel: parts} if only_channel else {p["channel"]: [p] for p in parts}
        digests = [
            Message(
                f"digest:{name}:{channel}",
                "digest",
                channel,
                body={
                    "at": now.isoformat(),
                    "parts": covered,
                    "last_day": backlog.last_day(reader, None if only_channel else channel, now),
                },
            )
            for channel, covered in plan.items()
            if any(part["stale"] or part["failed"] for part in covered)
        ]
    with database.write() as tx:
        if tx.claim_request(f"digest:{name}", "") is not None:
            return []
        return [message for message in digests if tx.post(message)]
