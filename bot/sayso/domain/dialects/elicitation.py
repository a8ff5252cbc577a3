"""An MCP server's questions, as `langchain.mcp` raises them in the course of a tool call."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso import Verdict
from sayso.domain.dialects import own
from sayso.domain.dialects.limits import check_count
from sayso.domain.dialects.typed import as_form
from sayso.domain.question import Pause, Question


def read(pause: Pause) -> list[Question] | None:
    match pause.payload:
        case {"type": "mcp_elicitation", "tool_name": str(tool), "requests": [*requests]} if all(
            isinstance(each, dict) and isinstance(each.get("key"), str) for each in requests
        ):
            check_count(requests)
            calls = (call for call in pause.conversation.calls if call["id"] == pause.call_id)
            action = {"name": tool, "args": next(calls, {}).get("args", {})}
            return [_question(request, action) for request in requests]
    return None


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    pairs = zip(pause.payload["requests"], verdicts, strict=True)
    return {"responses": {request["key"]: _response(request, given) for request, given in pairs}}


def _question(request: dict[str, Any], action: dict[str, Any]) -> Question:
    links = {"Open": request["url"]} if "url" in request else None
    payload = {"question": request.get("message"), "action": action, "links": links}
    asked = replace(own.question(Pause("", payload)), hears_note=False)
    if not _fields(request):
        return asked
    return replace(as_form(asked, request["requested_schema"]), decisions=["edit", "reject"])


def _response(request: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    if not verdict:
        return {"action": "cancel"}  # "decline" would leave the tool's call to go on
    if "url" in request:
        return {"action": "accept"}
    return {"action": "accept", "content": verdict.args if _fields(request) else {}}


def _fields(request: dict[str, Any]) -> Any:
    schema = request.get("requested_schema")
    return isinstance(schema, dict) and schema.get("properties")
