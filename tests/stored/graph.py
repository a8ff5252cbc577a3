"""The graph whose paused runs the dumps hold. Renaming anything here would strand them."""

from pathlib import Path
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    amount: int
    first: Any
    outcome: str


def ask(state):
    action = {"name": "pay", "args": {"amount": state["amount"]}}
    return {"first": interrupt({"question": f"Pay {state['amount']}?", "action": action})}


def confirm(state):
    if not state["first"]:  # so that a dump holds a no
        interrupt("Tell the customer?")


def act(state):
    if Path("broken").exists():
        raise RuntimeError("The bank is closed")
    return {"outcome": f"Paid {state['amount']}." if state["first"] else "Declined."}


pay = StateGraph(State).add_sequence([ask, confirm, act]).add_edge(START, "ask")
