"""Helpers for JSON and text that the whole bot shares.

`to_json` turns whatever a graph or a person gives into JSON that any database will take, and
`fingerprint` hashes that. The other functions prepare text for showing.
"""

import dataclasses
import hashlib
import json
import math
import re
from collections.abc import Callable, Mapping, Set
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any, TypeAlias

from pydantic import BaseModel

from sayso.errors import SaysoError

Json: TypeAlias = Any
"""Any JSON value. It is not a union of types, since code would then need a cast at each key."""
JsonObject: TypeAlias = dict[str, Json]

MAX_DEPTH = 100

# PostgreSQL refuses NUL, and nothing can encode half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# A terminal's colour code, such as ESC[31m, and the codes that programs send along with it: ESC[K,
# which erases the rest of the line, and ESC(B, which resets the character set.
_COLOUR_CODE = re.compile(r"\x1b(\[[0-9;:]{0,60}m|\[0?K|\(B)")


def clean(text: str) -> str:
    """Replaces the characters that cannot be stored."""
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def to_json(value: object, *, decimals: Callable[[Decimal], Json] = str, depth: int = 0) -> Json:
    """Converts any value to JSON. Decimals become text by default, which keeps every digit."""
    if depth > MAX_DEPTH:
        raise SaysoError(f"The value is nested more than {MAX_DEPTH} deep.")

    def convert(part: object) -> Json:
        return to_json(part, decimals=decimals, depth=depth + 1)

    match value:
        case Enum():
            return convert(value.value)
        case None | bool() | int():
            return value
        case float():
            return value if math.isfinite(value) else json.dumps(value)
        case Decimal():
            return decimals(value)
        case date() | time():
            return value.isoformat()
        case Mapping():
            return {clean(str(key)): convert(part) for key, part in value.items()}
        case list() | tuple():
            return [convert(part) for part in value]
        case Set():
            return sorted((convert(part) for part in value), key=repr)
        case BaseModel():
            return convert(dict(value))
        case _ if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value)]
            return convert({name: getattr(value, name) for name in names})
        case _:
            return clean(str(value))


def to_text(value: object, *, indent: int | None = None) -> str:
    """Returns text as it is, and anything else as JSON."""
    as_json = to_json(value)
    if isinstance(as_json, str):
        return as_json
    return json.dumps(as_json, ensure_ascii=False, indent=indent)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def on_one_line(text: str) -> str:
    """Marks each line break, so that a command's second line does not read as part of its first."""
    lines = [" ".join(line.split()) for line in text.split("\n")]
    return " ↵ ".join(filter(None, lines))


def without_colours(text: str) -> str:
    """Drops a terminal's colour codes. It is only for text that is read, and never run."""
    return _COLOUR_CODE.sub("", text)


def utf16_length(text: str) -> int:
    """Returns the length in UTF-16 units, the strictest reading of Slack's "characters"."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def fingerprint(value: object) -> str:
    """Returns a hash of the value. It is stored, so it must be the same in every release."""
    text = json.dumps(to_json(value), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]
