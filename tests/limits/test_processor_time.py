"""No text that a caller or a model sends can cost much processor time."""

import time
from contextlib import contextmanager

import pytest

from sayso.domain import dialects
from sayso.domain.edits import WrongValues, read_form
from sayso.domain.question import Pause
from sayso.domain.schemas import check_schemas
from sayso.domain.validation import violations
from sayso.errors import SaysoError
from sayso.slack.render.diffs import short_diff, whole_diff
from sayso.tickets.html import as_text
from sayso_triage.reading import read
from tests.domain.test_card_contents import calling, card
from tests.support.bot import graphs_in

DOUBLING = {
    "type": "object",
    "properties": {"approved": {"type": "boolean"}, "note": {"type": "string"}},
    "allOf": [{"$ref": "#/$defs/0"}],
    "$defs": {
        **{str(level): {"allOf": [{"$ref": f"#/$defs/{level + 1}"}] * 2} for level in range(30)},
        "30": {},
    },
}
BACKTRACKING = "^(a|aa)+$"
LETTERS = "a" * 80 + "!"


@contextmanager
def within(seconds):
    started = time.thread_time()
    yield
    assert time.thread_time() - started < seconds


@pytest.mark.parametrize(("rows", "kinds"), [(1000, 1000), (1900, 101), (10_000, 10_000)])
def test_a_diff_of_every_other_row_is_quick_and_shows_only_those_rows(rows, kinds):
    old = [f"{number % kinds},open" for number in range(rows)]
    new = [row.replace("open", "paid") if number % 2 else row for number, row in enumerate(old)]
    texts = "\n".join(old), "\n".join(["id,status", *new])
    with within(2):
        short_diff(*texts)
        lines = whole_diff(*texts).split("\n")
    assert [line[2:] for line in lines if line[0] != "+"] == old
    assert [line[2:] for line in lines if line[0] != "-"] == ["id,status", *new]
    assert sum(line[0] == "-" for line in lines) == rows // 2


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr("sayso.domain.bounded_validator.MAX_SECONDS", 0.05)


def batch(calls, schema=None):
    config = {"action_name": "tool", "allowed_decisions": ["approve", "edit", "reject"]}
    payload = {
        "action_requests": [{"name": "tool", "args": {}} | call for call in calls],
        "review_configs": [config | {"args_schema": schema}],
    }
    return dialects.questions(Pause("id", payload))


def test_a_description_that_repeats_the_default_ones_heading_is_read_quickly():
    with within(2):
        [question] = batch([{"description": "Careful." + "\n\nTool: x" * 49_000}])
    assert question.rationale.startswith("Careful.\n\nTool: x")


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (DOUBLING, {}),
        ({"$defs": DOUBLING["$defs"], "not": {"$ref": "#/$defs/0"}}, {}),
        (
            DOUBLING
            | {
                "allOf": [
                    {"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/$defs/0"}
                ]
            },
            {},
        ),
        ({"pattern": BACKTRACKING}, LETTERS),
        ({"patternProperties": {BACKTRACKING: {}}}, {LETTERS: 1}),
        ({"additionalProperties": False, "patternProperties": {BACKTRACKING: {}}}, {LETTERS: 1}),
    ],
)
def test_a_check_that_would_take_hours_is_given_up(short_limit, schema, value):
    with within(0.5), pytest.raises(SaysoError, match="processor time"):
        violations(schema, value)


def test_an_edit_that_cannot_be_checked_in_time_is_refused(short_limit):
    schema = {"properties": {"name": {"pattern": BACKTRACKING}}}
    with pytest.raises(WrongValues, match="cannot be checked"):
        read_form(schema, {"name": "a"}, {"name": LETTERS})
    assert read_form(schema, {"name": "a"}, {"name": "aaa"}) == {"name": "aaa"}


@pytest.mark.parametrize("pattern", ["((a{999}){999}){999}", "a" * 10_001, "^[" * 4999], ids=len)
def test_a_pattern_that_is_costly_to_compile_is_refused(pattern):
    with within(1), pytest.raises(SaysoError, match="pattern"):
        check_schemas({"pattern": pattern})


def test_many_objects_are_quickly_found_unique_or_not():
    items = [{"id": number} for number in range(10_000)]
    with within(1):
        assert not violations({"uniqueItems": True}, [*items, {"id": True}])
        assert violations({"uniqueItems": True}, [*items, {"id": 1}])


def test_a_batch_is_refused_for_its_count_or_for_its_copies_of_a_schema():
    with within(1):
        with pytest.raises(SaysoError, match="more than 1,000 questions"):
            batch([{}] * 30_000)
        with pytest.raises(SaysoError, match="counting each one's schema"):
            batch([{}] * 1000, {"description": "x" * 500_000})


def test_deep_values_under_long_names_are_drawn_quickly():
    value = {"text": "x" * 100_000}
    for _ in range(50):
        value = {"k" * 1000: value}
    with within(2):
        assert card(calling(value=value)).blocks


@pytest.mark.parametrize("unclosed", ["<!--", "<a ", '<a b="x>', "<![x", "</a ", "<?"])
def test_html_that_is_never_closed_is_read_quickly(unclosed):
    with within(1):
        assert as_text("<p>Refund me</p>" + unclosed * 20_000).startswith("Refund me")


def test_html_keeps_its_text_and_loses_its_markup():
    body = '<!DOCTYPE html><p title="a>b">1 < 2<!-- <b>no</b> --></p>Refund<br/>me <!-- now'
    assert as_text(body) == "1 < 2\nRefund\nme <!-- now"


def test_a_ticket_of_one_endless_number_is_read_quickly():
    with within(1):
        assert read({"ticket_id": "1", "body": "Refund " + "1'" * 25_000}).amount is None


@pytest.mark.storm
def test_a_caller_is_told_that_its_schema_is_too_costly(launch_once):
    bot = launch_once(graphs_in("plain.py", "pay"))
    asked = {"source": "job", "interrupt": "Go?", "response_schema": DOUBLING}
    response = bot.http.post("/v1/approvals", json=asked)
    assert response.status_code == 422
    assert "processor time" in response.text
    bot.start("pay").approve().until("done")
