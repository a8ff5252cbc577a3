"""Implements the nodes of the triage graph, which takes a support ticket to a refund or a reply.

`graph.py` shows their order. They hand on four values in the state. The reading is what the
ticket's words ask for. The plan is what the refund policy makes of that: a `Proposal` to refund, a
`Search` for a payment that was not found, or `NoRefund`. The approval is the gate's result. The
report is a note for the support team, and perhaps a reply to the customer.

A crash can make any node run again, so each is safe to repeat.
"""

from functools import partial

from pydantic import TypeAdapter

from sayso import Verdict, ask
from sayso_triage import policy, wiring, wording
from sayso_triage.card import card
from sayso_triage.desks.tasks import Kind, Task, task_id
from sayso_triage.payments import Payments, Refused
from sayso_triage.payments.matching import find_payments
from sayso_triage.policy import NoRefund, Plan, Proposal, Search
from sayso_triage.reading import Reading, own_text, read
from sayso_triage.reading.plain import is_only_courtesy
from sayso_triage.refunding import refund_once
from sayso_triage.reservations import reserve
from sayso_triage.settings import Settings
from sayso_triage.state import JsonObject, State, Ticket, messages

Update = JsonObject
"""A node returns the keys of the state that it changes."""

_CHARACTERS_CHECKED_FOR_COURTESY = 2000

_load_plan = TypeAdapter[Plan](Plan).validate_python


def classify(state: State) -> Update:
    """Reads the customer's new messages for their intent, amount and orders."""
    handled = _count_handled(state)
    reading = read(state, wiring.model(Settings.load()), handled=handled)
    # A follow-up such as "It is order 4421" continues an unpaid request without naming a refund. So
    # it counts as a possible request, unless it is only a courtesy such as "Thanks".
    if reading.intent == "other" and state.get("has_unpaid_request"):
        new_messages = messages(state)[handled:]
        if not all(_is_courtesy(message) for message in new_messages):
            reading = reading.as_unsure()
    return {"reading": reading.model_dump(mode="json")}


def _is_courtesy(message: str) -> bool:
    return is_only_courtesy(own_text(message[:_CHARACTERS_CHECKED_FOR_COURTESY]))


def _count_handled(state: State) -> int:
    """Returns how many of the customer's messages earlier turns have dealt with."""
    if "handled" in state:
        return state["handled"]
    # A run stored by an early release (database format 0001) has no count. If such a run has an
    # outcome, its first message has been handled.
    return 1 if "outcome" in state else 0


def check_policy(state: State) -> Update:
    """Makes the plan, and counts an automatic refund towards the caps on their total.

    There is a cap for each customer and one for each day. A refund that would exceed either goes to
    a person instead.
    """
    settings = Settings.load()
    plan = make_plan(state, Reading(**state["reading"]), wiring.payments(settings), settings)
    if isinstance(plan, Proposal) and plan.decision == "automatic":
        exceeded_cap = reserve(
            wiring.database(settings),
            settings,
            ticket_id=state["ticket_id"],
            customer=plan.payment.emails[0],
            payment=plan.payment,
            amount=plan.amount,
            now=wiring.now(),
        )
        if exceeded_cap:
            plan = plan.model_copy(update={"decision": "ask", "reasons": (exceeded_cap,)})
    return {"plan": plan.model_dump(mode="json")}


def acknowledge(state: State) -> Update:
    """Tells the customer, once, to expect a wait while a person decides.

    This is not part of `gate`, because LangGraph runs that node again from its top to resume it.
    """
    if state["plan"]["decision"] != "ask" or state.get("is_acknowledged"):
        return {}
    _send(state, "holding_reply", wording.HOLDING_REPLY)
    return {"is_acknowledged": True}


def gate(state: State) -> Update:
    """Asks a person if the plan calls for one, and records the result as the approval.

    The approval's status chooses the next node. This node reads no settings: they may change while
    the run waits, and the node must ask the same question when it is resumed.
    """
    plan = _load_plan(state["plan"])
    if isinstance(plan, NoRefund):
        return {"approval": {"status": "not_asked"}}
    if isinstance(plan, Proposal) and plan.decision == "automatic":
        return {"approval": {"status": "automatic", "amount": str(plan.amount)}}
    verdict = ask(**card(state, plan))
    # A verdict is false if it is a no.
    if not verdict:
        return {"approval": {"status": _status_after_a_no(state, plan, verdict)}}
    if isinstance(plan, Search):
        order = str(verdict.args.get("order") or "")
        return {"approval": {"status": "search", "order": order}}
    approval = {
        "status": "approved",
        "amount": str(verdict.args.get("amount", plan.amount)),
        "payment": verdict.args.get("payment", plan.payment.id),
        "approvers": verdict.approvers,
        "gate_id": verdict.gate_id,
    }
    return {"approval": approval}


def _status_after_a_no(state: State, plan: Proposal | Search, verdict: Verdict) -> str:
    if isinstance(plan, Search):
        return "not_asked"  # the card proposed no refund, so none was rejected
    if verdict.approver and verdict.approver == state.get("requested_by"):
        return "withdrawn"
    nobody_decided = not verdict.approver and not verdict.rule
    if nobody_decided and verdict.reason == "expired":
        return "expired"
    return "rejected"


def search(state: State) -> Update:
    """Makes a new plan for the order that a reviewer gave when no payment was found.

    If there is still no payment, the reviewer is asked again only if they had changed the order.
    Otherwise the ticket is left for the support team.
    """
    settings = Settings.load()
    order = state["approval"]["order"].strip().removeprefix("#")
    # A reading that has a `problem` is never refunded automatically.
    changes = {"orders": (order,) if order else (), "problem": "A reviewer had it looked up again."}
    reading = Reading(**(state["reading"] | changes))
    plan = make_plan(state, reading, wiring.payments(settings), settings)
    if isinstance(plan, Search) and order == state["plan"]["order"]:
        plan = NoRefund(reasons=plan.reasons)
    return {"plan": plan.model_dump(mode="json")}


def act(state: State) -> Update:
    """Makes the approved refund. No other node moves money."""
    plan = Proposal(**state["plan"])
    approval = state["approval"]
    payment = plan.choices.get(approval.get("payment", plan.payment.id))
    if not payment:
        return {"report": wording.not_paid(plan.payment, "The payment chosen was not on the card.")}
    try:
        refund = refund_once(state["ticket_id"], payment, approval, Settings.load())
    except Refused as refusal:
        return {"report": wording.not_paid(payment, str(refusal))}
    is_automatic = approval["status"] == "automatic"
    return {"report": wording.refunded(payment, refund, automatic=is_automatic)}


def decline(state: State) -> Update:
    """Writes the report for a refund that was rejected."""
    was_requested = state["reading"]["intent"] == "refund_request"
    payment = Proposal(**state["plan"]).payment
    return {"report": wording.declined(payment, was_requested=was_requested)}


def hand_over(state: State) -> Update:
    """Writes the report for a ticket that is left for the support team."""
    plan = _load_plan(state["plan"])
    if not isinstance(plan, Proposal):
        return {"report": wording.left_for_team(plan)}
    if state["approval"]["status"] == "withdrawn":
        why = "The request was withdrawn."
    else:
        why = "The request expired with no decision."
    return {"report": wording.not_paid(plan.payment, why)}


def reply(state: State) -> Update:
    """Sends the report to the help desk, and writes the outcome for Slack."""
    report = state["report"]
    sent = _send_report(state)
    status = state["approval"]["status"]
    was_approved = status in ("automatic", "approved")
    # A report stored by an early release (database format 0001) has no `paid`. After a yes, such a
    # report has a reply only if the refund was paid.
    is_paid = report.get("paid", was_approved and "reply" in report)
    if status == "automatic" and not is_paid:  # there is no card that could show this failure
        _add_task(state, "unpaid_notice", desk="", text=report["note"])
    asked_this_turn = Reading(**state["reading"]).may_ask or state["plan"]["decision"] != "leave"
    asked_earlier = state.get("has_unpaid_request", False)
    return {
        "outcome": wording.outcome(report, sent),
        "outcome_ok": is_paid or not was_approved,
        "handled": len(messages(state)),
        "has_unpaid_request": (asked_this_turn or asked_earlier) and not is_paid,
    }


def make_plan(ticket: Ticket, reading: Reading, payments: Payments, settings: Settings) -> Plan:
    """Looks up the payments that the ticket may be about, and applies the policy."""
    if reading.intent != "other" or reading.problem:
        matches = find_payments(payments, reading.orders, policy.requester(ticket))
    else:
        matches = []
    return policy.decide(ticket, reading, matches, settings, wiring.now().date())


def _send_report(state: State) -> dict[Kind, Task]:
    """Sends the report's reply and note, and returns the task that tracks each delivery."""
    report = state["report"]
    texts: dict[Kind, str | None] = {"reply": report.get("reply"), "note": report["note"]}
    sent: dict[Kind, Task] = {}
    for kind, text in texts.items():
        if not text:
            continue
        task = _send(state, kind, text)
        if task:
            sent[kind] = task
    return sent


def _send(state: State, kind: Kind, text: str) -> Task | None:
    """Stores a message for the help desk as a task, and makes the first attempt to send it.

    Returns the task, or None if there is no help desk. `extension.py` retries a failed attempt.
    """
    settings = Settings.load()
    desk = wiring.help_desk_for(state, settings)
    if not desk:
        return None
    task = _add_task(state, kind, desk, text)
    return wiring.tasks(settings).attempt(task.id, partial(wiring.post, settings))


def _add_task(state: State, kind: Kind, desk: str, text: str) -> Task:
    """Stores a task under an id made from its content, so a repeated node adds no second one."""
    tasks = wiring.tasks(Settings.load())
    task = Task(
        id=task_id(kind, state["ticket_id"], len(messages(state)), text),
        kind=kind,
        ticket_id=state["ticket_id"],
        help_desk=desk,
        created_at=tasks.clock(),
        email=state.get("customer_email"),
        text=text,
    )
    tasks.add(task)
    return task
