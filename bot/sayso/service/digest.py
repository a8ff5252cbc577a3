"""Builds the digest: a scheduled Slack message, usually daily, about what needs a look.

It names gates that have waited too long and runs that have failed, and says what rules and graphs
did without asking anyone. A tick is a time at which the cron schedule fires.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from croniter import croniter

from sayso.domain.bodies import Digest, count_needing_a_look
from sayso.domain.message import Message
from sayso.domain.rules import Policy
from sayso.store import backlog, rule_figures
from sayso.store.connections import without_time_limit
from sayso.store.database import Database
from sayso.store.rows import Reader


@dataclass(frozen=True)
class Digests:
    """Works out each channel's digest, and queues it once for each tick of the schedule."""

    database: Database
    cron: str
    zone: str
    """The time zone in which `cron` is read, such as "Europe/London"."""
    stale_after: timedelta
    """How long a gate must have waited for the digest to name it."""
    only_channel: str | None
    """If it is set, this channel gets one digest that covers every channel."""
    default_channel: str | None
    graph_line: Callable[[datetime], str | None]
    """Returns a ticket graph's own news since a time, for `only_channel` or else the default."""

    def occasion(self, now: datetime) -> str:
        """Names the latest tick, as in "2026-03-02T09:00:00". Earlier missed ticks get no digest.

        The name is the local time, so the hour that comes twice in autumn gives one digest.
        """
        latest, _ = self._last_two_ticks(now)
        return latest.replace(tzinfo=None).isoformat()

    def queue(self, occasion: str, policy: Policy) -> list[Message]:
        """Queues an occasion's digests, once. There are none if there is nothing to report."""
        now = self.database.clock()
        latest, previous = self._last_two_ticks(now)
        # The news goes back to the tick before, so that a schedule which skips the weekend still
        # reports it. A digest that is not for the latest tick starts at that tick. Either way, the
        # news covers at least a day.
        since = previous if occasion == self.occasion(now) else latest
        since = min(since, now - timedelta(days=1))
        graph_line = self.graph_line(since.astimezone(latest.tzinfo))
        with without_time_limit(), self.database.read() as reader:
            bodies = self._bodies(reader, policy, since, now, graph_line)
        with self.database.write() as tx:
            if tx.record_request(f"digest:{occasion}", "") is not None:
                return []
            digests = [
                Message(f"digest:{occasion}:{channel}", body, channel)
                for channel, body in bodies.items()
            ]
            return [message for message in digests if tx.post(message)]

    def _bodies(
        self, reader: Reader, policy: Policy, since: datetime, now: datetime, graph_line: str | None
    ) -> dict[str, Digest]:
        """Returns the digest of each channel that has something to report."""
        rule_days = rule_figures.by_channel(reader, policy, since, now)
        channels = {*backlog.channels(reader, now), *rule_days}
        graph_channel = None
        if graph_line:
            graph_channel = self.only_channel or self.default_channel
        if graph_channel:
            channels.add(graph_channel)
        parts = [
            backlog.backlog(reader, channel, now, self.stale_after) for channel in sorted(channels)
        ]
        if self.only_channel:
            parts_by_channel = {self.only_channel: parts}
        else:
            parts_by_channel = {part["channel"]: [part] for part in parts}

        bodies = {}
        for channel, covered in parts_by_channel.items():
            has_news = any(
                count_needing_a_look(part) or part["channel"] in rule_days for part in covered
            )
            if has_news or channel == graph_channel:
                bodies[channel] = Digest(
                    now.isoformat(),
                    covered,
                    backlog.last_day(reader, None if self.only_channel else channel, now),
                    graph_line=graph_line if channel == graph_channel else None,
                    rules=[day for part in covered for day in rule_days.get(part["channel"], [])],
                )
        return bodies

    def _last_two_ticks(self, now: datetime) -> tuple[datetime, datetime]:
        # `get_prev` looks strictly before its start, and a tick at exactly `now` must count.
        just_after = (now + timedelta(milliseconds=1)).astimezone(ZoneInfo(self.zone))
        ticks = croniter(self.cron, just_after, second_at_beginning=True)
        latest = ticks.get_prev(datetime)
        previous = ticks.get_prev(datetime)
        return latest, previous
