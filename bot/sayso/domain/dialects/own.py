"""Builds a question from Sayso's own keys, such as `question` and `action`, in any payload.

    {"question": "Refund?", "action": {"name": "issue_refund", "args": {"amount": 120}}}

A bare string is the question's text. Each `_take_` function removes the keys that it understands
from `rest`, a copy of the payload, and whatever is left at the end is shown on the card as context.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

from sayso.domain.masking import masked_text
from sayso.domain.question import DECISIONS, Decision, Pause, Question
from sayso.domain.values import to_text

Values = dict[str, Any]
"""Values are a graph's own, by name. They need not be JSON."""

_RATIONALE_KEYS = ("rationale", "reason", "summary", "description")
_DRAFT_KEYS = ("summary", "description")
"""The keys of a rationale that may instead hold the very text that is to be approved."""
# Sayso's own keys. One whose value is None counts as absent, while any other key's None is shown.
_KEYS = {
    "question",
    "context",
    "links",
    "alternatives",
    "action",
    "decisions",
    "args",
    "rationale",
    "Value",  # `_as_keys` gives this key to a payload that has none
}
# The host is plain ASCII with no user name before it, so the card can show where a link leads.
# It matches "https://example.com:8443/orders?id=7", but not "https://example.com@other.test".
_LINK = re.compile(r"https://[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?([/?#][^\s<>|\\\x00-\x1f]{0,2000})?")


def question(pause: Pause) -> Question:
    """Returns what the payload asks. Its arguments and context are not masked yet."""
    payload = _as_keys(pause.payload)
    rest = {key: value for key, value in payload.items() if value is not None or key not in _KEYS}
    text = masked_text(rest.pop("question", ""))
    alternatives = _as_list(rest.pop("alternatives", []))
    decisions = _take_decisions(rest)
    name, args, schema, extras = _take_action(rest)
    if not args and not schema.get("properties"):  # there is nothing to edit
        decisions = ["approve" if decision == "edit" else decision for decision in decisions]
    links, unlinked = _take_links(rest)
    context = _take_context(rest)
    rationale_keys = _rationale_keys(rest, text, is_named=bool(name), has_args=bool(args))
    rationale = "\n\n".join(masked_text(rest.pop(key)) for key in rationale_keys)

    other_keys = {}
    for key, value in rest.items():
        label = f"{key} (payload)" if key in context else key
        other_keys[label] = value
    return Question(
        text=text,
        rationale=rationale,
        context=context | other_keys | unlinked,
        payload_keys=list(other_keys),
        links=links,
        alternatives=[masked_text(alternative) for alternative in alternatives],
        action=name,
        args=args,
        extras=extras,
        schema=schema,
        decisions=list(dict.fromkeys(decisions)),
    )


def payload_keys(pause: Pause) -> set[str]:
    """Returns every key of the payload, whether or not Sayso knows it."""
    return set(_as_keys(pause.payload))


def _rationale_keys(rest: Values, text: str, *, is_named: bool, has_args: bool) -> list[str]:
    """Returns the keys that say why a person is asked. The others stay, as part of the action.

    A rationale may change while a gate waits, and the action may not. So a key that may be a part
    of what is approved is never taken for a rationale. `is_named` says that the payload names an
    action, and `has_args` that it has `args`.
    """
    # In "Publish this summary?", the summary is what is approved.
    words = re.findall(r"\w+", text.lower())
    drafts = [key for key in _DRAFT_KEYS if key in words]
    present = [key for key in _RATIONALE_KEYS if rest.get(key) is not None]
    keys = [key for key in present if key not in drafts]

    has_other_keys = any(key not in keys for key in rest)
    if is_named and not has_args and has_other_keys:
        # In {"action": "ban", "user": "kim", "reason": "spam"}, the payload's own keys are the
        # arguments, and `reason` is one of them.
        return [key for key in keys if key == "rationale"]
    if is_named or has_args:
        # Beside an action, a `description` is often the text that the action will send or save.
        return [key for key in keys if key != "description"]
    return keys


def _as_keys(payload: object) -> Values:
    """Returns any payload as a dict with string keys: 7 becomes `{"Value": 7}`."""
    if isinstance(payload, str):
        payload = {"question": payload}
    elif isinstance(payload, BaseModel) or is_dataclass(payload):
        payload = getattr(payload, "__dict__", payload)
    if not isinstance(payload, Mapping):
        payload = {"Value": payload}
    return {str(key): value for key, value in payload.items()}


def _as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _take_context(rest: Values) -> Values:
    if not isinstance(rest.get("context"), Mapping):
        return {}
    return {str(label): value for label, value in rest.pop("context").items()}


def _take_decisions(rest: Values) -> list[Decision]:
    """Removes and returns the decisions, which are approve and reject if the payload has none.

    A list with an unknown word may be the graph's own data, so it stays on the card. The decisions
    are then approve and reject, with any other known ones that the list has.
    """
    words = {to_text(word).strip().lower() for word in _as_list(rest.get("decisions", []))}
    if words and words <= set(DECISIONS):
        del rest["decisions"]
    else:
        words |= {"approve", "reject"}
    return [decision for decision in DECISIONS if decision in words]


def _take_action(rest: Values) -> tuple[str | None, Values, Values, Values]:
    """Removes the action, and returns its name, its arguments, their schema and its extras.

    The extras are values that the card shows but a verdict does not carry, such as a null, or a key
    of the action that has the same name as an argument.
    """
    written = rest.pop("action", {})
    if isinstance(written, str):  # LangGraph's own examples write {"action": "send_email", ...}
        written = {"name": written, "args": rest.pop("args", {})}
    action = _as_keys(written)
    name = action.pop("name", None)
    schema = action.pop("schema", None)
    args = _as_arguments(action.pop("args", None))

    extras = {}
    for key, value in action.items():
        if key in args:
            extras[f"{key} (action)"] = value
        elif value is None:
            extras[key] = value
    if not isinstance(schema, Mapping | BaseModel | None):  # it is a value, and no JSON Schema
        label = "schema (action)" if "schema" in args else "schema"
        extras[label] = schema
        schema = None

    # The action's other keys are part of what is approved, so they count as arguments.
    args = _without_nulls(action) | args
    if name is not None:
        name = masked_text(name)
    return name, args, _without_nulls(_as_keys(schema or {})), extras


def _as_arguments(written: object) -> Values:
    if written is None:
        return {}
    if isinstance(written, Mapping):
        return _as_keys(written)
    return {"args": written}


def _without_nulls(values: Values) -> Values:
    return {key: value for key, value in values.items() if value is not None}


def _take_links(rest: Values) -> tuple[dict[str, str], Values]:
    """Removes the links. Returns those that match `_LINK`, and the rest to be shown as text."""
    if not isinstance(rest.get("links"), Mapping):
        return {}, {}
    links = {}
    others = {}
    for label, url in _without_nulls(_as_keys(rest.pop("links"))).items():
        if isinstance(url, str) and _LINK.fullmatch(url):
            links[label] = url
        else:
            others[label] = url
    masked = json.loads(masked_text(others))  # the masked text of a dict is its JSON
    return links, {f"{label} (not linked)": value for label, value in masked.items()}
