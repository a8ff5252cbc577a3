"""Finds what a CEL condition reads, calls and repeats, by scanning its text.

`conditions.py` needs this to check a condition and to bound its cost, and the CEL library offers no
syntax tree.

CEL is the language of a rule's `when`, as in `args.items.all(item, item.price < 50)`. A macro, such
as that `all()`, is CEL's loop, and `item` is its variable.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

# A CEL string in single, double or triple quotes. The first line matches raw ones, such as r"a".
_STRING = (
    r"""[bB]?[rR](?:"{3}.*?"{3}|'{3}.*?'{3}|"[^"]*"|'[^']*')"""
    r"""|[bB]?(?:"{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}"""
    r"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
)
# A comment, a string, a word, or any other single character.
_TOKEN = re.compile(rf"//[^\n]*|{_STRING}|\w+|\S", re.DOTALL)
_NAME = re.compile(r"[A-Za-z_]\w*")
_STRING_WITHOUT_ESCAPES = re.compile(r""""[^"\\]*"|'[^'\\]*'""")
_RESERVED = ("true", "false", "null", "in")
_LOOPS = ("all", "exists", "exists_one", "existsOne", "filter", "map")


class Read(NamedTuple):
    """A read is one use of `args`. For `args.user["id"]`, its keys are `("user", "id")`."""

    keys: tuple[str, ...]
    only_presence: bool
    """Whether it is in `has()`, which does not look at the last key's value."""


class Call(NamedTuple):
    """A call is one use of a function or a macro."""

    name: str
    literal: str | None
    """Its argument, with the quotes, if that is one string and nothing else."""


@dataclass
class Outline:
    """An outline holds what is checked before a condition is evaluated."""

    variables: set[str] = field(default_factory=set)
    """The names that it uses, other than a macro's own variable within that macro."""
    loop_variables: set[str] = field(default_factory=set)
    reads: set[Read] = field(default_factory=set)
    loop_depth: int = 0
    """How deeply macros such as `all()` are nested."""
    bracket_depth: int = 0
    calls: list[Call] = field(default_factory=list)

    def calls_of(self, *names: str) -> list[Call]:
        return [call for call in self.calls if call.name in names]


def outline_of(source: str) -> Outline:
    """Returns the outline of a text that may yet turn out not to be CEL."""
    written = [token for token in _TOKEN.findall(source) if not token.startswith("//")]
    # The padding lets every token look at its neighbours.
    tokens = ["", "", "", *written, "", "", ""]
    outline = Outline()
    open_brackets: list[str | None] = []  # each has its macro's variable, if it opens a macro
    for index, token in enumerate(tokens):
        if token in ("(", "[", "{"):
            # In `.all(item, ...)`, the macro's name is before the bracket and its variable after
            # it.
            is_loop = tokens[index - 2] == "." and tokens[index - 1] in _LOOPS
            open_brackets.append(tokens[index + 1] if is_loop else None)
            loop_variables = [name for name in open_brackets if name]
            outline.loop_variables.update(loop_variables)
            outline.loop_depth = max(outline.loop_depth, len(loop_variables))
            outline.bracket_depth = max(outline.bracket_depth, len(open_brackets))
        elif token in (")", "]", "}"):
            if open_brackets:
                open_brackets.pop()
        elif _NAME.fullmatch(token) and tokens[index + 1] == "(":
            is_literal = (
                re.fullmatch(_STRING, tokens[index + 2], re.DOTALL) and tokens[index + 3] == ")"
            )
            outline.calls.append(Call(token, tokens[index + 2] if is_literal else None))
        elif _is_variable(tokens, index) and token not in open_brackets:
            outline.variables.add(token)
            if token == "args":
                outline.reads.add(_read(tokens, index))
    return outline


def _is_variable(tokens: list[str], index: int) -> bool:
    is_name = bool(_NAME.fullmatch(tokens[index])) and tokens[index] not in _RESERVED
    return is_name and tokens[index - 1] != "."


def _read(tokens: list[str], index: int) -> Read:
    """Follows each `.key` and `["key"]` after the `args` that is at this index."""
    keys = []
    end = index + 1
    while True:
        opener = tokens[end]
        key = tokens[end + 1]
        if opener == "." and tokens[end + 2] != "(":
            keys.append(key)
            end += 2
        elif opener == "[" and tokens[end + 2] == "]" and _STRING_WITHOUT_ESCAPES.fullmatch(key):
            keys.append(key[1:-1])
            end += 3
        else:
            break
    is_in_has = tokens[index - 2 : index] == ["has", "("] and tokens[end] == ")"
    return Read(tuple(keys), is_in_has)
