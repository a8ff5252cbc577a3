"""The three-node graph that both bots run."""

import time
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    name: str
    seconds: float
    amount: int
    approved: bool
    outcome: str


def plan(state):
    return {"amount": 120}


def gate(state):
    action = {"name": "pay", "args": {"amount": state["amount"]}}
    return {
        "approved": bool(interrupt({"question": f"Pay <{state.get('name')}>?", "action": action}))
    }


def act(state):
    time.sleep(state.get("seconds", 0))
    return {"outcome": "Paid." if state["approved"] else "Declined."}


pay = StateGraph(State).add_sequence([plan, gate, act]).add_edge(START, "plan")
