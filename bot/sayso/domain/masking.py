"""Keeps credentials off cards, out of error messages and out of Sayso's own tables."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from sayso.domain.values import to_json, to_text

MASK = "••••••"

_SECRET_KEY = re.compile(
    r"pass(word|wd|phrase)|secrets?($|_)|credential|(api|access|private|signing)_?key"
    r"|token$|(^|_)(pwd|authorization|cookie|cvv|cvc)$"
)
_SECRET_TEXT = re.compile(
    r"\b(xox[a-z]|xapp)-[\w-]+|\b([sr]k_(live|test)|whsec|gh[pousr])_[\w+/=*]+|\bsk-[\w-]{8,}"
    r"|\bAKIA[0-9A-Z]{16}|(?<=\bBearer )[\w.~+/=-]+"
)
_URL_PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/]+(?=@)")
_ASSIGNMENT = re.compile(r"""\b([\w-]{1,40})(["']?\s?[=:]\s?)(?=("[^"]*"|'[^']*'|[^\s&,;)}]+))""")


def is_secret(key: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", key).strip("_").lower()
    return _SECRET_KEY.search(words) is not None


def _hides(key: str, value: Any) -> bool:
    return is_secret(key) and not isinstance(value, bool | None)


def mask(value: Any) -> Any:
    """Hides the values under keys such as `password`, at any depth."""
    if isinstance(value, dict):
        return {key: MASK if _hides(key, part) else mask(part) for key, part in value.items()}
    return [mask(part) for part in value] if isinstance(value, list) else value


def masked_text(value: Any) -> str:
    """Masks an object before turning it into text, which has no keys to mask by."""
    return to_text(mask(to_json(value)))


def secrets_in(value: Any) -> Iterator[str]:
    """Yields the texts that `mask` hides, so that prose which quotes them can hide them too."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from [part] if isinstance(part, str) and is_secret(key) else secrets_in(part)
    elif isinstance(value, list):
        for part in value:
            yield from secrets_in(part)


def without(secrets: Iterable[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= 6:  # anything shorter turns up inside ordinary words and amounts
            text = text.replace(secret, MASK)
    return text


def redact(text: str, known: Iterable[str] = ()) -> str:
    """Removes the `known` secrets, and anything shaped like one, from an error message."""
    text = _URL_PASSWORD.sub(rf"\1{MASK}", _SECRET_TEXT.sub(MASK, without(known, text)))
    for match in reversed(list(_ASSIGNMENT.finditer(text))):
        if is_secret(match[1]):
            text = text[: match.start(3)] + MASK + text[match.end(3) :]
    return text
