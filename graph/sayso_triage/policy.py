"""Decides who approves a refund and how large it may be. It uses no model and does no I/O."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Literal

from pydantic import BaseModel

from sayso_triage.money import format_money, is_payable, round_to_currency
from sayso_triage.payments import Payment, Refused
from sayso_triage.reading import Reading
from sayso_triage.settings import Settings
from sayso_triage.state import Ticket


class NoRefund(BaseModel, frozen=True):
    """There is nothing to refund, so the ticket is left for the support team."""

    decision: Literal["leave"] = "leave"
    reasons: tuple[str, ...]
    matches: tuple[Payment, ...] = ()


class Proposal(BaseModel, frozen=True):
    decision: Literal["automatic", "ask"]
    reasons: tuple[str, ...]
    payment: Payment
    amount: Decimal
    other_matches: tuple[Payment, ...] = ()


Plan = NoRefund | Proposal


def decide(
    ticket: Ticket, reading: Reading, matches: Sequence[Payment], settings: Settings, today: date
) -> Plan:
    """Applies every rule but the caps, which depend on other tickets: see `reservations.py`."""
    if reading.intent == "other":
        return NoRefund(reasons=["It does not ask for a refund."])
    if reading.intent == "refund_status":
        return NoRefund(reasons=["It is about an earlier refund."], matches=matches)
    if not matches:
        return NoRefund(reasons=[_why_no_match(ticket, reading)])
    if not (refundable := [each for each in matches if each.refundable > 0]):
        return NoRefund(reasons=["Everything has been refunded already."], matches=matches)

    payment = max(refundable, key=lambda each: (each.amount == reading.amount, each.paid_on))
    others = [each for each in matches if each is not payment]
    amount = _stated_amount(reading, payment) or payment.refundable
    reasons = [
        *_limits_exceeded(amount, payment, settings, today),
        *_doubts_about_the_ticket(ticket, reading, payment),
        *_doubts_about_the_payment(payment, others),
    ]
    return Proposal(
        decision="ask" if reasons else "automatic",
        reasons=reasons or ["It meets every rule for an automatic refund."],
        payment=payment,
        amount=amount,
        other_matches=others,
    )


def confirm_amount(approved: str, shown: Payment, current: Payment) -> Decimal:
    """Returns the amount to pay. Raises Refused if the approval no longer fits the payment."""
    currency = current.currency
    if current.disputed and not shown.disputed:
        raise Refused("The payment has been disputed in the meantime.")
    if (since := shown.refundable - current.refundable) > 0:
        raise Refused(f"{format_money(since, currency)} of it has been refunded in the meantime.")
    try:
        amount = Decimal(approved)
        if amount <= shown.refundable and is_payable(amount, currency):
            return round_to_currency(amount, currency)
    except InvalidOperation:
        pass
    most = format_money(shown.refundable, currency)
    raise Refused(f"The approved amount, {approved}, is not a sum that can be paid, up to {most}.")


def requester(ticket: Ticket) -> str:
    return (ticket.get("customer_email") or "").strip()


def _stated_amount(reading: Reading, payment: Payment) -> Decimal | None:
    """Returns the amount that the ticket states, limited to what is still refundable."""
    if reading.amount is None or (
        reading.currencies and payment.currency not in reading.currencies
    ):
        return None
    amount = min(reading.amount, payment.refundable)
    if not is_payable(amount, payment.currency):
        return None
    return round_to_currency(amount, payment.currency)


def _limits_exceeded(
    amount: Decimal, payment: Payment, settings: Settings, today: date
) -> Iterator[str]:
    currency = payment.currency
    limit = settings.auto_limit.get(currency)
    if not settings.auto_refunds:
        yield "Automatic refunds are turned off."
    elif limit is None:
        yield f"No automatic limit is set for {currency}."
    elif amount >= limit:
        yield f"Refunds of {format_money(limit, currency)} or more need a person."
    if (age := (today - payment.paid_on).days) > settings.window_days:
        yield f"The payment is {age} days old, and the refund window is {settings.window_days}."


def _doubts_about_the_ticket(ticket: Ticket, reading: Reading, payment: Payment) -> Iterator[str]:
    if reading.intent == "unsure":
        yield reading.problem or "It is not clear that the customer is asking for a refund."
    if reading.amount_unclear:
        yield "It is not clear how much the customer wants back."
    elif reading.amount is not None and not _stated_amount(reading, payment):
        yield f"The sum in the ticket is not one in {payment.currency}, the payment's currency."
    if len(reading.orders) > 1:
        yield f"The ticket names several orders: {', '.join(reading.orders)}."
    if ticket.get("requested_by"):
        yield "A colleague filed it on the customer's behalf."
    if not requester(ticket):
        yield "The ticket has no email address to show that the payment is theirs."
    elif requester(ticket).lower() not in payment.emails:
        yield "The ticket does not come from the payer's email address."


def _doubts_about_the_payment(payment: Payment, others: Sequence[Payment]) -> Iterator[str]:
    if others:
        yield "More than one payment matches."
    if payment.disputed:
        yield "The payment is disputed, and cannot be refunded while a chargeback is open."
    if payment.refunds:
        yield "The payment has had a refund before, so this may be a repeat."


def _why_no_match(ticket: Ticket, reading: Reading) -> str:
    if reading.orders:
        return f"No payment matches order {' or '.join(reading.orders)}."
    if requester(ticket):
        return f"It names no order, and no payment matches {requester(ticket)}."
    return "It has no order number or email address to find a payment by."
