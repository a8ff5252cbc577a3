"""Posting, updating and finding one message."""

import time
from contextlib import suppress
from typing import Any

import structlog

from sayso.domain.message import Message
from sayso.domain.values import fingerprint
from sayso.slack.client import Identity, Slack, SlackError
from sayso.slack.render.blocks import Content

_CLOCK_SKEW = 60

log = structlog.get_logger()


async def post(
    slack: Slack, message: Message, content: Content, parent_ts: str | None
) -> tuple[str, str]:
    """Posts a message, and returns its channel and its timestamp."""
    response = await _simplifying(
        slack,
        "chat.postMessage",
        content,
        marker=_marker(message),
        channel=await slack.channel_of(message.channel) if parent_ts else message.channel,
        thread_ts=parent_ts,
        reply_broadcast=(content.broadcast and bool(parent_ts)) or None,
        metadata={"event_type": "sayso_message", "event_payload": {"id": _marker(message)}},
        mrkdwn=False,
        # Unfurling makes Slack fetch a URL that a model wrote, which can carry data out.
        unfurl_links=False,
        unfurl_media=False,
    )
    channel, ts = response["channel"], response["ts"]
    if parent_ts and await _missed_its_thread(slack, response, parent_ts):
        await _remove(slack, channel, ts)
        raise SlackError("chat.postMessage", "thread_not_found")
    return channel, ts


async def _missed_its_thread(slack: Slack, response: Any, parent_ts: str) -> bool:
    """Slack answers ok to a reply whose parent was deleted, and posts it at the top level."""
    posted = response.get("message") or {}
    if posted.get("thread_ts"):
        return False
    try:
        return not await _is_in_history(slack, response["channel"], parent_ts, None)
    except SlackError:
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
    await _simplifying(
        slack, "chat.update", content, channel=await slack.channel_of(channel), ts=ts
    )


async def is_there(slack: Slack, channel: str, ts: str, parent_ts: str | None) -> bool:
    """Returns True if Slack's history has the post, and False if it has not or cannot be read."""
    with suppress(SlackError):
        return await _is_in_history(slack, channel, ts, parent_ts)
    return False


async def _is_in_history(slack: Slack, channel: str, ts: str, parent_ts: str | None) -> bool:
    method = "conversations.replies" if parent_ts else "conversations.history"
    where = {"oldest": ts, "latest": ts, "inclusive": True} | (
        {"ts": parent_ts} if parent_ts else {}
    )
    found = await slack.call(method, channel=await slack.channel_of(channel), **where)
    return any(
        posted["ts"] == ts and posted.get("subtype") != "tombstone"
        for posted in found.get("messages") or []
    )


async def find(slack: Slack, message: Message, parent_ts: str | None) -> list[tuple[str, str]]:
    """Returns the channel and timestamp of each post of a message. Slack has no idempotency key."""
    found: list[tuple[str, str]] = []
    me, marker, channel = await slack.identity(), _marker(message), message.channel
    where: dict[str, Any] = {"oldest": f"{(message.tried_at or time.time()) - _CLOCK_SKEW:.6f}"}
    where |= {"include_all_metadata": True} | ({"ts": parent_ts} if parent_ts else {})
    method = "conversations.replies" if parent_ts else "conversations.history"
    try:
        channel = await slack.channel_of(channel)
        async for each in slack.pages(method, "messages", channel=channel, **where):
            ours = each.get("user") == me.user or (me.bot and each.get("bot_id") == me.bot)
            marks = [block.get("block_id") for block in each.get("blocks") or []]
            marks += [(each.get("metadata") or {}).get("event_payload", {}).get("id")]
            if ours and marker in marks:
                found.append((channel, each["ts"]))
    except SlackError as error:
        if parent_ts and error.code == "thread_not_found" and not message.ts:
            for _, stray_ts in await find(slack, message, None):
                await _remove(slack, channel, stray_ts)
            return []
        blind = error.code == "missing_scope" or error.kind in ("message", "other")
        if not blind:
            raise
        log.warning("history_unreadable", error=error.code, channel=channel)  # twice beats never
    return found


def link(me: Identity, channel: str, ts: str, parent_ts: str | None) -> str:
    in_thread = f"?thread_ts={parent_ts}&cid={channel}" if parent_ts else ""
    return f"{me.url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}{in_thread}"


def _marker(message: Message) -> str:
    """Returns the id by which a post is found again, hashed since anyone can read metadata."""
    return fingerprint([message.id, message.replaces])


async def _simplifying(
    slack: Slack, method: str, content: Content, marker: str | None = None, **arguments: Any
) -> Any:
    """If Slack refuses the blocks, tries simpler ones, and then the text alone."""
    arguments |= {"text": content.text, "parse": "none"}
    for first, *rest in filter(None, [content.blocks, content.simpler]):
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
