"""Types survive an edit, and a wrong value is named."""

import json

import pytest
from hypothesis import given

from sayso.domain.edits import WrongValues, fields, overlay, read_form
from sayso.domain.masking import MASK, is_secret, mask
from sayso.domain.values import to_json
from tests.support.strategies import arguments

MONEY = {"type": "number", "exclusiveMinimum": 0, "maximum": 120.0, "multipleOf": 0.01}
HOSTS = [{"host": host, "token": MASK} for host in ("prod", "vendor")]


def edit(value, typed, **spec):
    return read_form({"properties": {"x": spec}}, {"x": value}, {"x": typed})["x"]


@pytest.mark.parametrize(
    ("value", "typed", "spec", "expected"),
    [
        (120, "80", {}, 80),
        (120, " 79.5 ", {}, 79.5),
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
        ("120.00", "120.01", MONEY, "120.01 is greater than the maximum of 120"),
        ("120.00", "0", MONEY, "less than or equal to the minimum"),
        (120, "1.005", MONEY, "not a multiple of 0.01"),
        ("ab", "a", {"minLength": 2}, "too short"),
        ([1], "[1,", {}, "not JSON"),
        ([1], "[NaN]", {}, "not a number that can be stored"),
        ([1], "{}", {}, "must stay a JSON list"),
        ([1], "[" * 2900, {}, "nested too deeply|not JSON"),
        ([{"token": MASK}], json.dumps([{}, {"token": MASK}]), {}, "cannot be moved"),
        (HOSTS, json.dumps(HOSTS[::-1]), {}, "stay in place"),
        ([{"to": HOSTS}], json.dumps([{"to": HOSTS[::-1]}]), {}, "stay in place"),
        ({"a": 1}, "{}", {"required": ["a"]}, "'a' is a required property"),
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
    assert all(map(is_secret, [*secret, "client_secret", "db_password_hash", "private_key"]))
    assert not any(map(is_secret, ["max_tokens", "secretary", "author", "key", "passenger"]))
