"""Pays an approved refund once, however often the graph's `act` node is repeated.

Each refund has an idempotency key, by which a later attempt finds what an earlier one paid. A claim
on the payment (`reservations.py`) keeps other tickets from refunding it at the same time. The
refund is also written to the register, the table that `sayso refunds` prints.
"""

import hashlib
from functools import partial

from sayso_triage import policy, register, wiring
from sayso_triage.money import format_money
from sayso_triage.payments import Payment, Refund, Refused
from sayso_triage.reservations import claim, release
from sayso_triage.settings import Settings
from sayso_triage.state import Approval


def refund_once(ticket_id: str, shown: Payment, approval: Approval, settings: Settings) -> Refund:
    """Pays the refund and returns it, or returns the refund that an earlier attempt paid.

    `shown` is the payment as it was when the refund was approved. Raises Refused if it is certain
    that nothing was paid. After any other error the refund may have been made, so its claim and its
    row in the register stay.
    """
    key = _idempotency_key(ticket_id, shown, approval)
    database = wiring.database(settings)
    payments = wiring.payments(settings)
    record = partial(
        register.record,
        database,
        key,
        wiring.now(),
        ticket=ticket_id,
        order=shown.order,
        payment=shown.id,
        currency=shown.currency,
        **_authority(approval, shown.currency, settings),
    )

    current = payments.get(shown.id)
    # An earlier attempt may have paid, and crashed before its checkpoint.
    refund = _refund_with_key(current, key)
    if refund is None:
        try:
            amount = policy.confirm_amount(approval["amount"], shown, current)
            if not claim(database, current, key, wiring.now()):
                raise Refused("Another ticket has just begun a refund of this payment.")
            record(amount=str(amount), status="unconfirmed")
            refund = payments.refund(current, amount, key=key, ticket_id=ticket_id)
        except Refused:
            release(database, key)
            register.remove(database, key)
            raise
    record(amount=str(refund.amount), status=refund.status, refund=refund.id)
    return refund


def _idempotency_key(ticket_id: str, payment: Payment, approval: Approval) -> str:
    """Returns a key that is the same for every attempt to pay one approval."""
    # The key is a hash because it goes in an HTTP header, and a ticket id may hold any character.
    identity = f"{ticket_id}\n{payment.id}\n{approval.get('gate_id', '')}"
    return f"sayso_{hashlib.sha256(identity.encode()).hexdigest()[:32]}"


def _refund_with_key(payment: Payment, key: str) -> Refund | None:
    for refund in payment.refunds:
        if refund.key == key:
            return refund
    return None


def _authority(approval: Approval, currency: str, settings: Settings) -> dict[str, str | None]:
    """Returns the register's column that says who or what allowed the refund."""
    if approval["status"] != "automatic":
        return {"approved_by": " ".join(approval.get("approvers", []))}
    limit = settings.auto_limit.get(currency)
    if not limit:
        return {"rule": "automatic"}
    return {"rule": f"automatic: under {format_money(limit, currency)}"}
