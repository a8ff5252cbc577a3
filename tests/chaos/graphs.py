"""The graphs that the servers host. Each asks whether to pay its items, and pays on a yes."""

import asyncio
import json
import os
import time
from pathlib import Path
from typing import Any, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt

from tests.chaos import sabotage
from tests.chaos.journal import WORK_SECONDS, inside, note, this_thread
from tests.chaos.script import KILLED_ITSELF, SHAPES

# Only servers import this module, so the process that checks them is never patched.
if safeguard := os.environ.get("CHAOS_WITHOUT"):
    sabotage.remove(safeguard)


class State(TypedDict, total=False):
    amounts: dict[str, int]
    verdict: Any


def ask(state, item):
    action = {"name": "pay", "args": {"item": item, "amount": state["amounts"][item]}}
    decisions = ["approve", "edit", "reject"]
    verdict = interrupt({"question": f"Pay {item}?", "action": action, "decisions": decisions})
    note("heard", item=item, approved=bool(verdict), gate=verdict["gate_id"])
    return verdict


def act(item, verdict):
    if verdict:
        note("paid", item=item, amount=verdict["args"]["amount"], gate=verdict["gate_id"])
        time.sleep(WORK_SECONDS)


def chain(*nodes):
    return StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__).compile()


@inside("ask_a")
def ask_a(state):
    return {"verdict": ask(state, "a")}


@inside("pay_a")
def pay_a(state):
    act("a", state["verdict"])


@inside("settle_b")
def settle_b(state):
    act("b", ask(state, "b"))


@inside("both")
def both(state):
    first, second = ask(state, "a"), ask(state, "b")
    act("a", first)
    act("b", second)


@inside("stumble")
def stumble(state):
    """Fails between two questions, where a verdict that is sent again would answer the second."""
    first, failed = ask(state, "a"), Path(f"failed-{this_thread()}")
    if not failed.exists():
        failed.touch()
        raise RuntimeError("The bank is closed")
    second = ask(state, "b")
    act("a", first)
    act("b", second)


@inside("pay_and_harm")
def pay_and_harm(state):
    """Does harm after it has acted. It stops only when the test's reviewers press Retry."""
    act("a", state["verdict"])
    number = number_among_its_shape()
    if not state["verdict"] or Path(f"retried-{this_thread()}").exists():
        return
    if number < int(os.environ["CHAOS_KILLERS"]):
        note("exit")
        os._exit(KILLED_ITSELF)
    raise (Unprintable, KeyboardInterrupt, BaseException)[number % 3]


async def pay_slowly(state):
    """One in four goes on working after it has acted, and one in twelve blocks its event loop."""
    with inside("pay_slowly"):
        act("a", state["verdict"])
        if number_among_its_shape() % 4 == 0:
            await asyncio.sleep(4)
        elif number_among_its_shape() % 12 == 1:
            time.sleep(2)  # noqa: ASYNC251


def number_among_its_shape():
    return int(this_thread().rpartition("-")[2]) // len(SHAPES)


class Unprintable(Exception):
    def __str__(self):
        raise ValueError("No words")


def branch(state):
    with inside(f"branch_{state['item']}"):
        act(state["item"], ask(state, state["item"]))


def spread(state):
    return [Send("branch", {**state, "item": item}) for item in state["amounts"]]


linear, quorum = chain(ask_a, pay_a), chain(ask_a, pay_a)
routine = chain(ask_a, pay_a)
harmful = chain(ask_a, pay_and_harm)
slow = chain(ask_a, pay_slowly)
two_gates = chain(ask_a, settle_b, pay_a)
one_node = chain(both)
flaky = chain(stumble)
subgraph = StateGraph(State).add_node("inner", one_node).add_edge(START, "inner").compile()
fan_out = StateGraph(State).add_node(branch).add_conditional_edges(START, spread).compile()


@task
def pay_task(verdict):
    with inside("pay_task"):
        act("a", verdict)


@entrypoint()
def functional(given):
    pay_task(ask(given, "a")).result()
    return "Settled."


class Scripted(BaseChatModel):
    """Calls `pay` for each amount in the user's message."""

    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        if isinstance(messages[-1], ToolMessage):
            reply = AIMessage("Settled.")
        else:
            calls = [
                {"name": "pay", "args": {"item": item, "amount": amount}, "id": f"call_{item}"}
                for item, amount in json.loads(messages[-1].text).items()
            ]
            reply = AIMessage("I will pay these.", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def pay(item: str, amount: int) -> str:
    """Pay for an item."""
    with inside(f"tool_{item}"):
        act(item, {"args": {"amount": amount}, "gate_id": None})  # a tool is not told its gate
    return "Paid."


def agent(mode):
    gated = {"pay": {"allowed_decisions": ["approve", "edit", "reject"]}}
    middleware = HumanInTheLoopMiddleware(gated, interrupt_mode=mode)
    return create_agent(Scripted(), [pay], middleware=[middleware])


batched, per_call = agent("batched"), agent("per_call")
