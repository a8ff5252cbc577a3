"""Types survive an edit, and a wrong value is named."""

import json
from datetime import date
from decimal import Decimal
from http import HTTPMethod

import pytest
from hypothesis import given

from sayso.domain import dialects
from sayso.domain.credentials import is_secret_name
from sayso.domain.edits import WrongValues, fields, overlay, read_form
from sayso.domain.masking import MASK, mask
from sayso.domain.question import Pause
from sayso.domain.reading import Reading
from sayso.domain.values import to_json
from tests.support.strategies import arguments

MONEY = {"type": "number", "exclusiveMinimum": 0, "maximum": 120.0, "multipleOf": 0.01}
HOSTS = [{"host": host, "token": MASK} for host in ("prod", "vendor")]


def edit(value, typed, name="x", **spec):
    return read_form({"properties": {name: spec}}, {name: value}, {name: typed})[name]


@pytest.mark.parametrize(
    ("value", "typed", "spec", "expected"),
    [
        (120, "80", {}, 80),
        (120, " 79.5 ", {"name": "amount"}, 79.5),
        (120, "79.5", {"type": "number"}, 79.5),
        (1, "1234567890123456789", {}, 1234567890123456789),
        ({"id": 2**63 + 1}, f'{{"id": {2**63 + 1}, "a": 0.1}}', {}, {"id": 2**63 + 1, "a": 0.1}),
        ("2027-01-01", "2027-02-28", {"format": "date"}, "2027-02-28"),
        (120.0, "80", {}, 80.0),
        ("0042", "0043", {}, "0043"),
        ("true", "false", {}, "false"),
        (True, "false", {}, False),
        ([1], "[1, 2]", {}, [1, 2]),
        (120, "19.99", MONEY, 19.99),
        ("120.00", "19.90", MONEY, "19.90"),
        (None, "3", {"anyOf": [{"type": "integer"}, {"type": "null"}]}, 3),
        (3, "", {"anyOf": [{"type": "integer"}, {"type": "null"}]}, None),
        (1, "2", {"enum": [1, 2]}, 2),
    ],
)
def test_a_value_keeps_its_type(value, typed, spec, expected):
    assert json.dumps(edit(value, typed, **spec)) == json.dumps(expected)


@pytest.mark.parametrize(
    ("value", "typed", "spec", "cause"),
    [
        *[(120, text, {}, "Enter a number") for text in ("1,200", "$5", "NaN", "", "9" * 30)],
        (120, "1.5", {"type": "integer"}, "whole number"),
        ("120.00", "120.01", MONEY, "It can be at most 120"),
        ("120.00", "0", MONEY, "must be more than 0"),
        (120, "1.005", MONEY, "must be a multiple of 0.01"),
        ("ab", "a", {"minLength": 2}, "needs at least 2 characters"),
        ([1], "[1,", {}, "not JSON"),
        ([1], "[NaN]", {}, "not a number that can be stored"),
        ([1], "{}", {}, "must stay a JSON list"),
        ([1], "[" * 2900, {}, "nested too deeply|not JSON"),
        ([{"token": MASK}], json.dumps([{}, {"token": MASK}]), {}, "cannot be moved"),
        (HOSTS, json.dumps(HOSTS[::-1]), {}, "stay in place"),
        ([{"to": HOSTS}], json.dumps([{"to": HOSTS[::-1]}]), {}, "stay in place"),
        ({"a": 1}, "{}", {"required": ["a"]}, "It needs a"),
        (2, "2.5", {}, "whole number"),
        (2, str(2**64), {}, "too many digits"),
        (0.5, "1234567890123456789", {}, "too many digits"),
        ([1], "[0.12345678901234567891]", {}, "too many digits"),
        ([1], "[1, 2.5]", {"items": {"type": "integer"}}, "In item 2: Enter a whole number"),
        ("a@b.example", "kim@", {"format": "email"}, "an e-mail address"),
        ("", "example.com", {"anyOf": [{"type": "null"}, {"format": "uri"}]}, "a whole address"),
        ("", "tomorrow", {"format": "date-time"}, "a date and a time"),
        ("2027-01-01", "2027-02-30", {"format": "date"}, "Enter a date"),
        (1, "2", {"$ref": "https://127.0.0.1:1/schema"}, "cannot be checked"),
    ],
)
def test_a_wrong_value_is_named_on_its_field(value, typed, spec, cause):
    with pytest.raises(WrongValues, match=f"^x: .*({cause})"):
        edit(value, typed, **spec)


def test_an_item_that_is_edited_in_place_keeps_its_secret():
    live = [{"host": "prod", "token": "one"}, {"host": "vendor", "token": "two"}]
    edited = edit(HOSTS, json.dumps([HOSTS[0], HOSTS[1] | {"host": "backup"}]))
    assert overlay(live, HOSTS, edited) == [live[0], {"host": "backup", "token": "two"}]


def test_a_date_and_an_enum_get_pickers_and_come_back_as_themselves():
    live = {"on": date(2027, 1, 1), "method": HTTPMethod.GET}
    payload = {"action": {"args": live}, "decisions": ["edit"]}
    (asked,) = dialects.questions(Pause("id", payload, reading=Reading("verdict")))
    assert [field.kind for field in fields(asked.schema, asked.args)] == ["date", "choice"]
    edited = read_form(asked.schema, asked.args, {"on": "2027-03-04", "method": "PUT"})
    assert repr(overlay(live, asked.args, edited)) == repr(
        {"on": date(2027, 3, 4), "method": HTTPMethod.PUT}
    )


@pytest.mark.parametrize("listed", [["", "a"], ["a"]])
def test_a_menu_that_starts_at_the_empty_string_has_no_empty_label(listed):
    schema = {"properties": {"tag": {"enum": listed}}}
    (field,) = fields(schema, {"tag": ""})
    assert (sorted(field.choices), field.initial) == (['""', "a"], '""')
    assert read_form(schema, {"tag": ""}, {"tag": '""'}) == {"tag": ""}


def test_a_list_cannot_be_shifted_so_that_one_host_gets_anothers_token():
    args = {"to": [{"host": "a", "token": MASK}, {"host": "b", "token": MASK}]}
    shifted = [{"host": "b", "token": MASK}, {"host": "c", "token": "new"}]
    with pytest.raises(WrongValues, match="only one item"):
        read_form({}, args, {"to": json.dumps(shifted)})
    replaced = [{"host": "b", "token": "one"}, {"host": "c", "token": "two"}]
    assert read_form({}, args, {"to": json.dumps(replaced)}) == {"to": replaced}


@pytest.mark.parametrize("amounts", [["2.50"], ["2.50", "1.10", "7"], []])
def test_a_list_that_grows_or_shrinks_keeps_the_types_of_its_items(amounts):
    live = [{"amount": Decimal("1.10")}, {"amount": Decimal("2.50")}]
    shown = [{"amount": "1.10"}, {"amount": "2.50"}]
    merged = overlay(live, shown, [{"amount": amount} for amount in amounts])
    assert merged == [{"amount": Decimal(amount)} for amount in amounts]


def test_fixed_hidden_and_overlong_values_are_not_offered():
    args = {"currency": "USD", "password": MASK, "body": "x" * 3001, "n": 1}
    schema = {"properties": {"currency": {"readOnly": True}}}
    assert [field.name for field in fields(schema, args) if not field.locked] == ["n"]
    assert read_form(schema, args, dict.fromkeys(args, "2")) == args | {"n": 2}


@given(arguments)
def test_an_untouched_form_gives_the_graph_its_own_values(live):
    shown = mask(to_json(live))
    typed = {field.name: field.initial for field in fields({}, shown)}
    assert overlay(live, shown, read_form({}, shown, typed)) is live


def test_secrets_are_known_by_their_keys():
    secret = ["password", "API_KEY", "apiKey", "x-api-key", "accessToken", "Authorization"]
    assert all(map(is_secret_name, [*secret, "client_secret", "db_password_hash", "private_key"]))
    assert not any(map(is_secret_name, ["max_tokens", "secretary", "author", "key", "passenger"]))
