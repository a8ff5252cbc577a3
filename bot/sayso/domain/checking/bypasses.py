"""Finds the edges that reach a gated node without passing its gate.

A node is gated if a yes can lead to it and a no need not. Here `refund` is gated, and the edge from
`lookup` to `refund` is a bypass:

    START -> lookup -> review -> refund
               |                   ^
               +-------------------+

The gated nodes are found by trying a yes and a no on the source (see `trial.py`). The nodes that
lead up to the gate are not gated, so a loop back to an agent is no bypass.

A second kind of bypass starts at the gate: its node chooses whether to go to `refund`, but an
unconditional edge leads there as well. `sayso check` reports both kinds.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sayso.domain.checking.layout import NOTHING, START, Choice, Layout
from sayso.domain.checking.trial import Event, Trial, try_answer
from sayso.domain.reading.syntax import UNKNOWN

CANCELS: Any = object()
"""Stands for a no that is not sent, because it cancels the run."""


@dataclass(frozen=True)
class Bypass:
    """A bypass is an edge from the node `source` to `target`, which avoids the node `gate`."""

    gate: str
    source: str
    target: str
    is_chosen: bool = False
    """Whether a router picks this way instead of the gate, which its author is taken to intend."""


def bypasses(layout: Layout, gate: str, yes: Any, no: Any, gates: Collection[str]) -> list[Bypass]:
    """Returns the ways round the gate in the node `gate`.

    `yes` and `no` are what the gate's code is sent. Either may be UNKNOWN, and `no` may be CANCELS.
    `gates` are all the nodes of the graph that can ask.
    """
    search = _Search(layout, gate, gates)
    approved = try_answer(layout, gate, yes, search.earlier)
    refused = _try_no(layout, gate, no, search.earlier)

    # What may happen after a yes, less what is sure to happen after a no.
    only_on_yes = _runs_and_acts(approved.possible) - _runs_and_acts(refused.certain)
    may_be_gated = layout.steps.keys() - {*search.earlier, *gates}
    gated = {node for node, _ in only_on_yes} & may_be_gated
    edges = [*search.edges_into(gated, cancels=no is CANCELS), *search.edges_from_the_gate()]
    return list(dict.fromkeys(edges))


def _try_no(layout: Layout, gate: str, no: Any, until: Collection[str]) -> Trial:
    """Returns what follows a no, which is what the gate was not meant to hold back."""
    if no is not CANCELS:
        return try_answer(layout, gate, no, until)
    if len(layout.steps[gate].choices) > 1:
        # Its author wrote a branch for a no, and what all branches share was not meant to be gated.
        return try_answer(layout, gate, UNKNOWN, until)
    return Trial()  # nothing runs after a cancel


def _runs_and_acts(events: frozenset[Event]) -> set[tuple[str, str]]:
    """Returns which nodes run, and which act: do something that is not known to be harmless."""
    return {(event.node, event.kind) for event in events if event.kind in ("runs", "acts")}


class _Search:
    """Searches a graph for the ways round one gate.

    `layout.steps` has a `Step` for each node, by name. A step's `edges` are always taken. Each of
    its `choices` is a set of further nodes that its `goto` and its routers may start together, and
    `NOTHING` is the empty set. Its `successors` are all of those nodes.

    `layout.reached(starts, avoiding)` maps each node that a run can get to, without entering the
    avoided ones, to its distance in edges. `layout.search` does the same along chosen edges only.
    """

    def __init__(self, layout: Layout, gate: str, gates: Collection[str]) -> None:
        self._layout = layout
        self._gate = gate
        # The fewest edges from START to each node.
        self._distances = layout.reached([START])
        reachable = layout.reached([START], avoiding=[gate])
        self._unavoidable = {START} | {name for name in reachable if self._is_unavoidable(name)}
        """The nodes that every run passes on its way to the gate."""
        leading_on = {name for name in reachable if self._leads_to_the_gate([name])}
        self.earlier = self._unavoidable | leading_on
        """The nodes that lead up to the gate."""
        # A search stops at these gates, since a run gets past one only by asking a person. It goes
        # on through a gate that leads up to this one, as a yes there is not a yes here.
        self._barriers = {gate, *gates} - self.earlier

    def edges_into(self, gated: set[str], *, cancels: bool) -> Iterator[Bypass]:
        """Yields the edges into gated nodes from nodes that a run can reach with no gate asked.

        `cancels` is whether a no cancels the run.
        """
        steps = self._layout.steps
        # The nodes that a run can reach with nobody asked, each with its distance from START.
        unasked = self._layout.reached([START], avoiding={*self._barriers, *gated})
        has_branches = len(steps[self._gate].choices) > 1
        # A gate that cannot be reached counts as further away than any node.
        gate_distance = self._distances.get(self._gate, len(steps))
        for source in unasked:
            for target in sorted(steps[source].successors & gated):
                if self._waits_for_the_gate(source, target, unasked):
                    continue
                # Whether the target is one of the gate's own branches.
                is_branch = has_branches and target in steps[self._gate].successors
                # LangGraph runs nodes in rounds, and starts no later round while a gate waits. So
                # if the source is no nearer to START than the gate, the target waits too, and a
                # cancel stops it. An edge into one of the gate's own branches is reported anyway.
                is_stopped_by_cancel = cancels and unasked[source] >= gate_distance
                if is_stopped_by_cancel and not is_branch:
                    continue
                is_accidental = self._is_accidental(source, target, gated, is_branch=is_branch)
                yield Bypass(self._gate, source, target, is_chosen=not is_accidental)

    def edges_from_the_gate(self) -> Iterator[Bypass]:
        """Yields the unconditional edges into nodes that the gate means to start only sometimes.

        LangGraph takes both a node's choice and its unconditional edges, so such a node runs
        whatever the answer.
        """
        steps = self._layout.steps
        step = steps[self._gate]
        outside = self.earlier | self._barriers  # where the part that this gate controls ends
        reached_by_choice = [set(self._layout.reached(choice, outside)) for choice in step.choices]
        optional = _in_some_but_not_all(reached_by_choice)
        # A node that returns a `goto` on only some of its paths probably expects the `goto` to
        # replace its unconditional edges. So their targets were meant to be optional too.
        has_occasional_goto = not step.routers and NOTHING in step.choices and len(step.choices) > 1
        if has_occasional_goto:
            optional |= step.edges - outside
        # The nodes that unconditional edges alone lead to from the gate, short of an optional one.
        always = self._layout.search(step.edges, lambda name: steps[name].edges, outside | optional)
        for source in [self._gate, *always]:
            # `steps` has no entry for END, which is thus never a target.
            for target in sorted(steps[source].edges & optional & steps.keys()):
                yield Bypass(self._gate, source, target)

    def _is_unavoidable(self, name: str) -> bool:
        """Returns whether the gate can be reached, but only through this node."""
        if self._gate not in self._distances:
            return False
        return self._gate not in self._layout.reached([START], avoiding=[name])

    def _leads_to_the_gate(self, names: Collection[str]) -> bool:
        """Returns whether any of the nodes leads to the gate without passing an unavoidable node.

        A run has passed those once already, so a way through one is a loop back. An unavoidable
        node itself gives False.
        """
        return self._gate in self._layout.reached(names, avoiding=self._unavoidable)

    def _waits_for_the_gate(self, source: str, target: str, unasked: Collection[str]) -> bool:
        """Returns whether the edge is part of a join that also waits for a node behind a gate.

        A join, `add_edge([a, b], c)`, starts its end only once all its starts have run.
        """
        return any(
            source in starts and end == target and not starts.issubset(unasked)
            for starts, end in self._layout.joins
        )

    def _is_accidental(self, source: str, target: str, gated: set[str], *, is_branch: bool) -> bool:
        """Returns whether a run can take the edge with no router choosing to skip the gate.

        A router that sends small refunds straight to `refund`, and large ones to the gate, skips
        the gate on purpose. So this searches from START again, without such choices.
        """

        def accidental_successors(name: str) -> frozenset[str]:
            step = self._layout.steps[name]
            ways = [step.edges | choice for choice in step.choices]
            accidental = [
                way
                for way in ways
                if not self._skips_the_gate_by_choice(way, ways, target, is_branch=is_branch)
            ]
            return step.edges.union(*accidental)

        reached = self._layout.search([START], accidental_successors, {*self._barriers, *gated})
        return source in reached and target in accidental_successors(source)

    def _skips_the_gate_by_choice(
        self, way: Choice, ways: list[Choice], target: str, *, is_branch: bool
    ) -> bool:
        """Returns whether a router takes `way` in place of a way that leads to the gate.

        `ways` are all the sets of nodes that can follow the router's node, and `way` is one of
        them. `is_branch` is whether the gate has several branches, of which `target` is one.
        """
        if self._leads_to_the_gate(way):
            return False
        if is_branch and target not in way:
            # This way starts neither the gate nor the target, so the router may be about something
            # else. It counts as skipping the gate only if another way starts the gate directly.
            return any(self._gate in other for other in ways)
        # A way into an unavoidable node heads for the gate too, which `_leads_to_the_gate` omits.
        return any(self._leads_to_the_gate(other) or other & self._unavoidable for other in ways)


def _in_some_but_not_all(sets: list[set[str]]) -> set[str]:
    if not sets:
        return set()
    return set.union(*sets) - set.intersection(*sets)
