"""Plays the app that a person uses, in the sandbox, the local stand-in for Slack.

The sandbox's web page and the tests both call it to click, submit and type as a person. An action
sends the bot the payload that Slack would send, and returns an `Ack`: the bot's answer, or why none
came. `entries` are what the person put in a form's inputs, by block id.
"""

import html
import re
from collections.abc import Callable
from dataclasses import replace

from . import forms, payloads, reading
from .delivery import Ack, Delivery
from .errors import ApiError, NotPossible
from .json_values import JsonObject
from .message import Message
from .methods import reply
from .mrkdwn import with_links
from .state import State
from .views import View
from .workspace import BOT_USER


class Client:
    """Each action tells the bot as Slack would, or raises `NotPossible` if Slack would not."""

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
        for its_block_id, button in reading.buttons(where.blocks):
            if its_block_id == block_id and button["action_id"] == action_id:
                person = self._users[user]
                payload = payloads.click(
                    self._state, person, where, block_id, button, entries or {}
                )
                return await self._send("interactive", payload)
        raise NotPossible("That button is no longer there.")

    async def submit(self, user: str, view: View, entries: forms.Entries) -> Ack:
        """Submits a modal if its inputs are valid, and changes the modal as the bot answers."""
        if "submit" not in view.body:
            raise NotPossible("This modal has no submit button.")
        problems = forms.problems(view.blocks, entries)
        self._views.set_errors(view, problems)
        if problems:
            raise NotPossible(_describe_problems(view, problems))
        payload = payloads.submission(self._state, self._users[user], view, entries)
        ack = await self._send("interactive", payload)
        return _apply_ack(ack, lambda answer: self._apply_response_action(view, answer))

    def dismiss(self, view: View) -> None:
        self._views.close(view, whole_stack=view.body.get("clear_on_close", False))

    async def command(self, user: str, channel_id: str, line: str) -> Ack:
        """Sends a slash command such as "/sayso list", and shows any answer in the bot's ack."""
        name, _, text = line.strip().partition(" ")
        person = self._users[user]
        channel = self._state.workspace.conversation(channel_id)
        if not self._state.manifest.has_command(name):
            raise NotPossible(f"{name} is not a valid command.")
        if person.role == "outsider":
            raise NotPossible(f"People from other organisations cannot use {name}.")
        if not channel or channel.archived:
            raise NotPossible("Commands cannot be used in this channel.")

        def show(answer: JsonObject) -> None:
            if answer.get("text") or answer.get("blocks"):
                reply(self._state, user, channel_id, answer)

        payload = payloads.command(self._state, person, channel, name, text.strip())
        ack = await self._send("slash_commands", payload)
        return _apply_ack(ack, show)

    async def say(self, user: str, channel_id: str, typed: str, thread_ts: str | None) -> Ack:
        """Posts a person's message.

        The bot is told only of a direct message or a mention, and only if its manifest subscribes
        to that event.
        """
        manifest = self._state.manifest
        history = self._state.history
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
            kind = "message"
        elif not is_direct and mention in text and "app_mention" in manifest.events:
            kind = "app_mention"
        else:
            return Ack(seconds=0)
        return await self._send("events_api", payloads.said(self._state, kind, message))

    async def open_home(self, user: str) -> Ack:
        if "app_home_opened" not in self._state.manifest.events:
            raise NotPossible("The app does not subscribe to app_home_opened.")
        return await self._send("events_api", payloads.home_opened(self._state, self._users[user]))

    def _apply_response_action(self, view: View, answer: JsonObject) -> None:
        """Closes, replaces or stacks a submitted modal, or shows errors in it, as the bot asks."""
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


def _describe_problems(view: View, problems: dict[str, str]) -> str:
    labels = {block["block_id"]: block["label"]["text"] for block in forms.inputs(view.blocks)}
    return "\n".join(f"{labels[block_id]}: {problem}" for block_id, problem in problems.items())


def _are_valid_errors(errors: object, view: View) -> bool:
    fields = {block["block_id"] for block in forms.inputs(view.blocks)}
    if not isinstance(errors, dict) or not errors:
        return False
    return all(name in fields and text and isinstance(text, str) for name, text in errors.items())


def _apply_ack(ack: Ack, apply: Callable[[JsonObject], None]) -> Ack:
    """Applies what the bot answered. If Slack would refuse that, the ack gets the error."""
    try:
        if ack.ok:
            apply(ack.payload or {})
    except ApiError as error:
        return replace(ack, error=str(error))
    return ack
