"""Finds what to report as a run's outcome in its graph's state.

The outcome is the first of these that is new since the run last paused: the state's `outcome`, the
agent's last message, its structured response, or a tool's result. An older one would describe an
earlier turn. If there is none, `account` lists the keys that changed.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from sayso import Verdict
from sayso.domain.masking import mask
from sayso.domain.values import Json, JsonObject, shorten, to_json, to_text
from sayso.runners.chat import ChatMessage, messages_in

_MOST_KEYS = 8
_VALUE_LENGTH = 200
_STRUCTURED_KEYS = ("structured_response", "structuredResponse")  # Python's, and JavaScript's


def stated_outcome(
    state: object, before: Sequence[object], rewritten: Collection[str]
) -> str | None:
    """Returns what the graph has said since it was in the states `before`, if anything.

    `rewritten` are the keys that are known to have been set since, even if to the same value.
    """
    if isinstance(state, str):  # what a functional-API entrypoint returned
        return state.strip() or None

    def new_value(key: str) -> Any:
        value = value_of(state, key)
        is_new = key in rewritten or all(value_of(old, key) != value for old in before)
        return value if is_new else None

    outcome = new_value("outcome")
    if isinstance(outcome, str) and outcome.strip():
        return outcome
    messages = [message for message in _said_since(state, before) if message.text.strip()]
    latest = messages[0] if messages else None
    if latest and latest.role == "ai":
        return latest.text
    for key in _STRUCTURED_KEYS:
        structured = new_value(key)
        if structured is not None:
            return to_text(mask(to_json(structured)), indent=2)
    return latest.text if latest else None


def what_became_of_action(state: object, outcome: str) -> Literal["done", "not_done"]:
    """Reads `outcome_ok`, which counts only together with the `outcome` that it was set with."""
    is_current = value_of(state, "outcome") == outcome
    return "not_done" if is_current and value_of(state, "outcome_ok") is False else "done"


def value_of(state: object, key: str) -> Any:
    return state.get(key) if isinstance(state, Mapping) else None


def _said_since(state: object, before: Sequence[object]) -> Iterator[ChatMessage]:
    """Yields the agent's new messages and its tools' new results, the latest first."""
    old = set()
    for earlier in before:
        for position, message in enumerate(messages_in(earlier)):
            old.add(_identity(message, position))
    for position, message in reversed(list(enumerate(messages_in(state)))):
        if _identity(message, position) in old or message.role not in ("ai", "tool"):
            return
        yield message


def _identity(message: ChatMessage, position: int) -> tuple[str | int, str]:
    return message.id or position, message.text


def account(before: Sequence[object], after: object, *, with_values: bool) -> str:
    """Returns a few lines on the keys that changed. `with_values` is False if they are secret."""
    earlier_states = to_json(before)
    state = to_json(after)
    if not isinstance(state, dict):
        has_value = with_values and state is not None
        return f"Finished: {_short(mask(state))}" if has_value else "Finished."

    old: JsonObject = {}
    for earlier in earlier_states:
        if isinstance(earlier, dict):
            old |= earlier
    changed = mask({key: value for key, value in state.items() if old.get(key) != value})
    lines = [f"{key}: {_short(value)}" if with_values else key for key, value in changed.items()]
    if not lines:
        return "Finished. Nothing changed."
    if len(lines) > _MOST_KEYS:
        lines = [*lines[:_MOST_KEYS], f"and {len(lines) - _MOST_KEYS} more"]
    return "\n".join(["Finished. What changed:", *lines])


def _short(value: Json) -> str:
    """Returns a value as a short text. Of a verdict, it keeps only the answer and the note."""
    if isinstance(value, dict) and value.keys() == set(Verdict()):
        value = {key: value[key] for key in ("approved", "note") if value[key] is not None}
    return shorten("(cleared)" if value is None else to_text(value), _VALUE_LENGTH)
