"""Implements the Web API methods that the bot calls in the sandbox, the local stand-in for Slack.

`METHODS` maps Slack's name for each method to its function. A function takes the sandbox's state
and the call's arguments. It returns the fields of the response, or raises `ApiError` with Slack's
error code. `manifest.require` raises that error if the app lacks an OAuth scope.
"""

from collections.abc import Callable

from . import arguments
from .arguments import required
from .errors import ApiError
from .json_values import JsonObject, is_false, is_true
from .message import Message
from .state import State
from .workspace import BOT, BOT_USER, TEAM, direct_channel

# This is far below Slack's limit, so that a bot which ignores cursors fails in a small workspace.
MAX_MEMBERS_PER_PAGE = 3
MAX_MESSAGES_PER_PAGE = 999  # Slack's own limit for conversations.history


def auth_test(state: State, args: JsonObject) -> JsonObject:
    return {
        "url": f"{state.url}/",
        "team": "Sandbox",
        "team_id": TEAM,
        "user": state.manifest.name.lower(),
        "user_id": BOT_USER,
        "bot_id": BOT,
        "is_enterprise_install": False,
    }


def open_connection(state: State, args: JsonObject) -> JsonObject:
    """Returns the WebSocket address for Socket Mode: "http" becomes "ws", and "https" "wss"."""
    return {"url": f"ws{state.url.removeprefix('http')}/sandbox/socket"}


def post_message(state: State, args: JsonObject) -> JsonObject:
    message = state.history.save(_draft(state, args).posted(args))
    return {"channel": message.channel, "ts": message.ts, "message": message.to_wire()}


def post_ephemeral(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("chat:write")
    channel = arguments.joined_channel(state, required(args, "channel"))
    user = required(args, "user")
    if user not in channel.members:
        raise ApiError("user_not_in_channel")
    draft = Message(channel.id, state.history.next_ts(), args.get("thread_ts"), only_for=user)
    return {"message_ts": state.history.save(draft.posted(args)).ts}


def delete_message(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("chat:write")
    channel = arguments.joined_channel(state, required(args, "channel"))
    message = state.history.find(channel.id, required(args, "ts"))
    if not message:
        raise ApiError("message_not_found")
    if message.user != BOT_USER:
        raise ApiError("cant_delete_message")
    state.history.delete(message.ts)
    return {"channel": channel.id, "ts": message.ts}


def update_message(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("chat:write")
    channel = arguments.joined_channel(state, required(args, "channel"))
    if channel.archived:
        raise ApiError("is_inactive")
    old = state.history.find(channel.id, required(args, "ts"))
    if not old:
        raise ApiError("message_not_found")
    if old.user != BOT_USER:
        raise ApiError("cant_update_message")
    new = state.history.save(old.updated(args))
    return {"channel": new.channel, "ts": new.ts, "text": new.text, "message": new.to_wire()}


def respond(state: State, args: JsonObject) -> JsonObject:
    """Handles a post to a `response_url`, which needs no token and no channel membership.

    After a click, the post replaces the clicked message, unless it asks to delete or keep that
    message. Otherwise it is a new message. `args["key"]` is the secret last part of the URL.
    """
    grant = state.response_urls.use(args["key"])
    if grant.message_ts and is_true(args.get("delete_original")):
        state.history.delete(grant.message_ts)
    elif grant.message_ts and not is_false(args.get("replace_original")):
        state.history.save(state.history[grant.message_ts].with_content(args))
    else:
        reply(state, grant.user, grant.channel, args)
    return {}


def reply(state: State, user: str, channel: str, args: JsonObject) -> None:
    """Posts the bot's answer to a command or a click, as an ephemeral message by default."""
    only_for = None if args.get("response_type") == "in_channel" else user
    draft = Message(channel, state.history.next_ts(), args.get("thread_ts"), only_for=only_for)
    state.history.save(draft.posted(args))


def open_view(state: State, args: JsonObject) -> JsonObject:
    user = state.triggers.use(required(args, "trigger_id")).user
    return {"view": state.views.open(user, args.get("view")).to_wire()}


def push_view(state: State, args: JsonObject) -> JsonObject:
    user = state.triggers.use(required(args, "trigger_id")).user
    top = state.views.modal(user)
    if not top:
        raise ApiError("not_found")
    return {"view": state.views.push(top, args.get("view")).to_wire()}


def update_view(state: State, args: JsonObject) -> JsonObject:
    view = state.views.update(required(args, "view_id"), args.get("view"), args.get("hash"))
    return {"view": view.to_wire()}


def publish_view(state: State, args: JsonObject) -> JsonObject:
    if not state.manifest.has_home:
        raise ApiError("not_enabled")
    user = arguments.user(state, required(args, "user_id"))
    return {"view": state.views.publish(user.id, args.get("view"), args.get("hash")).to_wire()}


def list_history(state: State, args: JsonObject) -> JsonObject:
    channel = arguments.readable_channel(state, args)
    oldest = arguments.number(args, "oldest", 0)
    timeline = state.history.timeline(channel.id, since=oldest)
    return _page_of_messages(list(reversed(timeline)), args)


def list_replies(state: State, args: JsonObject) -> JsonObject:
    channel = arguments.readable_channel(state, args)
    parent = arguments.thread_parent(state, channel.id, required(args, "ts"))
    return _page_of_messages([parent, *state.history.replies(parent.ts)], args)


def describe_channel(state: State, args: JsonObject) -> JsonObject:
    channel = arguments.visible_channel(state, required(args, "channel"))
    state.manifest.require(f"{channel.kind}:read")
    return {
        "channel": {
            "id": channel.id,
            "name": channel.name,
            "is_private": channel.private,
            "is_ext_shared": channel.shared,
            "is_archived": channel.archived,
            "is_member": BOT_USER in channel.members,
        }
    }


def list_members(state: State, args: JsonObject) -> JsonObject:
    channel = arguments.visible_channel(state, required(args, "channel"))
    state.manifest.require(f"{channel.kind}:read")
    members, paging = arguments.paginate(sorted(channel.members), str, args, MAX_MEMBERS_PER_PAGE)
    return {"members": members, **paging}


def open_conversation(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("im:write")
    user = arguments.user(state, required(args, "users"))
    if user.deactivated:
        raise ApiError("user_disabled")
    return {"channel": {"id": direct_channel(user.id)}}


def list_groups(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("usergroups:read")
    listed = []
    for group in state.workspace.groups.values():
        described: JsonObject = {"id": group.id, "name": group.name, "date_delete": 0}
        if is_true(args.get("include_users")):
            described["users"] = sorted(group.members)
        listed.append(described)
    return {"usergroups": listed}


def list_group_members(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("usergroups:read")
    group = state.workspace.groups.get(required(args, "usergroup"))
    if not group:
        raise ApiError("no_such_subteam")
    return {"users": sorted(group.members)}


def describe_user(state: State, args: JsonObject) -> JsonObject:
    state.manifest.require("users:read")
    user = arguments.user(state, required(args, "user"))
    return {
        "user": {
            "id": user.id,
            "team_id": user.team,
            "name": user.name.lower(),
            "real_name": user.name,
            "profile": {"display_name": user.name, "real_name": user.name, "team": user.team},
            "deleted": user.deactivated,
            "is_bot": user.role == "bot",
            "is_restricted": user.guest,
            "is_ultra_restricted": False,
            "is_stranger": False,  # as it is for any outsider who shares a channel with the bot
        }
    }


METHODS: dict[str, Callable[[State, JsonObject], JsonObject]] = {
    "apps.connections.open": open_connection,
    "auth.test": auth_test,
    "chat.delete": delete_message,
    "chat.postEphemeral": post_ephemeral,
    "chat.postMessage": post_message,
    "chat.update": update_message,
    "conversations.history": list_history,
    "conversations.info": describe_channel,
    "conversations.members": list_members,
    "conversations.open": open_conversation,
    "conversations.replies": list_replies,
    "usergroups.list": list_groups,
    "usergroups.users.list": list_group_members,
    "users.info": describe_user,
    "views.open": open_view,
    "views.publish": publish_view,
    "views.push": push_view,
    "views.update": update_view,
}


def _draft(state: State, args: JsonObject) -> Message:
    """Returns an empty message at the place where chat.postMessage is asked to post."""
    state.manifest.require("chat:write")
    target = required(args, "channel")
    user = state.workspace.users.get(target)
    if user and not user.deactivated:
        target = direct_channel(user.id)
    channel = arguments.joined_channel(state, target)
    if channel.archived:
        raise ApiError("is_archived")
    if channel.kind == "im" and not state.manifest.has_messages_tab:
        raise ApiError("messages_tab_disabled")
    thread = _thread(state, channel.id, args.get("thread_ts"))
    broadcast = bool(thread) and is_true(args.get("reply_broadcast"))
    return Message(channel.id, state.history.next_ts(), thread, broadcast)


def _thread(state: State, channel: str, thread_ts: str | None) -> str | None:
    """Returns the timestamp of the Slack thread that a post joins, or None for the top level.

    A reply to a reply joins the same thread. A reply to a deleted message goes to the top level,
    unless that message's thread still has replies.
    """
    parent = state.history.find(channel, thread_ts)
    if parent:
        return parent.thread_ts or parent.ts
    if thread_ts and state.history.replies(thread_ts):
        return thread_ts
    return None


def _page_of_messages(messages: list[Message], args: JsonObject) -> JsonObject:
    oldest = arguments.number(args, "oldest", 0)
    latest = arguments.number(args, "latest", float("inf"))
    is_inclusive = is_true(args.get("inclusive"))

    def is_in_period(message: Message) -> bool:
        ts = float(message.ts)
        return oldest < ts < latest or (is_inclusive and ts in (oldest, latest))

    in_period = [message for message in messages if is_in_period(message)]
    page, paging = arguments.paginate(
        in_period, lambda message: message.ts, args, MAX_MESSAGES_PER_PAGE
    )
    all_metadata = is_true(args.get("include_all_metadata"))
    return {"messages": [message.to_wire(all_metadata=all_metadata) for message in page], **paging}
