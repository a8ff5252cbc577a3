"""Holds the JSON types and helpers of the sandbox, the local stand-in for Slack."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from fastapi import Response

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Json]


def json_response(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    # Unlike FastAPI's JSONResponse, this escapes all text to ASCII. Text with half of a Unicode
    # surrogate pair, which UTF-8 cannot encode, can therefore still be sent.
    return Response(json.dumps(body), status, headers, "application/json")


def objects(tree: object) -> Iterator[JsonObject]:
    """Yields every object in a JSON value, parents first."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            if isinstance(branch, dict | list):
                yield from objects(branch)


def without_none(**fields: Json) -> JsonObject:
    return {name: value for name, value in fields.items() if value is not None}


def is_true(argument: object) -> bool:
    """Returns whether a Web API argument is true, in JSON or in a form. False if it is missing."""
    return argument in (True, "1", "true")


def is_false(argument: object) -> bool:
    """Returns whether a Web API argument was given as false. A missing one was not."""
    return argument in (False, "0", "false")
