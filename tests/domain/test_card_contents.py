"""A card shows exactly what will run, or offers no yes."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sayso.domain import dialects
from sayso.domain.gate import Edit, Gate, GateVerdict, Vote
from sayso.domain.question import Pause
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy, Rule
from sayso.domain.run import Run
from sayso.runners.kinds import HOSTED
from sayso.sandbox import reading
from sayso.sandbox.json_values import objects
from sayso.slack.render import cards, forms, pages
from sayso.slack.render.diffs import short_diff
from sayso.slack.render.text import height, visible

NOW = datetime(2026, 1, 1, tzinfo=UTC)
RUN = Run("t", "graph", NOW, NOW, "waiting", runner=HOSTED)
POLICY = Policy(Rule(name="", channel="C1", approvers=["U1"]))
LONG_SCRIPT = "".join(f"echo step {number}\n" for number in range(60)) + "rm -r /srv"


def gate_of(payload):
    (question,) = dialects.questions(Pause("id", payload, reading=Reading("verdict")))
    return Gate("g", "t", 1, "graph", "id", question, NOW)


def calling(**args):
    action = {"name": "tool", "args": args}
    return gate_of(
        {"question": "Go?", "action": action, "decisions": ["approve", "edit", "reject"]}
    )


def card(gate, run=RUN):
    return cards.card(cards.CardState(gate, run, POLICY))


def words(blocks):
    return reading.words(reading.drawn(blocks))


def buttons(blocks):
    return [each["text"]["text"] for each in objects(blocks) if each.get("type") == "button"]


def code(blocks):
    return words([each for each in objects(blocks) if each.get("type") == "rich_text_preformatted"])


def test_the_action_comes_first_then_why_then_the_evidence():
    shown = {"question": "Go?", "context": {"Seen": 1}, "rationale": "Because.", "action": "pay"}
    assert words(card(gate_of(shown)).blocks).startswith("Go?\nAction: pay\nBecause.\nSeen: 1\n")


@pytest.mark.parametrize(
    "gate",
    [
        calling(command=LONG_SCRIPT),
        calling(**{f"n{number}": number for number in range(30)}, last="rm -r /srv"),
        gate_of({"action": "shell", "command": LONG_SCRIPT}),
        gate_of({"action": "create_issue", "title": "x", "description": LONG_SCRIPT}),
        gate_of(f"Run this? {LONG_SCRIPT}"),
    ],
)
def test_what_had_to_be_cut_is_approved_only_where_it_is_whole(gate):
    for blocks in (card(gate).blocks, card(gate).simpler):
        assert buttons(blocks)[0] == "Review in full"
        assert not [each for each in buttons(blocks) if "Approve" in each]
    for decision in ("approve", "edit"):
        assert "rm -r /srv" in words(forms.verdict_form(gate, decision, 0, from_list=False))


def test_an_action_of_several_pages_is_approved_on_the_last():
    gate = calling(command="echo ok\n" * 20_000 + "rm -r /srv")
    views = [forms.verdict_form(gate, "approve", 0, from_list=False, page=n) for n in range(3)]
    assert ["submit" in view for view in views] == [False, False, True]
    assert sum(words(view).count("echo ok") for view in views) == 20_000
    edited = forms.verdict_form(
        replace(gate, edit=Edit(revision=1)), "approve", 0, from_list=False, page=2
    )
    assert "Page 1 of 3" in words(edited)


def test_long_evidence_costs_no_click_and_no_more_than_a_screen():
    gate = gate_of({"question": "Go?", "context": {"Log": "ok\n" * 500 + "the end"}})
    assert buttons(card(gate).blocks) == ["Approve", "Reject", "Approve with note", "Show all"]
    assert height(words(card(gate).blocks)) <= 30
    assert "the end" in words(pages.whole_gate(gate, RUN, 0))


def test_padding_is_counted_so_that_the_tail_shows():
    blocks = card(calling(command="ls" + " " * 3000 + "; a" + "\n" * 90 + "b")).blocks
    assert code(blocks) == "ls ⟨3,000 spaces⟩ ; a\n⟨89 blank lines⟩\nb"
    assert "Approve" in buttons(blocks)


def test_no_value_is_dropped_and_none_passes_for_another():
    action = {"name": "drop", "schema": "billing", "backup": None, "args": {"a": "null", "b": "x "}}
    shown = words(card(gate_of({"action": action, "owner": None})).blocks).splitlines()
    assert {"schema: billing", "backup: null", "owner: null", 'a: "null"', 'b: "x "'} <= set(shown)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("acme\u200b\u3164\U000e0041", "acme⟨U+200B⟩⟨U+3164⟩⟨U+E0041⟩"),
        ("a\u202eb\u200fc\u00add\x1be\r", "a⟨U+202E⟩b⟨U+200F⟩c⟨U+00AD⟩d⟨U+001B⟩e⟨U+000D⟩"),
        ("ad\u200dmin\ufe0f" + "\u2060" * 50, "ad⟨U+200D⟩min⟨U+FE0F⟩⟨U+2060 ×50⟩"),
        ("🎉\ufe0f\ufe01🏴\U000e0072\U000e007f", "🎉\ufe0f⟨U+FE01⟩🏴⟨U+E0072⟩⟨U+E007F⟩"),
        *[(text, text) for text in ("👩🏽\u200d💻 ❤\ufe0f 1\ufe0f\u20e3 🏳\ufe0f\u200d🌈 🇫🇷",)],
        *[(text, text) for text in ("می\u200cخواهم", "क्\u200dष", "র\u200d্য", "Tiếng Việt")],
    ],
)
def test_invisible_characters_are_named_but_ordinary_writing_is_not(text, shown):
    assert visible(text) == shown


@pytest.mark.parametrize(
    "args",
    [{"cmd": "ls"}, {"text": "DROP TABLE a"}, {"path": "a", "content": "b"}, {"s": [{"sql": "c"}]}],
)
def test_code_is_shown_as_code(args):
    assert code(card(calling(**args)).blocks)


LINES = "".join(f"option_{number} = default\n" for number in range(150))
PROSE = " ".join(f"word{number}" for number in range(900))


@pytest.mark.parametrize(
    ("before", "after"), [(LINES, ""), (LINES, LINES), (PROSE, PROSE), ("", "")]
)
@pytest.mark.parametrize("names", [("old_string", "new_string"), ("oldText", "newText")])
def test_a_change_shows_wherever_it_is(before, after, names):
    edit = dict(zip(names, (f"{before} tls={v} {after}" for v in ("on", "off")), strict=True))
    for gate in (calling(**edit), calling(edits=[edit])):
        marked = [line for line in code(card(gate).blocks).splitlines() if line[0] in "+-"]
        assert [(line[0], "tls=off" in line) for line in marked] == [("-", False), ("+", True)]
        assert ("Approve" in buttons(card(gate).blocks)) == (not before)


@pytest.mark.parametrize("names", [("before_script", "after_script"), ("search", "after")])
def test_unrelated_arguments_are_no_diff(names):
    assert "→" not in words(card(calling(**dict.fromkeys(names, "a b"))).blocks)


def test_a_diff_shows_each_change_of_a_long_line_and_a_changed_line_end():
    edited = PROSE.replace("word10 ", "first ").replace("word800 ", "second ")
    assert [w in short_diff(PROSE, edited) for w in ("first", "second", "word400")] == [1, 1, 0]
    assert short_diff("a\r\nb", "a\nb") == "- a⟨U+000D⟩\n+ a\n  b"


def test_after_an_edit_the_old_value_leads_nowhere():
    action = {"name": "refund", "args": {"order": 7, "amount": 120, "body": LINES + "Regards"}}
    gate = gate_of({"question": "Refund $120?", "action": action})
    shown = card(replace(gate, edit=Edit({"amount": 360, "body": LINES + "Goodbye"})))
    assert shown.text.startswith("Approval needed: Edited refund: amount 360, ")
    assert "120" not in shown.text + words(shown.blocks[0])
    assert "- Regards\n+ Goodbye" in code(shown.blocks)


@pytest.mark.parametrize(
    ("changes", "status", "expected"),
    [
        ({}, "done", "✅ Approved by .*\nThe run is done\\."),
        ({"retried": True}, "done", "done, after a retry"),
        ({"error": "No."}, "done", "⚠️ Approved by .*\nBut the action failed"),
        ({"remark": "cancelled"}, "cancelled", "⛔ Approved by .*\nNot carried out"),
        ({"remark": "cut_short"}, "cancelled", "⚠️ Approved by .*\n.*may have run"),
        ({"ran": True}, "cancelled", "✅ Approved by .*\nIts action ran"),
        ({"remark": "not_done"}, "done", "⛔ Approved by .*\nNot carried out"),
        ({"turn_ended": "cancelled"}, "done", "⚠️ Approved by .*\n.*was cancelled"),
    ],
)
def test_a_decided_card_is_a_few_lines_that_say_how_it_ended(changes, status, expected):
    verdict = GateVerdict("approve", "U1", NOW, "Fine.\n" * 80 + "Bye")
    yes = {"status": "approved", "verdict": verdict, "votes": (Vote("U1", 0, "", ()),)}
    gate = replace(calling(command=LONG_SCRIPT), **yes).with_result(phase="closed", **changes)
    shown = words(card(gate, replace(RUN, status=status)).blocks)
    assert re.search(expected, shown)
    assert height(shown) <= 13
    assert "Bye" in words(pages.whole_gate(gate, RUN, 0))


def test_joiners_do_not_let_a_pile_of_combining_marks_through():
    shown = visible("\u0915" + ("\u0301" * 5 + "\u094d\u200d") * 50)
    assert shown.count("\u0301") == 5
