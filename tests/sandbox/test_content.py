import pytest

from sayso.sandbox.blockkit import accept_view
from sayso.sandbox.errors import ApiError
from sayso.sandbox.message import Message
from tests.sandbox.bot import (
    actions,
    button,
    confirmed,
    field,
    modal,
    mrkdwn,
    option,
    plain,
    rich_text,
    section,
)

HOSTILE = "<!channel> @here <https://x.test|receipt> https://y.test"
ESCAPED = HOSTILE.replace("<", "&lt;").replace(">", "&gt;")


def table(rows, columns):
    return {"type": "table", "rows": [[{"type": "raw_text", "text": "x"}] * columns] * rows}


def posted(*blocks, **args):
    return Message("C1", "1.000000").posted({"blocks": list(blocks), **args})


@pytest.mark.parametrize(
    ("fits", "too_much"),
    [
        ([section("😀" * 1500)], [section("😀" * 1500 + "x")]),
        ([section("x")], [section("")]),
        ([rich_text("x")], [rich_text("")]),
        ([section("x")] * 50, [section("x")] * 51),
        ([{"type": "header", "text": plain("x")}], [{"type": "header", "text": mrkdwn("x")}]),
        ([{"type": "section", "fields": [plain("x")]}], [{"type": "section"}]),
        ([{"type": "divider"}], [{"type": "hologram"}]),
        ([section("x", block_id="a")], [section("x", block_id="a")] * 2),
        ([actions(button("A")), actions(button("A"))], [actions(button("A"), button("A"))]),
        ([actions(button("A", value="x" * 2000))], [actions(button("A", value="x" * 2001))]),
        ([actions(button("A", style="danger"))], [actions(button("A", style="default"))]),
        ([actions(button("A"))], [actions(button("A", colour="red"))]),
        ([actions(confirmed("x" * 300))], [actions(confirmed("x" * 301))]),
        ([table(100, 20)], [table(101, 1)]),
        ([table(1, 20)], [table(1, 21)]),
        ([table(1, 1)], [table(1, 1)] * 2),
    ],
)
def test_blocks_are_refused_just_past_each_limit(fits, too_much):
    assert len(posted(*fits).blocks) == len(fits)
    with pytest.raises(ApiError, match=r"invalid_blocks: .*json-pointer:/blocks"):
        posted(*too_much)


def test_valid_blocks_can_be_too_long_together():
    posted(*[section("x" * 2750)] * 4)
    with pytest.raises(ApiError, match="msg_blocks_too_long"):
        posted(*[section("x" * 2751)] * 4)


@pytest.mark.parametrize(
    ("view", "error"),
    [
        (modal("x" * 25), "/view/title"),
        (modal("T") | {"private_metadata": "x" * 3001}, "/view/private_metadata"),
        (modal("T", field("A", initial_value="x" * 3001)), "initial_value"),
        ({"type": "modal", "title": plain("T"), "blocks": [field("A")]}, "`submit`"),
        (
            modal(
                "T", field("A", "static_select", options=[option("a")], initial_option=option("b"))
            ),
            "initial_option",
        ),
        (modal("T", *[section("x" * 3000)] * 90), "view_too_large"),
        ({"type": "home", "blocks": []}, "unsupported type"),
    ],
)
def test_a_modal_has_limits_of_its_own(view, error):
    with pytest.raises(ApiError, match=error):
        accept_view(view, "modal")


def test_an_update_has_rules_that_a_post_has_not():
    metadata = {"event_type": "gate", "event_payload": {}}
    card = posted(rich_text("args"), text="x" * 50_000, metadata=metadata)
    assert len(card.text) == 40_000
    with pytest.raises(ApiError, match="msg_too_long"):
        card.updated({"text": "x" * 4001})
    with pytest.raises(ApiError, match="block_mismatch"):
        card.updated({"blocks": [section("Done")]})
    bare = card.updated({"text": "Done"})
    assert (bare.blocks, bare.metadata) == ([], metadata)


def test_metadata_with_a_dot_in_its_type_is_dropped():
    assert posted(text="x", metadata={"event_type": "a.b", "event_payload": {}}).metadata is None
    with pytest.raises(ApiError, match="invalid_metadata_schema"):
        posted(text="x", metadata={"event_type": "a"})


@pytest.mark.parametrize(
    ("blocks", "args", "pings", "links"),
    [
        ([section(HOSTILE)], {}, ["channel", "here"], ["https://x.test", "https://y.test"]),
        ([section("@here example.com.")], {}, ["here"], ["http://example.com"]),
        ([section("`<@U1>`")], {}, ["U1"], []),
        ([section("x")], {"text": "<!subteam^S1> https://y.test"}, ["S1"], ["https://y.test"]),
        ([], {"text": "@here", "link_names": True}, ["here"], []),
        ([], {"text": ESCAPED, "parse": "none"}, [], []),
        ([rich_text(HOSTILE)], {}, [], []),
        ([{"type": "section", "text": plain(HOSTILE)}], {}, [], []),
        ([{"type": "section", "text": mrkdwn(ESCAPED, verbatim=True)}], {}, [], []),
        (
            [{"type": "section", "text": mrkdwn(HOSTILE, verbatim=True)}],
            {},
            ["channel"],
            ["https://x.test"],
        ),
    ],
)
def test_pings_and_links_are_those_that_slack_would_make(blocks, args, pings, links):
    message = posted(*blocks, **args)
    assert (message.pings, message.links) == (pings, links)


def test_links_unfurl_unless_both_switches_are_off():
    assert posted(text="https://x.test", unfurl_links=False).unfurls == ["https://x.test"]
    assert posted(text="https://x.test", unfurl_links=False, unfurl_media=False).unfurls == []


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("*By* _<@U1>_ ~no~ `*a*`", "By <@U1> no *a*"),
        ("issue_refund_now 2*3*4 * a *", "issue_refund_now 2*3*4 * a *"),
        ("&amp;lt; &quot; &lt;b&gt;", "&lt; &quot; <b>"),
        ("a\n&gt; quoted\n```\n*raw*\n```\nb", "a\nquoted\n*raw*\nb"),
        ("_<https://x.test/a_/b|here>_ <!date^0^{date}|long ago>", "here long ago"),
        (":x: :unknown: `:x:`", "❌ :unknown: :x:"),
    ],
)
def test_words_are_what_a_person_would_read(source, words):
    assert posted(section(source)).words == words
