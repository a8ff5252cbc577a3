"""Reads and checks what a person entered in a modal, in the sandbox, the local stand-in for Slack.

Slack's own app makes these checks before it submits a form, so input that fails them never reaches
the bot.
"""

import re
from collections.abc import Mapping

from .json_values import JsonObject
from .validators import length

Entries = Mapping[str, str | None]
"""Maps a block id to the text that was typed, or to the value of the option that was chosen."""


def inputs(blocks: list[JsonObject]) -> list[JsonObject]:
    return [block for block in blocks if block["type"] == "input"]


def problems(blocks: list[JsonObject], entries: Entries) -> dict[str, str]:
    """Returns an error message for each invalid input, by block id."""
    by_block_id = {}
    for block in inputs(blocks):
        problem = _problem(block, _entry(block, entries))
        if problem:
            by_block_id[block["block_id"]] = problem
    return by_block_id


def state(blocks: list[JsonObject], entries: Entries) -> JsonObject:
    """Returns the inputs' values as Slack gives them to the bot, in a payload's `view.state`."""
    values = {}
    for block in inputs(blocks):
        element = block["element"]
        value = _value(element, _entry(block, entries))
        values[block["block_id"]] = {element["action_id"]: {"type": element["type"], **value}}
    return {"values": values}


def _value(element: JsonObject, entry: str) -> JsonObject:
    if "options" in element:
        return {"selected_option": _option(element, entry)}
    if element["type"] == "datepicker":
        return {"selected_date": entry or None}
    return {"value": entry or None}


def _entry(block: JsonObject, entries: Entries) -> str:
    """Returns what the person entered, or the initial value if they left the input alone."""
    element = block["element"]
    initial = (
        element.get("initial_value")
        or element.get("initial_date")
        or element.get("initial_option", {}).get("value")
    )
    return entries.get(block["block_id"], initial) or ""


def _option(element: JsonObject, value: str) -> JsonObject | None:
    options: list[JsonObject] = element["options"]
    for option in options:
        if option["value"] == value:
            return option
    return None


def _problem(block: JsonObject, entry: str) -> str | None:
    element = block["element"]
    if not entry.strip():
        return None if block.get("optional") else "Please complete this required field."
    if "options" in element:
        return None if _option(element, entry) else "Please choose one of the options."
    if element["type"] == "datepicker" and not re.fullmatch(r"\d{4}-\d\d-\d\d", entry):
        return "Please choose a date."
    least = element.get("min_length", 0)
    if length(entry) < least:
        return f"Please enter at least {least} characters."
    # Slack allows no text input more than 3,000 characters.
    most = element.get("max_length", 3000)
    if length(entry) > most:
        return f"Please enter no more than {most} characters."
    return None
