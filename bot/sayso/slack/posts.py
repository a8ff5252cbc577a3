"""Posts, updates and finds one message in Slack.

Slack has no idempotency key. So each post carries a marker, by which it can be found in the
channel's history if Slack's answer was lost.

A `ts` is Slack's timestamp of a post, which is also the post's id in its channel. A `parent_ts` is
that of the post which starts a Slack thread.
"""

import time
from contextlib import suppress
from typing import Any

import structlog

from sayso.domain.message import Message
from sayso.domain.values import Json, JsonObject, fingerprint
from sayso.slack.client import Identity, Slack, SlackError
from sayso.slack.render.blocks import Content

_CLOCK_SKEW_SECONDS = 60
"""A search for a lost post starts this much earlier, in case our clock is ahead of Slack's."""

log = structlog.get_logger()


async def post(
    slack: Slack, message: Message, content: Content, parent_ts: str | None
) -> tuple[str, str]:
    """Posts a message, and returns its channel and its timestamp."""
    marker = _marker(message)
    response = await _call_with_fallbacks(
        slack,
        "chat.postMessage",
        content,
        marker=marker,
        channel=await slack.channel_of(message.channel) if parent_ts else message.channel,
        thread_ts=parent_ts,
        reply_broadcast=True if content.broadcast and parent_ts else None,
        metadata={"event_type": "sayso_message", "event_payload": {"id": marker}},
        mrkdwn=False,
        # Unfurling makes Slack fetch a URL that a model wrote, which can carry data out.
        unfurl_links=False,
        unfurl_media=False,
    )
    channel = response["channel"]
    ts = response["ts"]
    if parent_ts and await _missed_its_thread(slack, response, parent_ts):
        await _remove(slack, channel, ts)
        raise SlackError("chat.postMessage", "thread_not_found")
    return channel, ts


async def _missed_its_thread(slack: Slack, response: Any, parent_ts: str) -> bool:
    """Returns whether a reply was posted at the top level, because its parent was deleted.

    Slack answers ok to such a reply.
    """
    posted = response.get("message") or {}
    if posted.get("thread_ts"):
        return False
    try:
        return not await _is_in_history(slack, response["channel"], parent_ts, None)
    except SlackError:
        # The history cannot be read, so Slack's copy of the reply decides: it names no thread.
        return bool(posted)


async def _remove(slack: Slack, channel: str, ts: str) -> None:
    """Deletes a reply that is outside its thread or, failing that, blanks it."""
    try:
        await slack.call("chat.delete", channel=channel, ts=ts)
    except SlackError as error:
        log.warning("reply_not_deleted", error=error.code, channel=channel)
        with suppress(SlackError):
            await update(slack, channel, ts, Content("(Posted in the wrong place.)", []))


async def update(slack: Slack, channel: str, ts: str, content: Content) -> None:
    channel = await slack.channel_of(channel)
    await _call_with_fallbacks(slack, "chat.update", content, channel=channel, ts=ts)


async def is_there(slack: Slack, channel: str, ts: str, parent_ts: str | None) -> bool:
    """Returns True if Slack's history has the post, and False if it has not or cannot be read."""
    with suppress(SlackError):
        return await _is_in_history(slack, channel, ts, parent_ts)
    return False


async def _is_in_history(slack: Slack, channel: str, ts: str, parent_ts: str | None) -> bool:
    """Returns whether the post exists. Slack leaves a "tombstone" for a deleted parent."""
    method, arguments = _history_call(parent_ts)
    channel = await slack.channel_of(channel)
    response = await slack.call(
        method, channel=channel, oldest=ts, latest=ts, inclusive=True, **arguments
    )
    return any(
        posted["ts"] == ts and posted.get("subtype") != "tombstone"
        for posted in response.get("messages") or []
    )


def _history_call(parent_ts: str | None) -> tuple[str, JsonObject]:
    """Returns the method and the arguments that list a thread or, without one, a channel."""
    if parent_ts:
        return "conversations.replies", {"ts": parent_ts}
    return "conversations.history", {}


async def find(slack: Slack, message: Message, parent_ts: str | None) -> list[tuple[str, str]]:
    """Returns the channel and the timestamp of each post of a message, found by its marker.

    It searches from the time of the last attempt to post. If Sayso may not read the history, it
    returns what it has found so far. If the thread is gone, it deletes replies that missed it.
    """
    me = await slack.identity()
    marker = _marker(message)
    channel = message.channel
    oldest = (message.tried_at or time.time()) - _CLOCK_SKEW_SECONDS
    method, arguments = _history_call(parent_ts)
    arguments |= {"oldest": f"{oldest:.6f}", "include_all_metadata": True}
    copies: list[tuple[str, str]] = []
    try:
        channel = await slack.channel_of(channel)
        async for posted in slack.pages(method, "messages", channel=channel, **arguments):
            if _is_ours(posted, me) and marker in _markers_of(posted):
                copies.append((channel, posted["ts"]))
    except SlackError as error:
        if parent_ts and error.code == "thread_not_found" and not message.ts:
            # Its parent was deleted, so any earlier attempt has posted it at the top level.
            for _, stray_ts in await find(slack, message, None):
                await _remove(slack, channel, stray_ts)
            return []
        is_unreadable = error.code == "missing_scope" or error.kind in ("message", "other")
        if not is_unreadable:
            raise
        # It is better to post a message twice than never.
        log.warning("history_unreadable", error=error.code, channel=channel)
    return copies


def _is_ours(posted: JsonObject, me: Identity) -> bool:
    if posted.get("user") == me.user:
        return True
    return bool(me.bot) and posted.get("bot_id") == me.bot


def _markers_of(posted: JsonObject) -> list[str | None]:
    block_ids = [block.get("block_id") for block in posted.get("blocks") or []]
    metadata = posted.get("metadata") or {}
    return [*block_ids, metadata.get("event_payload", {}).get("id")]


def link(me: Identity, channel: str, ts: str, parent_ts: str | None) -> str:
    """Returns the address at which Slack shows a post."""
    in_thread = f"?thread_ts={parent_ts}&cid={channel}" if parent_ts else ""
    return f"{me.url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}{in_thread}"


def _marker(message: Message) -> str:
    """Returns the id by which a post is found again, hashed since anyone can read metadata."""
    return fingerprint([message.id, message.replaces])


async def _call_with_fallbacks(
    slack: Slack, method: str, content: Content, marker: str | None = None, **arguments: Json
) -> Any:
    """Posts or updates. If Slack refuses the blocks, tries simpler ones, then the text alone."""
    arguments |= {"text": content.text, "parse": "none"}
    for blocks in (content.blocks, content.simpler):
        if not blocks:
            continue
        first, *rest = blocks
        try:
            # Slack may drop metadata, so the marker is a block's id as well.
            marked = first | {"block_id": marker} if marker else first
            return await slack.call(method, blocks=[marked, *rest], **arguments)
        except SlackError as error:
            if error.kind != "payload":
                raise
            log.warning(
                "blocks_refused",
                error=error.code,
                detail=error.detail,
                channel=arguments["channel"],
            )
    return await slack.call(method, blocks=[], **arguments)
