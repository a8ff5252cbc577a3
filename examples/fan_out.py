"""One card for each stale bucket, decided in any order, and one report at the end.

sayso dev --graph examples/fan_out.py:graph
"""

import operator
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Send

import sayso


class State(TypedDict, total=False):
    buckets: list[str]
    results: Annotated[list[str], operator.add]
    outcome: str


def clean_up(bucket: str) -> State:
    verdict = sayso.ask(
        f"Delete the bucket {bucket}?",
        rationale="Nothing has read it for a year.",
        action={"name": "delete_bucket", "args": {"bucket": bucket}},
    )
    return {"results": [f"{bucket}: {'deleted' if verdict else 'kept'}"]}


def report(state: State) -> State:
    return {"outcome": "\n".join(sorted(state["results"]))}


graph = StateGraph(State).add_node(clean_up).add_node(report).add_edge("clean_up", "report")
graph.add_conditional_edges(START, lambda state: [Send("clean_up", b) for b in state["buckets"]])

SAYSO_SAMPLES = {"spring-clean": {"buckets": ["logs-2019", "old-avatars", "tmp-export"]}}
