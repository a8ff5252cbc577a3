"""The graphs that the Agent Server serves in the tests."""

from typing import Any, TypedDict

from effects import did, switch
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    messages: list
    payload: Any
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
