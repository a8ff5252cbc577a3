"""Judges code that tests both the truth of an answer and its `approved` or `decision`.

The answer is the result of an `interrupt()`, and a guard is a test such as `if answer`. Sayso's no
is false, so it trips a guard that was meant for a missing answer, and may never reach the test that
was meant for a no:

    if answer and not answer["approved"]:   # a no is false, so this does not return
        return
    refund()

To find out, each function is simplified twice: for the real no, and for a no that is true, as a
dict would be. The tests agree if the same code is left both times. Here they disagree: the first
time leaves `refund()`, and the second leaves `return`.

`flow.py` has already found the `Value` of each expression (see `tracked.py`). WHOLE is the answer
itself, and APPROVED is `answer["approved"]`. A value's `path` has the keys that lead into the
answer, and `inside` has those of any containers around it. `is_truth` marks a boolean that tells a
yes from a no, and `negated` one that is true for a no. "A key" below is `approved` or `decision`.
"""

import ast
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.domain.reading import syntax
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.tracked import APPROVED, WHOLE, Value

ValuesByNode = Mapping[ast.AST, Collection[Value]]
"""What each expression of one function holds of the answer."""

_EXITS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def compare(
    values_by_scope: Mapping[Scope, ValuesByNode],
    dict_checks: Collection[ast.AST],
    *,
    names_a_no: bool,
) -> Literal["agree", "disagree", "truth_decides"]:
    """Returns whether the guards and the tests of the keys treat a no alike.

    - "agree": the same code runs whether the no is false or true, so the guards do no harm.
    - "disagree": a guard changes what a no does, so a no must not be sent.
    - "truth_decides": the code differs, but a true no would reach no test of a key. So the truth
      detects the no, and the keys only tell one kind of no from another.

    `dict_checks` are the calls of `isinstance(answer, dict)`, which are guards too. `names_a_no` is
    whether the code compares a key with a value such as "reject", which `None` would not equal.
    """
    # Take `choice = answer["decision"] if answer else None`, where the guard turns "reject" into
    # None. Code that looks only for a yes treats the two alike. So for such code the decision is
    # also tried as False, which stands for any empty value, and one match is enough.
    decisions: list[str | bool] = ["reject"] if names_a_no else ["reject", False]
    differs = False
    reaches_a_key = False
    for scope, values in values_by_scope.items():
        body = syntax.listed(scope.function.tree.body)
        is_same_for_a_decision = False
        for decision in decisions:
            false_no = _Simplifier(values, dict_checks, names_a_no, decision, no_is_true=False)
            true_no = _Simplifier(values, dict_checks, names_a_no, decision, no_is_true=True)
            if false_no.simplify_body(body) == true_no.simplify_body(body):
                is_same_for_a_decision = True
            if true_no.has_read_a_key:
                reaches_a_key = True
        if not is_same_for_a_decision:
            differs = True
    if not differs:
        return "agree"
    return "disagree" if reaches_a_key else "truth_decides"


@dataclass(frozen=True)
class _Known:
    """Stands for an expression whose value is known, given that the answer is a no."""

    value: Any


@dataclass
class _Simplifier:
    """Rewrites code as nested lists, without the branches that a no does not take.

    A list has a node's type and then its simplified fields. Unlike nodes, lists can be compared.
    So `return x` becomes `[ast.Return, [ast.Name, "x", [ast.Load]]]`, and an expression that a no
    settles becomes a `_Known`. The first three attributes are as in `compare`.
    """

    values: ValuesByNode
    dict_checks: Collection[ast.AST]
    names_a_no: bool
    decision: str | bool
    """What `answer["decision"]` is taken to be."""
    no_is_true: bool
    """Whether `bool(answer)` is taken to be True."""
    has_read_a_key: bool = False
    """Whether the simplified code has reached a test of `approved` or `decision`."""
    conditional_parts: list[Any] = field(default_factory=list)
    """The simplified insides of each expression that became a `_Known` although it has a condition
    within it. A guard there may change what runs, so the insides are compared too."""

    def simplify_body(self, body: list[ast.AST]) -> list[Any]:
        """Returns the simplified body, without a final `return` that changes nothing."""
        steps = self._block(body)
        bare_returns = ([ast.Return, None], [ast.Return, self._constant(None)])
        if steps and steps[-1] in bare_returns:
            steps.pop()
        return [steps, self.conditional_parts]

    def _block(self, nodes: Iterable[Any]) -> list[Any]:
        """Simplifies a list of nodes, leaving out those that change nothing or are not reached."""
        steps: list[Any] = []
        for node in nodes:
            if syntax.only_logs(node) or self._only_names_the_answer(node):
                continue
            if isinstance(node, ast.If):
                steps += self._branch(node)
            else:
                steps.append(self._simplify(node))
            if steps and _is_an_exit(steps[-1]):
                break
        return steps

    def _branch(self, statement: ast.If) -> list[Any]:
        """Returns the steps of the branch that a no takes, or the whole `if` if that is unknown."""
        test = self._test(statement.test)
        if isinstance(test, _Known):
            return self._block(statement.body if test.value else statement.orelse)
        return [[ast.If, test, self._block(statement.body), self._block(statement.orelse)]]

    def _simplify(self, node: Any) -> Any:
        """Simplifies a node or a node's field."""
        match node:
            case list():
                return self._block(node)
            case ast.Constant(value=value):
                return self._constant(value)
            case ast.Dict(keys=[]):  # in a graph, `return {}` and `return None` both update nothing
                return self._constant(None)
            case ast.BoolOp():
                return self._operands(node)
            case ast.UnaryOp(op=ast.Not()):
                operand = self._test(node.operand)
                if isinstance(operand, _Known):
                    return _Known(not operand.value)
                return [ast.Not, operand]
            case ast.IfExp():
                test = self._test(node.test)
                if isinstance(test, _Known):
                    return self._simplify(node.body if test.value else node.orelse)
                return self._simplify_fields(node)
            case ast.AST():
                return self._simplify_fields(node)
            case _:  # a field that is no node, such as a variable's name
                return node

    def _simplify_fields(self, node: ast.AST) -> Any:
        """Returns the node's type and its simplified fields, or a `_Known` if a no settles it."""
        parts = [self._simplify_field(name, child) for name, child in ast.iter_fields(node)]
        known = self._known(node)
        if known and _has_a_conditional_part(node):
            self.conditional_parts.append(parts)
        return known or [type(node), *parts]

    def _simplify_field(self, name: str, child: Any) -> Any:
        """Simplifies the field `name` of a node.

        Three of `ast`'s fields hold conditions: `test`, a comprehension's `ifs`, and the `guard` of
        a `case`.
        """
        if name == "ifs":
            return [self._test(condition) for condition in child]
        is_test = child is not None and name in ("test", "guard")
        return self._test(child) if is_test else self._simplify(child)

    def _test(self, node: ast.expr) -> Any:
        """Simplifies an expression whose truth is taken."""
        simplified = self._simplify(node)
        # An `and` or `or` may hold the answer too, but its truth depends on its other operands.
        if isinstance(simplified, _Known) or isinstance(node, ast.BoolOp):
            return simplified
        if WHOLE in self.values.get(node, ()):
            return _Known(self.no_is_true)
        return simplified

    def _operands(self, node: ast.BoolOp) -> Any:
        """Simplifies an `or`, which a true operand decides, or an `and`, which a false one does."""
        deciding_truth = isinstance(node.op, ast.Or)
        unknown: list[Any] = []
        for operand in node.values:
            simplified = self._test(operand)
            if not isinstance(simplified, _Known):
                unknown.append(simplified)
            elif bool(simplified.value) == deciding_truth:
                return simplified
        # If every operand is known and none decides, the result is the last one, as in Python.
        return [type(node.op), *unknown] if unknown else simplified

    def _known(self, node: ast.AST) -> _Known | None:
        """Returns what an expression is for a no, or None if the answer does not settle that."""
        if node in self.dict_checks:
            return _Known(self.no_is_true)
        values = [value for value in self.values.get(node, ()) if not value.inside]
        # An expression can hold several tests of the answer. These sets have what its tests of a
        # key, and its tests of the answer's truth, give for a no: True only if they are negated.
        key_results = {value.negated for value in values if _is_boolean_from_a_key(value)}
        truth_results = {value.negated for value in values if value.is_truth and not value.path}
        # After `ok = bool(answer) and answer["approved"]`, `ok` holds both kinds. If they agree, it
        # counts as a test of the key, since `_operands` has dealt with the guard in the assignment.
        if len(key_results) == 1 and truth_results <= key_results:
            self.has_read_a_key = True
            return _Known(key_results.pop())
        if truth_results:
            is_negated = truth_results.pop()
            return _Known(not self.no_is_true if is_negated else self.no_is_true)
        if any(value.is_raw and value.path == ("decision",) for value in values):
            self.has_read_a_key = True
            return _Known(self.decision)
        return None

    def _constant(self, value: Any) -> _Known:
        """Returns a literal's value. None and "" become False if the code looks only for a yes."""
        is_empty = value in (None, "")
        return _Known(False if is_empty and not self.names_a_no else value)

    def _only_names_the_answer(self, node: Any) -> bool:
        """Returns True for `choice = answer["decision"]`, if `choice` has no other source.

        Such a line can be left out, since each later read of `choice` has the same `Value`.
        """
        match node:
            case ast.Assign(targets=[ast.Name() as name], value=value) if value in self.values:
                return not _has_a_conditional_part(value) and syntax.is_assigned_once(name)
        return False


def _is_an_exit(step: Any) -> bool:
    """Returns whether a simplified statement leaves its block, as `return` does."""
    return isinstance(step, list) and step[0] in _EXITS


def _has_a_conditional_part(node: ast.AST) -> bool:
    """Returns whether some part of the expression is evaluated only on a condition."""
    conditionals = (ast.IfExp, ast.BoolOp, ast.comprehension)
    return any(isinstance(part, conditionals) for part in ast.walk(node))


def _is_boolean_from_a_key(value: Value) -> bool:
    """Returns whether the value is a boolean that comes from a key of the answer."""
    return value == APPROVED or (value.is_truth and bool(value.path))
