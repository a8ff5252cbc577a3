"""Graphs whose gates rules decide."""

from typing import Any, TypedDict

from effects import did
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso import ask


class State(TypedDict, total=False):
    action: str
    args: dict[str, Any]
    times: int
    fails: bool
    asked: int


def call(state):
    verdict = ask("Go on?", action={"name": state["action"], "args": state.get("args", {})})
    did({"approved": bool(verdict), "rule": verdict.rule, "note": verdict.note})
    return {"asked": state.get("asked", 0) + 1}


def finish(state):
    if state.get("fails"):
        raise ConnectionError("The bank is closed")


def again_or_finish(state):
    return "call" if state["asked"] < state.get("times", 1) else "finish"


calls = (
    StateGraph(State)
    .add_node(call)
    .add_node(finish)
    .add_edge(START, "call")
    .add_conditional_edges("call", again_or_finish)
)


def choose(state):
    did(interrupt({"question": "Where to?", "options": ["dev", "prod"]}))


chooses = StateGraph(State).add_node(choose).add_edge(START, "choose")
