"""Writes a short caption for each gate in a list, so that a reviewer can tell the gates apart.

Ten gates may all ask "Issue a refund?". Each caption adds the values that differ most among them,
such as "order: 1042 · amount: 80".
"""

import itertools
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sayso.domain.gate import Gate
from sayso.domain.values import on_one_line, shorten, to_text

# The lengths are in characters.
_TITLE_LENGTH = 150
_NAME_LENGTH = 24
_VALUE_LENGTH = 48
_MOST_VALUES = 3
_SHORT_LINE = 80
"""Values that tell no gates apart are given only while the line stays this short."""
_NOT_ABOUT_THE_ACTION = ("options", "choices")
"""The keys under which a payload lists possible answers."""


@dataclass(frozen=True)
class Caption:
    """A caption is a gate's question and a few of its values, each as one short line."""

    title: str
    values: str

    @property
    def lines(self) -> str:
        return f"{self.title}\n{self.values}".strip()


def captions(gates: Iterable[Gate]) -> dict[str, Caption]:
    """Returns each gate's caption, by gate id. Equal captions get their run's id added."""
    by_title: defaultdict[str, list[Gate]] = defaultdict(list)
    for gate in gates:
        by_title[gate.title].append(gate)
    titles = _excerpts(by_title, _TITLE_LENGTH)
    by_id: dict[str, Caption] = {}
    for title, alike in by_title.items():
        by_id |= _captions_of_alike(alike, titles[title])
    return by_id


def _captions_of_alike(gates: list[Gate], title: str) -> dict[str, Caption]:
    """Returns the captions of gates that have the same title, by id."""
    values_of_gates = [_values(gate) for gate in gates]
    texts_by_name: defaultdict[str, list[str]] = defaultdict(list)
    for values in values_of_gates:
        for name, text in values.items():
            texts_by_name[name].append(text)
    excerpts = {name: _excerpts(texts, _VALUE_LENGTH) for name, texts in texts_by_name.items()}

    variety = {}  # how many different values each name has among these gates
    for name, texts in texts_by_name.items():
        variety[name] = len(excerpts[name])
        if len(texts) < len(gates):
            variety[name] += 1  # to lack a value is one more way to differ

    by_id = {}
    for gate, values in zip(gates, values_of_gates, strict=True):
        shown = {name: excerpts[name][text] for name, text in values.items()}
        by_id[gate.id] = Caption(title, _line(shown, variety, title))

    counts = Counter(by_id.values())
    for gate in gates:
        if counts[by_id[gate.id]] > 1:
            by_id[gate.id] = _with_thread_id(by_id[gate.id], gate)
    return by_id


def _with_thread_id(caption: Caption, gate: Gate) -> Caption:
    parts = [caption.values, f"thread {shorten(gate.public_id, _VALUE_LENGTH)}"]
    return replace(caption, values=" · ".join(filter(None, parts)))


def _values(gate: Gate) -> dict[str, str]:
    """Returns what a yes allows. The context is left out, since it may quote private words."""
    values = {"action": gate.question.action} if gate.question.action else {}
    for name, value in gate.action_values.items():
        is_an_option = name in _NOT_ABOUT_THE_ACTION and name in gate.question.payload_keys
        if not is_an_option:
            values[name] = to_text(value)
    return values


def _line(values: dict[str, str], variety: dict[str, int], title: str) -> str:
    """Joins the values that differ most. `variety` counts the different values of each name."""
    parts: list[str] = []
    words_of_title = {word.strip("?!.,:;$€£\"'`()") for word in title.split()}
    for name in sorted(values, key=lambda name: -variety[name]):
        part = f"{on_one_line(shorten(name, _NAME_LENGTH))}: {values[name]}"
        # A value that all the gates share is given only if it adds to the title, and there is room.
        if variety[name] == 1:
            is_said = name == "action" or values[name] in words_of_title
            if is_said or (parts and len(" · ".join([*parts, part])) > _SHORT_LINE):
                continue
        parts.append(part)
        if len(parts) == _MOST_VALUES:
            break
    return " · ".join(parts)


def _excerpts(texts: Iterable[str], limit: int) -> dict[str, str]:
    """Maps each text to a short form, which shows where it differs from the most similar text."""
    ordered = sorted(set(texts))
    differs_at = dict.fromkeys(ordered, 0)
    for text, following in itertools.pairwise(ordered):
        common = _common_length(text, following)
        differs_at[text] = max(differs_at[text], common)
        differs_at[following] = common
    return {text: on_one_line(_around(text, at, limit)) for text, at in differs_at.items()}


def _common_length(first: str, second: str) -> int:
    """Returns the length of the start that two texts share, by a binary search."""
    lengths = range(1, min(len(first), len(second)) + 1)
    return bisect(lengths, False, key=lambda length: first[:length] != second[:length])


def _around(text: str, at: int, limit: int) -> str:
    """Shortens a text to its start, and the part around the position `at`."""
    start_length = limit // 3
    if len(text) <= limit or at < limit - start_length:
        return shorten(text, limit)
    rest_length = limit - start_length - 1
    resume = min(at - start_length // 2, len(text) - rest_length)
    return f"{text[:start_length]}…{shorten(text[resume : resume + limit], rest_length)}"
