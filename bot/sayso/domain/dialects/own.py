"""Reads Sayso's own keys from any payload. A bare string is the question, the rest is context."""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

from sayso.domain.masking import mask, masked_text
from sayso.domain.question import DECISIONS, Decision, Pause, Question
from sayso.domain.values import to_text

_RATIONALE_KEYS = ("rationale", "reason", "summary", "description")
# The host is plain ASCII with no user name before it, so the card can show where a link leads.
_LINK = re.compile(r"https://[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?([/?#][^\s<>|\\\x00-\x1f]{0,2000})?")


def question(pause: Pause) -> Question:
    rest = _as_keys(pause.payload)
    text = masked_text(rest.pop("question", ""))
    rationale = "\n\n".join(masked_text(rest.pop(key)) for key in _RATIONALE_KEYS if key in rest)
    alternatives = [masked_text(each) for each in _as_list(rest.pop("alternatives", []))]
    decisions = _take_decisions(rest)
    name, args, schema = _take_action(rest)
    if not args and not schema.get("properties"):
        decisions = ["approve" if each == "edit" else each for each in decisions]
    links = _take_links(rest)
    return Question(
        text=text,
        rationale=rationale,
        context=_context(rest),
        links=links,
        alternatives=alternatives,
        action=name,
        args=args,
        schema=schema,
        decisions=list(dict.fromkeys(decisions)),
    )


def _as_keys(payload: Any) -> dict[str, Any]:
    if isinstance(payload, str):
        payload = {"question": payload}
    elif isinstance(payload, BaseModel) or is_dataclass(payload):
        payload = getattr(payload, "__dict__", payload)
    if not isinstance(payload, Mapping):
        payload = {"Value": payload}
    return {str(key): value for key, value in payload.items() if value is not None}


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _take_decisions(rest: dict[str, Any]) -> list[Decision]:
    """Removes and returns the decisions. A list with an unknown word is left to be shown as
    context."""
    words = {to_text(each).strip().lower() for each in _as_list(rest.get("decisions", []))}
    if words and words <= set(DECISIONS):
        del rest["decisions"]
    else:
        words |= {"approve", "reject"}
    return [each for each in DECISIONS if each in words]


def _take_action(rest: dict[str, Any]) -> tuple[str | None, dict[str, Any], dict[str, Any]]:
    given = rest.pop("action", {})
    if isinstance(given, str):  # LangGraph's own examples write {"action": "send_email", ...}
        given = {"name": given, "args": rest.pop("args", {})}
    action = _as_keys(given)
    name, schema = action.pop("name", None), action.pop("schema", {})
    args = action.pop("args", {})
    args = dict(args) if isinstance(args, Mapping) else {"args": args}
    # Whatever else stands in an action is part of what is approved, so it may not vary either.
    args = action | {str(key): value for key, value in args.items()}
    return (None if name is None else masked_text(name)), args, _as_keys(schema)


def _take_links(rest: dict[str, Any]) -> dict[str, str]:
    """Removes and returns the plain https links. Any others are left to be shown as text."""
    if not isinstance(rest.get("links"), Mapping):
        return {}
    given = _as_keys(rest.pop("links"))
    live = {k: url for k, url in given.items() if isinstance(url, str) and _LINK.fullmatch(url)}
    others = mask({label: value for label, value in given.items() if label not in live})
    rest.update({f"{label} (not linked)": value for label, value in others.items()})
    return live


def _context(rest: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(rest.get("context"), Mapping):
        return rest
    context = {str(label): value for label, value in rest.pop("context").items()}
    return context | {f"{k} (payload)" if k in context else k: value for k, value in rest.items()}
