"""Which of a turn's tool calls have come back, as read from what its nodes wrote."""

from langchain_core.messages import AIMessage, ToolMessage

from sayso_client._tools import ToolCalls

CALL = AIMessage("", tool_calls=[{"id": "c0", "name": "refund", "args": {}}])
FAILURE = ToolMessage("No funds", tool_call_id="c0", status="error")


def test_a_call_that_reuses_an_id_does_not_get_the_earlier_calls_result():
    calls = ToolCalls()
    calls.read("", [CALL, FAILURE])
    assert calls.error_of(["c0"]) == "No funds"
    calls.read("", [CALL])
    assert (calls.have_come_back(["c0"]), calls.error_of(["c0"])) == (False, None)


def test_a_state_with_a_type_and_content_is_not_taken_for_a_message():
    calls = ToolCalls()
    calls.read("", {"type": "ticket", "content": "Help", "messages": [CALL, FAILURE]})
    assert calls.error_of(["c0"]) == "No funds"
