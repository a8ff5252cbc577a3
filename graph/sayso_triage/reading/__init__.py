"""Extracts a ticket's intent, amount and orders. Policy checks them against the payment."""

import logging
from decimal import Decimal

from pydantic import BaseModel

from sayso_triage.reading.amounts import read_amount
from sayso_triage.reading.intent import Intent, read_intent
from sayso_triage.reading.model import Model, ask_model
from sayso_triage.reading.orders import read_orders
from sayso_triage.reading.quotes import own_subject, own_words
from sayso_triage.reading.text import normalised
from sayso_triage.state import Ticket

_MAX_CHARACTERS = 50_000
_MAX_ORDERS = 5

_log = logging.getLogger(__name__)


class Reading(BaseModel, frozen=True):
    intent: Intent
    amount: Decimal | None = None
    currencies: tuple[str, ...] = ()
    """Lists the possible currencies, likeliest first: "$" has several. It is empty if unstated."""
    amount_unclear: bool = False
    """The customer may want a partial refund, and no single amount says how much."""
    orders: tuple[str, ...] = ()
    problem: str | None = None


def read(ticket: Ticket, model: Model | None = None) -> Reading:
    full_subject = normalised(ticket.get("subject") or "", 1000)
    subject, body = (
        own_subject(full_subject),
        own_words(normalised(ticket["body"], _MAX_CHARACTERS)),
    )
    text = f"{subject}\n\n{body}".strip()
    stated = read_amount(text)
    given = normalised(str(ticket.get("order_id") or ""), 200).strip().removeprefix("#")
    orders = dict.fromkeys(filter(None, [given, *read_orders(f"{full_subject}\n\n{body}")]))
    reading = Reading(
        intent=read_intent(subject, body),
        amount=stated.amount,
        currencies=stated.currencies,
        amount_unclear=stated.unclear,
        orders=list(orders)[:_MAX_ORDERS],
    )
    if model:
        reading = _with_model(reading, text, model)
    if len(ticket["body"]) > _MAX_CHARACTERS and reading.intent == "refund_request":
        return _unsure(reading, "The ticket is too long to be read in full.")
    return reading


def _with_model(rules: Reading, text: str, model: Model) -> Reading:
    """Takes the intent from the model, and checks its amount and order against the text."""
    try:
        answer = ask_model(model, text)
    except Exception as error:  # every provider raises its own, and the text may quote the ticket
        _log.warning("The model could not read a ticket: %s", type(error).__name__)
        return _unsure(rules, f"The model could not read the ticket ({type(error).__name__}).")
    update: dict[str, object] = {"intent": answer.intent}
    if not rules.orders and answer.order and answer.order in text:
        update["orders"] = (answer.order.removeprefix("#"),)
    if answer.amount and Decimal(answer.amount) != rules.amount:
        currencies = (answer.currency.upper(),) if answer.currency else ()
        update |= {"amount": Decimal(answer.amount), "currencies": currencies}
        update["amount_unclear"] = True  # it is proposed, but a person checks it
    return rules.model_copy(update=update)


def _unsure(reading: Reading, problem: str) -> Reading:
    return reading.model_copy(update={"intent": "unsure", "problem": problem})
