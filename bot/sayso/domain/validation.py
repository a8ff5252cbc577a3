"""Checks a value against JSON Schema, and words each problem for a reviewer who typed the value.

For example, a value over `"maximum": 500` gets "It can be at most 500."
"""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial

from jsonschema import FormatChecker, ValidationError
from pydantic import AnyUrl

from sayso.domain.bounded_validator import errors_in
from sayso.domain.schemas import Schema, exact
from sayso.domain.values import Json


def _parse_uri(text: str) -> AnyUrl | None:
    if re.search(r"\s", text):
        return None
    return AnyUrl(text)


def _parse_date_and_time(text: str) -> datetime | None:
    # Python would also take a date with no time, so this looks for the colon in `2027-01-31T09:00`.
    if text[13:14] != ":":
        return None
    return datetime.fromisoformat(text)


def _is_written_as_iso_date(text: str) -> bool:
    return str(date.fromisoformat(text)) == text


# jsonschema checks these only with further packages, or in the case of "email" hardly at all.
_PARSERS: dict[str, Callable[[str], object]] = {
    "email": re.compile(r"[^\s@,;<>]+@[^\s@,;<>.]+(\.[^\s@,;<>.]+)+").fullmatch,
    "hostname": re.compile(r"[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*\.?").fullmatch,
    "uri": _parse_uri,
    "date-time": _parse_date_and_time,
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


def violations(schema: Schema, value: Json, *, formats: bool = True) -> list[ValidationError]:
    """Returns the schema's objections to the value. Without `formats`, `format` is not checked.

    The schema's floats are read as Decimals, so that 19.99 is a multiple of 0.01.
    """
    checker = FormatChecker()
    for name, parse in _PARSERS.items():
        checker.checks(name)(partial(_parses, parse))
    return errors_in(value, exact(schema), checker if formats else None)


def is_iso_date(value: Json) -> bool:
    return isinstance(value, str) and _parses(_is_written_as_iso_date, value)


def in_plain_words(error: ValidationError) -> str:
    """Returns an objection as a sentence, such as `In item 2, price: Enter a number.`"""
    if error.context:
        # Of a union's branches, the one that took the value's type says most.
        clearest = min(error.context, key=lambda branch_error: branch_error.validator == "type")
        return in_plain_words(clearest)
    # The path's first step is the argument's name, which the form already shows.
    path_in_argument = list(error.absolute_path)[1:]
    steps = [f"item {step + 1}" if isinstance(step, int) else step for step in path_in_argument]
    inside = ", ".join(steps)
    return f"In {inside}: {_sentence(error)}" if inside else _sentence(error)


def _sentence(error: ValidationError) -> str:
    wanted: Json = error.validator_value
    value: Json = error.instance
    match error.validator:
        case "format":
            return f"Enter {_FORMATS.get(wanted, f'a valid {wanted}')}."
        case "type":
            names = [wanted] if isinstance(wanted, str) else wanted
            return f"Enter {' or '.join(_TYPES[name] for name in names)}."
        case "enum":
            return f"Choose one of: {', '.join(map(str, wanted))}."
        case "required":
            missing = [name for name in wanted if name not in value]
            return f"It needs {' and '.join(missing)}."
    if isinstance(wanted, Decimal):
        wanted = f"{wanted.normalize():f}"
    return _SENTENCES.get(str(error.validator), "The action does not take this.").format(wanted)


def _parses(parse: Callable[[str], object], value: Json) -> bool:
    if not isinstance(value, str):
        return True  # a format says nothing about other types
    try:
        return bool(parse(value))
    except ValueError:
        return False
