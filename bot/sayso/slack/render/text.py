"""Makes every character of a text visible, and measures text in the lines that a phone shows.

An invisible character or a long blank could hide a part of an action from the person who approves
it. So each is replaced by a mark that names it, such as ⟨U+200B⟩.
"""

import math
from bisect import bisect

import regex

COLUMNS = 40
"""The characters that are counted as one line of a phone's screen.

A phone shows a few more, but loses some when it wraps between words.
"""

_EMOJI = r"\p{Extended_Pictographic}"
# Emoji and some scripts are written with invisible characters, one at a time and in set places.
# These match such ordinary uses, which are left as they are.
_ORDINARY = "|".join(
    [
        # A joiner between two emoji, which makes one emoji of them.
        rf"(?<={_EMOJI}[\p{{Emoji_Modifier}}\ufe0f]?)\u200d(?={_EMOJI})",
        # A selector of an emoji's style, or of a keycap.
        rf"(?<={_EMOJI})[\ufe0e\ufe0f]|(?<=[0-9#*])\ufe0f(?=\u20e3)",
        # The tags that turn a black flag into that of England, Scotland or Wales.
        r"(?<=\U0001f3f4)\U000e0067\U000e0062(?:\U000e0065\U000e006e\U000e0067"
        r"|\U000e0073\U000e0063\U000e0074|\U000e0077\U000e006c\U000e0073)\U000e007f",
        # A joiner or non-joiner after or before a virama, as in Indic scripts.
        r"(?<=\p{Canonical_Combining_Class=Virama})[\u200c\u200d]",
        r"(?<=\p{L})[\u200c\u200d](?=\p{Canonical_Combining_Class=Virama})",
        # A joiner or non-joiner after a letter that joins, as in Persian.
        r"(?<=[\p{Joining_Type=D}\p{Joining_Type=R}]\p{Mn}{0,3})[\u200c\u200d](?=\p{L})",
    ]
)
# Characters that draw nothing or have no agreed look, such as controls and unassigned ones. Line
# feeds, tabs and a few visible signs that Unicode classes as formatting are excepted.
_INVISIBLE = (
    r"[[\p{Default_Ignorable_Code_Point}\p{C}\p{Zl}\p{Zp}\N{BRAILLE PATTERN BLANK}]"
    r"--[\n\t\p{Prepended_Concatenation_Mark}]]"
)
# Matches an ordinary use, or else a run of one invisible character. The lookahead at its start
# skips plain ASCII quickly.
_UNSEEN = regex.compile(
    rf"(?V1)(?=[^\x20-\x7e\n\t])(?:(?P<ordinary>{_ORDINARY})"
    # Combining marks after the sixth count too, since a pile of them covers the lines around it.
    # A joiner among them does not start the count again.
    rf"|(?P<unseen>{_INVISIBLE}|(?<=(?:\p{{M}}[\u200c\u200d]?){{6}})\p{{M}})(?P=unseen)*+)"
)
_ODD_SPACE = regex.compile(r"(?V1)(?P<unseen>[\p{Zs}--\x20])(?P=unseen)*+")
"""Matches a run of any space but the ordinary one, such as the no-break space."""
_BLANK_LINES = regex.compile(r"\n(?:[\p{Zs}\t]*+\n){3,}+")
_SPACES = regex.compile(r"[\p{Zs}\t]{7,}+")
"""Matches a run of blanks that may be wider than `_MOST_INDENT`, as seven tabs are."""
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")
_MOST_INDENT = 24
"""A run of blanks up to this many columns is taken for indentation, and is left as it is."""


def visible(text: str, *, exact: bool = False) -> str:
    """Replaces invisible characters and long blanks with marks: ⟨U+200B⟩, or ⟨30 spaces⟩.

    `exact` is for text that a program will be given. It also marks unusual spaces, and the carriage
    return of a Windows line ending, which is otherwise dropped.
    """
    if text.isascii() and text.isprintable() and " " * 7 not in text:
        return text
    if not exact:
        text = text.replace("\r\n", "\n")
    text = _BLANK_LINES.sub(_counted_lines, text)
    text = _SPACES.sub(_counted_spaces, text)
    text = _UNSEEN.sub(lambda match: match["ordinary"] or _named(match), text)
    return _ODD_SPACE.sub(_named, text) if exact else text


def height(text: str) -> int:
    """Returns how many lines the text takes on a phone."""
    return sum(max(math.ceil(width(line) / COLUMNS), 1) for line in text.split("\n"))


def head(text: str, lines: int) -> str:
    """Returns as much of the text as fits those lines, with an ellipsis if that is not all.

    It always allows one line. The text must have been through `visible`.
    """
    lines = max(lines, 1)
    start = text[: lines * (COLUMNS + 1)]
    if start == text and height(text) <= lines:
        return text
    lengths = range(len(start) + 1)
    first_too_long = bisect(lengths, lines, key=lambda length: height(start[:length] + "…"))
    return start[: first_too_long - 1].rstrip() + "…"


def width(line: str) -> int:
    """Returns how many columns a line takes. A wide East Asian character takes two."""
    wide = 0 if line.isascii() else len(_WIDE.findall(line))
    return len(line.expandtabs(4)) + wide


def _named(match: regex.Match[str]) -> str:
    repeats = len(match[0])
    times = f" ×{repeats:,}" if repeats > 1 else ""
    return f"⟨U+{ord(match['unseen']):04X}{times}⟩"


def _counted_lines(match: regex.Match[str]) -> str:
    blank_lines = match[0].count("\n") - 1
    return f"\n⟨{blank_lines:,} blank lines⟩\n"


def _counted_spaces(match: regex.Match[str]) -> str:
    blanks = match[0]
    if width(blanks) <= _MOST_INDENT:
        return blanks
    noun = "spaces" if set(blanks) == {" "} else "blanks"
    return f" ⟨{len(blanks):,} {noun}⟩ "
