"""Builds the JSON that the web page shows one person: only what Slack would let them see."""

from pydantic import BaseModel

from . import reading
from .json_values import Json
from .message import Message
from .state import State
from .views import View
from .workspace import BOT_USER, Channel, Group, User, direct_channel


class Focus(BaseModel):
    """Says what a person has open on the page."""

    user: str = ""
    channel: str = ""
    home: bool = False
    thread: str | None = None
    target: str | None = None
    """The message with this `ts` is shown even if it is older than the latest `limit`."""
    limit: int = 100


def directory(state: State) -> Json:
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
        "names": {key: each.name for key, each in named.items()},
    }


def conversations(state: State, user: User) -> list[Channel]:
    workspace = state.workspace
    every = [*workspace.channels.values(), workspace.conversation(direct_channel(user.id))]
    return [channel for channel in every if channel and channel.is_visible_to(user)]


def can_see(state: State, user: User, where: Message | View) -> bool:
    if isinstance(where, View):
        return where.user == user.id and not where.closed
    channel = state.workspace.conversation(where.channel)
    is_theirs = where.only_for in (None, user.id) and not where.deleted
    return is_theirs and channel is not None and channel.is_visible_to(user)


def screen(state: State, user: User, focus: Focus) -> Json:
    channels = conversations(state, user)
    is_visible = any(channel.id == focus.channel for channel in channels)
    return {
        "channels": [_channel(state, channel) for channel in channels],
        "home": _view(state.views.home(user.id)) if focus.home else None,
        "modal": _view(state.views.modal(user.id)),
        **(_conversation(state, user, focus) if is_visible else {"messages": [], "thread": []}),
    }


def _conversation(state: State, user: User, focus: Focus) -> Json:
    history = state.history
    private = [each for each in history.ephemeral(user.id) if each.channel == focus.channel]

    def merged(messages: list[Message], thread: str | None) -> list[Message]:
        mine = [each for each in private if each.thread_ts == thread]
        return sorted(messages + mine, key=lambda message: message.ts)

    timeline = merged(history.timeline(focus.channel), None)
    start = max(0, len(timeline) - focus.limit)
    start = next((at for at in range(start) if timeline[at].ts == focus.target), start)
    parent = history.find(focus.channel, focus.thread)
    if parent and parent.thread_ts:
        parent = history.find(focus.channel, parent.thread_ts)
    thread = [parent, *merged(history.replies(parent.ts), parent.ts)] if parent else []
    return {
        "earlier": start,
        "messages": [_in_channel(_message(state, each)) for each in timeline[start:]],
        "thread": [_message(state, each) for each in thread],
    }


def _channel(state: State, channel: Channel) -> Json:
    timeline = state.history.timeline(channel.id)
    return {
        "id": channel.id,
        "name": channel.name,
        "kind": channel.kind,
        "archived": channel.archived,
        "members": len(channel.members),
        "latest": timeline[-1].ts if timeline else "",
    }


def _message(state: State, message: Message) -> Json:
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


def _in_channel(message: Json) -> Json:
    """Slack shows a reply that was also sent to the channel without its buttons."""
    blocks = [each for each in message["blocks"] if each["type"] != "actions"]
    return message | {"blocks": blocks} if message["thread_ts"] else message


def _view(view: View | None) -> Json | None:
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
