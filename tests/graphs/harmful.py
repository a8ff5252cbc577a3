"""Graphs that harm the process that they run in."""

import asyncio
import os
import time
from typing import TypedDict

from effects import did, mark, switch
from langgraph.config import get_config
from langgraph.errors import GraphDrained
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


async def act_and_stop(state):
    did("paid")
    if state["harm"] == "drain":
        raise GraphDrained
    for task in asyncio.all_tasks() - {asyncio.current_task()}:
        task.cancel()
    await asyncio.sleep(1)


def act_and_delegate(state):
    did("paid")
    two_steps.invoke(state)


def act_and_start_a_thread(state, runtime):
    did("paid")
    own = {"configurable": {"thread_id": f"{get_config()['configurable']['thread_id']}-helper"}}
    two_steps.invoke(state, own, control=runtime.control)


def wrap(state):
    gated.invoke(state)


def ask_another(state):
    interrupt("And this?")


def act_and_request_drain(state, runtime):
    did("paid")
    runtime.control.request_drain()


def first(state):
    did("first")
    time.sleep(state["seconds"])


def second(state):
    did("second")


async def block_often(state):
    mark("blocking")
    for _ in range(60):
        time.sleep(0.3)  # noqa: ASYNC251
        await asyncio.sleep(0)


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
stopping = StateGraph(State).add_sequence([ask, act_and_stop]).add_edge(START, "ask")
two_steps = StateGraph(State).add_sequence([first, second]).add_edge(START, "first").compile()
delegating = StateGraph(State).add_sequence([ask, act_and_delegate]).add_edge(START, "ask")
nested = StateGraph(State).add_sequence([ask, ("inner", two_steps)]).add_edge(START, "ask")
gated = StateGraph(State).add_sequence([ask, first, second]).add_edge(START, "ask").compile()
wrapper = StateGraph(State).add_node(wrap).add_edge(START, "wrap")
own_thread = StateGraph(State).add_sequence([ask, act_and_start_a_thread]).add_edge(START, "ask")
beside_a_gate = StateGraph(State).add_node("inner", gated).add_node(ask_another)
beside_a_gate.add_edge(START, "inner").add_edge(START, "ask_another")
delegating_beside_a_gate = StateGraph(State).add_sequence([ask, act_and_delegate])
delegating_beside_a_gate.add_node(ask_another).add_edge(START, "ask").add_edge("ask", "ask_another")
cycle = StateGraph(State).add_node("act", act_and_request_drain).add_edge(START, "act")
cycle = cycle.add_edge("act", "act").compile().with_config(recursion_limit=5)
paging = StateGraph(State).add_node(block_often).add_edge(START, "block_often")
blocking = StateGraph(State).add_node(block).add_edge(START, "block")
slow = StateGraph(State).add_node(work).add_edge(START, "work")
wide = StateGraph(State).add_node(branch).add_conditional_edges(START, spread)
