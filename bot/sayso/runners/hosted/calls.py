"""Finds calls of `interrupt()`, in a traceback or without running anything, and reads them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Literal
from weakref import WeakKeyDictionary

from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel
from langgraph.types import interrupt

from sayso import ask
from sayso.domain.reading import Reading, dataflow
from sayso.domain.reading.scopes import Downstream, Scope
from sayso.domain.reading.syntax import Builtin, Function, callee_name, enclosing_function
from sayso.runners.hosted.functions import Namespace, call_in, function_of, is_framework, unwrap
from sayso.runners.hosted.nodes import Node, nodes_of
from sayso.runners.hosted.safety import Graph
from sayso.runners.hosted.sources import SourceChanged

Chain = Sequence[tuple[Function, ast.expr]]
"""A call of `interrupt()`, then the call that led to its function, and so on outwards."""

_MAX_CHAIN = 8
_NO_SOURCE = Reading("unknown", fields={(): "string"})
_SOURCE_CHANGED = Reading(
    "other",
    fields={(): "string"},
    guess="The code that is running differs from its file, so it could not be read.",
)
_calls_by_graph: "WeakKeyDictionary[Graph, dict[Any, Call]]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Call:
    names: tuple[str, ...]
    """The names of the tool, task and nodes that it is in, innermost first."""
    reading: Reading
    location: str = ""
    """Its file and line. Only `calls_in` sets this field and those below."""
    declared_by: Literal["ask", "middleware", "payload", "schema"] | None = None
    """What says how it is answered, if its code need not be read."""
    has_options: bool = False


def raised_at(graph: Graph, traceback: TracebackType | None, names: tuple[str, ...]) -> Call:
    """Returns the call that raised. `names` are its checkpoint namespace's, innermost first."""
    entries = list(reversed(_entries(traceback)))[1:]  # from the caller of interrupt() outwards
    key = (names, *_tool_names(entries), *((e.tb_frame.f_code, e.tb_lasti) for e in entries))
    known = _calls_by_graph.setdefault(graph, {})
    if key not in known:
        try:
            known[key] = _from_traceback(graph, entries, names)
        except SourceChanged:
            known[key] = Call((*_tool_names(entries), *names), _SOURCE_CHANGED)
    return known[key]


def _from_traceback(graph: Graph, entries: list[TracebackType], names: tuple[str, ...]) -> Call:
    if entries and entries[0].tb_frame.f_code is ask.__code__:
        return Call((*_tool_names(entries), *names), Reading("verdict"))
    made_at_run_time = [each for each in _instances(entries) if isinstance(each, Pregel)]
    nodes = [n for each in [graph, *made_at_run_time] for n in nodes_of(each) if n.name in names]
    nodes.sort(key=lambda node: node.names != names)
    chain: list[tuple[Function, ast.expr]] = []
    end: Node | BaseTool | None = None
    direct = True
    for entry, instance in zip(entries, _instances(entries), strict=True):
        frame = entry.tb_frame
        if is_framework(frame.f_globals.get("__name__", "")):
            if isinstance(instance, BaseTool | Pregel) or not chain:
                end = instance if isinstance(instance, BaseTool) else None
                break
            direct = False
            continue
        found = call_in(frame, entry.tb_lasti)
        if found and chain and found[0].tree is chain[-1][0].tree:
            found = found[0], chain.pop()[1]  # the frame before was a comprehension's
        elif not found or (chain and not _gives_the_result(*found, direct=direct)):
            break
        chain.append(found)
        direct = True
        if end := next((node for node in nodes if _code(node) is frame.f_code), None):
            break
    return Call((*_tool_names(entries), *names), _read(chain, end))


def was_swallowed(traceback: TracebackType | None) -> bool:
    """Returns whether an interrupt ended in an `except` other than LangGraph's own."""
    module = traceback.tb_frame.f_globals.get("__name__", "") if traceback else "langgraph"
    return module.partition(".")[0] not in ("langgraph", "asyncio", "concurrent")


def calls_in(graph: Graph) -> Iterator[Call]:
    """Yields the calls that the graph's source shows, and none in code that it looks up later."""
    for node in nodes_of(graph):
        for tool in node.tools.values():
            yield from _calls_from(tool, [], tool, (tool.name, *node.names))
        for name in getattr(unwrap(node.runnable)[2], "interrupt_on", ()):
            yield Call((name,), Reading("verdict"), declared_by="middleware")
        yield from _calls_from(node.runnable, [], node, node.names)


def _calls_from(
    given: Any, outer: Chain, end: Node | BaseTool, names: tuple[str, ...]
) -> Iterator[Call]:
    live = unwrap(given)[0]
    module = getattr(live, "__module__", None) or "builtins"
    if not isinstance(given, Function) and is_framework(module):
        return
    unread = _NO_SOURCE
    try:
        function = given if isinstance(given, Function) else function_of(given)
    except SourceChanged:
        function, unread = None, _SOURCE_CHANGED
    if not function:
        code = getattr(live, "__code__", None)
        if code and any(live.__globals__.get(name) is interrupt for name in code.co_names):
            yield Call(names, unread)
        return
    assert isinstance(function.resolve, Namespace)
    for call in ast.walk(function.tree):
        if not isinstance(call, ast.Call) or enclosing_function(call) is not function.tree:
            continue
        callee, chain = function.resolve.value(call.func), [(function, call), *outer]
        receiver = function.resolve.value(getattr(call.func, "value", call))
        if callee is interrupt or callee is ask:
            location = f"{function.resolve.code.co_filename}:{call.lineno}"
            words = _literals_and_keywords(function.tree)
            declared_by = "ask" if callee is ask else _declared_by(call, words)
            has_options = bool(words & {"options", "choices"})
            reading = Reading("verdict") if callee is ask else _read(chain, end)
            if declared_by:
                reading = replace(reading, guess="")
            yield Call(names, reading, location, declared_by, has_options)
        elif isinstance(receiver, BaseTool):
            yield from _calls_from(receiver, [], receiver, (receiver.name, *names))
        elif len(chain) < _MAX_CHAIN and all(call is not each for _, each in outer):
            task = [callee.__name__] if type(callee).__name__ == "_TaskFunction" else []
            with suppress(SourceChanged):  # a gate in there is read when it asks
                if isinstance(inner := function.resolve(call.func), Function):
                    yield from _calls_from(inner, chain, end, (*task, *names))


def _literals_and_keywords(tree: ast.AST) -> set[Any]:
    return {
        getattr(n, "arg", getattr(n, "value", None))
        for n in ast.walk(tree)
        if isinstance(n, ast.Constant | ast.keyword)
    }


def _declared_by(call: ast.Call, words: set[Any]) -> Literal["payload", "schema"] | None:
    if words & {"action_request", "action_requests"}:
        return "payload"
    return "schema" if any(each.arg == "response_schema" for each in call.keywords) else None


def _read(chain: Chain, end: Node | BaseTool | None) -> Reading:
    if not chain:
        return _NO_SOURCE
    *inner, (function, call) = chain
    role: Any = end.role if isinstance(end, Node) else "tool" if end else "unknown"
    scope = Scope(function, role=role)
    for function, inner_call in reversed(inner):
        scope, call = Scope(function, (scope, call)), inner_call
    try:
        return dataflow.read(call, scope, end.downstream if isinstance(end, Node) else Downstream())
    except SourceChanged:
        return _SOURCE_CHANGED


def _entries(traceback: TracebackType | None) -> list[TracebackType]:
    return [traceback, *_entries(traceback.tb_next)] if traceback else []


def _instances(entries: list[TracebackType]) -> list[Any]:
    return [entry.tb_frame.f_locals.get("self") for entry in entries]


def _tool_names(entries: list[TracebackType]) -> list[str]:
    return list(
        dict.fromkeys(each.name for each in _instances(entries) if isinstance(each, BaseTool))
    )


def _code(node: Node) -> Any:
    return getattr(unwrap(node.runnable)[0], "__code__", None)


def _gives_the_result(function: Function, call: ast.expr, *, direct: bool) -> bool:
    """Returns whether `call` gives just what the function that asked returns.

    `list(map(ask, items))` does not. Of the calls that pass through a library, only a task's does.
    """
    call = getattr(call, "value", call)  # what is awaited
    if not isinstance(call, ast.Call):
        return True
    callee = function.resolve(call.func)
    if isinstance(callee, Builtin):
        return False
    return direct or isinstance(callee, Function) or callee_name(call) == "result"
