"""Finds what to report as a run's outcome in its graph's state."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from sayso import Verdict
from sayso.domain.masking import mask
from sayso.domain.values import shorten, to_json, to_text
from sayso.runners.chat import ChatMessage, messages_in

_MOST_KEYS = 8
_VALUE_LENGTH = 200
_STRUCTURED_KEYS = ("structured_response", "structuredResponse")  # Python's, and JavaScript's


def stated_outcome(state: Any, before: Sequence[Any], rewritten: Collection[str]) -> str | None:
    """Returns what the graph has said since it was in the states `before`, if anything.

    `rewritten` are the keys that are known to have been set since, even if to the same value.
    """
    if isinstance(state, str):  # what a functional-API entrypoint returned
        return state.strip() or None

    def fresh(key: str) -> Any:
        value = value_of(state, key)
        is_new = key in rewritten or all(value_of(old, key) != value for old in before)
        return value if is_new else None

    if isinstance(outcome := fresh("outcome"), str) and outcome.strip():
        return outcome
    said = [each for each in _said_since(state, before) if each.text.strip()]
    if said and said[0].role == "ai":
        return said[0].text
    for key in _STRUCTURED_KEYS:
        if (structured := fresh(key)) is not None:
            return to_text(mask(to_json(structured)), indent=2)
    return said[0].text if said else None


def what_became_of_action(state: Any, outcome: str) -> Literal["done", "not_done"]:
    """Reads `outcome_ok`, which counts only together with the `outcome` that it was set with."""
    is_current = value_of(state, "outcome") == outcome
    return "not_done" if is_current and value_of(state, "outcome_ok") is False else "done"


def value_of(state: Any, key: str) -> Any:
    return state.get(key) if isinstance(state, Mapping) else None


def _said_since(state: Any, before: Sequence[Any]) -> Iterator[ChatMessage]:
    """Yields the agent's messages and its tools' results, the latest first."""

    def identities(values: Any) -> list[Any]:
        return [(each.id or at, each.text) for at, each in enumerate(messages_in(values))]

    old = {identity for values in before for identity in identities(values)}
    messages = list(zip(identities(state), messages_in(state), strict=True))
    for identity, message in reversed(messages):
        if identity in old or message.role not in ("ai", "tool"):
            return
        yield message


def account(before: Sequence[Any], after: Any, *, with_values: bool) -> str:
    """Returns a few lines on the keys that changed."""
    before, after = to_json(before), to_json(after)
    if not isinstance(after, dict):
        has_value = with_values and after is not None
        return f"Finished: {_short(mask(after))}" if has_value else "Finished."
    old = {key: value for each in before if isinstance(each, dict) for key, value in each.items()}
    changed = mask({key: value for key, value in after.items() if old.get(key) != value})
    lines = [f"{key}: {_short(value)}" if with_values else key for key, value in changed.items()]
    if len(lines) > _MOST_KEYS:
        lines[_MOST_KEYS:] = [f"and {len(lines) - _MOST_KEYS} more"]
    return "\n".join(["Finished. What changed:", *lines]) if lines else "Finished. Nothing changed."


def _short(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == set(Verdict()):
        value = {key: value[key] for key in ("approved", "note") if value[key] is not None}
    return shorten("(cleared)" if value is None else to_text(value), _VALUE_LENGTH)
