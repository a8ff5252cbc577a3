"""Describes a graph's nodes and edges, and where each node may send a run."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

from sayso.domain.checking.interpreter import Path, paths_through
from sayso.domain.checking.values import Jump, PartlyKnown
from sayso.domain.reading.syntax import UNKNOWN, Function

START = "__start__"
END = "__end__"

Choice = frozenset[str]
"""The nodes that a node's `goto` and its routers start together."""


@dataclass(frozen=True)
class Code:
    """The function of a node or a router."""

    function: Function | None = None
    """None if it has no source."""
    keys: frozenset[str] = frozenset()
    """The keys of the state that it is given."""
    targets: Mapping[Any, str] = field(default_factory=dict)
    """The nodes that it may choose, by the value that chooses each."""

    def paths(self, state: PartlyKnown, answer: Any = UNKNOWN) -> list[Path]:
        given = PartlyKnown({key: value for key, value in state.items() if key in self.keys})
        return paths_through(self.function, given, answer)

    def choices(self, result: Any) -> set[Choice]:
        """Returns what a router's result, or a node's `goto`, may start."""
        labels = result if isinstance(result, list | tuple) else [result]
        if all(isinstance(label, str | bool) for label in labels):
            return {frozenset(self.targets.get(label, str(label)) for label in labels)}
        return {frozenset({target}) for target in self.targets.values()} or {frozenset()}

    def gotos(self, result: Any) -> set[Choice]:
        """Returns what a node's result may start."""
        if isinstance(result, Jump):
            return self.choices(result.goto)
        return {frozenset()} if isinstance(result, dict | None) else self.choices(UNKNOWN)


@dataclass(frozen=True)
class Step:
    """A node, or the graph's start, with the edges that leave it."""

    code: Code = field(default_factory=Code)
    edges: frozenset[str] = frozenset()
    """The nodes that always run next."""
    routers: tuple[Code, ...] = ()
    subgraphs: "tuple[Layout, ...]" = ()

    @cached_property
    def choices(self) -> set[Choice]:
        """Returns what it may start besides its `edges`, whatever the state."""
        paths = self.code.paths(PartlyKnown()) if self.code.targets else [Path(None)]
        gotos = {goto for path in paths if not path.raises for goto in self.code.gotos(path.result)}
        routes = [
            {
                route
                for path in router.paths(PartlyKnown())
                if not path.raises
                for route in router.choices(path.result)
            }
            for router in self.routers
        ]
        return combined([gotos, *routes])

    @property
    def successors(self) -> frozenset[str]:
        return self.edges.union(*self.choices)


@dataclass(frozen=True)
class Layout:
    """A graph as its builder describes it."""

    steps: Mapping[str, Step]
    joins: tuple[tuple[frozenset[str], str], ...] = ()
    """The edges that wait for several nodes. Each is among those nodes' `edges` too."""
    plain_keys: frozenset[str] = frozenset()
    """The keys of the state that hold just what a node wrote, with no reducer or validation."""

    def code_at(self, names: Sequence[str]) -> Code:
        """Returns a node's code, given its name after those of the nodes that it is inside."""
        step = self.steps.get(names[0], Step())
        if len(names) == 1:
            return step.code
        return step.subgraphs[0].code_at(names[1:]) if len(step.subgraphs) == 1 else Code()

    def reached(self, starts: Iterable[str], avoiding: Collection[str] = ()) -> dict[str, int]:
        """Returns the nodes that a run can get to, each with the fewest steps that it takes."""
        return self.search(starts, lambda name: self.steps[name].successors, avoiding)

    def search(
        self,
        starts: Iterable[str],
        successors: Callable[[str], Iterable[str]],
        avoiding: Collection[str] = (),
    ) -> dict[str, int]:
        distances: dict[str, int] = {}
        waiting = [(name, 0) for name in sorted(starts)]
        for name, distance in waiting:
            if name in self.steps and name not in avoiding and name not in distances:
                distances[name] = distance
                waiting += [(later, distance + 1) for later in sorted(successors(name))]
        return distances


def combined(alternatives: Iterable[set[Choice]]) -> set[Choice]:
    """Returns every way to take one choice from each set."""
    return {frozenset().union(*picked) for picked in product(*alternatives)}
