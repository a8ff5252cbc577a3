"""Renews docs/images, by following the pages that ask for a picture. `make pictures` runs it."""

import tempfile
from pathlib import Path

from tests.docs.pages import DOCS, PAGES, name_of, tokens_of
from tests.docs.reader import follow
from tests.support.browser import chromium


def asks_for_a_picture(page):
    comments = [token.content for token in tokens_of(page) if token.type == "html_block"]
    return any(" picture " in comment for comment in comments)


def main():
    with chromium() as browser:
        for page in filter(asks_for_a_picture, PAGES):
            print(name_of(page))
            with tempfile.TemporaryDirectory() as folder:
                follow(page, browser, Path(folder), DOCS / "images")


if __name__ == "__main__":
    main()
