"""Checks a value against JSON Schema, exactly, and says in plain words what is wrong with it."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial
from typing import Any

from jsonschema import FormatChecker, ValidationError
from pydantic import AnyUrl

from sayso.domain.bounded_validator import errors_in
from sayso.domain.schemas import Schema, exact

# jsonschema checks these only with further packages, or in the case of "email" hardly at all.
_PARSERS: dict[str, Callable[[str], Any]] = {
    "email": re.compile(r"[^\s@,;<>]+@[^\s@,;<>.]+(\.[^\s@,;<>.]+)+").fullmatch,
    "hostname": re.compile(r"[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*\.?").fullmatch,
    "uri": lambda text: not re.search(r"\s", text) and AnyUrl(text),
    "date-time": lambda text: text[13:14] == ":" and datetime.fromisoformat(text),
    "time": time.fromisoformat,
    "duration": re.compile(r"P(?=.*[0-9])([0-9.]+[YMWD])*(T([0-9.]+[HMS])+)?").fullmatch,
}
_FORMATS = {
    "email": "an e-mail address, such as kim@example.com",
    "hostname": "a host name, such as db.example.com",
    "uri": "a whole address, such as https://example.com/page",
    "date": "a date, such as 2027-01-31",
    "date-time": "a date and a time, such as 2027-01-31T09:00:00Z",
    "time": "a time, such as 09:00:00",
    "duration": "a duration, such as PT90M",
    "ipv4": "an IP address, such as 192.0.2.1",
    "ipv6": "an IPv6 address, such as 2001:db8::1",
    "uuid": "a UUID",
}
_TYPES = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_SENTENCES = {
    "maximum": "It can be at most {}.",
    "minimum": "It must be at least {}.",
    "exclusiveMaximum": "It must be less than {}.",
    "exclusiveMinimum": "It must be more than {}.",
    "multipleOf": "It must be a multiple of {}.",
    "maxLength": "It can have at most {} characters.",
    "minLength": "It needs at least {} characters.",
    "maxItems": "It can have at most {} items.",
    "minItems": "It needs at least {} items.",
    "uniqueItems": "No item may be there twice.",
    "pattern": "It does not have the expected form, which is {}",
    "const": "It must be {}.",
    "additionalProperties": "It has a key that the action does not take.",
}


def violations(schema: Schema, value: Any, *, formats: bool = True) -> list[ValidationError]:
    checker = FormatChecker()
    for name, parse in _PARSERS.items():
        checker.checks(name)(partial(_parses, parse))
    return errors_in(value, exact(schema), checker if formats else None)


def is_iso_date(value: Any) -> bool:
    return isinstance(value, str) and _parses(lambda t: str(date.fromisoformat(t)) == t, value)


def in_plain_words(error: ValidationError) -> str:
    # Of a union's branches, the one that took the value's type says most.
    if inner := sorted(error.context or [], key=lambda each: each.validator == "type"):
        return in_plain_words(inner[0])
    inside = ", ".join(
        f"item {step + 1}" if isinstance(step, int) else step
        for step in list(error.absolute_path)[1:]
    )
    return f"In {inside}: {_sentence(error)}" if inside else _sentence(error)


def _sentence(error: ValidationError) -> str:
    wanted: Any = error.validator_value
    given: Any = error.instance
    match error.validator:
        case "format":
            return f"Enter {_FORMATS.get(wanted, f'a valid {wanted}')}."
        case "type":
            names = [wanted] if isinstance(wanted, str) else wanted
            return f"Enter {' or '.join(_TYPES[name] for name in names)}."
        case "enum":
            return f"Choose one of: {', '.join(map(str, wanted))}."
        case "required":
            return f"It needs {' and '.join(name for name in wanted if name not in given)}."
    if isinstance(wanted, Decimal):
        wanted = f"{wanted.normalize():f}"
    return _SENTENCES.get(str(error.validator), "The action does not take this.").format(wanted)


def _parses(parse: Callable[[str], Any], value: Any) -> bool:
    with suppress(ValueError):
        return not isinstance(value, str) or bool(parse(value))
    return False
