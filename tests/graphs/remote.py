"""The graphs that the Agent Server serves in the tests."""

import time
from datetime import UTC, datetime
from typing import Any, TypedDict

from effects import did, switch
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt


class State(TypedDict, total=False):
    messages: list
    payload: Any
    amount: int
    approved: bool
    outcome: str


class Context(TypedDict, total=False):
    """With a schema, the server gives a graph only those keys of a `context` that it names."""

    region: str


def ask(state, config):
    first = interrupt(state.get("payload", "First?"))
    if switch("broken"):
        raise ConnectionError("The bank is closed")
    second = interrupt("Second?") if switch("twice") else None
    did([first, second, config["configurable"].get("tenant")])
    return {"outcome": "Finished there."}


def prepare(state):
    return {}


graph = StateGraph(State, Context).add_sequence([prepare, ask]).add_edge(START, "prepare").compile()


def quote(state):
    if switch("removed"):
        return {"approved": True}
    while switch("slow_to_ask"):
        time.sleep(0.05)
    amount = (
        state.get("amount", 10) + 1000 * bool(switch("dearer")) + 1000 * bool(switch("dearest"))
    )
    action = {"name": "pay", "args": {"amount": amount}}
    asked = {"question": f"Pay {amount}?", "action": action, "asked_at": _now()}
    return {"approved": bool(interrupt(asked)), "amount": amount}


def pay(state):
    while switch("slow_to_pay"):
        time.sleep(0.05)
    if state["approved"]:
        did(state.get("amount", 10))
    return {"outcome": "Finished there."}


def confirm(state):
    if switch("confirm"):
        interrupt("Send a receipt?")


def act(state):
    if interrupt({"question": f"Run {state['payload']}?", "asked_at": _now()}):
        did(state["payload"])


def _now():
    return datetime.now(UTC).isoformat()


def _three_branches(state):
    return [Send("act", {"payload": name}) for name in "abc"]


priced = StateGraph(State).add_sequence([quote, pay, confirm]).add_edge(START, "quote").compile()
priced_inside = StateGraph(State).add_node("inner", priced).add_edge(START, "inner").compile()
stamped = StateGraph(State).add_node(act).add_conditional_edges(START, _three_branches).compile()
