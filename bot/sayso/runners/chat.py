"""Reads the chat in a graph's state, whether its messages are LangChain's objects or JSON.

The chat is the list of messages between a user, a model and its tools. Runners read it to learn
what the user asked for, which tool call a gate is about, and whether an approved call succeeded.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from sayso.domain.question import Conversation
from sayso.domain.values import Json, JsonObject

_ROLES = {"user": "human", "assistant": "ai", "AIMessageChunk": "ai"}
"""Maps other names for a role to LangChain's own."""
_ROLES_BY_CLASS = {
    "HumanMessage": "human",
    "AIMessage": "ai",
    "AIMessageChunk": "ai",
    "ToolMessage": "tool",
    "SystemMessage": "system",
}


@dataclass(frozen=True)
class ChatMessage:
    """Holds the parts of a message that Sayso reads, whichever form the message came in."""

    role: str
    """LangChain's name for who wrote the message, such as "human", "ai" or "tool"."""
    text: str
    id: str | None = None
    calls: list[JsonObject] = field(default_factory=list)
    """The tool calls that it asks for, each with an `id`, a `name` and `args`."""
    call_id: str | None = None
    """The id of the tool call whose result this is."""
    is_error: bool = False
    """Whether this is the result of a tool call that failed."""


def messages_in(state: object) -> list[ChatMessage]:
    """Returns the messages of a state that has them under `messages`, or is a list of them."""
    items = state.get("messages") if isinstance(state, Mapping) else state
    if not isinstance(items, list):
        return []
    messages = [_message(item) for item in items]
    return [message for message in messages if message]


def conversation(state: object) -> Conversation:
    """Returns the user's last message, and the model's tool calls that have no result yet.

    If there are such calls, the text that the model wrote along with them is returned too.
    """
    request = ""
    model_text = ""
    calls: list[JsonObject] = []
    for message in messages_in(state):
        if message.role == "human":
            request = message.text
        elif message.role == "ai":
            model_text = message.text
            calls = message.calls
        elif message.role == "tool":
            calls = [call for call in calls if call["id"] != message.call_id]
    return Conversation(request, model_text if calls else "", calls)


def user_request(run_input: Json) -> str:
    """Returns the user's last message in a run's input.

    A bare string counts as a message from the user, as in `{"messages": "Refund my order"}`.
    """
    messages = run_input.get("messages") if isinstance(run_input, Mapping) else None
    items = messages if isinstance(messages, list) else [messages]
    with_roles = [("user", item) if isinstance(item, str) else item for item in items]
    return conversation(with_roles).request


def tool_results(value: object, depth: int = 4) -> Iterator[tuple[str, str | None]]:
    """Yields the id of each tool call that has a result, with its error, or None if it succeeded.

    `value` is a graph's state, or a node's update to the state. It is searched for messages through
    `depth` levels of dicts and lists.
    """
    message = _message(value)
    if message and message.call_id:
        if message.is_error:
            yield message.call_id, message.text or "error"
        else:
            yield message.call_id, None
    elif depth and isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        for part in parts:
            yield from tool_results(part, depth - 1)


def _message(value: object) -> ChatMessage | None:
    """Reads a `(role, text)` pair, a dict or a LangChain object. Returns None for a non-message."""
    match value:
        case [str(role), str(text)] if role in ("human", "ai", *_ROLES):
            return ChatMessage(_ROLES.get(role, role), text)
        # This is what JavaScript's `JSON.stringify` makes of a message object.
        case {"type": "constructor", "id": [*_, str(name)], "kwargs": dict(arguments)}:
            return _message(arguments | {"type": _ROLES_BY_CLASS.get(name)})
    fields = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    kind = fields.get("role") or fields.get("type")
    if not isinstance(kind, str) or "content" not in fields:
        return None
    calls = fields.get("tool_calls")
    if not isinstance(calls, list):
        calls = []
    return ChatMessage(
        role=_ROLES.get(kind, kind),
        text=_text(fields["content"]),
        id=_id(fields.get("id")),
        calls=[_call(call) for call in calls if isinstance(call, dict)],
        call_id=_id(fields.get("tool_call_id")),
        is_error=fields.get("status") == "error",
    )


def _id(value: Json) -> Json:
    """Returns an id as text. One that is missing or empty stays as it is."""
    return str(value) if value else value


def _text(content: Json) -> str:
    """Returns the text of a message's content, which is a string or a list of blocks."""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        return _text(content.get("text")) if content.get("type") == "text" else ""
    return content if isinstance(content, str) else ""


def _call(fields: JsonObject) -> JsonObject:
    """Returns a tool call's `id`, `name` and `args`, from LangChain's form or from OpenAI's."""
    call = {"id": fields.get("id"), "name": fields.get("name"), "args": fields.get("args", {})}
    with suppress(KeyError, TypeError, ValueError):  # as OpenAI's API writes it
        function = fields["function"]
        call |= {"name": function["name"], "args": json.loads(function["arguments"])}
    return call
