"""Holds what the triage graph writes to the support team, to the customer and in Slack.

A `Report` is an internal note for the team, and perhaps a reply to the customer. A `Task` is a
stored call to the help desk, whose state is `OWED` while the call is still being tried.
"""

from collections.abc import Mapping
from datetime import date

from sayso_triage.desks.tasks import DAY, GIVE_UP_AFTER, OWED, Kind, Task
from sayso_triage.money import format_money
from sayso_triage.payments import Payment, Refund
from sayso_triage.policy import NoRefund, Search
from sayso_triage.state import Report

NO_MONEY_MOVES = "Sample ledger: no money moves."
HOLDING_REPLY = "Thank you for your message. Someone on our team is looking at it."
_LEFT_FOR_TEAM = "Left for the support team."
_NOBODY_TOLD = "It needs a person, and no help desk has been told."
_KIND_NAMES = {"reply": "reply", "note": "internal note"}
_REPLY_STATES = {
    "draft": "Draft reply (not sent)",
    "done": "Reply sent to the help desk",
    OWED: "Reply not sent yet, and still being tried",
    "failed": "Please send the customer this reply yourself",
}


def refunded(payment: Payment, refund: Refund, *, automatic: bool) -> Report:
    """Reports a refund that the provider created, which may have failed or still be pending."""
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
    how = " automatically" if automatic else ""
    return _paid(
        payment,
        f"Refunded {what}{how} ({refund.id}).",
        f"We have refunded {what} to your original payment method. "
        "It can take 5 to 10 business days to appear.",
    )


def not_paid(payment: Payment, why: str) -> Report:
    return _report(payment, f"Nothing was paid on {payment.name}. {why} {_LEFT_FOR_TEAM}")


def declined(payment: Payment, *, was_requested: bool) -> Report:
    """Reports a rejected refund. The customer gets a reply only if they clearly asked for one."""
    note = f"The refund on {payment.name} was declined, and nothing was paid."
    if not was_requested:  # a refusal would puzzle someone who may never have asked
        return _report(payment, f"{note} {_LEFT_FOR_TEAM}")
    reply = (
        "We have looked at your request, and we are sorry that we cannot offer a refund. "
        "Reply to this message if you would like to talk about other options."
    )
    return _report(payment, note, reply)


def left_for_team(plan: NoRefund | Search) -> Report:
    summary = " ".join([_LEFT_FOR_TEAM, *plan.reasons])
    if isinstance(plan, Search) or not plan.matches:
        return {"note": summary}
    lines = [summary]
    for payment in plan.matches:
        lines.append(f"{describe_payment(payment)}. Refunds: {describe_refunds(payment)}.")
    return _report(plan.matches[0], "\n".join(lines))


def outcome(report: Report, sent: Mapping[Kind, Task]) -> str:
    """Returns the text for the card's thread: the note, the reply, and whether they were sent.

    `sent` has the tasks that deliver the note and the reply. It is empty if there is no help desk.
    """
    note = report["note"]
    is_team_told = "note" in sent and sent["note"].state == "done"
    if not is_team_told:
        note = note.replace(_LEFT_FOR_TEAM, _NOBODY_TOLD)
    paragraphs = [note]
    if "reply" in report:
        state = sent["reply"].state if "reply" in sent else "draft"
        paragraphs.append(f"{_REPLY_STATES[state]}: {report['reply']}")
    for task in sent.values():
        if task.problem:
            name = _KIND_NAMES[task.kind]
            paragraphs.append(f"The help desk did not confirm the {name}: {task.problem}.")
    return "\n\n".join(paragraphs)


def task_notice(task: Task) -> str | None:
    """Returns what to post in Slack about a task that keeps failing, or has worked at last.

    Returns None if the news needs nobody's attention, as when a holding reply could not be sent.
    """
    if task.kind == "reply" and task.state == "done":
        return f"Ticket {task.ticket_id}: the reply has now reached the help desk."
    if task.state == "done" or task.kind in ("holding_reply", "unpaid_notice"):
        return None
    if task.kind == "fetch":
        what = "let Sayso read its new message"
    else:
        what = f"take this {_KIND_NAMES[task.kind]}"
    if task.state == OWED:
        then = f"Sayso keeps trying for {GIVE_UP_AFTER // DAY} days."
    else:
        then = "Sayso has stopped trying, so please see to it yourself."
    return f"⚠️ Ticket {task.ticket_id}: the help desk did not {what} ({task.problem}). {then}"


def unpaid_notice(task: Task) -> str:
    return f"⚠️ Ticket {task.ticket_id}: an automatic refund was not paid, so it needs a person."


def describe_payment(payment: Payment) -> str:
    payer = f" by {payment.emails[0]}" if payment.emails else ""
    paid = f"{format_money(payment.amount, payment.currency)} for {payment.name}"
    disputed = ", disputed" if payment.disputed else ""
    return f"{paid}, paid {_day(payment.paid_on)}{payer}{disputed}"


def describe_refunds(payment: Payment) -> str:
    descriptions = []
    for refund in payment.refunds:
        amount = format_money(refund.amount, payment.currency)
        descriptions.append(f"{amount} on {_day(refund.made_on)} ({refund.status})")
    return "; ".join(descriptions) or "none"


def _report(payment: Payment, note: str, reply: str | None = None) -> Report:
    # The customer's reply also says that a sample payment moves no money, in case a real help desk
    # is connected before Stripe is.
    caveat = f" {NO_MONEY_MOVES}" if payment.sample else ""
    report: Report = {"note": note + caveat}
    if reply:
        report["reply"] = reply + caveat
    return report


def _paid(payment: Payment, note: str, reply: str) -> Report:
    return {**_report(payment, note, reply), "paid": True}


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
