"""Checks on the shape of JSON. JSON Schema would do, but it counts code points and is slow."""

from collections.abc import Callable
from typing import Any

Shape = Callable[[Any, str], None]
"""Takes a value and its JSON pointer, and raises `Misshapen` if the value does not fit."""


class Misshapen(Exception):
    def __init__(self, problem: str, pointer: str) -> None:
        super().__init__(f"[ERROR] {problem} [json-pointer:{pointer}]")


def length(text: str) -> int:
    """In UTF-16 units, the strictest reading of Slack's "characters"."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def string(most: int, least: int = 1) -> Shape:
    def check(value: Any, at: str) -> None:
        if not isinstance(value, str):
            raise Misshapen("must be a string", at)
        if not least <= length(value) <= most:
            raise Misshapen(f"must be {least} to {most} characters, not {length(value)}", at)

    return check


def integer(least: int, most: int) -> Shape:
    def check(value: Any, at: str) -> None:
        if type(value) is not int or not least <= value <= most:
            raise Misshapen(f"must be an integer from {least} to {most}", at)

    return check


def boolean(value: Any, at: str) -> None:
    if not isinstance(value, bool):
        raise Misshapen("must be a boolean", at)


def one_of(*choices: str) -> Shape:
    def check(value: Any, at: str) -> None:
        if value not in choices:
            raise Misshapen(f"must be one of {', '.join(choices)}", at)

    return check


def array(item: Shape, most: int = 10_000, least: int = 1) -> Shape:
    def check(value: Any, at: str) -> None:
        if not isinstance(value, list):
            raise Misshapen("must be an array", at)
        if not least <= len(value) <= most:
            raise Misshapen(f"must have {least} to {most} items, not {len(value)}", at)
        for index, each in enumerate(value):
            item(each, f"{at}/{index}")

    return check


def record(required: dict[str, Shape] | None = None, /, **optional: Shape) -> Shape:
    known = (required or {}) | optional

    def check(value: Any, at: str) -> None:
        if not isinstance(value, dict):
            raise Misshapen("must be an object", at)
        if missing := [name for name in required or () if name not in value]:
            raise Misshapen(f"missing required field: {missing[0]}", at)
        for name, each in value.items():
            if name not in known:
                raise Misshapen(f"invalid additional property: {name}", at)
            known[name](each, f"{at}/{name}")

    return check


def by_type(**kinds: Shape) -> Shape:
    """An object whose `type` says which shape the rest of it has."""

    def check(value: Any, at: str) -> None:
        if not isinstance(value, dict):
            raise Misshapen("must be an object", at)
        rest = dict(value)
        kind = str(rest.pop("type", None))
        if kind not in kinds:
            raise Misshapen(f"unsupported type: {kind}; use {', '.join(kinds)}", f"{at}/type")
        kinds[kind](rest, at)

    return check
