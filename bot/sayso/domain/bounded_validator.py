"""Runs jsonschema within a limit of processor time, since a schema may come from any caller.

A few `$ref`s can describe billions of checks, and a `pattern` can backtrack for ever. So the
validator here looks at a deadline on each step into the schema, and has its own versions of the
keywords that can take long within one step.
"""

import json
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

import attrs
import regex
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from referencing import Registry

from sayso.domain.values import Json, JsonObject
from sayso.errors import SaysoError

MAX_SECONDS = 1
_MAX_PATTERN_LENGTH = 10_000
_MAX_PATTERN_SIZE = 200_000  # in characters, once its repeats are written out
_MAX_UNEVALUATED = 2000  # jsonschema's time grows with the square of this

_STANDARD = Draft202012Validator.VALIDATORS
# One part of a pattern: an escape, a class such as `[a-z]`, a repeat such as `{3,5}`, or any other
# character. The group `least` is a repeat's lower bound.
_PATTERN_PART = regex.compile(
    r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]?|\{(?P<least>[0-9]++),?[0-9]*+\}|."
)
# `(?x)` allows comments in a pattern, which `_size_written_out` would misread.
_VERBOSE_FLAG = regex.compile(r"\(\?[\w-]*x")

_deadline: ContextVar[float] = ContextVar("deadline")

Errors = Iterator[ValidationError]


class TooCostly(SaysoError):
    """A schema cannot be checked, or applied to a value, within the limits."""


def errors_in(
    value: Json, schema: JsonObject, formats: FormatChecker | None
) -> list[ValidationError]:
    """Returns the schema's objections to the value, or raises TooCostly."""
    # An empty registry: a `$ref` to a URL is an error, not a download.
    validator = _Validator(schema, registry=Registry(), format_checker=formats)
    schema_text = json.dumps(schema, default=str)
    if '"unevaluatedProperties"' in schema_text and '"patternProperties"' in schema_text:
        # jsonschema would match those patterns itself, with no timeout.
        raise TooCostly("A schema cannot have both unevaluatedProperties and patternProperties.")
    with time_limit():
        try:
            return list(validator.iter_errors(value))
        except TimeoutError as error:
            raise _out_of_time() from error
        except regex.error as error:
            raise SaysoError(f"The schema has a pattern that is not valid: {error}") from error
        except RecursionError as error:
            raise TooCostly("The schema is nested too deeply, or its $refs never end.") from error


@contextmanager
def time_limit() -> Iterator[None]:
    """Makes all the checks inside it share one limit."""
    new_deadline = time.thread_time() + MAX_SECONDS
    token = _deadline.set(_deadline.get(new_deadline))  # an outer limit stays in force
    try:
        yield
    finally:
        _deadline.reset(token)


@lru_cache(maxsize=16)
def compiled(pattern: str) -> regex.Pattern[str]:
    """Compiles with `regex`, because `re` has no timeout."""
    if len(pattern) > _MAX_PATTERN_LENGTH:
        raise TooCostly(f"The schema has a pattern of over {_MAX_PATTERN_LENGTH:,} characters.")
    if _VERBOSE_FLAG.search(pattern):
        raise TooCostly("The schema has a pattern with the flag x, which JSON Schema lacks.")
    if _size_written_out(pattern) > _MAX_PATTERN_SIZE:
        raise TooCostly(
            f"The schema has a pattern whose repeats come to over {_MAX_PATTERN_SIZE:,} characters."
        )
    return regex.compile(pattern, cache_pattern=False)


def _size_written_out(pattern: str) -> int:
    """Estimates a pattern's size once compiled. `regex` writes `a{1000}` out as 1,000 copies."""
    open_groups = [0]  # the size so far of the whole pattern, and of each group that is open
    last_size = 0  # the size of the part that a repeat would copy
    for part in _PATTERN_PART.finditer(pattern):
        text = part[0]
        if text == "(":
            open_groups.append(0)
            continue
        if text == ")" and len(open_groups) > 1:
            last_size = open_groups.pop() + 1
        elif text == "+" or part["least"]:
            repeats = part["least"] or "1"  # `a+` is `a{1,}`
            leading_digits = repeats.lstrip("0")[:9]  # nine are already far past the limit
            last_size *= int(leading_digits or "0")
        else:
            last_size = 1
        open_groups[-1] += last_size
    return sum(open_groups)


def _seconds_left() -> float:
    """Returns the time until the deadline, or raises TooCostly if that has passed."""
    seconds = _deadline.get() - time.thread_time()
    if seconds <= 0:
        raise _out_of_time()
    return seconds


def _check_deadline() -> None:
    """Raises TooCostly if the deadline has passed."""
    _seconds_left()


def _out_of_time() -> TooCostly:
    return TooCostly(
        f"The schema takes more than {MAX_SECONDS} second of processor time to check. Simplify it."
    )


def _matches(pattern: str, text: str) -> bool:
    return bool(compiled(pattern).search(text, timeout=_seconds_left()))


def _pattern(validator: Any, pattern: str, value: Json, schema: JsonObject) -> Errors:
    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, specs: Json, value: Json, schema: JsonObject) -> Errors:
    if not isinstance(value, dict):
        return
    for pattern, spec in specs.items():
        for key, part in value.items():
            if _matches(pattern, key):
                yield from validator.descend(part, spec, path=key, schema_path=pattern)


def _additional_properties(validator: Any, spec: Json, value: Json, schema: JsonObject) -> Errors:
    if not isinstance(value, dict):
        return
    patterns = schema.get("patternProperties", {})
    # The keys that match are passed on by name, so that jsonschema runs no pattern itself.
    matched: dict[str, bool] = {}
    for pattern in patterns:
        for key in value:
            if _matches(pattern, key):
                matched[key] = True  # as a schema, True allows any value
    without_patterns = {"properties": schema.get("properties", {}) | matched}
    yield from _STANDARD["additionalProperties"](validator, spec, value, without_patterns)


def _unique_items(validator: Any, is_wanted: bool, value: Json, schema: JsonObject) -> Errors:
    """Hashes the items, where jsonschema compares each object with every other."""
    if not is_wanted or not isinstance(value, list):
        return
    distinct = {_hashable(item) for item in value}
    if len(distinct) < len(value):
        yield ValidationError(f"{value!r} has non-unique elements")


def _hashable(value: Json) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _hashable(part)) for key, part in value.items())
    if isinstance(value, list):
        return ("list", *map(_hashable, value))
    return isinstance(value, bool), value  # Python takes True for 1


def _unevaluated(keyword: str, kind: type[list[Json] | JsonObject]) -> Any:
    """Returns jsonschema's own check of the keyword, with a limit on the number of values."""

    def check(validator: Any, spec: Json, value: Json, schema: JsonObject) -> Any:
        if isinstance(value, kind) and len(value) > _MAX_UNEVALUATED:
            raise TooCostly(f"{keyword} is not checked on more than {_MAX_UNEVALUATED:,} values.")
        return _STANDARD[keyword](validator, spec, value, schema)

    return check


def _evolve(validator: Any, **changes: Any) -> Any:
    """Copies a validator for a subschema, after checking the deadline.

    At any `$schema`, jsonschema's own `evolve` would switch to a standard class, which has no
    limits.
    """
    _check_deadline()
    return attrs.evolve(validator, **changes)


def _descend(validator: Any, *arguments: Any, **options: Any) -> Any:
    _check_deadline()
    return _standard_descend(validator, *arguments, **options)


_Validator: Any = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {
        "additionalProperties": _additional_properties,
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "unevaluatedItems": _unevaluated("unevaluatedItems", list),
        "unevaluatedProperties": _unevaluated("unevaluatedProperties", dict),
        "uniqueItems": _unique_items,
    },
)
# Every step into a part of a schema goes through `descend` or `evolve`. They are replaced on the
# class itself, because jsonschema forbids subclasses.
_standard_descend = _Validator.descend
_Validator.descend = _descend
_Validator.evolve = _evolve
