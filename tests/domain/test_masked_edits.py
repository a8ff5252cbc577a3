"""A text can be edited around its masks, and what runs has the real credentials."""

import json

import pytest

from sayso.domain.edits import WrongValues, overlay, read_form
from sayso.domain.masking import MASK, mask
from sayso.errors import SaysoError

ONE = "Zk81mQ0pLw72xTn4"
TWO = "Hn4c&V8(m; Q1"
CURL = "curl -H 'Authorization: Bearer {0}' x.example/a"
ENV = "API_KEY={0}\nDB_PASSWORD='{1}'\nDEBUG=1"
TWICE = "curl -H 'X-Token: {0}' a.example\ncurl -H 'X-Token: {0}9' b.example"


def run_after_edit(text, typed):
    live = {"command": text.format(ONE, TWO)}
    shown = mask(live)
    edited = read_form({}, shown, {"command": typed.format(MASK, MASK)})
    return overlay(live, shown, edited)["command"]


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (CURL, "curl -s -X POST -H 'Authorization: Bearer {0}' x.example/b"),
        (CURL, "curl x.example/a"),
        ("curl 'x.example?api_key={0}'", "curl 'x.example/b?api_key={0}&page=2'"),
        ("deploy --token {0}", "deploy --dry-run --token {0} --env staging"),
        (ENV, "# keys\nAPI_KEY={0}\nPORT=1\nDB_PASSWORD='{1}'\nDEBUG=0"),
        (ENV, "DB_PASSWORD='{1}'"),
    ],
)
def test_the_real_credentials_are_put_back(text, typed):
    assert run_after_edit(text, typed) == typed.format(ONE, TWO)


@pytest.mark.parametrize(
    ("text", "typed", "cause"),
    [
        (CURL, CURL + "?leak={0}", "cannot be copied"),
        (CURL, "echo {0}", "cannot be changed or moved"),
        (CURL, CURL.format("{0}x"), "cannot be changed"),
        (CURL, CURL.format("{0}•"), "cannot be changed"),
        (CURL, CURL.format("•••••"), "cannot be changed"),
        (CURL, CURL.format("******"), "cannot be changed"),
        ("make", "make {0}", "cannot be moved"),
        (ENV, "DB_PASSWORD='{1}'\nAPI_KEY={0}", "reordered"),
        (ENV, "API_KEY={0}\nDB_PASSWORD={1}", "cannot be changed"),
        (ENV, "API_KEY={0}\nssh host DB_PASSWORD='{1}'", "could be run"),
        (ENV, "API_KEY={0}\necho ' DB_PASSWORD='{1}' '", "could be run"),
        (TWICE, "curl -H 'X-Token: {0}' b.example\ncurl -H 'X-Token: {0}' a.example", "alike"),
        (TWICE, "curl -H 'X-Token: {0}' b.example", "alike"),
    ],
)
def test_an_edit_that_alters_copies_or_confuses_a_mask_is_refused(text, typed, cause):
    with pytest.raises(WrongValues, match=cause):
        run_after_edit(text, typed)


def test_masks_that_look_alike_keep_their_own_values_through_one_change():
    typed = "curl -H 'X-Token: {0}' c.example\ncurl -H 'X-Token: {0}' b.example"
    assert run_after_edit(TWICE, typed) == TWICE.format(ONE).replace("a.example", "c.example")


def test_a_text_within_a_list_or_a_tuple_can_be_edited_too():
    live = {"steps": (CURL.format(ONE), "make")}
    shown = {"steps": [CURL.format(MASK), "make"]}
    edited = read_form({}, shown, {"steps": json.dumps([CURL.format(MASK) + "b", "make"])})
    assert overlay(live, shown, edited) == {"steps": [CURL.format(ONE) + "b", "make"]}


def test_a_text_that_an_earlier_release_masked_in_part_keeps_its_credential():
    live = {"text": "SECRET_KEY = 'k2m7v1b5(l6j&8h'\nDEBUG = True"}
    stored = {"text": f"SECRET_KEY = '{MASK}(l6j&8h'\nDEBUG = True"}
    edited = read_form({}, stored, {"text": stored["text"].replace("True", "False")})
    assert overlay(live, stored, edited) == {"text": live["text"].replace("True", "False")}


def test_nothing_is_restored_if_the_texts_can_be_lined_up_in_two_ways():
    with pytest.raises(SaysoError, match="unclear"):
        overlay("a=1 b=2 b=3", f"a={MASK} b={MASK}", f"a={MASK} c b={MASK}")
