"""Finds the types that a graph's tools declare, which an edit of a call must keep to."""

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
            with suppress(Exception):  # a type that has no JSON Schema is edited by its value
                schemas[name] = convert_to_json_schema(node.tools[name])
    return schemas
