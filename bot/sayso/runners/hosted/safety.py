"""Refuses graphs in which a verdict could miss its question, or let something else run.

There are three such shapes of graph, and each message below explains one. What can be seen in a
compiled graph is refused when it is loaded. `execution.py` refuses the rest when a run comes to it.
"""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.runnables.fallbacks import RunnableWithFallbacks
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from langgraph.types import PregelTask, interrupt

from sayso import ask
from sayso.errors import SaysoError

Graph = Pregel[Any, Any, Any, Any]

BREAKPOINT = (
    "It has a static breakpoint (interrupt_before or interrupt_after), which any resume passes, "
    "even a no. Call interrupt() or sayso.ask() in a node instead."
)
UNCHECKPOINTED = (
    "A subgraph compiled with checkpointer=False calls interrupt(). Its question gets a new id "
    "each time, so no verdict can reach it. Compile the subgraph without that argument."
)
SHARED_TOOL_NODE = (
    "A ToolNode paused with several tool calls, and whichever reaches interrupt() first would take "
    "the verdict. Use create_agent, or give each call a Send of its own."
)


class Unsafe(SaysoError):
    """The graph has one of the three shapes, so going on could run something without its yes."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.retryable = cause != BREAKPOINT  # a retry would step over the breakpoint


def refuse_unsafe_graph(root: Graph) -> None:
    """Raises Unsafe for a static breakpoint, or for a subgraph that asks but has no checkpoints."""
    for graph in [root, *_subgraphs(root, set())]:
        if graph.interrupt_before_nodes or graph.interrupt_after_nodes:
            raise Unsafe(BREAKPOINT)
        asks = any(part is interrupt or part is ask for part in _parts(graph))
        if graph is not root and graph.checkpointer is False and asks:
            raise Unsafe(UNCHECKPOINTED)


def tool_node_of(graph: Graph, task: PregelTask) -> ToolNode | None:
    """Returns the ToolNode that the task's node is, wraps or calls, if there is one."""
    if task.name not in graph.nodes:
        return None
    for part in _reachable(graph.nodes[task.name].bound):
        if isinstance(part, ToolNode):
            return part
    return None


def _subgraphs(graph: Graph, seen: set[int]) -> Iterator[Graph]:
    """Yields all subgraphs, including those without checkpoints, which `get_subgraphs` omits."""
    for part in _parts(graph):
        if isinstance(part, Pregel) and id(part) not in seen:
            seen.add(id(part))
            yield part
            yield from _subgraphs(part, seen)


def _parts(graph: Graph) -> list[Any]:
    """Returns the graph's nodes, and the objects that their functions refer to."""
    return [part for node in graph.nodes.values() for part in _reachable(node.bound)]


def _reachable(node: Any) -> Iterator[Any]:
    """Yields a node, and the globals and closure variables that its function uses.

    Each is yielded without the wrappers that `with_config`, `with_fallbacks` and the like add.
    """
    named = []
    for function in (getattr(node, "func", None), getattr(node, "afunc", None)):
        with suppress(TypeError, ValueError):  # not a plain function
            names = inspect.getclosurevars(inspect.unwrap(function))  # type: ignore[arg-type]
            named += [*names.nonlocals.values(), *names.globals.values()]
    for part in [node, *named]:
        while isinstance(part, RunnableBindingBase | RunnableWithFallbacks):
            part = part.bound if isinstance(part, RunnableBindingBase) else part.runnable
        yield part
