"""Finds the source of live functions, and what the names in them refer to."""

import ast
import builtins
import functools
import inspect
import sys
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from langchain_core.runnables import Runnable
from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.tools import BaseTool

from sayso.domain.reading import syntax
from sayso.domain.reading.syntax import UNKNOWN, Builtin, Definition, Function
from sayso.runners.hosted.sources import nodes_around

_FRAMEWORKS = {"langgraph", "langchain", "langchain_core", "langsmith", "pydantic", "sayso"}


class Namespace:
    """Resolves the names that one function can see."""

    def __init__(self, code: CodeType, tree: Definition, names: Mapping[str, Any]) -> None:
        self.code, self._tree, self._names = code, tree, names

    def __call__(self, node: ast.expr) -> Any:
        return self._describe(self.value(node))

    def value(self, node: ast.expr) -> Any:
        """Returns the live object that a name, or a dotted name, refers to."""
        match node:
            case ast.Name(id=name):
                return self._local(name) if name in self._locals else self._outer(name)
            case ast.Attribute(attr=name):
                return _attribute(self.value(node.value), name)
        return UNKNOWN

    @functools.cached_property
    def _locals(self) -> dict[str, list[ast.AST]]:
        """Maps each local name to the nodes that give it a value."""
        found: dict[str, list[ast.AST]] = {}
        for node in ast.walk(self._tree):
            match node:
                case (
                    ast.Name(id=name, ctx=ast.Store())
                    | ast.arg(arg=name)
                    | ast.FunctionDef(name=name)
                    | ast.AsyncFunctionDef(name=name)
                ) if node is not self._tree and name != "self":
                    found.setdefault(name, []).append(node)
                case ast.alias():
                    found.setdefault(node.asname or node.name, []).append(node)
        return found

    def _local(self, name: str) -> Any:
        node, *others = self._locals[name]
        match None if others else node, syntax.parent(node):
            case ast.FunctionDef() | ast.AsyncFunctionDef() as tree, _:
                return Function(tree, self)
            case ast.alias(name=imported), ast.ImportFrom(module=str(module), level=0):
                return _attribute(sys.modules.get(module, UNKNOWN), imported)
            case ast.alias(name=imported), ast.Import():
                return sys.modules.get(imported, UNKNOWN)
            case ast.Name(), (ast.Assign(value=literal) | ast.comprehension(iter=literal)):
                with suppress(ValueError, TypeError):
                    return ast.literal_eval(literal)
        return UNKNOWN

    def _outer(self, name: str) -> Any:
        return self._names.get(name, getattr(builtins, name, UNKNOWN))

    def _describe(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return value.value if isinstance(value, str) else UNKNOWN
        if isinstance(value, list | tuple | set | frozenset | dict):
            return [self._describe(each) if isinstance(each, Enum) else each for each in value]
        if not callable(value) or isinstance(value, Runnable):
            return value
        function = unwrap(value)[0]
        module = getattr(function, "__module__", None) or "builtins"
        if inspect.isclass(function) and issubclass(function, Enum):
            return Builtin("Enum")
        if inspect.isclass(function) or is_framework(module):
            return Builtin(getattr(function, "__name__", type(function).__name__))
        # Another package's code is not followed: it cannot be meant to read a verdict.
        file = getattr(getattr(function, "__code__", None), "co_filename", "")
        ours = _package(module) == _package(self._names.get("__name__", ""))
        return (function_of(value) or UNKNOWN) if ours or "-packages" not in file else UNKNOWN


def is_framework(module: str) -> bool:
    package = _package(module)
    return package in _FRAMEWORKS or package in sys.stdlib_module_names


def unwrap(given: Any) -> tuple[Any, int, Any]:
    """Returns a node's, tool's or task's function, how many arguments are bound, and its `self`."""
    bound, instance = 0, UNKNOWN
    for _ in range(20):
        if isinstance(given, MethodType):
            given, bound, instance = given.__func__, bound + 1, given.__self__
        elif isinstance(given, RunnableBindingBase):
            given = given.bound
        elif isinstance(given, Runnable):
            names = ("func", "afunc", "coroutine", "_run" * isinstance(given, BaseTool))
            given = next(filter(None, (getattr(given, name, None) for name in names)), None)
        elif isinstance(given, functools.partial):
            given, bound = given.func, bound + len(given.args)
        elif inspect.getattr_static(given, "__wrapped__", None) and not _reads_arguments(given):
            given = given.__wrapped__
        elif isinstance(inspect.getattr_static(type(given), "__call__", None), FunctionType):
            if inspect.isclass(given):
                break
            given = given.__call__
        else:
            break
    return given, bound, instance


def _reads_arguments(wrapper: Any) -> bool:
    """Returns whether a decorator's wrapper names its arguments, and so may look into them."""
    return isinstance(wrapper, FunctionType) and not wrapper.__code__.co_flags & inspect.CO_VARARGS


def function_of(given: Any) -> Function | None:
    """Returns None if it has no source, and raises SourceChanged if its source is other code."""
    function, bound, instance = unwrap(given)
    if not isinstance(function, FunctionType):
        return None
    code, names = function.__code__, {"self": instance}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the cell is empty
            names[name] = cell.cell_contents
    tree = _definition(code, function.__globals__)
    if not tree:
        return None
    return Function(tree, Namespace(code, tree, function.__globals__ | names), bound)


def call_in(frame: FrameType, instruction: int) -> tuple[Function, ast.expr] | None:
    """Returns the function that a frame runs, and the call or `await` that it stopped at."""
    code = frame.f_code
    _, line, _, column = list(code.co_positions())[instruction // 2]
    # Where a call starts differs between Python's releases, and where it ends does not.
    ending_there = [
        node
        for node in nodes_around(code, frame.f_globals)
        if isinstance(node, ast.Call | ast.Await)
        and (node.end_lineno, node.end_col_offset) == (line, column)
    ]
    if not ending_there or not (tree := syntax.enclosing_function(ending_there[-1])):
        return None
    known = {*code.co_freevars, "self"}
    names = {name: value for name, value in frame.f_locals.items() if name in known}
    return Function(tree, Namespace(code, tree, frame.f_globals | names)), ending_there[-1]


def _definition(code: CodeType, module_globals: Mapping[str, Any]) -> Definition | None:
    def is_it(node: Definition) -> bool:
        if not isinstance(node, ast.Lambda):
            first = min(each.lineno for each in [node, *node.decorator_list])
            return (node.name, first) == (code.co_name, code.co_firstlineno)
        end = (node.body.end_lineno, node.body.end_col_offset)
        ends = ((line, column) for _, line, _, column in code.co_positions())
        return (code.co_name, node.lineno) == ("<lambda>", code.co_firstlineno) and end in ends

    nodes = nodes_around(code, module_globals)
    return next((node for node in nodes if isinstance(node, Definition) and is_it(node)), None)


def _attribute(owner: Any, name: str) -> Any:
    """Returns an attribute, but runs no property: `sayso check` must run none of a graph's code."""
    if isinstance(owner, ModuleType | type | Enum):
        return getattr(owner, name, UNKNOWN)
    found = UNKNOWN if owner is UNKNOWN else inspect.getattr_static(owner, name, UNKNOWN)
    is_method = isinstance(found, FunctionType | staticmethod | classmethod)
    return getattr(owner, name) if is_method else found


def _package(module: str) -> str:
    return module.partition(".")[0]
