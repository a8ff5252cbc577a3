"""Turns a call's arguments into what they name, or into Slack's error for them."""

from collections.abc import Callable
from typing import TypeVar

from .errors import ApiError
from .message import Message
from .state import State
from .wire import Json
from .workspace import BOT_USER, Channel, User

Item = TypeVar("Item")


def required(args: Json, name: str) -> str:
    if not isinstance(value := args.get(name), str) or not value:
        raise ApiError("invalid_arguments", f"[ERROR] missing required field: {name}")
    return value


def number(args: Json, name: str, default: float) -> float:
    try:
        return float(args.get(name) or default)
    except (TypeError, ValueError):
        raise ApiError("invalid_arguments", f"[ERROR] must be a number: {name}") from None


def user(state: State, user_id: str) -> User:
    if user_id not in state.workspace.users:
        raise ApiError("user_not_found")
    return state.workspace.users[user_id]


def visible(state: State, channel_id: str) -> Channel:
    """To a bot outside it, a private channel does not exist."""
    channel = state.workspace.conversation(channel_id)
    if not channel or (channel.private and BOT_USER not in channel.members):
        raise ApiError("channel_not_found")
    return channel


def joined(state: State, channel_id: str) -> Channel:
    channel = visible(state, channel_id)
    if BOT_USER not in channel.members:
        raise ApiError("not_in_channel")
    return channel


def readable(state: State, args: Json) -> Channel:
    channel = joined(state, required(args, "channel"))
    state.manifest.require(f"{channel.kind}:history")
    return channel


def thread(state: State, channel_id: str, ts: str) -> Message:
    """The parent of the thread that a message starts or is in."""
    if not (message := state.history.find(channel_id, ts)):
        raise ApiError("thread_not_found")
    return thread(state, channel_id, message.thread_ts) if message.thread_ts else message


def page(
    items: list[Item], key: Callable[[Item], str], args: Json, most: int
) -> tuple[list[Item], Json]:
    """One page, and the fields that lead to the next.

    A cursor names an item and not a position, so that a new message shifts no page.
    """
    start = 0
    if cursor := args.get("cursor"):
        start = next((at for at, item in enumerate(items) if f"next:{key(item)}" == cursor), -1)
        if start < 0:
            raise ApiError("invalid_cursor")
    end = start + int(max(1, min(most, number(args, "limit", 100))))
    cursor = f"next:{key(items[end])}" if end < len(items) else ""
    more = {"has_more": bool(cursor), "response_metadata": {"next_cursor": cursor}}
    return items[start:end], more
