"""Stops a graph between two steps, at a place from which it goes on without repeating an action."""

from collections.abc import Callable, Mapping
from typing import Any

from langgraph.pregel import Pregel
from langgraph.runtime import RunControl

from sayso.runners.hosted import workarounds
from sayso.runners.hosted.workarounds import Place, Raised


class Drain(RunControl):
    """Lets a subgraph that a node calls finish, since stopping it would run that node again.

    A graph's own `request_drain()` is ignored, because its run would go straight on.
    """

    def __init__(
        self,
        graph: Any,
        raised: Mapping[str, Raised],
        should_stop: Callable[[], bool],
        must_stop: Callable[[], bool],
    ) -> None:
        super().__init__()
        self._graph, self._raised = graph, raised
        self._should_stop, self._must_stop = should_stop, must_stop
        self.stopped_at: list[Place] = []

    @property
    def drain_requested(self) -> bool:
        if not self._should_stop():
            return False
        place = workarounds.deciding.get()  # None if it is a node that asks, and not a graph
        return place is None or self._must_stop() or self._is_safe(place)

    @property
    def was_clean(self) -> bool:
        """Returns whether this stopped the graph, and did so only where that is safe."""
        return bool(self.stopped_at) and all(map(self._is_safe, self.stopped_at))

    def _is_safe(self, place: Place) -> bool:
        return self._is_reached_through_graphs(place) or self._has_a_gate(place.namespace)

    def _is_reached_through_graphs(self, place: Place) -> bool:
        """Returns whether each node on the way to the place is itself a graph."""
        graph = self._graph
        for part in place.namespace:
            node = graph.nodes.get(part.partition(":")[0])
            if not isinstance(graph := node and node.bound, Pregel):
                return False
        return graph.nodes is place.nodes  # a graph on a thread of its own has no namespace either

    def _has_a_gate(self, namespace: tuple[str, ...]) -> bool:
        """The code that leads to a gate runs again at each resume, so it is safe to repeat."""
        asked_in = (each.namespace[:-1] for each in list(self._raised.values()))
        return bool(namespace) and any(each[: len(namespace)] == namespace for each in asked_in)
