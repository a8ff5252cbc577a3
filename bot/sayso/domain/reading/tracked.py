"""Describes what an expression holds of the answer that is being followed."""

import ast
from dataclasses import dataclass, replace
from typing import Any, Literal

from sayso.domain.reading import KeyPath
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.syntax import UNKNOWN

ANY: Any = ...
"""The key of an item whose place in its container is not known."""
TEXT: Any = object()
"""The key of a value that was written into text, from which no code takes it out again."""


@dataclass(frozen=True)
class Value:
    form: Literal[
        "same",  # unchanged
        "copy",  # a plain dict, and so true even for a no
        "text",  # the result of `str` or of a string method that keeps the word
        "truth",  # a boolean that tells a yes from every no
        "truth_of_reject",  # the same, except that it takes a response for a yes
        "other",  # computed from it in a way that is not known
    ] = "same"
    path: KeyPath = ()
    """The part of the answer that it comes from."""
    inside: tuple[Any, ...] = ()
    """The keys that lead from the expression to the value, if it is in a container."""
    negated: bool = False
    """Whether a "truth" is true for a no."""

    def within(self, *keys: Any) -> "Value":
        return replace(self, inside=(*keys, *self.inside))

    @property
    def is_truth(self) -> bool:
        return self.form in ("truth", "truth_of_reject")

    @property
    def is_raw(self) -> bool:
        return self.form in ("same", "text") and not self.inside


WHOLE = Value()
"""The answer, just as `interrupt()` returns it."""
APPROVED = Value(path=("approved",))


def negated(value: Value | None) -> Value | None:
    return replace(value, negated=not value.negated) if value and value.is_truth else value


def derived(value: Value) -> Value | None:
    return None if value.inside else replace(value, form="other")


def copied(value: Value) -> Value:
    return replace(value, form="copy") if value == WHOLE else value


def key_of(node: ast.expr, scope: Scope) -> Any:
    literals = scope.function.constants(node)
    return literals[0] if len(literals) == 1 and literals[0] is not UNKNOWN else ANY
