"""Stops a graph between two steps, at a place from which it goes on without repeating an action.

LangGraph calls such a stop a drain: before each step, a graph or a subgraph asks its `RunControl`
whether to stop. That is safe in the outermost graph, and in a subgraph that is itself a node. It is
not safe in a subgraph that a node's own code calls:

    def node(state):
        send_email()            # this would run again when the run goes on
        subgraph.invoke(state)  # if the subgraph were stopped between its steps

So such a subgraph is left to finish, unless it has a gate, or the run must stop at once.

Sayso drains a graph when it has to interrupt a run, as at shutdown. A `Place` is a graph or a
subgraph between two steps. Its namespace lists the nodes that it is inside, each as "name:task id".
"""

from collections.abc import Callable, Mapping
from typing import Any

from langgraph.pregel import Pregel
from langgraph.runtime import RunControl

from sayso.runners.hosted import workarounds
from sayso.runners.hosted.workarounds import Place, Raised


class Drain(RunControl):
    """Tells a graph and each of its subgraphs whether to stop before the next step.

    Once `should_stop` returns True, they stop where that is safe. Once `must_stop` does too, they
    stop anywhere. `raised` has each `interrupt()` that has been called so far, by id.

    A graph's own `request_drain()` is ignored, because Sayso would only continue the run at once.
    """

    def __init__(
        self,
        graph: Any,
        raised: Mapping[str, Raised],
        should_stop: Callable[[], bool],
        must_stop: Callable[[], bool],
    ) -> None:
        super().__init__()
        self._graph = graph
        self._raised = raised
        self._should_stop = should_stop
        self._must_stop = must_stop
        self.stopped_at: list[Place] = []
        """The places that have stopped. `workarounds.record_drains` fills this list."""

    @property
    def drain_requested(self) -> bool:
        if not self._should_stop():
            return False
        # It is None when a node's own code reads this property, and not a graph between steps.
        place = workarounds.deciding.get()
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
            node_name, _, _ = part.partition(":")
            node = graph.nodes.get(node_name)
            if node is None or not isinstance(node.bound, Pregel):
                return False
            graph = node.bound
        # An empty namespace does not prove that this is the outermost graph. A separate graph that
        # a node runs, with a `thread_id` of its own, has an empty one too.
        return graph.nodes is place.nodes

    def _has_a_gate(self, namespace: tuple[str, ...]) -> bool:
        """Returns whether this subgraph, or one inside it, has asked in this attempt.

        The code that leads to a gate runs again at each resume, so it is safe to repeat.
        """
        if not namespace:
            return False
        for raised in list(self._raised.values()):  # a copy, since other Python threads add to it
            asking_graph = raised.namespace[:-1]  # the last part is the node that asked
            if asking_graph[: len(namespace)] == namespace:
                return True
        return False
