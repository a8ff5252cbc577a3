"""Reads the parts of a JSON Schema that forms and masking need.

Where a function takes a `root`, that is the whole schema, in which a `$ref` is looked up.
"""

import json
from decimal import Decimal

import regex
from jsonschema import Draft202012Validator, FormatChecker

from sayso.domain.bounded_validator import TooCostly, compiled, errors_in, time_limit
from sayso.domain.values import Json, JsonObject
from sayso.errors import SaysoError

Schema = JsonObject

_MAX_KEYWORDS = 200  # JSON Schema has about 60, and `resolve` copies them at each use


def check_schemas(*schemas: Schema) -> None:
    """Raises SaysoError if a schema is not valid, or if together they take too long to check."""
    # Of JSON Schema's formats, only "regex" is checked, and with the limits of `compiled`.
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


def resolve(schema: Json, root: Schema) -> Schema:
    """Returns a copy of the schema with its local `$ref`, if it has one, written out."""
    if not isinstance(schema, dict):
        return {}
    target: Json = {}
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
    """Returns the alternatives of a union, or else the schema itself."""
    alternatives = schema.get("anyOf") or schema.get("oneOf") or [schema]
    return [resolve(alternative, root) for alternative in alternatives]


def types_of(schema: Schema, root: Schema) -> set[str]:
    """Returns the names of the types that the schema, or any of its branches, allows."""
    names = set()
    for branch in [schema, *branches(schema, root)]:
        declared = branch.get("type", [])
        if isinstance(declared, str):
            names.add(declared)
        else:
            names.update(declared)
    return names


def options_of(schema: Json, root: Schema) -> list[Json]:
    """Returns the values that a schema offers in an `enum` or a union of `const`s, except null."""
    schema = resolve(schema, root)
    # Any number of branches may be a `$ref` to one long list, which is read only once.
    lists_by_id = {}
    for branch in branches(schema, root):
        constants = [branch.get("const")] if branch != schema else []
        listed = branch.get("enum", constants)
        lists_by_id[id(listed)] = listed
    options = []
    for listed in lists_by_id.values():
        options += [option for option in listed if option is not None]
    return options


def exact(value: Json) -> Json:
    """Returns the value with Decimals for floats, so that 19.99 is a multiple of 0.01."""
    return json.loads(json.dumps(value), parse_float=Decimal)
