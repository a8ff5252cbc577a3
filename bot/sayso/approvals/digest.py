"""The digest: announces the gates that have gone stale, and the runs that failed."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from croniter import croniter

from sayso.store import backlog
from sayso.store.database import Database
from sayso.store.message import Message


def occasion(tick: datetime, now: datetime, cron: str, zone: str) -> str | None:
    """Names the digest for a tick of the schedule. None if a later tick is already due.

    The name is the local time, so the hour that comes twice when clocks go back gives one digest.
    """
    local = tick.astimezone(ZoneInfo(zone))
    following = croniter(cron, local, second_at_beginning=True).get_next(datetime)
    return local.replace(tzinfo=None).isoformat() if following > now else None


def queue_digest(
    database: Database, name: str, stale_after: timedelta, only_channel: str | None
) -> list[Message]:
    """Gives the messages that are newly owed: none when nothing is stale or failed."""
    now = database.clock()
    with database.read() as reader:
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
        return [message for message in digests if tx.post(message)]
