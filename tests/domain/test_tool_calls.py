"""What LangChain's middleware is asked and told, in Python's spelling and in JavaScript's."""

import pytest

from sayso import Declined, Verdict
from sayso.domain import dialects
from sayso.domain.dialects import batched, typed
from sayso.domain.question import Pause
from sayso.runners.outcome import stated_outcome

CALLS = [{"name": "pay", "args": {"amount": 9}}]
SCHEMA = {"properties": {"amount": {"maximum": 10}}}
ALLOWED = ["approve", "edit"]
PYTHON_CONFIG = {"action_name": "pay", "allowed_decisions": ALLOWED, "args_schema": SCHEMA}
JAVASCRIPT_CONFIG = {"actionName": "pay", "allowedDecisions": ALLOWED, "argsSchema": SCHEMA}
PYTHON = {"action_requests": CALLS, "review_configs": [PYTHON_CONFIG]}
JAVASCRIPT = {"actionRequests": CALLS, "reviewConfigs": [JAVASCRIPT_CONFIG]}
FROM_THE_SDK = JAVASCRIPT | {
    "action_requests": CALLS,
    "review_configs": [JAVASCRIPT_CONFIG | {"allowed_decisions": ALLOWED}],
}


@pytest.mark.parametrize(
    ("payload", "edit_keys"),
    [
        (PYTHON, ["edited_action"]),
        (JAVASCRIPT, ["editedAction"]),
        (FROM_THE_SDK, ["edited_action", "editedAction"]),
    ],
)
def test_each_spelling_asks_the_same_and_gets_its_edit_back_in_kind(payload, edit_keys):
    pause = Pause("p", payload)
    (question,) = dialects.questions(pause)
    assert (question.action, question.decisions, question.schema) == ("pay", ALLOWED, SCHEMA)
    edit = Verdict(True, "edit", "U0ALICE", args={"amount": 4})
    edited = {key: {"name": "pay", "args": {"amount": 4}} for key in edit_keys}
    assert batched.answer(pause, [edit]) == {"decisions": [{"type": "edit"} | edited]}


@pytest.mark.parametrize(
    "verdict",
    [
        Declined(approver="U0ALICE", note="expired"),
        Declined(decision="respond", approver="U0ALICE", note="expired"),
        Declined(approver=None, note="Never on a Friday."),
    ],
)
def test_a_no_that_is_not_an_expiry_keeps_its_words(verdict):
    (sent,) = batched.answer(Pause("p", PYTHON), [verdict])["decisions"]
    assert sent == {"type": verdict.decision, "message": verdict.note}


@pytest.mark.parametrize("key", ["message", "feedback", "comment"])
def test_a_schema_is_told_in_words_that_nobody_answered(key):
    texts = {name: {"type": "string"} for name in (key, "note", "reason")}
    pause = Pause("p", "Go?", {"properties": {"approved": {"type": "boolean"}} | texts})
    sent = typed.answer(pause, [Declined(note="expired", reason="expired")])
    assert sent.pop(key).startswith("Nobody answered in time.")
    assert sent == {"approved": False, "note": "expired", "reason": "expired"}
    assert typed.answer(pause, [Declined(approver="U0ALICE", note="expired")])[key] == "expired"


@pytest.mark.parametrize("key", ["structured_response", "structuredResponse"])
def test_a_structured_response_is_the_outcome(key):
    assert '"paid": 4' in stated_outcome({key: {"paid": 4}}, [{}], ())
