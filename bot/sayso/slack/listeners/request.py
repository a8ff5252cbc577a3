"""One interaction from Slack: who sent it, from where, and how to answer them privately.

Slack waits three seconds for an acknowledgement, and a click is acknowledged only once it is
committed. So look-ups and writes have deadlines, which leave time to say that nothing was recorded.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import structlog

from sayso.domain.rules import Audience, CurrentPolicy
from sayso.domain.transitions import Refused
from sayso.domain.values import Json, JsonObject
from sayso.errors import NotFound, Unavailable
from sayso.slack.client import Slack, SlackError
from sayso.slack.directory import Directory
from sayso.slack.home import Home
from sayso.slack.render import blocks as b
from sayso.slack.render import forms
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.notices import REFUSALS
from sayso.slack.renderer import Renderer
from sayso.store.database import Database, Deadline, write_deadline
from sayso.store.rows import Reader

# The deadlines for asking Slack about people, and for committing. Both count from the start of
# the request.
LOOKUP_SECONDS = 2
_COMMIT_SECONDS = 2.3
NOT_RECORDED = "That was not recorded, because Sayso cannot reach its database. Please try again."
UNCONFIRMED = (
    "That may have been recorded, but Sayso's database did not confirm it. "
    "If the card does not change, please try again."
)

T = TypeVar("T")
log = structlog.get_logger()


@dataclass(frozen=True)
class Services:
    """What the listeners work with."""

    database: Database
    current_policy: CurrentPolicy
    slack: Slack
    directory: Directory
    renderer: Renderer
    home: Home
    command: str
    on_ack: Callable[[float], None]
    """Is given the seconds that each request took to be acknowledged."""


class Request:
    """A click, a submitted form, a command or an event, with the ways to answer it."""

    def __init__(self, services: Services, body: JsonObject, ack: Callable[..., Any]) -> None:
        self.services = services
        self.body = body
        # One policy says both who may decide and what their click does, even during a reload.
        self.policy = services.current_policy()
        self._ack = ack
        self._acked = False
        self._started = time.monotonic()
        self._deadline = Deadline(self._started + _COMMIT_SECONDS)
        self._timeout: asyncio.Timeout | None = None
        # A command names its sender in `user_id`, and a click or a form in `user`.
        self.user: str = body.get("user_id") or (body.get("user") or {}).get("id", "")
        self.view: JsonObject = body.get("view") or {}
        self.is_form = body.get("type") == "view_submission"
        self.in_modal = self.view.get("type") == "modal"
        # A click has one action, which is its button. Other requests have none.
        (self.action,) = body.get("actions") or [{}]

    @property
    def value(self) -> JsonObject:
        """Returns the JSON that we put in the button or the form, such as its gate's id."""
        packed = self.view["private_metadata"] if self.is_form else self.action["value"]
        about: JsonObject = json.loads(packed)
        return about

    async def handle(self, listener: "Listener") -> None:
        """Runs a listener, and then acknowledges the request.

        If our reply to the person fails, a request that is not yet acknowledged is left so, and
        Slack shows them its own warning.
        """
        try:
            await self._run_and_explain(listener)
        except SlackError as error:
            log.warning("reply_failed", error=error.code, detail=error.detail, user=self.user)
            if error.method.startswith("views."):
                with suppress(SlackError):
                    await self._say_not_shown(error)
        else:
            await self.ack()

    async def _run_and_explain(self, listener: "Listener") -> None:
        """Tells the person why, if the listener fails."""
        try:
            await self._in_time(listener)
        except (Unavailable, TimeoutError):
            if self._deadline.may_have_committed:
                await self.tell(UNCONFIRMED, again=True, title="Not confirmed")
            else:
                await self.tell(NOT_RECORDED, again=True)
        except Refused as refusal:
            await self.tell(REFUSALS[refusal.reason], again=refusal.reason == "unverified")
        except NotFound:
            await self.tell("Sayso has no record of that, so nothing happened.")

    async def _in_time(self, listener: "Listener") -> None:
        """Runs a listener, but gives up on a stalled database while there is time to say so."""
        write_deadline.set(self._deadline)
        try:
            # This is a little later than the deadline for writes, so that a write fails first.
            async with asyncio.timeout(_COMMIT_SECONDS + 0.25) as self._timeout:
                await listener(self)
        finally:
            self._timeout = None

    async def _say_not_shown(self, error: SlackError) -> None:
        words = f"Slack did not open that (`{b.escape(error.code, 60)}`). Please try again."
        if "response_url" in self.body:
            await self._respond(_as_message(words))
        else:
            await self._show(forms.notice("Not opened", words))

    def lift_deadline(self) -> None:
        """Ends the time limit, so that what has been recorded is not reported as not recorded."""
        write_deadline.set(Deadline())
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(None)

    async def ack(self, **response: Json) -> None:
        """Acknowledges the request to Slack, unless that has been done. It ends the time limit."""
        if not self._acked:
            self._acked = True
            self.lift_deadline()
            await self._ack(**response)
            self.services.on_ack(time.monotonic() - self._started)

    async def read(self, query: Callable[[Reader], T]) -> T:
        """Runs a database query in a worker thread, and returns its result."""

        def run() -> T:
            with self.services.database.read() as reader:
                return query(reader)

        return await asyncio.to_thread(run)

    async def require_member(self) -> None:
        """Raises Refused unless Slack says that this person is a full member of the workspace."""
        await self.audiences_among([])

    async def audiences_among(self, audiences: Iterable[Audience]) -> set[Audience]:
        """Returns those of the audiences that include this person.

        An audience is the people who may decide under a rule. Raises Refused if the person is not a
        full member of the workspace, or if Slack cannot say in time.
        """
        directory = self.services.directory
        async with self.asking_slack():
            if not await directory.is_member(self.user):
                raise Refused("not_member")
            return {
                audience
                for audience in audiences
                if await directory.includes(self.policy, audience, self.user)
            }

    @asynccontextmanager
    async def asking_slack(self) -> AsyncIterator[None]:
        """Refuses the request if Slack fails, or leaves too little time to record it."""
        try:
            elapsed = time.monotonic() - self._started
            async with asyncio.timeout(LOOKUP_SECONDS - elapsed):
                yield
        except (SlackError, TimeoutError) as error:
            log.warning("lookup_failed", error=getattr(error, "code", "timeout"), user=self.user)
            raise Refused("unverified") from error

    async def tell(
        self, words: str, *, again: bool = False, title: str = "Nothing changed"
    ) -> None:
        """Shows `words`, which must be our own markup, to this person alone.

        Pass `again` if the person should try again. A form then stays open with what was typed. A
        click is then acknowledged only after the words are sent, so that if they are lost, Slack
        shows its own warning. `title` is used if the words are shown in a modal.
        """
        self.lift_deadline()
        field_ids = list(forms.entries(self.view)) if self.is_form else []
        if again and field_ids:
            # Slack keeps a form open if one of its fields has an error.
            await self.ack(response_action="errors", errors={field_ids[0]: words})
            return
        if not again and not self.is_form:
            await self.ack()
        if self.view:
            await self._show(forms.notice(title, words))
        else:
            await self._respond(_as_message(words))

    async def answer(self, content: Content, *, replace: bool = False) -> None:
        """Replies in a private message. With `replace`, it overwrites the one that was clicked."""
        await self.ack()
        await self._respond(content, replace=replace)

    async def show(self, modal: Block, *, on_top: bool = False) -> None:
        """Opens a modal. It replaces any that the request came from, unless it goes `on_top`."""
        if not self.is_form:
            await self.ack()
        await self._show(modal, on_top=on_top)

    async def show_message(self, message_id: str) -> None:
        """Shows a card or a failure's notice in a modal, whole and with its buttons."""
        rendered = await self.services.renderer.render(message_id)
        if not rendered:
            raise NotFound(message_id)
        await self.show(b.modal("Review", rendered.content.blocks))

    async def _respond(self, content: Content, *, replace: bool = False) -> None:
        message: JsonObject = {"text": content.text, "blocks": content.blocks}
        thread_ts = self._thread_ts()
        if thread_ts and not replace:
            message["thread_ts"] = thread_ts
        await self.services.slack.respond(self.body["response_url"], replace=replace, **message)

    def _thread_ts(self) -> str | None:
        """Returns the thread that the clicked message is a reply in, if it is a reply."""
        container = self.body.get("container") or {}
        clicked = self.body.get("message") or {}
        thread_ts = container.get("thread_ts") or clicked.get("thread_ts")
        # A message that has replies names itself as its thread.
        is_parent = thread_ts in (container.get("message_ts"), clicked.get("ts"))
        return None if is_parent else thread_ts

    async def _show(self, modal: Block, *, on_top: bool = False) -> None:
        if self.is_form:
            await self.ack(response_action="update", view=modal)
        elif self.in_modal and not on_top:
            await self.services.slack.call("views.update", view_id=self.view["id"], view=modal)
        else:
            method = "views.push" if self.in_modal else "views.open"
            await self.services.slack.call(method, trigger_id=self.body["trigger_id"], view=modal)


def _as_message(words: str) -> Content:
    return Content(words, [b.section(b.markup(words))])


Listener = Callable[[Request], Awaitable[None]]
