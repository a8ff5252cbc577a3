"""Which of a turn's tool calls have come back, as read from what its nodes wrote."""

from langchain_core.messages import AIMessage, ToolMessage

from sayso_client._tools import ToolCalls

CALL = AIMessage("", tool_calls=[{"id": "c0", "name": "refund", "args": {}}])
FAILURE = ToolMessage("No funds", tool_call_id="c0", status="error")


def test_a_state_with_a_type_and_content_is_not_taken_for_a_message():
    calls = ToolCalls()
    calls.read("", {"type": "ticket", "content": "Help", "messages": [CALL, FAILURE]})
    assert calls.error_of(["c0"]) == "No funds"
