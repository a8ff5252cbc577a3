"""Finds the edges that reach a gated node without passing its gate.

A node is gated if a yes can lead to it and a no need not. The nodes that lead up to the gate are
not gated, so a loop back to an agent is no bypass.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sayso.domain.checking.layout import START, Choice, Layout
from sayso.domain.checking.trial import Event, Trial, try_answer
from sayso.domain.reading.syntax import UNKNOWN

CANCELS: Any = object()
"""Stands for a no that is not sent, because it cancels the run."""


@dataclass(frozen=True)
class Bypass:
    """The edge from `source` reaches `target` round the gate in the node `gate`."""

    gate: str
    source: str
    target: str
    is_chosen: bool = False
    """Whether a router takes this way in place of the gate, which is taken to be meant."""


def bypasses(layout: Layout, gate: str, yes: Any, no: Any, gates: Collection[str]) -> list[Bypass]:
    """Returns the ways round one gate. `gates` are all the nodes of the graph that can ask."""
    search = _Search(layout, gate, gates)
    approved = try_answer(layout, gate, yes, search.earlier)
    if no is not CANCELS:
        refused = try_answer(layout, gate, no, search.earlier)
    elif len(layout.steps[gate].choices) > 1:
        # Its author wrote a branch for a no, and what all branches share was not meant to be gated.
        refused = try_answer(layout, gate, UNKNOWN, search.earlier)
    else:
        refused = Trial()
    only_on_yes = _outline(approved.possible) - _outline(refused.certain)
    gated = {node for node, _ in only_on_yes} & (layout.steps.keys() - {*search.earlier, *gates})
    found = [*search.edges_into(gated, cancels=no is CANCELS), *search.edges_from_the_gate()]
    return list(dict.fromkeys(found))


def _outline(events: frozenset[Event]) -> set[tuple[str, str]]:
    return {(event.node, event.kind) for event in events if event.kind in ("runs", "acts")}


class _Search:
    """Searches a graph for the ways round one gate."""

    def __init__(self, layout: Layout, gate: str, gates: Collection[str]) -> None:
        self._layout = layout
        self._gate = gate
        self._distances = layout.reached([START])
        reachable = layout.reached([START], avoiding=[gate])
        self._unavoidable = {START} | {
            name
            for name in reachable
            if gate in self._distances and gate not in layout.reached([START], avoiding=[name])
        }
        self.earlier = self._unavoidable | {name for name in reachable if self._leads_on([name])}
        # Whatever lies beyond another gate has been asked about.
        self._barriers = {gate, *gates} - self.earlier

    def edges_into(self, gated: set[str], *, cancels: bool) -> Iterator[Bypass]:
        steps = self._layout.steps
        unasked = self._layout.reached([START], avoiding={*self._barriers, *gated})
        has_branches = len(steps[self._gate].choices) > 1
        for source in unasked:
            for target in sorted(steps[source].successors & gated):
                if self._waits_for_the_gate(source, target, unasked):
                    continue
                is_branch = has_branches and target in steps[self._gate].successors
                is_chosen = not self._is_unmeant(source, target, gated, is_branch=is_branch)
                # LangGraph starts no later step while a gate waits, and a cancel ends them all.
                is_later = unasked[source] >= self._distances.get(self._gate, len(steps))
                if is_branch or not (cancels and is_later):
                    yield Bypass(self._gate, source, target, is_chosen)

    def edges_from_the_gate(self) -> Iterator[Bypass]:
        """Yields the plain edges that undo the gate's choice, since LangGraph takes both."""
        steps = self._layout.steps
        step = steps[self._gate]
        outside = self.earlier | self._barriers
        reaches = [set(self._layout.reached(choice, outside)) for choice in step.choices]
        optional = {name for reach in reaches for name in reach}
        optional = {name for name in optional if not all(name in reach for reach in reaches)}
        if not step.routers and frozenset() in step.choices and len(step.choices) > 1:
            optional |= step.edges - outside  # a `goto` on some paths, meant to replace the edge
        always = self._layout.search(step.edges, lambda name: steps[name].edges, outside | optional)
        for source in [self._gate, *always]:
            for target in sorted(steps[source].edges & optional & steps.keys()):
                yield Bypass(self._gate, source, target)

    def _leads_on(self, names: Collection[str]) -> bool:
        """Returns whether the nodes can lead to the gate without going round a loop."""
        return self._gate in self._layout.reached(names, avoiding=self._unavoidable)

    def _waits_for_the_gate(self, source: str, target: str, unasked: Collection[str]) -> bool:
        return any(
            source in starts and end == target and not starts.issubset(unasked)
            for starts, end in self._layout.joins
        )

    def _is_unmeant(self, source: str, target: str, gated: set[str], *, is_branch: bool) -> bool:
        """Returns whether a run can take the edge with no router choosing to skip the gate."""

        def unmeant_successors(name: str) -> frozenset[str]:
            step = self._layout.steps[name]
            ways = [step.edges | choice for choice in step.choices]
            unmeant = [way for way in ways if not self._is_instead(way, ways, target, is_branch)]
            return step.edges.union(*unmeant)

        reached = self._layout.search([START], unmeant_successors, {*self._barriers, *gated})
        return source in reached and target in unmeant_successors(source)

    def _is_instead(self, way: Choice, ways: list[Choice], target: str, is_branch: bool) -> bool:
        """Returns whether a router takes `way` in place of one that leads to the gate."""
        if self._leads_on(way):
            return False
        if is_branch and target not in way:
            # A router that names neither the gate nor its action may be about something else.
            return any(self._gate in other for other in ways)
        return any(self._leads_on(other) or other & self._unavoidable for other in ways)
