"""Finds the regions of a text: the insides of its strings, comments and here-documents.

`quoting.py` uses them to judge whether a mask over a credential could hide a command.

The language of a text is not known. It is read as bash reads it, but only as far as Python, JSON,
YAML and SQL would put its quotes in the same places. Nothing after that point is certain, so no
region is reported there.
"""

import re
from dataclasses import dataclass
from typing import Literal

ARITHMETIC = re.compile(r"\(\(|\$\[|\w\[(?![^\[\]\n]*+\])")
"""What opens shell arithmetic, in which quotes and `<<` have other meanings."""
# A substitution with no quote, comment or escape inside, so that its end is certain: `$(date)`,
# `${HOME}`, or a command in backticks. `case` is left out, since its patterns have an unpaired `)`.
_PLAIN_SUBSTITUTION = r"""\$\((?![^()]*case)[^()'"#\\`]*+\)|`[^`'"\\]*+`|\$\{[^}'"#\\`$]*+\}"""
# The next piece of a text that affects quoting. Three groups match what cannot be read for certain:
# `doubt` (an escape before `#`, or within `$'...'`), `odd_triple` (triple quotes that `triple` does
# not match) and `unknown` (such as a quote that is never closed). The alternatives with no group,
# such as `<<<` and `${HOME}`, are matched only to be skipped.
_TOKEN = re.compile(
    r"""(?P<doubt>\\.\#|\$'[^']*\\)|(?P<escape>\\.)|(?P<comment>(?<![^\s;&|])\#[^\n]*)"""
    r"""|(?P<triple>'''[^'\\]*+'''|\"\"\"(?:[^"\\]|\\.)*+\"\"\")|(?P<odd_triple>'''|\"\"\")"""
    r"""|(?P<string>'(?:[^']|''|'\\''|'"'"')*+'|"(?:[^"\\]|\\.)*+")"""
    r"""|<<<|(?P<heredoc><<(?P<tabs>-?)[ ]*(?P<quote>['"]?)(?P<word>\w+)(?P=quote)(?=\s))"""
    r"""|`[^`'"\\]*+`|\$\{[^}'"\#\\`$]*+\}"""
    r"""|(?P<separator>[\n;|]|(?<![<>])&(?!>))|(?P<unknown>['"`]|<<|\$\{|[()]\#)""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Region:
    """A region is the inside of a string, a comment or a here-document."""

    kind: Literal["string", "comment", "heredoc"]
    start: int
    end: int
    command_start: int
    """Where the command that it belongs to starts."""
    opened_at: int
    """Where its quote, its `#` or its `<<` is."""
    expands: bool
    """Whether a shell carries out substitutions in it."""


def read_regions(text: str) -> list[Region]:
    """Returns a text's regions in order, up to the first whose end is not certain."""
    regions: list[Region] = []
    position = 0
    command_start = 0
    # A here-document's body starts only on the line after its `<<`.
    heredoc_opener: re.Match[str] | None = None
    heredoc_command_start = 0
    while True:
        token = _TOKEN.search(text, position)
        if not token:
            break
        position = token.end()
        kind = token.lastgroup
        if kind in ("doubt", "odd_triple", "unknown"):
            break
        if kind == "comment":
            regions.append(_comment(token, command_start))
        elif kind in ("string", "triple"):
            regions.append(_string(token, command_start))
            if not _ends_there_in_any_language(token):
                break
        elif kind == "heredoc":
            if heredoc_opener:
                break
            heredoc_opener = token
            heredoc_command_start = command_start
        elif kind == "separator":
            if heredoc_opener and token[0] == "\n":
                body = _heredoc_body(heredoc_opener, heredoc_command_start, position)
                if not body:
                    break
                regions.append(body)
                position = body.end
                heredoc_opener = None
            command_start = position
    return regions


def _comment(token: re.Match[str], command_start: int) -> Region:
    start, end = token.span()
    return Region("comment", start + 1, end, command_start, opened_at=start, expands=False)


def _string(token: re.Match[str], command_start: int) -> Region:
    quotes = 3 if token.lastgroup == "triple" else 1
    start, end = token.span()
    expands = token[0].startswith('"')
    return Region("string", start + quotes, end - quotes, command_start, start, expands)


def _ends_there_in_any_language(token: re.Match[str]) -> bool:
    string = token[0]
    # A string that spans lines or the end of a `/* */` may have been opened by an apostrophe in
    # another language's comment.
    if token.lastgroup == "string" and ("\n" in string or "*/ " in string):
        return False
    if string[0] == "'":
        return "\\'" not in string  # a shell ends the string at `\'`, and Python does not
    return has_only_plain_substitutions(string)


def has_only_plain_substitutions(text: str) -> bool:
    """Returns whether no substitution in a text has quotes of its own, or is left open."""
    rest = re.sub(rf"\\.|{_PLAIN_SUBSTITUTION}", "", text)
    return not re.search(r"\$[({\[]|`", rest)


def _heredoc_body(opener: re.Match[str], command_start: int, start: int) -> Region | None:
    """Returns the here-document that begins at `start`, or None if its end is not certain."""
    text = opener.string
    tabs = r"\t*" if opener["tabs"] else ""
    last_line = re.compile(rf"^{tabs}{opener['word']}$", re.MULTILINE).search(text, start)
    # Within arithmetic, as in `$((1 << n ))`, `<<` shifts bits and opens no here-document.
    is_shift = ARITHMETIC.search(text, command_start, opener.start())
    if not last_line or is_shift:
        return None
    expands = not opener["quote"]
    if expands and "\\\n" in text[start : last_line.start()]:
        return None  # a backslash joins two lines, which can change where the body ends
    return Region("heredoc", start, last_line.start(), command_start, opener.start(), expands)
