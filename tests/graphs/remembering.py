"""A graph whose action uses the store, and takes long enough for many to overlap."""

import time
from typing import TypedDict

from effects import did
from langgraph.config import get_config, get_store
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    seconds: float


def ask(state):
    if not interrupt("Pay?"):
        raise RuntimeError("Refused")


def act(state):
    thread_id = get_config()["configurable"]["thread_id"]
    get_store().put(("payments",), thread_id, {"status": "paid"})
    time.sleep(state.get("seconds", 0))
    did(get_store().get(("payments",), thread_id).value["status"])


remembering = StateGraph(State).add_sequence([ask, act]).add_edge(START, "ask")
