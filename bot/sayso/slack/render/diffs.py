"""Shows a reviewer the difference between two texts, such as a value before and after an edit.

`whole_diff` keeps every line, `short_diff` keeps only the changes and their surroundings, and
`gist` sums them up in words. Invisible characters are marked, so a change to one can be seen.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from sayso.domain.durations import count
from sayso.slack.render.text import COLUMNS, visible

_MOST_COMPARED = 12_000
"""The most lines, or words, that are searched for the fewest changes.

Memory grows with the square of this, to about 30 MB.
"""
# `short_diff` keeps this many unchanged lines, or words, on each side of a change.
_CONTEXT_LINES = 2
_CONTEXT_WORDS = 8
_LONG_LINE = 2 * COLUMNS
"""In a line with more characters than this, `short_diff` shows only the changed words.

`COLUMNS` is about how many characters fit on one line of a phone's screen.
"""
_WORD = re.compile(r"\w{1,12}|\s+|.")
"""Splits a text into words of up to 12 characters, runs of blanks, and single symbols."""


class Change(NamedTuple):
    """Where a changed part starts and ends in the old sequence, and in the new one.

    The ends are exclusive, as in a slice. So an insertion has `old_start == old_end`.
    """

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def whole_diff(old: str, new: str) -> str:
    """Returns every line of both texts, the changed ones marked with - and +."""
    before = old.split("\n")
    after = new.split("\n")
    lines = []
    position = 0
    for change in _changes(before, after):
        lines += _marked(" ", before[position : change.old_start])
        lines += _marked("-", before[change.old_start : change.old_end])
        lines += _marked("+", after[change.new_start : change.new_end])
        position = change.old_end
    lines += _marked(" ", before[position:])
    return "\n".join(lines)


def short_diff(old: str, new: str) -> str:
    """Returns only the changes, with a little of what is around them, even within a long line."""
    before = old.split("\n")
    after = new.split("\n")
    lines: list[str] = []
    position = 0
    for index, change in enumerate(_changes(before, after)):
        unchanged = before[position : change.old_start]
        lines += _unchanged(unchanged, after_change=index > 0, before_change=True)
        removed = before[change.old_start : change.old_end]
        added = after[change.new_start : change.new_end]
        has_long_line = any(len(line) > _LONG_LINE for line in removed + added)
        if removed and added and has_long_line:
            lines += _within_lines("\n".join(removed), "\n".join(added))
        else:
            lines += _marked("-", removed) + _marked("+", added)
        position = change.old_end
    lines += _unchanged(before[position:], after_change=True, before_change=False)
    return "\n".join(lines)


def gist(whole: str, separator: str) -> str:
    """Says in words what a `whole_diff` adds and removes, as in "80 in place of 120".

    `separator` joins the changed lines. Lines that hold only JSON's brackets are left out.
    """

    def marked(sign: str) -> str:
        lines = [line[1:].strip() for line in whole.split("\n") if line.startswith(sign)]
        return separator.join(line for line in lines if line.strip("[]{}"))

    added = marked("+")
    removed = marked("-")
    if added and removed:
        return f"{added} in place of {removed}"
    if removed:
        return f"removed {removed}"
    return f"added {added}" if added else "…"


def _marked(sign: str, lines: list[str]) -> list[str]:
    return [f"{sign} {visible(line, exact=True)}" for line in lines]


def _unchanged(lines: list[str], *, after_change: bool, before_change: bool) -> list[str]:
    """Keeps the few short lines that are next to a change, and replaces the others with a count.

    `after_change` and `before_change` say whether these unchanged lines follow and precede one.
    """

    def nearest(side: list[str]) -> list[str]:
        return list(takewhile(lambda line: len(line) <= _LONG_LINE, side[:_CONTEXT_LINES]))

    first = nearest(lines) if after_change else []
    last = []
    if before_change:
        rest_backwards = lines[len(first) :][::-1]
        last = nearest(rest_backwards)[::-1]
    left_out = len(lines) - len(first) - len(last)
    gap = [f"⟨{count(left_out, 'unchanged line')}⟩"] if left_out else []
    return _marked(" ", first) + gap + _marked(" ", last)


def _within_lines(old: str, new: str) -> Iterator[str]:
    """Yields the changed words of long lines, each change with a few words on either side."""
    before = _WORD.findall(old)
    after = _WORD.findall(new)
    merged: list[Change] = []
    for change in _changes(before, after):
        # Two changes whose surrounding words would touch or overlap are shown as one.
        if merged and change.old_start - merged[-1].old_end <= 2 * _CONTEXT_WORDS:
            merged[-1] = merged[-1]._replace(old_end=change.old_end, new_end=change.new_end)
        else:
            merged.append(change)
    for change in merged:
        yield from _marked("-", _excerpt(before, change.old_start, change.old_end))
        yield from _marked("+", _excerpt(after, change.new_start, change.new_end))


def _excerpt(words: list[str], start: int, end: int) -> list[str]:
    """Returns the lines of some words and their neighbours, with an ellipsis for any others."""
    start = max(0, start - _CONTEXT_WORDS)
    end += _CONTEXT_WORDS
    text = "".join(words[start:end])
    if start > 0:
        text = f"…{text}"
    if end < len(words):
        text = f"{text}…"
    return text.split("\n")


def _changes(old: list[str], new: list[str]) -> list[Change]:
    """Returns the changed parts. They are the fewest possible, unless the texts are very long."""
    # The ends that both share are cut off first, so a small edit to a long text is cheap to find.
    same_at_start = _common_prefix_length(old, new)
    same_at_end = _common_prefix_length(old[same_at_start:][::-1], new[same_at_start:][::-1])
    old = old[same_at_start : len(old) - same_at_end]
    new = new[same_at_start : len(new) - same_at_end]
    if max(len(old), len(new)) <= _MOST_COMPARED:
        changes = _fewest_changes(old, new)
    elif len(old) == len(new):
        # They are too long to search, so their items are compared position by position.
        differing = [index for index in range(len(old)) if old[index] != new[index]]
        changes = [Change(index, index + 1, index, index + 1) for index in differing]
    else:
        changes = [Change(0, len(old), 0, len(new))]
    return [_shifted(change, same_at_start) for change in changes]


def _shifted(change: Change, offset: int) -> Change:
    return Change(*(position + offset for position in change))


def _common_prefix_length(old: list[str], new: list[str]) -> int:
    length = 0
    for old_item, new_item in zip(old, new, strict=False):
        if old_item != new_item:
            break
        length += 1
    return length


def _fewest_changes(old: list[str], new: list[str]) -> list[Change]:
    """Returns what lies between the items of a longest common subsequence."""
    changes = []
    old_start = 0
    new_start = 0
    past_the_end = (len(old), len(new))  # closes any change after the last common item
    for old_end, new_end in [*_common_subsequence(old, new), past_the_end]:
        if old_end > old_start or new_end > new_start:
            changes.append(Change(old_start, old_end, new_start, new_end))
        old_start = old_end + 1
        new_start = new_end + 1
    return changes


def _common_subsequence(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Returns the indexes, in `old` and in `new`, of the items of a longest common subsequence.

    For a, b, c and b, x, c, that is [(1, 0), (2, 2)]. difflib is not used, because it can take
    cubic time on lines that repeat. The time here hardly depends on what the items are.
    """
    rows = _length_table(old, new)
    # This walks back from the ends of both lists. Where their items differ, it drops one that the
    # subsequence can do without.
    pairs = []
    old_at = len(old) - 1
    new_at = len(new) - 1
    while old_at >= 0 and new_at >= 0:
        if old[old_at] == new[new_at]:
            pairs.append((old_at, new_at))
            old_at -= 1
            new_at -= 1
        elif (rows[new_at] >> old_at) & 1:  # this item of `old` adds nothing
            old_at -= 1
        else:
            new_at -= 1
    return pairs[::-1]


def _length_table(old: list[str], new: list[str]) -> list[int]:
    """Returns the textbook table of common subsequences' lengths, with each row as one integer.

    Row j compares `new[: j + 1]` with ever longer prefixes of `old`. Along a row the length grows
    by 0 or 1, so one bit holds each step: bit i is 0 if `old[i]` makes the subsequence longer, and
    1 if it adds nothing. See Hyyrö, "Bit-parallel LCS-length computation revisited" (2004).
    """
    # For each item, bit i is 1 if `old[i]` is that item.
    occurrences: dict[str, int] = {}
    for index, item in enumerate(old):
        occurrences[item] = occurrences.get(item, 0) | (1 << index)

    all_bits = (1 << len(old)) - 1
    row = all_bits  # against an empty `new`, no item adds anything
    rows = []
    for item in new:
        matches = row & occurrences.get(item, 0)
        # In each stretch of 1s, the lowest match becomes 0, and the addition's carry turns the 0
        # above the stretch into 1: the same length is now reached earlier in `old`. The highest
        # stretch may have no 0 above it, and then the subsequence grows. `row - matches` restores
        # the other 1s that the carry cleared.
        row = ((row + matches) | (row - matches)) & all_bits
        rows.append(row)
    return rows
