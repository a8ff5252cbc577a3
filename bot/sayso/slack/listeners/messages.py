"""Mentions and direct messages."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any

import structlog

from sayso.domain.values import clean
from sayso.errors import Unavailable
from sayso.service.chat import Chat, IncomingMessage
from sayso.slack.client import SlackError
from sayso.slack.listeners.request import LOOKUP_SECONDS, Services
from sayso.slack.render.blocks import unescape

EVENTS = ("app_mention", "message")
_OWN_WORDS = (None, "file_share", "thread_broadcast")  # other subtypes are edits, joins and so on

log = structlog.get_logger()


async def receive(services: Services, chat: Chat | None, event: Mapping[str, Any]) -> bool:
    """Returns False if the message could not be stored, so that Slack must send it again."""
    if not chat or not _is_to_us(event):
        return True
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            me = await services.slack.identity()
            is_member = await services.directory.is_member(event["user"])
        if event["user"] != me.user:
            where = (event["channel"], event["ts"], event.get("thread_ts") or event["ts"])
            said = IncomingMessage(
                event["user"], *where, as_typed(event.get("text") or "", me.user)
            )
            await asyncio.to_thread(chat.receive, said, is_member=is_member)
    except (SlackError, TimeoutError, Unavailable) as error:
        log.warning("message_not_taken", error=type(error).__name__, user=event["user"])
        return False
    return True


def as_typed(text: str, me: str) -> str:
    """Removes our own mention and Slack's markup. A link keeps its address, not its label."""

    def plain(markup: re.Match[str]) -> str:
        target, _, label = markup[1].partition("|")
        if target.startswith(("@", "#", "!")):
            return (
                ""
                if target == f"@{me}"
                else target[0].replace("!", "@") + (label.lstrip("@") or target[1:])
            )
        return target.removeprefix("mailto:")

    return unescape(re.sub(r"<([^<>]*)>", plain, clean(text))).strip()


def _is_to_us(event: Mapping[str, Any]) -> bool:
    is_addressed = event["type"] == "app_mention" or event.get("channel_type") == "im"
    is_new = event.get("subtype") in _OWN_WORDS and "edited" not in event
    return is_addressed and is_new and bool(event.get("user")) and not event.get("bot_id")
