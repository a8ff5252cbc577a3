"""Builds what one person sees on the web page of the sandbox, the local stand-in for Slack.

The result is JSON for the page to draw. It holds only what Slack would let that person see.
"""

from pydantic import BaseModel

from . import reading
from .json_values import JsonObject
from .message import Message
from .state import State
from .views import View
from .workspace import BOT_USER, Channel, Group, User, direct_channel


class Focus(BaseModel):
    """Says what a person has open on the page."""

    user: str = ""
    channel: str = ""
    home: bool = False
    """Is True if the person has the bot's App Home tab open."""
    thread: str | None = None
    """Holds the timestamp of a message whose Slack thread is open."""
    target: str | None = None
    """Holds the timestamp of a message to show even if it is not among the latest `limit`."""
    limit: int = 100
    """Says how many of the channel's latest messages to show."""


def directory(state: State) -> JsonObject:
    """Returns what is the same for every viewer: the app, the people, and the name of each id."""
    workspace = state.workspace
    people = [user for user in list(workspace.users.values()) if user.role != "bot"]
    named: dict[str, User | Group] = {**workspace.users, **workspace.groups}
    return {
        "app": state.manifest.name,
        "has_home": state.manifest.has_home,
        "commands": state.manifest.commands,
        "people": [
            {"id": user.id, "name": user.name, "role": user.role}
            for user in people
            if not user.deactivated
        ],
        "names": {its_id: user_or_group.name for its_id, user_or_group in named.items()},
    }


def conversations(state: State, user: User) -> list[Channel]:
    """Returns the channels that this person can see, and their direct messages with the bot."""
    workspace = state.workspace
    channels = [*workspace.channels.values(), workspace.conversation(direct_channel(user.id))]
    return [channel for channel in channels if channel and channel.is_visible_to(user)]


def can_see(state: State, user: User, where: Message | View) -> bool:
    if isinstance(where, View):
        return where.user == user.id and not where.closed
    if where.deleted or where.only_for not in (None, user.id):
        return False
    channel = state.workspace.conversation(where.channel)
    return channel is not None and channel.is_visible_to(user)


def screen(state: State, user: User, focus: Focus) -> JsonObject:
    """Returns the person's channels, their open modal or App Home, and the messages in focus."""
    channels = conversations(state, user)
    shown: JsonObject = {
        "channels": [_channel(state, channel) for channel in channels],
        "home": _view(state.views.home(user.id)) if focus.home else None,
        "modal": _view(state.views.modal(user.id)),
    }
    if any(channel.id == focus.channel for channel in channels):
        return shown | _conversation(state, user, focus)
    return shown | {"messages": [], "thread": []}


def _conversation(state: State, user: User, focus: Focus) -> JsonObject:
    """Returns the open channel's messages, the count of earlier ones, and the open thread."""
    history = state.history
    ephemeral = [
        message for message in history.ephemeral(user.id) if message.channel == focus.channel
    ]

    def with_ephemeral(messages: list[Message], thread_ts: str | None) -> list[Message]:
        in_thread = [message for message in ephemeral if message.thread_ts == thread_ts]
        return sorted(messages + in_thread, key=lambda message: message.ts)

    timeline = with_ephemeral(history.timeline(focus.channel), None)
    start = _first_shown(timeline, focus)
    parent = history.find(focus.channel, focus.thread)
    if parent and parent.thread_ts:
        parent = history.find(focus.channel, parent.thread_ts)
    thread = [parent, *with_ephemeral(history.replies(parent.ts), parent.ts)] if parent else []
    return {
        "earlier": start,
        "messages": [_in_channel(_message(state, message)) for message in timeline[start:]],
        "thread": [_message(state, message) for message in thread],
    }


def _first_shown(timeline: list[Message], focus: Focus) -> int:
    start_of_latest = max(0, len(timeline) - focus.limit)
    for position, message in enumerate(timeline[:start_of_latest]):
        if message.ts == focus.target:
            return position
    return start_of_latest


def _channel(state: State, channel: Channel) -> JsonObject:
    timeline = state.history.timeline(channel.id)
    return {
        "id": channel.id,
        "name": channel.name,
        "kind": channel.kind,
        "archived": channel.archived,
        "members": len(channel.members),
        "latest": timeline[-1].ts if timeline else "",
    }


def _message(state: State, message: Message) -> JsonObject:
    replies = state.history.replies(message.ts)
    return {
        "ts": message.ts,
        "thread_ts": message.thread_ts,
        "author": None if message.user == BOT_USER else message.user,
        "blocks": message.shown,
        "ephemeral": bool(message.only_for),
        "edited": message.edited,
        "replies": len(replies),
        "latest_reply": replies[-1].ts if replies else "",
    }


def _in_channel(message: JsonObject) -> JsonObject:
    """Removes a reply's buttons, as Slack does where the reply is also shown in the channel."""
    if not message["thread_ts"]:
        return message
    blocks = [block for block in message["blocks"] if block["type"] != "actions"]
    return message | {"blocks": blocks}


def _view(view: View | None) -> JsonObject | None:
    if not view:
        return None
    labels = {
        name: reading.words(reading.drawn(view.body.get(name)))
        for name in ("title", "submit", "close")
    }
    return {
        "id": view.id,
        "blocks": view.shown,
        "errors": view.errors,
        "stacked": bool(view.parent_ids),
        **labels,
    }
