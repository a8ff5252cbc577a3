"""Says whether a shell command fits a rule's `commands`, such as `["git status", "git log *"]`.

A rule may approve such a command with no card, so only a literal command can fit: one made of fixed
words, joined by `&&`, `||`, `;` or `|`. `git log -5 && git status` is literal. `git log $(rm x)`
and `git log > x` are not. A part is what stands between those joiners: one program with its
arguments. Every part must fit a pattern.

This is not a shell parser. It lists the characters that are known to mean nothing special to a
shell, and a command with any other goes to a person.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sayso.domain.values import Json

MAX_LENGTH = 10_000
"""In characters. It bounds the work on a command from a model. A longer one fits no pattern."""

Words = tuple[str, ...]
"""One part of a command, without its quotes, such as `("git", "add", "a b")`."""

# A regex for one unquoted piece of a word. `~` and `^` may only follow a letter or a digit, as in
# `HEAD~1`, where shells leave them alone by default. With zsh's EXTENDED_GLOB option they are glob
# operators even there, so a word such as `HEAD^` can expand to the names of files.
_UNQUOTED = r"[A-Za-z0-9][~^]*|[_@%+=:,./-]"
# The characters that may stand in quotes, written as the inside of a regex's `[...]`.
# - `$` and backticks are left out even for single quotes, since builtins such as `test -v` and
#   `printf -v` expand their arguments again.
# - A backslash is left out, since shells differ in how they read it.
# - `\w` lets in letters outside ASCII. They must be quoted, since some locales read one of their
#   bytes as a space.
_QUOTABLE_CHARACTERS = r"\w #%&()*+,\-./:;<=>?@\[\]^{|}~"
# Only single quotes may hold a `!`. In double quotes, it can recall a command from the history.
_SINGLE_QUOTED = rf"""'[{_QUOTABLE_CHARACTERS}"!]*'"""
_DOUBLE_QUOTED = rf'''"[{_QUOTABLE_CHARACTERS}']*"'''
_JOINER = r"&&|\|\||[;|]"
# A word may not start with `=`, since zsh expands `=ls` to the path of `ls`.
_WORD = rf"(?!=)(?:{_UNQUOTED}|{_SINGLE_QUOTED}|{_DOUBLE_QUOTED})+"
_TOKEN = re.compile(rf" *(?:(?P<joiner>{_JOINER})|(?P<word>{_WORD}))")
_IN_QUOTES = re.compile(r"""(["'])(.*?)\1""")
# A program's name or path. It has no `=`, since `A=b ls` sets a variable, and no `%`, since `%1`
# resumes one of the shell's background jobs.
_PROGRAM = re.compile(r"[A-Za-z0-9_./][A-Za-z0-9_./+-]*")
# A shell reads these words as its own syntax, so a part that starts with one does not start with
# its program: `time rm x` runs `rm`.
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
    if not parts:  # the command is not literal
        return False
    return all(any(pattern.fits(part) for pattern in parsed) for part in parts)


@lru_cache(maxsize=4096)
def parse_pattern(text: str) -> Pattern:
    """Parses a pattern such as `git log *`: literal words, with an optional final `*`.

    Raises ValueError for any other text.
    """
    stripped = text.strip(" ")
    parts = split(stripped.removesuffix(" *"))
    if len(parts) != 1:
        raise ValueError(
            f"{text!r} is not a program and literal words, with an optional final *, "
            'such as "git log *"'
        )
    return Pattern(parts[0], takes_more=stripped.endswith(" *"))


def split(command: Json) -> list[Words]:
    """Returns the parts of a command, or an empty list if the command is not literal.

    `git add 'a b' && ls` gives `[("git", "add", "a b"), ("ls",)]`.
    """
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
    # A part is empty if a joiner has nothing on one side, as in `ls &&`.
    if not all(part and _is_program(part[0]) for part in parts):
        return []
    return [_without_quotes(part) for part in parts]


def _without_quotes(words: list[str]) -> Words:
    return tuple(_IN_QUOTES.sub(r"\2", word) for word in words)


def _is_program(word: str) -> bool:
    return bool(_PROGRAM.fullmatch(word)) and not _KEYWORDS.fullmatch(word)
