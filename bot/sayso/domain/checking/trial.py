"""Tries an answer on a gate's source, and on that of the nodes that would run after it.

`interpreter.py` gives the paths through each node and router. The update that a path returns is
carried on in the state, so a later `if state["approved"]` is decided by the answer. The result is a
`Trial`: the events that happen on some path, and those that happen on all. Whatever cannot be
followed counts as acting, so a trial that shows no action can be trusted.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sayso.domain.checking.interpreter import Path
from sayso.domain.checking.layout import END, NOTHING, Choice, Code, Layout, combined
from sayso.domain.checking.values import Jump, PartlyKnown
from sayso.domain.reading.syntax import UNKNOWN

_MAX_VISITS = 200
_MAX_TRAIL = 100


@dataclass(frozen=True)
class Event:
    """Says that a node runs, that it branches on something unknown, may act or fails."""

    node: str
    kind: Literal["runs", "branches", "acts", "fails"] = "runs"
    cause: Hashable = None
    """What tells it from others of its kind in the node, such as the call that may act."""


@dataclass(frozen=True)
class Trial:
    """Holds what may follow an answer, and what follows on every path. The default is a cancel."""

    possible: frozenset[Event] = frozenset()
    certain: frozenset[Event] = frozenset()

    def may(self, kind: str) -> bool:
        return any(event.kind == kind for event in self.possible)


def try_answer(layout: Layout, gate: str, answer: Any, until: Collection[str] = ()) -> Trial:
    """Follows a run from the node `gate` until it ends, loops or comes to a node in `until`."""
    return _Run(layout, answer, frozenset(until)).visit(gate, PartlyKnown(), ())


class _Run:
    """Follows one answer through a graph."""

    def __init__(self, layout: Layout, answer: Any, until: frozenset[str]) -> None:
        self._layout = layout
        self._answer = answer
        self._until = until
        self._visits: dict[tuple[str, str], Trial] = {}

    def visit(self, name: str, state: PartlyKnown, trail: tuple[str, ...]) -> Trial:
        """Returns what follows from this node on. `trail` leads to it from the gate."""
        if name not in self._layout.steps:
            return _surely([] if name == END else [Event(name, "fails")])
        if name in trail or len(trail) > _MAX_TRAIL or (trail and name in self._until):
            return _surely([Event(name, "acts")])  # what is not followed may do anything
        if len(self._visits) > _MAX_VISITS:
            state = PartlyKnown()  # from here on, each node is visited once at most
        key = (name, repr(state))
        if key not in self._visits:
            self._visits[key] = _any_of(list(self._outcomes(name, state, trail)))
        return self._visits[key]

    def _outcomes(self, name: str, state: PartlyKnown, trail: tuple[str, ...]) -> Iterator[Trial]:
        """Yields a trial for each path through the node, and each choice that can follow it."""
        step = self._layout.steps[name]
        is_the_gate = not trail
        if is_the_gate:
            paths = [path for path in step.code.paths(state, self._answer) if path.asks] or [Path()]
        else:
            paths = step.code.paths(state)
        for path in paths:
            events = [Event(name), *_events(name, path)]
            if path.asks and not is_the_gate:
                events.append(Event(name, "acts"))
            if path.raises:
                yield _surely(events)
                continue
            if not _is_plain_result(path.result):
                events.append(Event(name, "acts"))

            next_state = self._updated(state, path.result)
            alternatives: list[set[Choice]] = [step.code.gotos(path.result)]
            for router in step.routers:
                router_paths = router.paths(next_state)
                events += _router_events(name, router, router_paths)
                alternatives.append(router.choices_on(router_paths) or {NOTHING})
            for choice in combined(alternatives):
                later = [
                    self.visit(node, next_state, (*trail, name)) for node in choice | step.edges
                ]
                yield _all_of([_surely(events), *later])

    def _updated(self, state: PartlyKnown, result: Any) -> PartlyKnown:
        """Returns what is known of the state once a node has returned `result`."""
        update = result.update if isinstance(result, Jump) else result
        if update is None:
            return state
        if not isinstance(update, dict):
            return PartlyKnown()
        merged = update if isinstance(update, PartlyKnown) else {**state, **update}
        return PartlyKnown({key: merged[key] for key in merged if key in self._layout.plain_keys})


def _is_plain_result(result: Any) -> bool:
    """Returns whether it is known where a node's result sends the run."""
    if isinstance(result, Jump):
        return isinstance(result.goto, str) or result.goto == ()
    return isinstance(result, dict | None)


def _events(name: str, path: Path) -> list[Event]:
    events = [Event(name, "acts", effect) for effect in path.effects]
    events.append(Event(name, "branches", path.assumptions))
    if path.raises:
        events.append(Event(name, "fails"))
    return events


def _router_events(name: str, router: Code, paths: list[Path]) -> list[Event]:
    events = [event for path in paths for event in _events(name, path)]
    if not router.targets or any(path.result is UNKNOWN for path in paths):
        events.append(Event(name, "acts"))  # it may choose a node that it does not name
    return events


def _surely(events: Iterable[Event]) -> Trial:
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
