"""Reads the chat in a graph's state, whether its messages are LangChain's objects or JSON."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sayso.domain.question import Conversation

_ROLES = {"user": "human", "assistant": "ai", "AIMessageChunk": "ai"}
_ROLES_BY_CLASS = {
    "HumanMessage": "human",
    "AIMessage": "ai",
    "AIMessageChunk": "ai",
    "ToolMessage": "tool",
    "SystemMessage": "system",
}


@dataclass(frozen=True)
class ChatMessage:
    role: str
    text: str
    id: str | None = None
    calls: list[dict[str, Any]] = field(default_factory=list)
    call_id: str | None = None
    """The id of the tool call whose result this is."""
    is_error: bool = False


def messages_in(state: Any) -> list[ChatMessage]:
    given = state.get("messages") if isinstance(state, Mapping) else state
    return list(filter(None, map(_message, given))) if isinstance(given, list) else []


def conversation(state: Any) -> Conversation:
    request, model_text = "", ""
    calls: list[dict[str, Any]] = []
    for message in messages_in(state):
        if message.role == "human":
            request = message.text
        elif message.role == "ai":
            model_text, calls = message.text, message.calls
        elif message.role == "tool":
            calls = [call for call in calls if call["id"] != message.call_id]
    return Conversation(request, model_text if calls else "", calls)


def user_request(given: Any) -> str:
    """Returns the user's last message in a run's input, where a bare string is one."""
    messages = given.get("messages") if isinstance(given, Mapping) else None
    listed = messages if isinstance(messages, list) else [messages]
    with_roles = [("user", each) if isinstance(each, str) else each for each in listed]
    return conversation(with_roles).request


def tool_results(value: Any, depth: int = 4) -> Iterator[tuple[str, str | None]]:
    """Yields each tool call's id in a state or an update, with its error if it failed."""
    if (message := _message(value)) and message.call_id:
        yield message.call_id, (message.text or "error") if message.is_error else None
    elif depth and isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from tool_results(part, depth - 1)


def _message(given: Any) -> ChatMessage | None:
    match given:
        case [str(role), str(text)] if role in ("human", "ai", *_ROLES):
            return ChatMessage(_ROLES.get(role, role), text)
        # This is what JavaScript's `JSON.stringify` makes of a message object.
        case {"type": "constructor", "id": [*_, str(name)], "kwargs": dict(fields)}:
            return _message(fields | {"type": _ROLES_BY_CLASS.get(name)})
    keys = given if isinstance(given, Mapping) else getattr(given, "__dict__", {})
    kind, calls = keys.get("role") or keys.get("type"), keys.get("tool_calls")
    if not isinstance(kind, str) or "content" not in keys:
        return None
    calls = calls if isinstance(calls, list) else []
    return ChatMessage(
        role=_ROLES.get(kind, kind),
        text=_text(keys["content"]),
        id=keys.get("id") and str(keys["id"]),
        calls=[_call(each) for each in calls if isinstance(each, dict)],
        call_id=keys.get("tool_call_id") and str(keys["tool_call_id"]),
        is_error=keys.get("status") == "error",
    )


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        return _text(content.get("text")) if content.get("type") == "text" else ""
    return content if isinstance(content, str) else ""


def _call(given: dict[str, Any]) -> dict[str, Any]:
    call = {"id": given.get("id"), "name": given.get("name"), "args": given.get("args", {})}
    with suppress(KeyError, TypeError, ValueError):  # as OpenAI's API writes it
        function = given["function"]
        call |= {"name": function["name"], "args": json.loads(function["arguments"])}
    return call
