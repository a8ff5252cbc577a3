"""Reads the manual's pages: their links, their headings, and the examples to follow."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "client/README.md", *sorted(DOCS.rglob("*.md"))]


def name_of(page):
    return str(page.relative_to(ROOT))


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def links_in(page):
    """Returns the target of each link and picture."""
    inline = [child for token in tokens_of(page) for child in token.children or []]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [target for target in targets if target]


def anchors_in(page):
    """Returns the anchors that GitHub gives to the page's headings."""
    tokens = tokens_of(page)
    anchors = set()
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = tokens[position + 1].content.lower()
            anchors.add(re.sub(r"[^\w -]", "", heading).replace(" ", "-"))
    return anchors


def blocks_in(page, language):
    fences = [token for token in tokens_of(page) if token.type == "fence"]
    return [fence.content for fence in fences if fence.info.split(" ")[0] == language]


def file_name_of(token):
    """Returns the name in a block that starts like ```toml title="sayso.toml", or None."""
    titled = re.search(r'title="(.+)"', token.info)
    return titled and titled[1]


def commands_in(console):
    """Returns each `$ command` of a console block with its output. Indented lines continue it."""
    found = re.findall(r"^\$ (.*\n(?: {4}.*\n)*)((?:(?!\$ ).*\n)*)", console, re.MULTILINE)
    return [(command.strip(), output.strip()) for command, output in found]


def has_examples_to_follow(page):
    return page.is_relative_to(DOCS) and bool(blocks_in(page, "console"))
