"""Makes an approved refund once, however often it is tried, and keeps it in the register."""

import hashlib
from functools import partial

from sayso_triage import policy, register, wiring
from sayso_triage.money import format_money
from sayso_triage.payments import Payment, Refund, Refused
from sayso_triage.reservations import claim, release
from sayso_triage.settings import Settings
from sayso_triage.state import Approval


def refund_once(ticket_id: str, shown: Payment, approval: Approval, settings: Settings) -> Refund:
    # The key is a fingerprint because it goes in a header, and a ticket id may hold anything.
    identity = f"{ticket_id}\n{shown.id}\n{approval.get('gate_id', '')}"
    key = f"sayso_{hashlib.sha256(identity.encode()).hexdigest()[:32]}"
    database, payments = wiring.database(settings), wiring.payments(settings)
    about = {
        "ticket": ticket_id,
        "order": shown.order,
        "payment": shown.id,
        "currency": shown.currency,
    }
    about |= _authority(approval, shown.currency, settings)
    record = partial(register.record, database, key, wiring.now(), **about)

    current = payments.get(shown.id)
    # An earlier attempt may have paid, and crashed before its checkpoint.
    if not (made := next((each for each in current.refunds if each.key == key), None)):
        try:
            amount = policy.confirm_amount(approval["amount"], shown, current)
            if not claim(database, current, key, wiring.now()):
                raise Refused("Another ticket has just begun a refund of this payment.")
            record(amount=str(amount), status="unconfirmed")
            made = payments.refund(current, amount, key=key, ticket_id=ticket_id)
        except Refused:
            release(database, key)
            register.remove(database, key)
            raise
    record(amount=str(made.amount), status=made.status, refund=made.id)
    return made


def _authority(approval: Approval, currency: str, settings: Settings) -> dict[str, str | None]:
    if approval["status"] != "automatic":
        return {"approved_by": " ".join(approval.get("approvers", []))}
    limit = settings.auto_limit.get(currency)
    return {"rule": f"automatic: under {format_money(limit, currency)}" if limit else "automatic"}
