"""Hand-written graphs, in the ways that people write them."""

import asyncio
import operator
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict

from effects import did, mark, switch
from langgraph.cache.memory import InMemoryCache
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore
from langgraph.types import CachePolicy, Send, interrupt
from pydantic import BaseModel, field_validator

import sayso


class State(TypedDict, total=False):
    payload: Any
    amount: Any
    seconds: float
    items: list[str]
    verdict: Any
    outcome: str
    log: Annotated[list, operator.add]


def chain(*nodes, **options):
    builder = StateGraph(State, **options).add_sequence(nodes)
    return builder.add_edge(START, nodes[0].__name__)


def gate(state):
    amount = state.get("amount", 120)
    payload = {
        "question": f"Pay {amount}?",
        "action": {"name": "pay", "args": {"amount": amount}},
        "decisions": ["approve", "edit", "reject", "respond"],
    }
    return {"verdict": interrupt(state.get("payload", payload))}


def act(state):
    if switch("broken"):
        raise RuntimeError(switch("broken"))
    mark("acting")
    time.sleep(state.get("seconds", 0))
    if not state["verdict"]:
        return {"outcome": f"Declined: {state['verdict'].get('note')}"}
    did({"paid": state["verdict"]["args"].get("amount")})
    return {"outcome": "Paid."}


pay = chain(gate, act).compile()


def keep(state):
    mark("yes" if state["verdict"] else "no")
    did(state["verdict"])


echo = chain(gate, keep)  # left uncompiled


def first(state):
    return {"verdict": interrupt("First?")}


def second(state):
    if interrupt("Second?"):
        did("second")


def act_on_first(state):
    did("first approved" if state["verdict"] else "first declined")


two_gates = chain(first, second, act_on_first).compile()


def ask_each(state):
    did([bool(interrupt({"action": name})) for name in state["items"]])


steps = chain(ask_each)


def asks_and_fails(state):
    if interrupt("Second?"):
        raise RuntimeError("No answer from the bank")


def third(state):
    if interrupt("Third?"):
        did("third")


in_turn = chain(first, asks_and_fails).add_node(third).add_edge("first", "third")


def both(state):
    one, two = interrupt("First?"), interrupt("Second?")
    did([bool(one), bool(two)])


one_node = chain(both).compile()
nested = StateGraph(State).add_node("inner", one_node).add_edge(START, "inner").compile()


def ask_item(state):
    if sayso.ask(f"Ship {state['payload']}?"):
        did(state["payload"])
    return {"log": [state["payload"]]}


fan_out = (
    StateGraph(State)
    .add_node(ask_item)
    .add_conditional_edges(START, lambda s: [Send("ask_item", {"payload": i}) for i in s["items"]])
    .compile()
)


def again(state):
    interrupt("Once more?")


for_ever = chain(again).add_edge("again", "again").compile()


def spin(state):
    return {}


endless = chain(spin).add_edge("spin", "spin").compile()


async def wait(state):
    await asyncio.sleep(state.get("seconds", 0))
    return {"outcome": "Waited."}


async def hog(state):
    time.sleep(state["seconds"])  # noqa: ASYNC251


ungated = chain(wait).compile()
blocking = chain(hog).compile()


def explode(state):
    if state.get("payload") == "exit":
        sys.exit(3)
    if not switch("mended"):
        raise ValueError(state.get("payload", "No such order"))


raises = chain(explode).compile()


def gate_and_act(state):
    verdict = sayso.ask("First?")
    if switch("broken"):
        raise RuntimeError("after the verdict")
    did([verdict.approved, sayso.ask("Second?").approved])


raises_in_gate = chain(gate_and_act).compile()


def priced(state):
    if switch("unguarded"):
        return did("paid unasked")
    price = switch("price", "10")
    asked = {"question": f"Pay {price}?", "at": time.time()}
    return did(f"paid {price}") if interrupt(asked) else None


moving = chain(priced).compile()


def odd(state):
    args = {"amount": Decimal("120.00"), "at": datetime(2026, 1, 2, tzinfo=UTC), "code": "0042"}
    args |= {"api_key": "hunter2-secret", "extra": {"password": "hunter3-secret", "n": 1}}
    verdict = sayso.ask(
        "Odd values?",
        context={"set": {1}, "bytes": b"\xff", "nan": float("nan"), "nul": "a\x00b"},
        action={"name": "odd", "args": args},
        decisions=["approve", "edit", "reject"],
    )
    did(verdict.args)


odd_values = chain(odd).compile()


class Approval(BaseModel):
    approved: bool
    comment: str


class Shipping(BaseModel):
    carrier: Literal["dhl", "ups"]
    days: int = 3

    @field_validator("days")
    @classmethod
    def _not_unlucky(cls, days):
        assert days != 13
        return days


class Ranked(BaseModel):
    approved: bool
    priority: Literal["low", "high"]


def typed_gate(state):
    schema = {"bool": bool, "approval": Approval, "shipping": Shipping, "ranked": Ranked}[
        state["payload"]
    ]
    answer = interrupt("Typed?", response_schema=schema)
    did(answer.model_dump() if isinstance(answer, BaseModel) else answer)


typed = chain(typed_gate).compile()


@task
def charge(amount):
    did({"charged": amount})


@entrypoint()
def functional(given):
    if not interrupt(f"Charge {given['amount']}?"):
        return "Not charged."
    charge(given["amount"]).result()
    return "Charged."


@dataclass
class Context:
    tenant: str


def remember(state, runtime: Runtime[Context]):
    interrupt("Remember?")
    did([runtime.context.tenant, runtime.store.get(("notes",), "greeting").value])


store = InMemoryStore()
store.put(("notes",), "greeting", {"text": "hello"})
with_store = chain(remember, context_schema=Context).compile(store=store)


def call_hidden(state):
    options = {"checkpointer": False} if state["payload"] == "uncheckpointed" else {}
    options |= {"interrupt_before": ["act"]} if state["payload"] == "breakpoint" else {}
    nodes = (spin, act) if state["payload"] == "breakpoint" else (first,)
    chain(*nodes).compile(**options).invoke({"verdict": {"args": {}}})


hidden_subgraph = chain(call_hidden).compile()


stateless = chain(spin).compile(checkpointer=False)
helped = StateGraph(State).add_node("helper", stateless).add_node(first)
helped.add_edge(START, "helper").add_edge("helper", "first")


def turn(state):
    return {"outcome": state["payload"]} if state["payload"] else {"amount": 7}


turns = chain(turn).add_edge("turn", END).compile()

cached = StateGraph(State).add_node(gate, cache_policy=CachePolicy()).add_node(act)
cached = cached.add_edge(START, "gate").add_edge("gate", "act").compile(cache=InMemoryCache())
cached_inside = StateGraph(State).add_node("inner", cached).add_edge(START, "inner")


def send(state):
    if interrupt("Send?"):
        return {"messages": [{"role": "assistant", "content": "Sent."}]}


class Chat(TypedDict):
    messages: Annotated[list, operator.add]


chat = StateGraph(Chat).add_node(send).add_edge(START, "send")
