"""Follows the answer into one `case` of a `match` statement.

Each pattern is taken as the test that it stands for: `case {"decision": "approve"}` is read like
`if answer["decision"] == "approve"`.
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
    """Goes on from a pattern that gives the value a name."""

    def follow(self, pattern: ast.pattern, value: Value | None) -> None:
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
