"""Works out what an operator or a branch makes of the answer, and records each use of it."""

# An operation that ends at a use returns the result of recording it, which is None.
# mypy: disable-error-code="func-returns-value"

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso.domain.question import DECISIONS
from sayso.domain.reading import Use, UseKind, names_a_yes, syntax
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.syntax import parent
from sayso.domain.reading.tracked import (
    ANY,
    APPROVED,
    TEXT,
    WHOLE,
    Value,
    copied,
    derived,
    key_of,
    negated,
)

JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "Decimal": "number"}
_VERDICT_KEYS = ("approver", "approvers", "note", "reason", "args", "gate_id")


class Evaluator:
    """An operation returns its result, or None if that holds nothing of the answer."""

    def __init__(self) -> None:
        self.uses: dict[Use, None] = {}
        self._negated_in: dict[ast.BoolOp, bool] = {}
        self.dict_checks: set[ast.AST] = set()
        """The calls of `isinstance(answer, dict)` that guard another test."""
        self.names_a_no = False
        """Whether `approved` or `decision` is compared with anything but a yes."""

    def record(self, kind: UseKind, value: Value, detail: Any = None) -> None:
        self.uses[Use(kind, value.path, detail)] = None

    def truth(self, value: Value) -> Value | None:
        """Returns what `bool(value)` is."""
        if value.inside or value.is_truth:
            return None if value.inside else value
        if value.form == "same" and value.path in [(), ("approved",)]:
            return replace(value, form="truth")
        if value.form == "text":
            return self.record("validated", value)
        if value.form == "same" and names_a_yes(value.path[-1]):
            self.record("compared", value, True)
        return derived(value)

    def branch(self, value: Value, statement: Any = None) -> None:
        if isinstance(statement, ast.If) and _withholds_nothing(statement, value):
            return
        if truth := self.truth(value):
            kinds: dict[str, UseKind] = {"truth": "hears", "truth_of_reject": "hears_reject"}
            self.record(kinds.get(truth.form, "tested"), truth)

    def operand(self, node: ast.expr, above: ast.BoolOp, value: Value) -> Value | None:
        """Returns the result of an `and` or an `or` that has the value as one operand."""
        rest = above.values[above.values.index(node) + 1 :]
        tells_yes_from_no = value.is_truth or value in (WHOLE, APPROVED)
        if tells_yes_from_no and self._negated_in.setdefault(above, value.negated) != value.negated:
            self.record("replaced", WHOLE)  # as in `reply and not reply["approved"]`
        if rest and isinstance(parent(above), ast.Expr):
            self.branch(value)
        elif rest and isinstance(above.op, ast.Or) and not value.inside:
            is_test = above is getattr(parent(above), "test", None)
            has_default = any(isinstance(each, ast.Constant | ast.Dict) for each in rest)
            if has_default or not (is_test or value.is_truth or value.path):
                self.record("replaced", value)
        return value

    def comparison(
        self, node: ast.expr, above: ast.Compare, value: Value, scope: Scope
    ) -> Value | None:
        others = [each for each in [above.left, *above.comparators] if each is not node]
        literals = [each for other in others for each in scope.function.constants(other)]
        if value.inside:
            return None
        if literals == [None]:  # a yes and a no are alike in that
            return self.note_literals(value, literals)
        ordered = isinstance(above.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        if value.is_raw and ordered:
            return self.content(value, "number", validated=True)
        if value.is_raw and literals == ["@"]:
            return self.content(value, "string", validated=True)
        if value.is_raw and node is not above.left and isinstance(above.ops[0], ast.In | ast.NotIn):
            for literal in literals:
                self.record("contains", value, literal)
            if value.form == "text":
                self.record("searched", value)
            elif syntax.UNKNOWN in literals:
                self.record("iterated", value)
            return None
        result = self.equals(value, literals)
        is_negative = isinstance(above.ops[0], ast.NotEq | ast.IsNot | ast.NotIn)
        return negated(result) if is_negative else result

    def note_literals(self, value: Value, literals: Sequence[Any]) -> None:
        is_from_a_key = value.path in [("approved",), ("decision",)]
        if is_from_a_key and any(each not in (True, "approve", "edit") for each in literals):
            self.names_a_no = True

    def equals(self, value: Value, literals: Sequence[Any]) -> Value | None:
        if value.inside:
            return None
        self.note_literals(value, literals)
        booleans = all(isinstance(each, bool) for each in literals)
        if booleans and (value.is_truth or value == APPROVED):
            return self.truth(value) if any(literals) else negated(self.truth(value))
        if value.is_raw and value.path == ("decision",) and set(literals) <= set(DECISIONS):
            yes, no = ({*literals} & words for words in ({"approve"}, {"reject", "respond"}))
            if yes and not no:
                return replace(value, form="truth")
            if "reject" in no and {*literals} == no:
                return replace(
                    value, form="truth" if len(no) == 2 else "truth_of_reject", negated=True
                )
            return self.record("verdict_key", value, "reject" if "reject" in no else None)
        for literal in literals:
            self.record("compared" if value.is_raw else "tested", value, literal)
        return derived(value)

    def isinstance_of(self, value: Value, classes: ast.expr, scope: Scope) -> Value | None:
        names = {
            getattr(scope.function.resolve(each), "name", "")
            for each in ast.walk(classes)
            if isinstance(each, ast.Name | ast.Attribute)
            and not isinstance(parent(each), ast.Attribute)
        }
        if names == {"Declined"} and value == WHOLE:
            return negated(self.truth(APPROVED))
        joined = parent(parent(classes))
        if names == {"dict"} and value == WHOLE and isinstance(getattr(joined, "op", 0), ast.And):
            self.operand(parent(classes), joined, value)  # it is false for a no, as the answer is
            self.dict_checks.add(parent(classes))
            return None
        if value.is_raw and names == {"str"}:
            return self.record("validated", value)
        if value.is_raw and names and names <= {"int", "float"}:
            return self.content(value, JSON_TYPES[min(names)], validated=True)
        return derived(value)

    def part(self, value: Value, key: Any) -> Value | None:
        """Returns what `value[key]` is."""
        if value.inside:
            first = value.inside[0]
            if key is ANY and isinstance(first, str):
                return self.escape(value)
            matches = first is not TEXT and (ANY in (first, key) or first == key)
            return replace(value, inside=value.inside[1:]) if matches else None
        if value.form not in ("same", "copy"):
            return derived(value)
        if not (isinstance(key, str) or key == 0):
            self.record("iterated", value)
            return derived(value)
        self.record("read", Value(path=(*value.path, key)))
        if not value.path and key in _VERDICT_KEYS:
            return self.record("verdict_key", Value(path=(key,)))
        return Value(path=(*value.path, key))

    def entry(self, key: ast.expr | None, value: Value, scope: Scope) -> Value | None:
        """Returns the dict that has `value` under `key`, or has it spread into it."""
        if key is None:
            return copied(value)
        if key_of(key, scope) == "content" and value.is_raw:
            return self.into_text(value)
        return value.within(key_of(key, scope))

    def content(self, value: Value, kind: str = "string", *, validated: bool = False) -> None:
        if value.path[:1] in [("approved",), ("decision",)]:
            return self.record("verdict_key", value)
        self.record("content", value, kind)
        if validated:
            self.record("validated", value)

    def into_text(self, value: Value) -> Value | None:
        if value.is_truth or value.path == ("approved",):
            return Value("truth", inside=(TEXT,))
        if value.form in ("same", "text") and not any(isinstance(k, str) for k in value.inside):
            self.content(value)
        return None

    def escape(self, value: Value) -> None:
        """Records that the value goes where it cannot be followed."""
        if value.is_raw and value.path != ("approved",):
            self.record("escaped", value)
        elif value.form != "other":
            self.record("escaped_inside", value)

    def annotated(self, annotation: ast.expr | None, value: Value) -> None:
        """Records the value as content if it is annotated as text or as a number."""
        if value.is_raw and (kind := JSON_TYPES.get(getattr(annotation, "id", ""))):
            self.content(value, kind)


def _withholds_nothing(statement: ast.If, value: Value) -> bool:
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
    return keeps_it and value == WHOLE and not statement.orelse and calls <= {"update"}
