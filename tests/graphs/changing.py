"""Graphs whose payload is not the same each time that their node runs."""

import itertools
import uuid
from datetime import UTC, datetime
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from tests.graphs.effects import did, switch

FARES = itertools.count(40, 25)


class State(TypedDict, total=False):
    outcome: str


def books_a_fare(state):
    fare = int(switch("fixed") or next(FARES))
    if interrupt({"question": "Book the train?", "fare": fare}):
        did(f"booked at {fare}")


def stamps_its_request(state):
    payload = {
        "action": "send_email",
        "args": {"to": "kim@example.com"},
        "body": "Your parcel has left.",
        "request_id": str(uuid.uuid4()),
        "asked_at": datetime.now(UTC),
        "rationale": f"Draft {next(FARES)}",
        "context": {"Queue length": next(FARES)},
    }
    if interrupt(payload):
        did("sent")


def alone(node):
    return StateGraph(State).add_node(node).add_edge(START, node.__name__).compile()


fare = alone(books_a_fare)
stamped = alone(stamps_its_request)
