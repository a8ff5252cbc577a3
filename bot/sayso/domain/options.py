"""The options that a payload lists: what each is called on a card, and what choosing it sends."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sayso.domain.schemas import Schema
from sayso.domain.values import fingerprint, to_json, to_text

_LABEL_KEYS = ("label", "title", "name", "text")
_VALUE_KEYS = ("value", "id", "key")


@dataclass(frozen=True)
class Option:
    """An option is one entry of a payload's `options` or `choices`."""

    label: Any
    """What people are shown, as JSON."""
    value: Any
    listed: Any
    """The entry just as the payload has it."""


def listed_in(context: Mapping[str, Any]) -> list[Option]:
    entries = _entries(context)
    if not isinstance(entries, list | tuple | dict):
        return []
    options = [_option(entry) for entry in entries]
    counts = Counter(to_text(option.label) for option in options)
    return [_told_apart(each) if counts[to_text(each.label)] > 1 else each for each in options]


def may_be_settings(context: Mapping[str, Any]) -> bool:
    """Returns True for `{"options": {"force": True}}`, which need not be a list to choose from."""
    entries = _entries(context)
    if not isinstance(entries, dict):
        return False
    return not all(isinstance(value, str | Mapping) for value in entries.values())


def still_offers(shown: Schema, now: Schema) -> bool:
    """Returns whether a form is as its card showed it, or is a choice that has lost no option."""
    if shown == now:
        return True
    before, after = _only_enum(shown), _only_enum(now)
    # A card of database format 0002 has whole entries in place of their labels.
    labels = [option.label for option in listed_in({"options": before})]
    same_field = shown.get("properties", {}).keys() == now.get("properties", {}).keys()
    offered = set(map(fingerprint, after))
    return same_field and bool(labels) and all(fingerprint(label) in offered for label in labels)


def _entries(context: Mapping[str, Any]) -> Any:
    return context.get("options") or context.get("choices")


def _option(entry: Any) -> Option:
    parts = entry if isinstance(entry, Mapping) else getattr(entry, "__dict__", {})
    label = next((parts[key] for key in _LABEL_KEYS if isinstance(parts.get(key), str)), None)
    if not label:
        return Option(to_json(entry), entry, entry)
    # Beside any label but `label`, an `id` may be one field of a record that is wanted whole.
    value_keys = _VALUE_KEYS if "label" in parts else ("value",)
    value = next((parts[key] for key in value_keys if key in parts), entry)
    return Option(to_json(label), value, entry)


def _told_apart(option: Option) -> Option:
    if option.label == to_json(option.listed):
        return option
    label = f"{option.label} ({to_text(to_json(option.value))})"
    return Option(label, option.value, option.listed)


def _only_enum(schema: Schema) -> list[Any]:
    specs = list(schema.get("properties", {}).values())
    is_a_choice = len(specs) == 1 and isinstance(specs[0], dict) and set(specs[0]) == {"enum"}
    return specs[0]["enum"] if is_a_choice else []
