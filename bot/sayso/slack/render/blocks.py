"""Block Kit's parts. Slack's limits and escaping live here, and nowhere else.

Other people's words go only into `plain` and `span`, which Slack shows literally. `markup` is for
our own words, ids and dates.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sayso.domain.rules import EVERYONE, is_direct, is_user
from sayso.domain.values import on_one_line, utf16_length
from sayso.slack.render.text import visible

Block = dict[str, Any]

TEXT_LIMIT = 3000
MAX_MENTIONS = 10
TABLE_ROWS = 100
TABLE_COLUMNS = 20
_LONGEST_UNWRAPPED_CELL = 20
BUTTONS_A_ROW = 5
"""Slack's web client folds the rest of a longer row into a menu."""


@dataclass(frozen=True)
class Content:
    text: str
    """The escaped text that notifications show, and all that is left if the blocks are refused."""
    blocks: list[Block]
    simpler: Sequence[Block] = ()
    """The blocks to try if Slack refuses the others."""
    broadcast: bool = False
    """Whether a reply shows in the channel too."""


def clip(text: str, limit: int) -> str:
    text = visible(text)
    return text if utf16_length(text) <= limit else _head(text, limit - 1) + "…"


def one_line(text: str, limit: int) -> str:
    return clip(on_one_line(visible(text[: 100 * limit])), limit)


def pieces(text: str) -> Iterator[str]:
    """Yields all of the text, in parts that each fit a text object."""
    text, at = visible(text), 0
    while at < len(text):
        piece = _head(text[at : at + TEXT_LIMIT], TEXT_LIMIT)
        if at + len(piece) < len(text) and (end := piece.rfind("\n")) > TEXT_LIMIT // 2:
            piece = piece[: end + 1]
        yield piece
        at += len(piece)


def _head(text: str, limit: int) -> str:
    return text[:limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")


def escape(text: str, limit: int = 300) -> str:
    return clip(text, limit).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def plain(text: str, limit: int = TEXT_LIMIT) -> Block:
    # Slack decodes these three entities even in plain text.
    shown = clip(re.sub("&(?=amp;|lt;|gt;)", "&amp;", text), limit)
    return {"type": "plain_text", "text": shown if shown.strip() else "(empty)", "emoji": False}


def markup(text: str) -> Block:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(text: Block, accessory: Block | None = None) -> Block:
    # Without `expand`, Slack may fold a section behind "see more".
    block = {"type": "section", "text": text, "expand": True}
    return block | ({"accessory": accessory} if accessory else {})


def context(*elements: Block) -> Block:
    return {"type": "context", "elements": list(elements)}


def divider() -> Block:
    return {"type": "divider"}


def actions(buttons: list[Block]) -> list[Block]:
    """Returns as many rows as the buttons need, which may be none."""
    starts = range(0, len(buttons), BUTTONS_A_ROW)
    return [{"type": "actions", "elements": buttons[at : at + BUTTONS_A_ROW]} for at in starts]


def button(label: str, action_id: str, value: dict[str, Any], style: str | None = None) -> Block:
    made = {"type": "button", "text": plain(label, 75), "action_id": action_id}
    return made | {"value": pack(value)} | ({"style": style} if style else {})


def confirmed(made: Block, title: str, text: str, yes: str) -> Block:
    """Returns the button with a dialog, which Slack shows before it sends the click."""
    dialog = {"title": plain(title, 100), "text": plain(text, 300)}
    return made | {"confirm": dialog | {"confirm": plain(yes, 30), "deny": plain("Cancel")}}


def show_all(**about: str) -> Block:
    return button("Show all", "show_all", {**about, "page": 0})


def pack(value: dict[str, Any]) -> str:
    """Returns a button's value. Posted buttons outlive releases, so no key may be renamed."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def span(text: str, *styles: str) -> Block:
    style = {"style": dict.fromkeys(styles, True)} if styles else {}
    return {"type": "text", "text": visible(text) or " "} | style


def paragraph(*spans: Block, kind: str = "section") -> Block:
    return {"type": f"rich_text_{kind}", "elements": list(spans)}


def rich_text(paragraphs: list[Block]) -> Block:
    return {"type": "rich_text", "elements": paragraphs}


def table(rows: list[list[str]], alignments: list[str]) -> Block:
    cells = [[{"type": "raw_text", "text": cell or " "} for cell in row] for row in rows]
    columns = [
        {"align": alignment, "is_wrapped": max(map(len, column)) > _LONGEST_UNWRAPPED_CELL}
        for alignment, column in zip(alignments, zip(*rows, strict=True), strict=True)
    ]
    return {"type": "table", "rows": cells, "column_settings": columns}


def modal(title: str, blocks: list[Block], **more: Any) -> Block:
    closing = plain("Cancel" if "submit" in more else "Close")
    return {"type": "modal", "title": plain(title, 24), "close": closing, "blocks": blocks} | more


def text_box(*, multiline: bool = True) -> Block:
    return {"type": "plain_text_input", "multiline": multiline}


def field(
    block_id: str, label: str, element: Block, hint: str = "", *, optional: bool = False
) -> Block:
    block: Block = {"type": "input", "block_id": block_id, "label": plain(label, 200)}
    block |= {"element": element | {"action_id": "value"}, "optional": optional}
    return block | ({"hint": plain(hint, 300)} if hint else {})


def mention(approver: str) -> str:
    if approver == EVERYONE:
        return "any member of the card's channel"
    return f"<@{approver}>" if is_user(approver) else f"<!subteam^{approver}>"


def place(channel: str) -> str:
    return "a direct message" if is_direct(channel) else f"<#{channel}>"


def mentions(approvers: Iterable[str], joined_by: str = "or", most: int = MAX_MENTIONS) -> str:
    names = [mention(each) for each in approvers]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} others"]
    *first, last = names or ["nobody"]
    return f"{', '.join(first)} {joined_by} {last}" if first else last


def mentions_to_notify(approvers: Iterable[str]) -> str:
    """Returns what ends a message's text, so that the people and groups it names are notified."""
    named = [each for each in approvers if each != EVERYONE]
    return f" ({mentions(named, most=50)})" if named else ""


def when(moment: datetime) -> str:
    """Returns markup that shows the time in each reader's own zone."""
    fallback = f"{moment:%Y-%m-%d %H:%M} UTC"
    return f"<!date^{int(moment.timestamp())}^{{date_short_pretty}} at {{time}}|{fallback}>"


def link(url: str, label: str) -> str:
    return f"<{escape(url, 500)}|{label}>"
