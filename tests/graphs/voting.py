"""A graph that asks in batches, and that a test can hold up just before it takes its verdicts."""

import time
from typing import TypedDict

from effects import did, mark, switch
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict):
    batches: list


def ask_first_batch(state):
    calls, *later = state["batches"]
    while switch("hold"):
        mark("held")
        time.sleep(0.02)
    requests = [{"name": name, "args": {"amount": amount}} for name, amount in calls]
    answer = interrupt({"action_requests": requests, "review_configs": configs(calls)})
    for (_, amount), decision in zip(calls, answer["decisions"], strict=True):
        if decision["type"] == "approve":
            did(amount)
    return {"batches": later}


def configs(calls):
    names = sorted({name for name, _ in calls})
    return [{"action_name": name, "allowed_decisions": ["approve", "reject"]} for name in names]


batches = (
    StateGraph(State)
    .add_node("ask", ask_first_batch)
    .add_edge(START, "ask")
    .add_conditional_edges("ask", lambda state: "ask" if state["batches"] else [])
)
