"""Posts each message to Slack once, and updates a card whenever the rows that it shows change.

A message's state is "owed" until Slack has it. `tried_at` is saved before each post, so that a
later attempt knows to look for a post whose answer was lost. Each call is made under a claim (see
`store/claims.py`). `client.py` explains errors' kinds.
"""

import asyncio
import hashlib
import itertools
import json
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, TypeVar

import structlog

from sayso.domain.bodies import Card, Failure
from sayso.domain.message import Message
from sayso.domain.rules import is_direct
from sayso.errors import RetryLater
from sayso.slack import posts
from sayso.slack.client import Slack, SlackError
from sayso.slack.render.blocks import Content
from sayso.slack.renderer import Rendered, Renderer
from sayso.slack.retired import RetiredChannels
from sayso.store import claims
from sayso.store.database import Database
from sayso.store.transaction import Transaction

LONGEST_PAUSE = 10
_RUN_IN_A_BURST = timedelta(seconds=10)
_UPDATED = (Card, Failure)

T = TypeVar("T")
log = structlog.get_logger()


class _StartOver(Exception):
    """The message must be read again before another try."""


@dataclass
class Delivery:
    database: Database
    slack: Slack
    renderer: Renderer
    interval: timedelta
    retired: RetiredChannels
    retract_after: float
    replica: str
    is_burst: Callable[[], bool]
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    _updating: set[str] = field(default_factory=set)

    async def post(self, message_id: str) -> None:
        await self._keep_trying(self._post, message_id)

    async def redraw(self, message_id: str) -> None:
        async def step(rendered: Rendered) -> None:
            if self.is_burst() and self._is_about_to_change(rendered):
                raise RetryLater(_RUN_IN_A_BURST.total_seconds() / 2)
            await self._redraw(rendered)

        await self._keep_trying(step, message_id)

    async def retract(self, message_id: str) -> None:
        await self._keep_trying(self._retract_copies, message_id)

    async def _keep_trying(
        self, step: Callable[[Rendered], Awaitable[None]], message_id: str
    ) -> None:
        """Retries in place. That holds up the channel's other posts, which would fail too."""
        may_have_posted = False
        for tries in itertools.count():
            if not (rendered := await self.renderer.render(message_id)):
                return
            try:
                if may_have_posted and rendered.message.state == "sent":
                    await self._retract_copies(rendered)
                return await step(rendered)
            except _StartOver:
                await self._pause(random.uniform(0, min(tries / 2, LONGEST_PAUSE)))
            except SlackError as error:
                message = rendered.message
                may_have_posted |= message.state == "owed" and error.kind == "unknown"
                about = {"thread_id": message.thread_id, "gate_id": message.gate_id}
                log.warning(
                    "slack_refused",
                    error=error.code,
                    detail=error.detail,
                    channel=message.channel,
                    **about,
                )
                if is_direct(message.channel) and error.kind == "setup":
                    # No such person, or they take no messages. Nobody is going to mend that.
                    return await self._save(message, state="dropped", problem=None)
                if message.ts and not rendered.needed and error.kind == "setup":
                    # Its gate now has a card in another channel. A click on this one is judged
                    # against the gate as it is now, so it is safe to leave it unchanged.
                    return await self._save(message, problem=None)
                if error.kind == "setup" and self.retired.has(message.channel):
                    return await asyncio.to_thread(self.retired.clear, message.id)
                if message.problem != error.code:
                    await self._save(message, problem=error.code)
                if error.kind in ("other", "payload", "message"):
                    raise
                await self._pause(error.retry_after or min(2**tries, LONGEST_PAUSE))

    def _is_about_to_change(self, rendered: Rendered) -> bool:
        """Returns whether a card shows a new verdict whose run has yet to end.

        In a burst, an update for that would use up a call that another card needs.
        """
        if not (state := rendered.state) or not state.gate.verdict:
            return False
        is_new = self.database.clock() - state.gate.verdict.at < _RUN_IN_A_BURST
        return is_new and state.run.status in ("queued", "running")

    async def _post(self, rendered: Rendered) -> None:
        message = rendered.message
        if message.state != "owed":
            # The attempt that posted it may have died before `_converge`.
            return await self._redraw(rendered)
        if not rendered.needed and not message.tried_at:
            return await self._save(message, state="dropped", problem=None)
        rendered = await self._prepare(rendered)
        message, parent_ts = rendered.message, rendered.thread_ts
        if message.state != "owed":
            raise _StartOver
        found = await posts.find(self.slack, message, parent_ts) if message.tried_at else []
        channel, ts = found[0] if found else await self._send(rendered, parent_ts)
        link = posts.link(await self.slack.identity(), channel, ts, parent_ts)
        paced = time.monotonic() + self.interval.total_seconds()
        shown = None if found else _fingerprint(rendered.content)
        try:
            if not await self._write(claims.mark_sent, message, ts, link, shown):
                await self._retract(channel, ts)
            elif isinstance(message.body, _UPDATED):
                await self._converge(rendered)
        finally:
            if (wait := paced - time.monotonic()) > 0:
                await asyncio.sleep(wait)

    async def _retract_copies(self, rendered: Rendered) -> None:
        """Blanks every post of a message but the one that its row knows of."""
        if rendered.message.state == "owed":
            raise RetryLater(self.retract_after)
        for channel, ts in await posts.find(self.slack, rendered.message, rendered.thread_ts):
            if ts != rendered.message.ts:
                await self._retract(channel, ts)

    async def _retract(self, channel: str, ts: str) -> None:
        """Blanks a duplicate post. No row knows of it, so nothing else would remove its buttons."""
        for tries in itertools.count():
            try:
                return await posts.update(self.slack, channel, ts, Content("(Posted twice.)", []))
            except SlackError as error:
                if not error.transient:
                    return
                await self._pause(error.retry_after or min(2**tries, LONGEST_PAUSE))

    async def _prepare(self, rendered: Rendered) -> Rendered:
        """Posts a reply's card first, and makes sure that a digest's links lead somewhere."""
        first = [rendered.parent.id] if rendered.parent and rendered.parent.state == "owed" else []
        for message_id in (*first, *rendered.linked):
            other = await self.renderer.render(message_id)
            if other and message_id in rendered.linked:
                try:
                    await self._redraw(await self._doubted(other))
                except (SlackError, _StartOver):  # its trouble is not the digest's
                    await self._write(Transaction.redraw, message_id, other.message.channel)
                other = await self.renderer.render(message_id)
            here = other and other.message.channel == rendered.message.channel
            if other and here and other.message.state == "owed":
                await self._post(other)
        if first or rendered.linked:
            return await self.renderer.render(rendered.message.id) or rendered
        return rendered

    async def _doubted(self, rendered: Rendered) -> Rendered:
        """Forgets what a post shows if it may be gone. Slack's answer to an update then tells."""
        message = rendered.message
        if message.ts and await posts.is_there(
            self.slack, message.channel, message.ts, rendered.thread_ts
        ):
            return rendered
        return replace(rendered, message=replace(message, shown=None))

    async def _send(self, rendered: Rendered, parent_ts: str | None) -> tuple[str, str]:
        message = rendered.message
        if not await self._write(self._claim_post, message):
            raise _StartOver
        try:
            return await posts.post(self.slack, message, rendered.content, parent_ts)
        except SlackError as error:
            if error.kind != "unknown":
                await self._write(claims.release, message, self.replica, tried_at=None)
            if not (parent_ts and rendered.parent and error.kind == "message"):
                raise
            is_ours = isinstance(rendered.parent.body, Card) and rendered.parent.ts == parent_ts
            if error.code.endswith("not_found") and is_ours:
                await asyncio.to_thread(self._requeue, rendered.parent)
            else:
                await self._save(message, parent_id=None)  # that thread takes no replies
            raise _StartOver from error

    async def _redraw(self, rendered: Rendered) -> None:
        message, shown = rendered.message, _fingerprint(rendered.content)
        if message.state == "dropped" and rendered.needed and isinstance(message.body, Card):
            return await asyncio.to_thread(self._requeue, message)
        if not message.ts or not isinstance(message.body, _UPDATED):
            return  # it is rendered afresh when it is posted
        if message.shown == shown:
            return await self._save(message, problem=None) if message.problem else None
        if message.id in self._updating:
            raise _StartOver
        self._updating.add(message.id)
        try:
            await self._update(rendered, message.ts, shown)
        finally:
            self._updating.remove(message.id)
        await self._converge(rendered)

    async def _update(self, rendered: Rendered, ts: str, shown: str) -> None:
        message = rendered.message
        if not await self._write(claims.claim_update, message, self.replica):
            raise _StartOver
        try:
            await posts.update(self.slack, message.channel, ts, rendered.content)
        except SlackError as error:
            if error.kind == "message":  # deleted, or past editing
                return await asyncio.to_thread(self._requeue, message)
            await self._write(claims.release, message, self.replica)
            raise
        await self._write(claims.release, message, self.replica, shown=shown, problem=None)

    async def _converge(self, sent: Rendered) -> None:
        """Updates the message again if its rows changed meanwhile, so that none is left stale."""
        if rendered := await self.renderer.render(sent.message.id, earlier=sent):
            await self._redraw(rendered)

    async def _pause(self, seconds: float) -> None:
        """Waits, or hands the job back to the queue if the server is stopping."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopping.wait(), seconds)
            raise RetryLater

    async def _save(self, message: Message, **changes: Any) -> None:
        await self._write(Transaction.save_message, message, **changes)

    async def _write(self, change: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Makes a change that is a single statement."""

        def write() -> T:
            with self.database.write(atomic=False) as tx:
                return change(tx, *arguments, **options)

        return await asyncio.to_thread(write)

    def _requeue(self, message: Message) -> None:
        with self.database.write() as tx:
            tx.requeue(message)

    def _claim_post(self, tx: Transaction, message: Message) -> bool:
        claimed = claims.claim_post(tx, message, self.replica, self.interval.total_seconds())
        if claimed and message.tried_at:
            # The earlier attempt may be on a frozen replica, which can still post a copy and die.
            tx.retract_later(message, self.retract_after)
        return claimed


def _fingerprint(content: Content) -> str:
    return hashlib.sha256(json.dumps([content.text, content.blocks]).encode()).hexdigest()
