"""Finds the argument types of a graph's tools, so that a reviewer's edit of a call fits them."""

from collections.abc import Collection
from contextlib import suppress

from langchain_core.utils.function_calling import convert_to_json_schema

from sayso.domain.values import JsonObject
from sayso.runners.hosted.nodes import nodes_of
from sayso.runners.hosted.safety import Graph


def tool_schemas(graph: Graph, names: Collection[str]) -> dict[str, JsonObject]:
    """Returns the JSON Schema of the arguments of each named tool that the graph has."""
    if not names:
        return {}
    schemas = {}
    for node in nodes_of(graph):
        for name in node.tools.keys() & set(names):
            # A tool whose types have no JSON Schema is left out. An edit then goes by the types of
            # the values in the call.
            with suppress(Exception):
                schemas[name] = convert_to_json_schema(node.tools[name])
    return schemas
