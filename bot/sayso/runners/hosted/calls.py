"""Finds calls of `interrupt()` in a graph's code, to learn what each may safely be answered with.

`domain/reading` follows the answer through the source code, and returns a `Reading`. Its kind is
"verdict" if the code tells a yes from a no, "unknown" if the code cannot be followed, and "other"
if a no must cancel the run.

There are two ways to find one. At run time, `raised_at` takes the traceback of the exception that
`interrupt()` raised. Before any run, `calls_in` searches the source of each node and its helpers.

Either way gives a chain of calls, since an answer may be returned through helpers before it is
tested. Here the chain is the `interrupt()` in `confirm`, and then the `confirm()` in `refund`:

    def confirm(): return interrupt("Sure?")
    def refund(state):
        if confirm(): ...
"""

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
from sayso.domain.reading.scopes import Downstream, Role, Scope
from sayso.domain.reading.syntax import Builtin, Function, callee_name, enclosing_function
from sayso.runners.hosted.functions import (
    Namespace,
    call_in,
    function_of,
    is_framework,
    module_of,
    unwrap,
)
from sayso.runners.hosted.nodes import Node, nodes_of
from sayso.runners.hosted.safety import Graph
from sayso.runners.hosted.sources import SourceChanged

Chain = Sequence[tuple[Function, ast.expr]]
"""A call of `interrupt()`, then the call that led to its function, and so on outwards."""
Owner = Node | BaseTool | None
"""The node or the tool whose function a chain ends in, or None if that is not known."""

_MAX_CHAIN = 8
"""How many calls deep `calls_in` searches a node's helpers."""
# In `fields`, the empty path stands for the whole answer, which is taken to be text.
_NO_SOURCE = Reading("unknown", fields={(): "string"})
_SOURCE_CHANGED = Reading(
    "other",
    fields={(): "string"},
    guess="The code that is running differs from its file, so it could not be read.",
)
_calls_by_graph: "WeakKeyDictionary[Graph, dict[Any, Call]]" = WeakKeyDictionary()
"""The calls that have been read, so that each place in a graph is read once."""


@dataclass(frozen=True)
class Call:
    """Describes one call of `interrupt()` or `sayso.ask()`, and how its answer is read."""

    names: tuple[str, ...]
    """The names of the tool, task and nodes that it is in, innermost first."""
    reading: Reading
    location: str = ""
    """Its file and line. Only `calls_in` sets this field and those below."""
    declared_by: Literal["ask", "middleware", "payload", "schema"] | None = None
    """What states the form of its answer, so that its code need not be read.

    That is `sayso.ask()`, LangChain's human-in-the-loop middleware, a payload with `action_request`
    or `action_requests`, or a `response_schema`. It is None for a plain `interrupt()`.
    """
    has_options: bool = False
    """Whether its function mentions `options` or `choices`."""


def raised_at(graph: Graph, traceback: TracebackType | None, names: tuple[str, ...]) -> Call:
    """Returns the call of `interrupt()` whose exception has this traceback.

    `names` are the task and the nodes that it was raised in, innermost first.
    """
    entries = list(reversed(_entries(traceback)))[1:]  # from the caller of interrupt() outwards
    places = [(entry.tb_frame.f_code, entry.tb_lasti) for entry in entries]
    key = (names, *_tool_names(entries), *places)
    known = _calls_by_graph.setdefault(graph, {})
    if key not in known:
        try:
            known[key] = _from_traceback(graph, entries, names)
        except SourceChanged:
            known[key] = Call((*_tool_names(entries), *names), _SOURCE_CHANGED)
    return known[key]


def _from_traceback(graph: Graph, entries: list[TracebackType], names: tuple[str, ...]) -> Call:
    all_names = (*_tool_names(entries), *names)
    if entries and entries[0].tb_frame.f_code is ask.__code__:
        return Call(all_names, Reading("verdict"))
    # A subgraph that a node builds as it runs is not among `graph`'s, but is in the traceback.
    made_at_run_time = [
        instance for instance in _instances(entries) if isinstance(instance, Pregel)
    ]
    nodes = []
    for searched in [graph, *made_at_run_time]:
        nodes += [node for node in nodes_of(searched) if node.name in names]
    nodes.sort(key=lambda node: node.names != names)  # an exact match comes first
    chain, owner = _chain_in(entries, nodes)
    return Call(all_names, _read(chain, owner))


def _chain_in(entries: list[TracebackType], nodes: list[Node]) -> tuple[Chain, Owner]:
    """Follows a traceback outwards, for as long as each call gives the result of the one before.

    Returns those calls, and the node or the tool that they lead out to.
    """
    chain: list[tuple[Function, ast.expr]] = []
    direct = True  # whether no framework's frame has come since the chain's last call
    for entry, instance in zip(entries, _instances(entries), strict=True):
        frame = entry.tb_frame
        if is_framework(frame.f_globals.get("__name__", "")):
            if isinstance(instance, BaseTool):
                return chain, instance
            if isinstance(instance, Pregel) or not chain:
                break
            direct = False
            continue
        link = call_in(frame, entry.tb_lasti)
        if not link:
            break
        function, call = link
        if chain and function.tree is chain[-1][0].tree:
            _, call = chain.pop()  # the frame before was a comprehension's
        elif chain and not _gives_the_result(function, call, direct=direct):
            break
        chain.append((function, call))
        direct = True
        for node in nodes:
            if _code(node) is frame.f_code:
                return chain, node
    return chain, None


def was_swallowed(traceback: TracebackType | None) -> bool:
    """Returns whether the graph's own code caught an interrupt, so that nobody was asked.

    A traceback starts at the frame that caught the exception, which should be LangGraph's.
    """
    if traceback is None:
        return False
    module = traceback.tb_frame.f_globals.get("__name__", "")
    package, _, _ = module.partition(".")
    return package not in ("langgraph", "asyncio", "concurrent")


def calls_in(graph: Graph) -> Iterator[Call]:
    """Yields the calls in the graph's source code. A call in code chosen at run time is missed."""
    for node in nodes_of(graph):
        for tool in node.tools.values():
            yield from _calls_from(tool, tool, (tool.name, *node.names))
        middleware = unwrap(node.runnable).instance
        for name in getattr(middleware, "interrupt_on", ()):
            yield Call((name,), Reading("verdict"), declared_by="middleware")
        yield from _calls_from(node.runnable, node, node.names)


def _calls_from(start: Any, owner: Owner, names: tuple[str, ...]) -> Iterator[Call]:
    """Yields the calls in a node's runnable, or in a tool."""
    live = unwrap(start).function
    if is_framework(module_of(live)):
        return
    reading_without_source = _NO_SOURCE
    try:
        function = function_of(start)
    except SourceChanged:
        function = None
        reading_without_source = _SOURCE_CHANGED
    if function:
        yield from _calls_in_source(function, [], owner, names)
    elif _names_interrupt(live):
        yield Call(names, reading_without_source)


def _names_interrupt(live: Any) -> bool:
    """Returns whether a function's compiled code refers to `interrupt`."""
    code = getattr(live, "__code__", None)
    if not code:
        return False
    return any(live.__globals__.get(name) is interrupt for name in code.co_names)


def _calls_in_source(
    function: Function, outer: Chain, owner: Owner, names: tuple[str, ...]
) -> Iterator[Call]:
    """Yields the function's own calls, and those of the tools and helpers that it calls.

    `outer` is the chain of calls that led to the function.
    """
    namespace = function.resolve
    assert isinstance(namespace, Namespace)
    for call in ast.walk(function.tree):
        if not isinstance(call, ast.Call) or enclosing_function(call) is not function.tree:
            continue
        callee = namespace.value(call.func)
        # In `refund_tool.invoke(...)`, the receiver is `refund_tool`.
        receiver = namespace.value(getattr(call.func, "value", call))
        chain = [(function, call), *outer]
        is_recursive = any(call is outer_call for _, outer_call in outer)
        if callee is interrupt or callee is ask:
            words = _literals_and_keywords(function.tree)
            declared_by = "ask" if callee is ask else _declared_by(call, words)
            reading = Reading("verdict") if callee is ask else _read(chain, owner)
            if declared_by:
                reading = replace(reading, guess="")
            location = f"{namespace.code.co_filename}:{call.lineno}"
            has_options = bool(words & {"options", "choices"})
            yield Call(names, reading, location, declared_by, has_options)
        elif isinstance(receiver, BaseTool):
            yield from _calls_from(receiver, receiver, (receiver.name, *names))
        elif len(chain) < _MAX_CHAIN and not is_recursive:
            # This is the class of a function that has LangGraph's `@task`.
            is_a_task = type(callee).__name__ == "_TaskFunction"
            helper_names = (callee.__name__, *names) if is_a_task else names
            with suppress(SourceChanged):  # a gate in there is read when it asks
                helper = namespace(call.func)
                if isinstance(helper, Function):
                    yield from _calls_in_source(helper, chain, owner, helper_names)


def _literals_and_keywords(tree: ast.AST) -> set[object]:
    words: set[object] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            words.add(node.value)
        elif isinstance(node, ast.keyword):
            words.add(node.arg)
    return words


def _declared_by(call: ast.Call, words: set[object]) -> Literal["payload", "schema"] | None:
    if words & {"action_request", "action_requests"}:
        return "payload"
    if any(keyword.arg == "response_schema" for keyword in call.keywords):
        return "schema"
    return None


def _read(chain: Chain, owner: Owner) -> Reading:
    """Returns what the code does with the answer that is returned along the chain."""
    if not chain:
        return _NO_SOURCE
    # Scopes are built from the outermost function inwards, each knowing the call that led to it.
    function, call = chain[-1]
    scope = Scope(function, role=_role(owner))
    for function, inner_call in reversed(chain[:-1]):
        scope = Scope(function, caller=(scope, call))
        call = inner_call
    try:
        downstream = owner.downstream if isinstance(owner, Node) else Downstream()
        return dataflow.read(call, scope, downstream)
    except SourceChanged:
        return _SOURCE_CHANGED


def _role(owner: Owner) -> Role:
    if isinstance(owner, Node):
        return owner.role
    return "unknown" if owner is None else "tool"


def _entries(traceback: TracebackType | None) -> list[TracebackType]:
    """Returns a traceback's entries, the outermost first."""
    entries = []
    while traceback:
        entries.append(traceback)
        traceback = traceback.tb_next
    return entries


def _instances(entries: list[TracebackType]) -> list[Any]:
    """Returns the `self` of each entry's frame, or None where it has none."""
    return [entry.tb_frame.f_locals.get("self") for entry in entries]


def _tool_names(entries: list[TracebackType]) -> list[str]:
    names = [instance.name for instance in _instances(entries) if isinstance(instance, BaseTool)]
    return list(dict.fromkeys(names))


def _code(node: Node) -> Any:
    return getattr(unwrap(node.runnable).function, "__code__", None)


def _gives_the_result(function: Function, call: ast.expr, *, direct: bool) -> bool:
    """Returns whether the value of `call` is just what the function that asked returned.

    That is so for `confirm()`, and not for `list(map(confirm, items))`. `direct` is False if a
    framework's code ran in between. Then only a call of a function with source code counts, such as
    a `@task`, or a task's `.result()`.
    """
    call = getattr(call, "value", call)  # what is awaited
    if not isinstance(call, ast.Call):
        return True
    callee = function.resolve(call.func)
    if isinstance(callee, Builtin):
        return False
    return direct or isinstance(callee, Function) or callee_name(call) == "result"
