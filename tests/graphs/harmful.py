"""Graphs that harm the process that they run in."""

import asyncio
import os
import time
from typing import TypedDict

from effects import did, mark, switch
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt


class State(TypedDict, total=False):
    harm: str
    seconds: float
    branches: int


class Unprintable(Exception):
    def __str__(self):
        raise ValueError("No words")


def ask(state):
    if not interrupt({"action": state.get("harm", "none")}):
        raise RuntimeError("Refused")


def act(state):
    did("paid")
    time.sleep(state.get("seconds", 0))
    harm = None if switch("mended") else state.get("harm")
    if harm in ("exit", "once"):
        os._exit(13)
    if error := {"str": Unprintable, "base": BaseException, "ctrl-c": KeyboardInterrupt}.get(harm):
        raise error


async def block(state):
    mark("blocking")
    time.sleep(state["seconds"])  # noqa: ASYNC251


def work(state):
    time.sleep(state["seconds"])


async def branch(state):
    did("asked")
    if interrupt(f"Pay {state['number']}?"):
        if state["number"] == 0 and switch("broken"):
            raise RuntimeError("The bank is closed")
        did(state["number"])
        await asyncio.sleep(0.2)


def spread(state):
    return [Send("branch", {"number": number}) for number in range(state["branches"])]


harmful = StateGraph(State).add_sequence([ask, act]).add_edge(START, "ask")
blocking = StateGraph(State).add_node(block).add_edge(START, "block")
slow = StateGraph(State).add_node(work).add_edge(START, "work")
wide = StateGraph(State).add_node(branch).add_conditional_edges(START, spread)
