"""Applies a reviewer's edit to the graph's own values.

A value has three versions here. `live` is the graph's own, with real credentials and types such as
Decimal and Enum. `shown` is the JSON that the reviewer saw, with masks in place of credentials.
`edited` is that JSON as the reviewer left it.

`overlay` keeps the credentials and the types through an edit. `check_masks` and `may_swap_secrets`
find the edits after which it could not tell which credential belongs where.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any

from sayso.domain import masked_edits
from sayso.domain.masking import MASK, has_mask
from sayso.domain.values import Json, JsonObject, clean, to_json, to_text

NUMBER = re.compile(r"[-+]?([0-9]{1,28}(\.[0-9]{0,18})?|\.[0-9]{1,18})([eE][-+]?[0-9]{1,2})?")
"""A number as a reviewer may type it, such as `-12`, `1200.50` or `1e3`."""


def same(first: Json, second: Json) -> bool:
    """Compares two JSON values. 120 is the same as 120.0, but true is not the same as 1."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    return bool(first == second) and isinstance(first, bool) == isinstance(second, bool)


def overlay(live: Any, shown: Json, edited: Json) -> Any:
    """Returns the graph's own value, changed only where the reviewer changed what they saw."""
    if same(edited, shown):
        return live
    if isinstance(shown, str) and isinstance(edited, str) and MASK in shown and MASK in edited:
        live_text = live if isinstance(live, str) else to_text(live)
        return masked_edits.restore(live_text, shown, edited)
    if not isinstance(live, Mapping | list) and has_mask(edited):
        live = to_json(live)  # a tuple or a model, whose hidden values are still needed
    if isinstance(edited, dict) and isinstance(shown, dict) and isinstance(live, Mapping):
        return _overlay_mapping(live, shown, edited)
    are_lists = all(isinstance(version, list) for version in (live, shown, edited))
    if are_lists and len(live) == len(edited):
        return [overlay(*versions) for versions in zip(live, shown, edited, strict=True)]
    if are_lists and len(live) == len(shown):
        return [_item_of_resized_list(live, shown, item) for item in edited]
    return _in_type_of(live, edited)


def _item_of_resized_list(live: list[Any], shown: Any, item: Json) -> Any:
    """Returns an item of a list that has grown or shrunk, where positions no longer match.

    An item that the reviewer kept is the graph's own. Any other takes the types of the list's first
    item, if the graph's items are all of one type.
    """
    if has_mask(item):  # masks look alike, so there is no telling whose credential this one hides
        return item
    for live_item, shown_item in zip(live, shown, strict=True):
        if same(item, shown_item):
            return live_item
    if len({type(live_item) for live_item in live}) == 1:
        return overlay(live[0], shown[0], item)
    return item


def _overlay_mapping(
    live: Mapping[object, object], shown: JsonObject, edited: JsonObject
) -> dict[object, object]:
    live_keys = {clean(str(key)): key for key in live}  # JSON has turned each key into text
    merged: dict[object, object] = {}
    for key, part in edited.items():
        if key in live_keys:
            live_key = live_keys[key]
            merged[live_key] = overlay(live[live_key], shown[key], part)
        else:
            merged[key] = part
    return merged


def _in_type_of(live: object, edited: Json) -> object:
    """Returns the edited value as a Decimal, an Enum or a date, if the graph's value is one."""
    if isinstance(live, Decimal) and NUMBER.fullmatch(str(edited)):
        return Decimal(str(edited))
    with suppress(TypeError, ValueError):  # an emptied field stays None
        if isinstance(live, Enum):
            return type(live)(edited)
        if type(live) is date:
            return date.fromisoformat(edited)
    return edited


def check_masks(shown: Json, edited: Json) -> None:
    """Raises ValueError unless `overlay` can put a hidden value in the place of each mask."""
    if same(shown, edited):
        return
    if isinstance(shown, str) and isinstance(edited, str) and MASK in shown:
        is_replaced = shown == MASK and "•" not in edited
        if not is_replaced:
            masked_edits.check(shown, edited)
    elif isinstance(shown, dict) and isinstance(edited, dict):
        for key, part in edited.items():
            check_masks(shown.get(key), part)
    elif isinstance(shown, list) and isinstance(edited, list) and len(shown) == len(edited):
        for shown_item, edited_item in zip(shown, edited, strict=True):
            check_masks(shown_item, edited_item)
    elif has_mask(edited):
        raise ValueError("A hidden value cannot be moved. Leave it where it was.")


def may_swap_secrets(shown: Json, edited: Json) -> bool:
    """Returns whether a changed item of a list keeps a mask, while another with a mask changed too.

    The reviewer may then have reordered the items. Masks look alike, so `overlay` would give each
    item the credential of the one that was there before.
    """
    if isinstance(shown, dict) and isinstance(edited, dict):
        return any(may_swap_secrets(shown[key], edited[key]) for key in shown.keys() & edited)
    if isinstance(shown, list) and isinstance(edited, list):
        pairs = zip(shown, edited, strict=False)
        changed = [(old, new) for old, new in pairs if has_mask(old) and not same(old, new)]
        still_masked = [(old, new) for old, new in changed if has_mask(new)]
        if still_masked and len(changed) > 1:
            return True
        return any(may_swap_secrets(old, new) for old, new in still_masked)
    return False
