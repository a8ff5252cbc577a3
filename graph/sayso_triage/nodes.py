"""Implements the graph's nodes. A crash can repeat any of them, so each is safe to repeat."""

from functools import partial
from typing import Any

from pydantic import TypeAdapter

from sayso import ask
from sayso_triage import policy, wiring, wording
from sayso_triage.card import card
from sayso_triage.desks.tasks import Kind, Task, identity
from sayso_triage.payments import Payment, Payments, Refused
from sayso_triage.policy import NoRefund, Plan, Proposal, Search
from sayso_triage.reading import Reading, read
from sayso_triage.reading.plain import is_only_courtesy
from sayso_triage.reading.quotes import own_words
from sayso_triage.refunding import refund_once
from sayso_triage.reservations import reserve
from sayso_triage.settings import Settings
from sayso_triage.state import State, Ticket, messages

Update = dict[str, Any]
_load_plan = TypeAdapter[Plan](Plan).validate_python


def classify(state: State) -> Update:
    handled = state.get("handled", int("outcome" in state))  # format 0001 did not count
    reading = read(state, wiring.model(Settings.load()), handled=handled)
    # "It is order 4421" and "please think again" carry on a request without repeating it.
    carries_on = state.get("is_unmet") and not is_only_courtesy(
        own_words(messages(state)[-1][:2000])
    )
    if carries_on and reading.intent == "other" and state.get("follow_ups"):
        reading = reading.model_copy(update={"intent": "unsure"})
    return {"reading": reading.model_dump(mode="json")}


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
    """Tells the customer, once, to expect a wait. `gate` would do so again on resume."""
    if state["plan"]["decision"] != "ask" or state.get("is_acknowledged"):
        return {}
    _send(state, "holding_reply", wording.HOLDING_REPLY)
    return {"is_acknowledged": True}


def gate(state: State) -> Update:
    """Asks a person if the plan says so. It reads no settings, which may change while it waits."""
    plan = _load_plan(state["plan"])
    if isinstance(plan, NoRefund):
        return {"approval": {"status": "not_asked"}}
    if isinstance(plan, Proposal) and plan.decision == "automatic":
        return {"approval": {"status": "automatic", "amount": str(plan.amount)}}
    verdict = ask(**card(state, plan))
    if not verdict:
        if isinstance(plan, Search):
            return {"approval": {"status": "not_asked"}}
        if verdict.approver and verdict.approver == state.get("requested_by"):
            return {"approval": {"status": "withdrawn"}}
        expired = verdict.reason == "expired" and verdict.approver is None
        return {"approval": {"status": "expired" if expired else "rejected"}}
    if isinstance(plan, Search):
        return {"approval": {"status": "search", "order": str(verdict.args.get("order") or "")}}
    approval = {
        "status": "approved",
        "amount": str(verdict.args.get("amount", plan.amount)),
        "payment": verdict.args.get("payment", plan.payment.id),
        "approvers": verdict.approvers,
        "gate_id": verdict.gate_id,
    }
    return {"approval": approval}


def search(state: State) -> Update:
    """Looks for the order that a reviewer gave. It asks again only if that order was a new one."""
    settings, order = Settings.load(), state["approval"]["order"].strip().removeprefix("#")
    changes = {"orders": (order,) if order else (), "problem": "A reviewer had it looked up again."}
    reading = Reading(**state["reading"] | changes)
    plan = make_plan(state, reading, wiring.payments(settings), settings)
    if isinstance(plan, Search) and order == state["plan"]["order"]:
        plan = NoRefund(reasons=plan.reasons)
    return {"plan": plan.model_dump(mode="json")}


def act(state: State) -> Update:
    plan, approval = Proposal(**state["plan"]), state["approval"]
    if not (payment := plan.choices.get(approval.get("payment", plan.payment.id))):
        return {"report": wording.not_paid(plan.payment, "The payment chosen was not on the card.")}
    try:
        refund = refund_once(state["ticket_id"], payment, approval, Settings.load())
    except Refused as why:
        return {"report": wording.not_paid(payment, str(why))}
    return {
        "report": wording.refunded(payment, refund, automatic=approval["status"] == "automatic")
    }


def decline(state: State) -> Update:
    was_requested = state["reading"]["intent"] == "refund_request"
    payment = Proposal(**state["plan"]).payment
    return {"report": wording.declined(payment, was_requested=was_requested)}


def hand_over(state: State) -> Update:
    plan = _load_plan(state["plan"])
    if not isinstance(plan, Proposal):
        return {"report": wording.left_for_team(plan)}
    withdrawn = state["approval"]["status"] == "withdrawn"
    why = "The request was withdrawn." if withdrawn else "The request expired with no decision."
    return {"report": wording.not_paid(plan.payment, why)}


def reply(state: State) -> Update:
    report = state["report"]
    texts: dict[Kind, str | None] = {"reply": report.get("reply"), "note": report["note"]}
    sent = {
        kind: task for kind, text in texts.items() if text and (task := _send(state, kind, text))
    }
    was_request = state["reading"]["intent"] in ("refund_request", "unsure")
    return {
        "outcome": wording.outcome(report, sent),
        "handled": len(messages(state)),
        "is_unmet": (was_request or state.get("is_unmet", False)) and not report.get("paid"),
    }


def make_plan(ticket: Ticket, reading: Reading, payments: Payments, settings: Settings) -> Plan:
    is_relevant = reading.intent != "other" or reading.problem
    found = _find(reading.orders, policy.requester(ticket), payments) if is_relevant else []
    return policy.decide(ticket, reading, found, settings, wiring.now().date())


def _find(orders: tuple[str, ...], email: str, payments: Payments) -> list[Payment]:
    found = {each.id: each for order in orders for each in payments.for_order(order)}
    if any(each.amount for each in found.values()) or not email:
        return list(found.values())
    theirs = payments.for_customer(email)
    if not orders:
        return theirs
    doubt = f"No payment matches order {' or '.join(orders)}. This one was found by email address."
    named = [each for each in theirs if each.order in orders and each.amount]
    return named or [each.model_copy(update={"doubt": doubt}) for each in theirs]


def _send(state: State, kind: Kind, text: str) -> Task | None:
    """Stores the message and tries it once. After that, the extension keeps trying."""
    settings, ticket_id = Settings.load(), state["ticket_id"]
    if not (desk := wiring.help_desk_for(state, settings)):
        return None
    tasks, task_id = wiring.tasks(settings), identity(kind, ticket_id, len(messages(state)), text)
    tasks.add(
        Task(task_id, kind, ticket_id, desk, tasks.clock(), state.get("customer_email"), text)
    )
    return tasks.attempt(task_id, partial(wiring.post, settings))
