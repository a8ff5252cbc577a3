"""Works out, without running anything, what a graph may do once a gate gets a given answer.

The result is called a trial. `sayso check` compares the trials of a yes and a no, to learn which
nodes the gate guards (`bypasses.py`) and whether a no could safely be sent (`advice.py`).

To "act" is to do anything that is not known to be harmless, such as calling `refund()`. Whatever
cannot be followed counts as acting too, so a trial in which nothing acts can be trusted.

A path is one way through the branches of a single node or router, as `interpreter.py` finds it. The
update that a path returns is carried on in the graph's state, so the answer decides a later
`if state["approved"]`.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sayso.domain.checking.interpreter import Path
from sayso.domain.checking.layout import END, NOTHING, Choice, Code, Layout, combined
from sayso.domain.checking.values import Jump, PartlyKnown
from sayso.domain.reading.syntax import UNKNOWN

_MAX_VISITS = 200
"""How many pairs of a node and a state are tried before the state is ignored, to bound the work."""
_MAX_DEPTH = 100
"""How many nodes in a row are followed, which bounds the recursion."""


@dataclass(frozen=True)
class Event:
    """Says that a node runs, that it branches on something unknown, may act or fails."""

    node: str
    kind: Literal["runs", "branches", "acts", "fails"] = "runs"
    cause: Hashable = None
    """What tells apart the events of one kind in a node, such as the call that may act."""


@dataclass(frozen=True)
class Trial:
    """Holds the events that follow an answer. An empty trial stands for a cancelled run."""

    possible: frozenset[Event] = frozenset()
    """The events that happen on at least one way through the graph."""
    certain: frozenset[Event] = frozenset()
    """The events that happen on every way. It errs towards too many: see `_router_events`."""

    def may(self, kind: str) -> bool:
        return any(event.kind == kind for event in self.possible)


def try_answer(layout: Layout, gate: str, answer: Any, until: Collection[str] = ()) -> Trial:
    """Returns what may follow when the `interrupt()` in the node `gate` returns `answer`.

    The run is followed until it ends, loops or comes to a node in `until`. In the last two cases
    the node that it comes to counts as acting, because what happens from there on is not examined.
    """
    return _Run(layout, answer, frozenset(until)).visit(gate, PartlyKnown(), ())


class _Run:
    """Follows one answer through a graph."""

    def __init__(self, layout: Layout, answer: Any, until: frozenset[str]) -> None:
        self._layout = layout
        self._answer = answer
        self._until = until
        self._visits: dict[tuple[str, str], Trial] = {}

    def visit(self, name: str, state: PartlyKnown, nodes_before: tuple[str, ...]) -> Trial:
        """Returns what follows from the node `name` on.

        `state` holds those keys of the graph's state whose values are known. `nodes_before` are
        the nodes that led here, starting with the gate, and is empty for the gate itself.
        """
        if name not in self._layout.steps:
            return _surely([] if name == END else [Event(name, "fails")])
        has_looped = name in nodes_before
        is_too_deep = len(nodes_before) > _MAX_DEPTH
        is_a_stopping_point = bool(nodes_before) and name in self._until
        if has_looped or is_too_deep or is_a_stopping_point:
            return _surely([Event(name, "acts")])  # what is not followed may do anything
        if len(self._visits) > _MAX_VISITS:
            state = PartlyKnown()  # from here on, each node is visited once at most
        key = (name, repr(state))
        if key not in self._visits:
            self._visits[key] = _any_of(list(self._outcomes(name, state, nodes_before)))
        return self._visits[key]

    def _outcomes(
        self, name: str, state: PartlyKnown, nodes_before: tuple[str, ...]
    ) -> Iterator[Trial]:
        """Yields a trial for each path through the node, and each choice that can follow it.

        A `Choice` is a set of nodes that start together, and `NOTHING` is the empty one. At least
        one trial is yielded, since every function has a path and every path raises or has a choice.
        """
        step = self._layout.steps[name]
        is_the_gate = not nodes_before
        if is_the_gate:
            # Only a path that asks can have got the answer. If none is found, the code was not
            # understood, and `Path()` stands for a path that may do anything.
            asking = [path for path in step.code.paths(state, self._answer) if path.asks]
            paths = asking or [Path()]
        else:
            paths = step.code.paths(state)
        for path in paths:
            events = [Event(name), *_events(name, path)]
            if path.asks and not is_the_gate:
                # The run would go on to post another card, whose answer is not known.
                events.append(Event(name, "acts"))
            if path.raises:
                yield _surely(events)
                continue
            if not _has_known_destination(path.result):
                # The run may go to a node that is not examined here.
                events.append(Event(name, "acts"))

            next_state = self._updated(state, path.result)
            alternatives: list[set[Choice]] = [step.code.gotos(path.result)]
            for router in step.routers:
                router_paths = router.paths(next_state)
                events += _router_events(name, router, router_paths)
                alternatives.append(router.choices_on(router_paths) or {NOTHING})
            # The node's `goto` and each router make one choice each, and all of those nodes start.
            for choice in combined(alternatives):
                later = [
                    self.visit(node, next_state, (*nodes_before, name))
                    for node in choice | step.edges
                ]
                yield _all_of([_surely(events), *later])

    def _updated(self, state: PartlyKnown, result: Any) -> PartlyKnown:
        """Returns what is known of the state once a node has returned `result`.

        A `Jump` stands for LangGraph's `Command`. Only the layout's `plain_keys` are kept, because
        a reducer or pydantic may change what is written to any other key.
        """
        update = result.update if isinstance(result, Jump) else result
        if update is None:
            return state
        if not isinstance(update, dict):
            return PartlyKnown()
        # A partly known update may overwrite any key, so none of the old values can be relied on.
        merged = update if isinstance(update, PartlyKnown) else {**state, **update}
        return PartlyKnown({key: merged[key] for key in merged if key in self._layout.plain_keys})


def _has_known_destination(result: Any) -> bool:
    """Returns whether it is known where a node's result sends the run."""
    if isinstance(result, Jump):
        return isinstance(result.goto, str) or result.goto == ()
    return isinstance(result, dict | None)


def _events(name: str, path: Path) -> list[Event]:
    """Returns what happens on one path through the node `name`, or through one of its routers."""
    events = [Event(name, "acts", effect) for effect in path.effects]
    events.append(Event(name, "branches", path.assumptions))
    if path.raises:
        events.append(Event(name, "fails"))
    return events


def _router_events(name: str, router: Code, paths: list[Path]) -> list[Event]:
    """Returns the events of all the router's paths together, as events of its node `name`.

    The caller counts them all as certain, although the router takes only one of the paths.
    """
    events = [event for path in paths for event in _events(name, path)]
    if not router.targets or any(path.result is UNKNOWN for path in paths):
        events.append(Event(name, "acts"))  # it may choose a node that it does not name
    return events


def _surely(events: Iterable[Event]) -> Trial:
    """Returns a trial in which all of these events happen."""
    certain = frozenset(events)
    return Trial(certain, certain)


def _all_of(trials: list[Trial]) -> Trial:
    """Joins trials that all happen, such as those of parallel nodes."""
    possible = frozenset(event for trial in trials for event in trial.possible)
    certain = frozenset(event for trial in trials for event in trial.certain)
    return Trial(possible, certain)


def _any_of(trials: list[Trial]) -> Trial:
    """Joins trials of which just one happens."""
    possible = _all_of(trials).possible
    return Trial(possible, possible.intersection(*(trial.certain for trial in trials)))
