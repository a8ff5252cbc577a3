"""Builds the approval card, with enough for a reviewer to decide without opening anything else."""

from typing import Any

from sayso_triage.money import format_money, smallest_refund
from sayso_triage.policy import Proposal, requester
from sayso_triage.state import Ticket
from sayso_triage.wording import NO_MONEY_MOVES, describe_payment, describe_refunds


def card(ticket: Ticket, plan: Proposal) -> dict[str, Any]:
    """Returns the keyword arguments for `sayso.ask()`."""
    payment = plan.payment
    context = {
        "Customer wrote": ticket["body"],
        "Subject": ticket.get("subject"),
        "From": requester(ticket),
        "Payment": describe_payment(payment),
        "Earlier refunds": describe_refunds(payment),
        "Still refundable": format_money(payment.refundable, payment.currency),
        "Also matches": "\n".join(map(describe_payment, plan.other_matches)),
        "Ledger": payment.sample and NO_MONEY_MOVES,
    }
    return {
        "question": f"Refund {format_money(plan.amount, payment.currency)} on {payment.name}?",
        "rationale": " ".join(plan.reasons),
        "context": {label: value for label, value in context.items() if value},
        "links": {"Payment in Stripe": payment.url} if payment.url else None,
        "alternatives": [
            "Edit the amount",
            "Reject, and offer a replacement",
        ],
        "action": _action(plan),
        "decisions": ["approve", "edit", "reject"],
    }


def _action(plan: Proposal) -> dict[str, Any]:
    payment = plan.payment
    return {
        "name": "issue_refund",
        "args": {"amount": plan.amount, "currency": payment.currency, "payment": payment.id},
        "schema": {
            "type": "object",
            "required": ["amount"],
            "properties": {
                "amount": {
                    "type": "number",
                    "exclusiveMinimum": 0,
                    "maximum": payment.refundable,
                    "multipleOf": smallest_refund(payment.currency),
                },
                "currency": {"type": "string", "readOnly": True},
                "payment": {"type": "string", "readOnly": True},
            },
        },
    }
