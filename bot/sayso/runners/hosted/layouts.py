"""Describes a compiled graph as a `Layout`, in which `sayso check` looks for ways round a gate.

A layout needs no LangGraph to read. It has a `Step` for each node, with the edges that leave the
node, and a `Code` for the function of each node and router. A router is the function of a
conditional edge.

A graph need not declare where a router or a `Command(goto=...)` can lead. Its targets are then
taken to be the nodes whose names appear as literals in its function, or in the helpers that the
function calls.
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
"""How many levels of subgraphs are followed."""


def layout_of(graph: Any, nesting: int = 0) -> Layout | None:
    """Returns the graph's layout, or None if it has no edges to describe, like an `@entrypoint`.

    `nesting` counts the graphs that this one is inside. Past `_MAX_NESTING`, the result is None
    too.
    """
    builder = getattr(graph, "builder", None)
    if not isinstance(builder, StateGraph) or nesting > _MAX_NESTING:
        return None
    # A join is an edge that waits for several nodes, as in `add_edge(["a", "b"], "c")`.
    joins = tuple((frozenset(starts), end) for starts, end in builder.waiting_edges)
    edges = builder.edges | {(start, end) for starts, end in joins for start in starts}
    steps = {}
    # A node that was added to the builder after `compile()` is not part of this graph.
    compiled = [name for name in builder.nodes if name in graph.nodes]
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
    """Returns a node's function, the state's keys that it gets, and where its `goto` may go."""
    spec = builder.nodes[name]
    function = _source(spec.runnable)
    words = [*(spec.ends or ()), *_goto_words(function)]
    # A node of a subgraph can jump to this graph's nodes, with `graph=Command.PARENT`.
    for layout in subgraphs:
        for step in layout.steps.values():
            words += _goto_words(step.code.function, keyword="graph")
    return Code(function, _keys(builder, spec.input_schema), _nodes_among(builder, words))


def _router(builder: StateGraph[Any], branch: Any) -> Code:
    function = _source(branch.path)
    targets = branch.ends or _nodes_among(builder, list(_words(function)))
    return Code(function, _keys(builder, branch.input_schema or builder.state_schema), targets)


def _source(runnable: Any) -> Function | None:
    """Returns a runnable's source code, or None if it is a framework's or cannot be read."""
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
    """Returns the words that name a node, each mapped to itself as in a router's path map."""
    return {name: name for name in [*builder.nodes, END] if name in words}


def _words(function: Function | None) -> Iterator[Any]:
    """Yields the literals in the function and its helpers, including named constants."""
    for source in with_helpers(function):
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Constant | ast.Name | ast.Attribute):
                yield from source.constants(node)


def _goto_words(function: Function | None, keyword: str = "goto") -> Iterator[Any]:
    """Yields the names that a `goto=` argument may hold, in the calls that also have `keyword`.

    If the argument is computed, every literal in the function and its helpers is yielded.
    """
    for source in with_helpers(function):
        for call in ast.walk(source.tree):
            arguments = {argument.arg: argument.value for argument in getattr(call, "keywords", ())}
            if "goto" in arguments and keyword in arguments:
                literals = source.constants(arguments["goto"])
                is_literal = all(isinstance(literal, str) for literal in literals)
                yield from literals if is_literal else _words(function)
