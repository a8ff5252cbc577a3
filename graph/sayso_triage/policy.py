"""Decides whether a ticket is refunded automatically, goes to a person, or gets no refund.

`decide` compares a reading, which is what the ticket's words ask for, with the payments that match
the ticket, and returns a plan. A refund is automatic only if no check finds a reason to ask a
person. The reasons are shown on the card. This module uses no model and does no I/O.
"""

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

_QUOTE_LENGTH = 200
"""The most characters of a customer's sentence that a reason quotes."""


class NoRefund(BaseModel, frozen=True):
    """There is nothing to refund, so the ticket is left for the support team."""

    decision: Literal["leave"] = "leave"
    reasons: tuple[str, ...]
    matches: tuple[Payment, ...] = ()


class Search(BaseModel, frozen=True):
    """No payment was found, so a person is asked for the order."""

    decision: Literal["ask"] = "ask"
    reasons: tuple[str, ...]
    order: str


class Proposal(BaseModel, frozen=True):
    """A refund is proposed, to be paid either automatically or after a person's yes."""

    decision: Literal["automatic", "ask"]
    reasons: tuple[str, ...]
    payment: Payment
    amount: Decimal
    other_matches: tuple[Payment, ...] = ()

    @property
    def choices(self) -> dict[str, Payment]:
        """Returns the payments that a reviewer may refund, by id."""
        return {
            payment.id: payment
            for payment in (self.payment, *self.other_matches)
            if payment.currency == self.payment.currency and payment.refundable > 0
        }


Plan = NoRefund | Search | Proposal


def decide(
    ticket: Ticket, reading: Reading, matches: Sequence[Payment], settings: Settings, today: date
) -> Plan:
    """Returns the plan for a ticket, given the payments that it may be about.

    The caps on the total of automatic refunds depend on other tickets, so `reservations.py` applies
    them afterwards.
    """
    # An order that was placed but never paid for comes as a payment of zero.
    paid = [payment for payment in matches if payment.amount]
    refundable = [payment for payment in paid if payment.refundable > 0]
    names_an_unknown_order = bool(reading.orders) and not matches
    may_be_due_a_refund = bool(refundable) or names_an_unknown_order
    # A ticket that names no refund goes on only if its reading has a `problem`, such as a hint that
    # money is wanted, and there may be something to refund.
    if reading.intent == "other" and not (reading.problem and may_be_due_a_refund):
        return NoRefund(reasons=["It does not ask for a refund."])
    if not paid:
        return _plan_without_payment(ticket, reading, matches)
    if reading.intent == "refund_status" and all(map(_has_clearly_had_a_refund, paid)):
        return NoRefund(reasons=["It is about an earlier refund."], matches=paid)
    if not refundable:
        return NoRefund(reasons=["Everything has been refunded already."], matches=paid)

    payment = _likeliest(refundable, reading)
    others = [other for other in paid if other is not payment]
    amount = _stated_amount(reading, payment) or payment.refundable
    reasons = [
        *_doubts_about_the_words(ticket, reading),
        *_limits_exceeded(amount, payment, settings, today),
        *_doubts_about_the_sum(reading, payment),
        *_doubts_about_the_sender(ticket, payment),
        *_doubts_about_the_payment(reading, payment, others),
    ]
    return Proposal(
        decision="ask" if reasons else "automatic",
        reasons=reasons or ["It meets every rule for an automatic refund."],
        payment=payment,
        amount=amount,
        other_matches=others,
    )


def confirm_amount(approved: str, shown: Payment, current: Payment) -> Decimal:
    """Returns the amount to pay, or raises Refused if the approval no longer fits the payment.

    `approved` is the amount that was approved. `shown` is the payment as it was at that time, and
    `current` is the same payment fetched again.
    """
    currency = current.currency
    if current.disputed and not shown.disputed:
        raise Refused("The payment has been disputed in the meantime.")
    refunded_since = shown.refundable - current.refundable
    if refunded_since > 0:
        refunded = format_money(refunded_since, currency)
        raise Refused(f"{refunded} of it has been refunded in the meantime.")
    try:
        amount = Decimal(approved)
        if amount <= shown.refundable and is_payable(amount, currency):
            return round_to_currency(amount, currency)
    except InvalidOperation:
        pass
    most = format_money(shown.refundable, currency)
    raise Refused(f"The approved amount, {approved}, is not a sum that can be paid, up to {most}.")


def requester(ticket: Ticket) -> str:
    """Returns the email address of the ticket's sender, or "" if there is none."""
    return (ticket.get("customer_email") or "").strip()


def _plan_without_payment(ticket: Ticket, reading: Reading, unpaid: Sequence[Payment]) -> Plan:
    """Asks a person to find the payment, unless the sender's own order was never paid for."""
    why = _why_no_match(ticket, reading)
    sender = requester(ticket).lower()
    if any(sender in payment.emails for payment in unpaid):
        return NoRefund(reasons=[why, "Nothing was ever paid for it."])
    first_order = reading.orders[0] if reading.orders else ""
    return Search(reasons=[why], order=first_order)


def _has_clearly_had_a_refund(payment: Payment) -> bool:
    return payment.refundable < payment.amount and not payment.doubt


def _likeliest(payments: Sequence[Payment], reading: Reading) -> Payment:
    """Returns the newest payment of the amount that the ticket states, or else the newest."""
    of_that_amount = [payment for payment in payments if payment.amount == reading.amount]
    return max(of_that_amount or payments, key=lambda payment: payment.paid_on)


def _stated_amount(reading: Reading, payment: Payment) -> Decimal | None:
    """Returns the amount that the ticket states, limited to what is still refundable.

    Returns None if the ticket states no amount that can be paid in the payment's currency.
    """
    if reading.amount is None:
        return None
    if reading.currencies and payment.currency not in reading.currencies:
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
    age = (today - payment.paid_on).days
    if age > settings.window_days:
        yield f"The payment is {age} days old, and the refund window is {settings.window_days}."


def _doubts_about_the_words(ticket: Ticket, reading: Reading) -> Iterator[str]:
    if ticket.get("follow_ups"):
        yield "The customer has written again: read the new message first."
    if reading.problem:
        yield reading.problem
    elif reading.intent == "refund_status":
        yield "It is about an earlier refund, but none has been made that clearly matches."
    elif reading.intent != "refund_request":
        yield "It is not clear that the customer is asking for a refund."
    if reading.unrecognised:
        sentence = reading.unrecognised
        if len(sentence) > _QUOTE_LENGTH:
            sentence = sentence[: _QUOTE_LENGTH - 1] + "…"
        yield f"This needs a person to read it: “{sentence}”"
    if "needs_person" in ticket:
        yield ticket["needs_person"]


def _doubts_about_the_sum(reading: Reading, payment: Payment) -> Iterator[str]:
    # An amount that is mentioned only in passing ("I paid $40") is clear enough if it equals all
    # that can be refunded.
    if reading.amount_unclear or (reading.amount_is_aside and reading.amount != payment.refundable):
        yield "It is not clear how much the customer wants back."
    elif reading.amount is not None and not _stated_amount(reading, payment):
        yield f"The sum in the ticket is not one in {payment.currency}, the payment's currency."
    elif reading.amount is not None and reading.amount > payment.refundable:
        yield "The ticket asks for more than can be refunded."
    elif reading.is_about_a_part and reading.amount in (None, payment.refundable):
        # Either way the whole payment would be refunded, for a complaint about one item.
        yield "It may be only a part of the order that is at fault."


def _doubts_about_the_sender(ticket: Ticket, payment: Payment) -> Iterator[str]:
    if ticket.get("requested_by"):
        yield "A colleague filed it on the customer's behalf."
    if not requester(ticket):
        yield "The ticket has no email address to show that the payment is theirs."
    elif requester(ticket).lower() not in payment.emails:
        yield "The ticket does not come from the payer's email address."


def _doubts_about_the_payment(
    reading: Reading, payment: Payment, others: Sequence[Payment]
) -> Iterator[str]:
    if len(reading.orders) > 1:
        yield f"The ticket names several orders: {', '.join(reading.orders)}."
    if payment.doubt:
        yield payment.doubt
    if payment.whose_money:
        yield payment.whose_money
    if others:
        yield "More than one payment matches."
    if payment.disputed:
        yield "The payment is disputed, and cannot be refunded while a chargeback is open."
    if payment.refunds:
        yield "The payment has had a refund before, so this may be a repeat."


def _why_no_match(ticket: Ticket, reading: Reading) -> str:
    if len(reading.orders) > 1:
        return f"No payment that can be refunded matches order {' or '.join(reading.orders)}."
    if reading.orders:
        return f"No payment matches order {reading.orders[0]}."
    if requester(ticket):
        return f"It names no order, and no payment matches {requester(ticket)}."
    return "It has no order number or email address to find a payment by."
