"""Reading a graph's state: its chat, its tool results, and what to report as its outcome."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.messages.utils import convert_to_messages

from sayso.gates.question import Conversation
from sayso.gates.secrets import mask
from sayso.gates.values import to_json, to_text

_ACCOUNT_KEYS = 8
_ACCOUNT_WIDTH = 200


def messages_in(state: Any) -> list[BaseMessage]:
    given = state.get("messages") if isinstance(state, Mapping) else state
    try:
        # A list of plain strings would convert too, but is seldom a chat.
        chat = isinstance(given, list) and not any(isinstance(each, str) for each in given)
        return convert_to_messages(given) if chat else []  # type: ignore[arg-type]
    except Exception:  # a key that is only called "messages" must not fail the run
        return []


def conversation(state: Any) -> Conversation:
    request, remark = "", ""
    calls: list[dict[str, Any]] = []
    for message in messages_in(state):
        if isinstance(message, HumanMessage):
            request = str(message.text)
        elif isinstance(message, AIMessage):
            remark, calls = str(message.text), [dict(call) for call in message.tool_calls]
        elif isinstance(message, ToolMessage):
            calls = [call for call in calls if call["id"] != message.tool_call_id]
    return Conversation(request, remark if calls else "", calls)


def tool_results(value: Any, depth: int = 4) -> Iterator[tuple[str, str | None]]:
    """Each tool call's id in a state or an update, with its error if it came back as one."""
    if isinstance(value, ToolMessage):
        yield value.tool_call_id, (str(value.text) or "error") if value.status == "error" else None
    elif depth and isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from tool_results(part, depth - 1)


def stated_outcome(state: Any, set_this_turn: set[str]) -> str | None:
    """The state's `outcome`, else its last AI message, unless an earlier turn left them there."""
    if isinstance(state, str):  # what a functional-API entrypoint returned
        return state.strip() or None
    outcome = state.get("outcome") if isinstance(state, Mapping) else None
    if isinstance(outcome, str) and outcome.strip() and "outcome" in set_this_turn:
        return outcome
    chat = messages_in(state) if "messages" in set_this_turn else []
    reply = takewhile(lambda each: not isinstance(each, HumanMessage), reversed(chat))
    said = (str(each.text) for each in reply if isinstance(each, AIMessage))
    return next((text for text in said if text.strip()), None)


def account(before: Any, after: Any) -> str:
    """A few lines on the keys that changed."""
    before, after = to_json(before), to_json(after)
    if not isinstance(after, dict):
        return "Finished." if after is None else f"Finished: {_short(mask(after))}"
    old = before if isinstance(before, dict) else {}
    changed = mask({key: value for key, value in after.items() if old.get(key) != value})
    lines = [f"{key}: {_short(value)}" for key, value in list(changed.items())[:_ACCOUNT_KEYS]]
    if len(changed) > _ACCOUNT_KEYS:
        lines.append(f"and {len(changed) - _ACCOUNT_KEYS} more")
    return "\n".join(["Finished. What changed:", *lines]) if lines else "Finished. Nothing changed."


def _short(value: Any) -> str:
    text = to_text(value)
    return text if len(text) <= _ACCOUNT_WIDTH else text[: _ACCOUNT_WIDTH - 1] + "…"
