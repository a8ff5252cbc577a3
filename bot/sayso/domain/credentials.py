"""Says whether a name or a value looks like a credential's, so that it can be hidden on a card.

A secret name, such as `password`, is enough to hide its value. A doubtful name, such as `MAPS_KEY`,
is enough only if the value looks generated too, as `Zq8nR3wTy1` does.

Long names and values are cut short before they are searched, to bound the time that a search takes.
"""

import re
from functools import lru_cache

# The words that make a credential of a `key` after them, as in `api_key` or `stripe_key`.
_KEY_OWNERS = (
    "api|access|account|auth|private|signing|secret|encryption|master|stripe|openai|anthropic"
    "|jwt|hmac|aes|fernet|crypto|cipher|license|licence|webhook|sendgrid|mailgun|service_role"
)
# The same for `pass` and `pw`, as in `db_pass`.
_PASS_OWNERS = "db|smtp|sql|redis|admin|root|user|mail|ftp|ssh|pg|ldap|proxy|auth|require"
# The end of a name in snake case, such as `db_password`, `api_keys`, `token_2` or `password_hash`.
# `page_token`, `next_token` and `max_token` are left out.
_SECRET_NAME = re.compile(
    r"(pass(word|wd|_?phrase|code)s?|secrets?|credentials?|(?<!page_)(?<!next_)(?<!max_)token"
    rf"|({_KEY_OWNERS})_?keys?|(^|({_PASS_OWNERS})_?)(pass|pw)"
    r"|(^|_)(pw|pwd|psk|authorization|cookie|cvv|cvc))"
    r"(_?(hash|value|string|confirmation|base|[0-9]+))?$"
)
# A setting such as `MAPS_KEY` may hold a credential or a column's name, so its value decides.
_DOUBTFUL_NAME = re.compile(
    r"[A-Z0-9_]+_(KEY|PASS|PAT|AUTH|SALT|PEPPER|CREDS?|SK|TOK|SEC)"
    r"|(?i:(.*[_-])?(app|client|consumer|deploy|session|admin|service|subscription)[_-]?key)"
    r"|(?i:.*(secret|password|token|api_key)_(prod|production|live|staging|dev|test|old|new))"
)
# Keys that are not secret, such as `sort_key` or `idempotency_key`.
_NAME_OF_PUBLIC_KEY = re.compile(
    r"(^|_)(sort|partition|primary|foreign|unique|hash|range|row|shard|cache|lock|index|lookup"
    r"|idempotency|dedupe?|routing|object|s3|file|issue|project|group|order|public|pub|publishable"
    r"|site|host|gpg)_key$"
)
# These only say where a credential is kept: `$TOKEN`, `arn:...`, `vault:...` or `/run/secrets/db`.
_REFERENCE = re.compile(
    r"\$\{?[A-Z_]+\}?|(arn|op|vault):[\w:/.-]+|[~.]*(/[a-z0-9_.-]+)+|projects/[\w/-]+"
)
# Letters with digits, as in `hunter2`, or capitals among small letters, as in `aBcD`.
_MIXED_CHARACTERS = re.compile(r"[A-Za-z].*[0-9]|[0-9].*[A-Za-z]|[a-z][A-Z].*[A-Z]")
# A cryptocurrency is called a token too. This is its symbol, such as USDC, or its address.
_CRYPTOCURRENCY = re.compile(
    r"[A-Za-z]{2,5}|[a-z]{0,3}[0-9]?[A-Z]{2,6}(\.[a-z])?|0x[0-9a-fA-F]{40}"
)


@lru_cache(4096)
def snake_case(name: str) -> str:
    """Returns `api_key` for `apiKey`, `API-KEY` or `api key`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).strip("_").lower()


def is_secret_name(name: str) -> bool:
    """Returns whether a name ends in a word for a credential. `secret_name` does not."""
    return _ends_in_secret(name[-100:])


@lru_cache(4096)
def _ends_in_secret(name: str) -> bool:
    return _SECRET_NAME.search(snake_case(name)) is not None


def is_doubtful_name(name: str) -> bool:
    """Returns whether a name is a credential's provided that its value looks generated."""
    if len(name) > 100 or not _DOUBTFUL_NAME.fullmatch(name):
        return False
    return not _NAME_OF_PUBLIC_KEY.search(snake_case(name))


def is_public(name: str, value: str) -> bool:
    """Returns whether a value is plainly no credential, although its name suggests one."""
    is_currency = name.lower().endswith("token") and _CRYPTOCURRENCY.fullmatch(value)
    # Under `secret`, words joined by hyphens are a secret's name and not its value.
    is_slug = name.lower() in ("secret", "secrets") and re.fullmatch("[a-z]+([/-][a-z]+)+", value)
    return bool(not value or is_currency or is_slug or _REFERENCE.fullmatch(value))


def looks_random(text: str) -> bool:
    """Returns whether a text has a run of letters and digits that is no word, name or path.

    This is the looser of two tests: `hunter2` and `orders2024` both pass it.
    """
    runs = re.findall(r"[A-Za-z0-9!@#%$&^*]{6,}", text)
    if not any(_MIXED_CHARACTERS.search(run[:80]) for run in runs):
        return False
    # A slash makes it a path, unless it is long and has capitals, as base64 does.
    return "/" not in text or (len(text) >= 20 and text != text.lower())


def looks_generated(text: str) -> bool:
    """Returns whether a text looks random in a way that no name such as `orders2024` does."""
    runs = re.findall(r"[A-Za-z0-9!@#%$&^*()+=]{8,}", text[:200])
    return looks_random(text) and any(map(_alternates, runs))


def _alternates(run: str) -> bool:
    """Returns whether digits or capitals interrupt the letters more often than in any name."""
    has_scattered_digits = len(re.findall("[0-9]+", run)) > 1
    has_scattered_capitals = len(re.findall("[A-Z][a-z]?(?=[A-Z][a-z])", run)) > 2
    return has_scattered_digits or has_scattered_capitals
