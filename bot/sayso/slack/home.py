"""Shows each person their queue: the gates and failed runs that they can act on or asked for.

A queue is drawn as a list, either in App Home (the bot's own tab in Slack) or in a private answer
to the slash command. Lists that someone may still be looking at are recorded as `OpenList` rows, so
that they can be redrawn. A list's `shown` is the fingerprint of the page that was last drawn.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import TypeVar

import structlog

from sayso.domain.gate import Gate
from sayso.domain.rules import Audience, CurrentPolicy, is_direct
from sayso.errors import SaysoError, Unavailable
from sayso.service import review
from sayso.service.review import Page, Position
from sayso.slack.client import Slack, SlackError
from sayso.slack.directory import Directory
from sayso.slack.render import lists
from sayso.slack.render.blocks import Content
from sayso.slack.withholding import Withholding, read_withholding
from sayso.store import open_lists, queues
from sayso.store.database import Database
from sayso.store.open_lists import OpenList

OPEN_FOR = timedelta(minutes=30)
"""How long a list counts as open, since Slack does not say when one is closed.

This is also how long a `response_url`, which redraws a private message, keeps working.
"""
_DEBOUNCE_SECONDS = 0.3
_POLL_SECONDS = 3
"""How often the audit trail is polled for a new row, which is the sign that a queue has changed."""
_POLLS_AFTER_A_CHANGE = 3
"""How many polls compare the open lists after each new audit row.

One is not enough: a card's link, or a slower transaction's change, can arrive after that row.
"""
_UPDATES_A_MINUTE = 75  # of the 100 that Slack allows, which leaves some for opening Home

T = TypeVar("T")
log = structlog.get_logger()


@dataclass
class Home:
    """Draws people's queues, remembers which are open, and redraws those that have changed."""

    database: Database
    slack: Slack
    directory: Directory
    current_policy: CurrentPolicy
    _awaiting_refresh: set[str] = field(default_factory=set)
    """The users whose lists are about to be redrawn."""
    _tasks: set[asyncio.Task[None]] = field(default_factory=set)
    _updated_at: deque[float] = field(default_factory=lambda: deque(maxlen=_UPDATES_A_MINUTE))
    """When this replica's latest updates of App Home were sent, for the rate limit."""

    async def queue(self, user: str, position: Position) -> tuple[Content, str]:
        """Returns a page of the person's queue, and its fingerprint."""
        policy = self.current_policy()
        candidates = await asyncio.to_thread(self._audiences_at_work)
        audiences, is_incomplete = await self.directory.audiences_with(policy, user, candidates)
        viewer = queues.Viewer(user, audiences)
        page = await asyncio.to_thread(review.page, self.database, viewer, position)
        public_page = await read_withholding(
            self.database, self.directory, partial(_without_private_words, page)
        )
        readable = await self._readable_places(user, page.listed_gates)
        content = lists.queue(public_page, user, readable, incomplete=is_incomplete)
        return content, page.fingerprint

    async def _readable_places(self, user: str, gates: list[Gate]) -> set[str]:
        """Returns where the person can open these gates' cards: channels, and direct messages."""
        places = {place for gate in gates for place in gate.places}
        channels = [place for place in places if not is_direct(place)]
        answers = await asyncio.gather(
            *(self.directory.can_read(user, channel) for channel in channels)
        )
        readable = {user}
        for channel, can_read in zip(channels, answers, strict=True):
            if can_read:
                readable.add(channel)
        for gate in gates:
            # If a gate's own channel is a direct message, it is the one with its requester.
            if gate.requested_by == user and is_direct(gate.channel):
                readable.add(gate.channel)
        return readable

    async def publish(self, user: str, position: Position) -> None:
        """Draws a person's App Home. A failure is only logged, since each visit draws it again."""
        try:
            content, shown = await self.queue(user, position)
            await self.note_open(user, position, None, shown)
            await self._publish(user, content)
        except SaysoError as error:
            log.warning("home_not_published", user=user, cause=str(error))

    async def note_open(
        self, user: str, position: Position, url: str | None, shown: str = ""
    ) -> None:
        """Notes that someone is looking at Home or, with its `url`, at a private message."""
        now = self.database.clock()
        opened = OpenList(user, "message" if url else "home", asdict(position), url, shown, now)
        await asyncio.to_thread(self._write, open_lists.save, opened)

    def refresh_soon(self, user: str) -> None:
        """Redraws a person's lists after a short wait, so that many verdicts cost one call."""

        async def refresh() -> None:
            await asyncio.sleep(_DEBOUNCE_SECONDS)
            self._awaiting_refresh.remove(user)
            with suppress(Unavailable):
                opened_lists, _ = await asyncio.to_thread(self._open_lists, user_id=user)
                for opened in opened_lists:
                    await self._refresh(opened)

        if user not in self._awaiting_refresh:
            self._awaiting_refresh.add(user)
            task = asyncio.create_task(refresh())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def keep_current(self) -> None:
        """Redraws each open Home that has changed, within Slack's rate limit."""
        last_change = 0
        polls_left = 0
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(Unavailable):
                homes, change = await asyncio.to_thread(self._open_lists, surface="home")
                if change != last_change:
                    polls_left = _POLLS_AFTER_A_CHANGE
                else:
                    polls_left -= 1
                last_change = change
                if polls_left <= 0:
                    continue
                for opened in homes:
                    await self._wait_for_rate_limit()
                    is_done = await self._refresh(opened)
                    if not is_done:
                        polls_left += 1  # so that a later poll tries it again

    async def _wait_for_rate_limit(self) -> None:
        if len(self._updated_at) == _UPDATES_A_MINUTE:
            await asyncio.sleep(self._updated_at[0] + 60 - time.monotonic())

    async def _refresh(self, opened: OpenList) -> bool:
        """Redraws a list if it has changed. Returns False only for a failure worth retrying."""
        content, shown = await self.queue(opened.user_id, Position(**opened.position))
        if shown == opened.shown:
            return True
        # The fingerprint is saved first, so that only one replica sends this update.
        if not await self._replace_shown(opened, shown):
            return True
        try:
            if opened.response_url:
                await self.slack.respond(
                    opened.response_url, replace=True, text=content.text, blocks=content.blocks
                )
            else:
                await self._publish(opened.user_id, content)
        except SlackError as error:
            log.warning("list_not_redrawn", user=opened.user_id, cause=error.code)
            if error.transient:
                # The fingerprint saved above is erased, or the next try would see no change.
                as_saved = replace(opened, shown=shown)
                await self._replace_shown(as_saved, "")
                return False
        return True

    async def _replace_shown(self, opened: OpenList, shown: str) -> bool:
        """Saves a list's new fingerprint, or returns False if another writer has changed it."""
        return await asyncio.to_thread(self._write, open_lists.replace_shown, opened, shown)

    async def _publish(self, user: str, content: Content) -> None:
        self._updated_at.append(time.monotonic())
        view = {"type": "home", "blocks": content.blocks}
        await self.slack.call("views.publish", user_id=user, view=view)

    def _open_lists(self, **where: str) -> tuple[list[OpenList], int]:
        """Returns the lists that may be open, and a number that grows with each change."""
        with self.database.read() as reader:
            opened = open_lists.seen_since(reader, self.database.clock() - OPEN_FOR, **where)
            if not opened:
                return [], 0
            return opened, open_lists.latest_change(reader)

    def _write(self, change: Callable[..., T], *arguments: object) -> T:
        with self.database.write() as tx:
            return change(tx, *arguments)

    def _audiences_at_work(self) -> set[Audience]:
        with self.database.read() as reader:
            return queues.audiences_at_work(reader, self.database.clock())


def _without_private_words(page: Page, withholding: Withholding) -> Page:
    unreported = []
    for run, gate in page.oldest_unreported:
        unreported.append((run, withholding.gate(gate) if gate else None))
    return replace(
        page,
        oldest=withholding.gate(page.oldest) if page.oldest else None,
        gates=[withholding.gate(gate) for gate in page.gates],
        failures=[withholding.run(run) for run in page.failures],
        oldest_unreported=unreported,
    )
