"""Extracts a ticket's intent, amount and orders. Policy checks them against the payment."""

import logging
import re
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from sayso_triage.reading import plain
from sayso_triage.reading.amounts import read_amount
from sayso_triage.reading.hints import hint
from sayso_triage.reading.intent import Intent, read_intent
from sayso_triage.reading.model import Model, ask_model
from sayso_triage.reading.orders import read_orders
from sayso_triage.reading.quotes import own_subject, own_words
from sayso_triage.reading.text import normalised
from sayso_triage.state import Ticket, messages

_MAX_CHARACTERS = 50_000
_MAX_ORDERS = 5
_MAX_MESSAGES = 10
_NAMES_A_REFUND = re.compile(r"refund|reimburse|\bback\b", re.IGNORECASE)
_WANTS_ALL = re.compile(
    r"\b(?:full refund|in full"
    r"|refund (?:me )?(?:everything|it all|all of it|the (?:whole|entire|full)))",
    re.IGNORECASE,
)

_log = logging.getLogger(__name__)


class Reading(BaseModel, frozen=True):
    intent: Intent
    amount: Decimal | None = None
    currencies: tuple[str, ...] = ()
    """Lists the possible currencies, likeliest first: "$" has several. It is empty if unstated."""
    amount_unclear: bool = False
    """The customer may want a partial refund, and no single amount says how much."""
    amount_is_aside: bool = False
    """The amount is mentioned, but is not plainly the sum that is asked for."""
    is_about_a_part: bool = False
    """Only some of the goods seem to be at fault."""
    orders: tuple[str, ...] = ()
    unrecognised: str | None = None
    """Holds the first sentence that `plain.py` does not recognise."""
    problem: str | None = None
    """Says why a person must look at the ticket, whatever its intent."""

    @property
    def may_ask(self) -> bool:
        return self.intent in ("refund_request", "unsure")

    @property
    def has_only_a_hint(self) -> bool:
        return self.intent == "other" and self.problem is not None

    def as_unsure(self) -> "Reading":
        """Drops any hint, since a hint says that the ticket names no refund."""
        return _with(self, intent="unsure", problem=None)


def read(ticket: Ticket, model: Model | None = None, *, handled: int = 0) -> Reading:
    """Reads the messages after the first `handled`, which an earlier turn has dealt with."""
    said = messages(ticket)
    handled = min(handled, len(said) - 1)
    earlier, new = said[:handled][:_MAX_MESSAGES], said[handled:]
    skipped, new[1:-_MAX_MESSAGES] = new[1:-_MAX_MESSAGES], []
    subject = normalised(ticket.get("subject") or "", 1000)
    readings = [
        _read_message("" if at or handled else subject, each) for at, each in enumerate(new)
    ]
    reading = readings[0] if len(readings) == 1 else _combined(readings)
    if skipped:
        reading = _with(reading, intent="unsure", problem="There are too many messages to read.")
    elif reading.has_only_a_hint and any(_read_message("", each).may_ask for each in earlier):
        reading = reading.as_unsure()
    given = normalised(str(ticket.get("order_id") or ""), 200).strip().removeprefix("#")
    orders = list(dict.fromkeys(filter(None, [given, *reading.orders])))
    if not orders and handled:
        orders = read_orders("\n".join([subject, *map(own_text, earlier)]))
    reading = _with(reading, orders=tuple(dict.fromkeys(orders))[:_MAX_ORDERS])
    if not model:
        return reading
    return _with_model(
        reading, "\n\n".join([own_subject(subject), *map(own_text, new)]).strip(), model
    )


def own_text(message: str) -> str:
    return own_words(normalised(message, _MAX_CHARACTERS))


def _read_message(full_subject: str, message: str) -> Reading:
    subject, body = own_subject(full_subject), own_text(message)
    text = f"{subject}\n\n{body}".strip()
    # Quoted text is not the customer's request, but it is history that a person should see.
    recognised = plain.recognise(full_subject, normalised(message, _MAX_CHARACTERS))
    intent = read_intent(subject, body, is_plain=recognised.asks)
    stated = read_amount(text)
    requests = filter(_NAMES_A_REFUND.search, re.split(r"(?<=[.!?])\s|\n|(?i:, i paid)", body))
    is_aside = stated.amount is not None and read_amount("\n".join(requests)).amount is None
    reading = Reading(
        intent=intent,
        amount=stated.amount,
        currencies=stated.currencies,
        amount_unclear=stated.unclear,
        amount_is_aside=is_aside or bool(stated.amount and _WANTS_ALL.search(text)),
        orders=read_orders(f"{full_subject}\n\n{body}")[:50],
        is_about_a_part=recognised.is_about_a_part,
        unrecognised=recognised.unrecognised,
        problem=hint(text) if intent == "other" else None,
    )
    if is_aside and _WANTS_ALL.search(body) and recognised.unrecognised:
        reading = _with(reading, amount=None, currencies=())
    if intent == "refund_request" and len(message) > _MAX_CHARACTERS:
        return _with(reading, intent="unsure", problem="The ticket is too long to be read in full.")
    if intent == "refund_request" and not (recognised.asks or recognised.unrecognised):
        return _with(reading, intent="unsure")
    return reading


def _combined(readings: list[Reading]) -> Reading:
    """Never gives a sure request, because a later message may withdraw or change an earlier one."""
    intents = {each.intent for each in readings} - {"other"}
    latest_sum = next((each for each in reversed(readings) if each.amount), readings[-1])
    relevant = [each for each in readings if each.may_ask] or readings
    return _with(
        latest_sum,
        intent="unsure" if intents - {"refund_status"} else next(iter(intents), "other"),
        orders=tuple(order for each in reversed(readings) for order in each.orders),
        unrecognised=None,
        problem=next((each.problem for each in relevant if each.problem), None),
    )


def _with_model(rules: Reading, text: str, model: Model) -> Reading:
    """Sends the ticket to a person wherever the model differs from the rules, or fails."""
    try:
        answer = ask_model(model, text)
    except Exception as error:  # every provider raises its own, and the text may quote the ticket
        _log.warning("The model could not read a ticket: %s", type(error).__name__)
        problem = f"The model could not read the ticket ({type(error).__name__})."
        return _with(rules, intent="unsure", problem=problem)
    reading = rules
    if answer.intent != rules.intent:
        reading = _with(reading, intent="unsure", problem=f"The model reads it as {answer.intent}.")
    if not rules.orders and answer.order and answer.order in text and reading.intent != "other":
        order = answer.order.removeprefix("#")
        reading = _with(reading, orders=(order,), problem=f"Only the model saw the order {order}.")
    if answer.amount and Decimal(answer.amount) != rules.amount:
        currencies = (answer.currency.upper(),) if answer.currency else ()
        reading = _with(reading, amount=Decimal(answer.amount), currencies=currencies)
        reading = _with(reading, amount_unclear=True)
    return reading


def _with(reading: Reading, **changes: Any) -> Reading:
    return reading.model_copy(update=changes)
