"""Reads the arguments of a Web API call to the sandbox, the local stand-in for Slack.

Each function returns a value, or the user, channel or message that an argument names. If it cannot,
it raises `ApiError` with the code that Slack would give the bot.
"""

from collections.abc import Callable
from typing import TypeVar

from .errors import ApiError
from .json_values import JsonObject
from .message import Message
from .state import State
from .workspace import BOT_USER, Channel, User

Item = TypeVar("Item")


def required(args: JsonObject, name: str) -> str:
    value = args.get(name)
    if not isinstance(value, str) or not value:
        raise ApiError("invalid_arguments", f"[ERROR] missing required field: {name}")
    return value


def number(args: JsonObject, name: str, default: float) -> float:
    try:
        return float(args.get(name) or default)
    except (TypeError, ValueError):
        raise ApiError("invalid_arguments", f"[ERROR] must be a number: {name}") from None


def user(state: State, user_id: str) -> User:
    if user_id not in state.workspace.users:
        raise ApiError("user_not_found")
    return state.workspace.users[user_id]


def visible_channel(state: State, channel_id: str) -> Channel:
    # Slack does not reveal a private channel to a bot that is not in it.
    channel = state.workspace.conversation(channel_id)
    if not channel or (channel.private and BOT_USER not in channel.members):
        raise ApiError("channel_not_found")
    return channel


def joined_channel(state: State, channel_id: str) -> Channel:
    """Returns the channel, provided that the bot is a member of it."""
    channel = visible_channel(state, channel_id)
    if BOT_USER not in channel.members:
        raise ApiError("not_in_channel")
    return channel


def readable_channel(state: State, args: JsonObject) -> Channel:
    """Returns the call's channel, provided that the bot is in it and may read its history."""
    channel = joined_channel(state, required(args, "channel"))
    state.manifest.require(f"{channel.kind}:history")
    return channel


def thread_parent(state: State, channel_id: str, ts: str) -> Message:
    """Returns the first message of the Slack thread that the message `ts` starts or is in."""
    message = state.history.find(channel_id, ts)
    if not message:
        raise ApiError("thread_not_found")
    if message.thread_ts:
        return thread_parent(state, channel_id, message.thread_ts)
    return message


def paginate(
    items: list[Item], key: Callable[[Item], str], args: JsonObject, most: int
) -> tuple[list[Item], JsonObject]:
    """Returns one page of up to `most` items, and the response fields that lead to the next.

    A cursor names an item by its `key` and not by its position, so that a new message shifts no
    page. As in Slack, a call that gives no `limit` asks for 100 items.
    """

    def cursor_of(item: Item) -> str:
        return f"next:{key(item)}"

    def position_of(cursor: object) -> int:
        for position, item in enumerate(items):
            if cursor_of(item) == cursor:
                return position
        raise ApiError("invalid_cursor")

    start = position_of(args["cursor"]) if args.get("cursor") else 0
    page_size = int(max(1, min(most, number(args, "limit", 100))))
    end = start + page_size
    has_more = end < len(items)
    next_cursor = cursor_of(items[end]) if has_more else ""
    paging = {"has_more": has_more, "response_metadata": {"next_cursor": next_cursor}}
    return items[start:end], paging
