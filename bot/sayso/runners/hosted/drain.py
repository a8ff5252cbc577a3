"""Stops a graph between two steps, at a place from which it goes on without repeating any."""

from collections.abc import Callable
from typing import Any

from langgraph.pregel import Pregel
from langgraph.runtime import RunControl

from sayso.runners.hosted import workarounds


class Drain(RunControl):
    """Lets a subgraph that a node calls finish, since stopping it would run that node again."""

    def __init__(
        self, graph: Any, should_stop: Callable[[], bool], must_stop: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._graph, self._should_stop, self._must_stop = graph, should_stop, must_stop
        self._stopped_at: set[tuple[str, ...]] = set()

    @property
    def drain_requested(self) -> bool:
        is_wanted = self._should_stop() or super().drain_requested
        namespace = workarounds.between_steps_of.get()
        if not is_wanted or namespace is None:  # a node may ask too
            return is_wanted
        if stops := self._must_stop() or _is_made_of_subgraphs(self._graph, namespace):
            self._stopped_at.add(namespace)
        return stops

    @property
    def was_clean(self) -> bool:
        """Returns whether this stopped the graph, and did so inside no node's own code."""
        places = [_is_made_of_subgraphs(self._graph, each) for each in self._stopped_at]
        return bool(places) and all(places)


def _is_made_of_subgraphs(graph: Any, namespace: tuple[str, ...]) -> bool:
    """Returns whether each node on the way to the namespace is itself a graph."""
    for part in namespace:
        node = graph.nodes.get(part.partition(":")[0])
        if not isinstance(graph := node and node.bound, Pregel):
            return False
    return True
