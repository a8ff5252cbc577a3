"""Reads the parts of a JSON Schema that forms need."""

import json
from decimal import Decimal
from typing import Any

import regex
from jsonschema import Draft202012Validator, FormatChecker

from sayso.domain.bounded_validator import TooCostly, compiled, errors_in, time_limit
from sayso.errors import SaysoError

Schema = dict[str, Any]

_MAX_KEYWORDS = 200  # JSON Schema has about 60, and `resolve` copies them at each use


def check_schemas(*schemas: Schema) -> None:
    """Raises SaysoError if one is not valid, or if together they take too long to check."""
    formats = FormatChecker(formats=())
    formats.checks("regex", raises=regex.error)(_is_pattern)
    distinct = {json.dumps(schema): schema for schema in schemas if schema}
    with time_limit():
        for schema in distinct.values():
            errors = errors_in(schema, Draft202012Validator.META_SCHEMA, formats)
            if errors:
                cause = f"{errors[0].json_path}: {errors[0].message}"
                raise SaysoError(f"The action's schema is not valid JSON Schema, at {cause}")


def _is_pattern(value: object) -> bool:
    return not isinstance(value, str) or bool(compiled(value))


def resolve(schema: Any, root: Schema) -> Schema:
    """Returns a copy of the schema with its local `$ref`, if it has one, written out."""
    if not isinstance(schema, dict):
        return {}
    target: Any = {}
    if str(schema.get("$ref", "")).startswith("#/"):
        target = root
        for step in schema["$ref"][2:].split("/"):
            target = target.get(step, {}) if isinstance(target, dict) else {}
    referred: Schema = target if isinstance(target, dict) else {}
    if max(len(schema), len(referred)) > _MAX_KEYWORDS:
        raise TooCostly(f"A part of the schema has more than {_MAX_KEYWORDS} keywords.")
    own = {key: value for key, value in schema.items() if key != "$ref"}
    return referred | own


def property_of(schema: Schema, name: str, root: Schema) -> Schema:
    return resolve(schema.get("properties", {}).get(name), root)


def branches(schema: Schema, root: Schema) -> list[Schema]:
    return [resolve(each, root) for each in schema.get("anyOf") or schema.get("oneOf") or [schema]]


def types_of(schema: Schema, root: Schema) -> set[str]:
    given = [branch.get("type", []) for branch in [schema, *branches(schema, root)]]
    return {name for each in given for name in ([each] if isinstance(each, str) else each)}


def options_of(schema: Any, root: Schema) -> list[Any]:
    """Returns the values that a schema lists, other than null."""
    schema = resolve(schema, root)
    lists = [
        branch.get("enum", [branch.get("const")] if branch != schema else [])
        for branch in branches(schema, root)
    ]
    # Any number of branches may be a `$ref` to one long list.
    distinct = {id(options): options for options in lists}
    return [option for options in distinct.values() for option in options if option is not None]


def exact(value: Any) -> Any:
    """Returns the value with Decimals for floats, so that 19.99 is a multiple of 0.01."""
    return json.loads(json.dumps(value), parse_float=Decimal)
