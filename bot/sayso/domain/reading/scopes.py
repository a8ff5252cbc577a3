"""Describes the code that an answer can reach: its functions, and the rest of its graph."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.domain.reading.syntax import UNKNOWN, Function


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
class Downstream:
    """Describes the part of a graph that can run after the node that asks, and its state."""

    readers: Callable[[Any], Sequence[Scope | None]] = lambda key: ()
    """Returns the functions that may read a key, with None for each that has no source."""
    is_last: bool = False
    """Whether the run ends with that node."""
    types: Mapping[str, str] = field(default_factory=dict)
    """The name of each key's type, or of its items' type, such as "str"."""
    validated: frozenset[str] = frozenset()
    """The keys whose values pydantic converts."""
    reduced: frozenset[str] = frozenset()
    """The keys that have a reducer."""
