"""Describes how the result of an expression is related to the answer of an `interrupt()`.

To learn whether a graph would stop at a no, `flow.py` follows the answer through the graph's source
without running it. So it never has the answer itself, only a `Value` that describes each expression
that the answer reaches. After `answer = interrupt(...)`, these are:

    answer                      Value()
    answer["note"]              Value(path=("note",))
    {"review": answer}          Value(inside=("review",))
    answer["choice"].lower()    Value("text", path=("choice",))
    not answer                  Value("truth", negated=True)
    hash(answer)                Value("other")

So `path` leads into the answer, and `inside` leads to the answer from a container around it. An
expression that holds nothing of the answer has None in place of a `Value`.
"""

import ast
from dataclasses import dataclass, replace
from typing import Any, Literal

from sayso.domain.reading import KeyPath
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.syntax import UNKNOWN

Key = Any
"""A key or an index as the source spells it, or one of the two markers below."""

ANY_KEY: Key = ...
"""Marks a place in a container that is not known, as after `answers.append(answer)`."""
IN_TEXT: Key = object()
"""Marks a value that was written into a string, from which no code takes it out again."""


@dataclass(frozen=True)
class Value:
    """A value says which part of the answer an expression holds, in what form, and where."""

    form: Literal[
        "same",  # unchanged
        "copy",  # copied into a plain dict, which is true even for a no
        "text",  # the result of `str`, or of a method such as `lower` that keeps the word
        "truth",  # a boolean that tells a yes from every no
        "truth_of_reject",  # like "truth", but takes a reviewer's text response for a yes
        "other",  # computed from the answer in a way that is not known
    ] = "same"
    path: KeyPath = ()
    """The keys that lead to this part of the answer. It is empty for the whole answer."""
    inside: tuple[Key, ...] = ()
    """The keys of the containers that the code has put that part in, outermost first."""
    negated: bool = False
    """Whether a boolean form is true for a no, and false for a yes."""

    def within(self, *keys: Key) -> "Value":
        """Returns the value of a container that has this one under these keys."""
        return replace(self, inside=(*keys, *self.inside))

    @property
    def is_truth(self) -> bool:
        """Returns whether it is a boolean that tells a yes from a no."""
        return self.form in ("truth", "truth_of_reject")

    @property
    def is_raw(self) -> bool:
        """Returns whether it is still what was answered, or its text, and is in no container."""
        return self.form in ("same", "text") and not self.inside


WHOLE = Value()
"""The answer, just as `interrupt()` returns it."""
APPROVED = Value(path=("approved",))
"""The value of `answer["approved"]`."""


def negated(value: Value | None) -> Value | None:
    """Returns the value after `not`. Only a boolean form changes."""
    if value is None or not value.is_truth:
        return value
    return replace(value, negated=not value.negated)


def derived(value: Value) -> Value | None:
    """Returns the result of an operation that is not recognised.

    An operation on a container, such as `len(answers)`, is taken to say nothing of the answer.
    """
    if value.inside:
        return None
    return replace(value, form="other")


def copied(value: Value) -> Value:
    """Returns the value after `dict(value)`, or the like.

    Only the whole answer changes: Sayso's no, `Declined`, is false, but a dict of its keys is true.
    """
    if value == WHOLE:
        return replace(value, form="copy")
    return value


def key_of(node: ast.expr, scope: Scope) -> Key:
    """Returns the key that an expression spells, or ANY_KEY if only running it would tell."""
    literals = scope.function.constants(node)
    if len(literals) == 1 and literals[0] is not UNKNOWN:
        return literals[0]
    return ANY_KEY
