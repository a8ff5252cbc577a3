"""Builds the `RunnableConfig`s that Sayso passes to LangGraph for a hosted run.

They are made from the run's `Start`, which holds the input, the context and the config that the
caller gave for the current turn.
"""

from typing import Any

from langchain_core.runnables import RunnableConfig

from sayso.domain.run import Run, Start
from sayso.runners.hosted import workarounds
from sayso.runners.hosted.safety import Graph

MAX_STEPS = 1000
"""The most steps in one call of a graph, which ends an endless loop. A graph may set fewer."""


def factory_config(run: Run, start: Start) -> Any:
    """Returns the config for a factory: a function that makes the graph, given a run's config.

    A factory is given nothing else, so the run's context is put under `configurable`.
    """
    config = start.config or {}
    configurable = (start.context or {}) | config.get("configurable", {})
    return config | {"configurable": configurable | {"thread_id": run.thread_id}}


def invoke_config(graph: Graph, run: Run, start: Start, step: str) -> RunnableConfig:
    """Returns the config for one call of the graph. `step` is "start", "replay" or "resume"."""
    callers_config = start.config or {}
    graphs_config = graph.config or {}
    configurable = callers_config.get("configurable", {}) | {"thread_id": run.thread_id}
    # LangGraph copies these into each checkpoint's metadata. `execution.py` reads `sayso_turn`
    # there, to learn whether this turn has started.
    labels = {"sayso_graph": run.graph, "sayso_turn": run.turn, "sayso_step": step}
    return {
        # Caching is off, since a cached node would give one run's yes to another run.
        "configurable": configurable | workarounds.NO_CACHE,
        "metadata": callers_config.get("metadata", {}) | labels,
        "tags": callers_config.get("tags", []),
        "run_name": callers_config.get("run_name") or graphs_config.get("run_name") or run.graph,
        "recursion_limit": min(MAX_STEPS, graphs_config.get("recursion_limit", MAX_STEPS)),
    }


def checkpoint_config(run: Run, checkpoint_id: str | None) -> RunnableConfig:
    """Returns the config that names one checkpoint of the outermost graph."""
    return {
        "configurable": {
            "thread_id": run.thread_id,
            "checkpoint_ns": "",
            "checkpoint_id": checkpoint_id,
        }
    }
