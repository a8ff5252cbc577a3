"""A card says what each of its buttons does, and keeps them all in sight."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.domain import dialects
from sayso.domain.gate import Vote
from sayso.domain.question import DECISIONS, Pause
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy, Rule
from sayso.sandbox.blockkit import accept_blocks, accept_view
from sayso.sandbox.json_values import objects
from sayso.slack.render import cards, pages, review_all
from tests.domain.test_card_contents import NOW, POLICY, RUN, buttons, calling, card, gate_of, words


def allowing(quorum=1):
    return Policy(
        Rule(name="", channel="C1", approvers=["U1", "U2"], quorum=quorum, allow_for_run=True)
    )


def choosing(options, **more):
    takes_text = Reading("content", fields={(): "string"})
    pause = Pause("id", {"question": "Where?", "options": options, **more}, reading=takes_text)
    (question,) = dialects.questions(pause)
    return replace(calling(), question=question)


@settings(max_examples=60)
@given(
    decisions=st.lists(st.sampled_from(DECISIONS), unique=True) | st.just(DECISIONS),
    options=st.integers(0, 6),
    log_lines=st.sampled_from([0, 50]),
    one_of_several=st.booleans(),
    is_allowed=st.booleans(),
)
def test_no_row_has_more_than_five_buttons(
    decisions, options, log_lines, one_of_several, is_allowed
):
    payload = {"action": {"name": "pay", "args": {"n": 1}}, "context": {"Log": "ok\n" * log_lines}}
    gate = gate_of(payload | {"decisions": decisions})
    if options:
        gate = choosing([f"place {number}" for number in range(options)], **payload)
    if is_allowed:
        gate = replace(gate, votes=(Vote("U1", 0, "", (), allowed_at=NOW),))
    content = cards.card(cards.CardState(gate, replace(RUN, turn=1), allowing(2), one_of_several))
    for blocks in (content.blocks, content.simpler):
        rows = [block["elements"] for block in accept_blocks(blocks) if block["type"] == "actions"]
        assert max(map(len, rows)) <= 5
        assert "Reject" in buttons(blocks)
        assert ("Show all" in buttons(blocks)) == bool(log_lines)


@pytest.mark.parametrize(("quorum", "effect"), [(1, "Nobody is asked"), (2, "one of the 2")])
def test_allow_says_that_it_covers_any_arguments_before_it_takes_effect(quorum, effect):
    blocks = cards.card(cards.CardState(calling(command="git log"), RUN, allowing(quorum))).blocks
    (allow,) = [part for part in objects(blocks) if part.get("action_id") == "allow"]
    assert "later calls of tool in this run, with any arguments" in allow["confirm"]["text"]["text"]
    assert effect in allow["confirm"]["text"]["text"]
    assert "with any arguments" in words(blocks)
    assert "any arguments" not in words(card(calling(command="git log")).blocks)


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        (["dev", "prod", "reject"], ["No details given."]),
        ([{"label": name * 9, "value": name * 9} for name in "abcde"], ["No details given."]),
        ([{"label": "dev", "description": "Safe"}, {"label": "prod"}], ["dev: Safe"]),
        ([{"label": "Live", "value": "prod"}, "dev"], ["Live (value): prod"]),
        ([{"label": "a", "value": 1, "wipe": True}, "b"], ['a: {"value": 1, "wipe": true}']),
        (list("abcdef"), ['options: ["a", "b", "c", "d", "e", "f"]']),
    ],
)
def test_options_are_listed_only_for_what_their_buttons_do_not_show(options, rows):
    gate = choosing(options)
    assert words(card(gate).blocks[1]).splitlines() == rows
    assert "options" in words(pages.whole_gate(gate, RUN, 0))


def deletions(count):
    return [replace(calling(repo="shop", branch=f"b{n}"), id=f"g{n}") for n in range(count)]


def test_each_menu_of_review_all_is_tied_to_its_own_gate():
    view = review_all.view("t", deletions(3), POLICY, 0)
    kinds = [block["type"] for block in view["blocks"]]
    assert kinds == ["context", *["rich_text", "input", "divider"] * 3, "input"]
    assert view["blocks"][5]["hint"]["text"].startswith("For branch: b1")
    assert not any(character.isdigit() for character in view["submit"]["text"])


def test_a_crowded_review_all_still_fits():
    view = accept_view(review_all.view("t", deletions(60), POLICY, 0), "modal")
    assert "For branch: b46" in words(view)
    assert "13 more do not fit" in words(view)


def test_review_all_counts_what_was_left_for_later():
    later = review_all.left_for_later({"a 0": "later", "b 0": "approve", "note": "later"})
    assert "Left for later: 1." in words(review_all.result([], later))
