"""Finds a run's outcome in its graph's state: the text that is posted in Slack when it finishes.

The outcome is the first of these that is new since the run last paused: the state's `outcome`, the
agent's last message, its structured response, or a tool's result. An older one would describe an
earlier turn. If none is new, `account` lists the keys of the state that changed.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from sayso import Verdict
from sayso.domain.masking import mask
from sayso.domain.values import Json, JsonObject, shorten, to_json, to_text
from sayso.runners.chat import ChatMessage, messages_in

_MOST_KEYS = 8
"""How many changed keys `account` lists. It only counts the rest."""
_VALUE_LENGTH = 200
"""How many characters of each value `account` shows."""
_STRUCTURED_KEYS = ("structured_response", "structuredResponse")  # Python's, and JavaScript's


def stated_outcome(
    state: object, before: Sequence[object], rewritten: Collection[str]
) -> str | None:
    """Returns the outcome that the graph itself has put into `state`, or None if none is new.

    `before` has the earlier states of the graph and of any subgraphs that asked. A value is new if
    none of them had it. `rewritten` are keys that count as new in any case, because the graph is
    known to have set them again, perhaps to the same value.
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
    """Returns "not_done" if the graph has set `outcome_ok` to False, and otherwise "done".

    The flag counts only if the text being reported, `outcome`, is the state's own `outcome`.
    Otherwise the flag may be left over from an earlier turn.
    """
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
    """Returns what recognises a message in two states. Its position stands in for a missing id."""
    return message.id or position, message.text


def account(before: Sequence[object], after: object, *, with_values: bool) -> str:
    """Returns a few lines on the keys that changed, for a graph that states no outcome.

    An example is "Finished. What changed:" followed by the line "status: refunded". With
    `with_values` False, for a state that may be confidential, only the keys are named.
    """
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
    """Returns a value as a short text. Of a `Verdict`, it shows only `approved` and `note`."""
    if isinstance(value, dict) and value.keys() == set(Verdict()):
        value = {key: value[key] for key in ("approved", "note") if value[key] is not None}
    return shorten("(cleared)" if value is None else to_text(value), _VALUE_LENGTH)
