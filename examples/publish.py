"""A pipeline with two gates. Rejecting the draft with a note sends it back to be revised.

sayso dev --graph examples/publish.py:graph
"""

from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command

import sayso


class State(TypedDict, total=False):
    topic: str
    notes: list[str]
    draft: str
    outcome: str


def write(state: State) -> State:
    """A model would go here. It has its own node because a gate's node runs more than once."""
    changes = "".join(f" (Revised: {note})" for note in state.get("notes", []))
    return {"draft": f"We are pleased to announce {state['topic']}.{changes}"}


def review(state: State) -> Command[Literal["write", "publish", "__end__"]]:
    verdict = sayso.ask(
        f"Is this draft on {state['topic']} good enough?",
        context={"Draft": state["draft"]},
        alternatives=["Reject with a note to have it revised", "Reject with no note to drop it"],
    )
    if verdict:
        return Command(goto="publish")
    if verdict.approver and verdict.note:  # an expiry has a note too, but no approver
        return Command(goto="write", update={"notes": [*state.get("notes", []), verdict.note]})
    return Command(goto=END, update={"outcome": "Dropped."})


def publish(state: State) -> State:
    verdict = sayso.ask(
        "Publish it?",
        rationale="A post cannot be recalled from feeds.",
        action={
            "name": "publish",
            "args": {"where": "blog", "text": state["draft"]},
            "schema": {"properties": {"where": {"enum": ["blog", "newsletter"]}}},
        },
        decisions=["approve", "edit", "reject"],
    )
    if not verdict:
        return {"outcome": "Kept as a draft."}
    # A real call would take verdict.gate_id as its idempotency key.
    return {"outcome": f"Published to the {verdict.args['where']}: {verdict.args['text']}"}


graph = StateGraph(State).add_node(write).add_node(review).add_node(publish)
graph.add_edge(START, "write").add_edge("write", "review")

SAYSO_SAMPLES = {"dark-mode": {"topic": "dark mode"}}
