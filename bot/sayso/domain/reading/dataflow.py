"""Follows the result of an `interrupt()` through a syntax tree, and lists what is done with it.

Each step looks at the expression around the value, and either records a use or goes on with the
value that the expression gives. What is not recognised gives a value of the form "other", and a
branch on that is never taken to hear a no.
"""

# A step that ends at a use returns the result of recording it, which is None.
# mypy: disable-error-code="func-returns-value"

import ast
from dataclasses import replace
from typing import Any

from sayso.domain.reading import Reading, conclude, guards, known_calls, syntax
from sayso.domain.reading.evaluator import JSON_TYPES, Evaluator
from sayso.domain.reading.guesses import with_guesses
from sayso.domain.reading.scopes import Downstream, Scope
from sayso.domain.reading.syntax import Builtin, Function, parent
from sayso.domain.reading.tracked import ANY, WHOLE, Value, copied, derived, key_of, negated

_MAX_DEPTH, _MAX_STEPS = 8, 20_000
_STATE_UPDATES = {("Command", "update"), ("Send", 1), ("Send", "arg")}
"""The arguments whose value later nodes receive as state."""


def read(call: ast.expr, scope: Scope, downstream: Downstream) -> Reading:
    """Returns how the result of `call` is read. Its tree must come from `syntax.parse`."""
    evaluator = Evaluator()
    if any(isinstance(above, ast.While) for _, above in syntax.ancestry(call)):
        evaluator.record("in_loop", WHOLE)
    flow = _Flow(evaluator, downstream, call)
    agreement = None
    try:
        flow.follow(call, WHOLE, scope)
        if any(use.tests_a_verdict_key for use in evaluator.uses):
            names_a_no = evaluator.names_a_no
            agreement = guards.compare(flow.held(), evaluator.dict_checks, names_a_no=names_a_no)
    except RecursionError:
        return Reading("other", guess="The code is nested too deeply to be read.")
    if agreement == "disagree":
        evaluator.record("replaced", WHOLE)
    reading = with_guesses(conclude(evaluator.uses), evaluator.uses)
    return replace(reading, by_truth=True) if agreement == "truth_decides" else reading


class _Flow:
    def __init__(self, evaluator: Evaluator, downstream: Downstream, start: ast.expr) -> None:
        self._evaluator, self._downstream, self._start = evaluator, downstream, start
        self._seen: set[tuple[ast.AST, Value, Scope]] = set()

    def held(self) -> dict[Scope, dict[ast.AST, set[Value]]]:
        """Returns what each expression that was followed holds of the answer."""
        held: dict[Scope, dict[ast.AST, set[Value]]] = {}
        for node, value, scope in self._seen:
            held.setdefault(scope, {}).setdefault(node, set()).add(value)
        return held

    def follow(self, node: ast.AST, value: Value | None, scope: Scope) -> None:
        """Goes on from `node`, an expression whose result is `value`."""
        if value is None or (node, value, scope) in self._seen:
            return
        if len(value.inside) + len(value.path) > _MAX_DEPTH or len(self._seen) > _MAX_STEPS:
            return self._evaluator.escape(value)
        self._seen.add((node, value, scope))
        if not any(syntax.only_logs(above) for _, above in syntax.ancestry(node)):
            self.follow(*self._step(node, parent(node), value, scope), scope)

    def _step(
        self, node: Any, above: Any, value: Value, scope: Scope
    ) -> tuple[ast.AST, Value | None]:
        """Returns the expression that `node` is part of, and what it holds of the answer."""
        result: Value | None = None
        if isinstance(above, ast.Assert) and not __debug__:  # under -O it does not run
            return above, None
        if node is getattr(above, "test", None) or node in getattr(above, "ifs", ()):
            self._evaluator.branch(value, above)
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
                self._bind(above.target, self._evaluator.part(value, ANY), scope)
            case ast.List() | ast.Set() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                result = value.within(ANY)
            case ast.Tuple():
                result = value.within(above.elts.index(node))
            case ast.Starred():
                result = self._evaluator.part(value, ANY)
            case ast.DictComp() if node is above.value:
                result = value.within(ANY)
            case ast.Dict() if node in above.values:
                result = self._evaluator.entry(above.keys[above.values.index(node)], value, scope)
            case ast.Subscript() if node is above.value:
                if _is_read(above):
                    result = self._evaluator.part(value, key_of(above.slice, scope))
            case ast.Subscript():
                result = self._evaluator.equals(value, scope.function.constants(above.value))
            case ast.Attribute() if above is getattr(call := parent(above), "func", None):
                return call, known_calls.method(self._evaluator, call, value, scope)
            case ast.Attribute() if value.inside or value.form == "copy":
                result = self._evaluator.part(value, above.attr) if _is_read(above) else None
            case ast.Call() if node in above.args:
                result = self._argument(above, above.args.index(node), value, scope)
            case ast.keyword():
                return parent(above), self._argument(parent(above), above.arg, value, scope)
            case ast.UnaryOp(op=ast.Not()):
                result = negated(self._evaluator.truth(value))
            case ast.BoolOp():
                result = self._evaluator.operand(node, above, value)
            case ast.Compare():
                result = self._evaluator.comparison(node, above, value, scope)
            case ast.Match():
                for case in above.cases:
                    self._pattern(case.pattern, value, scope)
            case ast.BinOp(op=ast.Add() | ast.BitOr()) if value.inside:
                result = value
            case ast.FormattedValue() | ast.BinOp(op=ast.Add() | ast.Mod()):
                result = self._evaluator.into_text(value)
            case _:
                result = derived(value)
        return above, result

    def _pattern(self, pattern: ast.pattern, value: Value | None, scope: Scope) -> None:
        if value is None:
            return
        result = None
        match pattern:
            case ast.MatchValue():
                result = self._evaluator.equals(value, scope.function.constants(pattern.value))
            case ast.MatchSingleton(value=bool(literal)):
                result = self._evaluator.equals(value, [literal])
            case ast.MatchSingleton():
                self._evaluator.note_literals(value, [None])
            case ast.MatchOr():
                for each in pattern.patterns:
                    self._pattern(each, value, scope)
            case ast.MatchMapping():
                for key, each in zip(pattern.keys, pattern.patterns, strict=True):
                    self._pattern(each, self._evaluator.part(value, key_of(key, scope)), scope)
            case ast.MatchAs():
                if pattern.pattern:
                    self._pattern(pattern.pattern, value, scope)
                self._follow_name(pattern, pattern.name or "", value, scope)
            case ast.MatchClass():
                result = self._evaluator.isinstance_of(value, pattern.cls, scope)
            case ast.MatchSequence():
                for position, each in enumerate(pattern.patterns):
                    self._pattern(each, self._evaluator.part(value, position), scope)
        if result:
            self._evaluator.branch(result)

    def _argument(
        self, call: ast.Call, position: int | str | None, value: Value, scope: Scope
    ) -> Value | None:
        """Returns the result of a call that is given the value."""
        callee, name = scope.function.resolve(call.func), syntax.callee_name(call)
        receiver = getattr(call.func, "value", None)
        if isinstance(callee, Function):
            if position is None or not (parameter := callee.parameter(position)):
                return self._evaluator.escape(value)
            if scope.is_inside(callee):
                return None  # its uses are being listed already
            return self._enter(parameter, value, Scope(callee, (scope, call)))
        if receiver and name in ("append", "add", "extend", "update"):
            item = value.within(ANY) if name in ("append", "add") else copied(value)
            item = value.within(position) if isinstance(position, str) else item
            self._put(receiver, call, item, scope)
        elif receiver and name == "get":
            if position != 0:
                return value  # it is the default, not the key
            return self._evaluator.equals(value, scope.function.constants(receiver))
        elif name in ("format", "join") or (value.is_raw and name == "write"):
            return self._evaluator.into_text(value)
        elif name in ("invoke", "ainvoke") and _is_a_prompt(call, value, scope):
            return self._evaluator.into_text(replace(value, inside=()))
        elif callee == Builtin("Enum"):
            return value
        elif isinstance(callee, Builtin) and not _is_given_a_function(call, scope):
            if (callee.name, position) in _STATE_UPDATES:
                return self._store(value, scope)
            return known_calls.builtin(self._evaluator, callee.name, call, position, value, scope)
        else:
            self._evaluator.escape(value)
        return None

    def _enter(self, parameter: ast.arg, value: Value, scope: Scope) -> None:
        if parameter is scope.function.tree.args.vararg:
            value = value.within(ANY)
        self._evaluator.annotated(parameter.annotation, value)
        for read in syntax.reads_in(syntax.listed(scope.function.tree.body), parameter.arg)[0]:
            self.follow(read, value, scope)

    def _return(self, statement: ast.AST, value: Value, scope: Scope) -> None:
        tree = scope.function.tree
        if tree not in (statement, syntax.enclosing_function(statement)):
            return self._evaluator.escape(value)  # from a function that is defined inside this one
        self._evaluator.annotated(getattr(tree, "returns", None), value)
        if scope.caller:
            outer, call = scope.caller
            self.follow(call, value, outer)
        elif scope.role == "node":
            self._store(value, scope)
        elif scope.role == "router" and value.path == ("decision",):
            self._evaluator.note_literals(value, scope.routes)
            routes_both = {"approve", "reject"} <= {*scope.routes}
            self._evaluator.record("hears_reject" if routes_both else "tested", value)
        elif scope.role == "router":
            if result := value if value.is_truth else self._evaluator.equals(value, scope.routes):
                self._evaluator.branch(result)
        elif scope.role == "entrypoint":
            self._output(value, scope)
        elif scope.role == "tool" and value.is_raw:
            self._evaluator.content(value)
        else:
            self._evaluator.escape(value)

    def _assignment(self, above: Any, value: Value, scope: Scope) -> Value | None:
        if isinstance(above, ast.AugAssign) and not value.inside and not value.is_truth:
            return self._evaluator.into_text(value)
        self._evaluator.annotated(getattr(above, "annotation", None), value)
        for target in getattr(above, "targets", None) or [above.target]:
            self._bind(target, value, scope)
        return value if isinstance(above, ast.NamedExpr) else None

    def _bind(self, target: ast.expr, value: Value | None, scope: Scope) -> None:
        if value and isinstance(target, ast.Tuple | ast.List):
            for position, each in enumerate(target.elts):
                self._bind(each, self._evaluator.part(value, position), scope)
        elif value:
            self._put(target, target, value, scope)

    def _put(self, target: ast.expr, at: ast.AST, value: Value, scope: Scope) -> None:
        """Follows a value that the code at `at` stores in `target`."""
        match target:
            case ast.Name(id=name) if name != "self" and not syntax.is_shared(target):
                self._follow_name(at, name, value, scope)
            case ast.Subscript():
                self._put(target.value, at, value.within(key_of(target.slice, scope)), scope)
            case ast.Attribute():
                self._put(target.value, at, value.within(target.attr), scope)
            case _:
                self._evaluator.escape(value)

    def _follow_name(self, at: ast.AST, name: str, value: Value, scope: Scope) -> None:
        for read in syntax.reads_after(at, name):
            if value == WHOLE and syntax.is_replaced_if_false(read):
                self._evaluator.record("replaced", value)
            self.follow(read, value, scope)

    def _store(self, value: Value, scope: Scope) -> None:
        """Follows a node's update into the nodes and edges that come after it."""
        if not value.inside:  # the answer is itself the update, so its keys are the state's
            return self._evaluator.record("tested", value)
        downstream, key = self._downstream, value.inside[0]
        item = replace(value, inside=())
        self._evaluator.record("kept", item)
        if key == "messages":
            self._evaluator.into_text(item)
            return None
        if item.is_raw and set(value.inside[1:]) <= {ANY}:
            type_name = downstream.types.get(key, "")
            if kind := JSON_TYPES.get(type_name):
                self._evaluator.content(item, kind)
            elif key in downstream.validated and type_name == "bool" and not item.path:
                self._evaluator.record("compared", item, True)
        if key in downstream.reduced and len(value.inside) == 1:
            value = replace(value, form="other")
        elif key in downstream.validated and item == WHOLE:
            value = replace(value, form="copy")
        if downstream.is_last:
            self._output(value, scope)
        for reader in downstream.readers(key):
            if reader and (parameter := reader.function.parameter(0)):
                self._enter(parameter, value, reader)
            else:
                self._evaluator.escape(value)

    def _output(self, value: Value, scope: Scope) -> None:
        """Takes a graph to hear a no if it ends by reporting the verdict and calls nothing else."""
        followed = {node for node, *_ in self._seen}
        parts = list(ast.walk(scope.function.tree))
        first = self._start.lineno if self._start in parts else 0
        calls = [call for call in parts if isinstance(call, ast.Call) and call.lineno >= first]
        harmless = all(followed & {call, getattr(call.func, "value", call)} for call in calls)
        if harmless and (value.is_truth or value.path == ("approved",)):
            self._evaluator.record("hears", value)


def _is_a_prompt(call: ast.Call, value: Value, scope: Scope) -> bool:
    """Returns whether `invoke` is given the answer itself, and is not a subgraph's."""
    receiver = scope.function.resolve(getattr(call.func, "value", call))
    is_written_out = bool(call.args) and isinstance(call.args[0], ast.List | ast.Dict)
    return (value.is_raw or is_written_out) and not hasattr(receiver, "nodes")


def _is_given_a_function(call: ast.Call, scope: Scope) -> bool:
    return any(isinstance(scope.function.resolve(each), Function) for each in call.args)


def _is_read(node: ast.Subscript | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Load)
