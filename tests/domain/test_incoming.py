"""What people write reaches the agent as typed, and what does not is named."""

import pytest

from sayso.slack.incoming import MAX_LENGTH, Contents, as_typed, read_message

LINK = {"type": "link", "url": "http://a.io", "text": "a.io"}
RICH_CELL = {
    "type": "rich_text",
    "elements": [
        {"type": "rich_text_section", "elements": [{"type": "text", "text": "x|y\n&amp; "}, LINK]}
    ],
}
TABLE = {
    "type": "table",
    "rows": [
        [{"type": "raw_text", "text": "Host"}, None, {"type": "raw_text", "text": "Load"}],
        [RICH_CELL, {"type": "raw_text", "text": ""}, {"type": "raw_number", "value": 0}],
    ],
}
ROWS = ["| Host |  | Load |", "| x\\|y &amp; a.io |  | 0 |"]


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@U0ME> ask <@U1> in <#C1|ops>, &amp;lt; &lt;", "ask @U1 in #ops, &lt; <"),
        ("<https://a.example?b&amp;c|bank>", "https://a.example?b&c"),
        ("<http://db2.example.com|db2.example.com>", "db2.example.com"),
        ("<http://db2.example.com>", "http://db2.example.com"),
        ("<http://evil.example|bank.example>", "http://evil.example"),
        ("<mailto:a@b.io|a@b.io> <tel:5550100|555-0100>", "a@b.io 555-0100"),
    ],
)
def test_slacks_markup_is_undone(sent, typed):
    assert as_typed(sent, "U0ME") == typed


@pytest.mark.parametrize("more", [{"attachments": [{"blocks": [TABLE]}]}, {"blocks": [TABLE]}])
def test_a_pasted_table_keeps_its_rows_and_columns(more):
    expected = "\n".join(["Which?", "", *ROWS])
    assert read_message({"text": "Which?"} | more, "U0ME") == Contents(expected, [])


def test_a_forward_is_quoted_with_its_table_and_its_files_are_named():
    forward = {
        "is_share": True,
        "from_url": "https://example.slack.com/archives/C1/p1",
        "author_name": "Bob",
        "text": "a &lt; b\nc",
        "message_blocks": [{"message": {"blocks": [TABLE]}}],
        "files": [{"title": "Plan"}],
    }
    lines = ["Forwarded message from Bob:", "> a < b", "> c", "> ", *(f"> {row}" for row in ROWS)]
    assert read_message({"attachments": [forward]}, "U0ME") == Contents("\n".join(lines), ["Plan"])


def test_whatever_is_left_out_is_named_except_a_links_preview():
    attachments = [{"from_url": "https://a.io", "text": "Ad"}, {"is_share": True}, {"id": 3}, None]
    event = {"text": "x" * (MAX_LENGTH + 1), "files": [{"id": "F1"}], "attachments": attachments}
    contents = read_message(event, "U0ME")
    assert len(contents.text) == MAX_LENGTH
    assert contents.unread == [
        "a file",
        "a forwarded message",
        "an attachment",
        "the text after the first 100,000 characters",
    ]
