"""What is left of a gate outside the private chat that it came from."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sayso.domain import dialects
from sayso.domain.gate import Edit, Gate
from sayso.domain.privacy import PRIVATE_VALUE, public_gate
from sayso.domain.question import Pause

REQUEST = "Run git push --force for Ann, who is leaving us on Friday for Initech"
PUSH = {"name": "shell", "args": {"command": "git push --force"}}


def gate_for(payload, turn=1):
    (question,) = dialects.questions(Pause("pause", payload))
    return Gate("gate", "thread", turn, "graph", "pause", question, datetime.now(UTC))


@pytest.mark.parametrize(
    ("payload", "title", "shows_action"),
    [
        ({"question": "Force this push?", "action": PUSH}, "Force this push?", True),
        ({"question": "Push for Initech?", "action": PUSH}, "Run shell?", True),
        ({"action": PUSH, "rationale": REQUEST, "context": {"a": REQUEST}}, "Run shell?", True),
        ({"action": PUSH, "links": {"a": "https://a.io/Initech"}}, "Run shell?", True),
        ({"action": {"name": "say", "args": {"to": [{"a": REQUEST}]}}}, "Run say?", False),
        ({"question": "Go on?", "about": REQUEST[-18:]}, "Go on?", False),
        (f"Shall I: {REQUEST}", "May the agent go on?", False),
        ("Deploy now?", "Deploy now?", True),
    ],
)
def test_the_request_goes_and_no_yes_is_offered_to_what_went_with_it(payload, title, shows_action):
    public = public_gate(gate_for(payload), REQUEST)
    assert (public.gate.title, public.shows_action) == (title, shows_action)
    assert "Initech" not in repr(public.gate)


def test_a_request_without_spaces_is_recognised():
    public = public_gate(
        gate_for("山田さんの退職を進めますか"), "山田さんの退職手続きをお願いします"
    )
    assert public.gate.title == "May the agent go on?"


def test_an_edit_of_a_private_value_is_private():
    gate = gate_for({"action": {"name": "say", "args": {"text": REQUEST}}})
    edited = replace(gate, edit=Edit({"text": "Off to Initech"}, "U1", 1))
    assert "Initech" not in repr(public_gate(edited, REQUEST).gate)


def test_what_may_quote_a_message_that_is_no_longer_known_is_left_out():
    payload = {"question": "Push for Initech?", "action": PUSH}
    assert public_gate(gate_for(payload, turn=2), "Yes, do").gate.title == "Run shell?"
    assert public_gate(gate_for(payload), None).gate.args == {"command": PRIVATE_VALUE}
