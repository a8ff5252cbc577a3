"""The digest: announces stale gates, failed runs, and what a graph did without asking."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from croniter import croniter

from sayso.domain.bodies import Digest, needs_a_look
from sayso.domain.message import Message
from sayso.domain.rules import Policy
from sayso.store import backlog, rule_figures
from sayso.store.connections import without_time_limit
from sayso.store.database import Database


@dataclass(frozen=True)
class Digests:
    database: Database
    cron: str
    zone: str
    stale_after: timedelta
    only_channel: str | None
    default_channel: str | None
    graph_line: Callable[[datetime], str | None]
    """Returns what a graph has to report since a time. It goes to the default channel."""

    def occasion(self, now: datetime) -> str:
        """Names the schedule's latest tick. However many were missed, that is the only one owed.

        The name is the local time, so the hour that comes twice in autumn gives one digest.
        """
        return self._ticks_before(now)[0].replace(tzinfo=None).isoformat()

    def queue(self, occasion: str, policy: Policy) -> list[Message]:
        """Queues an occasion's digests, once. There are none if there is nothing to report."""
        now, only = self.database.clock(), self.only_channel
        latest, previous = self._ticks_before(now)
        # A schedule that skips the weekend must not skip the weekend's news.
        since = previous if occasion == self.occasion(now) else latest
        since = min(since, now - timedelta(days=1))
        line = self.graph_line(since.astimezone(latest.tzinfo))
        told = (only or self.default_channel) if line else None
        with without_time_limit(), self.database.read() as reader:
            rules = rule_figures.by_channel(reader, policy, since, now)
            channels = sorted({*backlog.channels(reader, now), *rules, *filter(None, [told])})
            parts = [backlog.backlog(reader, each, now, self.stale_after) for each in channels]
            plan = {only: parts} if only else {part["channel"]: [part] for part in parts}
            bodies = {
                channel: Digest(
                    now.isoformat(),
                    covered,
                    backlog.last_day(reader, None if only else channel, now),
                    graph_line=line if channel == told else None,
                    rules=[day for part in covered for day in rules.get(part["channel"], [])],
                )
                for channel, covered in plan.items()
                if channel == told
                or any(needs_a_look(part) or part["channel"] in rules for part in covered)
            }
        with self.database.write() as tx:
            if tx.claim_request(f"digest:{occasion}", "") is not None:
                return []
            digests = [
                Message(f"digest:{occasion}:{channel}", body, channel)
                for channel, body in bodies.items()
            ]
            return [message for message in digests if tx.post(message)]

    def _ticks_before(self, now: datetime) -> list[datetime]:
        just_after = (now + timedelta(milliseconds=1)).astimezone(ZoneInfo(self.zone))
        ticks = croniter(self.cron, just_after, second_at_beginning=True)
        return [ticks.get_prev(datetime) for _ in range(2)]
