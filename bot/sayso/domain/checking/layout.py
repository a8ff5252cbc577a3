"""Describes a graph's nodes and edges, and where each node may send a run.

`sayso check` searches this description for ways round a gate. The hosted runner builds it.

A node starts others in three ways: by ordinary edges, which are always taken; by returning
`Command(goto=...)`; and by the routers of its conditional edges. The last two are read from source,
and each set of nodes that they may start together is a `Choice`.
"""

from collections import deque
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
NOTHING: Choice = frozenset()


@dataclass(frozen=True)
class Code:
    """Holds the function of a node or a router, with what it is given and may choose."""

    function: Function | None = None
    """None if it has no source."""
    keys: frozenset[str] = frozenset()
    """The keys of the state that it is given."""
    targets: Mapping[Any, str] = field(default_factory=dict)
    """The nodes that it may choose, by the value that chooses each."""

    def paths(self, state: PartlyKnown, answer: Any = UNKNOWN) -> list[Path]:
        """Returns the ways through the function's branches, if `interrupt()` returns `answer`.

        `state` holds those keys of the graph's state whose values are known.
        """
        visible = PartlyKnown({key: value for key, value in state.items() if key in self.keys})
        return paths_through(self.function, visible, answer)

    def choices(self, result: Any) -> set[Choice]:
        """Returns the choices that a router's result, or a node's `goto`, may stand for.

        A known result is one choice. An unknown result may be any one of the `targets`.
        """
        labels = result if isinstance(result, list | tuple) else [result]
        if all(isinstance(label, str | bool) for label in labels):
            return {frozenset(self.targets.get(label, str(label)) for label in labels)}
        if not self.targets:
            return {NOTHING}
        return {frozenset({target}) for target in self.targets.values()}  # it may be any of them

    def choices_on(self, paths: Iterable[Path]) -> set[Choice]:
        """Returns what a router may start, if it takes one of these paths."""
        choices: set[Choice] = set()
        for path in paths:
            if not path.raises:
                choices |= self.choices(path.result)
        return choices

    def gotos(self, result: Any) -> set[Choice]:
        """Returns the choices that a node's result may make. A `Jump` stands for a `Command`."""
        if isinstance(result, Jump):
            return self.choices(result.goto)
        if isinstance(result, dict | None):
            return {NOTHING}
        return self.choices(UNKNOWN)


@dataclass(frozen=True)
class Step:
    """A step is a node, or the graph's start, with the edges that leave it."""

    code: Code = field(default_factory=Code)
    edges: frozenset[str] = frozenset()
    """The nodes that always run next."""
    routers: tuple[Code, ...] = ()
    subgraphs: "tuple[Layout, ...]" = ()

    @cached_property
    def choices(self) -> set[Choice]:
        """Returns what it may start besides its `edges`, whatever the state."""
        routes = [router.choices_on(router.paths(PartlyKnown())) for router in self.routers]
        return combined([self._gotos(), *routes])

    def _gotos(self) -> set[Choice]:
        if not self.code.targets:
            return {NOTHING}
        gotos: set[Choice] = set()
        for path in self.code.paths(PartlyKnown()):
            if not path.raises:
                gotos |= self.code.gotos(path.result)
        return gotos

    @property
    def successors(self) -> frozenset[str]:
        """Returns every node that may run next."""
        return self.edges.union(*self.choices)


@dataclass(frozen=True)
class Layout:
    """A layout is a graph as its builder describes it."""

    steps: Mapping[str, Step]
    joins: tuple[tuple[frozenset[str], str], ...] = ()
    """Each edge that waits for several nodes, as those nodes and the node that it starts.

    That node is among the `edges` of each of the others too.
    """
    plain_keys: frozenset[str] = frozenset()
    """The keys of the state that hold just what a node wrote, with no reducer or validation."""

    def code_at(self, names: Sequence[str]) -> Code:
        """Returns a node's code. For a node in a subgraph, `names` is like `["outer", "inner"]`.

        The result has no source if the node is not found, or is inside a node with several
        subgraphs.
        """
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
        """Searches breadth first, and returns each node that it finds with its distance."""
        distances: dict[str, int] = {}
        waiting = deque((name, 0) for name in sorted(starts))
        while waiting:
            name, distance = waiting.popleft()
            if name in self.steps and name not in avoiding and name not in distances:
                distances[name] = distance
                waiting += [(later, distance + 1) for later in sorted(successors(name))]
        return distances


def combined(alternatives: Iterable[set[Choice]]) -> set[Choice]:
    """Returns every union of one choice from each set: `[{a, b}, {c}]` gives `{a | c, b | c}`."""
    return {frozenset().union(*picked) for picked in product(*alternatives)}
