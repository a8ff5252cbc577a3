"""Passes mentions of the bot, and direct messages to it, to the graph that people can chat with."""

import asyncio
from contextlib import suppress

import structlog

from sayso.domain.bodies import ChatNotice
from sayso.domain.rules import is_direct
from sayso.domain.values import JsonObject
from sayso.errors import Unavailable
from sayso.service.chat import Chat, IncomingMessage
from sayso.slack.client import SlackError
from sayso.slack.incoming import read_message
from sayso.slack.listeners.request import LOOKUP_SECONDS, Services
from sayso.slack.render import conversation

EVENTS = ("app_mention", "message")
_OWN_WORDS = (None, "file_share", "thread_broadcast")  # other subtypes are edits, joins and so on
_SLACKBOT = "USLACKBOT"  # it has no `bot_id`, and users.info calls it a person
_REFUSAL_SECONDS = 0.7
"""The time allowed for a private refusal. With the look-ups, it is within Slack's 3 seconds."""

log = structlog.get_logger()


async def receive(services: Services, chat: Chat | None, envelope: JsonObject) -> bool:
    """Stores a person's message for the chat's graph, or ignores or refuses it.

    `envelope` is Slack's whole request, and `chat` is None if chat is off. Returns False only if
    Slack or the database failed, so that Slack must send the message again.
    """
    event = envelope["event"]
    if not chat or not _is_to_us(event):
        return True
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            me = await services.slack.identity()
            is_member = await services.directory.is_member(event["user"])
            is_barred = not chat.in_shared_channels and await _is_shared(services, envelope)
        if event["user"] == me.user:
            return True
        said = _incoming(event, me.user)
        if not is_barred:
            await asyncio.to_thread(chat.receive, said, is_member=is_member)
        elif is_member and await asyncio.to_thread(chat.refuse_in_shared_channel, said):
            await _tell_sender_alone(services, said)
    except (SlackError, TimeoutError, Unavailable) as error:
        log.warning("message_not_taken", error=type(error).__name__, user=event["user"])
        return False
    return True


def _is_to_us(event: JsonObject) -> bool:
    """Returns whether this is a person's new message that mentions the bot or is sent to it."""
    is_addressed = event["type"] == "app_mention" or event.get("channel_type") == "im"
    is_new = event.get("subtype") in _OWN_WORDS and "edited" not in event
    is_person = event.get("user") not in (None, "", _SLACKBOT) and not event.get("bot_id")
    return is_addressed and is_new and is_person


def _incoming(event: JsonObject, me: str) -> IncomingMessage:
    contents = read_message(event, me)
    return IncomingMessage(
        user=event["user"],
        channel=event["channel"],
        ts=event["ts"],
        thread_ts=event.get("thread_ts") or event["ts"],
        text=contents.text,
        unread=contents.unread,
    )


async def _is_shared(services: Services, envelope: JsonObject) -> bool:
    """Returns whether the message's channel is shared with another organisation."""
    if "is_ext_shared_channel" in envelope:
        return bool(envelope["is_ext_shared_channel"])
    channel = envelope["event"]["channel"]
    return not is_direct(channel) and await services.directory.is_shared(channel)


async def _tell_sender_alone(services: Services, said: IncomingMessage) -> None:
    """Refuses in private, since the other organisation would read a reply in the thread."""
    with suppress(SlackError, TimeoutError):
        async with asyncio.timeout(_REFUSAL_SECONDS):
            await services.slack.call(
                "chat.postEphemeral",
                channel=said.channel,
                user=said.user,
                # Slack would not show it in a thread that has no replies yet.
                thread_ts=said.thread_ts if said.thread_ts != said.ts else None,
                text=conversation.notice(ChatNotice("shared_channel")).text,
            )
