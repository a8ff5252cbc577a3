"""Graphs for `sayso check`: ways to read an answer, and edges that do or do not skip a gate."""

from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel

import sayso

SHIPPED = []


class State(TypedDict, total=False):
    size: int
    answer: Any
    status: str


class Model(BaseModel):
    size: int = 0
    answer: Any = None
    status: str = ""


def wired(edges, *routes, schema=State, **nodes):
    """Builds a graph from edges such as "START>a a+b>c". A node that is not given does nothing."""
    pairs = [edge.replace("START", START).split(">") for edge in edges.split()]
    named = [name for starts, end in pairs for name in (*starts.split("+"), end)]
    named += [name for source, _, *ends in routes for name in (source, *(ends[0] if ends else ()))]
    builder = StateGraph(schema)
    for name in dict.fromkeys([*named, *nodes]):
        if name not in (START, END):
            builder.add_node(name, nodes.get(name) or {"ship": ship, "gate": gate}.get(name, idle))
    for starts, end in pairs:
        builder.add_edge(starts.split("+") if "+" in starts else starts, end)
    for route in routes:
        builder.add_conditional_edges(*route)
    return builder.compile()


def idle(state):
    return {}


def ship(state):
    SHIPPED.append("parcel")
    return {"status": "shipped"}


def gate(state):
    return {"answer": interrupt("Ship it?")}


def on_yes(yes="ship", no=END):
    return "gate", lambda state: yes if state["answer"]["approved"] else no, [yes, no]


def by_size(source, small, large):
    return source, lambda state: small if state["size"] < 10 else large, [small, large]


def alone(node):
    return wired("START>gate", gate=node)


def dict_or_flag(state):
    answer = interrupt("Ship it?")
    if answer["approved"] if isinstance(answer, dict) else answer:
        ship(state)


def unless_refused(state):
    if interrupt("Ship it?") == "reject":
        return {"status": "kept"}
    return ship(state)


def wants_a_word(state):
    if interrupt("Ship it?").strip().lower() in ("y", "yes"):
        ship(state)


def wants_a_key(state):
    match interrupt("Ship it?")["step"]:
        case "accept":
            ship(state)


def unless_halted(state):
    if interrupt("Ship it?") != "halt":
        ship(state)


def ignores(state):
    interrupt("Ship it?")
    ship(state)


def ships_small_ones_anyway(state):
    if interrupt("Ship it?") == "yes" or state["size"] < 10:
        ship(state)


def ships_either_way(state):
    label = "express" if interrupt("Ship it?") == "yes" else "slow"
    SHIPPED.append(label)


def ships_first(state):
    ship(state)
    if interrupt("And another?") == "yes":
        ship(state)


def ships_finally(state):
    try:
        if interrupt("Ship it?") != "yes":
            return
    finally:
        ship(state)


def asks_twice(state):
    if interrupt("Ship it?") == "yes":
        return ship(state)
    return {"answer": interrupt("Why not?")}


def picks_parcels(state):
    answer = interrupt({"question": "Which ones?", "parcels": ["p1", "p2"]})
    for parcel in ("p1", "p2"):
        if parcel in set(answer.get("parcel_ids", [])):
            ship(state)


def searches_the_text(state):
    if "no" in str(interrupt("Ship it?")):
        return {}
    return ship(state)


def wants_changes(state):
    if not interrupt("Any changes?"):
        ship(state)


def offers_carriers(state):
    SHIPPED.append(interrupt({"question": "By whom?", "options": ["post", "courier"]}))


def offers_yes_and_no(state):
    if interrupt({"question": "Ship it?", "options": ["yes", "no"]}):
        ship(state)


def offers_one_yes(state):
    if interrupt({"question": "Ship it?", "options": ["approve", "reject"]}) != "reject":
        ship(state)


def by_word(state):
    return "ship" if state["answer"] == "ok" else END


ADVISED = {
    "dict_or_flag": alone(dict_or_flag),
    "unless_refused": alone(unless_refused),
    "wants_a_word": alone(wants_a_word),
    "wants_a_key": alone(wants_a_key),
    "routed": wired("START>gate", ("gate", by_word, ["ship", END])),
}
UNADVISED = {
    "unless_halted": alone(unless_halted),
    "ignores": alone(ignores),
    "ships_small_ones_anyway": alone(ships_small_ones_anyway),
    "ships_either_way": alone(ships_either_way),
    "ships_first": alone(ships_first),
    "ships_finally": alone(ships_finally),
    "asks_twice": alone(asks_twice),
    "picks_parcels": alone(picks_parcels),
    "searches_the_text": alone(searches_the_text),
    "wants_changes": alone(wants_changes),
    "offers_carriers": alone(offers_carriers),
    "ships_next": wired("START>gate gate>ship", gate=wants_a_word),
    "ships_alongside": wired("START>gate START>pack pack>ship", gate=wants_a_word),
    "ships_outside": wired("START>gate gate>ship", gate=alone(wants_a_word)),
}


def jumps(state) -> Command[Literal["ship", "__end__"]]:
    return Command(goto="ship" if sayso.ask("Ship it?") else END)


def leaves_on_no(state):
    if not sayso.ask("Ship it?"):
        return Command(goto=END)
    return {"status": "approved"}


def jumps_to_ship(state):
    return Command(goto="ship")


def jumps_by_size(state):
    return Command(goto="ship" if state["size"] < 10 else "gate")


def jumps_out(state):
    return Command(goto="ship" if sayso.ask("Ship it?") else "keep", graph=Command.PARENT)


def decides_later(state):
    return Command(goto="ship" if state["answer"] else END)


def waits(state):
    interrupt("Go on?")


def both(state):
    return ["gate", "ship"]


def sends_both(state):
    return [Send("gate", state), Send("ship", state)]


def on_word(no):
    return "gate", lambda state: "ship" if state["answer"] == "ok" else no, ["ship", no]


def tries_to_ask(state) -> Command[Literal["ship", "end"]]:
    for parcel in state["parcels"]:
        if not sayso.ask(f"Ship {parcel}?"):
            return Command(goto="end")
    return Command(goto="ship")


def on_model(state):
    return "ship" if state.answer["approved"] else END


plain_edge = wired("START>pack pack>gate pack>ship", on_yes())
picking = alone(picks_parcels)
carriers = alone(offers_carriers)
yes_and_no = alone(offers_yes_and_no)
one_yes = alone(offers_one_yes)
changes = alone(wants_changes)
sound = wired("START>pack pack>gate", on_yes())

# Each has the node whose edge reaches `ship` round the gate.
BYPASSED = {
    "plain edge": ("pack", plain_edge),
    "from the start": ("START", wired("START>gate START>ship", on_yes())),
    "longer way": ("label", wired("START>gate START>pack pack>label label>ship", on_yes())),
    "beside a router": (
        "pack",
        wired("START>pack pack>gate", by_size("pack", "ship", END), on_yes()),
    ),
    "fan-out": ("pack", wired("START>pack", ("pack", both, ["gate", "ship"]), on_yes())),
    "sends": ("pack", wired("START>pack", ("pack", sends_both, ["gate", "ship"]), on_yes())),
    "goto": ("pack", wired("START>pack pack>gate", on_yes(), pack=jumps_to_ship)),
    "gate with goto": ("pack", wired("START>pack pack>gate pack>ship", gate=jumps)),
    "under the router": (
        "pack",
        wired("START>pack pack>ship", by_size("pack", END, "gate"), on_yes()),
    ),
    "the gate's own edge": ("gate", wired("START>gate gate>ship", on_yes())),
    "the edge beside a goto": ("gate", wired("START>gate gate>ship", gate=leaves_on_no)),
    "after the gate": ("note", wired("START>gate gate>note note>ship", on_yes())),
    "past the first node": (
        "pack",
        wired("START>pack pack>gate pack>ship label>ship", on_yes("label")),
    ),
    "decided later": (
        "pack",
        wired("START>pack pack>gate gate>next pack>ship", next=decides_later),
    ),
    "plain pause": ("pack", wired("START>pack pack>gate gate>ship pack>ship", gate=waits)),
    "a word for yes": ("pack", wired("START>pack pack>gate pack>ship ship>end", on_word("end"))),
    "asked in a loop": ("START", wired("START>gate START>ship ship>end", gate=tries_to_ask)),
    "forgotten branch": ("b", wired("a>gate b>ship", by_size(START, "a", "b"), on_yes())),
    "agent loop": (
        "agent",
        wired("START>agent agent>gate agent>ship ship>agent", on_yes(no="agent")),
    ),
    "gate left out": ("pack", wired("START>pack pack>ship", on_yes())),
    "inside a subgraph": ("pack", wired("START>inner", inner=plain_edge)),
    "gate in a subgraph": ("START", wired("START>gate START>ship", on_yes(), gate=alone(gate))),
    "goto from a subgraph": (
        "START",
        wired("START>gate START>ship", gate=wired("START>a", a=jumps_out), keep=idle),
    ),
    "pydantic": (
        "START",
        wired("START>gate START>ship", ("gate", on_model, ["ship", END]), schema=Model),
    ),
}
HONEST = {
    "sound": sound,
    "small cases": wired("START>pack", by_size("pack", "ship", "gate"), on_yes()),
    "small cases by goto": wired("START>pack", on_yes(), pack=jumps_by_size),
    "small cases marked": wired("auto>ship", by_size(START, "auto", "gate"), on_yes()),
    "large cases prepared": wired("draft>gate", by_size(START, "ship", "draft"), on_yes()),
    "shared end": wired("START>gate START>log log>end ship>end", on_yes(no="end")),
    "shared end after each": wired("START>gate START>end ship>end keep>end", on_yes(no="keep")),
    "the no's node": wired("a>gate b>keep", by_size(START, "a", "b"), on_yes(no="keep")),
    "report of other work": wired("a>gate b>end ship>end", by_size(START, "a", "b"), on_yes()),
    "agent loop": wired(
        "START>agent ship>agent", by_size("agent", END, "gate"), on_yes(no="agent")
    ),
    "safe tools": wired(
        "START>agent ship>agent", by_size("agent", "ship", "gate"), on_yes(no="agent")
    ),
    "shared end after a word": wired(
        "a>gate b>end ship>end", by_size(START, "a", "b"), on_word("end")
    ),
    "the no's node after a word": wired("a>gate b>keep", by_size(START, "a", "b"), on_word("keep")),
    "shared end after a loop": wired(
        "a>gate b>end ship>end", by_size(START, "a", "b"), gate=tries_to_ask
    ),
    "another round": wired("START>agent agent>gate", on_yes("agent")),
    "join": wired("START>gate START>pack gate+pack>ship", gate=waits),
    "same step": wired("START>gate START>pack gate>ship pack>ship", gate=waits),
    "two gates": wired("", by_size(START, "gate", "other"), on_yes(), other=jumps),
    "a log beside the choice": wired("START>gate gate>log", on_yes()),
}
