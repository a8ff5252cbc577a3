"""Validates Block Kit, Slack's JSON for layouts, in the sandbox, the local stand-in for Slack.

A message or a view that Slack would refuse must fail here too. (A view is a modal, or the app's
Home tab.) Blocks that the sandbox cannot display are refused as well. What is accepted gets the ids
that Slack would add.

The schemas are made of the functions in `validators.py`, and their numbers are Slack's limits
unless a comment says otherwise:

- `string(75)` is 1 to 75 characters, and `array(item, 10)` is 1 to 10 items.
  `least=` sets another minimum. An array with no number gets a generous bound, not Slack's.
- `record` takes an object's required fields as a dict, and its optional fields as keywords.
- `by_type` chooses a schema by the object's `type`.
"""

import json
import secrets
from collections import Counter
from copy import deepcopy

from .errors import ApiError
from .json_values import Json, JsonObject, objects
from .validators import (
    InvalidValue,
    Validator,
    array,
    boolean,
    by_type,
    integer,
    length,
    one_of,
    record,
    string,
)

# Slack documents no limit on the total text in a message's blocks. The shortest message that it has
# been reported to refuse had 11,341 characters, so the sandbox's own limit is just below that.
MAX_MESSAGE_TEXT = 11_000
# This is Slack's limit on the JSON of a whole view.
MAX_VIEW_BYTES = 250_000


def _plain(max_length: int) -> Validator:
    """Returns a validator for one of Slack's text objects that allows no formatting."""
    return by_type(plain_text=record({"text": string(max_length)}, emoji=boolean))


def _plain_or_mrkdwn(max_length: int) -> Validator:
    """Returns a validator for a text object that may also be in mrkdwn, Slack's own markup."""
    return by_type(
        plain_text=record({"text": string(max_length)}, emoji=boolean),
        mrkdwn=record({"text": string(max_length)}, verbatim=boolean),
    )


_ID = string(255)
_CONFIRM_DIALOG = record(
    {
        "title": _plain(100),
        "text": _plain_or_mrkdwn(300),
        "confirm": _plain(30),
        "deny": _plain(30),
    },
    style=one_of("primary", "danger"),
)
_BUTTON = by_type(
    button=record(
        {"text": _plain(75)},
        action_id=_ID,
        value=string(2000),
        url=string(3000),
        style=one_of("primary", "danger"),
        accessibility_label=string(75),
        confirm=_CONFIRM_DIALOG,
    )
)

_STYLE = record(bold=boolean, italic=boolean, strike=boolean, code=boolean)
# A span is a piece of rich text in one style. Slack documents no limit for its text, so the size of
# a whole view serves as a generous bound.
_SPAN_TEXT = string(MAX_VIEW_BYTES)
_SPANS = array(
    by_type(
        text=record({"text": _SPAN_TEXT}, style=_STYLE),
        link=record({"url": string(3000)}, text=_SPAN_TEXT, style=_STYLE),
        user=record({"user_id": _ID}, style=_STYLE),
        usergroup=record({"usergroup_id": _ID}, style=_STYLE),
    )
)
_PARAGRAPH = record({"elements": _SPANS})
_BORDERED = record({"elements": _SPANS}, border=integer(0, 1))
_RICH_TEXT = by_type(
    rich_text_section=_PARAGRAPH,
    rich_text_preformatted=_BORDERED,
    rich_text_quote=_BORDERED,
    rich_text_list=record(
        {
            "style": one_of("bullet", "ordered"),
            "elements": array(by_type(rich_text_section=_PARAGRAPH)),
        },
        indent=integer(0, 8),
        offset=integer(0, 10**9),  # a generous bound, not Slack's
    ),
)

# An option in a dropdown must be plain text, while a radio button's may be formatted.
_SELECT_OPTION = record({"text": _plain(75), "value": string(75)}, description=_plain(75))
_RADIO_OPTION = record(
    {"text": _plain_or_mrkdwn(75), "value": string(75)}, description=_plain_or_mrkdwn(75)
)
_INPUT_ELEMENT = by_type(
    plain_text_input=record(
        action_id=_ID,
        initial_value=string(3000, least=0),
        placeholder=_plain(150),
        multiline=boolean,
        min_length=integer(0, 3000),
        max_length=integer(1, 3000),
        focus_on_load=boolean,
    ),
    static_select=record(
        {"options": array(_SELECT_OPTION, 100)},
        action_id=_ID,
        initial_option=_SELECT_OPTION,
        placeholder=_plain(150),
        focus_on_load=boolean,
    ),
    # A date is YYYY-MM-DD, which is exactly 10 characters.
    datepicker=record(action_id=_ID, initial_date=string(10, least=10), placeholder=_plain(150)),
    radio_buttons=record(
        {"options": array(_RADIO_OPTION, 10)},
        action_id=_ID,
        initial_option=_RADIO_OPTION,
        focus_on_load=boolean,
    ),
)

# These blocks may be in any message or view. Only a modal may also have inputs, and only a message
# may have a table.
_COMMON_BLOCKS = {
    "header": record({"text": _plain(150)}, block_id=_ID),
    "section": record(
        text=_plain_or_mrkdwn(3000),
        fields=array(_plain_or_mrkdwn(2000), 10),
        accessory=_BUTTON,
        expand=boolean,
        block_id=_ID,
    ),
    "context": record({"elements": array(_plain_or_mrkdwn(3000), 10)}, block_id=_ID),
    "divider": record(block_id=_ID),
    "actions": record({"elements": array(_BUTTON, 25)}, block_id=_ID),
    "rich_text": record({"elements": array(_RICH_TEXT)}, block_id=_ID),
}
_INPUT_BLOCK = record(
    {"label": _plain(2000), "element": _INPUT_ELEMENT},
    hint=_plain(2000),
    optional=boolean,
    block_id=_ID,
)
_CELL = by_type(raw_text=record({"text": _SPAN_TEXT}))
_COLUMN = record(align=one_of("left", "center", "right"), is_wrapped=boolean)
_TABLE = record(
    {"rows": array(array(_CELL, 20), 100)}, column_settings=array(_COLUMN, 20), block_id=_ID
)
_MESSAGE_BLOCKS = array(by_type(**_COMMON_BLOCKS, table=_TABLE), 50, least=0)
# Nobody sees these fields of a view. Slack hands them back to the bot with each click or
# submission.
_HIDDEN_VIEW_FIELDS = {
    "callback_id": string(255, least=0),
    "private_metadata": string(3000, least=0),
}
_VIEWS = {
    "home": record(
        {"blocks": array(by_type(**_COMMON_BLOCKS), 100, least=0)}, **_HIDDEN_VIEW_FIELDS
    ),
    "modal": record(
        {
            "title": _plain(24),
            "blocks": array(by_type(**_COMMON_BLOCKS, input=_INPUT_BLOCK), 100, least=0),
        },
        submit=_plain(24),
        close=_plain(24),
        clear_on_close=boolean,
        **_HIDDEN_VIEW_FIELDS,
    ),
}


def accept_blocks(blocks: Json) -> list[JsonObject]:
    """Validates a message's blocks, and returns them with any missing ids filled in."""
    if not isinstance(blocks, list):
        raise ApiError("invalid_blocks_format")
    try:
        _MESSAGE_BLOCKS(blocks, "/blocks")
        _check_across_fields(blocks, "/blocks")
    except InvalidValue as problem:
        raise ApiError("invalid_blocks", str(problem)) from None
    texts = [part["text"] for part in objects(blocks) if isinstance(part.get("text"), str)]
    # `length` counts UTF-16 units, so most emoji count as two. That is the strictest reading of
    # Slack's "characters".
    if sum(map(length, texts)) > MAX_MESSAGE_TEXT:
        raise ApiError("msg_blocks_too_long")
    return _with_ids(blocks)


def accept_view(view: Json, kind: str) -> JsonObject:
    """Validates a view, whose kind is "home" or "modal", and returns it with defaults filled in."""
    validate = by_type(**{kind: _VIEWS[kind]})
    try:
        validate(view, "/view")
        _check_across_fields(view["blocks"], "/view/blocks")
        if "submit" not in view and any(block["type"] == "input" for block in view["blocks"]):
            raise InvalidValue("must define `submit` to use an input block", "/view")
    except InvalidValue as problem:
        raise ApiError("invalid_arguments", str(problem)) from None
    # `json.dumps` escapes to ASCII, so this length is in bytes. It is never less than the size in
    # UTF-8, so the check holds whichever of the two Slack measures.
    if len(json.dumps(view)) > MAX_VIEW_BYTES:
        raise ApiError("view_too_large")
    return {"callback_id": "", "private_metadata": "", **view, "blocks": _with_ids(view["blocks"])}


def _check_across_fields(blocks: list[JsonObject], pointer: str) -> None:
    """Checks the limits that involve several fields, which no single field's `Validator` can see.

    `pointer` is the path to the blocks, such as "/view/blocks", and is quoted in any error.
    """
    _check_unique("block_id", blocks, pointer)
    tables = [block for block in blocks if block["type"] == "table"]
    if len(tables) > 1:
        raise InvalidValue("only one table is allowed", pointer)
    for index, block in enumerate(blocks):
        block_pointer = f"{pointer}/{index}"
        _check_unique("action_id", block.get("elements", []), block_pointer)
        if block["type"] == "section" and "text" not in block and "fields" not in block:
            raise InvalidValue("must define either `text` or `fields`", block_pointer)
        element = block.get("element", {})  # only an input block has one
        if "initial_option" in element and element["initial_option"] not in element["options"]:
            raise InvalidValue("`initial_option` must be one of `options`", block_pointer)


def _check_unique(name: str, siblings: list[JsonObject], pointer: str) -> None:
    counts = Counter(sibling[name] for sibling in siblings if name in sibling)
    for value, count in counts.items():
        if count > 1:
            raise InvalidValue(f"`{name}` {value!r} already exists", pointer)


def _with_ids(blocks: list[JsonObject]) -> list[JsonObject]:
    """Returns a copy in which every block, button and input has an id, as Slack would add them."""
    blocks = deepcopy(blocks)
    for block in blocks:
        block.setdefault("block_id", secrets.token_hex(4))
        for part in objects(block):
            is_input_element = part is block.get("element")
            if part.get("type") == "button" or is_input_element:
                part.setdefault("action_id", secrets.token_hex(4))
    return blocks
