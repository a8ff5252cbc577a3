"""Draws the view behind Show all, and splits any modal that is too long into pages."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.values import JsonObject
from sayso.slack.render import blocks as b
from sayso.slack.render import details
from sayso.slack.render.blocks import Block
from sayso.slack.render.rows import Row
from sayso.slack.render.text import visible

# A view may have 100 blocks and 250 kB, and a form needs half of each for its fields.
_BLOCKS_A_PAGE = 25
_BYTES_A_PAGE = 100_000
_PARAGRAPHS_A_BLOCK = 50
_BYTES_A_BLOCK = 4000
"""Paragraphs share a block up to this size of JSON. A larger paragraph gets its own block."""


def paged(
    rows: Iterable[Row], page: int, prefix: str, about: JsonObject
) -> tuple[list[Block], bool]:
    """Returns the blocks of one page of the rows, and whether it is the last page.

    Pages count from 0. The buttons Previous and Next get the ids `{prefix}_earlier` and
    `{prefix}_later`, and carry `about` with the number of the page that they open.
    """
    pages = _grouped(whole(rows), _BYTES_A_PAGE, _BLOCKS_A_PAGE)
    page = min(page, len(pages) - 1)
    targets = [("Previous", "earlier", page - 1), ("Next", "later", page + 1)]
    buttons = [
        b.button(label, f"{prefix}_{direction}", about | {"page": target})
        for label, direction, target in targets
        if 0 <= target < len(pages)
    ]
    blocks = pages[page] if pages else []
    if buttons:
        blocks.append(b.context(b.plain(f"Page {page + 1} of {len(pages)}")))
        blocks += b.actions(buttons)
    return blocks, page == len(pages) - 1


def whole(rows: Iterable[Row]) -> list[Block]:
    """Returns blocks that show all of the rows, however many that takes."""
    groups = _grouped(_paragraphs(rows), _BYTES_A_BLOCK, _PARAGRAPHS_A_BLOCK)
    return [b.rich_text(paragraphs) for paragraphs in groups]


def whole_gate(gate: Gate, run: Run, page: int) -> Block:
    """Returns a page of the modal that shows all of a gate, with nothing cut."""
    said = details.quotes(gate, run)
    if gate.result.error not in (None, *said.values()):
        said["Error"] = gate.result.error or ""
    rows = [Row("", visible(gate.title)), *details.action_rows(gate)]
    rows += [Row(label, visible(text), "quote") for label, text in said.items() if text]
    rows += details.why_rows(gate)
    for row in details.evidence_rows(gate):
        # A card shows only a link's host, and this view shows its whole address.
        rows.append(replace(row, text=visible(row.url)) if row.url else row)
    rows += details.alternative_rows(gate)
    blocks, _ = paged(rows, page, "show", {"gate": gate.id})
    return b.modal("In full", blocks)


def whole_text(message_id: str, text: str, page: int) -> Block:
    """Returns a page of the modal that shows all of the text that a message quotes."""
    blocks, _ = paged([Row("", visible(text))], page, "show", {"message": message_id})
    return b.modal("In full", blocks)


def _paragraphs(rows: Iterable[Row]) -> Iterator[Block]:
    """Yields the rows' paragraphs. A label or a text that is too long for one gets several."""
    for row in rows:
        *first_labels, label = list(b.pieces(row.label)) or [""]
        for piece in first_labels:
            yield b.paragraph(b.span(piece, "bold"))
        first, *rest = list(b.pieces(row.text)) or [""]
        yield from replace(row, label=label, text=first).paragraphs()
        for piece in rest:
            yield from Row("", piece, row.style).paragraphs()


def _grouped(parts: Iterable[Block], most_bytes: int, most_parts: int) -> list[list[Block]]:
    """Splits the parts, in order, into groups within both limits. A huge part has its own."""
    groups: list[list[Block]] = []
    room = 0
    for part in parts:
        size = len(json.dumps(part))
        if size > room or len(groups[-1]) == most_parts:
            groups.append([])
            room = most_bytes
        groups[-1].append(part)
        room -= size
    return groups
