"""Reads and validates the input blocks of a modal, as Slack's client does before it submits."""

import re
from collections.abc import Mapping

from .json_values import Json
from .validators import length

Entries = Mapping[str, str | None]
"""Maps a block id to the text that was typed, or to the value of the option that was chosen."""


def inputs(blocks: list[Json]) -> list[Json]:
    return [block for block in blocks if block["type"] == "input"]


def problems(blocks: list[Json], entries: Entries) -> dict[str, str]:
    """Returns an error message for each invalid input, by block id."""
    found = {block["block_id"]: _problem(block, _entry(block, entries)) for block in inputs(blocks)}
    return {block_id: problem for block_id, problem in found.items() if problem}


def state(blocks: list[Json], entries: Entries) -> Json:
    """Returns the `view.state` field of an interaction payload."""
    values = {}
    for block in inputs(blocks):
        element, entry = block["element"], _entry(block, entries)
        value: Json = (
            {"selected_option": _option(element, entry)}
            if "options" in element
            else {"selected_date" if element["type"] == "datepicker" else "value": entry or None}
        )
        values[block["block_id"]] = {element["action_id"]: {"type": element["type"], **value}}
    return {"values": values}


def _entry(block: Json, entries: Entries) -> str:
    element = block["element"]
    initial = element.get("initial_value") or element.get("initial_date")
    initial = initial or element.get("initial_option", {}).get("value")
    return entries.get(block["block_id"], initial) or ""


def _option(element: Json, value: str) -> Json | None:
    return next((option for option in element["options"] if option["value"] == value), None)


def _problem(block: Json, entry: str) -> str | None:
    element = block["element"]
    if not entry.strip():
        return None if block.get("optional") else "Please complete this required field."
    if "options" in element:
        return None if _option(element, entry) else "Please choose one of the options."
    if element["type"] == "datepicker" and not re.fullmatch(r"\d{4}-\d\d-\d\d", entry):
        return "Please choose a date."
    if length(entry) < (least := element.get("min_length", 0)):
        return f"Please enter at least {least} characters."
    if length(entry) > (most := element.get("max_length", 3000)):
        return f"Please enter no more than {most} characters."
    return None
