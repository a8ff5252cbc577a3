"""Follows the result of an `interrupt()` through a syntax tree, and lists what is done with it.

Each step looks at the expression around the value, and either records a use or goes on with the
value that the expression gives. What is not recognised gives a value of the form "other", and a
branch on that is never taken to hear a no.
"""

# A step that ends at a use returns the result of recording it, which is None.
# mypy: disable-error-code="func-returns-value"

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sayso.domain.question import DECISIONS
from sayso.domain.reading import (
    Path,
    Reading,
    Use,
    UseKind,
    conclude,
    names_a_yes,
    syntax,
    word_starting_with,
)
from sayso.domain.reading.syntax import UNKNOWN, Builtin, Function, parent

_VERDICT_KEYS = ("approver", "approvers", "note", "reason", "args", "gate_id")
_SAME_WORD = ("strip", "lstrip", "rstrip", "lower", "upper", "casefold", "capitalize", "title")
_JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "Decimal": "number"}
_ANY: Any = ...
"""The key of an item whose place in its container is not known."""
_TEXT: Any = object()
"""The key of a value that was written into text, from which no code takes it out again."""
_MAX_DEPTH, _MAX_STEPS = 8, 20_000


@dataclass(frozen=True)
class Scope:
    """A scope is a function as it was called, which says where its result goes."""

    function: Function
    caller: "tuple[Scope, ast.expr] | None" = None
    role: Literal["node", "router", "tool", "entrypoint", "unknown"] = "unknown"
    routes: tuple[Any, ...] = (UNKNOWN,)
    """For a router: the results that its conditional edge knows."""

    def is_inside(self, function: Function) -> bool:
        outer = self.caller and self.caller[0]
        return function.tree is self.function.tree or bool(outer and outer.is_inside(function))


@dataclass(frozen=True)
class State:
    """This describes the part of a graph that can run after the node that asks."""

    readers: Callable[[Any], Sequence[Scope | None]] = lambda key: ()
    """Returns the functions that may see what is stored under a key. None has no known source."""
    is_last: bool = False
    """Whether the run ends with that node."""
    types: Mapping[str, str] = field(default_factory=dict)
    """The name of each key's type, or of its items' type, such as "str"."""
    validated: frozenset[str] = frozenset()
    """The keys whose values pydantic converts."""
    reduced: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Value:
    form: Literal["same", "copy", "text", "truth", "truth_of_reject", "other"] = "same"
    """A "copy" is a plain dict, and so true even for a no. A "truth" is right for a no."""
    path: Path = ()
    inside: tuple[Any, ...] = ()
    """The keys that lead from the expression to the value, if it is in a container."""
    negated: bool = False
    """Whether a "truth" is true for a no."""

    def within(self, *keys: Any) -> "_Value":
        return replace(self, inside=(*keys, *self.inside))

    @property
    def is_truth(self) -> bool:
        return self.form in ("truth", "truth_of_reject")

    @property
    def is_raw(self) -> bool:
        return self.form in ("same", "text") and not self.inside


def read(call: ast.expr, scope: Scope, state: State) -> Reading:
    """Returns how the result of `call` is read. Its tree must come from `syntax.parse`."""
    flow = _Flow(state, call)
    if any(isinstance(above, ast.While) for _, above in syntax.ancestry(call)):
        flow.note("in_loop", _Value())
    try:
        flow.follow(call, _Value(), scope)
    except RecursionError:
        return Reading("other")
    return conclude(list(flow.uses))


class _Flow:
    def __init__(self, state: State, start: ast.expr) -> None:
        self.uses: dict[Use, None] = {}
        self._state, self._start = state, start
        self._seen: set[tuple[ast.AST, _Value, Scope]] = set()
        self._negated_in: dict[ast.BoolOp, bool] = {}

    def note(self, kind: UseKind, value: _Value, detail: Any = None) -> None:
        self.uses[Use(kind, value.path, detail)] = None

    def follow(self, node: ast.AST, value: _Value | None, scope: Scope) -> None:
        """Goes on from `node`, an expression whose result is `value`."""
        if value is None or (node, value, scope) in self._seen:
            return
        if len(value.inside) + len(value.path) > _MAX_DEPTH or len(self._seen) > _MAX_STEPS:
            return self._escape(value)
        self._seen.add((node, value, scope))
        if not any(syntax.only_logs(above) for _, above in syntax.ancestry(node)):
            self.follow(*self._step(node, parent(node), value, scope), scope)

    def _step(
        self, node: Any, above: Any, value: _Value, scope: Scope
    ) -> tuple[ast.AST, _Value | None]:
        """Returns the expression that `node` is part of, and its value if that is still ours."""
        result: _Value | None = None
        if self._assumes_a_no_is_true(node, above, value):
            self.note("replaced", _Value())
        if node is getattr(above, "test", None) or node in getattr(above, "ifs", ()):
            self._branch(value, above)
            return above, None
        match above:
            case ast.Expr():
                pass
            case ast.Await() | ast.IfExp() | ast.JoinedStr():
                result = value
            case ast.Subscript(slice=ast.Slice()) if value.form == "text" or value.inside:
                result = value
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr():
                result = self._assignment(above, value, scope)
            case ast.Return() | ast.Lambda():
                self._return(above, value, scope)
            case ast.For() | ast.AsyncFor() | ast.comprehension():
                self._bind(above.target, self._part(value, _ANY), scope)
            case ast.List() | ast.Set() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                result = value.within(_ANY)
            case ast.Tuple():
                result = value.within(above.elts.index(node))
            case ast.Starred():
                result = self._part(value, _ANY)
            case ast.DictComp() if node is above.value:
                result = value.within(_ANY)
            case ast.Dict() if node in above.values:
                result = self._entry(above.keys[above.values.index(node)], value, scope)
            case ast.Subscript() if node is above.value:
                result = self._part(value, _key(above.slice, scope)) if _is_read(above) else None
            case ast.Subscript():
                result = self._compare(value, scope.function.constants(above.value))
            case ast.Attribute() if above is getattr(call := parent(above), "func", None):
                return call, self._method(call, value, scope)
            case ast.Attribute() if value.inside or value.form == "copy":
                result = self._part(value, above.attr) if _is_read(above) else None
            case ast.Call() if node in above.args:
                result = self._argument(above, above.args.index(node), value, scope)
            case ast.keyword():
                return parent(above), self._argument(parent(above), above.arg, value, scope)
            case ast.UnaryOp(op=ast.Not()):
                result = _negated(self._truth(value))
            case ast.BoolOp():
                result = self._operand(node, above, value)
            case ast.Compare():
                result = self._comparison(node, above, value, scope)
            case ast.Match():
                for case in above.cases:
                    self._pattern(case.pattern, value, scope)
            case ast.BinOp(op=ast.Add() | ast.BitOr()) if value.inside:
                result = value
            case ast.FormattedValue() | ast.BinOp(op=ast.Add() | ast.Mod()):
                result = self._into_text(value)
            case _:
                result = _derived(value)
        return above, result

    # Branches

    def _truth(self, value: _Value) -> _Value | None:
        """Returns what `bool(value)` is."""
        if value.inside or value.is_truth:
            return None if value.inside else value
        if value.form == "same" and value.path in [(), ("approved",)]:
            return replace(value, form="truth")
        if value.form == "text":
            return self.note("validated", value)
        if value.form == "same" and names_a_yes(value.path[-1]):
            self.note("compared", value, True)
        return _derived(value)

    def _branch(self, value: _Value, statement: Any = None) -> None:
        if isinstance(statement, ast.If) and _withholds_nothing(statement, value):
            return
        if truth := self._truth(value):
            kinds: dict[str, UseKind] = {"truth": "hears", "truth_of_reject": "hears_reject"}
            self.note(kinds.get(truth.form, "tested"), truth)

    def _operand(self, node: ast.expr, above: ast.BoolOp, value: _Value) -> _Value | None:
        rest = above.values[above.values.index(node) + 1 :]
        tells_yes_from_no = value.is_truth or value in (_Value(), _Value(path=("approved",)))
        if tells_yes_from_no and self._negated_in.setdefault(above, value.negated) != value.negated:
            self.note("replaced", _Value())  # as in `reply and not reply["approved"]`
        if rest and isinstance(parent(above), ast.Expr):
            self._branch(value)
        elif rest and isinstance(above.op, ast.Or) and not value.inside:
            is_test = above is getattr(parent(above), "test", None)
            has_default = any(isinstance(each, ast.Constant | ast.Dict) for each in rest)
            if has_default or not (is_test or value.is_truth or value.path):
                self.note("replaced", value)
        return value

    def _comparison(
        self, node: ast.expr, above: ast.Compare, value: _Value, scope: Scope
    ) -> _Value | None:
        others = [each for each in [above.left, *above.comparators] if each is not node]
        literals = [each for other in others for each in scope.function.constants(other)]
        if value.inside or literals == [None]:  # a yes and a no are alike in that
            return None
        ordered = isinstance(above.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        if value.is_raw and ordered:
            return self._content(value, "number", validated=True)
        if value.is_raw and literals == ["@"]:
            return self._content(value, "string", validated=True)
        if value.is_raw and node is not above.left and isinstance(above.ops[0], ast.In | ast.NotIn):
            for literal in literals:
                self.note("contains", value, literal)
            return None
        result = self._compare(value, literals)
        return (
            _negated(result)
            if isinstance(above.ops[0], ast.NotEq | ast.IsNot | ast.NotIn)
            else result
        )

    def _compare(self, value: _Value, literals: Sequence[Any]) -> _Value | None:
        if value.inside:
            return None
        booleans = all(isinstance(each, bool) for each in literals)
        if booleans and (value.is_truth or value == _Value("same", ("approved",))):
            return self._truth(value) if any(literals) else _negated(self._truth(value))
        if value.is_raw and value.path == ("decision",) and set(literals) <= set(DECISIONS):
            yes, no = ({*literals} & words for words in ({"approve"}, {"reject", "respond"}))
            if yes and not no:
                return replace(value, form="truth")
            if "reject" in no and {*literals} == no:
                return replace(
                    value, form="truth" if len(no) == 2 else "truth_of_reject", negated=True
                )
            return self.note("verdict_key", value)
        for literal in literals:
            self.note("compared" if value.is_raw else "tested", value, literal)
        return _derived(value)

    def _assumes_a_no_is_true(self, node: ast.AST, above: Any, value: _Value) -> bool:
        """Returns whether the code looks for a no where only a true answer gets to.

        Such code tests for truth only to see if there is an answer at all, and takes a no for none.
        """
        if value.inside or value.path not in [("approved",), ("decision",)]:
            return False
        answers = {seen for seen, each, _ in self._seen if each == _Value()}
        guard = syntax.guard_of(node, answers)
        if isinstance(guard, ast.IfExp):
            return bool(getattr(guard.orelse, "value", True))
        if isinstance(above, ast.Assign):
            return guard is not None and not guard.orelse
        is_tested = node is getattr(above, "test", None)
        is_too_late = value.form == "truth_of_reject" and syntax.has_left_if_false(node, answers)
        return is_tested and value.negated and (guard is not None or is_too_late)

    def _pattern(self, pattern: ast.pattern, value: _Value | None, scope: Scope) -> None:
        if value is None:
            return
        result = None
        match pattern:
            case ast.MatchValue():
                result = self._compare(value, scope.function.constants(pattern.value))
            case ast.MatchSingleton(value=bool(literal)):
                result = self._compare(value, [literal])
            case ast.MatchOr():
                for each in pattern.patterns:
                    self._pattern(each, value, scope)
            case ast.MatchMapping():
                for key, each in zip(pattern.keys, pattern.patterns, strict=True):
                    self._pattern(each, self._part(value, _key(key, scope)), scope)
            case ast.MatchAs():
                if pattern.pattern:
                    self._pattern(pattern.pattern, value, scope)
                self._follow_name(pattern, pattern.name or "", value, scope)
            case ast.MatchClass():
                result = self._instance(value, pattern.cls, scope)
            case ast.MatchSequence():
                for place, each in enumerate(pattern.patterns):
                    self._pattern(each, self._part(value, place), scope)
        if result:
            self._branch(result)

    def _instance(self, value: _Value, classes: ast.expr, scope: Scope) -> _Value | None:
        names = {
            getattr(scope.function.resolve(each), "name", "")
            for each in ast.walk(classes)
            if isinstance(each, ast.Name | ast.Attribute)
            and not isinstance(parent(each), ast.Attribute)
        }
        if names == {"Declined"} and value == _Value():
            return _negated(self._truth(value))
        joined = parent(parent(classes))
        if (
            names == {"dict"}
            and value == _Value()
            and isinstance(getattr(joined, "op", 0), ast.And)
        ):
            self._operand(parent(classes), joined, value)  # it is false for a no, as the answer is
            return None
        if value.is_raw and names == {"str"}:
            return self.note("validated", value)
        if value.is_raw and names and names <= {"int", "float"}:
            return self._content(value, _JSON_TYPES[min(names)], validated=True)
        return _derived(value)

    # Parts and containers

    def _part(self, value: _Value, key: Any) -> _Value | None:
        """Returns what `value[key]` is."""
        if value.inside:
            first = value.inside[0]
            if key is _ANY and isinstance(first, str):
                return self._escape(value)
            matches = first is not _TEXT and (_ANY in (first, key) or first == key)
            return replace(value, inside=value.inside[1:]) if matches else None
        if value.form not in ("same", "copy") or not (isinstance(key, str) or key == 0):
            return _derived(value)
        if not value.path and key in _VERDICT_KEYS:
            return self.note("verdict_key", _Value(path=(key,)))
        return _Value(path=(*value.path, key))

    def _entry(self, key: ast.expr | None, value: _Value, scope: Scope) -> _Value | None:
        """Returns the dict that has `value` under `key`, or has it spread into it."""
        if key is None:
            return _copied(value)
        if _key(key, scope) == "content" and value.is_raw:
            return self._into_text(value)
        return value.within(_key(key, scope))

    def _content(self, value: _Value, kind: str = "string", *, validated: bool = False) -> None:
        if value.path[:1] in [("approved",), ("decision",)]:
            return self.note("verdict_key", value)
        self.note("content", value, kind)
        if validated:
            self.note("validated", value)

    def _into_text(self, value: _Value) -> _Value | None:
        if value.is_truth or value.path == ("approved",):
            return _Value("truth", inside=(_TEXT,))
        if value.form in ("same", "text") and not any(isinstance(k, str) for k in value.inside):
            self._content(value)
        return None

    def _escape(self, value: _Value) -> None:
        if value.is_raw and value.path != ("approved",):
            self.note("escaped", value)
        elif value.form != "other":
            self.note("escaped_inside", value)

    # Calls

    def _method(self, call: ast.Call, value: _Value, scope: Scope) -> _Value | None:
        """Returns the result of a method of the value itself."""
        name = syntax.callee_name(call)
        if name in ("get", "pop") and call.args:
            return self._part(value, _key(call.args[0], scope))
        if name == "result":  # of a task
            return value
        if name in ("copy", "model_copy", "model_dump", "dict"):
            return _copied(value)
        if value.inside:
            item = replace(value, inside=value.inside[1:])
            return {"values": item.within(_ANY), "items": item.within(_ANY, 1)}.get(name)
        if not value.is_raw or not hasattr(str, name):
            return _derived(value)
        if value.form == "same" and value.path != ("decision",):
            self.note("string_method", value)
        if name in ("startswith", "endswith") and call.args:
            starts = scope.function.constants(call.args[0])
            return self._compare(value, [word_starting_with(each) for each in starts])
        if name == "split":
            return replace(value, form="text").within(_ANY)
        if name.startswith("is"):
            return self.note("validated", value)
        return replace(value, form="text") if name in _SAME_WORD else None

    def _argument(
        self, call: ast.Call, place: int | str | None, value: _Value, scope: Scope
    ) -> _Value | None:
        """Returns the result of a call that is given the value."""
        callee, name = scope.function.resolve(call.func), syntax.callee_name(call)
        receiver = getattr(call.func, "value", None)
        if isinstance(callee, Function):
            if place is None or not (parameter := callee.parameter(place)):
                return self._escape(value)
            if scope.is_inside(callee):
                return None  # its uses are being listed already
            return self._enter(parameter, value, Scope(callee, (scope, call)))
        if receiver and name in ("append", "add", "extend", "update"):
            item = value.within(_ANY) if name in ("append", "add") else _copied(value)
            item = value.within(place) if isinstance(place, str) else item
            self._put(receiver, call, item, scope)
        elif receiver and name == "get":
            looked_up = place == 0
            return self._compare(value, scope.function.constants(receiver)) if looked_up else value
        elif name in ("format", "join") or (value.is_raw and name == "write"):
            return self._into_text(value)
        elif name in ("invoke", "ainvoke") and _is_a_prompt(call, value, scope):
            return self._into_text(replace(value, inside=()))
        elif callee == Builtin("Enum"):
            return value
        elif isinstance(callee, Builtin) and not _is_given_a_function(call, scope):
            return self._builtin(callee.name, call, place, value, scope)
        else:
            self._escape(value)
        return None

    def _builtin(
        self, name: str, call: ast.Call, place: int | str | None, value: _Value, scope: Scope
    ) -> _Value | None:
        match name, place:
            case "bool", 0:
                return self._truth(value)
            case "all" | "any", 0:
                return (item := self._part(value, _ANY)) and self._truth(item)
            case "isinstance", 0:
                return self._instance(value, call.args[-1], scope)
            case "cast", 1:
                return value
            case "dict" | "copy" | "deepcopy" | "list" | "tuple" | "sorted" | "reversed", 0 | None:
                return _copied(value)
            case "model_validate", 0:
                return _copied(value)
            case _, None if name[0].isupper():
                return _copied(value)
            case "gather", _:
                return value.within(_ANY)
            case "zip" | "enumerate", int(at) if value.inside:
                item = self._part(value, _ANY)
                return item and item.within(_ANY, at if name == "zip" else 1)
            case ("Command", "update") | ("Send", 1 | "arg"):
                return self._store(value, scope)
            case "Command", "goto":
                return self._compare(value, [UNKNOWN])
            case "len", 0 if value.is_raw:
                return self.note("validated", value)
            case "str", 0 if value.is_raw:
                return self._into_text(value) or replace(value, form="text")
            case "int" | "float" | "Decimal", 0 if value.is_raw:
                return self._content(value, _JSON_TYPES[name])
            case _, 0 | "content" if name.endswith("Message"):
                return self._into_text(value)
            case "dict" | "replace", str(key):
                return value.within(key)
            case _, str(key) if name[0].isupper():
                return _copied(value).within(key)
        return _Value("truth", inside=(_TEXT,)) if value.is_truth else _derived(value)

    def _enter(self, parameter: ast.arg, value: _Value, scope: Scope) -> None:
        if parameter is scope.function.tree.args.vararg:
            value = value.within(_ANY)
        self._annotated(parameter.annotation, value)
        for read in syntax.reads_in(syntax.listed(scope.function.tree.body), parameter.arg)[0]:
            self.follow(read, value, scope)

    def _annotated(self, annotation: ast.expr | None, value: _Value) -> None:
        if value.is_raw and (kind := _JSON_TYPES.get(getattr(annotation, "id", ""))):
            self._content(value, kind)

    def _return(self, statement: ast.AST, value: _Value, scope: Scope) -> None:
        tree = scope.function.tree
        if tree not in (statement, syntax.enclosing_function(statement)):
            return self._escape(value)  # from a function that is defined inside this one
        self._annotated(getattr(tree, "returns", None), value)
        if scope.caller:
            outer, call = scope.caller
            self.follow(call, value, outer)
        elif scope.role == "node":
            self._store(value, scope)
        elif scope.role == "router" and value.path == ("decision",):
            self.note(
                "hears_reject" if {"approve", "reject"} <= {*scope.routes} else "tested", value
            )
        elif scope.role == "router":
            if result := value if value.is_truth else self._compare(value, scope.routes):
                self._branch(result)
        elif scope.role == "entrypoint":
            self._output(value, scope)
        elif scope.role == "tool" and value.is_raw:
            self._content(value)
        else:
            self._escape(value)

    # Names and state

    def _assignment(self, above: Any, value: _Value, scope: Scope) -> _Value | None:
        if isinstance(above, ast.AugAssign) and not value.inside and not value.is_truth:
            return self._into_text(value)
        self._annotated(getattr(above, "annotation", None), value)
        for target in getattr(above, "targets", None) or [above.target]:
            self._bind(target, value, scope)
        return value if isinstance(above, ast.NamedExpr) else None

    def _bind(self, target: ast.expr, value: _Value | None, scope: Scope) -> None:
        if value and isinstance(target, ast.Tuple | ast.List):
            for place, each in enumerate(target.elts):
                self._bind(each, self._part(value, place), scope)
        elif value:
            self._put(target, target, value, scope)

    def _put(self, target: ast.expr, at: ast.AST, value: _Value, scope: Scope) -> None:
        """Follows a value that the code at `at` stores in `target`."""
        match target:
            case ast.Name(id=name) if name != "self" and not syntax.is_shared(target):
                self._follow_name(at, name, value, scope)
            case ast.Subscript():
                self._put(target.value, at, value.within(_key(target.slice, scope)), scope)
            case ast.Attribute():
                self._put(target.value, at, value.within(target.attr), scope)
            case _:
                self._escape(value)

    def _follow_name(self, at: ast.AST, name: str, value: _Value, scope: Scope) -> None:
        for read in syntax.reads_after(at, name):
            if value == _Value() and syntax.is_replaced_if_false(read):
                self.note("replaced", value)
            self.follow(read, value, scope)

    def _store(self, value: _Value, scope: Scope) -> None:
        """Follows a node's update into the nodes and edges that come after it."""
        if not value.inside:  # the answer is itself the update, so its keys are the state's
            return self.note("tested", value)
        state, key = self._state, value.inside[0]
        item = replace(value, inside=())
        if key == "messages":
            self._into_text(item)
            return None
        if item.is_raw and set(value.inside[1:]) <= {_ANY}:
            if kind := _JSON_TYPES.get(state.types.get(key, "")):
                self._content(item, kind)
            elif key in state.validated and state.types.get(key) == "bool" and not item.path:
                self.note("compared", item, True)
        if key in state.reduced and len(value.inside) == 1:
            value = replace(value, form="other")
        elif key in state.validated and item == _Value():
            value = replace(value, form="copy")
        if state.is_last:
            self._output(value, scope)
        for reader in state.readers(key):
            if reader and (parameter := reader.function.parameter(0)):
                self._enter(parameter, value, reader)
            else:
                self._escape(value)

    def _output(self, value: _Value, scope: Scope) -> None:
        """A graph that ends by reporting the verdict, and calls nothing more, has heard it."""
        followed = {node for node, *_ in self._seen}
        parts = list(ast.walk(scope.function.tree))
        first = self._start.lineno if self._start in parts else 0
        calls = [call for call in parts if isinstance(call, ast.Call) and call.lineno >= first]
        harmless = all(followed & {call, getattr(call.func, "value", call)} for call in calls)
        if harmless and (value.is_truth or value.path == ("approved",)):
            self.note("hears", value)


def _withholds_nothing(statement: ast.If, value: _Value) -> bool:
    """Returns whether the branches only log, or only keep the answer if there is one."""
    if all(map(syntax.only_logs, [*statement.body, *statement.orelse])):
        return True
    parts = [part for each in statement.body for part in ast.walk(each)]
    calls = {syntax.callee_name(part) for part in parts if isinstance(part, ast.Call)}
    keeps_it = any(
        isinstance(part, ast.Name)
        and part.id == getattr(statement.test, "id", None)
        and not isinstance(parent(part), ast.Subscript | ast.Attribute | ast.FormattedValue)
        for part in parts
    )
    return keeps_it and value == _Value() and not statement.orelse and calls <= {"update"}


def _is_a_prompt(call: ast.Call, value: _Value, scope: Scope) -> bool:
    """Returns whether `invoke` is given the answer itself, and is not a subgraph's."""
    receiver = scope.function.resolve(getattr(call.func, "value", call))
    is_written_out = bool(call.args) and isinstance(call.args[0], ast.List | ast.Dict)
    return (value.is_raw or is_written_out) and not hasattr(receiver, "nodes")


def _negated(value: _Value | None) -> _Value | None:
    return replace(value, negated=not value.negated) if value and value.is_truth else value


def _derived(value: _Value) -> _Value | None:
    return None if value.inside else replace(value, form="other")


def _copied(value: _Value) -> _Value:
    return replace(value, form="copy") if value == _Value() else value


def _key(node: ast.expr, scope: Scope) -> Any:
    literals = scope.function.constants(node)
    return literals[0] if len(literals) == 1 and literals[0] is not UNKNOWN else _ANY


def _is_given_a_function(call: ast.Call, scope: Scope) -> bool:
    return any(isinstance(scope.function.resolve(each), Function) for each in call.args)


def _is_read(node: ast.Subscript | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Load)
