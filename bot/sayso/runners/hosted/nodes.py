"""Lists the nodes of a compiled graph and its subgraphs, each with the code that can run after it.

A node may store an answer in the state, as in `return {"approved": interrupt(...)}`, and leave the
test to a router or a later node. `Node.downstream` tells `domain/reading` which functions may read
each key before it is overwritten, and what the state's schema does to a value on the way. A key
typed `str` expects text, a reducer may change what is stored, and pydantic may copy Sayso's no,
which is false, into a dict, which is true.

Sayso needs all this to judge whether the graph would stop at a no. A router is the function of a
conditional edge. A `Scope` is a function's source code with its role, such as node or router.
"""

import ast
import typing
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

from langchain_core.tools import BaseTool
from langgraph.channels.binop import BinaryOperatorAggregate
from langgraph.graph import StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from pydantic import BaseModel

from sayso.domain.reading.scopes import Downstream, Scope
from sayso.domain.reading.syntax import UNKNOWN, callee_name
from sayso.runners.hosted.functions import function_of, is_framework, unwrap, with_helpers
from sayso.runners.hosted.safety import Graph

_MAX_NESTING = 20
"""How many levels of subgraphs are followed."""


@dataclass(frozen=True)
class Node:
    """A node of a graph or of a subgraph. An `@entrypoint` is a graph of one node."""

    graph: Graph
    name: str
    parent: "Node | None" = None
    """For a node of a subgraph: the outer graph's node that is that subgraph, or calls it."""

    @property
    def runnable(self) -> Any:
        return self.graph.nodes[self.name].bound

    @property
    def tools(self) -> dict[str, BaseTool]:
        return self.runnable.tools_by_name if isinstance(self.runnable, ToolNode) else {}

    @property
    def names(self) -> tuple[str, ...]:
        """Returns its own name, then those of the nodes that it is inside."""
        if self.parent is None:
            return (self.name,)
        return (self.name, *self.parent.names)

    @property
    def role(self) -> Literal["node", "entrypoint"]:
        return "node" if _builder(self.graph) else "entrypoint"

    @cached_property
    def downstream(self) -> Downstream:
        """Describes what can run after this node, and how the state treats each key's value."""
        builder = _builder(self.graph)
        if not builder:
            return Downstream(is_last=True)
        types = {}
        validated = set()
        for schema in builder.schemas:
            for key, hint in _hints(schema).items():
                types[key] = _type_name(hint)
                if issubclass(schema, BaseModel) and types[key] not in ("Any", "object"):
                    validated.add(key)
        return Downstream(
            readers=cache(self._readers),
            is_last=self._is_last(builder),
            types=types,
            validated=frozenset(validated),
            reduced=frozenset(key for key in builder.channels if _has_reducer(builder, key)),
        )

    def _is_last(self, builder: StateGraph[Any]) -> bool:
        """Returns whether no node can run after this one, in its own graph or in any outer one."""
        if _later_nodes(builder, self.name, key=None):
            return False
        return self.parent is None or self.parent.downstream.is_last

    def _readers(self, key: Any) -> list[Scope | None]:
        """Returns the routers and nodes that may get what this node stores under `key`.

        A None in the list stands for code that may get the value, but that cannot be read.
        """
        builder: Any = _builder(self.graph)
        later = _later_nodes(builder, self.name, key)
        # A node's routers run after the node, so they see the value only if the node keeps it.
        keeping = [name for name in later if not _overwrites(builder, name, key)]
        readers = list(_routers(builder, [self.name, *keeping]))
        for name in later:
            readers += _scopes_in(builder.nodes[name].runnable)
        if self.parent is None:
            return readers
        is_called_by_a_function = self.parent.runnable is not self.graph
        if is_called_by_a_function:
            return [*readers, None]  # what that function does with the result is not followed
        return [*readers, *self.parent.downstream.readers(key)]


def nodes_of(graph: Graph, parent: Node | None = None) -> Iterator[Node]:
    """Yields every node of the graph, each followed by the nodes of its subgraphs."""
    for name, spec in graph.nodes.items():
        node = Node(graph, name, parent)
        yield node
        for subgraph in spec.subgraphs:
            if isinstance(subgraph, Pregel) and len(node.names) < _MAX_NESTING:
                yield from nodes_of(subgraph, node)


def _builder(graph: Any) -> StateGraph[Any] | None:
    builder = getattr(graph, "builder", None)
    return builder if isinstance(builder, StateGraph) else None


def _later_nodes(builder: StateGraph[Any], start: str, key: Any) -> list[str]:
    """Returns the nodes that can run after `start`, until one of them overwrites `key`.

    The node that overwrites is included. With a `key` of None, the search is for all later nodes.
    """
    later: list[str] = []
    to_visit = [start]
    while to_visit:
        for name in _next_nodes(builder, to_visit.pop()):
            if name in later:
                continue
            later.append(name)
            if not _overwrites(builder, name, key):
                to_visit.append(name)
    return later


def _has_reducer(builder: StateGraph[Any], key: Any) -> bool:
    return isinstance(builder.channels.get(key), BinaryOperatorAggregate)


def _overwrites(builder: StateGraph[Any], name: str, key: Any) -> bool:
    """Returns whether the node gives `key` a new value on every path through it."""
    function = function_of(builder.nodes[name].runnable)
    if not function or _has_reducer(builder, key):
        return False
    results = [node.value for node in ast.walk(function.tree) if isinstance(node, ast.Return)]
    if not results or _may_reach_its_end(function.tree):
        return False
    return all(
        isinstance(result, ast.Dict) and key in function.constants(result) for result in results
    )


def _may_reach_its_end(code: ast.AST) -> bool:
    """Returns False only for a function or a statement that always returns or raises."""
    match code:
        case ast.Return() | ast.Raise():
            return False
        case ast.With() if _suppresses_errors(code):
            return True
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.With() | ast.AsyncWith():
            return _may_reach_its_end(code.body[-1])
        case ast.If(orelse=[*_, last_of_else]):
            return _may_reach_its_end(code.body[-1]) or _may_reach_its_end(last_of_else)
        case ast.Try():
            blocks = [code.orelse or code.body, *(handler.body for handler in code.handlers)]
            return any(_may_reach_its_end(block[-1]) for block in blocks)
    return True


def _suppresses_errors(block: ast.With) -> bool:
    managers = [item.context_expr for item in block.items]
    return any(
        isinstance(manager, ast.Call) and callee_name(manager) == "suppress" for manager in managers
    )


def _next_nodes(builder: StateGraph[Any], name: str) -> list[str]:
    """Returns the nodes that an edge, a `goto` or a router may start after this one."""
    targets = {end for start, end in builder.edges if start == name}
    # A waiting edge joins several nodes, as in `add_edge(["a", "b"], "c")`.
    targets |= {end for starts, end in builder.waiting_edges if name in starts}
    if name in builder.nodes:
        targets |= _goto_targets(builder, name)
    for branch in builder.branches.get(name, {}).values():
        targets |= _router_targets(builder, branch)
    return [node_name for node_name in builder.nodes if node_name in targets]


def _goto_targets(builder: StateGraph[Any], name: str) -> set[str]:
    """Returns where the node may go by `Command(goto=...)`, as declared or else as guessed."""
    spec = builder.nodes[name]
    if spec.ends:
        return set(spec.ends)
    words = set(_words_in(spec.runnable))
    if "goto" not in words:
        return set()
    return _guess_targets(builder, words)


def _router_targets(builder: StateGraph[Any], branch: Any) -> set[str]:
    """Returns where a conditional edge may lead, as declared or else as guessed."""
    if branch.ends:
        return set(branch.ends.values())
    return _guess_targets(builder, set(_words_in(branch.path)))


def _guess_targets(builder: StateGraph[Any], words: set[Any]) -> set[str]:
    """Returns the nodes that are named among a function's words, or all nodes if none is."""
    named = {name for name in builder.nodes if name in words}
    return named or set(builder.nodes)


def _words_in(runnable: Any) -> Iterator[Any]:
    """Yields the literals and keywords of a function and its helpers, or of a subgraph's nodes."""
    builder = _builder(runnable)
    if builder:
        for spec in builder.nodes.values():
            yield from _words_in(spec.runnable)
    for function in with_helpers(function_of(runnable)):
        for part in ast.walk(function.tree):
            if isinstance(part, ast.keyword):
                yield part.arg
            elif isinstance(part, ast.Constant | ast.Name | ast.Attribute):
                yield from function.constants(part)


def _scopes_in(runnable: Any) -> Iterator[Scope | None]:
    """Yields a node's functions, None for one with no source, and nothing for a framework's."""
    builder = _builder(runnable)
    if builder:
        yield from _routers(builder, list(builder.branches))
        for spec in builder.nodes.values():
            yield from _scopes_in(spec.runnable)
        return
    live = unwrap(runnable).function or runnable
    module = getattr(live, "__module__", None) or ""
    if not is_framework(module):
        function = function_of(runnable)
        yield Scope(function, role="node") if function else None


def _routers(builder: StateGraph[Any], names: list[str]) -> Iterator[Scope | None]:
    """Yields the routers of the edges that leave these nodes, and None for one with no source."""
    for name in names:
        for branch in builder.branches.get(name, {}).values():
            routes = tuple(branch.ends or [UNKNOWN])
            for reader in _scopes_in(branch.path):
                yield replace(reader, role="router", routes=routes) if reader else None


def _hints(schema: type) -> dict[str, Any]:
    with suppress(NameError, TypeError):  # a forward reference that cannot be resolved
        return typing.get_type_hints(schema)
    return {}


def _type_name(hint: Any) -> str:
    """Returns the name of a type, looking through `| None`, lists and literals.

    `str | None`, `list[str]` and `Literal["yes", "no"]` all give "str".
    """
    arguments = [argument for argument in typing.get_args(hint) if argument is not type(None)]
    if typing.get_origin(hint) is Literal:
        return type(arguments[0]).__name__
    if len(arguments) == 1:
        return _type_name(arguments[0])
    return getattr(hint, "__name__", "")
