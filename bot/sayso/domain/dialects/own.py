"""Reads Sayso's own keys from any payload. A bare string is the question, the rest is context."""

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

_RATIONALE_KEYS = ("rationale", "reason", "summary", "description")
_DRAFT_KEYS = ("summary", "description")
_KEYS = {"question", "context", "links", "alternatives", "action", "decisions", "args"}
_KEYS |= {"Value", "rationale"}
# The host is plain ASCII with no user name before it, so the card can show where a link leads.
_LINK = re.compile(r"https://[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?([/?#][^\s<>|\\\x00-\x1f]{0,2000})?")


def question(pause: Pause) -> Question:
    given = _as_keys(pause.payload)
    rest = {key: value for key, value in given.items() if value is not None or key not in _KEYS}
    text = masked_text(rest.pop("question", ""))
    alternatives = [masked_text(each) for each in _as_list(rest.pop("alternatives", []))]
    decisions = _take_decisions(rest)
    name, args, schema, extras = _take_action(rest)
    if not args and not schema.get("properties"):
        decisions = ["approve" if each == "edit" else each for each in decisions]
    links, unlinked = _take_links(rest)
    labelled = rest.pop("context") if isinstance(rest.get("context"), Mapping) else {}
    context = {str(label): value for label, value in labelled.items()}
    reasons = _rationale_keys(rest, text, is_named=bool(name), has_args=bool(args))
    rationale = "\n\n".join(masked_text(rest.pop(key)) for key in reasons)
    loose = {f"{key} (payload)" if key in context else key: value for key, value in rest.items()}
    return Question(
        text=text,
        rationale=rationale,
        context=context | loose | unlinked,
        payload_keys=list(loose),
        links=links,
        alternatives=alternatives,
        action=name,
        args=args,
        extras=extras,
        schema=schema,
        decisions=list(dict.fromkeys(decisions)),
    )


def payload_keys(pause: Pause) -> set[str]:
    return set(_as_keys(pause.payload))


def _rationale_keys(rest: Values, text: str, *, is_named: bool, has_args: bool) -> list[str]:
    """Returns the keys that say why a person is asked. The others stay, as part of the action."""
    given = [key for key in _RATIONALE_KEYS if rest.get(key) is not None]
    # In "Publish this summary?", the summary is what is approved.
    words = re.findall(r"\w+", text.lower())
    given = [key for key in given if key not in _DRAFT_KEYS or key not in words]
    if is_named and not has_args and rest.keys() - set(given):
        # The payload's own keys are the arguments, and `reason` or `summary` may be one of them.
        return [key for key in given if key == "rationale"]
    if is_named or has_args:
        return [key for key in given if key != "description"]
    return given


def _as_keys(payload: Any) -> dict[str, Any]:
    if isinstance(payload, str):
        payload = {"question": payload}
    elif isinstance(payload, BaseModel) or is_dataclass(payload):
        payload = getattr(payload, "__dict__", payload)
    if not isinstance(payload, Mapping):
        payload = {"Value": payload}
    return {str(key): value for key, value in payload.items()}


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _take_decisions(rest: dict[str, Any]) -> list[Decision]:
    """Removes and returns the decisions. A list with an unknown word stays, as context."""
    words = {to_text(each).strip().lower() for each in _as_list(rest.get("decisions", []))}
    if words and words <= set(DECISIONS):
        del rest["decisions"]
    else:
        words |= {"approve", "reject"}
    return [each for each in DECISIONS if each in words]


def _take_action(rest: dict[str, Any]) -> tuple[str | None, Values, Values, Values]:
    """Removes the action, and returns its name, its arguments, their schema and its extras."""
    given = rest.pop("action", {})
    if isinstance(given, str):  # LangGraph's own examples write {"action": "send_email", ...}
        given = {"name": given, "args": rest.pop("args", {})}
    action = _as_keys(given)
    name, schema, args = (action.pop(key, None) for key in ("name", "schema", "args"))
    args = {} if args is None else _as_keys(args if isinstance(args, Mapping) else {"args": args})
    extras = {
        f"{key} (action)" if key in args else key: value
        for key, value in action.items()
        if value is None or key in args
    }
    if not isinstance(schema, Mapping | BaseModel | None):
        extras["schema (action)" if "schema" in args else "schema"], schema = schema, None
    # Whatever else stands in an action is part of what is approved, so it may not vary either.
    args = _without_nulls(action) | args
    name = None if name is None else masked_text(name)
    return name, args, _without_nulls(_as_keys(schema or {})), extras


def _without_nulls(values: Values) -> Values:
    return {key: value for key, value in values.items() if value is not None}


def _take_links(rest: dict[str, Any]) -> tuple[dict[str, str], Values]:
    """Removes the links, and returns the plain https ones, and the others to be shown as text."""
    if not isinstance(rest.get("links"), Mapping):
        return {}, {}
    given = _without_nulls(_as_keys(rest.pop("links")))
    live = {k: url for k, url in given.items() if isinstance(url, str) and _LINK.fullmatch(url)}
    others = {label: value for label, value in given.items() if label not in live}
    masked = json.loads(masked_text(others))
    return live, {f"{label} (not linked)": value for label, value in masked.items()}
