"""Show all, and the paging of any modal whose text is too long for one view."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.slack.render import blocks as b
from sayso.slack.render import details
from sayso.slack.render.blocks import Block
from sayso.slack.render.rows import Row
from sayso.slack.render.text import visible

# A view may have 100 blocks and 250 kB, and a form needs half of each for its fields.
_BLOCKS_A_PAGE, _BYTES_A_PAGE, _BYTES_A_BLOCK = 25, 100_000, 4000


def paged(
    rows: Iterable[Row], page: int, prefix: str, about: dict[str, Any]
) -> tuple[list[Block], bool]:
    """Returns a page, and whether it is the last. `prefix` starts the ids of its buttons."""
    pages = _grouped(whole(rows))
    page = min(page, len(pages) - 1)
    targets = [("Previous", "earlier", page - 1), ("Next", "later", page + 1)]
    buttons = [
        b.button(label, f"{prefix}_{way}", about | {"page": to})
        for label, way, to in targets
        if 0 <= to < len(pages)
    ]
    counter = [b.context(b.plain(f"Page {page + 1} of {len(pages)}"))] if buttons else []
    return (pages[page] if pages else []) + counter + b.actions(buttons), page == len(pages) - 1


def whole(rows: Iterable[Row]) -> list[Block]:
    return list(map(b.rich_text, _grouped(_paragraphs(rows), _BYTES_A_BLOCK, 50)))


def whole_gate(gate: Gate, run: Run, page: int) -> Block:
    said = details.quotes(gate, run)
    if gate.result.error not in (None, *said.values()):
        said["Error"] = gate.result.error or ""
    rows = [
        Row("", visible(gate.title)),
        *details.action_rows(gate),
        *(Row(label, visible(text), "quote") for label, text in said.items() if text),
        *details.why_rows(gate),
        *(
            replace(row, text=visible(row.url)) if row.url else row
            for row in details.evidence_rows(gate)
        ),
        *details.alternative_rows(gate),
    ]
    return b.modal("In full", paged(rows, page, "show", {"gate": gate.id})[0])


def whole_text(message_id: str, text: str, page: int) -> Block:
    blocks, _ = paged([Row("", visible(text))], page, "show", {"message": message_id})
    return b.modal("In full", blocks)


def _paragraphs(rows: Iterable[Row]) -> Iterator[Block]:
    for row in rows:
        *first_labels, label = [*b.pieces(row.label)] or [""]
        yield from (b.paragraph(b.span(each, "bold")) for each in first_labels)
        first, *rest = [*b.pieces(row.text)] or [""]
        yield from replace(row, label=label, text=first).paragraphs()
        for piece in rest:
            yield from Row("", piece, row.style).paragraphs()


def _grouped(
    parts: Iterable[Block], most_bytes: int = _BYTES_A_PAGE, most: int = _BLOCKS_A_PAGE
) -> list[list[Block]]:
    groups: list[list[Block]] = []
    room = 0
    for part in parts:
        size = len(json.dumps(part))
        if size > room or len(groups[-1]) == most:
            groups.append([])
            room = most_bytes
        groups[-1].append(part)
        room -= size
    return groups
