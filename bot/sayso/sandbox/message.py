"""Defines a message in the sandbox, the local stand-in for Slack.

A message checks what the bot posts as Slack's Web API would. It also says what a reader would see
and who would be notified, for the sandbox's page and for the tests.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from . import reading
from .blockkit import accept_blocks
from .errors import ApiError
from .json_values import Json, JsonObject, is_false, is_true, without_none
from .mrkdwn import Parser
from .validators import length
from .workspace import APP, BOT, BOT_USER, TEAM

# Slack cuts a posted message's text to the first length, and refuses an update over the second.
MAX_POSTED_TEXT = 40_000
MAX_UPDATED_TEXT = 4_000


@dataclass(frozen=True)
class Message:
    """A message is one version of a post. An edit or a deletion stores a new version."""

    channel: str
    ts: str
    """This timestamp is also the message's id, as in Slack."""
    thread_ts: str | None = None
    broadcast: bool = False
    """It is a reply that was also sent to the channel."""
    only_for: str | None = None
    """Holds the id of the one user who sees it, if it is ephemeral."""
    text: str = ""
    blocks: list[JsonObject] = field(default_factory=list)
    metadata: JsonObject | None = None
    # These three are Slack's arguments of the same names, which say how `text` is formatted.
    parse: str | None = None
    link_names: bool = False
    mrkdwn: bool = True
    unfurl: bool = True
    """Is True if Slack would fetch the message's links to show previews of them."""
    edited: bool = False
    deleted: bool = False
    user: str = BOT_USER

    def with_content(self, args: JsonObject) -> Self:
        """Returns the message with the text, blocks and metadata in a Web API call's arguments."""
        text = args.get("text") or ""
        blocks = accept_blocks(args.get("blocks") or [])
        if not isinstance(text, str):
            raise ApiError("invalid_arguments", "[ERROR] must be a string [json-pointer:/text]")
        if not text and not blocks:
            raise ApiError("no_text")
        return replace(
            self,
            text=text[:MAX_POSTED_TEXT],
            blocks=blocks,
            metadata=_accept_metadata(args["metadata"]) if "metadata" in args else self.metadata,
            parse=args.get("parse"),
            link_names=is_true(args.get("link_names")),
        )

    def posted(self, args: JsonObject) -> Self:
        """Returns the message as chat.postMessage leaves it."""
        return replace(
            self.with_content(args),
            mrkdwn=not is_false(args.get("mrkdwn")),
            unfurl=not (is_false(args.get("unfurl_links")) and is_false(args.get("unfurl_media"))),
        )

    def updated(self, args: JsonObject) -> Self:
        """Returns the message as chat.update leaves it: text without blocks removes the blocks."""
        new = self.with_content(args)
        if length(new.text) > MAX_UPDATED_TEXT:
            raise ApiError("msg_too_long")
        # Slack does not let an update replace rich text with blocks of other kinds.
        if new.blocks and _has_rich_text(self) and not _has_rich_text(new):
            raise ApiError("block_mismatch")
        return replace(new, edited=True)

    @cached_property
    def shown(self) -> list[JsonObject]:
        """Returns the blocks as they are displayed, or the text as a block if there are none."""
        return reading.drawn(self.blocks) or [self._shown_text]

    @cached_property
    def words(self) -> str:
        """Returns the text that a reader sees, with a line for each paragraph."""
        return reading.words(self.shown)

    @property
    def pings(self) -> list[str]:
        """Returns the user ids, group ids, "here", "channel" or "everyone" that it mentions."""
        # Blocks hide the top-level text, but it still notifies, and its links still unfurl.
        return reading.pings([self.shown, self._shown_text])

    @property
    def links(self) -> list[str]:
        return reading.links([self.shown, self._shown_text])

    @property
    def unfurls(self) -> list[str]:
        """Returns the links that Slack would fetch for a preview."""
        return [link for link in self.links if self.unfurl and link.startswith("http")]

    @cached_property
    def _shown_text(self) -> JsonObject:
        parser = Parser(
            bare_links=self.parse != "none",
            bare_names=self.link_names or self.parse == "full",
            styles=self.mrkdwn,
        )
        return {"type": "rich_text", "elements": parser.parse(self.text)}

    def to_wire(self, *, all_metadata: bool = True) -> JsonObject:
        """Returns the message as Slack's API and events give it."""
        metadata = self.metadata
        if metadata and not all_metadata:
            metadata = {"event_type": metadata["event_type"]}
        return without_none(
            type="message",
            subtype="thread_broadcast" if self.broadcast else None,
            ts=self.ts,
            thread_ts=self.thread_ts,
            user=self.user,
            bot_id=BOT if self.user == BOT_USER else None,
            app_id=APP if self.user == BOT_USER else None,
            team=TEAM,
            text=self.text,
            blocks=self.blocks or None,
            metadata=metadata,
        )


def _has_rich_text(message: Message) -> bool:
    return any(block["type"] == "rich_text" for block in message.blocks)


def _accept_metadata(metadata: Json) -> JsonObject | None:
    if not isinstance(metadata, dict):
        raise ApiError("invalid_metadata_format")
    if not metadata:
        return None
    kind = metadata.get("event_type")
    payload = metadata.get("event_payload")
    if not isinstance(kind, str) or not isinstance(payload, dict):
        raise ApiError("invalid_metadata_schema")
    # If the event type has other characters, Slack still posts the message, but drops its metadata.
    return metadata if re.fullmatch(r"[A-Za-z0-9_-]+", kind) else None
