"""Holds the wording of the notes to the support team and the replies to the customer."""

from collections.abc import Mapping
from datetime import date

from sayso_triage.desks.tasks import DAY, GIVE_UP_AFTER, Kind, Task
from sayso_triage.money import format_money
from sayso_triage.payments import Payment, Refund
from sayso_triage.policy import NoRefund, Search
from sayso_triage.state import Report

NO_MONEY_MOVES = "Sample ledger: no money moves."
HOLDING_REPLY = "Thank you for your message. Someone on our team is looking at it."
_LEFT_FOR_TEAM = "Left for the support team."
_NOBODY_TOLD = "It needs a person, and no help desk has been told."
_NAMES = {"reply": "reply", "note": "internal note"}
_REPLY_STATES = {
    "draft": "Draft reply (not sent)",
    "done": "Reply sent to the help desk",
    "owed": "Reply not sent yet, and still being tried",
    "failed": "Please send the customer this reply yourself",
}


def refunded(payment: Payment, refund: Refund, *, automatic: bool) -> Report:
    what = f"{format_money(refund.amount, payment.currency)} on {payment.name}"
    state = ", ".join(filter(None, [refund.status, refund.detail])).replace("_", " ")
    if refund.failed:
        note = f"The refund of {what} failed ({refund.id}: {state}), so nothing was paid."
        return _report(payment, f"{note} {_LEFT_FOR_TEAM}")
    if refund.status != "succeeded":
        return _paid(
            payment,
            f"The refund of {what} is not complete ({refund.id}: {state}). Follow it in Stripe.",
            f"We have started a refund of {what}. It is still being processed.",
        )
    return _paid(
        payment,
        f"Refunded {what}{' automatically' if automatic else ''} ({refund.id}).",
        f"We have refunded {what} to your original payment method. "
        "It can take 5 to 10 business days to appear.",
    )


def not_paid(payment: Payment, why: str) -> Report:
    return _report(payment, f"Nothing was paid on {payment.name}. {why} {_LEFT_FOR_TEAM}")


def declined(payment: Payment, *, was_requested: bool) -> Report:
    note = f"The refund on {payment.name} was declined, and nothing was paid."
    if not was_requested:  # a refusal would puzzle someone who may never have asked
        return _report(payment, f"{note} {_LEFT_FOR_TEAM}")
    reply = (
        "We have looked at your request, and we are sorry that we cannot offer a refund. "
        "Reply to this message if you would like to talk about other options."
    )
    return _report(payment, note, reply)


def left_for_team(plan: NoRefund | Search) -> Report:
    if isinstance(plan, Search):
        return {"note": " ".join([_LEFT_FOR_TEAM, *plan.reasons])}
    found = [f"{describe_payment(p)}. Refunds: {describe_refunds(p)}." for p in plan.matches]
    note = "\n".join([" ".join([_LEFT_FOR_TEAM, *plan.reasons]), *found])
    return _report(plan.matches[0], note) if plan.matches else {"note": note}


def outcome(report: Report, sent: Mapping[Kind, Task]) -> str:
    """Returns the text for Slack. `sent` has a task for each part, unless there is no help desk."""
    note, reply = sent.get("note"), sent.get("reply")
    is_told = note and note.state == "done"
    lines = [report["note"] if is_told else report["note"].replace(_LEFT_FOR_TEAM, _NOBODY_TOLD)]
    if "reply" in report:
        lines.append(f"{_REPLY_STATES[reply.state if reply else 'draft']}: {report['reply']}")
    lines += [
        f"The help desk did not confirm the {_NAMES[task.kind]}: {task.problem}."
        for task in sent.values()
        if task.problem
    ]
    return "\n\n".join(lines)


def task_notice(task: Task) -> str | None:
    """Returns what Slack is told of a task that has long failed, or has worked at last."""
    if (task.kind, task.state) == ("reply", "done"):
        return f"Ticket {task.ticket_id}: the reply has now reached the help desk."
    if task.state == "done" or task.kind in ("holding_reply", "unpaid_notice"):
        return None
    what = (
        "let Sayso read its new message"
        if task.kind == "fetch"
        else f"take this {_NAMES[task.kind]}"
    )
    then = (
        f"Sayso keeps trying for {GIVE_UP_AFTER // DAY} days."
        if task.state == "owed"
        else "Sayso has stopped trying, so please see to it yourself."
    )
    return f"⚠️ Ticket {task.ticket_id}: the help desk did not {what} ({task.problem}). {then}"


def unpaid_notice(task: Task) -> str:
    return f"⚠️ Ticket {task.ticket_id}: an automatic refund was not paid, so it needs a person."


def describe_payment(payment: Payment) -> str:
    payer = f" by {payment.emails[0]}" if payment.emails else ""
    paid = f"{format_money(payment.amount, payment.currency)} for {payment.name}"
    disputed = ", disputed" if payment.disputed else ""
    return f"{paid}, paid {_day(payment.paid_on)}{payer}{disputed}"


def describe_refunds(payment: Payment) -> str:
    refunds = (
        f"{format_money(each.amount, payment.currency)} on {_day(each.made_on)} ({each.status})"
        for each in payment.refunds
    )
    return "; ".join(refunds) or "none"


def _report(payment: Payment, note: str, reply: str | None = None) -> Report:
    # The reply says it too, in case a real help desk is connected before Stripe is.
    caveat = f" {NO_MONEY_MOVES}" if payment.sample else ""
    return {"note": note + caveat, "reply": reply + caveat} if reply else {"note": note + caveat}


def _paid(payment: Payment, note: str, reply: str) -> Report:
    return {**_report(payment, note, reply), "paid": True}


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
