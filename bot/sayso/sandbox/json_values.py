"""Names the JSON types, and has small helpers for reading and writing Slack's JSON."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from fastapi import Response

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Json]


def json_response(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    # Unlike JSONResponse this escapes to ASCII, so half a surrogate pair cannot break it.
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
    """Recognises each way in which a Web API call may write true. A missing argument is not."""
    return argument in (True, "1", "true")


def is_false(argument: object) -> bool:
    """Recognises each way in which a Web API call may write false. A missing argument is not."""
    return argument in (False, "0", "false")
