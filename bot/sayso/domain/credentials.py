"""Recognises credentials: by the name that a value has, and by their shape inside a text.

Inside a text only characters that no shell or query gives a meaning to are taken for part of a
credential. So what is found can be hidden without hiding anything that could run.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

_SECRET_NAME = re.compile(
    r"(pass(word|wd|phrase)s?|secrets?|credentials?|(?<!page_)(?<!next_)token"
    r"|(api|access|auth|private|signing|secret|encryption|master)_?keys?"
    r"|(^|_)(pwd|authorization|cookie|cvv|cvc|(db|smtp|admin|root|user)_pass))"
    r"(_?(hash|value|string|confirmation|base|[0-9]+))?$"
)
# These say where a credential is kept, and are not one.
_REFERENCE = re.compile(r"\$\{?[A-Z_]+\}?|(arn|op|vault):[\w:/.-]+|[~.]*(/[a-z0-9_.-]+)+")
_CRYPTO_TOKEN = re.compile(r"[A-Za-z]{2,5}|[a-z]{0,3}[A-Z]{2,6}(\.[a-z])?|0x[0-9a-fA-F]{40}")

_INERT = r"[\w!#%*+./:=?@^~-]"
_WORD = rf"{_INERT}+"
_QUOTED_WORD = rf"{_INERT}(?:{_INERT}|\$(?![({{])|,)*"
_NAME = re.compile(r"""(?<![\w-])([\w-]{3,60}+)(\\?["']?\]?(?:=| = | ?: ?)| )""")
_VALUE = re.compile(
    r"""(?P<scheme>(?:\\?["'])?(?:[Bb]earer|Basic|[Tt]oken) )?"""
    rf"""(?:\\?["'](?P<quoted>{_QUOTED_WORD})|(?P<bare>{_INERT}+))"""
)
# Each has one group, which is the credential. `regex` lets other threads run during a long search.
_SHAPES = regex.compile(
    "|".join(
        [
            r"\b((?:xox[a-z]|xapp|glpat)-[\w-]+|sk-(?=[\w-]{0,40}(?:[0-9][A-Za-z]|[A-Z]))[\w-]{8,})",
            r"\b((?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|lsv2)_[\w+/=*]+)",
            r"\b(AKIA[0-9A-Z]{16}|AIza[\w-]{35})",
            r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]+)",
            r"\bBearer (?=[\w-]{0,40}[0-9A-Z])(\w[\w.~+/=-]{5,})",
            r"hooks\.slack\.com/services/\w+/\w+/(\w+)",
            r"://[\w.%+-]{0,200}:([\w!%*+.:=@^~-]{1,200})@",
            rf"\bcurl\b[^\n;|&]{{0,300}}? (?:-u|--user) ?[\"']?[\w.@-]*:({_WORD})",
            rf"\b(?:mysql\w*|mariadb)\b[^\n;|&]{{0,300}}? -p[\"']?({_WORD})",
            rf"\bsshpass -p ?[\"']?({_WORD})",
            rf"\b(?i:password|identified by) '({_QUOTED_WORD})",
        ]
    )
)
_PRIVATE_KEY = re.compile(r"PRIVATE KEY-----((?:(?:\r?\n|\\n)[A-Za-z0-9+/=]+)+)")


@lru_cache(4096)
def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).strip("_").lower()


def is_secret_name(name: str) -> bool:
    """Returns whether a name ends in a word for a credential, as `secret_name` does not."""
    return _SECRET_NAME.search(snake_case(name[-100:])) is not None


def is_public(name: str, value: str) -> bool:
    """Returns whether a value is plainly no credential, although its name suggests one."""
    is_coin = name.lower().endswith("token") and _CRYPTO_TOKEN.fullmatch(value)
    return bool(not value or is_coin or _REFERENCE.fullmatch(value))


def looks_random(text: str) -> bool:
    """Returns whether a text has a run of letters and digits that is no word, name or path."""
    runs = re.findall(r"[A-Za-z0-9!@#%]{6,}", text)
    mixed = any(
        re.search(r"[A-Za-z].*[0-9]|[0-9].*[A-Za-z]|[a-z][A-Z].*[A-Z]", r[:80]) for r in runs
    )
    return mixed and ("/" not in text or (len(text) >= 20 and text != text.lower()))


def spans_in(text: str) -> Iterator[tuple[int, int]]:
    """Yields where each credential in a text starts and ends. Spans may overlap."""
    for found in _SHAPES.finditer(text):
        yield found.span(found.lastindex or 0)
    for key in _PRIVATE_KEY.finditer(text):
        lines = re.compile(r"(?<!\\)[A-Za-z0-9+/=]+").finditer(text, *key.span(1))
        yield from (line.span() for line in lines if looks_random(line[0]) or "=" in line[0])
    yield from _assigned(text)


def _assigned(text: str) -> Iterator[tuple[int, int]]:
    """Yields the values that follow a credential's name, as in `PASSWORD=x` and `--token x`."""
    at, expanded = 0, set(re.findall(r"\$\{?(\w+)", text))
    while named := _NAME.search(text, at):
        at, (name, separator) = named.end(), named.groups()
        if (separator == " " and name[0] != "-") or not is_secret_name(name):
            continue
        if not (found := _VALUE.match(text, at)):
            continue
        at, value = found.end(), found["quoted"] or found["bare"]
        is_call = text[at : at + 1] in ("(", "[")
        if is_call or is_public(name, value):
            continue
        if looks_random(value) or (name not in expanded and _is_password(named, found)):
            yield found.span("quoted" if found["quoted"] else "bare")


def _is_password(named: re.Match[str], found: re.Match[str]) -> bool:
    """Returns whether a value that could be a word, a file or a program is plainly none of them."""
    (name, separator), value = named.groups(), found["quoted"] or found["bare"]
    if "/" in value or value[0] in "-.~*=" or snake_case(name) == "secret":
        return False
    if found["quoted"] or found["scheme"] or separator in ("=", " "):
        return True
    before = named.string[max(0, named.start() - 40) : named.start()]
    is_own_line = re.search(r"(^|(?<!\\)\n) *\Z", before) and (
        named.string[found.end() : found.end() + 1] in ("", "\n")
    )
    return separator == ": " and len(value) >= 6 and bool(is_own_line)
