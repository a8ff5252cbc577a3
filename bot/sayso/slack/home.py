"""Each person's own queue, and App Home, which shows it."""

import asyncio
from dataclasses import dataclass, field

import structlog

from sayso.domain.rules import Audience
from sayso.errors import SaysoError
from sayso.service import review
from sayso.service.review import Position
from sayso.slack.client import Slack
from sayso.slack.directory import Directory
from sayso.slack.render import lists
from sayso.slack.render.blocks import Content
from sayso.store import queues
from sayso.store.database import Database

_DEBOUNCE_SECONDS = 0.3

log = structlog.get_logger()


@dataclass
class Home:
    database: Database
    slack: Slack
    directory: Directory
    _soon: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    async def queue(self, user: str, place: Position) -> Content:
        among, doubt = await self.directory.audiences_with(
            user, await asyncio.to_thread(self._audiences)
        )
        page = await asyncio.to_thread(
            review.page, self.database, queues.Viewer(user, among), place
        )
        return lists.queue(page, user, incomplete=doubt)

    async def publish(self, user: str, place: Position) -> None:
        """Publishes Home. A failure is only logged, since Home is drawn again whenever it is
        opened."""
        try:
            view = {"type": "home", "blocks": (await self.queue(user, place)).blocks}
            await self.slack.call("views.publish", user_id=user, view=view)
        except SaysoError as error:
            log.warning("home_not_published", user=user, cause=str(error))

    def refresh_soon(self, user: str) -> None:
        """Publishes Home after a short wait, so that a burst of verdicts costs one call."""

        async def refresh() -> None:
            await asyncio.sleep(_DEBOUNCE_SECONDS)
            await self.publish(user, Position())

        if earlier := self._soon.get(user):
            earlier.cancel()
        self._soon[user] = asyncio.create_task(refresh())

    def _audiences(self) -> set[Audience]:
        with self.database.read() as reader:
            return queues.audiences_at_work(reader)
