"""Performs a person's actions in Slack's client, for both the web page and the tests."""

import html
import re
from collections.abc import Callable
from dataclasses import replace

from . import forms, payloads, reading
from .delivery import Ack, Delivery
from .errors import ApiError, NotPossible
from .json_values import Json
from .message import Message
from .methods import reply
from .mrkdwn import with_links
from .state import State
from .views import View
from .workspace import BOT_USER


class Client:
    def __init__(self, state: State, delivery: Delivery) -> None:
        self._state = state
        self._users = state.workspace.users
        self._views = state.views
        self._send = delivery.send

    async def click(
        self,
        user: str,
        where: Message | View,
        block_id: str,
        action_id: str,
        entries: forms.Entries | None = None,
    ) -> Ack:
        # `where` is not looked up again: a real client can show a message that is out of date.
        for block, button in reading.buttons(where.blocks):
            if (block, button["action_id"]) == (block_id, action_id):
                person = self._users[user]
                payload = payloads.click(self._state, person, where, block, button, entries or {})
                return await self._send("interactive", payload)
        raise NotPossible("That button is no longer there.")

    async def submit(self, user: str, view: View, entries: forms.Entries) -> Ack:
        if "submit" not in view.body:
            raise NotPossible("This modal has no submit button.")
        problems = forms.problems(view.blocks, entries)
        self._views.set_errors(view, problems)
        if problems:
            labels = {each["block_id"]: each["label"]["text"] for each in forms.inputs(view.blocks)}
            raise NotPossible("\n".join(f"{labels[key]}: {why}" for key, why in problems.items()))
        payload = payloads.submission(self._state, self._users[user], view, entries)
        ack = await self._send("interactive", payload)
        return _apply_ack(ack, lambda answer: self._apply_response_action(view, answer))

    def dismiss(self, view: View) -> None:
        self._views.close(view, whole_stack=view.body.get("clear_on_close", False))

    async def command(self, user: str, channel_id: str, line: str) -> Ack:
        name, _, text = line.strip().partition(" ")
        person, channel = self._users[user], self._state.workspace.conversation(channel_id)
        manifest = self._state.manifest
        known = [each["command"] for each in manifest.commands if "commands" in manifest.scopes]
        if name not in known:
            raise NotPossible(f"{name} is not a valid command.")
        if person.role == "outsider":
            raise NotPossible(f"People from other organisations cannot use {name}.")
        if not channel or channel.archived:
            raise NotPossible("Commands cannot be used in this channel.")

        def show(answer: Json) -> None:
            if answer.get("text") or answer.get("blocks"):
                reply(self._state, user, channel_id, answer)

        payload = payloads.command(self._state, person, channel, name, text.strip())
        return _apply_ack(await self._send("slash_commands", payload), show)

    async def say(self, user: str, channel_id: str, typed: str, thread_ts: str | None) -> Ack:
        """Posts a person's message, and tells the bot if it is addressed and has subscribed."""
        manifest, history = self._state.manifest, self._state.history
        is_direct = channel_id.startswith("D")
        if is_direct and not manifest.takes_messages:
            raise NotPossible("Sending messages to this app has been turned off.")
        mention = f"<@{BOT_USER}>"
        text = with_links(html.escape(typed, quote=False))
        text = re.sub(rf"(?i)@{re.escape(manifest.name)}\b", mention, text)
        message = history.save(
            Message(channel_id, history.next_ts(), thread_ts, text=text, user=user)
        )
        if is_direct and "message.im" in manifest.events:
            return await self._send("events_api", payloads.said(self._state, "message", message))
        if not is_direct and mention in text and "app_mention" in manifest.events:
            return await self._send(
                "events_api", payloads.said(self._state, "app_mention", message)
            )
        return Ack(0)

    async def open_home(self, user: str) -> Ack:
        if "app_home_opened" not in self._state.manifest.events:
            raise NotPossible("The app does not subscribe to app_home_opened.")
        return await self._send("events_api", payloads.home_opened(self._state, self._users[user]))

    def _apply_response_action(self, view: View, answer: Json) -> None:
        match answer.get("response_action"):
            case None:
                self._views.close(view)
            case "clear":
                self._views.close(view, whole_stack=True)
            case "update":
                self._views.update(view.id, answer.get("view"))
            case "push":
                self._views.push(view, answer.get("view"))
            case "errors" if _are_valid_errors(answer.get("errors"), view):
                self._views.set_errors(view, answer["errors"])
            case action:
                raise ApiError("invalid_response_action", f"{action} does not fit this modal")


def _are_valid_errors(errors: object, view: View) -> bool:
    fields = {block["block_id"] for block in forms.inputs(view.blocks)}
    if not isinstance(errors, dict) or not errors:
        return False
    return all(name in fields and text and isinstance(text, str) for name, text in errors.items())


def _apply_ack(ack: Ack, apply: Callable[[Json], None]) -> Ack:
    try:
        if ack.ok:
            apply(ack.payload or {})
    except ApiError as error:
        return replace(ack, error=str(error))
    return ack
