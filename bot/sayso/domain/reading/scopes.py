"""Describes the code that the answer of an `interrupt()` can reach, in its node and beyond.

Sayso reads that code, without running it, to learn whether the graph would stop at a no.
An answer can leave the function that asked for it. A helper returns it to its caller, and a node
returns it into the graph's state, where later nodes and routers read it. `Scope` says where a
function's result goes, and `Downstream` says who reads the state. The hosted runner fills in both.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.domain.reading.syntax import UNKNOWN, Function

Role = Literal["node", "router", "tool", "entrypoint", "unknown"]


@dataclass(frozen=True)
class Scope:
    """A scope is a function as it was called, which says where its result goes."""

    function: Function
    caller: "tuple[Scope, ast.expr] | None" = None
    """The scope that called it, and the call. None if it was not called by code that is read."""
    role: Role = "unknown"
    """What the function is to LangGraph, if it has no caller."""
    routes: tuple[Any, ...] = (UNKNOWN,)
    """For a router: the results that its conditional edge knows."""

    def is_inside(self, function: Function) -> bool:
        """Returns whether this is a call of `function`, or was reached from one."""
        if function.tree is self.function.tree:
            return True
        if self.caller is None:
            return False
        calling_scope, _ = self.caller
        return calling_scope.is_inside(function)


@dataclass(frozen=True)
class Downstream:
    """Describes the part of a graph that can run after the node that asks, and its state."""

    readers: Callable[[Any], Sequence[Scope | None]] = lambda key: ()
    """Returns the functions that may read a state key, with None for each that has no source."""
    is_last: bool = False
    """Whether the run ends with the node that asks."""
    types: Mapping[str, str] = field(default_factory=dict)
    """The name of each key's type, or of its items' type, such as "str"."""
    validated: frozenset[str] = frozenset()
    """The keys whose values pydantic converts."""
    reduced: frozenset[str] = frozenset()
    """The keys that have a reducer."""
