"""Holds the JSON types and helpers of the sandbox, the local stand-in for Slack.

The helpers build its responses, search the nested JSON of a message's layout, and read the boolean
arguments of calls to Slack's Web API.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from fastapi import Response

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Json]


def json_response(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Returns a response whose JSON is escaped to ASCII, so that any text can be sent.

    JSON can spell an emoji as two escapes (a surrogate pair), so text that was cut short may reach
    the sandbox with only one of them. FastAPI's JSONResponse would raise when sending that text
    back, because UTF-8 cannot encode half of a pair.
    """
    return Response(json.dumps(body), status, headers, "application/json")


def objects(tree: object) -> Iterator[JsonObject]:
    """Yields every dict in a JSON value, at any depth, each before the dicts inside it."""
    if isinstance(tree, dict):
        yield tree
        branches = list(tree.values())
    elif isinstance(tree, list):
        branches = tree
    else:
        return
    for branch in branches:
        if isinstance(branch, dict | list):
            yield from objects(branch)


def without_none(**fields: Json) -> JsonObject:
    return {name: value for name, value in fields.items() if value is not None}


def is_true(argument: object) -> bool:
    """Returns whether a Web API argument was given as true. Use it where the default is false.

    A JSON request has a real boolean, and a URL-encoded request has the text "1" or "true".
    """
    return argument in (True, "1", "true")


def is_false(argument: object) -> bool:
    """Returns whether a Web API argument was given as false. Use it where the default is true.

    It is not the opposite of `is_true`: for a missing argument (None), both return False.
    """
    return argument in (False, "0", "false")
