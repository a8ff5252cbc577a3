"""The agent that every way in runs: it asks before each payment on a list, and then makes it.

A job's folder is the world outside. A test changes it with files, and reads what was paid there.
"""

import json
import time
from pathlib import Path
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    folder: str
    action: str
    amounts: list[Any]
    args: dict[str, Any]
    answered: int
    outcome: str


def question(state):
    """Returns the payload for the next payment, at the price that holds now."""
    folder, number = Path(state["folder"]), state.get("answered", 0)
    amount = state["amounts"][number]
    if (folder / "dearer").exists():
        amount += 1000
    if (folder / "ever_dearer").exists():
        amount += _note(folder / "quotes", amount)
    return {
        "question": f"Make payment {number + 1} of {folder.name}?",
        "action": {"name": state["action"], "args": {"amount": amount, **state["args"]}},
        "decisions": ["approve", "edit", "reject"],
    }


def pay(state, asked, verdict):
    """Pays the price that it has just worked out, unless a reviewer has edited it."""
    folder = Path(state["folder"])
    args = verdict["args"] if verdict["decision"] == "edit" else asked["action"]["args"]
    (folder / "given").write_text(json.dumps({"args": args, "note": verdict.get("note")}))
    _note(folder / "begun", args["amount"])
    while (folder / "slow").exists():
        time.sleep(0.02)
    if (folder / "broken").exists():
        raise ConnectionError("The bank is closed")
    _note(folder / "paid", args["amount"])


def _note(file, amount):
    """Adds a line to a file, and returns how many it has."""
    with file.open("a") as lines:
        print(amount, file=lines)
    return len(file.read_text().splitlines())


def careful_step(state):
    asked = question(state)
    verdict = interrupt(asked)
    if verdict:
        pay(state, asked, verdict)
        return {"answered": state.get("answered", 0) + 1, "outcome": "Paid."}
    return {"answered": state.get("answered", 0) + 1, "outcome": "Not paid."}


def careless_step(state):
    """Pays on any answer, so it must never be sent a no."""
    asked = question(state)
    interrupt(asked)
    pay(state, asked, {"decision": "approve"})
    return {"answered": state.get("answered", 0) + 1, "outcome": "Paid."}


def _next_step(state):
    return "step" if state["answered"] < len(state["amounts"]) else END


def build(step, checkpointer=None):
    builder = StateGraph(State).add_node("step", step).add_edge(START, "step")
    return builder.add_conditional_edges("step", _next_step).compile(checkpointer=checkpointer)


careful = build(careful_step)
careless = build(careless_step)
