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
    return response["channel"], response["ts"]


async def update(slack: Slack, channel: str, ts: str, content: Content) -> None:
    await _simplifying(
        slack, "chat.update", content, channel=await slack.channel_of(channel), ts=ts
    )


async def is_there(slack: Slack, channel: str, ts: str, parent_ts: str | None) -> bool:
    """Returns True if Slack's history has the post, and False if it has not or cannot be read."""
    method = "conversations.replies" if parent_ts else "conversations.history"
    where = {"oldest": ts, "latest": ts, "inclusive": True} | (
        {"ts": parent_ts} if parent_ts else {}
    )
    with suppress(SlackError):
        found = await slack.call(method, channel=await slack.channel_of(channel), **where)
        return any(
            each["ts"] == ts and each.get("subtype") != "tombstone"
            for each in found.get("messages") or []
        )
    return False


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
