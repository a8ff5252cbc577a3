"""A graph that stays on its Agent Server. In this folder, in two terminals:

    langgraph dev --no-browser
    sayso dev

Press New input and enter {"invoice": "A-17", "amount": 480}, or start a run on the server itself.
"""

from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    invoice: str
    amount: int
    outcome: str


def credit(state: State) -> State:
    action = {"name": "credit", "args": {"invoice": state["invoice"], "amount": state["amount"]}}
    # Sayso cannot read this code, so the schema is what tells it that a no will be heard.
    if not interrupt({"question": "Credit this invoice?", "action": action}, response_schema=bool):
        return {"outcome": "Nothing was credited."}
    return {"outcome": f"Credited {state['amount']} on {state['invoice']}."}


graph = StateGraph(State).add_node(credit).add_edge(START, "credit").compile()
