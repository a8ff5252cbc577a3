"""Builds the triage graph, which refunds a support ticket or asks a person whether to.

                                                  ┌ act ───────┐
    classify → check_policy → acknowledge → gate ─┼ decline ───┼→ reply
                                             ↕    └ hand_over ─┘
                                           search

Every run passes the gate, and only `act` moves money. If no payment was found, a reviewer can name
an order, which `search` looks up before the gate asks again.

Besides `graph`, Sayso looks for these optional names in a graph's module: `SAYSO_SAMPLES` (inputs
for `sayso dev`), `sayso_check` (a check of the settings at start-up), `sayso_extension` (work
outside any run) and `preview` (a dry run of one ticket).
"""

from typing import Literal

from langgraph.graph import END, START, StateGraph

from sayso_triage import nodes, wiring
from sayso_triage.extension import Extension
from sayso_triage.reading import read
from sayso_triage.samples import SAYSO_SAMPLES
from sayso_triage.settings import Settings
from sayso_triage.state import JsonObject, State, Ticket

__all__ = ["SAYSO_SAMPLES", "graph", "preview", "sayso_check", "sayso_extension"]


def _after_gate(state: State) -> Literal["act", "decline", "hand_over", "search"]:
    match state["approval"]["status"]:
        case "automatic" | "approved":
            return "act"
        case "rejected":
            return "decline"
        case "search":
            return "search"
        case _:  # no refund was proposed, or its card was withdrawn or expired
            return "hand_over"


# A waiting run resumes by node name, so renaming a node breaks the runs paused there.
graph = (
    StateGraph(State, input_schema=Ticket)
    .add_sequence([nodes.classify, nodes.check_policy, nodes.acknowledge, nodes.gate])
    .add_node(nodes.search)
    .add_node(nodes.act)
    .add_node(nodes.decline)
    .add_node(nodes.hand_over)
    .add_node(nodes.reply)
    .add_edge(START, "classify")
    .add_conditional_edges("gate", _after_gate)
    .add_edge("search", "gate")
    .add_edge("act", "reply")
    .add_edge("decline", "reply")
    .add_edge("hand_over", "reply")
    .add_edge("reply", END)
    .compile(name="triage")
)

sayso_check = wiring.check
sayso_extension = Extension()


def preview(ticket: Ticket) -> JsonObject:
    """Returns what the refund policy would do with a ticket, and pays, posts and stores nothing.

    It ignores the caps on the total of automatic refunds, which depend on other tickets.
    """
    settings = Settings.load()
    reading = read(ticket, wiring.model(settings))
    plan = nodes.make_plan(ticket, reading, wiring.payments(settings, dry_run=True), settings)
    return {
        "id": ticket["ticket_id"],
        "intent": reading.intent,
        "amount": reading.amount,
        "currency": reading.currencies[0] if reading.currencies else None,
        "decision": plan.decision,
        "reason": " ".join(plan.reasons),
    }
