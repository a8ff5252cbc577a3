"""Provides the JSON validators with which the sandbox, the local stand-in for Slack, checks blocks.

`blockkit.py` combines them: `array(string(75), 10)` accepts one to ten strings of up to 75
characters. JSON Schema is not used, because it is slow, and because it measures a string in code
points, where `length` is stricter.
"""

from collections.abc import Callable

from .json_values import Json

Validator = Callable[[Json, str], None]
"""Takes a value and its JSON pointer, and raises `InvalidValue` if the value is invalid."""


class InvalidValue(Exception):
    """Its text has the form in which Slack reports an invalid field."""

    def __init__(self, problem: str, pointer: str) -> None:
        super().__init__(f"[ERROR] {problem} [json-pointer:{pointer}]")


def length(text: str) -> int:
    """Counts UTF-16 units, which is the strictest reading of Slack's "characters"."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _check_type(value: Json, expected: type, name: str, pointer: str) -> None:
    if not isinstance(value, expected):
        raise InvalidValue(f"must be {name}", pointer)


def string(most: int, least: int = 1) -> Validator:
    def check(value: Json, pointer: str) -> None:
        _check_type(value, str, "a string", pointer)
        size = length(value)
        if not least <= size <= most:
            raise InvalidValue(f"must be {least} to {most} characters, not {size}", pointer)

    return check


def integer(least: int, most: int) -> Validator:
    def check(value: Json, pointer: str) -> None:
        if type(value) is not int or not least <= value <= most:
            raise InvalidValue(f"must be an integer from {least} to {most}", pointer)

    return check


def boolean(value: Json, pointer: str) -> None:
    _check_type(value, bool, "a boolean", pointer)


def one_of(*choices: str) -> Validator:
    def check(value: Json, pointer: str) -> None:
        if value not in choices:
            raise InvalidValue(f"must be one of {', '.join(choices)}", pointer)

    return check


def array(check_item: Validator, most: int = 10_000, least: int = 1) -> Validator:
    def check(value: Json, pointer: str) -> None:
        _check_type(value, list, "an array", pointer)
        if not least <= len(value) <= most:
            raise InvalidValue(f"must have {least} to {most} items, not {len(value)}", pointer)
        for index, item in enumerate(value):
            check_item(item, f"{pointer}/{index}")

    return check


def record(required: dict[str, Validator] | None = None, /, **optional: Validator) -> Validator:
    """Returns a validator for an object with the `required` fields, and only `optional` others."""
    required_fields = required or {}
    validators = required_fields | optional

    def check(value: Json, pointer: str) -> None:
        _check_type(value, dict, "an object", pointer)
        for name in required_fields:
            if name not in value:
                raise InvalidValue(f"missing required field: {name}", pointer)
        for name, field in value.items():
            if name not in validators:
                raise InvalidValue(f"invalid additional property: {name}", pointer)
            validators[name](field, f"{pointer}/{name}")

    return check


def by_type(**kinds: Validator) -> Validator:
    """Returns a validator that chooses among `kinds` by an object's `type` field."""

    def check(value: Json, pointer: str) -> None:
        _check_type(value, dict, "an object", pointer)
        fields = dict(value)
        kind = str(fields.pop("type", None))
        if kind not in kinds:
            problem = f"unsupported type: {kind}; use {', '.join(kinds)}"
            raise InvalidValue(problem, f"{pointer}/type")
        kinds[kind](fields, pointer)

    return check
