"""Turns a program's values into JSON that the Sayso server accepts, and hashes them."""

import dataclasses
import hashlib
import json
import math
from collections.abc import Mapping, Set
from datetime import date, time
from enum import Enum
from typing import Any, TypeAlias

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Json]


def to_json(value: Any) -> Json:
    """Converts any value. What JSON has no type for, such as a Decimal, becomes text."""
    match value:
        case Enum():
            return to_json(value.value)
        case None | str():
            return value
        case int() if -(2**63) <= value < 2**63:  # Sayso refuses larger integers
            return value
        case float() if math.isfinite(value):
            return value
        case date() | time():
            return value.isoformat()
        case Mapping():
            return {str(key): to_json(part) for key, part in value.items()}
        case list() | tuple():
            return [to_json(part) for part in value]
        case Set():  # sorted, so that another process sends the very same request
            return sorted(map(to_json, value), key=repr)
        case _ if hasattr(type(value), "model_dump"):  # a pydantic model
            return to_json(dict(value))
        case _ if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value)]
            return to_json({name: getattr(value, name) for name in names})
        case _:
            return str(value)


def fingerprint(value: object) -> str:
    """Returns a hash of the value. It is stored, so it must be the same in every release."""
    canonical = json.dumps(to_json(value), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:24]
