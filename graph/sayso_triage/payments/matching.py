"""Finds the payments that a support ticket may be about, by its orders or by its sender's address.

The refund policy then chooses among them. A payment whose amount is zero stands for an order that
was placed but never paid for.
"""

from collections.abc import Sequence

from sayso_triage.payments import Payment, Payments


def find_payments(provider: Payments, orders: Sequence[str], email: str) -> list[Payment]:
    """Returns the payments of the named orders, or the sender's payments if no order is named.

    An order is missing if nothing is found to have been paid for it. If one is missing and the
    others have nothing left to refund, the sender's payments are searched for that order. Failing
    that, the sender's refundable payments are returned as guesses, which a person must check.
    """
    if not orders:
        return _of_sender(provider, email)

    by_id: dict[str, Payment] = {}
    by_order = {order: provider.for_order(order) for order in orders}
    for payments in by_order.values():
        for payment in payments:
            by_id[payment.id] = payment
    matches = list(by_id.values())
    missing = [order for order in orders if not _any_is_paid(by_order[order])]
    if not missing or any(payment.refundable > 0 for payment in matches):
        return matches

    senders_payments = _of_sender(provider, email)
    of_missing_orders = [
        payment for payment in senders_payments if payment.order in missing and payment.amount
    ]
    if of_missing_orders:
        return of_missing_orders
    guesses = _as_guesses(senders_payments, missing)
    if guesses:
        return guesses
    # Any paid order here is fully refunded. Returning it would suggest that the missing order had
    # been refunded too, so only unpaid orders are returned.
    return [payment for payment in matches if not payment.amount]


def _of_sender(provider: Payments, email: str) -> list[Payment]:
    return provider.for_customer(email) if email else []


def _any_is_paid(payments: list[Payment]) -> bool:
    return any(payment.amount for payment in payments)


def _as_guesses(payments: list[Payment], missing: list[str]) -> list[Payment]:
    """Returns the payments that can be refunded, each marked so that a person must check it."""
    doubt = f"No payment matches order {' or '.join(missing)}. This one was found by email address."
    refundable = [payment for payment in payments if payment.refundable > 0]
    return [payment.model_copy(update={"doubt": doubt}) for payment in refundable]
