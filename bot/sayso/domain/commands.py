"""Recognises the shell commands that are only literal words, joined by `&&`, `||`, `;` or `|`.

It lists what is known to be inert, and is no shell parser: anything else goes to a person.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sayso.domain.values import Json

MAX_LENGTH = 10_000

Words = tuple[str, ...]

# `~` and `^` are inert after a letter or a digit, as in HEAD~1. zsh expands a leading `=`.
_BARE = r"[A-Za-z0-9][~^]*|[_@%+=:,./-]"
# `$` and backticks are refused even in single quotes, since builtins such as `test -v` and
# `printf -v` expand their arguments again. So is a backslash, which shells read differently.
# Letters outside ASCII need quotes, because a locale can make a blank of one of their bytes.
_QUOTABLE = r"\w #%&()*+,\-./:;<=>?@\[\]^{|}~"
_SINGLE_QUOTED = rf"""'[{_QUOTABLE}"!]*'"""
_DOUBLE_QUOTED = rf'''"[{_QUOTABLE}']*"'''
_TOKEN = re.compile(
    rf" *(?:(?P<joiner>&&|\|\||[;|])|(?P<word>(?!=)(?:{_BARE}|{_SINGLE_QUOTED}|{_DOUBLE_QUOTED})+))"
)
_IN_QUOTES = re.compile(r"""(["'])(.*?)\1""")
# With `=` the first word would be an assignment, and with `%` a job.
_PROGRAM = re.compile(r"[A-Za-z0-9_./][A-Za-z0-9_./+-]*")
_KEYWORDS = re.compile(
    "case|coproc|do|done|elif|else|end|esac|fi|for|foreach|function|if|in|nocorrect|noglob|repeat"
    "|select|then|time|until|while"
)


class Pattern(NamedTuple):
    """A pattern is the words that a command starts with, and whether more may follow."""

    words: Words
    takes_more: bool

    def fits(self, words: Words) -> bool:
        compared = words[: len(self.words)] if self.takes_more else words
        return compared == self.words

    def covers(self, other: "Pattern") -> bool:
        """Returns whether every command that fits the other pattern fits this one."""
        return self.fits(other.words) and (self.takes_more or not other.takes_more)


def is_allowed(command: Json, patterns: Iterable[str]) -> bool:
    """Returns whether the command is literal, and each of its parts fits one of the patterns."""
    parts = split(command)
    parsed = [parse_pattern(pattern) for pattern in patterns]
    for part in parts:
        if not any(pattern.fits(part) for pattern in parsed):
            return False
    return bool(parts)


@lru_cache(maxsize=4096)
def parse_pattern(text: str) -> Pattern:
    """Raises a ValueError unless the text is literal words, with an optional final `*`."""
    stripped = text.strip(" ")
    parts = split(stripped.removesuffix(" *"))
    if len(parts) != 1:
        raise ValueError(
            f"{text!r} is not a program and literal words, with an optional final *, "
            'such as "git log *"'
        )
    return Pattern(parts[0], takes_more=stripped.endswith(" *"))


def split(command: Json) -> list[Words]:
    """Returns the words that each program would get, or nothing if the command is not literal."""
    if not isinstance(command, str) or len(command) > MAX_LENGTH:
        return []
    text = command.rstrip(" ")
    parts: list[list[str]] = [[]]
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token:
            return []
        if token["joiner"]:
            parts.append([])
        else:
            parts[-1].append(token["word"])
        position = token.end()
    if not all(part and _is_program(part[0]) for part in parts):
        return []
    return [_without_quotes(part) for part in parts]


def _without_quotes(words: list[str]) -> Words:
    return tuple(_IN_QUOTES.sub(r"\2", word) for word in words)


def _is_program(word: str) -> bool:
    return bool(_PROGRAM.fullmatch(word)) and not _KEYWORDS.fullmatch(word)
