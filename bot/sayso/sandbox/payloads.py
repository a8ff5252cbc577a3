"""Builds what the sandbox, the local stand-in for Slack, sends to the bot when a person acts.

Each payload has the shape that Slack gives it. `entries` are what the person put in a form's
inputs, by block id. Building the payload of a click, a submission or a slash command also issues
its trigger id and any response URL, whose time limits start then.
"""

import secrets
import time

from .forms import Entries
from .json_values import JsonObject, without_none
from .message import Message
from .state import State
from .views import View
from .workspace import APP, BOT_USER, TEAM, Channel, User, direct_channel


def click(
    state: State,
    user: User,
    where: Message | View,
    block_id: str,
    button: JsonObject,
    entries: Entries,
) -> JsonObject:
    """Returns the `block_actions` payload for a click on a button in a message or a view."""
    action = {name: value for name, value in button.items() if name != "url"}
    payload = _interaction(state, "block_actions", user, TEAM)
    if isinstance(where, Message):
        payload |= _in_message(state, user, where)
    else:
        payload |= _in_view(where, entries)
    payload["actions"] = [action | {"block_id": block_id, "action_ts": f"{time.time():.6f}"}]
    return payload


def submission(state: State, user: User, view: View, entries: Entries) -> JsonObject:
    # Unlike a click, a submission names the team of the person and not that of the app.
    interaction = _interaction(state, "view_submission", user, user.team)
    return interaction | {"view": view.to_wire(entries), "response_urls": []}


def command(state: State, user: User, channel: Channel, name: str, text: str) -> JsonObject:
    return {
        "command": name,
        "text": text,
        "api_app_id": APP,
        "team_id": TEAM,
        "team_domain": "sandbox",
        "channel_id": channel.id,
        "channel_name": channel.name,
        "user_id": user.id,
        "user_name": user.name.lower(),
        "is_enterprise_install": "false",
        "trigger_id": state.triggers.issue(user.id),
        "response_url": _response_url(state, user, channel.id, None),
    }


def home_opened(state: State, user: User) -> JsonObject:
    home = state.views.home(user.id)
    return event(
        type="app_home_opened",
        user=user.id,
        channel=direct_channel(user.id),
        tab="home",
        view=home.to_wire() if home else None,
    )


def said(state: State, kind: str, message: Message) -> JsonObject:
    """Returns the event for a direct message or a mention: `kind` is "message" or "app_mention"."""
    channel_type = "im" if kind == "message" else None
    wire = message.to_wire() | {"type": kind}
    channel = state.workspace.conversation(message.channel)
    envelope = event(**wire, channel=message.channel, channel_type=channel_type)
    return envelope | {"is_ext_shared_channel": bool(channel and channel.shared)}


def event(**fields: object) -> JsonObject:
    """Wraps an event's fields in the envelope of Slack's Events API."""
    return {
        "type": "event_callback",
        "api_app_id": APP,
        "team_id": TEAM,
        "event_id": f"Ev{secrets.token_hex(6).upper()}",
        "event_time": int(time.time()),
        "authorizations": [
            {"team_id": TEAM, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}
        ],
        "event": without_none(**fields, event_ts=f"{time.time():.6f}"),
    }


def _interaction(state: State, kind: str, user: User, team: str) -> JsonObject:
    """Returns the fields that the payloads of a click and of a modal's submission share."""
    handle = user.name.lower()
    return {
        "type": kind,
        "api_app_id": APP,
        "team": {"id": team, "domain": "sandbox" if team == TEAM else "other"},
        "user": {"id": user.id, "username": handle, "name": handle, "team_id": user.team},
        "enterprise": None,
        "is_enterprise_install": False,
        "trigger_id": state.triggers.issue(user.id),
    }


def _in_message(state: State, user: User, message: Message) -> JsonObject:
    channel = state.workspace.conversation(message.channel)
    return without_none(
        container=without_none(
            type="message",
            message_ts=message.ts,
            thread_ts=message.thread_ts,
            channel_id=message.channel,
            is_ephemeral=bool(message.only_for),
        ),
        channel={"id": message.channel, "name": channel.name if channel else None},
        message=None if message.only_for else message.to_wire(),
        state={"values": {}},
        response_url=_response_url(state, user, message.channel, message.ts),
    )


def _in_view(view: View, entries: Entries) -> JsonObject:
    return {"container": {"type": "view", "view_id": view.id}, "view": view.to_wire(entries)}


def _response_url(state: State, user: User, channel: str, message_ts: str | None) -> str:
    key = state.response_urls.issue(user.id, channel, message_ts)
    return f"{state.url}/sandbox/respond/{key}"
