"""Runs programs with guards and inverted branches, to see that a no never acts and a yes does."""

import asyncio
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.types import Command
from pydantic import ValidationError

from sayso import Declined, Verdict
from sayso.domain.dialects import plain
from sayso.domain.question import Pause
from sayso.runners.hosted import sources
from sayso.settings import Settings
from tests.support.programs import STORE, load_program, paused, policy, run

YES = Verdict(True, "approve", "U1", ["U1"])
NOES = [Declined(), Declined(note="expired"), Declined(decision="respond", note="Do it by hand")]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    return partial(load_program, tmp_path_factory.mktemp("graphs"))


def answer(module, verdict, *, strict):
    """Gives the verdict as a hosted run would, and returns the question that was asked."""
    pause_id, found = paused(module.graph)
    payload = {"decisions": ["approve", "reject", "respond"]}
    pause = Pause(pause_id, payload, reading=policy(strict=strict).reading(found, None))
    (question,) = plain.read(pause)
    if verdict.decision in question.decisions:
        asyncio.run(run(module.graph, Command(resume={pause_id: plain.answer(pause, [verdict])})))
    return question


PRESENT = [
    "v",
    "bool(v)",
    "v is not None and v",
    "isinstance(v, dict)",
    "isinstance(v, dict) and v",
    "not (not v)",
]
# Each is a key of the verdict, with a test of it that is true for a yes.
KEY_TESTS = [
    *[("v['approved']", test) for test in ("{}", "{} is True", "{} is not False", "{} != False")],
    *[("v.get('decision')", test) for test in ("{} == 'approve'", "{} in ('approve', 'edit')")],
    *[("v['decision']", test) for test in ("{} != 'reject'", "{} not in ('reject', 'respond')")],
]
EMPTY = ["None", "''", "False", "True", "'approve'", "'reject'"]
# Each sets `go`, and by its key alone would set it to false for a no.
GUARDS = [
    "go = ({present}) and {passes}",
    "go = not ({present}) or {passes}",
    "go = not (({present}) and not ({passes}))",
    "go = ({passes}) if {present} else {empty}",
    "part = {key} if {present} else {empty}\ngo = {part_passes}",
    "part = {empty} if not ({present}) else {key}\ngo = part is None or {part_passes}",
    "part = {empty}\nif {present}: part = {key}\ngo = {part_passes}",
    "go = True\nif {present}:\n    if not ({passes}): go = False",
    "if not ({present}): return {{}}\ngo = {passes}",
    "if not ({present}): return act()\ngo = {passes}",
    "there = bool({present})\nif not there: return act()\ngo = {passes}",
    "if not ({present}): go = {empty}\nelif {passes}: go = True\nelse: go = False",
    "go = {inline_passes}",
    "go = not bool(({present}) and not ({passes}))",
    "go = all({passes} for v in [v] if {present})",
    "def part_of(v):\n    if not ({present}): return {empty}\n    return {key}\n"
    "part = part_of(v)\ngo = {part_passes}",
    "try:\n    assert {present}\nexcept AssertionError: return act()\ngo = {passes}",
]
BRANCHES = ["if go: act()", "if not go: return {}\nact()", "act() if go else None"]
INVERTED = [
    "if {present}: return {{}}\nact()",
    "if not ({present}): act()",
    "None if {present} else act()",
    "wants_more = bool({present})\nif wants_more: return {{}}\nact()",
    "if {present}: return {{}}\nif v['decision'] == 'respond': return {{}}\nact()",
    "if not ({present}): act()\nelif {passes}: return {{}}",
]


def indented(code):
    return "    " + code.replace("\n", "\n    ")


PLACES = [
    lambda code: f"v = ask()\n{code}",
    lambda code: f"return check(ask())\n---\ndef check(v):\n{indented(code)}",
    lambda code: f"{STORE}def later(state):\n    v = state.get('reply')\n{indented(code)}",
]


@st.composite
def programs(draw, shapes, endings=("",)):
    key, test = draw(st.sampled_from(KEY_TESTS))
    present, empty = draw(st.sampled_from(PRESENT)), draw(st.sampled_from(EMPTY))
    code = draw(st.sampled_from(shapes)).format(
        present=present,
        empty=empty,
        inline_passes=test.format(f"({key} if {present} else {empty})"),
        key=key,
        passes=test.format(key),
        part_passes=test.format("part"),
    )
    return draw(st.sampled_from(PLACES))(f"{code}\n{draw(st.sampled_from(endings))}")


@settings(max_examples=150)
@given(programs(GUARDS, BRANCHES), st.sampled_from(NOES[:2]), st.sampled_from([False, "explicit"]))
def test_behind_any_guard_a_no_does_not_act_and_a_yes_does(load, code, no, strict):
    refused, approved = load(code), load(code)
    answer(refused, no, strict=strict)
    question = answer(approved, YES, strict=strict)
    assert not refused.acted
    assert approved.acted or question.guess


@settings(max_examples=60)
@given(programs(INVERTED), st.sampled_from(NOES))
def test_under_explicit_an_inverted_branch_does_not_act_on_a_no(load, code, no):
    module = load(code)
    answer(module, no, strict="explicit")
    assert not module.acted


ROUTER = STORE + "def later(s): act()\ndef route(s):\n    if not s.get('reply'): return {}\n"
ROUTER += "    return 'later' if s['reply']['approved'] else END"


@pytest.mark.parametrize(
    ("code", "heard_under"),
    [
        ("if ask(): act()", [False, True]),
        ("if ask()['approved']: act()", [False, True, "explicit"]),
        ("v = ask()\nif v and v['approved']: act()", [False, True, "explicit"]),
        ("if sayso.ask('Go?'): act()", [False, True, "explicit"]),
        ("if eval('bool')(ask()): act()", [False]),
        (ROUTER.replace("{}", "END"), [False, True, "explicit"]),
        (ROUTER.replace("{}", "'later'"), []),
    ],
)
def test_a_no_is_sent_only_as_the_setting_allows(load, code, heard_under):
    for strict in (False, True, "explicit"):
        module = load(code)
        question = answer(module, Declined(), strict=strict)
        assert ("reject" in question.decisions) == (strict in heard_under)
        assert not module.acted


def test_the_setting_takes_explicit_and_every_spelling_of_a_boolean():
    spellings = {"explicit": "explicit", "Explicit": "explicit", "1": True, "on": True, "no": False}
    for text, meaning in spellings.items():
        assert Settings(strict_answers=text).strict_answers == meaning
    with pytest.raises(ValidationError, match="true, false or explicit"):
        Settings(strict_answers="very")


@pytest.mark.parametrize(
    "code",
    [
        "v = ask()\nif v != 'reject': act()",
        "if fine(ask()): act()\n---\ndef fine(v): return v != 'reject'",
        STORE + "def later(s):\n    v = s['reply']\n    if v != 'reject': act()",
    ],
)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_no_is_not_sent_on_the_word_of_a_file_that_has_been_replaced(load, code, is_deleted):
    module = load(code)
    file = Path(module.__file__)
    file.write_text(file.read_text().replace("v != 'reject'", "v['approved']"))
    if is_deleted:
        file.unlink()
    question = answer(module, Declined(), strict=False)
    assert (question.decisions, module.acted) == (["approve"], [])
    assert "differs from its file" in question.guess


def test_code_is_still_read_when_its_file_is_replaced_after_start_up(load, monkeypatch):
    module = load("if ask() == 'ok': act()")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    sources.remember_loaded()
    Path(module.__file__).write_text("")
    assert not answer(module, YES, strict=True).guess
    assert module.acted
