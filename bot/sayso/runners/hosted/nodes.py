"""The nodes of a compiled graph and its subgraphs, each with the code that can run after it."""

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
from sayso.domain.reading.syntax import UNKNOWN, Function
from sayso.runners.hosted.functions import function_of, is_framework, unwrap
from sayso.runners.hosted.safety import Graph


@dataclass(frozen=True)
class Node:
    graph: Graph
    name: str
    parent: "Node | None" = None
    """The node that its graph is, or is called from."""

    @property
    def runnable(self) -> Any:
        return self.graph.nodes[self.name].bound

    @property
    def tools(self) -> dict[str, BaseTool]:
        return self.runnable.tools_by_name if isinstance(self.runnable, ToolNode) else {}

    @property
    def names(self) -> tuple[str, ...]:
        """Returns its own name, then those of the nodes that it is inside."""
        return self.name, *(self.parent.names if self.parent else ())

    @property
    def role(self) -> Literal["node", "entrypoint"]:
        return "node" if _builder(self.graph) else "entrypoint"

    @cached_property
    def downstream(self) -> Downstream:
        if not (builder := _builder(self.graph)):
            return Downstream(is_last=True)
        hints = [(schema, *hint) for schema in builder.schemas for hint in _hints(schema).items()]
        channels = builder.channels.items()
        return Downstream(
            readers=cache(self._readers),
            is_last=not _later_nodes(builder, self.name, None)
            and (not self.parent or self.parent.downstream.is_last),
            types={key: _type_name(hint) for _, key, hint in hints},
            validated=frozenset(
                key
                for schema, key, hint in hints
                if issubclass(schema, BaseModel) and _type_name(hint) not in ("Any", "object")
            ),
            reduced=frozenset(
                k for k, each in channels if isinstance(each, BinaryOperatorAggregate)
            ),
        )

    def _readers(self, key: Any) -> list[Scope | None]:
        builder: Any = _builder(self.graph)
        later = _later_nodes(builder, self.name, key)
        keeping = [name for name in later if not _overwrites(builder, name, key)]
        readers = [*_routers(builder, [self.name, *keeping])]
        readers += [each for name in later for each in _scopes_in(builder.nodes[name].runnable)]
        if self.parent and self.parent.runnable is not self.graph:
            return [*readers, None]  # a function takes the subgraph's result
        return [*readers, *(self.parent.downstream.readers(key) if self.parent else ())]


def nodes_of(graph: Graph, parent: Node | None = None) -> Iterator[Node]:
    for name, spec in graph.nodes.items():
        yield (node := Node(graph, name, parent))
        for subgraph in spec.subgraphs:
            if isinstance(subgraph, Pregel) and len(node.names) < 20:
                yield from nodes_of(subgraph, node)


def _builder(graph: Any) -> StateGraph[Any] | None:
    builder = getattr(graph, "builder", None)
    return builder if isinstance(builder, StateGraph) else None


def _later_nodes(builder: StateGraph[Any], start: str, key: Any) -> list[str]:
    """Returns the nodes that can run after `start`, until one of them overwrites `key`."""
    found: dict[str, None] = {}
    waiting = [start]
    while waiting:
        new = [each for each in _next_nodes(builder, waiting.pop()) if each not in found]
        found |= dict.fromkeys(new)
        waiting += [name for name in new if not _overwrites(builder, name, key)]
    return list(found)


def _overwrites(builder: StateGraph[Any], name: str, key: Any) -> bool:
    function = function_of(builder.nodes[name].runnable)
    if not function or isinstance(builder.channels.get(key), BinaryOperatorAggregate):
        return False
    results = [each.value for each in ast.walk(function.tree) if isinstance(each, ast.Return)]
    return bool(results) and all(
        isinstance(each, ast.Dict) and key in function.constants(each) for each in results
    )


def _next_nodes(builder: StateGraph[Any], name: str) -> list[str]:
    edges = {end for start, end in builder.edges if start == name}
    edges |= {end for starts, end in builder.waiting_edges if name in starts}
    if name in builder.nodes:
        spec = builder.nodes[name]
        edges |= set(spec.ends or _named_nodes(builder, spec.runnable, only_with="goto"))
    for branch in builder.branches.get(name, {}).values():
        edges |= set(branch.ends.values() if branch.ends else _named_nodes(builder, branch.path))
    return [each for each in builder.nodes if each in edges]


def _named_nodes(builder: StateGraph[Any], runnable: Any, only_with: str = "") -> set[str]:
    """Returns the nodes that a function names, or all if it names none."""
    words = set(_words_in(runnable))
    if only_with and only_with not in words:
        return set()
    return {name for name in builder.nodes if name in words} or set(builder.nodes)


def _words_in(runnable: Any) -> Iterator[Any]:
    """Yields the literals and keywords of a function and its helpers, or of a subgraph's nodes."""
    if builder := _builder(runnable):
        yield from (word for spec in builder.nodes.values() for word in _words_in(spec.runnable))
    if not (function := function_of(runnable)):
        return
    called = [function.resolve(n.func) for n in ast.walk(function.tree) if isinstance(n, ast.Call)]
    for each in [function, *(helper for helper in called if isinstance(helper, Function))]:
        for part in ast.walk(each.tree):
            if isinstance(part, ast.keyword):
                yield part.arg
            elif isinstance(part, ast.Constant | ast.Name | ast.Attribute):
                yield from each.constants(part)


def _scopes_in(runnable: Any) -> Iterator[Scope | None]:
    """Yields a node's functions, None for one with no source, and nothing for a framework's."""
    if builder := _builder(runnable):
        yield from _routers(builder, list(builder.branches))
        for spec in builder.nodes.values():
            yield from _scopes_in(spec.runnable)
    elif not is_framework(getattr(unwrap(runnable)[0] or runnable, "__module__", None) or ""):
        function = function_of(runnable)
        yield Scope(function, role="node") if function else None


def _routers(builder: StateGraph[Any], names: list[str]) -> Iterator[Scope | None]:
    for branch in (each for name in names for each in builder.branches.get(name, {}).values()):
        routes = tuple(branch.ends or [UNKNOWN])
        for reader in _scopes_in(branch.path):
            yield reader and replace(reader, role="router", routes=routes)


def _hints(schema: type) -> dict[str, Any]:
    with suppress(NameError, TypeError):  # a forward reference that cannot be resolved
        return typing.get_type_hints(schema)
    return {}


def _type_name(hint: Any) -> str:
    """Returns the name of a type, looking through `| None`, lists and literals."""
    arguments = [each for each in typing.get_args(hint) if each is not type(None)]
    if typing.get_origin(hint) is Literal:
        return type(arguments[0]).__name__
    return _type_name(arguments[0]) if len(arguments) == 1 else getattr(hint, "__name__", "")
