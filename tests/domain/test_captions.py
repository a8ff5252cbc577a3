"""Gates that ask the same question can be told apart in a list or a recap."""

from dataclasses import replace

from sayso.domain.captions import captions
from sayso.domain.gate import GateVerdict, Origin
from sayso.slack.render import notices
from tests.domain.test_card_contents import NOW, RUN, calling, words


def calls(*arguments):
    return [
        replace(calling(**args), id=f"g{number}", thread_id=f"t{number}")
        for number, args in enumerate(arguments)
    ]


def values(gates):
    return [caption.values for caption in captions(gates).values()]


def test_the_value_that_differs_comes_first():
    gates = calls(*({"a": 1, "b": 2, "c": 3, "branch": name} for name in "xy"))
    assert values(gates) == ["branch: x · a: 1 · b: 2", "branch: y · a: 1 · b: 2"]


def test_a_long_value_is_shown_where_it_differs():
    first, second = values(calls(*({"path": "/srv" * 50 + end} for end in ("/old", "/new"))))
    assert first.endswith("/old")
    assert second.endswith("/new")


def test_equal_calls_are_told_apart_by_their_threads():
    assert values(calls({"n": 1}, {"n": 1})) == ["n: 1 · thread t0", "n: 1 · thread t1"]


def test_a_recap_names_what_differs_and_who_asked_and_nothing_of_the_others():
    gate, other = calls(*({"a": 1, "b": 2, "c": 3, "branch": name} for name in ("mine", "theirs")))
    no = GateVerdict("reject", "U1", NOW)
    gate = replace(gate, status="rejected", verdict=no, origin=Origin("U2"))
    shown = words(notices.recap(RUN, gate, None, [other]))
    assert shown.startswith("Go?\nbranch: mine · a: 1 · b: 2\nAsked by <@U2>\n🚫 Rejected")
    assert "theirs" not in shown
