"""Makes an agent's outcome or error fit to show: short, and without secrets or tracebacks.

Three sorts of secret are hidden: the `secrets` that the caller passes, the values of Sayso's own
secret environment variables, and any text that `redact` recognises as a credential.
"""

import os
from collections.abc import Iterable

from sayso.domain.credentials import is_secret_name
from sayso.domain.masking import redact
from sayso.domain.values import clean, shorten, without_colours

# The most characters that are kept of each.
MAX_ERROR = 1500
MAX_OUTCOME = 100_000
_OVERRUN = 10_000
"""How many characters past the limit are searched, so that the cut leaves no half of a secret."""


def readable_outcome(outcome: str, secrets: Iterable[str]) -> str:
    return _redacted(clean(outcome), secrets, MAX_OUTCOME)


def readable_error(error: str, secrets: Iterable[str] = (), limit: int = MAX_ERROR) -> str:
    """Returns the error redacted and shortened, with any traceback reduced to its last line."""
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
