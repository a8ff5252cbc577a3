"""Describes a compiled graph's nodes and edges in the terms of `domain/checking`.

A graph need not declare where a router or a `goto` can lead. Its targets are then taken to be the
nodes whose names appear as literals in its function, or in the helpers that the function calls.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from langgraph.channels import LastValue
from langgraph.graph import StateGraph
from pydantic import BaseModel

from sayso.domain.checking.layout import END, START, Code, Layout, Step
from sayso.domain.reading.syntax import UNKNOWN, Function
from sayso.runners.hosted.functions import (
    function_of,
    is_framework,
    module_of,
    unwrap,
    with_helpers,
)
from sayso.runners.hosted.sources import SourceChanged

_MAX_NESTING = 20


def layout_of(graph: Any, nesting: int = 0) -> Layout | None:
    """Returns None for a graph that has no edges, such as an `@entrypoint`."""
    builder = getattr(graph, "builder", None)
    if not isinstance(builder, StateGraph) or nesting > _MAX_NESTING:
        return None
    joins = tuple((frozenset(starts), end) for starts, end in builder.waiting_edges)
    edges = builder.edges | {(start, end) for starts, end in joins for start in starts}
    steps = {}
    compiled = [name for name in builder.nodes if name in graph.nodes]  # a builder can grow later
    for name in [START, *compiled]:
        inner = [layout_of(subgraph, nesting + 1) for subgraph in graph.nodes[name].subgraphs]
        subgraphs = tuple(layout for layout in inner if layout)
        branches = builder.branches.get(name, {}).values()
        steps[name] = Step(
            code=Code() if name == START else _node(builder, name, subgraphs),
            edges=frozenset(end for start, end in edges if start == name),
            routers=tuple(_router(builder, branch) for branch in branches),
            subgraphs=subgraphs,
        )
    return Layout(steps, joins, _plain_keys(builder))


def _node(builder: StateGraph[Any], name: str, subgraphs: tuple[Layout, ...]) -> Code:
    spec = builder.nodes[name]
    function = _source(spec.runnable)
    words = [*(spec.ends or ()), *_goto_words(function)]
    for layout in subgraphs:
        for step in layout.steps.values():
            words += _goto_words(step.code.function, keyword="graph")  # `graph=Command.PARENT`
    return Code(function, _keys(builder, spec.input_schema), _nodes_among(builder, words))


def _router(builder: StateGraph[Any], branch: Any) -> Code:
    function = _source(branch.path)
    targets = branch.ends or _nodes_among(builder, list(_words(function)))
    return Code(function, _keys(builder, branch.input_schema or builder.state_schema), targets)


def _source(runnable: Any) -> Function | None:
    """Returns None for a library's function, which may do anything."""
    if is_framework(module_of(unwrap(runnable).function)):
        return None
    try:
        function = function_of(runnable)
    except SourceChanged:
        return None
    return _tolerant(function) if function else None


def _tolerant(function: Function) -> Function:
    """Returns the function, made to treat a helper whose file has changed as unknown."""

    def resolve(node: ast.expr) -> Any:
        try:
            resolved = function.resolve(node)
        except SourceChanged:
            return UNKNOWN
        return _tolerant(resolved) if isinstance(resolved, Function) else resolved

    return replace(function, resolve=resolve)


def _keys(builder: StateGraph[Any], schema: Any) -> frozenset[str]:
    return frozenset(builder.schemas.get(schema, ()))


def _plain_keys(builder: StateGraph[Any]) -> frozenset[str]:
    """Returns the keys of the state that have no reducer, and that pydantic does not convert."""
    keys = {key for key, channel in builder.channels.items() if isinstance(channel, LastValue)}
    for schema, channels in builder.schemas.items():
        if isinstance(schema, type) and issubclass(schema, BaseModel):
            keys -= channels.keys()
    return frozenset(keys)


def _nodes_among(builder: StateGraph[Any], words: list[Any]) -> dict[Any, str]:
    return {name: name for name in [*builder.nodes, END] if name in words}


def _words(function: Function | None) -> Iterator[Any]:
    """Yields the literals in the function and its helpers, including named constants."""
    for source in with_helpers(function):
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Constant | ast.Name | ast.Attribute):
                yield from source.constants(node)


def _goto_words(function: Function | None, keyword: str = "goto") -> Iterator[Any]:
    """Yields the literals that a `goto` may be, in the calls that have `keyword`."""
    for source in with_helpers(function):
        for call in ast.walk(source.tree):
            arguments = {argument.arg: argument.value for argument in getattr(call, "keywords", ())}
            if "goto" in arguments and keyword in arguments:
                literals = source.constants(arguments["goto"])
                is_literal = all(isinstance(literal, str) for literal in literals)
                yield from literals if is_literal else _words(function)
