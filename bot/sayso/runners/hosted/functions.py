"""Finds the source code of live functions, and what the names in them refer to.

Sayso reads the code after an `interrupt()` to learn whether a no is safe to send. It is not safe in
`if answer != "no": pay()`, for example, which would pay on Sayso's no, since that is not this word.

The reading is done in `domain/reading`, which works on syntax trees, and knows nothing of live
objects (those in the running process). This file turns a node, a tool or a stack frame into a
`Function` for it: a tree, with a `Namespace` that looks names up in the live function's globals and
closure. A name that cannot be resolved gives `UNKNOWN`. None of the graph's functions is called.
"""

import ast
import builtins
import functools
import inspect
import sys
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from langchain_core.runnables import Runnable
from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.tools import BaseTool

from sayso.domain.reading import syntax
from sayso.domain.reading.syntax import UNKNOWN, Builtin, Definition, Function
from sayso.runners.hosted.sources import nodes_around

_FRAMEWORKS = {"langgraph", "langchain", "langchain_core", "langsmith", "pydantic", "sayso"}
_MAX_WRAPPERS = 20
"""How many layers `unwrap` takes off, so that it ends even if wrappers form a cycle."""
_READ_ONLY_METHODS = {"copy", "count", "get", "index", "items", "keys", "values"}
"""The methods that are known to leave a list, a set or a dict as it is."""


class Namespace:
    """Resolves the names that one function can see. It is the `resolve` of a `Function`."""

    def __init__(self, code: CodeType, tree: Definition, names: Mapping[str, Any]) -> None:
        self.code = code
        self._tree = tree
        self._names = names

    def __call__(self, node: ast.expr) -> Any:
        return self._for_reading(self.value(node))

    def value(self, node: ast.expr) -> Any:
        """Returns the live object that a name, or a dotted name, refers to."""
        match node:
            case ast.Name(id=name):
                if name in self._local_definitions:
                    return self._local_value(name)
                return self._outer_value(name)
            case ast.Attribute(attr=name):
                return _attribute(self.value(node.value), name)
        return UNKNOWN

    @functools.cached_property
    def _local_definitions(self) -> dict[str, list[ast.AST]]:
        """Maps each local name to the syntax nodes that give it a value.

        `self` is left out, because its live value is known and is among the outer names.
        """
        definitions: dict[str, list[ast.AST]] = {}
        for node in ast.walk(self._tree):
            match node:
                case (
                    ast.Name(id=name, ctx=ast.Store())
                    | ast.arg(arg=name)
                    | ast.FunctionDef(name=name)
                    | ast.AsyncFunctionDef(name=name)
                    | ast.ClassDef(name=name)
                    | ast.ExceptHandler(name=str(name))
                    | ast.MatchAs(name=str(name))
                    | ast.MatchStar(name=str(name))
                    | ast.MatchMapping(rest=str(name))
                ) if node is not self._tree and name != "self":
                    definitions.setdefault(name, []).append(node)
                case ast.alias():
                    definitions.setdefault(node.asname or node.name, []).append(node)
        return definitions

    def _local_value(self, name: str) -> Any:
        """Returns a local name's value, if it has only one: a function, an import or a literal."""
        definitions = self._local_definitions[name]
        if len(definitions) > 1:
            return UNKNOWN
        node = definitions[0]
        match node, syntax.parent(node):
            case ast.FunctionDef() | ast.AsyncFunctionDef() as tree, _:
                return Function(tree, self)
            case ast.alias(name=imported), ast.ImportFrom(module=str(module), level=0):
                return _attribute(sys.modules.get(module, UNKNOWN), imported)
            case ast.alias(name=imported), ast.Import():
                return sys.modules.get(imported, UNKNOWN)
            case ast.Name(), (ast.Assign(value=literal) | ast.comprehension(iter=literal)):
                # The `word` of `for word in ["yes", "ok"]` gives the whole list. The reading treats
                # `answer == word` like `answer in ["yes", "ok"]`, so it needs no more.
                return self._literal_value(name, literal)
        return UNKNOWN

    def _literal_value(self, name: str, literal: ast.expr) -> Any:
        """Returns the value that `name` is given, with an UNKNOWN item if more may be added."""
        try:
            value = ast.literal_eval(literal)
        except (ValueError, TypeError):
            return UNKNOWN
        if isinstance(value, list | set | dict) and _may_change(self._tree, name):
            return [*value, UNKNOWN]
        return value

    def _outer_value(self, name: str) -> Any:
        return self._names.get(name, getattr(builtins, name, UNKNOWN))

    def _for_reading(self, value: Any) -> Any:
        """Returns a live object in the form in which `domain/reading` uses it."""
        if isinstance(value, Enum):
            # A member of a string enum equals its text. Other members equal no answer.
            return value.value if isinstance(value, str) else UNKNOWN
        if isinstance(value, list | tuple | set | frozenset | dict):
            # What matters is what `answer in value` would find, which in a dict is the keys.
            return [self._for_reading(item) if isinstance(item, Enum) else item for item in value]
        if isinstance(value, Runnable):
            return value  # it is called through a method, such as `invoke`, and has no own source
        if callable(value):
            return self._callable_for_reading(value)
        return value

    def _callable_for_reading(self, value: Any) -> Any:
        """Returns a `Function`, whose source can be followed, or a `Builtin`, or else UNKNOWN.

        A `Builtin` is a class, or a framework's function, that is known only by its name.
        """
        function = unwrap(value).function
        module = module_of(function)
        if inspect.isclass(function) and issubclass(function, Enum):
            return Builtin("Enum")  # `Choice(answer)` stands for the answer, whichever enum it is
        if inspect.isclass(function) or is_framework(module):
            return Builtin(getattr(function, "__name__", type(function).__name__))
        # A function from another installed package is not followed, since it was not written to
        # read this graph's verdicts.
        is_same_package = _package(module) == _package(self._names.get("__name__", ""))
        if _is_installed(function) and not is_same_package:
            return UNKNOWN
        return function_of(value) or UNKNOWN


class Unwrapped(NamedTuple):
    """Holds the innermost function of a node, a tool or a task."""

    function: Any
    bound: int
    """How many of its leading parameters already have a value."""
    instance: Any
    """Its `self`, or UNKNOWN."""


def module_of(live: object) -> str:
    return getattr(live, "__module__", None) or "builtins"


def is_framework(module: str) -> bool:
    """Returns whether the module is part of Python, of Sayso, or of LangGraph and its libraries."""
    package = _package(module)
    return package in _FRAMEWORKS or package in sys.stdlib_module_names


def unwrap(live: Any) -> Unwrapped:
    """Takes off methods' bindings, runnables, partials and decorators, down to a function."""
    bound = 0
    instance = UNKNOWN
    for _ in range(_MAX_WRAPPERS):
        if isinstance(live, MethodType):
            bound += 1
            instance = live.__self__
            live = live.__func__
        elif isinstance(live, RunnableBindingBase):
            live = live.bound
        elif isinstance(live, Runnable):
            live = _function_in(live)
        elif isinstance(live, functools.partial):
            bound += len(live.args)
            live = live.func
        elif inspect.getattr_static(live, "__wrapped__", None) and not _reads_arguments(live):
            live = live.__wrapped__
        elif _is_callable_object(live):
            live = live.__call__
        else:
            break
    return Unwrapped(live, bound, instance)


def _function_in(runnable: Runnable[Any, Any]) -> Any:
    """Returns the function that a runnable or a tool calls, or None if it has none."""
    names = ["func", "afunc", "coroutine"]
    if isinstance(runnable, BaseTool):
        names.append("_run")
    for name in names:
        function = getattr(runnable, name, None)
        if function:
            return function
    return None


def _is_callable_object(live: object) -> bool:
    call = inspect.getattr_static(type(live), "__call__", None)
    return isinstance(call, FunctionType) and not inspect.isclass(live)


def _reads_arguments(wrapper: Any) -> bool:
    """Returns whether a decorator's wrapper names its arguments, and so may look into them.

    `def wrapper(state)` does, so `unwrap` stops there. `def wrapper(*args, **kwargs)` is taken to
    pass its arguments on untouched.
    """
    return isinstance(wrapper, FunctionType) and not wrapper.__code__.co_flags & inspect.CO_VARARGS


def function_of(live: Any) -> Function | None:
    """Returns the syntax tree and namespace of the function inside a node, a tool or a task.

    Returns None if it has no source code. Raises SourceChanged if its file does not hold the code
    that is running, as after a deploy.
    """
    function, bound, instance = unwrap(live)
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    names = {"self": instance}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the cell is empty
            names[name] = cell.cell_contents
    tree = _definition(code, function.__globals__)
    if not tree:
        return None
    return Function(tree, Namespace(code, tree, function.__globals__ | names), bound)


def with_helpers(function: Function | None) -> list[Function]:
    """Returns the function, and the functions with source that it calls directly.

    Callers search these for literals, such as the names of nodes. Deeper helpers are left out.
    """
    if function is None:
        return []
    calls = [node for node in ast.walk(function.tree) if isinstance(node, ast.Call)]
    callees = [function.resolve(call.func) for call in calls]
    helpers = [callee for callee in callees if isinstance(callee, Function)]
    return [function, *helpers]


def call_in(frame: FrameType, instruction: int) -> tuple[Function, ast.expr] | None:
    """Returns the function that a frame runs, and the call or `await` that it stopped at.

    `instruction` is a traceback's `tb_lasti`, an offset into the frame's bytecode. The result is
    None if the source code has no such call inside a function.
    """
    code = frame.f_code
    end = _instruction_ends(code)[instruction // 2]  # an instruction takes two bytes
    # Where a call starts differs between Python's releases, and where it ends does not.
    ending_there = [
        node
        for node in nodes_around(code, frame.f_globals)
        if isinstance(node, ast.Call | ast.Await) and (node.end_lineno, node.end_col_offset) == end
    ]
    if not ending_there:
        return None
    call = ending_there[-1]  # the innermost, since `await f()` and `f()` end at the same place
    tree = syntax.enclosing_function(call)
    if not tree:
        return None
    outer_names = {*code.co_freevars, "self"}
    names = {name: value for name, value in frame.f_locals.items() if name in outer_names}
    return Function(tree, Namespace(code, tree, frame.f_globals | names)), call


def _definition(code: CodeType, module_globals: Mapping[str, Any]) -> Definition | None:
    """Returns the `def` or the lambda that this code was compiled from, if it has a file."""
    for node in nodes_around(code, module_globals):
        if isinstance(node, Definition) and _is_source_of(node, code):
            return node
    return None


def _is_source_of(node: Definition, code: CodeType) -> bool:
    if not isinstance(node, ast.Lambda):
        first_line = min(part.lineno for part in [node, *node.decorator_list])
        return node.name == code.co_name and first_line == code.co_firstlineno
    if code.co_name != "<lambda>" or node.lineno != code.co_firstlineno:
        return False
    # One line can have several lambdas, which are told apart by where their bodies end.
    return (node.body.end_lineno, node.body.end_col_offset) in _instruction_ends(code)


def _instruction_ends(code: CodeType) -> list[tuple[int | None, int | None]]:
    """Returns the line and the column at which the source of each instruction ends."""
    return [(end_line, end_column) for _, end_line, _, end_column in code.co_positions()]


def _attribute(owner: Any, name: str) -> Any:
    """Returns an attribute, but runs no property: `sayso check` must run none of a graph's code."""
    if owner is UNKNOWN:
        return UNKNOWN
    # A module may import a name only when it is asked for it, as LangChain's do.
    if isinstance(owner, ModuleType | type):
        return getattr(owner, name, UNKNOWN)
    if isinstance(owner, Enum) and name in ("name", "value"):  # Python's own properties
        return getattr(owner, name)
    attribute = inspect.getattr_static(owner, name, UNKNOWN)
    is_method = isinstance(attribute, FunctionType | staticmethod | classmethod)
    return getattr(owner, name) if is_method else attribute


def _may_change(tree: Definition, name: str) -> bool:
    """Returns whether the function may change a collection, as `name.append(word)` does."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value=ast.Name(id=owner), attr=method) if owner == name:
                if method not in _READ_ONLY_METHODS:
                    return True
            case ast.Subscript(value=ast.Name(id=owner), ctx=context) if owner == name:
                if not isinstance(context, ast.Load):
                    return True
    return False


def _is_installed(function: Any) -> bool:
    """Returns whether the function's file is in site-packages or dist-packages."""
    code = getattr(function, "__code__", None)
    folders = Path(getattr(code, "co_filename", "")).parts
    return "site-packages" in folders or "dist-packages" in folders


def _package(module: str) -> str:
    return module.partition(".")[0]
