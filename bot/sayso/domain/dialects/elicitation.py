"""Reads and answers the questions that an MCP server asks during a tool call.

MCP calls such a question an elicitation, and `langchain.mcp` raises it as an interrupt. Each
request in the payload becomes a gate. A request with fields gets a form. Any other gets Approve and
Reject, with a link if it has a URL to visit.
"""

from collections.abc import Sequence
from dataclasses import replace

from sayso import Verdict
from sayso.domain.dialects import own
from sayso.domain.dialects.limits import check_count
from sayso.domain.dialects.typed import as_form
from sayso.domain.question import Pause, Question
from sayso.domain.values import Json, JsonObject


def read(pause: Pause) -> list[Question] | None:
    """Returns a question for each request, or None if the payload is not an elicitation."""
    match pause.payload:
        case {"type": "mcp_elicitation", "tool_name": str(tool), "requests": [*requests]}:
            if not all(map(_is_request, requests)):
                return None
            check_count(requests)
            action = {"name": tool, "args": _arguments_of_asking_call(pause)}
            return [_question(request, action) for request in requests]
    return None


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> JsonObject:
    """Returns the value to resume with, which has a response under each request's key."""
    pairs = zip(pause.payload["requests"], verdicts, strict=True)
    responses = {request["key"]: _response(request, verdict) for request, verdict in pairs}
    return {"responses": responses}


def _is_request(request: object) -> bool:
    return isinstance(request, dict) and isinstance(request.get("key"), str)


def _arguments_of_asking_call(pause: Pause) -> Json:
    for call in pause.conversation.calls:
        if call["id"] == pause.call_id:
            return call.get("args", {})
    return {}


def _question(request: JsonObject, action: JsonObject) -> Question:
    links = {"Open": request["url"]} if "url" in request else None
    payload = {"question": request.get("message"), "action": action, "links": links}
    # `own.question` reads Sayso's own payload keys. MCP's response has no place for a note.
    asked = replace(own.question(Pause("", payload)), hears_note=False)
    if not _has_fields(request):
        return asked
    # Submitting a form is the decision "edit".
    return replace(as_form(asked, request["requested_schema"]), decisions=["edit", "reject"])


def _response(request: JsonObject, verdict: Verdict) -> JsonObject:
    if not verdict:
        return {"action": "cancel"}  # "decline" would leave the tool's call to go on
    if "url" in request:
        return {"action": "accept"}
    return {"action": "accept", "content": verdict.args if _has_fields(request) else {}}


def _has_fields(request: JsonObject) -> bool:
    schema = request.get("requested_schema")
    return isinstance(schema, dict) and bool(schema.get("properties"))
