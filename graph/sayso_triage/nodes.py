"""Implements the graph's nodes. A crash can repeat any of them, so each is safe to repeat."""

from functools import partial
from typing import Any

from pydantic import TypeAdapter

from sayso import ask
from sayso_triage import policy, wiring, wording
from sayso_triage.card import card
from sayso_triage.desks.tasks import Kind, Task, task_id
from sayso_triage.payments import Payment, Payments, Refused
from sayso_triage.policy import NoRefund, Plan, Proposal, Search
from sayso_triage.reading import Reading, own_text, read
from sayso_triage.reading.plain import is_only_courtesy
from sayso_triage.refunding import refund_once
from sayso_triage.reservations import reserve
from sayso_triage.settings import Settings
from sayso_triage.state import State, Ticket, messages

Update = dict[str, Any]
_load_plan = TypeAdapter[Plan](Plan).validate_python


def classify(state: State) -> Update:
    handled = state.get("handled", int("outcome" in state))  # format 0001 did not count
    reading = read(state, wiring.model(Settings.load()), handled=handled)
    # "It is order 4421" and "please think again" continue a request without repeating it.
    if reading.intent == "other" and state.get("has_unpaid_request"):
        new = (own_text(each[:2000]) for each in messages(state)[handled:])
        reading = reading if all(map(is_only_courtesy, new)) else reading.as_unsure()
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
    """Tells the customer to expect a wait. It is a node of its own because `gate` runs twice."""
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
        expired = verdict.reason == "expired" and not (verdict.approver or verdict.rule)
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
    was_approved = state["approval"]["status"] in ("automatic", "approved")
    # Format 0001 did not store `paid`. After a yes, it wrote a reply only if it had paid.
    is_paid = report.get("paid", was_approved and "reply" in report)
    if state["approval"]["status"] == "automatic" and not is_paid:  # it has no card to say so
        _add_task(state, "unpaid_notice", "", report["note"])
    was_request = Reading(**state["reading"]).may_ask or state["plan"]["decision"] != "leave"
    return {
        "outcome": wording.outcome(report, sent),
        "outcome_ok": is_paid or not was_approved,
        "handled": len(messages(state)),
        "has_unpaid_request": not is_paid
        and (was_request or state.get("has_unpaid_request", False)),
    }


def make_plan(ticket: Ticket, reading: Reading, payments: Payments, settings: Settings) -> Plan:
    is_relevant = reading.intent != "other" or reading.problem
    found = _find(reading.orders, policy.requester(ticket), payments) if is_relevant else []
    return policy.decide(ticket, reading, found, settings, wiring.now().date())


def _find(orders: tuple[str, ...], email: str, payments: Payments) -> list[Payment]:
    """Returns the orders' payments, and falls back on the sender's if an order has none."""
    by_order = {order: payments.for_order(order) for order in orders}
    found = list({each.id: each for matches in by_order.values() for each in matches}.values())
    missing = [order for order in orders if not any(each.amount for each in by_order[order])]
    if (orders and not missing) or any(each.refundable > 0 for each in found):
        return found
    theirs = payments.for_customer(email) if email else []
    if not orders:
        return theirs
    named = [each for each in theirs if each.order in missing and each.amount]
    doubt = f"No payment matches order {' or '.join(missing)}. This one was found by email address."
    guesses = [each.model_copy(update={"doubt": doubt}) for each in theirs if each.refundable > 0]
    # A refund of another order says nothing of the missing one, so it is not returned.
    return named or guesses or [each for each in found if not each.amount]


def _send(state: State, kind: Kind, text: str) -> Task | None:
    """Stores the message and tries it once. After that, the extension keeps trying."""
    settings = Settings.load()
    if not (desk := wiring.help_desk_for(state, settings)):
        return None
    task = _add_task(state, kind, desk, text)
    return wiring.tasks(settings).attempt(task.id, partial(wiring.post, settings))


def _add_task(state: State, kind: Kind, desk: str, text: str) -> Task:
    tasks, ticket_id = wiring.tasks(Settings.load()), state["ticket_id"]
    key = task_id(kind, ticket_id, len(messages(state)), text)
    task = Task(key, kind, ticket_id, desk, tasks.clock(), state.get("customer_email"), text)
    tasks.add(task)
    return task
