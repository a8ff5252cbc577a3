"""Works out what one operator or one branch makes of the answer, and records each use of it.

The answer is the result of an `interrupt()`, and its uses decide whether Sayso may send it a no.
No code is run. A `Value` (see `tracked.py`) says which part of the answer an expression holds, and
in what form. WHOLE is the answer itself, and APPROVED is `answer["approved"]`.

Each operation is given a `Value`, and returns the value of its result.
`answer["decision"] == "approve"` takes three: `part` gives the value of the key, `comparison` turns
that into a boolean that tells a yes from a no, and `branch` records that an `if` detects a no.

A `Value` has these fields:

- `path` has the keys that lead into the answer: `("note",)` for `answer["note"]`.
- `inside` has the keys of any containers that the code has put it in. A container is true, and
  equals no word, whatever the answer is. So most operations give None for one.
- `form` is "same" if it is unchanged, "text" for its text, "copy" for a dict of its keys, "truth"
  for a boolean that tells a yes from a no, and "other" (made by `derived`) if that is not known.
- `negated` is whether such a boolean is true for a no.
- `is_raw` is whether the form is "same" or "text", with no container.

Sayso's no is a `Declined`, which has a verdict's keys and is false. A reviewer's text response is
a no too. The kinds of use, such as "tested", are explained at `UseKind` in `__init__.py`.
"""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso.domain.question import DECISIONS
from sayso.domain.reading import Use, UseKind, names_a_yes, syntax
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.syntax import parent
from sayso.domain.reading.tracked import (
    ANY_KEY,
    APPROVED,
    IN_TEXT,
    WHOLE,
    Key,
    Value,
    copied,
    derived,
    key_of,
    negated,
)

JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "Decimal": "number"}
_VERDICT_KEYS = ("approver", "approvers", "note", "reason", "args", "gate_id")
"""The keys of a verdict that do not say whether it is a yes."""
_DECIDING_PATHS = (("approved",), ("decision",))
"""The paths of the two keys that do say so."""
_NO_DECISIONS = {"reject", "respond"}
"""The decisions that mean no."""
_USE_OF_A_BRANCH: dict[str, UseKind] = {"truth": "detects_no", "truth_of_reject": "detects_reject"}
"""The use that a branch on each form records. "truth_of_reject" takes a response for a yes."""


class Evaluator:
    """Collects the uses of one answer.

    An operation returns its result, or None if that holds nothing of the answer.
    """

    def __init__(self) -> None:
        self.uses: dict[Use, None] = {}
        """The uses so far. A dict keeps them in order, and without repeats."""
        self._negated_in: dict[ast.BoolOp, bool] = {}
        """For each `and` or `or`: whether its first test of the answer is true for a no."""
        self.dict_checks: set[ast.AST] = set()
        """The calls of `isinstance(answer, dict)` within an `and`, for `guards.py` to judge."""
        self.names_a_no = False
        """Whether `approved` or `decision` is compared with anything but a yes, such as "reject".
        `guards.py` needs this, since such code can tell a no from an empty value."""

    def record(self, kind: UseKind, value: Value, detail: Any = None) -> None:
        self.uses[Use(kind, value.path, detail)] = None

    def truth(self, value: Value) -> Value | None:
        """Returns what `bool(value)` is."""
        if value.inside:
            return None
        if value.is_truth:
            return value
        is_whole_or_approved = value.path in (WHOLE.path, APPROVED.path)
        if value.form == "same" and is_whole_or_approved:
            return replace(value, form="truth")
        if value.form == "text":  # `if answer.strip():` only checks that the text is not empty
            self.record("validated", value)
            return None
        # `if answer["confirmed"]:` wants True under a key that a verdict does not have.
        if value.form == "same" and names_a_yes(value.path[-1]):
            self.record("compared", value, detail=True)
        return derived(value)

    def branch(self, value: Value, statement: ast.AST | None = None) -> None:
        """Records that the value is the condition of an `if`, a `while` or the like."""
        if isinstance(statement, ast.If) and _withholds_nothing(statement, value):
            return
        truth = self.truth(value)
        if truth:
            self.record(_USE_OF_A_BRANCH.get(truth.form, "tested"), truth)

    def operand(self, node: ast.expr, operation: ast.BoolOp, value: Value) -> Value | None:
        """Returns the result of an `and` or an `or` that has the value as its operand `node`.

        It records "replaced" where a no could be lost, which keeps a no from being sent.
        """
        # If two tests of the answer point opposite ways, a no may never reach the second.
        if value.is_truth or value in (WHOLE, APPROVED):
            first_is_negated = self._negated_in.setdefault(operation, value.negated)
            if first_is_negated != value.negated:
                self.record("replaced", WHOLE)  # as in `reply and not reply["approved"]`

        later_operands = operation.values[operation.values.index(node) + 1 :]
        if not later_operands:
            return value
        if isinstance(parent(operation), ast.Expr):  # as in `reply and refund()`
            self.branch(value)
        elif _may_replace_a_no(operation, later_operands, value):  # as in `reply or "yes"`
            self.record("replaced", value)
        return value

    def comparison(
        self, node: ast.expr, compare: ast.Compare, value: Value, scope: Scope
    ) -> Value | None:
        """Returns the result of a comparison that has the value as its operand `node`."""
        literals = []
        for operand in [compare.left, *compare.comparators]:
            if operand is not node:
                literals += scope.function.constants(operand)
        if value.inside:
            return None

        operator = compare.ops[0]
        is_membership = isinstance(operator, ast.In | ast.NotIn)
        is_searched = is_membership and node is not compare.left  # as in `"yes" in answer`
        is_boolean = value.is_truth or value == APPROVED
        if literals == [None]:  # neither a yes nor a no is None
            self.note_literals(value, literals)
        elif value.is_raw and isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            self.content(value, "number", validated=True)
        elif value.is_raw and literals == ["@"]:  # a check of an email address
            self.content(value, "string", validated=True)
        elif value.is_raw and is_searched:
            self._contains(value, literals)
        elif is_boolean and is_membership and set(literals) == {True, False}:
            # `answer["approved"] in (True, False)` only checks the type: a no passes it too.
            self.note_literals(value, literals)
            self.record("verdict_key", value)
        elif isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn):
            return negated(self.equals(value, literals))
        else:
            return self.equals(value, literals)
        return None

    def _contains(self, value: Value, literals: Sequence[object]) -> None:
        """Records `literal in value`."""
        for literal in literals:
            self.record("contains", value, literal)
        if value.form == "text":
            self.record("searched", value)
        elif syntax.UNKNOWN in literals:  # what is looked for is not written in the source
            self.record("iterated", value)

    def note_literals(self, value: Value, literals: Sequence[object]) -> None:
        """Sets `names_a_no` if `approved` or `decision` is compared with anything but a yes."""
        only_yeses = all(literal in (True, "approve", "edit") for literal in literals)
        if value.path in _DECIDING_PATHS and not only_yeses:
            self.names_a_no = True

    def equals(self, value: Value, literals: Sequence[object]) -> Value | None:
        """Returns the result of testing whether the value is one of the literals."""
        if value.inside:
            return None
        self.note_literals(value, literals)
        only_booleans = all(isinstance(literal, bool) for literal in literals)
        if only_booleans and (value.is_truth or value == APPROVED):
            truth = self.truth(value)
            return truth if any(literals) else negated(truth)  # `== True`, or else `== False`
        if value.is_raw and value.path == ("decision",) and set(literals) <= set(DECISIONS):
            return self._decision_among(value, set(literals))
        for literal in literals:
            self.record("compared" if value.is_raw else "tested", value, literal)
        return derived(value)

    def _decision_among(self, value: Value, decisions: set[object]) -> Value | None:
        """Returns the result of `answer["decision"] in decisions`."""
        if "approve" in decisions and not decisions & _NO_DECISIONS:
            return replace(value, form="truth")
        if decisions == _NO_DECISIONS:
            return replace(value, form="truth", negated=True)
        if decisions == {"reject"}:
            return replace(value, form="truth_of_reject", negated=True)
        # Any other set, such as {"edit"}, does not tell a yes from a no. The detail marks a set
        # with "reject" in it, so that `guards.py` still checks that a no reaches this test.
        self.record("verdict_key", value, "reject" if "reject" in decisions else None)
        return None

    def isinstance_of(self, value: Value, classes: ast.expr, scope: Scope) -> Value | None:
        """Returns the result of `isinstance(value, classes)`."""
        names = _class_names(classes, scope)
        if names == {"Declined"} and value == WHOLE:
            return negated(self.truth(APPROVED))  # it is the same test as `not answer["approved"]`
        call = parent(classes)
        outer = parent(call)
        is_in_an_and = isinstance(outer, ast.BoolOp) and isinstance(outer.op, ast.And)
        if names == {"dict"} and value == WHOLE and is_in_an_and:
            # It is taken to be false for a no, like the `answer` of `answer and ...`.
            self.operand(call, outer, value)
            self.dict_checks.add(call)
        elif value.is_raw and names == {"str"}:
            self.record("validated", value)
        elif value.is_raw and names and names <= {"int", "float"}:
            widest = "float" if "float" in names else "int"
            self.content(value, JSON_TYPES[widest], validated=True)
        else:
            return derived(value)
        return None

    def part(self, value: Value, key: Key) -> Value | None:
        """Returns what `value[key]` is."""
        if value.inside:
            return self._item_of_container(value, key)
        if value.form not in ("same", "copy"):
            return derived(value)
        # Of the indexes, only 0 is followed, for code that expects a list of one answer.
        if not (isinstance(key, str) or key == 0):
            self.record("iterated", value)
            return derived(value)
        part = Value(path=(*value.path, key))
        self.record("read", part)
        if not value.path and key in _VERDICT_KEYS:
            self.record("verdict_key", part)
            return None  # what becomes of a note or an approver's name cannot hide a no
        return part

    def _item_of_container(self, container: Value, key: Key) -> Value | None:
        """Returns what `container[key]` is, where the code has put the answer in `container`.

        ANY_KEY is a key that is not known, as in a list or a loop. IN_TEXT means that the container
        is a string, from which no code takes the answer out again.
        """
        stored_under = container.inside[0]
        if stored_under is IN_TEXT:
            return None
        # An unknown key of a dict, such as the state, may or may not be the answer's.
        if key is ANY_KEY and isinstance(stored_under, str):
            self.escape(container)
            return None
        if ANY_KEY in (stored_under, key) or stored_under == key:
            return replace(container, inside=container.inside[1:])
        return None

    def entry(self, key: ast.expr | None, value: Value, scope: Scope) -> Value | None:
        """Returns the dict that has `value` under `key`, or has it spread into it."""
        if key is None:  # as in `{**answer}`
            return copied(value)
        if key_of(key, scope) == "content" and value.is_raw:  # the text of a chat message
            return self.into_text(value)
        return value.within(key_of(key, scope))

    def content(self, value: Value, json_type: str = "string", *, validated: bool = False) -> None:
        """Records that the value is used as text or as a number.

        `validated` also records that the code checks the value, as in `answer > 0`.
        """
        # Code that writes out `decision` wants a verdict, and not a text from the reviewer.
        if value.path[:1] in _DECIDING_PATHS:
            self.record("verdict_key", value)
            return
        self.record("content", value, json_type)
        if validated:
            self.record("validated", value)

    def into_text(self, value: Value) -> Value | None:
        """Records that the value is written into a string.

        Returns that string's value if it shows whether the answer was a yes, and otherwise None.
        """
        if value.is_truth or value.path == ("approved",):
            return Value("truth", inside=(IN_TEXT,))
        # Writing out a whole dict, such as the state, does not show that the answer is a text.
        is_in_a_dict = any(isinstance(key, str) for key in value.inside)
        if value.form in ("same", "text") and not is_in_a_dict:
            self.content(value)
        return None

    def escape(self, value: Value) -> None:
        """Records that the value goes where it cannot be followed.

        "escaped" always keeps a no from being sent. The milder "escaped_inside", for a boolean, a
        copy or a container, does so only if no branch detects the no.
        """
        if value.is_raw and value.path != ("approved",):
            self.record("escaped", value)
        elif value.form != "other":
            self.record("escaped_inside", value)

    def annotated(self, annotation: ast.expr | None, value: Value) -> None:
        """Records the value as content if it is annotated as text or as a number."""
        json_type = JSON_TYPES.get(getattr(annotation, "id", ""))
        if value.is_raw and json_type:
            self.content(value, json_type)


def _may_replace_a_no(operation: ast.BoolOp, later_operands: list[ast.expr], value: Value) -> bool:
    """Returns whether an `or` may give one of its later operands in place of a no.

    A no is false, so `x = reply or other` gives `other`. That is harmless in a condition, and for a
    boolean or a key, unless a literal default could stand in for the no.
    """
    if not isinstance(operation.op, ast.Or) or value.inside:
        return False
    has_default = any(isinstance(later, ast.Constant | ast.Dict) for later in later_operands)
    is_condition = operation is getattr(parent(operation), "test", None)
    is_boolean_or_key = value.is_truth or bool(value.path)
    return has_default or not (is_condition or is_boolean_or_key)


def _class_names(classes: ast.expr, scope: Scope) -> set[str]:
    """Returns the names of the classes that `isinstance` is given, with "" for unknown ones."""
    names = set()
    for node in ast.walk(classes):
        is_a_prefix = isinstance(parent(node), ast.Attribute)  # as `sayso` in `sayso.Declined`
        if isinstance(node, ast.Name | ast.Attribute) and not is_a_prefix:
            names.add(getattr(scope.function.resolve(node), "name", ""))
    return names


def _withholds_nothing(statement: ast.If, value: Value) -> bool:
    """Returns whether the branches only log, or only keep the answer if there is one.

    Such an `if` keeps no action from running, so it does not show that the code stops at a no.
    """
    if all(map(syntax.only_logs, [*statement.body, *statement.orelse])):
        return True
    return value == WHOLE and _only_keeps_what_it_tests(statement)


def _only_keeps_what_it_tests(statement: ast.If) -> bool:
    """Returns True for `if answer: state.update(answer)`, and for `if answer: result = answer`."""
    parts = [part for inner in statement.body for part in ast.walk(inner)]
    calls = {syntax.callee_name(part) for part in parts if isinstance(part, ast.Call)}
    if statement.orelse or not calls <= {"update"}:
        return False
    # The body must use the tested variable whole, and not just a key of it or its text.
    tested_name = getattr(statement.test, "id", None)
    return any(
        isinstance(part, ast.Name)
        and part.id == tested_name
        and not isinstance(parent(part), ast.Subscript | ast.Attribute | ast.FormattedValue)
        for part in parts
    )
