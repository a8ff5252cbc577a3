"""Implements the graph's nodes. A crash can repeat any of them, so each is safe to repeat."""

import hashlib
from typing import Any

from pydantic import TypeAdapter

from sayso import ask
from sayso_triage import policy, wiring, wording
from sayso_triage.card import card
from sayso_triage.payments import Payments, Refund, Refused
from sayso_triage.policy import NoRefund, Plan, Proposal
from sayso_triage.reading import Reading, read
from sayso_triage.reservations import claim, release, reserve
from sayso_triage.settings import Settings
from sayso_triage.state import State, Ticket

Update = dict[str, Any]
_load_plan = TypeAdapter[Plan](Plan).validate_python


def classify(state: State) -> Update:
    return {"reading": read(state, wiring.model(Settings.load())).model_dump(mode="json")}


def check_policy(state: State) -> Update:
    settings = Settings.load()
    plan = make_plan(state, Reading(**state["reading"]), wiring.payments(settings), settings)
    if isinstance(plan, Proposal) and plan.decision == "automatic":
        over_cap = reserve(
            wiring.database(settings),
            settings,
            ticket_id=state["ticket_id"],
            customer=plan.payment.emails[0],
            payment=plan.payment,
            amount=plan.amount,
            now=wiring.now(),
        )
        if over_cap:
            plan = plan.model_copy(update={"decision": "ask", "reasons": (over_cap,)})
    return {"plan": plan.model_dump(mode="json")}


def acknowledge(state: State) -> Update:
    """Tells the customer to expect a wait. `gate` would do so twice, as it reruns on resume."""
    desk = wiring.help_desk(Settings.load())
    if desk and state["plan"]["decision"] == "ask":
        return {"holding_error": desk.send(state, "holding_reply", wording.HOLDING_REPLY)}
    return {"holding_error": None}


def gate(state: State) -> Update:
    """Asks a person if the plan says so. It reads no settings, which may change while it waits."""
    plan = _load_plan(state["plan"])
    if isinstance(plan, NoRefund):
        return {"approval": {"status": "not_asked"}}
    if plan.decision == "automatic":
        return {"approval": {"status": "automatic", "amount": str(plan.amount)}}
    verdict = ask(**card(state, plan))
    if not verdict:
        if verdict.approver and verdict.approver == state.get("requested_by"):
            return {"approval": {"status": "withdrawn"}}
        expired = verdict.reason == "expired" and verdict.approver is None
        return {"approval": {"status": "expired" if expired else "rejected"}}
    amount = str(verdict.args.get("amount", plan.amount))
    return {"approval": {"status": "approved", "amount": amount, "gate_id": verdict.gate_id}}


def act(state: State) -> Update:
    plan = Proposal(**state["plan"])
    try:
        refund = _refund_once(state, plan, Settings.load())
    except Refused as why:
        return {"report": wording.not_paid(plan.payment, str(why))}
    automatic = state["approval"]["status"] == "automatic"
    return {"report": wording.refunded(plan.payment, refund, automatic=automatic)}


def decline(state: State) -> Update:
    was_requested = state["reading"]["intent"] == "refund_request"
    payment = Proposal(**state["plan"]).payment
    return {"report": wording.declined(payment, was_requested=was_requested)}


def hand_over(state: State) -> Update:
    plan = _load_plan(state["plan"])
    if isinstance(plan, NoRefund):
        return {"report": wording.left_for_team(plan)}
    withdrawn = state["approval"]["status"] == "withdrawn"
    why = "The request was withdrawn." if withdrawn else "The request expired with no decision."
    return {"report": wording.not_paid(plan.payment, why)}


def reply(state: State) -> Update:
    report, errors = state["report"], None
    if desk := wiring.help_desk(Settings.load()):
        errors = {
            "holding reply": state["holding_error"],
            "reply": desk.send(state, "reply", report["reply"]) if "reply" in report else None,
            "internal note": desk.send(state, "note", report["note"]),
        }
    return {"outcome": wording.outcome(report, errors)}


def make_plan(ticket: Ticket, reading: Reading, payments: Payments, settings: Settings) -> Plan:
    if reading.intent == "other":
        found = []
    elif reading.orders:
        found = [payment for order in reading.orders for payment in payments.for_order(order)]
    else:
        found = payments.for_customer(email) if (email := policy.requester(ticket)) else []
    return policy.decide(ticket, reading, found, settings, wiring.now().date())


def _refund_once(state: State, plan: Proposal, settings: Settings) -> Refund:
    approval, ticket_id = state["approval"], state["ticket_id"]
    # The key is a fingerprint because it goes in a header, and a ticket id may hold anything.
    identity = f"{ticket_id}\n{plan.payment.id}\n{approval.get('gate_id', '')}"
    key = f"sayso_{hashlib.sha256(identity.encode()).hexdigest()[:32]}"

    payments = wiring.payments(settings)
    current = payments.get(plan.payment.id)
    if made := next((refund for refund in current.refunds if refund.key == key), None):
        return made  # an earlier attempt paid, and crashed before its checkpoint
    amount = policy.confirm_amount(approval["amount"], plan.payment, current)
    database = wiring.database(settings)
    if not claim(database, current, key, wiring.now()):
        raise Refused("Another ticket has just begun a refund of this payment.")
    try:
        return payments.refund(current, amount, key=key, ticket_id=ticket_id)
    except Refused:
        release(database, key)
        raise
