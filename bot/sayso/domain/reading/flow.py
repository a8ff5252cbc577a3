"""Follows the result of an `interrupt()` through a syntax tree, and lists what is done with it.

Those uses tell Sayso whether the code would stop at a no. None of the code is run: a `Value` (see
`tracked.py`) says which part of the answer an expression holds, and a `Scope` says which function
the expression is in, and who called it.

Each step looks at the expression around the value, and either records a use or goes on with the
value that the expression gives. In

    answer = interrupt("Refund?")
    return {"ok": not answer}

the steps lead from the call to the later read of `answer`, to the `not`, to the dict, to the
`return`, and from there into each later node that reads the state. What is not recognised gives a
value of the form "other", and a branch on that is never taken to detect a no.

This file decides where the value goes: into variables, helpers, the state and routers. The
`Evaluator` decides what each operator makes of it, and keeps the uses, whose kinds (such as
"tested") are explained at `UseKind` in `__init__.py`. These words are used throughout:

- In code, `node` is a node of the syntax tree. In prose, a node is a graph's.
- A value is raw (`is_raw`) if it is still the answer, a part of it or its text, in no container.
- `value.path` has the keys that lead into the answer: `("note",)` for `answer["note"]`.
- `value.inside` has the keys of the containers around it: `("ok",)` for `{"ok": answer}`.
- A value escapes if it goes to code that cannot be followed.
"""

import ast
from dataclasses import replace
from typing import Any

from sayso.domain.reading import known_calls, syntax
from sayso.domain.reading.evaluator import JSON_TYPES, Evaluator
from sayso.domain.reading.patterns import Patterns
from sayso.domain.reading.scopes import Downstream, Scope
from sayso.domain.reading.syntax import Builtin, Function, parent
from sayso.domain.reading.tracked import (
    ANY_KEY,
    WHOLE,
    Key,
    Value,
    copied,
    derived,
    key_of,
    negated,
)

_MAX_DEPTH = 8
"""The most keys and containers between an expression and the answer."""
_MAX_STEPS = 20_000
"""The most expressions to follow. Past this limit or `_MAX_DEPTH`, the value escapes."""
_STATE_UPDATES = {("Command", "update"), ("Send", 1), ("Send", "arg")}
"""The arguments, by callee and keyword or index, whose value later nodes receive as state."""


class Flow:
    """Follows one answer from the call at `start`, and tells the evaluator what it meets.

    `downstream` describes the graph's state, and the nodes and routers that can run afterwards.
    """

    def __init__(self, evaluator: Evaluator, downstream: Downstream, start: ast.expr) -> None:
        self._evaluator = evaluator
        self._downstream = downstream
        self._start = start
        self._seen: set[tuple[ast.AST, Value, Scope]] = set()

    def values_by_scope(self) -> dict[Scope, dict[ast.AST, set[Value]]]:
        """Returns what each expression that was followed holds of the answer."""
        by_scope: dict[Scope, dict[ast.AST, set[Value]]] = {}
        for node, value, scope in self._seen:
            by_node = by_scope.setdefault(scope, {})
            by_node.setdefault(node, set()).add(value)
        return by_scope

    def follow(self, node: ast.AST, value: Value | None, scope: Scope) -> None:
        """Goes on from `node`, an expression whose result is `value`."""
        if value is None or (node, value, scope) in self._seen:
            return
        if len(value.inside) + len(value.path) > _MAX_DEPTH or len(self._seen) > _MAX_STEPS:
            self._evaluator.escape(value)
            return
        self._seen.add((node, value, scope))
        if any(syntax.only_logs(ancestor) for _, ancestor in syntax.ancestry(node)):
            return  # printing or logging the answer decides nothing

        outer = parent(node)
        if isinstance(outer, ast.Assert) and not __debug__:  # under -O it does not run
            return
        if _is_condition_of(outer, node):
            self._evaluator.branch(value, outer)
        elif _is_called_method(outer):  # as in `answer.get("note")`
            call = parent(outer)
            self.follow(call, known_calls.method(self._evaluator, call, value, scope), scope)
        elif isinstance(outer, ast.keyword):  # as in `send(text=answer)`
            call = parent(outer)
            self.follow(call, self._argument(call, outer.arg, value, scope), scope)
        else:
            self.follow(outer, self._result_of(outer, node, value, scope), scope)

    def _result_of(self, outer: ast.AST, node: Any, value: Value, scope: Scope) -> Value | None:
        """Returns what `outer` holds of the answer, given that its child `node` is `value`.

        None means that there is nothing more to follow from `outer`. A statement gives None, and
        its case here follows the value to wherever the statement sends it.
        """
        evaluator = self._evaluator
        result: Value | None = None
        match outer:
            case ast.Expr():  # the result is thrown away
                pass
            case ast.Await() | ast.IfExp() | ast.JoinedStr():
                result = value
            # A slice, such as `text[:3]` or `answers[1:]`, is taken to keep what matters.
            case ast.Subscript(slice=ast.Slice()) if value.form == "text" or value.inside:
                result = value
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr():
                result = self._assignment(outer, value, scope)
            case ast.Return() | ast.Lambda():
                self._return(outer, value, scope)
            case ast.For() | ast.AsyncFor() | ast.comprehension():
                self._bind(outer.target, evaluator.part(value, ANY_KEY), scope)
            case ast.List() | ast.Set() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                result = value.within(ANY_KEY)
            case ast.Tuple():
                result = value.within(outer.elts.index(node))
            case ast.Starred():
                result = evaluator.part(value, ANY_KEY)
            case ast.DictComp() if node is outer.value:
                result = value.within(ANY_KEY)
            case ast.Dict() if node in outer.values:
                key = outer.keys[outer.values.index(node)]
                result = evaluator.entry(key, value, scope)
            case ast.Subscript() if node is outer.value:
                if _is_read(outer):
                    result = evaluator.part(value, key_of(outer.slice, scope))
            case ast.Subscript():  # as in `routes[answer]`
                result = evaluator.equals(value, scope.function.constants(outer.value))
            # An attribute is like a key, for an object that holds the answer or was built from it.
            case ast.Attribute() if value.inside or value.form == "copy":
                if _is_read(outer):
                    result = evaluator.part(value, outer.attr)
            case ast.Call() if node in outer.args:
                result = self._argument(outer, outer.args.index(node), value, scope)
            case ast.UnaryOp(op=ast.Not()):
                result = negated(evaluator.truth(value))
            case ast.BoolOp():
                result = evaluator.operand(node, outer, value)
            case ast.Compare():
                result = evaluator.comparison(node, outer, value, scope)
            case ast.Match():
                patterns = Patterns(evaluator, scope, self._follow_name)
                for case in outer.cases:
                    patterns.follow(case.pattern, value)
            case ast.BinOp(op=ast.Add() | ast.BitOr()) if value.inside:  # two lists or dicts
                result = value
            case ast.FormattedValue() | ast.BinOp(op=ast.Add() | ast.Mod()):
                result = evaluator.into_text(value)
            case _:
                result = derived(value)
        return result

    def _argument(
        self, call: ast.Call, position: int | str | None, value: Value, scope: Scope
    ) -> Value | None:
        """Returns the result of a call that is given the value.

        `position` is the argument's index or keyword, or None for `**value`. The result is None if
        the value is followed from here in another way, or escapes. A callee is a `Function` if its
        source can be read, and a `Builtin` if it is a class or library function known by name.
        """
        callee = scope.function.resolve(call.func)
        name = syntax.callee_name(call)
        receiver = getattr(call.func, "value", None)  # the `log` of `log.append(...)`
        if isinstance(callee, Function):
            parameter = None if position is None else callee.parameter(position)
            if parameter is None:
                self._evaluator.escape(value)
            elif not scope.is_inside(callee):  # a recursive call is not entered again
                self._follow_parameter(parameter, value, Scope(callee, caller=(scope, call)))
        elif receiver and name in ("append", "add", "extend", "update"):
            self._store_in_target(receiver, call, _container_after(name, position, value), scope)
        elif receiver and name == "get":  # `routes.get(answer)` compares it with each key
            if position != 0:
                return value  # it is the default, not the key
            return self._evaluator.equals(value, scope.function.constants(receiver))
        elif name in ("format", "join") or (value.is_raw and name == "write"):
            return self._evaluator.into_text(value)
        elif name in ("invoke", "ainvoke") and _is_a_prompt(call, value, scope):
            return self._evaluator.into_text(replace(value, inside=()))
        elif callee == Builtin("Enum"):  # an enum's member, as in `Choice(answer)`, stands for it
            return value
        # A library function that is given a function, as in `map(act, answers)`, may run anything.
        elif not isinstance(callee, Builtin) or _is_given_a_function(call, scope):
            self._evaluator.escape(value)
        elif (callee.name, position) in _STATE_UPDATES:
            self._store_in_state(value, scope)
        else:
            return known_calls.builtin(self._evaluator, callee.name, call, position, value, scope)
        return None

    def _follow_parameter(self, parameter: ast.arg, value: Value, scope: Scope) -> None:
        """Follows the value into the scope's function, where `parameter` receives it."""
        tree = scope.function.tree
        if parameter is tree.args.vararg:
            value = value.within(ANY_KEY)
        self._evaluator.annotated(parameter.annotation, value)
        for read in syntax.reads_in(syntax.listed(tree.body), parameter.arg):
            self.follow(read, value, scope)

    def _return(self, statement: ast.AST, value: Value, scope: Scope) -> None:
        """Follows a returned value to whatever called the function."""
        tree = scope.function.tree
        # For a lambda, which has no `return`, `statement` is the function itself.
        is_from_inner_function = tree not in (statement, syntax.enclosing_function(statement))
        if is_from_inner_function:
            self._evaluator.escape(value)
            return
        self._evaluator.annotated(getattr(tree, "returns", None), value)
        if scope.caller:
            calling_scope, call = scope.caller
            self.follow(call, value, calling_scope)
        elif scope.role == "node":
            self._store_in_state(value, scope)
        elif scope.role == "router":
            self._route(value, scope)
        elif scope.role == "entrypoint":  # LangGraph's `@entrypoint`, whose result ends the run
            self._end_run_with(value, scope)
        elif scope.role == "tool" and value.is_raw:  # a model reads a tool's result as text
            self._evaluator.content(value)
        else:
            self._evaluator.escape(value)

    def _route(self, value: Value, scope: Scope) -> None:
        """Records the branch that LangGraph takes on a router's result.

        `scope.routes` are the results for which the router's edge has a destination.
        """
        if value.path == ("decision",):  # as in `return answer["decision"]`
            self._evaluator.note_literals(value, scope.routes)
            routes_both = {"approve", "reject"} <= set(scope.routes)
            self._evaluator.record("detects_reject" if routes_both else "tested", value)
            return
        test = value if value.is_truth else self._evaluator.equals(value, scope.routes)
        if test:
            self._evaluator.branch(test)

    def _assignment(self, assignment: Any, value: Value, scope: Scope) -> Value | None:
        """Follows the value into the targets. Only `:=` has a result of its own."""
        # `x += answer` is taken to build a text, unless it adds a container or a boolean.
        if isinstance(assignment, ast.AugAssign) and not value.inside and not value.is_truth:
            return self._evaluator.into_text(value)
        self._evaluator.annotated(getattr(assignment, "annotation", None), value)
        targets = assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]
        for target in targets:
            self._bind(target, value, scope)
        return value if isinstance(assignment, ast.NamedExpr) else None

    def _bind(self, target: ast.expr, value: Value | None, scope: Scope) -> None:
        """Follows a value into a target, which may unpack it."""
        if value is None:
            return
        if isinstance(target, ast.Tuple | ast.List):
            for position, element in enumerate(target.elts):
                self._bind(element, self._evaluator.part(value, position), scope)
        else:
            self._store_in_target(target, target, value, scope)

    def _store_in_target(
        self, target: ast.expr, place: ast.AST, value: Value, scope: Scope
    ) -> None:
        """Follows a value that the code at `place` stores in `target`."""
        match target:
            # `self` and a global outlive the function, so not all their readers can be found.
            case ast.Name(id=name) if name != "self" and not syntax.is_shared(target):
                self._follow_name(place, name, value, scope)
            case ast.Subscript():
                container = value.within(key_of(target.slice, scope))
                self._store_in_target(target.value, place, container, scope)
            case ast.Attribute():
                self._store_in_target(target.value, place, value.within(target.attr), scope)
            case _:
                self._evaluator.escape(value)

    def _follow_name(self, place: ast.AST, name: str, value: Value, scope: Scope) -> None:
        """Goes on from each read of a name that is given the value at `place`."""
        for read in syntax.reads_after(place, name):
            # A no is false, so `if not answer: answer = "yes"` would lose it.
            if value == WHOLE and syntax.is_replaced_if_false(read):
                self._evaluator.record("replaced", value)
            self.follow(read, value, scope)

    def _store_in_state(self, update: Value, scope: Scope) -> None:
        """Follows a node's update into the nodes and edges that come after it."""
        if not update.inside:  # the answer is itself the update, so its keys are the state's
            self._evaluator.record("tested", update)
            return
        key = update.inside[0]  # the key of the state
        item = replace(update, inside=())  # the value without the containers around it
        self._evaluator.record("kept", item)
        if key == "messages":  # the chat's history, which a model reads as text
            self._evaluator.into_text(item)
            return
        # A declared type describes the key's value or its list's items, and nothing in a dict.
        is_value_or_list_item = set(update.inside[1:]) <= {ANY_KEY}
        if item.is_raw and is_value_or_list_item:
            self._record_declared_type(key, item)

        state = self._state_after(update)
        if self._downstream.is_last:
            self._end_run_with(state, scope)
        for reader in self._downstream.readers(key):
            # A reader takes the state as its first parameter. It is None if it has no source.
            parameter = reader.function.parameter(0) if reader else None
            if reader and parameter:
                self._follow_parameter(parameter, state, reader)
            else:
                self._evaluator.escape(state)

    def _state_after(self, update: Value) -> Value:
        """Returns what the state holds of the answer once LangGraph has applied a node's update."""
        key, *inner_keys = update.inside
        # A reducer may make anything of a bare value, but is taken to keep a container's items.
        if key in self._downstream.reduced and not inner_keys:
            return replace(update, form="other")
        # Pydantic, which validates some keys, may copy a no into a dict, and a dict is true.
        if key in self._downstream.validated and replace(update, inside=()) == WHOLE:
            return replace(update, form="copy")
        return update

    def _record_declared_type(self, key: Key, item: Value) -> None:
        """Records what the state's schema expects of the item that is stored under `key`."""
        type_name = self._downstream.types.get(key, "")
        if type_name in JSON_TYPES:
            self._evaluator.content(item, JSON_TYPES[type_name])
        elif key in self._downstream.validated and type_name == "bool" and not item.path:
            # Pydantic would refuse a verdict here, so the yes to send is `True`.
            self._evaluator.record("compared", item, detail=True)

    def _end_run_with(self, value: Value, scope: Scope) -> None:
        """Follows a value that the run ends with, such as `{"approved": bool(answer)}`.

        Reporting the verdict counts as detecting a no, provided that the function makes no call
        after the `interrupt()` that might be the action.
        """
        reports_the_verdict = value.is_truth or value.path == ("approved",)
        if reports_the_verdict and not self._may_act_after_asking(scope):
            self._evaluator.record("detects_no", value)

    def _may_act_after_asking(self, scope: Scope) -> bool:
        """Returns whether a call that is not about the answer may follow the `interrupt()`."""
        followed = {node for node, _, _ in self._seen}
        parts = list(ast.walk(scope.function.tree))
        # If the `interrupt()` is in another function, any call in this one may come after it.
        first_line = self._start.lineno if self._start in parts else 0
        for part in parts:
            if isinstance(part, ast.Call) and part.lineno >= first_line:
                receiver = getattr(part.func, "value", None)
                if part not in followed and receiver not in followed:
                    return True
        return False


def _is_condition_of(outer: ast.AST, node: ast.AST) -> bool:
    """Returns whether `node` is the test of an `if`, `while` or `assert`, or a filter's `if`."""
    return node is getattr(outer, "test", None) or node in getattr(outer, "ifs", ())


def _is_called_method(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node is getattr(parent(node), "func", None)


def _container_after(method: str, position: int | str | None, value: Value) -> Value:
    """Returns a container once its `append`, `add`, `extend` or `update` is given the value."""
    container = value.within(ANY_KEY) if method in ("append", "add") else copied(value)
    if isinstance(position, str):  # as in `update(review=answer)`
        return container.within(position)
    return container


def _is_a_prompt(call: ast.Call, value: Value, scope: Scope) -> bool:
    """Returns whether `invoke` is taken to pass the answer to a model, as text.

    It is if the argument is the answer itself, or a list or dict written in the call, and the
    receiver is not a graph (which has `nodes`).
    """
    receiver = scope.function.resolve(getattr(call.func, "value", call))
    is_written_out = bool(call.args) and isinstance(call.args[0], ast.List | ast.Dict)
    return (value.is_raw or is_written_out) and not hasattr(receiver, "nodes")


def _is_given_a_function(call: ast.Call, scope: Scope) -> bool:
    return any(isinstance(scope.function.resolve(argument), Function) for argument in call.args)


def _is_read(node: ast.Subscript | ast.Attribute) -> bool:
    """Returns False for the target of an assignment or a `del`, as in `answer["note"] = x`."""
    return isinstance(node.ctx, ast.Load)
