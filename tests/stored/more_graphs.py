"""Graphs whose payloads have keys beside their arguments, for an earlier release to pause."""

from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    outcome: str


def ask(state):
    answers = [
        interrupt({"action": "edit", "args": {"file": name}, "branch": "main"}) for name in "abc"
    ]
    return {"outcome": f"Edited {sum(1 for answer in answers if answer)} files."}


def book(state):
    if interrupt({"question": "Book it?", "fare": 40})["approved"]:
        return {"outcome": "Booked."}


edits = StateGraph(State).add_node(ask).add_edge(START, "ask")
fare = StateGraph(State).add_node(book).add_edge(START, "book")
