"""Builds the triage graph's cards, with enough for a reviewer to decide without leaving Slack.

There is one card for each kind of plan that needs a person. A `Proposal` asks whether to pay a
refund. A `Search` asks for the right order, because no payment was found for the ticket.
"""

from sayso_triage.money import format_money, smallest_refund
from sayso_triage.payments import Payment
from sayso_triage.policy import Proposal, Search, requester
from sayso_triage.state import JsonObject, Ticket, messages
from sayso_triage.wording import NO_MONEY_MOVES, describe_payment, describe_refunds


def card(ticket: Ticket, plan: Proposal | Search) -> JsonObject:
    """Returns the keyword arguments for `sayso.ask()`."""
    if isinstance(plan, Proposal):
        return _refund_card(ticket, plan)
    return _search_card(ticket, plan)


def _conversation(ticket: Ticket) -> dict[str, str | None]:
    """Returns the customer's messages by their label on the card, newest first.

    Of the messages that followed the first, only the latest ten are shown.
    """
    first, *follow_ups = messages(ticket)
    before_the_newest = follow_ups[-10:-1]
    return {
        "New message": follow_ups[-1] if follow_ups else None,
        "Earlier messages": "\n\n".join(reversed(before_the_newest)),
        "Customer wrote": first,
        "Subject": ticket.get("subject"),
        "From": requester(ticket),
    }


def _search_card(ticket: Ticket, plan: Search) -> JsonObject:
    return {
        "question": "This may be a refund request, but no payment was found. Look again?",
        "rationale": " ".join([*plan.reasons, "A yes pays nothing: a payment gets its own card."]),
        "context": {label: value for label, value in _conversation(ticket).items() if value},
        "alternatives": [
            "Edit, to give the order or a payment's id",
            "Reject, to leave it to the team",
        ],
        "action": {
            "name": "find_payment",
            "args": {"order": plan.order},
            "schema": {
                "type": "object",
                "properties": {"order": {"type": "string", "maxLength": 200}},
            },
        },
        "decisions": ["approve", "edit", "reject"],
    }


def _refund_card(ticket: Ticket, plan: Proposal) -> JsonObject:
    payment = plan.payment
    context = _conversation(ticket) | {
        "Payment": describe_payment(payment),
        "Earlier refunds": describe_refunds(payment),
        "Still refundable": format_money(payment.refundable, payment.currency),
        "Also matches": "\n".join(map(_other_match, plan.other_matches)),
        "Ledger": NO_MONEY_MOVES if payment.sample else None,
    }
    return {
        "question": f"Refund {format_money(plan.amount, payment.currency)} on {payment.name}?",
        "rationale": " ".join(plan.reasons),
        "context": {label: value for label, value in context.items() if value},
        "links": {"Payment in Stripe": payment.url} if payment.url else None,
        "alternatives": [
            "Edit the amount or the payment" if len(plan.choices) > 1 else "Edit the amount",
            "Reject, and offer a replacement",
        ],
        "action": _action(plan),
        "decisions": ["approve", "edit", "reject"],
    }


def _other_match(payment: Payment) -> str:
    line = f"{payment.id}: {describe_payment(payment)}"
    return f"{line}. {payment.whose_money}" if payment.whose_money else line


def _action(plan: Proposal) -> JsonObject:
    payment = plan.payment
    return {
        "name": "issue_refund",
        "args": {"amount": plan.amount, "currency": payment.currency, "payment": payment.id},
        "schema": _edit_schema(plan),
    }


def _edit_schema(plan: Proposal) -> JsonObject:
    """Returns the JSON Schema that limits how a reviewer may edit the refund."""
    choices = plan.choices
    schema: JsonObject = {
        "type": "object",
        "required": ["amount"],
        "properties": {
            "amount": {
                "type": "number",
                "exclusiveMinimum": 0,
                "maximum": max(payment.refundable for payment in choices.values()),
                "multipleOf": smallest_refund(plan.payment.currency),
            },
            "currency": {"type": "string", "readOnly": True},
        },
    }
    if len(choices) > 1:
        schema["properties"]["payment"] = {"type": "string", "enum": list(choices)}
        schema["allOf"] = [_limit_if_chosen(payment) for payment in choices.values()]
    else:
        schema["properties"]["payment"] = {"type": "string", "readOnly": True}
    return schema


def _limit_if_chosen(payment: Payment) -> JsonObject:
    """Returns a schema that limits the amount to what this payment has left, if it is chosen."""
    return {
        "if": {"properties": {"payment": {"const": payment.id}}},
        "then": {"properties": {"amount": {"maximum": payment.refundable}}},
    }
