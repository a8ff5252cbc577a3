"""Validates Block Kit, Slack's JSON for layouts, in the sandbox, the local stand-in for Slack.

A message or a view that Slack would refuse must fail here too, so the numbers below are Slack's
limits, in characters or items. Blocks that the sandbox cannot display are refused as well.

In the schemas, `record` takes an object's required fields as a dict, and its optional fields as
keywords. `by_type` chooses a schema by the object's `type`.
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
# been reported to refuse had 11,341 characters.
MAX_MESSAGE_TEXT = 11_000
MAX_VIEW_BYTES = 250_000


def _plain(most: int) -> Validator:
    return by_type(plain_text=record({"text": string(most)}, emoji=boolean))


def _text(most: int) -> Validator:
    return by_type(
        plain_text=record({"text": string(most)}, emoji=boolean),
        mrkdwn=record({"text": string(most)}, verbatim=boolean),
    )


_ID = string(255)
_CONFIRM = record(
    {"title": _plain(100), "text": _text(300), "confirm": _plain(30), "deny": _plain(30)},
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
        confirm=_CONFIRM,
    )
)

_STYLE = record(bold=boolean, italic=boolean, strike=boolean, code=boolean)
# A span is a run of text in one style. It has no limit of its own, so the largest limit is used.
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
        offset=integer(0, 10**9),
    ),
)

_OPTION = record({"text": _plain(75), "value": string(75)}, description=_plain(75))
_RADIO = record({"text": _text(75), "value": string(75)}, description=_text(75))
_FIELD = by_type(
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
        {"options": array(_OPTION, 100)},
        action_id=_ID,
        initial_option=_OPTION,
        placeholder=_plain(150),
        focus_on_load=boolean,
    ),
    datepicker=record(action_id=_ID, initial_date=string(10, least=10), placeholder=_plain(150)),
    radio_buttons=record(
        {"options": array(_RADIO, 10)}, action_id=_ID, initial_option=_RADIO, focus_on_load=boolean
    ),
)

_LAYOUT = {
    "header": record({"text": _plain(150)}, block_id=_ID),
    "section": record(
        text=_text(3000),
        fields=array(_text(2000), 10),
        accessory=_BUTTON,
        expand=boolean,
        block_id=_ID,
    ),
    "context": record({"elements": array(_text(3000), 10)}, block_id=_ID),
    "divider": record(block_id=_ID),
    "actions": record({"elements": array(_BUTTON, 25)}, block_id=_ID),
    "rich_text": record({"elements": array(_RICH_TEXT)}, block_id=_ID),
}
_INPUT = record(
    {"label": _plain(2000), "element": _FIELD}, hint=_plain(2000), optional=boolean, block_id=_ID
)
_CELL = by_type(raw_text=record({"text": _SPAN_TEXT}))
_COLUMN = record(align=one_of("left", "center", "right"), is_wrapped=boolean)
_TABLE = record(
    {"rows": array(array(_CELL, 20), 100)}, column_settings=array(_COLUMN, 20), block_id=_ID
)
_MESSAGE_BLOCKS = array(by_type(**_LAYOUT, table=_TABLE), 50, least=0)
_VIEW_CONTEXT = {"callback_id": string(255, least=0), "private_metadata": string(3000, least=0)}
_VIEWS = {
    "home": record({"blocks": array(by_type(**_LAYOUT), 100, least=0)}, **_VIEW_CONTEXT),
    "modal": record(
        {"title": _plain(24), "blocks": array(by_type(**_LAYOUT, input=_INPUT), 100, least=0)},
        submit=_plain(24),
        close=_plain(24),
        clear_on_close=boolean,
        **_VIEW_CONTEXT,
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
    if len(json.dumps(view)) > MAX_VIEW_BYTES:
        raise ApiError("view_too_large")
    return {"callback_id": "", "private_metadata": "", **view, "blocks": _with_ids(view["blocks"])}


def _check_across_fields(blocks: list[JsonObject], pointer: str) -> None:
    """Checks the limits that involve several fields, which a `Validator` of one cannot see."""
    _check_unique("block_id", blocks, pointer)
    tables = [block for block in blocks if block["type"] == "table"]
    if len(tables) > 1:
        raise InvalidValue("only one table is allowed", pointer)
    for index, block in enumerate(blocks):
        block_pointer = f"{pointer}/{index}"
        _check_unique("action_id", block.get("elements", []), block_pointer)
        if block["type"] == "section" and "text" not in block and "fields" not in block:
            raise InvalidValue("must define either `text` or `fields`", block_pointer)
        element = block.get("element", {})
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
            if part.get("type") == "button" or part is block.get("element"):
                part.setdefault("action_id", secrets.token_hex(4))
    return blocks
