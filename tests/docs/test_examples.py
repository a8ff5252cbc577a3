"""The manual's examples do what their pages say."""

import ast
import json

import pytest

from tests.docs.pages import PAGES, blocks_in, has_examples_to_follow, name_of
from tests.docs.reader import follow
from tests.support.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.mark.storm
@pytest.mark.timeout(300)
@pytest.mark.parametrize("page", list(filter(has_examples_to_follow, PAGES)), ids=name_of)
def test_a_reader_can_follow_the_page(page, browser, tmp_path):
    follow(page, browser, tmp_path, pictures=tmp_path)


@pytest.mark.parametrize(("language", "parse"), [("python", ast.parse), ("json", json.loads)])
def test_every_block_of_code_parses(language, parse):
    blocks = [block for page in PAGES for block in blocks_in(page, language)]
    assert blocks
    for block in blocks:
        parse(block)
