"""Titles an edited gate, whose own question may quote a value that is no longer true."""

import re
from decimal import Decimal

import regex

from sayso.domain.question import Question
from sayso.domain.values import Json, JsonObject, on_one_line, shorten, to_text

_VALUE_LENGTH = 60
_DIGITS = r"(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3}){1,8}|[0-9]{1,28})(?:\.[0-9]{1,18})?)"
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
    parts = [
        f"{name} {_brief(value)}{_removed(question.args.get(name), value)}"
        for name, value in edits.items()
    ]
    parts += [
        f"{name} {_brief(value)}" for name, value in question.args.items() if name not in edits
    ]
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
    decimals = f"{new:f}".partition(".")[2].rstrip("0")
    places = max(len(digits.partition(".")[2]), len(decimals), 2 if decimals else 0)
    return f"{before}{new:,.{places}f}{after}"


def _number(value: Json) -> Decimal | None:
    text = to_text(value)
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else None


def _removed(old: Json, new: Json) -> str:
    """Says that a list has become shorter, which its first items do not show."""
    is_shorter = isinstance(old, list) and isinstance(new, list) and len(new) < len(old)
    return f" ({len(old) - len(new):,} fewer)" if is_shorter else ""


def _brief(value: Json) -> str:
    return shorten(on_one_line(to_text(value)[:1000]), _VALUE_LENGTH)
