"""Reads the options that a graph offers in its payload, the value that it gives `interrupt()`.

With `{"options": [{"label": "Refund", "value": "r"}]}`, a card shows "Refund", and choosing it
sends the graph "r".
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sayso.domain.schemas import Schema
from sayso.domain.values import Json, fingerprint, to_json, to_text

_LABEL_KEYS = ("label", "title", "name", "text")
_VALUE_KEYS = ("value", "id", "key")


@dataclass(frozen=True)
class Option:
    """An option is one entry of a payload's `options` or `choices`."""

    label: Json
    """What people are shown, as JSON."""
    value: Any
    """What the graph is sent if it is chosen."""
    listed: Any
    """The entry just as the payload has it."""


def listed_in(context: Mapping[str, Any]) -> list[Option]:
    """Returns the options in a question's context, which has the payload's own keys.

    A dict's options are its keys: `{"S": 10, "L": 20}` offers "S" and "L".
    """
    entries = _entries(context)
    if not isinstance(entries, list | tuple | dict):
        return []
    options = [_option(entry) for entry in entries]
    counts = Counter(to_text(option.label) for option in options)
    for index, option in enumerate(options):
        if counts[to_text(option.label)] > 1:
            options[index] = _with_value_in_label(option)
    return options


def may_be_settings(context: Mapping[str, Any]) -> bool:
    """Returns whether `options` may be the action's settings, and not something to choose from.

    `{"force": True}` may be, while `{"a": "Refund", "b": "Replace"}` reads as a menu, since each
    value describes its key. In doubt, the caller looks at whether the graph's code wants a choice.
    """
    entries = _entries(context)
    if not isinstance(entries, dict):
        return False
    return not all(isinstance(value, str | Mapping) for value in entries.values())


def still_offers(shown: Schema, now: Schema) -> bool:
    """Returns whether an answer to the form that a card showed still fits the form asked now.

    A form is the JSON Schema of an answer. Before Sayso sends an answer, it has the graph ask
    again, and compares the two forms. They must be equal, except that a choice may gain options:
    whoever chose from ["S", "L"] has also given an answer to ["S", "M", "L"].
    """
    if shown == now:
        return True
    before = _only_enum(shown)
    after = _only_enum(now)
    # Release 0.2.0 stored whole entries, such as {"label": "Small", "value": 1}, where forms now
    # have labels. Reading them as options gives the labels either way.
    labels = [option.label for option in listed_in({"options": before})]
    same_field = shown.get("properties", {}).keys() == now.get("properties", {}).keys()
    offered = set(map(fingerprint, after))
    return same_field and bool(labels) and all(fingerprint(label) in offered for label in labels)


def _entries(context: Mapping[str, Any]) -> Any:
    return context.get("options") or context.get("choices")


def _option(entry: object) -> Option:
    """Reads one entry. An entry with no label, such as a string, is its own label and value."""
    parts = entry if isinstance(entry, Mapping) else getattr(entry, "__dict__", {})
    labels = [parts[key] for key in _LABEL_KEYS if isinstance(parts.get(key), str) and parts[key]]
    if not labels:
        return Option(to_json(entry), entry, entry)
    # In `{"label": "Kim", "id": 7}` the id is the value. But `{"name": "Kim", "id": 7}` may be a
    # record that the graph wants back whole.
    value_keys = _VALUE_KEYS if "label" in parts else ("value",)
    values = [parts[key] for key in value_keys if key in parts]
    value = values[0] if values else entry
    return Option(to_json(labels[0]), value, entry)


def _with_value_in_label(option: Option) -> Option:
    """Tells apart an option whose label another has too."""
    if option.label == to_json(option.listed):
        return option  # it is its own label, so its value would add nothing
    label = f"{option.label} ({to_text(to_json(option.value))})"
    return Option(label, option.value, option.listed)


def _only_enum(schema: Schema) -> list[Json]:
    """Returns the options of a form that is one choice, and nothing for any other form."""
    specs = list(schema.get("properties", {}).values())
    is_a_choice = len(specs) == 1 and isinstance(specs[0], dict) and set(specs[0]) == {"enum"}
    return specs[0]["enum"] if is_a_choice else []
