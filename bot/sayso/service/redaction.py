"""Makes an agent's outcome or error fit to show: short, and without secrets or tracebacks."""

import os
from collections.abc import Iterable

from sayso.domain.credentials import is_secret_name
from sayso.domain.masking import redact
from sayso.domain.values import clean, shorten, without_colours

MAX_ERROR = 1500
MAX_OUTCOME = 100_000
_OVERRUN = 10_000
"""How far past the limit secrets are looked for, so that the cut does not leave half of one."""


def readable_outcome(outcome: str, secrets: Iterable[str]) -> str:
    return _redacted(clean(outcome), secrets, MAX_OUTCOME)


def readable_error(error: str, secrets: Iterable[str] = (), limit: int = MAX_ERROR) -> str:
    """Of a traceback, it keeps only the last line."""
    before, _, traceback = clean(error).partition("Traceback (most recent call last)")
    last_line = traceback.strip().rpartition("\n")[2]
    return _redacted(before + last_line, secrets, limit)


def _redacted(text: str, secrets: Iterable[str], limit: int) -> str:
    # PWD is the working directory, although its name looks like a password's.
    our_secrets = [
        os.environ[name] for name in os.environ if name != "PWD" and is_secret_name(name)
    ]
    # A colour code between a name and its value would keep a credential from being recognised.
    text = without_colours(text)
    text = redact(text[: limit + _OVERRUN], [*secrets, *our_secrets])
    return shorten(text, limit)
