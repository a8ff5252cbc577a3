"""Builds the parts of Block Kit, Slack's JSON for messages, within Slack's limits on length.

Other people's words go only into `plain` and `span`, which Slack shows literally, or through
`escape`. `markup` is for our own words, ids and dates, since Slack reads mentions and links in it.
`visible` replaces invisible characters with marks such as ⟨U+200B⟩. The numbers passed to `plain`
are lengths in characters, within what Slack allows for each field.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sayso.domain.rules import EVERYONE, is_direct, is_user
from sayso.domain.values import Json, JsonObject, on_one_line, utf16_length
from sayso.slack.render.text import visible

Block = JsonObject

TEXT_LIMIT = 3000
"""Slack's limit on the length of a text object."""
MAX_MENTIONS = 10
TABLE_ROWS = 100
TABLE_COLUMNS = 20
"""With `TABLE_ROWS`, Slack's limit on the size of a table."""
_LONGEST_UNWRAPPED_CELL = 20
BUTTONS_A_ROW = 5
"""Slack's web client folds the rest of a longer row into a menu."""


@dataclass(frozen=True)
class Content:
    """What a message shows."""

    text: str
    """The escaped text that notifications show, and all that is left if the blocks are refused."""
    blocks: list[Block]
    simpler: Sequence[Block] = ()
    """The blocks to try if Slack refuses the others."""
    broadcast: bool = False
    """Whether a reply shows in the channel too."""

    @property
    def fingerprint(self) -> str:
        """Returns a hash of what is shown. It is stored, so no release may change it."""
        return hashlib.sha256(json.dumps([self.text, self.blocks]).encode()).hexdigest()


def clip(text: str, limit: int) -> str:
    """Marks invisible characters, and cuts the text to `limit` UTF-16 units, as Slack counts."""
    text = visible(text)
    return text if utf16_length(text) <= limit else _head(text, limit - 1) + "…"


def one_line(text: str, limit: int) -> str:
    """Like `clip`, but first collapses blanks and replaces each line break with ↵."""
    start = text[: 100 * limit]  # enough to fill the limit, even after blanks are collapsed
    return clip(on_one_line(visible(start)), limit)


def pieces(text: str) -> Iterator[str]:
    """Yields all of the text, in parts that each fit a text object."""
    text = visible(text)
    start = 0
    while start < len(text):
        piece = _head(text[start : start + TEXT_LIMIT], TEXT_LIMIT)
        is_last = start + len(piece) == len(text)
        line_break = piece.rfind("\n")
        if not is_last and line_break > TEXT_LIMIT // 2:
            piece = piece[: line_break + 1]
        yield piece
        start += len(piece)


def _head(text: str, limit: int) -> str:
    """Returns the first `limit` UTF-16 units, without half of a character at the end."""
    encoded = text[:limit].encode("utf-16-le")
    return encoded[: 2 * limit].decode("utf-16-le", "ignore")


def escape(text: str, limit: int = 300) -> str:
    """Cuts someone else's text and makes it safe for markup, where it cannot mention or link."""
    return clip(text, limit).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def plain(text: str, limit: int = TEXT_LIMIT) -> Block:
    # Slack decodes &amp;, &lt; and &gt; even in plain text, so their ampersands are escaped.
    shown = clip(re.sub("&(?=amp;|lt;|gt;)", "&amp;", text), limit)
    return {"type": "plain_text", "text": shown if shown.strip() else "(empty)", "emoji": False}


def markup(text: str) -> Block:
    """Returns text in Slack's markup. `verbatim` stops Slack from linking names by itself."""
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(text: Block, accessory: Block | None = None) -> Block:
    # Without `expand`, Slack may fold a section behind "see more".
    block = {"type": "section", "text": text, "expand": True}
    if accessory:
        block["accessory"] = accessory
    return block


def context(*elements: Block) -> Block:
    return {"type": "context", "elements": list(elements)}


def divider() -> Block:
    return {"type": "divider"}


def actions(buttons: list[Block]) -> list[Block]:
    """Returns as many rows as the buttons need, which may be none."""
    starts = range(0, len(buttons), BUTTONS_A_ROW)
    rows = [buttons[start : start + BUTTONS_A_ROW] for start in starts]
    return [{"type": "actions", "elements": row} for row in rows]


def button(label: str, action_id: str, value: JsonObject, style: str | None = None) -> Block:
    element = {
        "type": "button",
        "text": plain(label, 75),
        "action_id": action_id,
        "value": pack(value),
    }
    if style:
        element["style"] = style
    return element


def confirmed(unconfirmed: Block, title: str, text: str, yes: str) -> Block:
    """Returns a button with a dialog, which Slack shows before it sends the click."""
    dialog = {
        "title": plain(title, 100),
        "text": plain(text, 300),
        "confirm": plain(yes, 30),
        "deny": plain("Cancel"),
    }
    return unconfirmed | {"confirm": dialog}


def show_all(**about: str) -> Block:
    return button("Show all", "show_all", {**about, "page": 0})


def pack(value: JsonObject) -> str:
    """Returns a button's value. Posted buttons outlive releases, so no key may be renamed."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def span(text: str, *styles: str) -> Block:
    """Returns a piece of rich text, which Slack shows literally, in styles such as "bold"."""
    element: Block = {"type": "text", "text": visible(text) or " "}
    if styles:
        element["style"] = dict.fromkeys(styles, True)
    return element


def paragraph(*spans: Block, kind: str = "section") -> Block:
    return {"type": f"rich_text_{kind}", "elements": list(spans)}


def rich_text(paragraphs: list[Block]) -> Block:
    return {"type": "rich_text", "elements": paragraphs}


def table(rows: list[list[str]], alignments: list[str]) -> Block:
    cells = [[{"type": "raw_text", "text": cell or " "} for cell in row] for row in rows]
    settings = []
    for alignment, column in zip(alignments, zip(*rows, strict=True), strict=True):
        is_wrapped = any(len(cell) > _LONGEST_UNWRAPPED_CELL for cell in column)
        settings.append({"align": alignment, "is_wrapped": is_wrapped})
    return {"type": "table", "rows": cells, "column_settings": settings}


def modal(title: str, blocks: list[Block], **options: Json) -> Block:
    close = plain("Cancel" if "submit" in options else "Close")
    return {"type": "modal", "title": plain(title, 24), "close": close, "blocks": blocks, **options}


def text_box(*, multiline: bool = True) -> Block:
    return {"type": "plain_text_input", "multiline": multiline}


def field(
    block_id: str, label: str, element: Block, hint: str = "", *, optional: bool = False
) -> Block:
    """Returns a form's input, whose value comes back under `block_id` when it is submitted."""
    block: Block = {
        "type": "input",
        "block_id": block_id,
        "label": plain(label, 200),
        "element": element | {"action_id": "value"},
        "optional": optional,
    }
    if hint:
        block["hint"] = plain(hint, 300)
    return block


def mention(approver: str) -> str:
    if approver == EVERYONE:
        return "any member of the card's channel"
    return f"<@{approver}>" if is_user(approver) else f"<!subteam^{approver}>"


def place(channel: str) -> str:
    return "a direct message" if is_direct(channel) else f"<#{channel}>"


def mentions(approvers: Iterable[str], joined_by: str = "or", most: int = MAX_MENTIONS) -> str:
    """Returns markup such as "A, B or C". Past `most` names, the last one counts the others."""
    names = [mention(approver) for approver in approvers]
    if len(names) > most:
        listed = names[: most - 1]
        names = [*listed, f"{len(names) - len(listed)} others"]
    *first, last = names or ["nobody"]
    return f"{', '.join(first)} {joined_by} {last}" if first else last


def mentions_to_notify(approvers: Iterable[str]) -> str:
    """Returns what ends a message's text, so that the people and groups it names are notified."""
    named = [approver for approver in approvers if approver != EVERYONE]
    return f" ({mentions(named, most=50)})" if named else ""


def when(moment: datetime) -> str:
    """Returns markup that shows the time in each reader's own zone."""
    fallback = f"{moment:%Y-%m-%d %H:%M} UTC"
    return f"<!date^{int(moment.timestamp())}^{{date_short_pretty}} at {{time}}|{fallback}>"


def link(url: str, label: str) -> str:
    return f"<{escape(url, 500)}|{label}>"
