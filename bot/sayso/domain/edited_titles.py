"""Titles an edited gate, whose own question may quote a value that is no longer true."""

import re
from decimal import Decimal

import regex

from sayso.domain.question import Question
from sayso.domain.values import Json, JsonObject, on_one_line, shorten, to_text

_VALUE_LENGTH = 60
_DIGITS = r"(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3}){1,8}|[0-9]{1,28})(?:\.[0-9]{1,18})?)"
# A sum of money has a currency's symbol before or after it, or a code such as EUR after it.
_SUM = regex.compile(
    rf"\p{{Currency_Symbol}} ?{_DIGITS}(?![.,]?\w)"
    rf"|(?<![\w.,]){_DIGITS}(?= ?\p{{Currency_Symbol}}| [A-Z]{{3}}\b)"
)
_PLAIN_NUMBER = re.compile(r"[0-9]{1,28}(\.[0-9]{1,18})?")


def edited_title(question: Question, edits: JsonObject) -> str:
    """Returns the question with its new sum or, if that may not be true, the new values."""
    reworded = _with_new_sum(question, edits)
    if reworded:
        return f"Edited: {reworded}"
    parts = []
    for name, value in edits.items():
        removed = _removed(question.args.get(name), value)
        parts.append(f"{name} {_brief(value)}{removed}")
    for name, value in question.args.items():
        if name not in edits:
            parts.append(f"{name} {_brief(value)}")
    return f"Edited {question.action or 'values'}: {', '.join(parts)}"


def _with_new_sum(question: Question, edits: JsonObject) -> str | None:
    """Rewords a question whose only sum of money is the only value that was edited."""
    sums = list(_SUM.finditer(question.text))
    if len(sums) != 1 or len(edits) != 1:
        return None
    (name,) = edits
    digits = sums[0]["digits"]
    quoted = Decimal(digits.replace(",", ""))
    names_of_quoted = [key for key, value in question.args.items() if _number(value) == quoted]
    new = _number(edits[name])
    if new is None or names_of_quoted != [name]:
        return None

    start, end = sums[0].span("digits")
    before = question.text[:start]
    after = question.text[end:]
    # A share, or the same number again, would be untrue beside the new sum.
    other_numbers = re.findall(r"[0-9]+(?:\.[0-9]+)?", f"{before} {after}".replace(",", ""))
    if "%" in question.text or quoted in map(Decimal, other_numbers):
        return None
    places = _decimal_places(digits, new)
    return f"{before}{new:,.{places}f}{after}"


def _decimal_places(old_digits: str, new: Decimal) -> int:
    """Returns as many places as the old sum had, or more if the new sum needs them."""
    _, _, old_decimals = old_digits.partition(".")
    _, _, new_decimals = f"{new:f}".partition(".")
    needed = len(new_decimals.rstrip("0"))
    if needed == 1:
        needed = 2  # a sum is written 12.50, not 12.5
    return max(len(old_decimals), needed)


def _number(value: Json) -> Decimal | None:
    text = to_text(value)
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else None


def _removed(old: Json, new: Json) -> str:
    """Says that a list has become shorter, which its first items do not show."""
    is_shorter = isinstance(old, list) and isinstance(new, list) and len(new) < len(old)
    return f" ({len(old) - len(new):,} fewer)" if is_shorter else ""


def _brief(value: Json) -> str:
    return shorten(on_one_line(to_text(value)[:1000]), _VALUE_LENGTH)
