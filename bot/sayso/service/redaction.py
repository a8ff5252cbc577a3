"""Makes an agent's outcome or error fit to show: short, and without secrets or tracebacks."""

import os
from collections.abc import Iterable

from sayso.domain.credentials import is_secret_name
from sayso.domain.masking import redact
from sayso.domain.values import clean, shorten, without_colours

MAX_ERROR = 1500
MAX_OUTCOME = 100_000


def readable_outcome(outcome: str, known: Iterable[str]) -> str:
    return _redacted(clean(outcome), known, MAX_OUTCOME)


def readable_error(error: str, known: Iterable[str] = (), limit: int = MAX_ERROR) -> str:
    before, traced, after = clean(error).partition("Traceback (most recent call last)")
    if traced:
        last_line = after.strip().rpartition("\n")[2]
        return _redacted(before + last_line, known, limit)
    return _redacted(before, known, limit)


def _redacted(text: str, known: Iterable[str], limit: int) -> str:
    ours = [os.environ[name] for name in os.environ if name != "PWD" and is_secret_name(name)]
    # A colour code between a name and its value would keep a credential from being recognised.
    text = without_colours(text)
    return shorten(redact(text[: limit + 10_000], [*known, *ours]), limit)
