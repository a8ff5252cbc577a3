"""Reads the parts of a JSON Schema that forms need."""

import json
from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from sayso.errors import SaysoError

Schema = dict[str, Any]


def check_schema(schema: Schema) -> None:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        cause = f"{error.json_path}: {error.message}"
        raise SaysoError(f"The action's schema is not valid JSON Schema, at {cause}") from error


def resolve(schema: Any, root: Schema) -> Schema:
    """Returns a copy of the schema with its local `$ref`, if it has one, written out."""
    if not isinstance(schema, dict):
        return {}
    target: Any = {}
    if str(schema.get("$ref", "")).startswith("#/"):
        target = root
        for step in schema["$ref"][2:].split("/"):
            target = target.get(step, {}) if isinstance(target, dict) else {}
    own = {key: value for key, value in schema.items() if key != "$ref"}
    return (target if isinstance(target, dict) else {}) | own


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
    listed = [
        option
        for branch in branches(schema, root)
        for option in branch.get("enum", [branch.get("const")] if branch != schema else [])
    ]
    return [option for option in listed if option is not None]


def exact(value: Any) -> Any:
    """Returns the value with Decimals for floats, so that 19.99 is a multiple of 0.01."""
    return json.loads(json.dumps(value), parse_float=Decimal)
