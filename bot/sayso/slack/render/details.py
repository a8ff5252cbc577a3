"""The body of a card: what is asked and why, cut to fit, and the same again in full."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from sayso.domain.gate import Gate
from sayso.domain.values import to_text
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block

# Slack refuses a message at an undocumented size, reported from about 11,000 characters.
_QUESTION, _RATIONALE, _ARGUMENTS, _CONTEXT, _ALTERNATIVES, _LINKS = 500, 900, 2000, 2200, 500, 1200
_ROWS, _LABEL, _INLINE = 15, 60, 72
_PIECES_A_PAGE = 12  # a view may have 250 kB, and JSON can take six bytes for a character


class Body:
    """This holds a card's `blocks`, and the names of the parts that were `shortened` in them."""

    def __init__(self, gate: Gate) -> None:
        self.shortened: list[str] = []
        question = gate.question
        paragraphs: list[Block] = []
        fits_header = b.length(question.text) <= 150 and "\n" not in question.text
        if not fits_header:
            paragraphs += [
                b.paragraph(b.span(self._cut(question.text, _QUESTION, "question"), "bold"))
            ]
        if question.rationale.strip():
            paragraphs += [
                b.paragraph(b.span(self._cut(question.rationale, _RATIONALE, "rationale")))
            ]
        context = self._rows(_texts(question.context), _CONTEXT, "context")
        groups = [paragraphs, context + self._links(question.links)]
        # The question and its rationale still speak of the old values, so an edit goes above them.
        groups.insert(0 if gate.edits else 2, self._action(gate))
        groups.append(self._alternatives(question.alternatives))
        # Slack will not let an update take a message's rich text away, so every card has some.
        groups = [group for group in groups if group] or [
            [b.paragraph(b.span("No details given.", "italic"))]
        ]
        self.blocks = [b.header(question.text)] * fits_header + list(map(b.rich_text, groups))

    def _cut(self, text: str, limit: int, part: str) -> str:
        if b.length(b.visible(text)) > limit:
            self._note(part)
        return b.clip(text, limit)

    def _note(self, part: str) -> None:
        if part not in self.shortened:
            self.shortened.append(part)

    def _action(self, gate: Gate) -> list[Block]:
        name, args = gate.question.action, arguments(gate)
        if not name and not args:
            return []
        label = "✏️ Action, as edited: " if gate.edits else "Action: "
        title = [b.span(label, "bold"), b.span(self._cut(name or "", 100, "action"), "code")]
        heading = b.paragraph(*title) if name else b.paragraph(b.span("Values", "bold"))
        if gate.question.form and not name:
            heading = b.paragraph(b.span("Given" if gate.revision else "Proposed", "bold"))
        return [heading, *self._rows(args, _ARGUMENTS, "arguments")]

    def _rows(self, rows: dict[str, str], budget: int, part: str) -> list[Block]:
        if len(rows) > _ROWS:
            self._note(part)
        shown = list(rows.items())[:_ROWS]
        limit = _fair_share([b.length(text) for _, text in shown], budget)
        paragraphs = []
        for label, text in shown:
            name = b.span(self._cut(" ".join(label.split()), _LABEL, part) + ": ", "bold")
            value = b.span(self._cut(text, limit, part))
            if "\n" in text or len(text) > _INLINE:  # set apart, so it cannot pose as more rows
                paragraphs += [b.paragraph(name), b.paragraph(value, kind="quote")]
            else:
                paragraphs += [b.paragraph(name, value)]
        return paragraphs

    def _links(self, links: dict[str, str]) -> list[Block]:
        paragraphs: list[Block] = []
        room = _LINKS
        for label, url in links.items():
            name, host = b.one_line(label, _LABEL) or "Link", f" ({urlsplit(url).hostname})"
            if (room := room - b.length(name + host + url)) < 0 or len(paragraphs) == _ROWS:
                self._note("links")
                break
            paragraphs += [b.paragraph({"type": "link", "url": url, "text": name}, b.span(host))]
        return paragraphs

    def _alternatives(self, alternatives: list[str]) -> list[Block]:
        if not alternatives:
            return []
        if len(alternatives) > 5:
            self._note("alternatives")
        limit = _fair_share(list(map(b.length, alternatives[:5])), _ALTERNATIVES)
        items = [
            b.paragraph(b.span(self._cut(each, limit, "alternatives"))) for each in alternatives[:5]
        ]
        bullets = {"type": "rich_text_list", "style": "bullet", "elements": items}
        return [b.paragraph(b.span("Alternatives", "bold")), bullets]


def arguments(gate: Gate) -> dict[str, str]:
    """Returns the arguments as text. Edits come first, new value before old, so no cut hides
    one."""
    shown, original = _texts(gate.args), _texts(gate.question.args)
    edited = {
        name: shown[name] + (f"  (edited; was {original[name]})" if name in original else "")
        for name in gate.edits
    }
    defaults = {f"{name} (default)": text for name, text in _texts(gate.question.defaults).items()}
    return edited | {name: text for name, text in shown.items() if name not in edited} | defaults


def in_full(gate: Gate, page: int) -> Block:
    """Returns a modal with nothing left out, and the arguments first."""
    parts = list(_all_pieces(gate))
    pages = [parts[at : at + _PIECES_A_PAGE] for at in range(0, len(parts), _PIECES_A_PAGE)]
    page = min(page, len(pages) - 1)
    turns = [("Previous", "show_earlier", page - 1), ("Next", "show_later", page + 1)]
    buttons = [
        b.button(label, action_id, {"gate": gate.id, "page": to})
        for label, action_id, to in turns
        if 0 <= to < len(pages)
    ]
    blocks = [block for part in pages[page] for block in part]
    footer = [b.context(b.plain(f"Page {page + 1} of {len(pages)}"))] if buttons else []
    return b.modal("In full", blocks + footer + b.actions(buttons))


def _all_pieces(gate: Gate) -> Iterator[list[Block]]:
    question = gate.question
    rows = [
        ("Question", question.text),
        *([("Action", question.action)] if question.action else []),
        *((f"Argument: {name}", text) for name, text in arguments(gate).items()),
        *([("Rationale", question.rationale)] if question.rationale else []),
        *_texts(question.context).items(),
        *question.links.items(),
        *(("Alternative", each) for each in question.alternatives),
    ]
    for label, text in rows:
        for number, piece in enumerate([*b.pieces(label), *b.pieces(text or " ")]):
            kind = b.context if number == 0 else b.section
            yield [kind(b.plain(piece))]


def _texts(values: dict[str, Any]) -> dict[str, str]:
    def text(value: Any) -> str:
        if isinstance(value, str) and not value.strip():
            return json.dumps(value)  # or it would look as if it were missing
        compact = to_text(value)
        return compact if len(compact) <= _INLINE else to_text(value, indent=2)

    return {label: text(value) for label, value in values.items()}


def _fair_share(lengths: list[int], budget: int) -> int:
    """Returns the longest that a value may be, so that short ones stay whole and all fit the
    budget."""
    for done, length in enumerate(sorted(lengths)):
        if length > (share := budget // (len(lengths) - done)):
            return share
        budget -= length
    return max(lengths, default=0)
