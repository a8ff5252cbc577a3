"""Graphs that were not written for Sayso, and read an answer in ways of their own."""

import operator
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

from agents import Scripted, refund
from effects import did, switch
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.config import get_store
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel


class State(TypedDict, total=False):
    payload: Any
    reply: Any
    draft: str
    outcome: str
    age: int
    names: Annotated[list[str], operator.add]


def chain(*nodes, **options):
    builder = StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__)
    return builder.compile(**options)


def act(state):
    did("acted")


def pause(state):
    did("asked")
    interrupt("Go on?")


def look_for_reject(state):
    if interrupt("Wipe it?") != "reject":
        act(state)


def store_reply(state):
    return {"reply": interrupt("Merge it?")}


ignoring = chain(pause, act)
literal = chain(look_for_reject)
routed = StateGraph(State).add_node(store_reply).add_node(act).add_edge(START, "store_reply")
routed.add_conditional_edges("store_reply", lambda state: END if state["reply"] == "no" else "act")


def decide(state) -> Command[Literal["act", "hold"]]:
    return Command(goto="act" if interrupt({"question": "Transfer?", "details": "$5"}) else "hold")


def hold(state):
    did("held")


branching = (
    StateGraph(State).add_node(decide).add_node(act).add_node(hold).add_edge(START, "decide")
)


def review(state):
    return {"draft": interrupt({"instruction": "Correct the text", "content": state["draft"]})}


def publish(state):
    did(state["draft"])


reviewing = chain(review, publish)


def ask_age(state):
    prompt = "How old are you?"
    while True:
        age = interrupt(prompt)
        if isinstance(age, int) and age > 0:
            return did(age)
        prompt = f"{age} is no age. How old are you?"


validating = chain(ask_age)


def first_name(state):
    return {"names": [interrupt("First name?")]}


def last_name(state):
    return {"names": [f"Ms {interrupt('Last name?')}"]}


parallel = StateGraph(State).add_node(first_name).add_node(last_name)
parallel.add_edge(START, "first_name").add_edge(START, "last_name")


def pick(state):
    did(f"In {interrupt({'question': 'Where?', 'options': state['payload']})}")


choosing = chain(pick)


class Launch(BaseModel):
    approved: bool
    budget: int = 5000


def with_schema(state):
    schemas = {
        "size": Literal["S", "L"],
        "step": Literal["ship", "wait", "reject"],
        "launch": Launch,
    }
    did(str(interrupt("Which?", response_schema=schemas[state["payload"]])))


schemas = chain(with_schema)


@tool
def mail(to: str) -> str:
    """Ask in the tool's own words."""
    reply = interrupt({"action": "mail", "to": to, "message": "Send this mail?"})
    if reply.get("action") == "approve":
        did(reply.get("to", to))
    return "Done"


@tool
def book(city: str) -> str:
    """Ask as the MCP adapter does."""
    seats = {"type": "object", "properties": {"seats": {"type": "integer", "default": 2}}}
    requests = [
        {"key": "a", "mode": "form", "message": "How many?", "requested_schema": seats},
        {"key": "b", "mode": "url", "message": "Sign in", "url": "https://air.example/in"},
    ]
    did(interrupt({"type": "mcp_elicitation", "tool_name": "book", "requests": requests}))
    return "Booked"


tooled = create_agent(Scripted(), [mail, book])

exec("def sourceless(state):\n    did(bool(interrupt('Unreadable?')))")
unreadable = chain(globals()["sourceless"])
configured = chain(pause, look_for_reject, store_reply, act)


def remember(state, config):
    if interrupt("Remember?"):
        store, tenant = get_store(), config["configurable"]["tenant"]
        store.put((tenant,), config["configurable"]["thread_id"], {})
        labels = [config["metadata"][key] for key in ("team", "sayso_graph")]
        did([len(store.search((tenant,))), "billing" in config["tags"], *labels])


remembering = chain(remember)


class Reversed:
    def encrypt(self, plaintext):
        return "reversed", plaintext[::-1]

    def decrypt(self, name, ciphertext):
        return ciphertext[::-1]


class Pickled:
    def dumps_typed(self, value):
        return "pickled", pickle.dumps(value)[::-1]

    def loads_typed(self, data):
        return pickle.loads(data[1][::-1])


def diagnose(state):
    return {"draft": "confidential-" + "diagnosis"}


def share(state):
    if interrupt("Share?") and interrupt("Really?"):
        did(len(state["draft"]))
        return {"reply": state["draft"]}


def encrypted(config):
    """While its file `late` exists, it is stored as any other graph is."""
    serializers = {"cipher": EncryptedSerializer(Reversed()), "pickle": Pickled()}
    kind = config["configurable"]["serializer"]
    late = Path(f"late-{config['configurable']['thread_id']}").exists()
    return chain(
        diagnose, share, checkpointer=InMemorySaver(serde=None if late else serializers[kind])
    )


def swallow(state):
    with suppress(Exception):
        interrupt("Drop it?")


swallowing = chain(swallow, act)


def may_ask(state):
    return {"reply": bool(switch("relaxed")) or interrupt("Pay?")}


def act_on_yes(state):
    if state["reply"]:
        act(state)


vanishing = chain(may_ask, act_on_yes)
vanishing_inside = StateGraph(State).add_node("inner", vanishing).add_edge(START, "inner")


def agent(mode="batched", model=Scripted, **options):
    def when(request):
        return request.tool_call["args"]["order"] != switch("relaxed")

    gated = {"refund": {"allowed_decisions": ["approve", "reject"], "when": when}}
    middleware = HumanInTheLoopMiddleware(gated, interrupt_mode=mode)
    return create_agent(model(), [refund.model_copy(update=options)], middleware=[middleware])


class Twins(Scripted):
    def _generate(self, *arguments, **options):
        result = super()._generate(*arguments, **options)
        for call in result.generations[0].message.tool_calls:
            call["id"] = "same"
        return result


flipping, twins, direct = agent(), agent(model=Twins), agent(return_direct=True)


class Reported(MessagesState):
    outcome: str
    structured_response: Any
    payload: Any


def announce(state):
    return {"outcome": "About to pay.", "messages": [AIMessage("I am about to pay.")]}


def pay_quietly(state):
    if interrupt("Pay?"):
        return state["payload"]


quiet = StateGraph(Reported).add_sequence([announce, pay_quietly]).add_edge(START, "announce")
quiet_inside = StateGraph(Reported).add_node("inner", quiet.compile()).add_edge(START, "inner")
