"""A service that keeps its graph and its checkpoints, and uses Sayso only to ask.

Start `sayso dev`, paste the export line that it prints, and run:

    pip install ./client langgraph langgraph-checkpoint-sqlite
    python examples/own_checkpointer.py 4421 120

Kill it while it waits, and run it again: it waits for the same card.
"""

import sys
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso_client import Client, Spent, Stopped


class State(TypedDict, total=False):
    order: str
    amount: int
    outcome: str


def refund(state: State) -> State:
    # A no never resumes this call, because nothing tells Sayso that the code would hear one.
    verdict = interrupt(
        {
            "question": f"Refund order {state['order']}?",
            "action": {"name": "refund", "args": {"amount": state["amount"]}},
            "decisions": ["approve", "edit", "reject"],
        }
    )
    # A real call would take verdict["gate_id"] as its idempotency key.
    return {"outcome": f"Refunded {verdict['args']['amount']} on order {state['order']}."}


def handle(order: str, amount: int) -> str:
    with SqliteSaver.from_conn_string("refunds.db") as checkpointer:
        graph = StateGraph(State).add_node(refund).add_edge(START, "refund").compile(checkpointer)
        config = {"configurable": {"thread_id": f"order-{order}"}}
        try:
            state = Client().run_graph(
                graph, {"order": order, "amount": amount}, config, turn="refund"
            )
        except Stopped as stopped:
            return f"Nothing was refunded: the request was {stopped.verdict.status}."
        except Spent as spent:  # under an at_most_once rule, after a crash
            return str(spent)
        return state["outcome"]


if __name__ == "__main__":
    print(handle(sys.argv[1], int(sys.argv[2])))
