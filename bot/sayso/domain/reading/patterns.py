"""Follows the answer of an `interrupt()` into one `case` of a `match` statement.

This is part of reading a graph's source to learn whether it would stop at a no. Each pattern is
taken as the test that it stands for: `case {"decision": "approve"}` is read like
`if answer["decision"] == "approve"`. The `Evaluator` records those tests.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from sayso.domain.reading.evaluator import Evaluator
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.tracked import Value, key_of


@dataclass(frozen=True)
class Patterns:
    """Records what the patterns in one function do with the answer."""

    evaluator: Evaluator
    scope: Scope
    follow_name: Callable[[ast.AST, str, Value, Scope], None]
    """Follows the later reads of a name that a pattern binds, as `case {"note": note}` does."""

    def follow(self, pattern: ast.pattern, value: Value | None) -> None:
        """Records the tests in `pattern`. `value` says which part of the answer is matched."""
        if value is None:
            return
        test = None
        match pattern:
            case ast.MatchValue():
                test = self.evaluator.equals(value, self.scope.function.constants(pattern.value))
            case ast.MatchSingleton(value=bool(literal)):
                test = self.evaluator.equals(value, [literal])
            case ast.MatchSingleton():
                self.evaluator.note_literals(value, [None])
            case ast.MatchOr():
                for alternative in pattern.patterns:
                    self.follow(alternative, value)
            case ast.MatchMapping():
                for key, inner in zip(pattern.keys, pattern.patterns, strict=True):
                    self.follow(inner, self.evaluator.part(value, key_of(key, self.scope)))
            case ast.MatchAs():
                if pattern.pattern:
                    self.follow(pattern.pattern, value)
                self.follow_name(pattern, pattern.name or "", value, self.scope)
            case ast.MatchClass():
                test = self.evaluator.isinstance_of(value, pattern.cls, self.scope)
            case ast.MatchSequence():
                for position, inner in enumerate(pattern.patterns):
                    self.follow(inner, self.evaluator.part(value, position))
        if test:
            self.evaluator.branch(test)
