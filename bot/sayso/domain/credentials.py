"""Recognises credentials: by the name that a value has, and by their shape inside a text.

Inside a text only characters that no shell or query gives a meaning to are taken for part of a
credential. So what is found can be hidden without hiding anything that could run.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

_SECRET_NAME = re.compile(
    r"(pass(word|wd|phrase)s?|secrets?|credentials?|(?<!page_)(?<!next_)(?<!max_)token"
    r"|(api|access|account|auth|private|signing|secret|encryption|master|stripe|openai)_?keys?"
    r"|(^|_)(pwd|authorization|cookie|cvv|cvc)|(^|db_|smtp_|sql_|redis_|admin_|root_|user_)pass)"
    r"(_?(hash|value|string|confirmation|base|[0-9]+))?$"
)
# These say where a credential is kept, and are not one.
_REFERENCE = re.compile(
    r"\$\{?[A-Z_]+\}?|(arn|op|vault):[\w:/.-]+|[~.]*(/[a-z0-9_.-]+)+|projects/[\w/-]+"
)
_CRYPTO_TOKEN = re.compile(r"[A-Za-z]{2,5}|[a-z]{0,3}[0-9]?[A-Z]{2,6}(\.[a-z])?|0x[0-9a-fA-F]{40}")
_EXPRESSION = re.compile(
    r"(?i:null|none|true|false|default)|[a-z_][a-z0-9_]{0,20}(\.[a-z0-9_]{1,20})+"
)

_INERT = r"[\w!#%*+./:=?@^~-]"
_WORD = rf"{_INERT}+"
_QUOTED_WORD = rf"{_INERT}(?:{_INERT}|\$(?![({{])|,)*"
_NAME = re.compile(
    r"""(?<![\w/-])([\w-]{3,60}+)"""
    r"""(\\?["']?\]?(?:(?:: str)? {1,20}(?:=>|:=|=) |=> ?|=| ?: {0,20}|>)| )"""
)
_VALUE = re.compile(
    r"""(?P<scheme>(?:\\?["'])?(?:[Bb]earer|Basic|[Tt]oken|ApiKey|Bot) )?"""
    rf"""(?:\\?["'](?P<quoted>{_QUOTED_WORD})|(?P<bare>{_WORD}))"""
)
# A variable that is expanded anywhere but as a value may be run, so what it holds is not hidden.
_EXPANSION = regex.compile(r"""(?<!(?:[=:]|Bearer |: | -p| --?[\w-]{3,40} )["']?)\$\{?(\w+)""")
_IN_COMMAND = r"""(?<=^|[;&|(\n"'] *|sudo |exec \S{1,80} )"""
# Each has one group, which is the credential. `regex` lets other threads run during a long search.
_SHAPES = regex.compile(
    "|".join(
        [
            r"\b((?:xox[a-z]|xapp|glpat)-[\w-]+|sk-(?=[\w-]{0,40}(?:[0-9][A-Za-z]|[A-Z]))[\w-]{8,})",
            r"\b((?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|lsv2)_[\w+/=*]+)",
            r"\b(AKIA[0-9A-Z]{16}|AIza[\w-]{35}|(?:hf|npm)_[A-Za-z0-9]{30,})",
            r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]+)",
            r"\bBearer (?=[\w-]{0,40}[0-9A-Z])(\w[\w.~+/=-]{5,})",
            r"hooks\.slack\.com/services/\w+/\w+/(\w+)",
            r"://[\w.%+-]{0,200}:(?![0-9]+[#?])((?:[\w!#%*+.:=@^~-]|\$\$){1,200})@",
            r"://([A-Za-z0-9]{20,200})@",
            r"[?&](?:key|sig|signature|X-Amz-Signature)=([\w%+=-]{16,})",
            r"\b(?:session|sessionid|sid)=([\w%+=-]{16,})",
            rf"\bcurl\b[^\n;|&]{{0,300}}? (?:-u|--user) ?[\"']?[\w.@-]*:({_WORD})",
            rf"\b(?=m){_IN_COMMAND}(?:mysql\w*|mariadb) (?:[^\n;|&]{{0,300}}? )?-p[\"']?({_WORD})",
            rf"\b(?:sshpass|docker login|mongosh) (?:[^\n;|&]{{0,100}}? )??-p ?[\"']?({_WORD})",
            rf"\bredis-cli (?:[^\n;|&]{{0,100}}? )?-a [\"']?({_WORD})",
            rf"\b(?i:password|identified by) '({_QUOTED_WORD})",
        ]
    )
)
_PAIR = regex.compile(
    rf"""name"?: ?"?([\w-]{{3,60}})"?,?\s{{0,40}}"?value"?: ?["']?({_QUOTED_WORD})""",
    regex.IGNORECASE,
)
_PRIVATE_KEY = regex.compile(r"PRIVATE KEY-----((?:[\sA-Za-z0-9+/=:,]|\\n|-(?!-))++)")


@lru_cache(4096)
def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).strip("_").lower()


def is_secret_name(name: str) -> bool:
    """Returns whether a name ends in a word for a credential. `secret_name` does not."""
    return _ends_in_secret(name[-100:])


@lru_cache(4096)
def _ends_in_secret(name: str) -> bool:
    return _SECRET_NAME.search(snake_case(name)) is not None


def is_public(name: str, value: str) -> bool:
    """Returns whether a value is plainly no credential, although its name suggests one."""
    is_currency = name.lower().endswith("token") and _CRYPTO_TOKEN.fullmatch(value)
    # Under `secret`, words joined by hyphens are a secret's name and not its value.
    is_slug = name.lower() in ("secret", "secrets") and re.fullmatch("[a-z]+([/-][a-z]+)+", value)
    return bool(not value or is_currency or is_slug or _REFERENCE.fullmatch(value))


def looks_random(text: str) -> bool:
    """Returns whether a text has a run of letters and digits that is no word, name or path."""
    runs = re.findall(r"[A-Za-z0-9!@#%]{6,}", text)
    mixed = any(
        re.search(r"[A-Za-z].*[0-9]|[0-9].*[A-Za-z]|[a-z][A-Z].*[A-Z]", r[:80]) for r in runs
    )
    return mixed and ("/" not in text or (len(text) >= 20 and text != text.lower()))


def looks_generated(text: str) -> bool:
    """Returns whether a text looks random in a way that no name such as `orders2024` does."""
    runs = re.findall(r"[A-Za-z0-9]{8,}", text[:200])
    return looks_random(text) and any(len(re.findall("[0-9]+", run)) > 1 for run in runs)


def spans_in(text: str) -> Iterator[tuple[int, int]]:
    """Yields where each credential in a text starts and ends. Spans may overlap."""
    for found in _SHAPES.finditer(text):
        yield found.span(found.lastindex or 0)
    for key in _PRIVATE_KEY.finditer(text):
        lines = re.compile(r"(?<!\\)[A-Za-z0-9+/=]+").finditer(text, *key.span(1))
        yield from (line.span() for line in lines if looks_random(line[0]) or "=" in line[0])
    for pair in _PAIR.finditer(text):
        name, value = pair.groups()
        if is_secret_name(name) and not is_public(name, value):
            yield pair.span(2)
    yield from _assigned(text)


def _assigned(text: str) -> Iterator[tuple[int, int]]:
    """Yields the values that follow a credential's name, as in `PASSWORD=x` and `--token x`."""
    at, expanded = 0, set(_EXPANSION.findall(text) if "$" in text else ())
    while named := _NAME.search(text, at):
        at, (name, separator) = named.end(), named.groups()
        if not is_secret_name(name) or name.startswith(("--no-", "--from-")):
            continue
        if not (found := _VALUE.match(text, at)):
            continue
        at, value = found.end(), found["quoted"] or found["bare"]
        is_code = text[at : at + 1] in ("(", "[") or _EXPRESSION.fullmatch(found["bare"] or "")
        if is_code or name in expanded or "/.." in value or is_public(name, value):
            at = found.start() if len(value) < 100 else at  # it may be the next name
        elif separator in (" ", ">") and name[0] != "-":
            at = found.start() if len(value) < 100 else at
            if looks_generated(value):
                yield found.span(found.lastgroup or 0)
        elif looks_random(value) or _is_password(named, found):
            yield found.span("quoted" if found["quoted"] else "bare")


def _is_password(named: re.Match[str], found: re.Match[str]) -> bool:
    """Returns whether a value that could be a word, a file or a program is plainly none of them."""
    (name, separator), value = named.groups(), found["quoted"] or found["bare"]
    if "/" in value or value[0] in "-.~*=" or snake_case(name) == "secret":
        return False
    before = named.string[max(0, named.start() - 40) : named.start()]
    is_argument = re.search(r"(\(|, |\b(?i:set) )\Z", before)  # whose bare value is a variable
    if found["quoted"] or found["scheme"] or (separator in ("=", " ") and not is_argument):
        return True
    is_own_line = re.search(r"(^|(?<!\\)\n) *\Z", before) and (
        named.string[found.end() : found.end() + 1] in ("", "\n")
    )
    return separator == ": " and len(value) >= 6 and bool(is_own_line)
