"""Finds calls of `interrupt()` in a graph's code, to learn what each may safely be answered with.

There are two ways to find one, and each gives an `InterruptCall`. At run time, `raised_at` takes
the traceback of the exception that `interrupt()` raised. Before any run, `calls_in` searches the
source of each node and its helpers.

An answer may be returned through helpers before it is tested, so both ways build a chain, with one
link for each function on the way. Here the first link is the `interrupt()` in `confirm`, and the
second is the `confirm()` in `refund`:

    def confirm(): return interrupt("Sure?")
    def refund(state):
        if confirm(): ...

`domain/reading` follows the answer along the chain, and returns a `Reading`. Three of its kinds are
also given here, and they decide what becomes of a no:

- "verdict": the code tells a yes from a no, so the no is sent.
- "unknown": the code cannot be followed. The no is sent, unless SAYSO_STRICT_ANSWERS is set.
- "other": the code might take the no for a yes, so the run is cancelled instead.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Literal, NamedTuple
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


class Link(NamedTuple):
    """A link is the place in one function's source at which the answer arrives."""

    function: Function
    expression: ast.expr
    """The call or the `await` whose value is the answer."""


Chain = Sequence[Link]
"""The link of `interrupt()` itself, then the link in that function's caller, and so on outwards."""
Owner = Node | BaseTool | None
"""The node or the tool whose function a chain ends in, or None if that is not known."""

_MAX_CHAIN = 8
"""The most links in a chain that `calls_in` builds. Deeper helpers are not searched."""
_COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
"""Python's names for the code of a comprehension that runs in a frame of its own."""

# A reading's `fields` says where the code can take one of the payload's options. The empty path
# stands for the whole answer, so code that was not read is sent the chosen option as it is.
_NO_SOURCE = Reading("unknown", fields={(): "string"})
"""For code that never had a file, such as that made by `exec`. It is like any unreadable code."""
_SOURCE_CHANGED = Reading(
    "other",
    fields={(): "string"},
    guess="The code that is running differs from its file, so it could not be read.",
)
"""For code whose file has other text, as after a deploy. `guess` warns that the yes is a guess.

It is stricter than `_NO_SOURCE`, because the true source might have shown that a no is unsafe, and
a change of file must not be what lets that no through.
"""
_calls_by_graph: "WeakKeyDictionary[Graph, dict[Any, InterruptCall]]" = WeakKeyDictionary()
"""The results of `raised_at`, so that each way of reaching an `interrupt()` is read once."""


@dataclass(frozen=True)
class InterruptCall:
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
    """Whether its function mentions `options` or `choices`.

    A payload with options gets a menu in place of Approve. `sayso check` goes by this hint when it
    cannot work out the payload.
    """


def raised_at(
    graph: Graph, traceback: TracebackType | None, names: tuple[str, ...]
) -> InterruptCall:
    """Returns the call of `interrupt()` whose exception has this traceback.

    `names` are the task and the nodes that it was raised in, innermost first.
    """
    entries = _entries_outwards(traceback)
    instructions = [(entry.tb_frame.f_code, entry.tb_lasti) for entry in entries]
    key = (names, *_tool_names(entries), *instructions)
    known = _calls_by_graph.setdefault(graph, {})
    if key not in known:
        try:
            known[key] = _from_traceback(graph, entries, names)
        except SourceChanged:
            known[key] = InterruptCall((*_tool_names(entries), *names), _SOURCE_CHANGED)
    return known[key]


def _from_traceback(
    graph: Graph, entries: list[TracebackType], names: tuple[str, ...]
) -> InterruptCall:
    all_names = (*_tool_names(entries), *names)
    if entries and entries[0].tb_frame.f_code is ask.__code__:
        # `sayso.ask()` always returns a verdict, so the code after it need not be read.
        return InterruptCall(all_names, Reading("verdict"))
    chain, owner = _chain_in(entries, _candidate_nodes(graph, entries, names))
    reading = _read(chain, owner)
    if reading.kind == "unknown" and owner is None and _has_recursion(entries):
        # The answer was lost on its way out of a recursion, whose outer calls may misread a no.
        reading = replace(reading, kind="other")
    return InterruptCall(all_names, reading)


def _candidate_nodes(
    graph: Graph, entries: list[TracebackType], names: tuple[str, ...]
) -> list[Node]:
    """Returns the nodes that have one of these names, the likeliest to have asked first."""
    # A subgraph that a node builds as it runs is not among `graph`'s, but is in the traceback.
    running_graphs = [
        instance for instance in map(_instance, entries) if isinstance(instance, Pregel)
    ]
    nodes = []
    for searched in [graph, *running_graphs]:
        nodes += [node for node in nodes_of(searched) if node.name in names]
    # Nodes in different subgraphs can share a function. The one with just these names goes first.
    return sorted(nodes, key=lambda node: node.names != names)


def _chain_in(entries: list[TracebackType], nodes: list[Node]) -> tuple[Chain, Owner]:
    """Follows a traceback outwards, for as long as each function gets the result of the one before.

    The chain ends at a tool or at one of `nodes`, which is then its owner. If the answer is lost
    before that, there is no owner, and whatever the last function returns goes to unread code.
    """
    chain: list[Link] = []
    via_framework = False  # whether a framework's frame has come since the last link
    after_comprehension = False  # whether the last link was made from a comprehension's frame
    for index, entry in enumerate(entries):
        frame = entry.tb_frame
        if _is_in_framework(entry):
            instance = _instance(entry)
            if isinstance(instance, BaseTool):
                return chain, instance
            if isinstance(instance, Pregel):
                return chain, None  # this is the graph itself, and none of its nodes matched
            if not chain:
                return chain, None  # the framework's own code called `interrupt()`
            via_framework = True
            continue

        found = call_in(frame, entry.tb_lasti)
        if not found:
            return chain, None  # the frame has no source, or did not stop at a call
        link = Link(*found)
        if after_comprehension and link.function.tree is chain[-1].function.tree:
            # A comprehension and the function around it are two frames, but one link. It has the
            # comprehension's expression, and the names that the whole function can see.
            link = Link(link.function, chain.pop().expression)
        elif chain and not _gives_the_result(link, via_framework=via_framework):
            return chain, None
        chain.append(link)
        via_framework = False
        after_comprehension = frame.f_code.co_name in _COMPREHENSIONS

        # If a node's function calls itself, only the outermost call returns to the graph.
        for node in nodes:
            if _code(node) is frame.f_code and not _is_recursive_call(entries, index):
                return chain, node
    return chain, None


def _gives_the_result(link: Link, *, via_framework: bool) -> bool:
    """Returns whether the link's expression is just what the function before it returned.

    That is so for `confirm()`, and not for `list(map(confirm, items))`. `via_framework` says that a
    framework's code ran between the two functions, and so may have changed the result.
    """
    expression = link.expression
    if isinstance(expression, ast.Await):
        expression = expression.value
    if isinstance(expression, ast.Name):  # as in `await future`
        return not _may_wrap_the_result(link.function, expression.id)
    if not isinstance(expression, ast.Call):
        return True  # as in `await futures[0]`, which is taken to be that function's own future
    callee = link.function.resolve(expression.func)
    if isinstance(callee, Builtin):  # a class, or a function of Python's or of a framework's
        return False
    if not via_framework:
        return True
    # A framework passes the result on for a decorated function, such as a `@task`, and for a
    # task's `.result()`.
    return isinstance(callee, Function) or callee_name(expression) == "result"


def _may_wrap_the_result(function: Function, name: str) -> bool:
    """Returns whether `name` is given a future that may yield more than one coroutine's result.

    The future of `asyncio.gather(confirm())` yields a list, which is true even if it holds a no.
    """
    for part in ast.walk(function.tree):
        if not isinstance(part, ast.Assign) or not isinstance(part.value, ast.Call):
            continue
        if name not in map(ast.unparse, part.targets):
            continue
        is_builtin = isinstance(function.resolve(part.value.func), Builtin)
        if is_builtin and callee_name(part.value) not in ("create_task", "ensure_future"):
            return True
    return False


def _is_recursive_call(entries: list[TracebackType], index: int) -> bool:
    """Returns whether the code of `entries[index]` is also running further out, in its node."""
    code = entries[index].tb_frame.f_code
    for outer in entries[index + 1 :]:
        if isinstance(_instance(outer), Pregel):
            return False  # any frames beyond belong to a node of an outer graph
        if outer.tb_frame.f_code is code:
            return True
    return False


def _has_recursion(entries: list[TracebackType]) -> bool:
    """Returns whether one of the graph's own functions was called from within itself."""
    return any(
        not _is_in_framework(entry) and _is_recursive_call(entries, index)
        for index, entry in enumerate(entries)
    )


def calls_in(graph: Graph) -> Iterator[InterruptCall]:
    """Yields the calls in the graph's source code. A call in code chosen at run time is missed."""
    for node in nodes_of(graph):
        for tool in node.tools.values():
            yield from _calls_from(tool, (tool.name, *node.names), outer_owners=())
        # If the node is a method of LangChain's human-in-the-loop middleware, `interrupt_on` names
        # the tools that it asks about. Other nodes have no such attribute.
        instance = unwrap(node.runnable).instance
        for tool_name in getattr(instance, "interrupt_on", ()):
            yield InterruptCall((tool_name,), Reading("verdict"), declared_by="middleware")
        yield from _calls_from(node, node.names, outer_owners=())


def _calls_from(
    owner: Node | BaseTool, names: tuple[str, ...], outer_owners: tuple[Owner, ...]
) -> Iterator[InterruptCall]:
    """Yields the calls in a node or a tool. `outer_owners` are those that led to it, if any."""
    if any(owner is outer for outer in outer_owners):
        return  # this tool invokes itself, perhaps through others, and is being searched already
    runnable = owner.runnable if isinstance(owner, Node) else owner
    python_function = unwrap(runnable).function
    if is_framework(module_of(python_function)):
        return
    reading_without_source = _NO_SOURCE
    try:
        function = function_of(runnable)
    except SourceChanged:
        function = None
        reading_without_source = _SOURCE_CHANGED
    if function:
        yield from _calls_in_source(function, [], (owner, *outer_owners), names)
    elif _bytecode_refers_to_interrupt(python_function):
        yield InterruptCall(names, reading_without_source)


def _bytecode_refers_to_interrupt(python_function: Any) -> bool:
    """Returns whether a function uses a global that is `interrupt`. This needs no source code."""
    code = getattr(python_function, "__code__", None)
    if not code:
        return False
    return any(python_function.__globals__.get(name) is interrupt for name in code.co_names)


def _calls_in_source(
    function: Function, outer_chain: Chain, owners: tuple[Owner, ...], names: tuple[str, ...]
) -> Iterator[InterruptCall]:
    """Yields the calls of `interrupt()` in a function, and in the tools and helpers that it uses.

    `outer_chain` leads from the function's caller out to its owner, which is the first of `owners`.
    The others are the tools and the node that invoked that owner.
    """
    # `namespace.value(name)` gives the Python object that a name refers to. `function.resolve` is
    # the same lookup, but gives a `Function`, with its syntax tree, for one that has source code.
    namespace = function.resolve
    assert isinstance(namespace, Namespace)
    for expression in _own_call_expressions(function):
        callee = namespace.value(expression.func)
        # In `refund_tool.invoke(...)`, the receiver is `refund_tool`. `confirm()` has none.
        before_dot = getattr(expression.func, "value", None)
        receiver = namespace.value(before_dot) if before_dot else None
        chain = [Link(function, expression), *outer_chain]
        is_recursive = any(expression is link.expression for link in outer_chain)
        if callee is interrupt or callee is ask:
            location = f"{namespace.code.co_filename}:{expression.lineno}"
            yield _from_source(chain, owners[0], names, location, is_ask=callee is ask)
        elif isinstance(receiver, BaseTool):
            yield from _calls_from(receiver, (receiver.name, *names), outer_owners=owners)
        elif len(chain) < _MAX_CHAIN and not is_recursive:
            # This is the class of a function that has LangGraph's `@task`.
            is_a_task = type(callee).__name__ == "_TaskFunction"
            helper_names = (callee.__name__, *names) if is_a_task else names
            with suppress(SourceChanged):  # a gate in that helper is left to `raised_at`
                helper = function.resolve(expression.func)
                if isinstance(helper, Function):
                    yield from _calls_in_source(helper, chain, owners, helper_names)


def _from_source(
    chain: Chain, owner: Owner, names: tuple[str, ...], location: str, *, is_ask: bool
) -> InterruptCall:
    """Describes the call of `interrupt()` or `sayso.ask()` that is the chain's first link."""
    function, expression = chain[0]
    assert isinstance(expression, ast.Call)
    words = _literals_and_keywords(function.tree)
    has_options = bool(words & {"options", "choices"})
    if is_ask:
        return InterruptCall(names, Reading("verdict"), location, "ask", has_options)
    reading = _read(chain, owner)
    declared_by = _declared_by(expression, words)
    if declared_by:
        # `guess` warns that the form of a yes had to be guessed, but here it is stated.
        reading = replace(reading, guess="")
    return InterruptCall(names, reading, location, declared_by, has_options)


def _own_call_expressions(function: Function) -> Iterator[ast.Call]:
    """Yields each call in the function's source, except in functions that are defined inside it."""
    for part in ast.walk(function.tree):
        if isinstance(part, ast.Call) and enclosing_function(part) is function.tree:
            yield part


def _literals_and_keywords(tree: ast.AST) -> set[object]:
    words: set[object] = set()
    for part in ast.walk(tree):
        if isinstance(part, ast.Constant):
            words.add(part.value)
        elif isinstance(part, ast.keyword):
            words.add(part.arg)
    return words


def _declared_by(expression: ast.Call, words: set[object]) -> Literal["payload", "schema"] | None:
    # `words` are from the whole function, since a payload is often built before it is passed.
    if words & {"action_request", "action_requests"}:
        return "payload"
    if any(keyword.arg == "response_schema" for keyword in expression.keywords):
        return "schema"
    return None


def _read(chain: Chain, owner: Owner) -> Reading:
    """Returns what the code does with the answer that is returned along the chain."""
    if not chain:
        return _NO_SOURCE
    # A `Scope` is a function, with the place that its result goes to. That place is in the next
    # function out, so scopes are built from the outermost inwards.
    function, expression = chain[-1]
    scope = Scope(function, role=_role(owner))
    for link in reversed(chain[:-1]):
        scope = Scope(link.function, caller=(scope, expression))
        expression = link.expression
    try:
        # Only a node's result goes into the state, where the code downstream of it can read it.
        downstream = owner.downstream if isinstance(owner, Node) else Downstream()
        return dataflow.read(expression, scope, downstream)
    except SourceChanged:
        return _SOURCE_CHANGED


def _role(owner: Owner) -> Role:
    if isinstance(owner, Node):
        return owner.role
    return "unknown" if owner is None else "tool"


def _entries_outwards(traceback: TracebackType | None) -> list[TracebackType]:
    """Returns a traceback's entries, from the caller of `interrupt()` outwards.

    Every list of `entries` in this file is in that order.
    """
    entries = []
    while traceback:
        entries.append(traceback)
        traceback = traceback.tb_next
    entries.reverse()
    return entries[1:]  # the innermost is the frame of `interrupt()` itself


def _instance(entry: TracebackType) -> Any:
    """Returns the `self` of the entry's frame, or None if it has none."""
    return entry.tb_frame.f_locals.get("self")


def _is_in_framework(entry: TracebackType) -> bool:
    """Returns whether the entry's code is Python's, Sayso's or LangGraph's, and not the graph's."""
    return is_framework(entry.tb_frame.f_globals.get("__name__", ""))


def _tool_names(entries: list[TracebackType]) -> list[str]:
    """Returns the name of each tool that was running, once, although a tool has several frames."""
    instances = map(_instance, entries)
    names = [instance.name for instance in instances if isinstance(instance, BaseTool)]
    return list(dict.fromkeys(names))


def _code(node: Node) -> Any:
    """Returns the code object of the node's function, or None if it has none."""
    return getattr(unwrap(node.runnable).function, "__code__", None)
