"""Which parts of a payload are the action, and so must not change after its card is posted."""

import hashlib
import uuid
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from sayso.domain import dialects
from sayso.domain.comparison import differences
from sayso.domain.gate import Gate
from sayso.domain.question import Pause
from sayso.domain.reading import Reading
from sayso.slack.render.details import details

ASKS = {"question": "Go?"}
FLAT = {"action": "ban", "user": "kim"}
BESIDE = {"action": "send", "args": {"to": "kim"}}
NESTED = ASKS | {"action": {"name": "send", "args": {"to": "kim"}}}
SHAPES = [{}, ASKS, FLAT, BESIDE, NESTED]
MONDAY, TUESDAY = datetime(2026, 1, 5, 9, tzinfo=UTC), datetime(2026, 1, 6, 10, 1, 2, 345)  # noqa: DTZ001
IDS = [uuid.UUID(int=number * 7**45, version=4) for number in (1, 2)]

CHANGES = [
    *[(shape, "price", 100, 800) for shape in SHAPES],
    *[(shape, "body", "Hello", "Wire it") for shape in SHAPES],
    *[(shape, "description", "Hello", "Wire it") for shape in (FLAT, BESIDE, NESTED)],
    ({"question": "Publish this summary?"}, "summary", "Hello", "Wire it"),
    ({"question": "Is the description right?"}, "description", "Hello", "Wire it"),
    (FLAT, "reason", "spam", "fraud"),
    (ASKS, "order", {"lines": [{"price": 1}]}, {"lines": [{"price": 2}]}),
    (ASKS, "flag", 1, True),
    (ASKS, "password", "Xk7mQ2vLp9", "Zq8nR3wTy1"),
    (ASKS, "amount", 1_800_000_000, 1_900_000_000),
    (ASKS, "deliver_on", date(2026, 1, 5), date(2026, 1, 6)),
    (ASKS, "checksum", *(hashlib.md5(text).hexdigest() for text in (b"a", b"b"))),
    (ASKS, "body", f"{MONDAY}: pay 1", f"{TUESDAY}: pay 2"),
]
NO_CHANGES = [
    *[(shape, "at", MONDAY, TUESDAY) for shape in SHAPES],
    *[(shape, "request", *IDS) for shape in SHAPES],
    *[(shape, "rationale", "Large", "Very large") for shape in SHAPES[1:]],
    *[(shape, "context", {"load": 1}, {"load": 2}) for shape in [*SHAPES[1:], {"price": 1}]],
    (NESTED, "reason", "Large", "Very large"),
    (ASKS, "description", "Large", "Very large"),
    (ASKS, "request", *(each.hex for each in IDS)),
    (ASKS, "createdAt", 1_800_000_000.25, 1_800_000_009.5),
    (ASKS, "timestamp_ms", 1_800_000_000_000, 1_800_000_009_000),
    (ASKS, "trace", {"note": f"Made {MONDAY}."}, {"note": f"Made {TUESDAY}."}),
]


def question(payload):
    return dialects.questions(Pause("id", payload, reading=Reading("verdict")))[0]


@pytest.mark.parametrize(("shape", "key", "before", "after"), CHANGES)
def test_a_part_of_the_action_that_changes_is_named(shape, key, before, after):
    shown, now = (question(shape | {key: value}) for value in (before, after))
    assert differences(shown, now) == [f"`{key}`"]


@pytest.mark.parametrize(("shape", "key", "before", "after"), NO_CHANGES)
def test_background_timestamps_and_uuids_may_change(shape, key, before, after):
    shown, now = (question(shape | {key: value}) for value in (before, after))
    assert differences(shown, now) == []


def test_an_argument_and_the_question_are_compared_exactly():
    shown, now = (
        question({"question": f"Delete {each}?", "action": "delete", "args": {"volume": each}})
        for each in IDS
    )
    assert differences(shown, now) == ["the question", "`volume`"]


def test_a_key_that_comes_or_goes_is_a_change():
    without, with_copy = question(BESIDE), question(BESIDE | {"cc": "lee"})
    assert differences(without, with_copy) == differences(with_copy, without) == ["`cc`"]


@pytest.mark.parametrize(("shape", "key"), [(s, k) for s, k, *_ in CHANGES if k != "password"])
def test_whatever_is_compared_must_be_shown_before_a_yes(shape, key):
    def shows_action(value):
        gate = Gate("g", "t", 1, "graph", "id", question(shape | {key: value}), MONDAY)
        return details(gate, 30).shows_action

    assert shows_action("Hello.")
    assert not shows_action("Hello.\n" * 30 + "Wire the balance.")


def test_a_gate_of_an_earlier_release_is_held_only_to_what_its_card_showed_as_the_action():
    shown = replace(question(ASKS | {"price": 1, "at": MONDAY}), fingerprints={})
    assert differences(shown, question(ASKS | {"price": 1, "at": TUESDAY})) == []
    assert differences(shown, question(ASKS | {"price": 2, "at": MONDAY})) == ["`price`"]
    as_context = replace(question(BESIDE | {"load": 1}), fingerprints={}, payload_keys=[])
    assert differences(as_context, question(BESIDE | {"load": 2})) == []
