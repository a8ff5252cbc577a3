"""Reads a support ticket's words for what the customer wants: the intent, an amount and orders.

The result is a `Reading`, which `policy.py` then compares with the customer's payments. Regular
expressions do the reading. An optional chat model gives a second opinion, which can send a ticket
to a person but never makes a refund automatic.

`plain.py` says whether every sentence is simple enough to be paid without a person. A hint
(`hints.py`) is a word such as "overcharged" in a ticket that names no refund.
"""

import logging
import re
from decimal import Decimal

from pydantic import BaseModel

from sayso_triage.reading import plain
from sayso_triage.reading.amounts import count_amounts, read_amount
from sayso_triage.reading.hints import hint
from sayso_triage.reading.intent import Intent, read_intent
from sayso_triage.reading.model import Model, ask_model
from sayso_triage.reading.orders import read_orders
from sayso_triage.reading.quotes import own_subject, own_words
from sayso_triage.reading.text import normalised
from sayso_triage.state import Ticket, messages

# These bound the work on one ticket.
_MAX_MESSAGE_CHARACTERS = 50_000
_MAX_SUBJECT_CHARACTERS = 1000
_MAX_ORDER_CHARACTERS = 200
_MAX_ORDERS_IN_A_MESSAGE = 50
_MAX_ORDERS_TO_LOOK_UP = 5
_MAX_OTHER_MESSAGES = 10  # read on each side of the first new message

# ", I paid" counts as a break, since the amount that follows it is not the one asked for.
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s|\n|(?i:, i paid)")
_NAMES_A_REFUND = re.compile(r"refund|reimburse|\bback\b", re.IGNORECASE)
_WANTS_ALL = re.compile(
    r"\b(?:full refund|in full"
    r"|refund (?:me )?(?:everything|it all|all of it|the (?:whole|entire|full)))",
    re.IGNORECASE,
)

_log = logging.getLogger(__name__)


class Reading(BaseModel, frozen=True):
    """A reading is what a ticket's words say, before any payment is looked up."""

    intent: Intent
    amount: Decimal | None = None
    currencies: tuple[str, ...] = ()
    """Lists the possible currencies, likeliest first: "$" has several. It is empty if unstated."""
    amount_unclear: bool = False
    """The customer may want a partial refund, and no single amount says how much."""
    amount_is_aside: bool = False
    """The amount is mentioned in passing, as in "I paid $40", and may not be what is asked for."""
    is_about_a_part: bool = False
    """Only some of the goods seem to be at fault."""
    orders: tuple[str, ...] = ()
    unrecognised: str | None = None
    """Holds the first sentence that is not simple enough for an automatic refund."""
    problem: str | None = None
    """Says why a person must look at the ticket, whatever its intent."""

    @property
    def may_ask(self) -> bool:
        """Is True if the ticket asks for a refund, or might."""
        return self.intent in ("refund_request", "unsure")

    @property
    def has_only_a_hint(self) -> bool:
        """Is True if the ticket names no refund, but has a hint that it may be about one."""
        return self.intent == "other" and self.problem is not None

    def as_unsure(self) -> "Reading":
        """Returns the reading as a possible request, without its `problem`.

        That text would be a hint's "It names no refund", which misleads once a request is
        suspected.
        """
        return _with(self, intent="unsure", problem=None)


def read(ticket: Ticket, model: Model | None = None, *, handled: int = 0) -> Reading:
    """Returns the reading of a ticket's new messages.

    The first `handled` messages were dealt with in earlier turns. They are used only to find an
    order that the new ones omit, and to tell whether a hint continues an earlier request.
    """
    all_messages = messages(ticket)
    handled = min(handled, len(all_messages) - 1)
    earlier = all_messages[:handled][:_MAX_OTHER_MESSAGES]
    new = all_messages[handled:]
    has_too_many = len(new) > 1 + _MAX_OTHER_MESSAGES
    if has_too_many:
        new = [new[0], *new[-_MAX_OTHER_MESSAGES:]]
    subject = normalised(ticket.get("subject") or "", _MAX_SUBJECT_CHARACTERS)

    # The subject belongs to the ticket's first message alone.
    reading = _read_messages("" if handled else subject, new)
    if has_too_many:
        reading = _with(reading, intent="unsure", problem="There are too many messages to read.")
    elif reading.has_only_a_hint and _any_may_ask(earlier):
        reading = reading.as_unsure()

    orders = [*_order_in_field(ticket), *reading.orders]
    if not orders and handled:
        orders = read_orders("\n".join([subject, *map(own_text, earlier)]))
    distinct_orders = tuple(dict.fromkeys(orders))
    reading = _with(reading, orders=distinct_orders[:_MAX_ORDERS_TO_LOOK_UP])

    if not model:
        return reading
    text = "\n\n".join([own_subject(subject), *map(own_text, new)]).strip()
    return _checked_by_model(reading, text, model)


def own_text(message: str) -> str:
    """Returns the message without the earlier ones that it quotes."""
    return own_words(normalised(message, _MAX_MESSAGE_CHARACTERS))


def _order_in_field(ticket: Ticket) -> list[str]:
    field = str(ticket.get("order_id") or "")
    order = normalised(field, _MAX_ORDER_CHARACTERS).strip().removeprefix("#")
    return [order] if order else []


def _any_may_ask(texts: list[str]) -> bool:
    return any(_read_message("", text).may_ask for text in texts)


def _read_messages(subject: str, texts: list[str]) -> Reading:
    first = _read_message(subject, texts[0])
    if len(texts) == 1:
        return first
    later = [_read_message("", text) for text in texts[1:]]
    return _combined([first, *later])


def _read_message(full_subject: str, message: str) -> Reading:
    subject = own_subject(full_subject)
    body = own_text(message)
    text = f"{subject}\n\n{body}".strip()
    # Quoted text is not the customer's request, but it is history that a person should see.
    recognised = plain.recognise(full_subject, normalised(message, _MAX_MESSAGE_CHARACTERS))
    intent = read_intent(subject, body, is_plain=recognised.asks)
    stated = read_amount(text)
    about_a_refund = _sentences_about_a_refund(body)
    is_aside = stated.amount is not None and read_amount(about_a_refund).amount is None
    # Equal amounts may be one sum said twice, or two that add up.
    asks_twice = count_amounts(about_a_refund) > 1
    also_wants_all = bool(stated.amount and _WANTS_ALL.search(text))
    reading = Reading(
        intent=intent,
        amount=stated.amount,
        currencies=stated.currencies,
        amount_unclear=stated.unclear or asks_twice,
        amount_is_aside=is_aside or also_wants_all,
        orders=read_orders(f"{full_subject}\n\n{body}")[:_MAX_ORDERS_IN_A_MESSAGE],
        is_about_a_part=recognised.is_about_a_part,
        unrecognised=recognised.unrecognised,
        problem=hint(text) if intent == "other" else None,
    )
    # The customer wants everything back, so an amount that they mention elsewhere is dropped. A
    # plain ticket keeps it, so that it goes to a person if that amount is not what can be refunded.
    if is_aside and _WANTS_ALL.search(body) and recognised.unrecognised:
        reading = _with(reading, amount=None, currencies=())
    if intent == "refund_request" and len(message) > _MAX_MESSAGE_CHARACTERS:
        return _with(reading, intent="unsure", problem="The ticket is too long to be read in full.")
    # Every sentence is simple and none of them asks, so `plain.py` does not confirm the request.
    if intent == "refund_request" and not (recognised.asks or recognised.unrecognised):
        return _with(reading, intent="unsure")
    return reading


def _sentences_about_a_refund(body: str) -> str:
    sentences = _SENTENCE_BREAK.split(body)
    return "\n".join(sentence for sentence in sentences if _NAMES_A_REFUND.search(sentence))


def _combined(readings: list[Reading]) -> Reading:
    """Merges the readings of several messages, which are given oldest first."""
    with_an_amount = [reading for reading in readings if reading.amount]
    latest = with_an_amount[-1] if with_an_amount else readings[-1]
    orders: list[str] = []
    for reading in reversed(readings):
        orders += reading.orders
    requests = [reading for reading in readings if reading.may_ask]
    # A hint's problem, "It names no refund", would mislead beside a message that may ask for one.
    relevant = requests or readings
    problems = [reading.problem for reading in relevant if reading.problem]
    return _with(
        latest,
        intent=_combined_intent(readings),
        orders=tuple(orders),
        unrecognised=None,
        problem=problems[0] if problems else None,
    )


def _combined_intent(readings: list[Reading]) -> Intent:
    """Never returns "refund_request", since a later message may withdraw or change a request."""
    if any(reading.may_ask for reading in readings):
        return "unsure"
    if any(reading.intent == "refund_status" for reading in readings):
        return "refund_status"
    return "other"


def _checked_by_model(by_patterns: Reading, text: str, model: Model) -> Reading:
    """Returns the reading, marked for a person wherever the chat model disagrees or fails."""
    try:
        answer = ask_model(model, text)
    except Exception as error:  # each provider has its own exception types
        # Only the type is logged, since the error's text may quote the ticket.
        _log.warning("The model could not read a ticket: %s", type(error).__name__)
        problem = f"The model could not read the ticket ({type(error).__name__})."
        return _with(by_patterns, intent="unsure", problem=problem)
    reading = by_patterns
    if answer.intent != by_patterns.intent:
        reading = _with(reading, intent="unsure", problem=f"The model reads it as {answer.intent}.")
    lacks_an_order = not by_patterns.orders and reading.intent != "other"
    if lacks_an_order and answer.order and answer.order in text:
        order = answer.order.removeprefix("#")
        reading = _with(reading, orders=(order,), problem=f"Only the model saw the order {order}.")
    if answer.amount and Decimal(answer.amount) != by_patterns.amount:
        currencies = (answer.currency.upper(),) if answer.currency else ()
        amount = Decimal(answer.amount)
        reading = _with(reading, amount=amount, currencies=currencies, amount_unclear=True)
    return reading


def _with(reading: Reading, **changes: object) -> Reading:
    return reading.model_copy(update=changes)
