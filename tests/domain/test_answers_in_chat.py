"""An agent's answer is readable but inert."""

from hypothesis import given
from hypothesis import strategies as st

from sayso.sandbox import reading
from sayso.sandbox.blockkit import accept_blocks
from sayso.sandbox.json_values import objects
from sayso.slack.render.markdown import blocks as drawn

PARTS = ["\n", "\n\n", "- ", "  ", "3. ", "> ", "# ", "```", "`", "**", "|a|\n|-|\n", "---", "x"]
PARTS += ["<!channel>", "<@U1>", "[bank](https://evil.example/a)", "![](", "https://a@b.example"]


def test_lists_and_code_are_kept_and_a_link_shows_where_it_leads():
    (block,) = drawn(
        "**Done**\n\n1. a\n   - b\n2. `c`\n\n```\nd\n```\n[bank](https://evil.example)"
    )
    kinds = [
        (each["type"].removeprefix("rich_text_"), each.get("offset")) for each in block["elements"]
    ]
    assert kinds == [
        ("section", None),
        ("list", None),
        ("list", None),
        ("list", 1),
        ("preformatted", None),
        ("section", None),
    ]
    assert reading.words(block).endswith("\nd\nbank: https://evil.example")


@given(st.lists(st.sampled_from(PARTS), min_size=1).map("".join))
def test_any_answer_is_valid_and_neither_pings_nor_labels_a_link(text):
    blocks = accept_blocks(drawn(text))
    assert not reading.pings(reading.drawn(blocks))
    assert not [each for each in objects(blocks) if "url" in each and "text" in each]


def test_a_link_is_whole_or_absent_and_deep_emphasis_is_plain_text():
    (block,) = drawn("https://bücher.de (https://a.example/b_(c)) https://a.example/d.")
    links = [each["url"] for each in objects(block) if "url" in each]
    assert links == ["https://a.example/b_(c)", "https://a.example/d"]
    assert "x" in reading.words(drawn("**" * 500 + "x" + "**" * 500))
