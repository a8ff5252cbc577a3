"""Validates JSON values. JSON Schema is not used because it counts code points and is slow."""

from collections.abc import Callable
from typing import Any

Validator = Callable[[Any, str], None]
"""Takes a value and its JSON pointer, and raises `InvalidValue` if the value is invalid."""


class InvalidValue(Exception):
    def __init__(self, problem: str, pointer: str) -> None:
        super().__init__(f"[ERROR] {problem} [json-pointer:{pointer}]")


def length(text: str) -> int:
    """Counts UTF-16 units, which is the strictest reading of Slack's "characters"."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _check_type(value: Any, expected: type, name: str, at: str) -> None:
    if not isinstance(value, expected):
        raise InvalidValue(f"must be {name}", at)


def string(most: int, least: int = 1) -> Validator:
    def check(value: Any, at: str) -> None:
        _check_type(value, str, "a string", at)
        if not least <= length(value) <= most:
            raise InvalidValue(f"must be {least} to {most} characters, not {length(value)}", at)

    return check


def integer(least: int, most: int) -> Validator:
    def check(value: Any, at: str) -> None:
        if type(value) is not int or not least <= value <= most:
            raise InvalidValue(f"must be an integer from {least} to {most}", at)

    return check


def boolean(value: Any, at: str) -> None:
    _check_type(value, bool, "a boolean", at)


def one_of(*choices: str) -> Validator:
    def check(value: Any, at: str) -> None:
        if value not in choices:
            raise InvalidValue(f"must be one of {', '.join(choices)}", at)

    return check


def array(item: Validator, most: int = 10_000, least: int = 1) -> Validator:
    def check(value: Any, at: str) -> None:
        _check_type(value, list, "an array", at)
        if not least <= len(value) <= most:
            raise InvalidValue(f"must have {least} to {most} items, not {len(value)}", at)
        for index, each in enumerate(value):
            item(each, f"{at}/{index}")

    return check


def record(required: dict[str, Validator] | None = None, /, **optional: Validator) -> Validator:
    known = (required or {}) | optional

    def check(value: Any, at: str) -> None:
        _check_type(value, dict, "an object", at)
        if missing := [name for name in required or () if name not in value]:
            raise InvalidValue(f"missing required field: {missing[0]}", at)
        for name, each in value.items():
            if name not in known:
                raise InvalidValue(f"invalid additional property: {name}", at)
            known[name](each, f"{at}/{name}")

    return check


def by_type(**kinds: Validator) -> Validator:
    """Returns a validator that chooses among `kinds` by an object's `type` field."""

    def check(value: Any, at: str) -> None:
        _check_type(value, dict, "an object", at)
        rest = dict(value)
        kind = str(rest.pop("type", None))
        if kind not in kinds:
            raise InvalidValue(f"unsupported type: {kind}; use {', '.join(kinds)}", f"{at}/type")
        kinds[kind](rest, at)

    return check
