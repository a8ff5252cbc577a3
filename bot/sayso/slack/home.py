"""Each person's own queue, and App Home, which shows it."""

import asyncio
from dataclasses import dataclass, field

import structlog

from sayso.approvals import review
from sayso.approvals.review import Place
from sayso.errors import SaysoError
from sayso.gates.rules import Audience
from sayso.slack import lists
from sayso.slack.blocks import Content
from sayso.slack.client import Slack
from sayso.slack.directory import Directory
from sayso.store import queues
from sayso.store.database import Database

_SETTLE_SECONDS = 0.3

log = structlog.get_logger()


@dataclass
class Home:
    database: Database
    slack: Slack
    directory: Directory
    _soon: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    async def queue(self, user: str, place: Place) -> Content:
        among, doubt = await self.directory.sort_out(user, await asyncio.to_thread(self._audiences))
        page = await asyncio.to_thread(
            review.page, self.database, queues.Viewer(user, among), place
        )
        return lists.queue(page, user, incomplete=doubt)

    async def publish(self, user: str, place: Place) -> None:
        """At best effort: Home is drawn afresh whenever it is opened."""
        try:
            view = {"type": "home", "blocks": (await self.queue(user, place)).blocks}
            await self.slack.call("views.publish", user_id=user, view=view)
        except SaysoError as error:
            log.warning("home_not_published", user=user, cause=str(error))

    def refresh_soon(self, user: str) -> None:
        """Once for a burst of verdicts, and after the work that they set off."""

        async def refresh() -> None:
            await asyncio.sleep(_SETTLE_SECONDS)
            await self.publish(user, Place())

        if earlier := self._soon.get(user):
            earlier.cancel()
        self._soon[user] = asyncio.create_task(refresh())

    def _audiences(self) -> set[Audience]:
        with self.database.read() as reader:
            return queues.audiences_at_work(reader)
