"""Gets owed messages into Slack once, and keeps cards as their rows are, whatever Slack does."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import structlog

from sayso.gates.rules import is_user
from sayso.jobs.worker import Later
from sayso.slack import posts
from sayso.slack.blocks import Content
from sayso.slack.client import Slack, SlackError
from sayso.slack.drawing import Artist, Drawing
from sayso.store.database import Database
from sayso.store.message import Message

LONGEST_PAUSE = 10

log = structlog.get_logger()


class _StartOver(Exception):
    """What stood in the message's way has been dealt with."""


@dataclass
class Delivery:
    database: Database
    slack: Slack
    artist: Artist
    interval: timedelta
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    async def post(self, message_id: str) -> None:
        await self._keep_trying(self._post, message_id)

    async def redraw(self, message_id: str) -> None:
        await self._keep_trying(self._redraw, message_id)

    async def _keep_trying(self, step: Callable[[Drawing], Awaitable[None]], key: str) -> None:
        """Holds the channel's lane meanwhile: whatever is behind this would be refused too."""
        for tries in itertools.count():
            if not (drawing := await self.artist.draw(key)):
                return
            try:
                return await step(drawing)
            except _StartOver:
                await self._pause(min(tries, LONGEST_PAUSE))
            except SlackError as error:
                message = drawing.message
                about = {"thread_id": message.thread_id, "gate_id": message.gate_id}
                log.warning("slack_refused", error=error.code, channel=message.channel, **about)
                if is_user(message.channel) and error.trouble == "setup":
                    # No such person, or they take no messages. Nobody is going to mend that.
                    return await self._save(message, state="dropped", problem=None)
                if message.ts and not drawing.needed and error.trouble == "setup":
                    # A card that has moved on, perhaps for this very reason. A click on it is
                    # judged against the gate as it is now, so it may stay as it is.
                    return await self._save(message, problem=None)
                if message.problem != error.code:
                    await self._save(message, problem=error.code)
                if error.trouble in ("other", "payload", "message"):
                    raise
                await self._pause(error.retry_after or min(2**tries, LONGEST_PAUSE))

    async def _post(self, drawing: Drawing) -> None:
        message = drawing.message
        if message.state != "owed":
            return await self._redraw(drawing)  # the last attempt may have ended before its check
        if not drawing.needed and not message.tried_at:
            return await self._save(message, state="dropped", problem=None)
        drawing = await self._prepare(drawing)
        parent_ts = drawing.parent.ts if drawing.parent else None
        found = await posts.find(self.slack, message, parent_ts) if message.tried_at else None
        channel, ts = found or await self._send(drawing, parent_ts)
        link = posts.link(await self.slack.identity(), channel, ts, parent_ts)
        paced = time.monotonic() + self.interval.total_seconds()
        if not await asyncio.to_thread(self._mark_sent, message, ts, link):
            await self._retract(channel, ts)
        elif message.kind in ("card", "failure"):
            await self._converge(message.id, None if found else drawing.content)
        if (wait := paced - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    async def _retract(self, channel: str, ts: str) -> None:
        """No row knows of this post, so nothing else will ever take its buttons away."""
        for tries in itertools.count():
            try:
                return await posts.update(self.slack, channel, ts, Content("(Posted twice.)", []))
            except SlackError as error:
                if not error.passing:
                    return
                await self._pause(error.retry_after or min(2**tries, LONGEST_PAUSE))

    async def _prepare(self, drawing: Drawing) -> Drawing:
        """A reply needs its card in Slack first, and a digest needs links that lead somewhere."""
        first = [drawing.parent.id] if drawing.parent and drawing.parent.state == "owed" else []
        for key in (*first, *drawing.linked):
            other = await self.artist.draw(key)
            if other and key in drawing.linked:
                with suppress(SlackError):  # that channel's trouble is not the digest's
                    await self._redraw(other)
                other = await self.artist.draw(key)
            here = other and other.message.channel == drawing.message.channel
            if other and here and other.message.state == "owed":
                await self._post(other)
        if first or drawing.linked:
            return await self.artist.draw(drawing.message.id) or drawing
        return drawing

    async def _send(self, drawing: Drawing, parent_ts: str | None) -> tuple[str, str]:
        message = drawing.message
        await self._save(message, tried_at=time.time())
        try:
            return await posts.post(self.slack, message, drawing.content, parent_ts)
        except SlackError as error:
            if error.trouble != "unknown":
                await self._save(message, tried_at=None)
            if not (parent_ts and drawing.parent and error.trouble == "message"):
                raise
            if error.code.endswith("not_found"):
                await asyncio.to_thread(self._owe_again, drawing.parent)
            else:
                await self._save(message, parent_id=None)  # that thread takes no replies
            raise _StartOver from error

    async def _redraw(self, drawing: Drawing) -> None:
        message = drawing.message
        if message.state == "dropped" and drawing.needed and message.kind == "card":
            return await asyncio.to_thread(self._owe_again, message)
        if not message.ts or message.kind not in ("card", "failure"):
            return  # whoever posts it looks again afterwards
        try:
            await posts.update(self.slack, message.channel, message.ts, drawing.content)
        except SlackError as error:
            if error.trouble != "message":
                raise
            return await asyncio.to_thread(self._owe_again, message)  # deleted, or past editing
        if message.problem:
            await self._save(message, problem=None)
        await self._converge(message.id, drawing.content)

    async def _converge(self, message_id: str, shown: Content | None) -> None:
        """Whoever wrote last checks afterwards, so a slow or frozen writer leaves nothing stale."""
        drawing = await self.artist.draw(message_id)
        if drawing and drawing.content != shown:
            await self._redraw(drawing)

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopping.wait(), seconds)
            raise Later

    async def _save(self, message: Message, **changes: Any) -> None:
        def save() -> None:
            with self.database.write() as tx:
                tx.save_message(message, **changes)

        await asyncio.to_thread(save)

    def _mark_sent(self, message: Message, ts: str, link: str) -> bool:
        with self.database.write() as tx:
            return tx.mark_sent(message, ts, link)

    def _owe_again(self, message: Message) -> None:
        with self.database.write() as tx:
            tx.owe_again(message)
