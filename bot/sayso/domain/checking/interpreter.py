"""Steps through a function's syntax tree with a given answer, along every path that it may take.

This is how `sayso check` learns what a node does with a yes or a no, without running the node.
Only simple data, such as strings, lists and dicts, is computed, and all else is UNKNOWN. Any call
or statement that is not known to be harmless is recorded as an effect, and is never carried out.
With the answer "yes",

    if interrupt("Refund?") == "yes" and state["amount"] > 10:
        refund()

has two paths, since the amount is unknown. One has the call of `refund` as its effect, and the
other has none. With the answer "no" it has one path, with no effect.
"""

import ast
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from sayso.domain.checking import values
from sayso.domain.checking.values import CodeRaises, Jump, PartlyKnown
from sayso.domain.reading.syntax import UNKNOWN, Builtin, Function, callee_name

_MAX_PATHS = 128
"""A function with more paths than this is treated as code that may do anything."""
_MAX_DEPTH = 3
"""How many nested calls of helper functions are followed."""
_ASKING = ("interrupt", "ask")
_HARMLESS = ("print", "debug", "info", "warning", "AIMessage", "HumanMessage", "ToolMessage")
_NOT_FOLLOWED = None
"""The effect that stands for code which was not followed, and so may do anything."""


@dataclass(frozen=True)
class Path:
    """A path is one way through a function. `Path()` stands for code that was not followed."""

    result: Any = UNKNOWN
    effects: frozenset[Hashable] = frozenset({_NOT_FOLLOWED})
    """The calls and statements on it that are not known to be harmless."""
    asks: bool = True
    """Whether it may call `interrupt()`."""
    raises: bool = False
    assumptions: tuple[bool, ...] = ()
    """The result that it assumes for each test that could go either way."""
    payload: Any = UNKNOWN
    """What it gives to `interrupt()`."""


def paths_through(function: Function | None, state: PartlyKnown, answer: Any) -> list[Path]:
    """Returns the paths through a node or a router, in which `interrupt()` returns `answer`.

    `state` holds those keys of the graph's state whose values are known. The list is never empty: a
    function with no source (None), or with too many paths, gets the single path `Path()`.
    """
    if function is None:
        return [Path()]
    paths: list[Path] = []
    waiting: list[list[bool]] = [[]]
    while waiting:
        if len(paths) == _MAX_PATHS:
            return [Path()]
        preset = waiting.pop()
        walk = _Walk(answer, list(preset))
        paths.append(walk.run(function, state))
        # Each test that this walk took to be true is taken to be false by a later one.
        for position in range(len(preset), len(walk.assumptions)):
            waiting.append([*walk.assumptions[:position], False])
    return paths


class _CannotFollow(Exception):
    """The function does something that decides its result, and that is not modelled."""


class _Returns(Exception):
    """The function returns the exception's one argument."""


class _Walk:
    """Holds what happens along one path.

    `assumptions` settles the first tests whose results are unknown. Later ones are assumed to be
    true, and are added to it.
    """

    def __init__(self, answer: Any, assumptions: list[bool]) -> None:
        self.answer = answer
        self.assumptions = assumptions
        self.effects: set[Hashable] = set()
        self.asks = False
        self.payload: Any = UNKNOWN
        self._assumptions_used = 0

    def run(self, function: Function, state: PartlyKnown) -> Path:
        result = None
        raises = False
        try:
            result = _Frame(self, function, depth=0).call([values.copied(state)], {})
        except CodeRaises:
            raises = True
        except RecursionError:  # a container that holds itself
            return Path()
        asks = self.asks or _NOT_FOLLOWED in self.effects
        return Path(
            result, frozenset(self.effects), asks, raises, tuple(self.assumptions), self.payload
        )

    def is_true(self, value: Any) -> bool:
        """Returns the value's truth, or this path's assumption about it if that is unknown."""
        if not values.is_opaque(value):
            return bool(value)
        if self._assumptions_used == len(self.assumptions):
            self.assumptions.append(True)
        assumed = self.assumptions[self._assumptions_used]
        self._assumptions_used += 1
        return assumed


class _Frame:
    """A frame steps through one call of a function, and holds its local names."""

    def __init__(self, walk: _Walk, function: Function, depth: int) -> None:
        self._walk = walk
        self._function = function
        self._depth = depth
        self._names: dict[str, Any] = {}

    def call(self, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Returns the function's result, or UNKNOWN if it cannot be followed to its end."""
        tree = self._function.tree
        for position, value in [*enumerate(arguments), *keywords.items()]:
            parameter = self._function.parameter(position)  # type: ignore[arg-type]
            if parameter and parameter is not tree.args.vararg:
                self._names[parameter.arg] = value
        try:
            if isinstance(tree, ast.Lambda):
                return self._value(tree.body)
            # A decorator's code is not followed, so it may do anything.
            if tree.decorator_list:
                self._walk.effects.add(tree)
            self._block(tree.body)
        except _Returns as returned:
            return returned.args[0]
        except _CannotFollow:
            self._walk.effects.add(_NOT_FOLLOWED)
            return UNKNOWN
        return None

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Pass() | ast.Import() | ast.ImportFrom():
                pass
            case ast.Expr(value=expression):
                self._value(expression)
            case ast.Return(value=expression):
                raise _Returns(self._value(expression) if expression else None)
            case ast.Raise():
                raise CodeRaises
            case ast.Assign(targets=[target], value=assigned):
                self._assign(target, self._value(assigned))
            case ast.AnnAssign(target=target, value=ast.expr() as assigned):
                self._assign(target, self._value(assigned))
            case ast.If(test=test, body=body, orelse=orelse):
                self._block(body if self._holds(test) else orelse)
            case ast.Match():
                self._match(statement)
            case ast.With(items=items, body=body) | ast.AsyncWith(items=items, body=body):
                for item in items:
                    self._record_unmodelled(item)
                self._walk.effects.add(statement)
                self._block(body)
            case _:
                self._record_unmodelled(statement)

    def _match(self, statement: ast.Match) -> None:
        subject = self._value(statement.subject)
        for case in statement.cases:
            if not self._fits(subject, case.pattern):
                continue
            if case.guard is None or self._holds(case.guard):
                self._block(case.body)
                return

    def _fits(self, subject: Any, pattern: ast.pattern) -> bool:
        match pattern:
            case ast.MatchValue(value=literal):
                return self._walk.is_true(values.compare(ast.Eq(), subject, self._value(literal)))
            case ast.MatchSingleton(value=singleton):
                return self._walk.is_true(values.compare(ast.Is(), subject, singleton))
            case ast.MatchOr(patterns=alternatives):
                return any(self._fits(subject, alternative) for alternative in alternatives)
            case ast.MatchAs(pattern=None, name=None):
                return True
        raise _CannotFollow

    def _record_unmodelled(self, node: ast.AST) -> None:
        """Records code that is not modelled as an effect, and forgets the values it may change.

        Raises _CannotFollow if that code may return, raise, ask or assign to an outer name.
        """
        for part in ast.walk(node):
            if isinstance(part, ast.Return | ast.Raise | ast.Global | ast.Nonlocal) or _asks(part):
                raise _CannotFollow
            if isinstance(part, ast.Name):
                is_mutable = isinstance(self._names.get(part.id), dict | list)
                is_assigned_or_deleted = not isinstance(part.ctx, ast.Load)
                if is_mutable or is_assigned_or_deleted:
                    self._names[part.id] = UNKNOWN
        self._walk.effects.add(node)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(id=name):
                self._names[name] = value
            case ast.Subscript(ast.Name(id=name), ast.Constant(value=key)) if (
                isinstance(self._names.get(name), dict) and self._names[name] is not value
            ):
                self._names[name][key] = value
            case _:
                self._record_unmodelled(target)

    def _holds(self, test: ast.expr) -> bool:
        return self._walk.is_true(self._value(test))

    def _value(self, node: ast.expr) -> Any:
        """Returns what an expression evaluates to, or UNKNOWN, and records its effects."""
        result: Any = UNKNOWN
        match node:
            case ast.Constant(value=literal):
                result = literal
            case ast.Name(id=name) if name in self._names:
                result = self._names[name]
            case ast.Name():
                result = self._module_value(node)
            case ast.Attribute(value=owner, attr=name):
                owner_value = self._value(owner)
                if owner_value is UNKNOWN:
                    result = self._module_value(node)
                else:
                    result = values.attribute(owner_value, name)
            case ast.Subscript(value=container, slice=key):
                result = values.item(self._value(container), self._value(key))
            case ast.List(elts=parts):
                result = [self._value(part) for part in parts]
            case ast.Tuple(elts=parts) | ast.Set(elts=parts):
                result = tuple(self._value(part) for part in parts)
            case ast.Dict():
                result = self._dict(node)
            case ast.Await(value=awaited):
                result = self._value(awaited)
            case ast.NamedExpr(target=target, value=assigned):
                result = self._value(assigned)
                self._assign(target, result)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                result = self._value(body if self._holds(test) else orelse)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                result = not self._holds(operand)
            case ast.BoolOp():
                result = self._short_circuit(node)
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                result = values.compare(operator, self._value(left), self._value(right))
            case ast.Call():
                result = self._call(node)
            case ast.JoinedStr() | ast.FormattedValue() | ast.UnaryOp() | ast.Slice():
                for part in ast.iter_child_nodes(node):
                    if isinstance(part, ast.expr):
                        self._value(part)
            case _:
                self._record_unmodelled(node)
        return result

    def _module_value(self, node: ast.expr) -> Any:
        """Returns what a module-level name holds, if it is a class or strings, or else UNKNOWN.

        A module's flags and numbers are not trusted, since they may differ where the graph is
        served.
        """
        resolved = self._function.resolve(node)
        if isinstance(resolved, Builtin):
            return values.CLASSES.get(resolved.name, UNKNOWN)
        if isinstance(resolved, str) and resolved:
            return resolved
        if _is_list_of_strings(resolved):
            return frozenset(resolved)
        return UNKNOWN

    def _dict(self, node: ast.Dict) -> dict[Any, Any]:
        result: dict[Any, Any] = {}
        for key_node, value_node in zip(node.keys, node.values, strict=True):
            key = self._value(key_node) if key_node else UNKNOWN
            value = self._value(value_node)
            if isinstance(key, str):
                result[key] = value
            else:  # a `**` or an unknown key may replace any of the keys before it
                spread = value if key_node is None and isinstance(value, dict) else {}
                result = PartlyKnown(spread)
        return result

    def _short_circuit(self, node: ast.BoolOp) -> Any:
        """Evaluates an `or`, which a true operand decides, or an `and`, which a false one does."""
        deciding_truth = isinstance(node.op, ast.Or)
        for operand in node.values[:-1]:
            value = self._value(operand)
            if self._walk.is_true(value) == deciding_truth:
                return value
        return self._value(node.values[-1])

    def _call(self, call: ast.Call) -> Any:
        receiver = self._value(call.func.value) if isinstance(call.func, ast.Attribute) else UNKNOWN
        arguments = [self._value(argument) for argument in call.args]
        keywords = {keyword.arg or "**": self._value(keyword.value) for keyword in call.keywords}
        if values.is_pure_method(receiver, callee_name(call)) and not keywords:
            return values.call_method(receiver, callee_name(call), arguments)
        callee = self._function.resolve(call.func)
        if isinstance(callee, Builtin):
            return self._call_library(call, callee.name, arguments, keywords)
        if isinstance(callee, Function) and self._is_worth_entering(callee, arguments, keywords):
            # A helper may be wrapped in code that is not seen, so its call counts as an effect.
            self._walk.effects.add(call)
            return _Frame(self._walk, callee, self._depth + 1).call(arguments, keywords)
        self._record_unmodelled(call)
        self._record_call(call, arguments, keywords)
        return UNKNOWN

    def _is_worth_entering(
        self, helper: Function, arguments: list[Any], keywords: dict[str, Any]
    ) -> bool:
        """Returns whether the helper asks, or is given something that is known."""
        if self._depth == _MAX_DEPTH:
            return False
        passed = [*arguments, *keywords.values()]
        # An empty dict is usually a state of which nothing is known.
        is_given_data = any(value is not UNKNOWN and value != {} for value in passed)
        return is_given_data or any(map(_asks, ast.walk(helper.tree)))

    def _call_library(
        self, call: ast.Call, name: str, arguments: list[Any], keywords: dict[str, Any]
    ) -> Any:
        """Returns the result of a class or a library's function, which is known only by name."""
        if name in _ASKING:
            self._walk.asks = True
            self._walk.payload = arguments[0] if arguments else UNKNOWN
            return values.copied(self._walk.answer)
        if name == "Command" and not arguments and set(keywords) <= {"goto", "update"}:
            return Jump(**keywords)
        if name == "Send" and arguments:
            self._walk.effects.add(call)  # its node gets a state of its own, which is not tracked
            return arguments[0]
        if name == "isinstance" and len(arguments) == 2:
            return values.is_instance(*arguments)
        if name in values.PURE_FUNCTIONS and not keywords:
            return values.apply(values.PURE_FUNCTIONS[name], *arguments)
        # `print(..., file=...)` may write anywhere.
        if name not in _HARMLESS or "file" in keywords:
            self._record_call(call, arguments, keywords)
        return UNKNOWN

    def _record_call(self, call: ast.Call, arguments: list[Any], keywords: dict[str, Any]) -> None:
        """Records a call as an effect. The same call with other values is another effect."""
        self._walk.effects.add((call, repr([arguments, keywords])))


def _is_list_of_strings(value: Any) -> bool:
    """Returns whether the value is a list that has at least one string, and nothing else."""
    return isinstance(value, list) and bool(value) and all(isinstance(item, str) for item in value)


def _asks(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and callee_name(node) in _ASKING
