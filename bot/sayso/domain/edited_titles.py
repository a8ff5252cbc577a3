"""Builds the title of a gate whose arguments a reviewer has edited.

The agent's question may quote a value that the edit has replaced, so it cannot stand as it is.
"Refund $120?" becomes "Edited: Refund $80?". Where the old value cannot safely be replaced, the
title lists the arguments instead, as in "Edited refund: amount 80, order 1042".
"""

import re
from decimal import Decimal

import regex

from sayso.domain.question import Question
from sayso.domain.values import Json, JsonObject, on_one_line, shorten, to_text

_VALUE_LENGTH = 60
"""The most characters of one argument that a title shows."""
# A number such as 120, 1200.50 or 1,200.50. The bounds only keep the search quick on long text.
_DIGITS = r"(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3}){1,8}|[0-9]{1,28})(?:\.[0-9]{1,18})?)"
# An amount of money, such as $120, 120 € or 120 EUR. The lookarounds refuse a part of a longer
# number, such as the 00 of "120,00 €". This needs `regex`, since `re` has no \p{...}, and does not
# let two groups share a name.
_AMOUNT = regex.compile(
    rf"\p{{Currency_Symbol}} ?{_DIGITS}(?![.,]?\w)"
    rf"|(?<![\w.,]){_DIGITS}(?= ?\p{{Currency_Symbol}}| [A-Z]{{3}}\b)"
)
# A number that only names something, such as "order 1042" or "#7".
_REFERENCE = re.compile(
    r"(?:#|\b(?:order|payment|charge|invoice|ticket|booking|account|customer) #?)[\w-]+",
    re.IGNORECASE,
)
# What may go with the old amount, and be untrue of the new one: another number, as in "50%" or
# "2 x 60", or a word for a share, as in "the full $120".
_TIED_TO_AMOUNT = re.compile(
    r"[\d%]|\b(?:all|entire|full|half|remainder|remaining|rest|total|whole)\b", re.IGNORECASE
)
_PLAIN_NUMBER = re.compile(r"[0-9]{1,28}(\.[0-9]{1,18})?")


def edited_title(question: Question, edits: JsonObject) -> str:
    """Returns the question with its new amount, or else all arguments, the edited ones first.

    `edits` has only the arguments that were changed.
    """
    reworded = _with_new_amount(question, edits)
    if reworded:
        return f"Edited: {reworded}"
    parts = []
    for name, value in edits.items():
        fewer = _fewer_note(question.args.get(name), value)
        parts.append(f"{name} {_brief(value)}{fewer}")
    for name, value in question.args.items():
        if name not in edits:
            parts.append(f"{name} {_brief(value)}")
    return f"Edited {question.action or 'values'}: {', '.join(parts)}"


def _with_new_amount(question: Question, edits: JsonObject) -> str | None:
    """Rewords a question whose only amount is the only edited value, or else returns None."""
    amounts = list(_AMOUNT.finditer(question.text))
    if len(amounts) != 1 or len(edits) != 1:
        return None
    (name,) = edits
    digits = amounts[0]["digits"]
    old = Decimal(digits.replace(",", ""))
    # "$120" may be `amount_cents=12000`, and then an edited `quantity=120` only happens to equal
    # it. So the edited argument must be the only one that has the amount, in either unit.
    args_with_old_amount = [
        key for key, value in question.args.items() if _number(value) in (old, 100 * old)
    ]
    if args_with_old_amount != [name] or _number(question.args[name]) != old:
        return None
    new = _number(edits[name])
    if new is None:
        return None

    start, end = amounts[0].span("digits")
    before = question.text[:start]
    after = question.text[end:]
    other_text = _REFERENCE.sub("", f"{before} {after}")
    if _TIED_TO_AMOUNT.search(other_text):
        return None
    places = _decimal_places(digits, new)
    omits_commas = old >= 1000 and "," not in digits
    separator = "" if omits_commas else ","
    return f"{before}{new:{separator}.{places}f}{after}"


def _decimal_places(old_digits: str, new: Decimal) -> int:
    """Returns as many places as the old amount had, or more if the new one needs them."""
    _, _, old_decimals = old_digits.partition(".")
    _, _, new_decimals = f"{new:f}".partition(".")
    needed = len(new_decimals.rstrip("0"))
    if needed == 1:
        needed = 2  # an amount is written 12.50, not 12.5
    return max(len(old_decimals), needed)


def _number(value: Json) -> Decimal | None:
    text = to_text(value)
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else None


def _fewer_note(old: Json, new: Json) -> str:
    """Returns " (3 fewer)" for a list that lost three items, since a title shows only its start."""
    is_shorter = isinstance(old, list) and isinstance(new, list) and len(new) < len(old)
    return f" ({len(old) - len(new):,} fewer)" if is_shorter else ""


def _brief(value: Json) -> str:
    start = to_text(value)[:1000]  # a value can be a megabyte, and only its start is shown
    return shorten(on_one_line(start), _VALUE_LENGTH)
