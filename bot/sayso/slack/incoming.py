"""Turns a Slack message that a person sent to the bot into plain text for the agent.

The text has the person's words, any messages that they forward, and any tables. Files are not read.
They are listed by name, so that the person can be told what the agent did not get.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sayso.domain.values import Json, JsonObject, clean, shorten
from sayso.slack.render.blocks import unescape

MAX_LENGTH = 100_000
"""The most characters that the agent is given of one message."""
_MOST_NAMED = 10
"""How many unread files and attachments are named. The rest are only counted."""
_MAX_DEPTH = 10
"""How deep the rich text in a table's cell is followed."""
_PREVIEW_KEYS = ("from_url", "original_url", "app_unfurl_url")
"""An attachment with one of these keys is Slack's preview of a link."""


@dataclass(frozen=True)
class Contents:
    """Holds the text that the agent gets, and the names of what it does not get."""

    text: str
    unread: list[str]


def read_message(event: JsonObject, me: str) -> Contents:
    """Returns what the agent is given of a message. `me` is the bot's own user id."""
    parts = [as_typed(event.get("text") or "", me), *_tables(event, me)]
    unread = _file_names(event)
    for attachment in _listed(event, "attachments"):
        if attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            text, left_out = _forward(attachment, me)
        elif any(attachment.get(key) for key in _PREVIEW_KEYS):
            continue  # Slack adds it for a link, which is in the text
        else:
            text = "\n\n".join(_tables(attachment, me))
            left_out = [] if text else ["an attachment"]
        parts.append(text)
        unread += left_out

    if len(unread) > _MOST_NAMED:
        unread = [*unread[:_MOST_NAMED], f"{len(unread) - _MOST_NAMED} more"]
    whole = clean("\n\n".join(filter(None, parts)))
    if len(whole) > MAX_LENGTH:
        unread.append(f"the text after the first {MAX_LENGTH:,} characters")
    return Contents(whole[:MAX_LENGTH], unread)


def as_typed(text: str, me: str) -> str:
    """Removes the bot's mention and Slack's markup: "<@BOT> see <#C1|ops>" becomes "see #ops"."""
    without_markup = re.sub(r"<([^<>]*)>", lambda markup: _plain(markup[1], me), text)
    return unescape(without_markup).strip()


def _plain(markup: str, me: str) -> str:
    """Returns the text for what Slack puts between < and >: a mention, a channel or a link."""
    target, _, label = markup.partition("|")
    if target == f"@{me}":
        return ""
    if target.startswith(("@", "#", "!")):
        sign = "#" if target.startswith("#") else "@"
        name = label.lstrip("@") or target[1:]
        return sign + name
    return _address(target, label)


def _address(url: str, label: str) -> str:
    """Returns a link's address, and not its label, which could hide where the link leads.

    If Slack made the link from something typed, such as example.com or a phone number, it returns
    what was typed.
    """
    if url == f"http://{label}":
        return label
    if url.startswith("tel:") and re.sub(r"\D", "", url) == re.sub(r"\D", "", label):
        return label
    return url.removeprefix("mailto:")


def _forward(attachment: JsonObject, me: str) -> tuple[str, list[str]]:
    """Returns a forwarded message, and the names of its parts that were not read.

    The message becomes a quotation, since its words are not the sender's own.
    """
    originals = [entry.get("message") for entry in _listed(attachment, "message_blocks")]
    holders = [attachment, *originals, *_listed(attachment, "attachments")]
    tables = [table for holder in holders for table in _tables(holder, me)]
    words = as_typed(attachment.get("text") or "", me)
    body = "\n\n".join(filter(None, [words, *tables]))
    unread = _file_names(attachment)
    if not body:
        return "", unread or ["a forwarded message"]
    author = attachment.get("author_name") or attachment.get("author_subname")
    heading = f"Forwarded message from {author}:" if author else "Forwarded message:"
    return "\n".join([heading, *(f"> {line}" for line in body.splitlines())]), unread


def _tables(holder: Json, me: str) -> Iterator[str]:
    """Yields each table among the blocks, with a line for each row."""
    for block in _listed(holder, "blocks"):
        if block.get("type") == "table":
            rows = [row for row in block.get("rows") or [] if isinstance(row, list)]
            yield "\n".join(_row(row, me) for row in rows)


def _row(cells: list[Json], me: str) -> str:
    texts = [" ".join(_cell_text(cell, me).splitlines()).replace("|", "\\|") for cell in cells]
    return f"| {' | '.join(texts)} |"


def _cell_text(node: Json, me: str, depth: int = 0) -> str:
    """Returns the text of a cell or of a part of its rich text. Slack escapes neither."""
    if depth > _MAX_DEPTH:
        return "…"
    match node:
        case {"type": "link", "url": str(url)}:
            return _address(url, node.get("text") or "")
        case {"type": "user", "user_id": str(user)}:
            return _plain(f"@{user}", me)
        case {"type": "usergroup", "usergroup_id": str(group)}:
            return f"@{group}"
        case {"type": "channel", "channel_id": str(channel)}:
            return f"#{channel}"
        case {"type": "emoji", "name": str(name)}:
            return f":{name}:"
        case {"type": "rich_text" | "rich_text_list", "elements": list(lines)}:
            return "\n".join(_cell_text(line, me, depth + 1) for line in lines)
        case {"elements": list(spans)}:
            return "".join(_cell_text(span, me, depth + 1) for span in spans)
        case {"text": str(text)}:
            return text
        case {"value": value}:
            return str(value)
    return ""


def _file_names(holder: JsonObject) -> list[str]:
    names = [file.get("name") or file.get("title") or "a file" for file in _listed(holder, "files")]
    return [clean(shorten(str(name), 80)) for name in names]


def _listed(holder: Json, key: str) -> list[JsonObject]:
    """Returns the objects that are listed under a key, and skips whatever has another shape."""
    items = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(items, list):
        return []
    return [item for item in items if isinstance(item, dict)]
