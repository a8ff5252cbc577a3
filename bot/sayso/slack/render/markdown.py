"""Turns a model's Markdown into Slack's rich text, which cannot ping or hide where a link leads."""

import itertools
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}
_URL = re.compile(
    r"(https?://[A-Za-z0-9.:-]{1,260}+(?![@\w])(?:[/?#](?:[!-'*-;=?-~]|\([!-'*-;=?-~]*\)){0,1500}"
    r"(?<=[A-Za-z0-9_/=)]))?)"
)


def rich_text(text: str) -> Block:
    try:
        paragraphs = list(_paragraphs(SyntaxTreeNode(_PARSER.parse(text)), 0))
    except RecursionError:  # emphasis can be nested without limit
        paragraphs = []
    for before, after in itertools.pairwise(paragraphs):
        if before["type"] == after["type"] == "rich_text_section":
            before["elements"].append(b.span("\n\n"))
    return b.rich_text(paragraphs or [b.paragraph(b.span(text))])


def _paragraphs(parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "fence" | "code_block":
                yield b.paragraph(b.span(node.content.rstrip("\n")), kind="preformatted")
            case "bullet_list" | "ordered_list":
                yield from _list(node, depth)
            case "table":
                rows = (row.children for part in node.children for row in part.children)
                lines = (" | ".join(cell.children[0].content for cell in row) for row in rows)
                yield b.paragraph(b.span("\n".join(lines)), kind="preformatted")
            case "blockquote":
                for inner in _paragraphs(node, depth):
                    is_text = inner["type"] == "rich_text_section"
                    yield inner | {"type": "rich_text_quote"} if is_text else inner
            case "paragraph" | "heading":
                styles = ("bold",) if node.type == "heading" else ()
                yield b.paragraph(*(list(_spans(node, styles)) or [b.span(" ")]))


def _list(node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    """Yields a list, in several parts where an item holds code or another list."""
    style = "ordered" if node.type == "ordered_list" else "bullet"
    part: Block | None = None
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1)) - 1):
        inner = list(_paragraphs(item, depth + 1))
        has_text = bool(inner) and inner[0]["type"] == "rich_text_section"
        if part is None:
            part = {
                "type": "rich_text_list",
                "style": style,
                "indent": min(depth, 8),
                "elements": [],
            }
            part |= {"offset": number} if style == "ordered" and number > 0 else {}
            yield part
        part["elements"].append(inner.pop(0) if has_text else b.paragraph(b.span(" ")))
        yield from inner
        part = None if inner else part


def _spans(parent: SyntaxTreeNode, styles: tuple[str, ...]) -> Iterator[Block]:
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
                label = "".join(
                    each.content for each in node.walk() if each.type in ("text", "code_inline")
                )
                yield from [b.span(f"{label}: ", *styles)] * (label not in ("", address))
                yield from _with_links(address, styles)
            case _:
                yield from _spans(node, (*styles, *filter(None, [_STYLES.get(node.type)])))


def _with_links(text: str, styles: tuple[str, ...]) -> Iterator[Block]:
    """A link has no label of its own, so Slack shows its address."""
    for index, piece in enumerate(_URL.split(text)):
        if piece:
            yield {"type": "link", "url": piece} if index % 2 else b.span(piece, *styles)
