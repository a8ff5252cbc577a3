"""Shows the difference between two texts."""

import re
from collections.abc import Iterator
from itertools import takewhile

from sayso.domain.durations import count
from sayso.slack.render.text import COLUMNS, visible

Change = tuple[int, int, int, int]
"""Where a changed part starts and ends in the old sequence, and then in the new one."""

_MOST_COMPARED = 12_000  # Memory grows with the square of this, to about 30 MB.
_CONTEXT_LINES, _CONTEXT_WORDS = 2, 8


def whole_diff(old: str, new: str) -> str:
    """Returns every line of both texts, the changed ones marked with - and +."""
    before, after = old.split("\n"), new.split("\n")
    lines, at = [], 0
    for start, end, new_start, new_end in _changes(before, after):
        lines += _marked(" ", before[at:start]) + _marked("-", before[start:end])
        lines += _marked("+", after[new_start:new_end])
        at = end
    return "\n".join(lines + _marked(" ", before[at:]))


def short_diff(old: str, new: str) -> str:
    """Returns only the changes, with a little of what is around them, even within a long line."""
    before, after = old.split("\n"), new.split("\n")
    lines: list[str] = []
    at = 0
    for start, end, new_start, new_end in _changes(before, after):
        lines += _unchanged(before[at:start], after_change=bool(at or lines), before_change=True)
        removed, added = before[start:end], after[new_start:new_end]
        if removed and added and max(map(len, removed + added)) > 2 * COLUMNS:
            lines += _within_lines("\n".join(removed), "\n".join(added))
        else:
            lines += _marked("-", removed) + _marked("+", added)
        at = end
    return "\n".join(lines + _unchanged(before[at:], after_change=True, before_change=False))


def gist(whole: str, separator: str) -> str:
    """Says in words what a `whole_diff` adds and removes."""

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
    """Keeps the short lines next to a change, and counts the others."""

    def nearest(side: list[str]) -> list[str]:
        return list(takewhile(lambda line: len(line) <= 2 * COLUMNS, side[:_CONTEXT_LINES]))

    first = nearest(lines) if after_change else []
    last = nearest(lines[len(first) :][::-1])[::-1] if before_change else []
    left_out = len(lines) - len(first) - len(last)
    gap = [f"⟨{count(left_out, 'unchanged line')}⟩"] if left_out else []
    return _marked(" ", first) + gap + _marked(" ", last)


def _within_lines(old: str, new: str) -> Iterator[str]:
    before, after = (re.findall(r"\w{1,12}|\s+|.", text) for text in (old, new))
    merged: list[Change] = []
    for change in _changes(before, after):
        if merged and change[0] - merged[-1][1] <= 2 * _CONTEXT_WORDS:
            merged[-1] = merged[-1][0], change[1], merged[-1][2], change[3]
        else:
            merged.append(change)
    for change in merged:
        for sign, words, (start, end) in (("-", before, change[:2]), ("+", after, change[2:])):
            start, end = max(0, start - _CONTEXT_WORDS), end + _CONTEXT_WORDS
            part = "…" * bool(start) + "".join(words[start:end]) + "…" * (end < len(words))
            yield from _marked(sign, part.split("\n"))


def _changes(old: list[str], new: list[str]) -> list[Change]:
    def common(one: list[str], other: list[str]) -> int:
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))

    start = common(old, new)
    end = common(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) <= _MOST_COMPARED:
        found = _fewest_changes(old, new)
    elif len(old) == len(new):
        found = [(at, at + 1, at, at + 1) for at in range(len(old)) if old[at] != new[at]]
    else:
        found = [(0, len(old), 0, len(new))]
    return [(start + a, start + b, start + c, start + d) for a, b, c, d in found]


def _fewest_changes(old: list[str], new: list[str]) -> list[Change]:
    """Returns what lies between the items of a longest common subsequence."""
    changes = []
    start = new_start = 0
    for end, new_end in [*_common_subsequence(old, new), (len(old), len(new))]:
        if end > start or new_end > new_start:
            changes.append((start, end, new_start, new_end))
        start = end + 1
        new_start = new_end + 1
    return changes


def _common_subsequence(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Returns the places, in both sequences, of the items of a longest common subsequence.

    This is the usual table of lengths, with each row held as the bits of one integer, so that
    its time hardly depends on the text. difflib can take cubic time on rows that repeat.
    """
    places: dict[str, int] = {}
    for place, item in enumerate(old):
        places[item] = places.get(item, 0) | 1 << place

    # A bit is clear where that item of `old` makes the subsequence longer.
    all_bits = (1 << len(old)) - 1
    row = all_bits
    rows = []
    for item in new:
        matches = row & places.get(item, 0)
        row = ((row + matches) | (row - matches)) & all_bits
        rows.append(row)

    pairs = []
    old_at = len(old) - 1
    new_at = len(new) - 1
    while old_at >= 0 and new_at >= 0:
        if old[old_at] == new[new_at]:
            pairs.append((old_at, new_at))
            old_at -= 1
            new_at -= 1
        elif rows[new_at] >> old_at & 1:
            old_at -= 1
        else:
            new_at -= 1
    return pairs[::-1]
