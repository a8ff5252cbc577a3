"""Builds the LangGraph configs of a run, from the config that it was started with."""

from typing import Any

from langchain_core.runnables import RunnableConfig

from sayso.domain.run import Run, Start
from sayso.runners.hosted import workarounds
from sayso.runners.hosted.safety import Graph

MAX_STEPS = 1000


def factory_config(run: Run, start: Start) -> Any:
    """Returns what a graph's factory is given. It has the run's context under `configurable`."""
    config = start.config or {}
    configurable = (start.context or {}) | config.get("configurable", {})
    return config | {"configurable": configurable | {"thread_id": run.thread_id}}


def invoke_config(graph: Graph, run: Run, start: Start, step: str) -> RunnableConfig:
    """Returns the config for one call of the graph. `step` is "start", "replay" or "resume"."""
    callers_config = start.config or {}
    graphs_config = graph.config or {}
    configurable = callers_config.get("configurable", {}) | {"thread_id": run.thread_id}
    labels = {"sayso_graph": run.graph, "sayso_turn": run.turn, "sayso_step": step}
    return {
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
