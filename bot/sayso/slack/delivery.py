"""Posts each message to Slack once, and updates a card whenever the rows that it shows change.

A message is a row in the database, and a post is its copy in Slack. `Rendered` is the row together
with content drawn from it just now. To redraw a message is to update its post. In the row:

- `state` is `UNSENT` until Slack has it, and then "sent". One that is given up is "dropped".
- `tried_at` is saved before each post, so that a later attempt looks for a post whose answer was
  lost. If two attempts both post, the second copy is retracted, which means blanked.
- `ts` is Slack's id for the post, and `problem` is Slack's error for as long as it refuses.
- `shown` is the fingerprint of what Slack shows, so that no update is sent that changes nothing.

Two attempts can overlap when a replica freezes, loses its job to another, and then wakes up.

Work is tried again in three ways. A `SlackError` that may pass is retried within the job, after a
pause. So is `_StartOver`, which means that the row has changed. `RetryLater` ends the job and
queues it again, which lets the channel's other messages go first.
"""

import asyncio
import itertools
import random
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

import structlog

from sayso.domain.bodies import Card, Failure, RulePaused
from sayso.domain.message import UNSENT, Message
from sayso.domain.rules import is_direct
from sayso.domain.run import RunStatus
from sayso.errors import RetryLater
from sayso.service.status_watch import StatusWatch
from sayso.slack import posts
from sayso.slack.client import Slack, SlackError
from sayso.slack.render.blocks import Content
from sayso.slack.renderer import Rendered, Renderer
from sayso.slack.retired import RetiredChannels
from sayso.store import deliveries
from sayso.store.database import Database
from sayso.store.transaction import Transaction

LONGEST_PAUSE = 10
"""The most seconds between two tries, unless Slack asks for a longer wait."""
QUICK_RUN = timedelta(seconds=0.5)
"""How long a card's update waits for its run to end, so that a quick run needs only one."""
_BURST = timedelta(seconds=10)
_UPDATES_IN_A_BURST = 10
"""This many updates within `_BURST` are a burst, in which updates wait longer for their runs."""
_NOT_AT_WORK: list[RunStatus] = ["waiting", "done", "failed", "cancelled"]
_UPDATABLE = (Card, Failure, RulePaused)
"""The kinds of message that are updated after they are posted."""
_NOT_MENDED_BY_WAITING = ("payload", "message", "other")
"""The kinds of SlackError that are raised, and not retried."""

T = TypeVar("T")
log = structlog.get_logger()


class _StartOver(Exception):
    """The message must be read again before another try."""


@dataclass
class Delivery:
    """Runs the jobs that post, update and retract messages in Slack."""

    database: Database
    slack: Slack
    renderer: Renderer
    interval: timedelta
    """How long a job waits after a post, which spaces out the posts to one channel."""
    retired: RetiredChannels
    """Knows the channels that no rule or setting names any more."""
    retract_after: float
    """The seconds after a repeated attempt to post at which to look for duplicates."""
    watch: StatusWatch
    """Says when a run's status changes."""
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    _updated_at: deque[float] = field(default_factory=lambda: deque(maxlen=_UPDATES_IN_A_BURST))
    """When the latest updates were sent."""
    _unchecked: set[str] = field(default_factory=set)
    """The messages for which this replica has begun an update, and has not yet compared it with the
    rows. If an error cuts that short, the update may have overwritten another replica's newer one,
    and the row's `shown` would not say so."""

    async def post(self, message_id: str) -> None:
        await self._keep_trying(self._post, message_id)

    async def redraw(self, message_id: str) -> None:
        await self._keep_trying(self._redraw_when_settled, message_id)

    async def retract(self, message_id: str) -> None:
        await self._keep_trying(self._retract_copies, message_id)

    async def _keep_trying(
        self, step: Callable[[Rendered], Awaitable[None]], message_id: str
    ) -> None:
        """Draws the message afresh and runs `step` on it, until that succeeds or cannot succeed.

        Retrying within the job holds up the channel's other posts, but they would fail too. What
        follows a SlackError depends on its `kind` (see `client.py`):

        - "busy" and "token" are retried.
        - "unknown" is retried too, but the call may have taken effect.
        - "setup", such as an archived channel, is retried until someone mends it, unless
          `_abandon_channel` gives up.
        - "payload", "message" and "other" are raised, since waiting cannot mend them.
        """
        may_have_posted = False
        for tries in itertools.count():
            rendered = await self.renderer.render(message_id)
            if not rendered:
                return  # its row has been deleted
            try:
                # This job's post got no clear answer, and a post has been recorded since. That
                # may be another replica's, which would make this job's a duplicate.
                if may_have_posted and rendered.message.state == "sent":
                    await self._retract_copies(rendered)
                await step(rendered)
            except _StartOver:
                # The first restart is immediate. Later pauses are random, so that two replicas do
                # not keep interrupting each other.
                await self._pause(random.uniform(0, min(tries / 2, LONGEST_PAUSE)))
            except SlackError as error:
                message = rendered.message
                if message.state == UNSENT and error.kind == "unknown":
                    may_have_posted = True
                _log_refusal(message, error)
                if error.kind == "setup" and await self._abandon_channel(rendered):
                    return
                if message.problem != error.code:
                    await self._save(message, problem=error.code)
                if error.kind in _NOT_MENDED_BY_WAITING:
                    raise
                await self._back_off(error, tries)
            else:
                return

    async def _abandon_channel(self, rendered: Rendered) -> bool:
        """Stops sending to a channel that refuses a message, or returns False if it must go on."""
        message = rendered.message
        if is_direct(message.channel):
            # There is no such person, or they take no messages. Nobody is going to mend that.
            await self._save(message, state="dropped", problem=None)
        elif message.ts and not rendered.needed:
            # Events have overtaken this post, as when its gate has a card in another channel. A
            # click on it is judged against the gate as it is now, so it is safe to leave unchanged.
            await self._save(message, problem=None)
        elif self.retired.has(message.channel):
            # News of what a run did moves to a channel in use. Anything else is given up.
            await asyncio.to_thread(self.retired.clear, message.id)
        else:
            return False
        return True

    async def _redraw_when_settled(self, rendered: Rendered) -> None:
        """Updates a message, but after a new verdict first gives the run a moment to end.

        Slack limits the rate of updates, and one update can then show both verdict and ending.
        """
        card = rendered.state  # the gate and run that a card shows, or None for other messages
        if card and card.gate.verdict and card.run.status in ("queued", "running"):
            age = self.database.clock() - card.gate.verdict.at
            if age < _BURST and self._is_burst():
                raise RetryLater(_BURST.total_seconds() / 2)
            # The age is negative if the verdict came from a replica whose clock is ahead.
            if timedelta() <= age < QUICK_RUN:
                await self._wait_while_at_work(card.run.thread_id, at_most=QUICK_RUN - age)
                rendered = await self.renderer.render(rendered.message.id, rendered) or rendered
        await self._redraw(rendered)

    async def _wait_while_at_work(self, thread_id: str, at_most: timedelta) -> None:
        ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        with self.watch.watching(thread_id, _NOT_AT_WORK, ended):
            await asyncio.wait([ended], timeout=at_most.total_seconds())

    def _is_burst(self) -> bool:
        if len(self._updated_at) < _UPDATES_IN_A_BURST:
            return False
        return time.monotonic() - self._updated_at[0] < _BURST.total_seconds()

    async def _post(self, rendered: Rendered) -> None:
        """Posts a message, unless an earlier attempt has posted it or it is no longer needed."""
        message = rendered.message
        if message.state != UNSENT:
            # The attempt that posted it may have died before it could see that it was stale.
            await self._queue_update_if_stale(rendered, message.shown)
            return
        # A message that events have overtaken is dropped. But one that was tried may be in Slack,
        # so it goes on to be found and recorded.
        if not rendered.needed and not message.tried_at:
            await self._save(message, state="dropped", problem=None)
            return
        if rendered.wait_seconds:  # it links to a card that is not in Slack yet
            raise RetryLater(rendered.wait_seconds)
        rendered = await self._post_prerequisites(rendered)
        if rendered.message.state != UNSENT:
            raise _StartOver  # another attempt has dealt with it in the meantime
        await self._post_and_record(rendered)

    async def _post_and_record(self, rendered: Rendered) -> None:
        """Sends a message, or finds the post that an earlier attempt made, and records it."""
        message = rendered.message
        parent_ts = rendered.thread_ts  # the Slack thread that it goes in, if any
        lost_posts = await posts.find(self.slack, message, parent_ts) if message.tried_at else []
        if lost_posts:
            channel, ts = lost_posts[0]
            shown = None  # what an earlier attempt posted may differ from what has just been drawn
        else:
            channel, ts = await self._send(rendered, parent_ts)
            shown = rendered.content.fingerprint
        link = posts.link(await self.slack.identity(), channel, ts, parent_ts)
        next_post_at = time.monotonic() + self.interval.total_seconds()
        try:
            is_recorded = await self._write(deliveries.mark_sent, message, ts, link, shown)
            if not is_recorded:  # another replica has posted it too
                await self._retract(channel, ts)
            elif isinstance(message.body, _UPDATABLE):
                latest = await self.renderer.render(message.id, earlier=rendered)
                await self._queue_update_if_stale(latest or rendered, shown)
        finally:
            # A channel has one posting job at a time, so waiting here spaces out its posts, even
            # after an error.
            wait = next_post_at - time.monotonic()
            if wait > 0:
                await asyncio.sleep(wait)

    async def _queue_update_if_stale(self, rendered: Rendered, shown: str | None) -> None:
        """Makes up for an update that ran during the post, and so found nothing to update."""
        message = rendered.message
        if isinstance(message.body, _UPDATABLE) and shown != rendered.content.fingerprint:
            await self._write(Transaction.redraw, message.id, message.channel)

    async def _retract_copies(self, rendered: Rendered) -> None:
        """Blanks every post of a message but the one that its row knows of."""
        if rendered.message.state == UNSENT:
            # No post is recorded yet, so there is no telling which copy to keep.
            raise RetryLater(self.retract_after)
        for channel, ts in await posts.find(self.slack, rendered.message, rendered.thread_ts):
            if ts != rendered.message.ts:
                await self._retract(channel, ts)

    async def _retract(self, channel: str, ts: str) -> None:
        """Blanks a duplicate post. No row knows of it, so nothing else would remove its buttons."""
        for tries in itertools.count():
            try:
                await posts.update(self.slack, channel, ts, Content("(Posted twice.)", []))
            except SlackError as error:
                if error.transient:
                    await self._back_off(error, tries)
                    continue
            return  # it is blanked, or Slack has refused for good

    async def _post_prerequisites(self, rendered: Rendered) -> Rendered:
        """Posts the messages that this one replies or links to, and renders this one again.

        Only those in the same channel are posted here. One that was deleted is posted again.
        """
        needed_first = list(rendered.linked)
        if rendered.parent and rendered.parent.state == UNSENT:
            needed_first.insert(0, rendered.parent.id)
        if not needed_first:
            return rendered
        for message_id in needed_first:
            other = await self.renderer.render(message_id)
            if other and message_id in rendered.linked:
                await self._requeue_if_deleted(other)
                other = await self.renderer.render(message_id)  # it may be UNSENT now
            is_in_same_channel = other and other.message.channel == rendered.message.channel
            if other and is_in_same_channel and other.message.state == UNSENT:
                await self._post(other)
        return await self.renderer.render(rendered.message.id) or rendered

    async def _requeue_if_deleted(self, rendered: Rendered) -> None:
        """Forces an update of a post that may be gone, since Slack's answer says whether it is."""
        message = rendered.message
        is_there = message.ts and await posts.is_there(
            self.slack, message.channel, message.ts, rendered.thread_ts
        )
        try:
            # `showing(None)` forgets the fingerprint, so the update is sent even if nothing has
            # changed. If Slack answers that the post is gone, `_redraw` queues it again.
            await self._redraw(rendered if is_there else rendered.showing(None))
        except (SlackError, _StartOver):
            # It gets a job of its own, so that the message which links to it is not held up.
            await self._write(Transaction.redraw, message.id, message.channel)

    async def _send(self, rendered: Rendered, parent_ts: str | None) -> tuple[str, str]:
        """Records the attempt, posts the message, and returns its channel and timestamp.

        If a reply's thread is gone or closed, either its card is queued to be posted again or the
        reply is moved out of the thread. Then _StartOver is raised.
        """
        message = rendered.message
        if not await self._write(self._begin_post, message):
            raise _StartOver  # another attempt has begun since this one read the row
        try:
            return await posts.post(self.slack, message, rendered.content, parent_ts)
        except SlackError as error:
            if error.kind != "unknown":
                # Nothing was posted, so the next attempt need not search for a lost post.
                await self._save(message, tried_at=None)
            # Only a reply can be mended here. For a reply, the kind "message" means that its Slack
            # thread is gone or closed.
            if not (parent_ts and rendered.parent and error.kind == "message"):
                raise
            # Sayso can post its own card again, but not a person's message that began a chat.
            card_starts_thread = (
                isinstance(rendered.parent.body, Card) and rendered.parent.ts == parent_ts
            )
            if error.code.endswith("not_found") and card_starts_thread:
                await asyncio.to_thread(self._requeue, rendered.parent)
            else:
                await self._save(message, parent_id=None)  # that thread takes no replies
            raise _StartOver from error

    async def _redraw(self, rendered: Rendered) -> None:
        """Updates a post until it matches its rows. A post that is gone is queued again."""
        message = rendered.message
        shown = rendered.content.fingerprint
        # A card that was dropped can be needed again, as when its gate returns to this channel.
        if message.state == "dropped" and rendered.needed and isinstance(message.body, Card):
            await asyncio.to_thread(self._requeue, message)
            return
        if not message.ts or not isinstance(message.body, _UPDATABLE):
            return  # it is not posted yet and will be drawn afresh then, or its kind never changes
        if message.shown == shown and message.id not in self._unchecked:
            if message.problem:
                await self._save(message, problem=None)
            return
        # This erases `shown`, so that a crash during the update leaves it unknown and never wrong.
        await self._write(deliveries.begin_update, message)
        self._updated_at.append(time.monotonic())
        self._unchecked.add(message.id)
        try:
            await posts.update(self.slack, message.channel, message.ts, rendered.content)
        except SlackError as error:
            if error.kind != "message":
                raise
            await asyncio.to_thread(self._requeue, message)  # it is deleted, or past editing
            self._unchecked.discard(message.id)
            return
        await self._save(message, shown=shown, problem=None)
        # If this replica was frozen, its update may have overwritten a newer one. So the rows are
        # compared with what it sent itself, and whoever writes last leaves the card correct.
        latest = await self.renderer.render(message.id, earlier=rendered)
        self._unchecked.discard(message.id)
        if latest:
            await self._redraw(latest.showing(shown))

    async def _back_off(self, error: SlackError, tries: int) -> None:
        await self._pause(error.retry_after or min(2**tries, LONGEST_PAUSE))

    async def _pause(self, seconds: float) -> None:
        """Waits, or hands the job back to the queue if the server is stopping."""
        # The timeout is the usual way out. RetryLater is reached only if `stopping` is set first.
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopping.wait(), seconds)
            raise RetryLater

    async def _save(self, message: Message, **changes: Any) -> None:
        await self._write(Transaction.save_message, message, **changes)

    async def _write(self, change: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Calls `change(tx, *arguments, **options)` in a Python worker thread.

        The write is not atomic, so `change` must not need two SQL statements to succeed together.
        """

        def write() -> T:
            with self.database.write(atomic=False) as tx:
                return change(tx, *arguments, **options)

        return await asyncio.to_thread(write)

    def _requeue(self, message: Message) -> None:
        """Marks a message as UNSENT and queues its post. Unlike `_write`, this is atomic."""
        with self.database.write() as tx:
            tx.requeue(message)

    def _begin_post(self, tx: Transaction, message: Message) -> bool:
        """Records an attempt to post, or returns False if another attempt has begun first."""
        has_begun = deliveries.begin_post(tx, message)
        # `message` was read before this attempt, so its `tried_at` is an earlier attempt's.
        if has_begun and message.tried_at:
            # The earlier attempt may be on a frozen replica, which can still post a copy and die.
            tx.retract_later(message, self.retract_after)
        return has_begun


def _log_refusal(message: Message, error: SlackError) -> None:
    log.warning(
        "slack_refused",
        error=error.code,
        detail=error.detail,
        channel=message.channel,
        thread_id=message.thread_id,
        gate_id=message.gate_id,
    )
