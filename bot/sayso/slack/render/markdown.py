"""Turns a model's Markdown into Slack's rich text, which cannot ping or hide where a link leads."""

import itertools
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block
from sayso.slack.render.text import width

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
_PARSER.disable("entity")  # an agent that writes &lt; is quoting it
_PARSER.disable("reference")  # it would drop a list of sources, such as "[1]: https://example.com"
_TABLE_PARSER = MarkdownIt("zero").enable(["table", "fence"])
"""Finds only tables. It knows code fences, so that a table inside one is left as it is."""
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
"""Matches a | that no backslash escapes."""
_WIDEST_COLUMN = 22
"""The most columns that a cell is padded to, in a table that is drawn as text.

`text.visible`, which all text goes through, would replace more padding with a count of spaces.
"""
_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}
_IN_PATH = r"[!-'*-;=?-~]"
"""Matches any printable ASCII character but a space, a parenthesis or an angle bracket."""
# Matches an address such as https://example.com/a_(b), without the punctuation that follows its
# path. https://bank.com@evil.com does not match, since its user name disguises the real host.
_URL = re.compile(
    r"(https?://[A-Za-z0-9.:-]{1,260}+(?![@\w])"  # the host and the port
    rf"(?:[/?#](?:{_IN_PATH}|\({_IN_PATH}*\)){{0,1500}}"  # any path, with parentheses in pairs
    r"(?<=[A-Za-z0-9_/=)-]))?)"  # what a path may end with
)
_GOES_ON = re.compile(r"[^\s<>]{0,20}\w")
"""Matches the rest of an address that `_URL` stopped short of, such as the "öln" of /wiki/Köln."""


def blocks(text: str) -> list[Block]:
    """Returns Markdown as blocks, with its styles.

    Slack allows one table in a message, so any other becomes a code block with aligned columns.
    """
    nodes = _parse(text, _PARSER)
    if not nodes:
        return [b.rich_text([b.paragraph(b.span(text))])]
    for index, node in enumerate(nodes):
        table = _table_block(node, text)
        if table:
            return [*_rich_text(nodes[:index], text), table, *_rich_text(nodes[index + 1 :], text)]
    return _rich_text(nodes, text) or [b.rich_text([b.paragraph(b.span(text))])]


def with_tables_only(text: str) -> list[Block]:
    """Returns the text literally, except that its Markdown tables are drawn as tables.

    The caller must have marked its invisible characters, with `text.visible`.
    """
    lines = text.split("\n")
    drawn: list[Block] = []
    position = 0
    for node in _parse(text, _TABLE_PARSER):
        if node.type != "table" or not node.map:
            continue
        start, end = node.map
        drawn += _literal(lines[position:start])
        has_table = any(block["type"] == "table" for block in drawn)
        table = None if has_table else _table_block(node, text)
        drawn.append(table or b.rich_text([_lined_up(node, text)]))
        position = end
    return drawn + _literal(lines[position:])


def _literal(lines: list[str]) -> list[Block]:
    text = "\n".join(lines).strip("\n")
    return [b.section(b.plain(text))] if text.strip() else []


def _parse(text: str, parser: MarkdownIt) -> list[SyntaxTreeNode]:
    try:
        return SyntaxTreeNode(parser.parse(text)).children
    except RecursionError:  # emphasis can be nested without limit
        return []


def _rich_text(nodes: list[SyntaxTreeNode], source: str) -> list[Block]:
    """Returns one block for the nodes, or none. `source` is the Markdown that they came from."""
    paragraphs = list(_paragraphs(nodes, source, 0))
    for before, after in itertools.pairwise(paragraphs):
        if before["type"] == after["type"] == "rich_text_section":
            before["elements"].append(b.span("\n\n"))
    return [b.rich_text(paragraphs)] if paragraphs else []


def _paragraphs(nodes: list[SyntaxTreeNode], source: str, depth: int) -> Iterator[Block]:
    for node in nodes:
        match node.type:
            case "fence" | "code_block":
                yield b.paragraph(b.span(node.content.rstrip("\n")), kind="preformatted")
            case "bullet_list" | "ordered_list":
                yield from _list(node, source, depth)
            case "table":
                yield _lined_up(node, source)
            case "blockquote":
                for inner in _paragraphs(node.children, source, depth):
                    if inner["type"] == "rich_text_section":
                        yield inner | {"type": "rich_text_quote"}
                    else:
                        yield inner
            case "paragraph" | "heading":
                styles = ("bold",) if node.type == "heading" else ()
                spans = list(_spans(node, styles)) or [b.span(" ")]
                yield b.paragraph(*spans)


def _list(node: SyntaxTreeNode, source: str, depth: int) -> list[Block]:
    """Returns a list. It is split where an item holds code or another list, as Slack requires."""
    style = "ordered" if node.type == "ordered_list" else "bullet"
    first_offset = int(node.attrs.get("start", 1)) - 1
    drawn = []
    part: Block | None = None
    for offset, item in enumerate(node.children, first_offset):
        if part is None:
            part = _empty_list(style, depth, offset)
            drawn.append(part)
        inner = list(_paragraphs(item.children, source, depth + 1))
        has_text = bool(inner) and inner[0]["type"] == "rich_text_section"
        text = inner.pop(0) if has_text else b.paragraph(b.span(" "))
        part["elements"].append(text)
        if inner:
            drawn += inner
            part = None
    return drawn


def _empty_list(style: str, depth: int, offset: int) -> Block:
    """Returns a list with no items yet, numbered after `offset`. Slack indents 8 deep at most."""
    part = {"type": "rich_text_list", "style": style, "indent": min(depth, 8), "elements": []}
    if style == "ordered" and offset > 0:
        part["offset"] = offset
    return part


def _table_block(node: SyntaxTreeNode, source: str) -> Block | None:
    """Returns Slack's table for a node, or None if it is no table, is uneven or is too large."""
    rows = _cells(node, source) if node.type == "table" else []
    if not rows or len(rows) > b.TABLE_ROWS or len(rows[0]) > b.TABLE_COLUMNS:
        return None
    table_head = node.children[0]
    heading_row = table_head.children[0]
    styles = [str(cell.attrs.get("style", "left")) for cell in heading_row.children]
    return b.table(rows, [style.removeprefix("text-align:") for style in styles])


def _lined_up(table: SyntaxTreeNode, source: str) -> Block:
    """Returns a table as preformatted text: padded to line up or, if it is uneven, as written."""
    rows = _cells(table, source)
    columns = zip(*rows, strict=True)
    widths = [min(max(map(width, column)), _WIDEST_COLUMN) for column in columns]
    lines = []
    for row in rows:
        padded = [cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        lines.append(" | ".join(padded).rstrip())
    return b.paragraph(b.span("\n".join(lines or _lines_of(table, source))), kind="preformatted")


def _cells(table: SyntaxTreeNode, source: str) -> list[list[str]]:
    """Returns a table's rows, or none if they are uneven, since the parser drops extra cells."""
    rows = [row.children for part in table.children for row in part.children]
    for line in _lines_of(table, source):
        inside = line.lstrip("> ").strip().removeprefix("|").removesuffix("|")
        if len(_BETWEEN_CELLS.split(inside)) != len(rows[0]):
            return []
    return [[_words_of(cell) for cell in row] for row in rows]


def _words_of(cell: SyntaxTreeNode) -> str:
    return "".join(span.get("text") or span["url"] for span in _spans(cell, ())).strip()


def _lines_of(node: SyntaxTreeNode, source: str) -> list[str]:
    start, end = node.map or (0, 0)
    return source.split("\n")[start:end]


def _spans(parent: SyntaxTreeNode, styles: tuple[str, ...]) -> Iterator[Block]:
    """Yields inline text with its styles. `[label](address)` is shown as "label: address"."""
    for node in parent.children:
        match node.type:
            case "text":
                yield from _with_links(node.content, styles)
            case "code_inline":
                yield b.span(node.content, *styles, "code")
            case "softbreak" | "hardbreak":
                yield b.span("\n")
            case "link" | "image":
                address = str(node.attrs.get("href") or node.attrs.get("src") or "")
                texts = [part for part in node.walk() if part.type in ("text", "code_inline")]
                label = "".join(part.content for part in texts)
                if label not in ("", address):
                    yield b.span(f"{label}: ", *styles)
                yield from _with_links(address, styles)
            case kind if kind in _STYLES:
                yield from _spans(node, (*styles, _STYLES[kind]))
            case _:
                yield from _spans(node, styles)


def _with_links(text: str, styles: tuple[str, ...]) -> Iterator[Block]:
    """Makes a link of each address. A link gets no label, so that Slack shows where it leads."""
    position = 0
    for address in _URL.finditer(text):
        if _GOES_ON.match(text, address.end()):
            continue  # a link to the start of an address would lead to another page
        if position < address.start():
            yield b.span(text[position : address.start()], *styles)
        yield {"type": "link", "url": address[0]}
        position = address.end()
    if position < len(text):
        yield b.span(text[position:], *styles)
