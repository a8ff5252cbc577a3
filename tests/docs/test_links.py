"""Every link of the manual leads somewhere, and so does every mention of a page in the source."""

import re

import pytest

from tests.docs.pages import DOCS, PAGES, ROOT, anchors_in, links_in, name_of

_SOURCES = ["bot/**/*.py", "graph/**/*.py", "client/sayso_client/**/*.py", "tests/**/*.py"]
_OTHER_FILES = ["examples/**/*.*", ".env.example", "*.yml", "*.yaml", "*.toml", "Makefile"]


def leads_somewhere(link, start):
    path, _, anchor = link.partition("#")
    target = (start.parent / path).resolve() if path else start
    return target.exists() and (not anchor or anchor in anchors_in(target))


def relative_links_in(page):
    return [link for link in links_in(page) if not link.startswith("https://")]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_and_anchor_exists(page):
    assert [link for link in relative_links_in(page) if not leads_somewhere(link, page)] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    listed = {DOCS / link.partition("#")[0] for link in links_in(index)}
    assert set(DOCS.rglob("*.md")) - listed == {index}


def test_every_picture_is_shown():
    shown = {(page.parent / link).resolve() for page in PAGES for link in links_in(page)}
    assert set((DOCS / "images").iterdir()) <= shown


def test_the_pages_that_other_files_name_exist():
    files = [file for pattern in _SOURCES + _OTHER_FILES for file in ROOT.glob(pattern)]
    mentions = [
        (name_of(file), link)
        for file in filter(lambda file: file.is_file(), files)
        for link in re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text(errors="ignore"))
    ]
    assert mentions
    readme = ROOT / "README.md"
    assert [(file, link) for file, link in mentions if not leads_somewhere(link, readme)] == []
