"""Turns named values into rows, each shown as what it is: a fact, a text, code or a diff."""

import json
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import Literal

from sayso.domain.credentials import snake_case
from sayso.domain.masking import MASK
from sayso.domain.values import Json, JsonObject, to_text
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block
from sayso.slack.render.diffs import gist, short_diff, whole_diff
from sayso.slack.render.text import COLUMNS, head, height, visible

_SHORT_VALUE = 2 * COLUMNS
_SHORT_DIFF_LINES = 12
_LONGEST_PREFIX = 300
_CODE_NAME = re.compile(
    r"(^|_)(commands?|cmd|script|sql|query|shell|bash|python|patch|diff|source_code|file_text)$"
    r"|^(code|program|statement|expression)$"
)
_CODE_TEXT = re.compile(
    r"^(#!|SELECT |INSERT |UPDATE |DELETE |DROP |ALTER |CREATE |TRUNCATE |(def|class) \w+[(:])"
    r"|&&|\$\(|[{:]\n[ \t]+\S"
)
_OTHER_TYPE = re.compile(r"|null|true|false|\[\]|\{\}")
"""Matches a string that, without quotes, would look like nothing or like another type of value."""
# For a word in the name of an old text, the words that can name the text which replaces it.
_NEW_WORDS = {
    "old": ("new",),
    "original": ("new", "updated", "modified", "revised"),
    "current": ("new", "proposed"),
    "previous": ("new",),
    "search": ("replace", "replacement"),
    "find": ("replace", "replacement"),
    "before": ("after",),
}


@dataclass(frozen=True)
class Row:
    """A labelled value or, without a label, a paragraph. Its texts have been through `visible`."""

    label: str
    text: str
    style: Literal["section", "heading", "quote", "preformatted"] = "section"
    is_repeat: bool = False
    """Whether it gives in full what the row before it gives in short."""
    url: str | None = None
    gist: str = ""
    """What has changed, in words, if the row is a diff."""

    @property
    def inline(self) -> bool:
        return self.style == "section"

    @property
    def plain(self) -> str:
        separator = " " if self.inline else "\n"
        return f"{self.label}:{separator}{self.text}" if self.label else self.text

    @property
    def height(self) -> int:
        frame = 1 if self.style == "preformatted" else 0
        return height(self.plain) + frame

    def paragraphs(self) -> list[Block]:
        if self.url:
            link = {"type": "link", "url": self.url, "text": self.label}
            return [b.paragraph(link, b.span(f" {self.text}"))]
        if self.style == "heading":
            return [b.paragraph(b.span(self.text, "bold"))]
        text = b.span(self.text)
        if not self.label:
            return [b.paragraph(text, kind=self.style)]
        label = b.span(f"{self.label}: ", "bold")
        if self.inline:
            return [b.paragraph(label, text)]
        return [b.paragraph(label), b.paragraph(text, kind=self.style)]


def rows_of(values: JsonObject, *, exact: bool, prefix: str = "") -> Iterator[Row]:
    """Yields rows that leave nothing out. `exact` is for values that a program will be given."""
    pairs = _pairs(values)
    replacements = set(pairs.values())
    is_file = any(snake_case(key) in ("path", "file", "file_path", "filename") for key in values)
    for name, value in values.items():
        if name in pairs:
            yield from diff_rows(f"{prefix}{name} → {pairs[name]}", value, values[pairs[name]])
        elif name not in replacements:
            is_code = is_file and snake_case(name) in ("content", "contents", "text")
            yield from _rows(prefix + name, value, exact=exact, is_code=is_code)


def diff_rows(label: str, before: Json, after: Json) -> Iterator[Row]:
    label = _label(label)
    old = _lines_to_compare(before)
    new = _lines_to_compare(after)
    whole = whole_diff(old, new)
    changed = gist(whole, "\n" if isinstance(after, str) else ", ")
    if old == new:
        yield Row(f"{label} (no change, unless in a hidden value)", whole, "preformatted")
    elif height(whole) <= min(_SHORT_DIFF_LINES, 2 * len(whole.split("\n"))):
        yield Row(label, whole, "preformatted", gist=changed)
    else:
        short = short_diff(old, new)
        yield Row(label, short, "preformatted", gist=changed)
        if short != whole:
            yield Row("In full", whole, "preformatted", is_repeat=True)


def _lines_to_compare(value: Json) -> str:
    """Leaves out JSON's commas, or the item before a removed one would show as changed too."""
    text = to_text(value, indent=2)
    return text if isinstance(value, str) else text.replace(",\n", "\n")


def fit(rows: Iterable[Row], lines: int) -> tuple[list[Row], bool]:
    """Returns the rows within that many lines, and whether that left all of them whole.

    The longest rows are cut first, and only then are the last ones left out.
    """
    lines = max(lines, 0)
    candidates = list(islice(rows, lines + 1))  # each row takes a line at least
    if sum(row.height for row in candidates) <= lines:
        return candidates, True

    candidates = [row for row in candidates if not row.is_repeat]
    kept = _rows_to_keep(candidates, lines)
    ellipsis = [Row("", "…")] if len(kept) < len(candidates) else []
    for lines_a_row in range(lines, 0, -1):
        kept = [_cut(row, lines_a_row) for row in kept]
        if sum(row.height for row in kept + ellipsis) <= lines:
            return kept + ellipsis, False
    return [], False


def _rows_to_keep(rows: list[Row], lines: int) -> list[Row]:
    """Returns the first rows that would fit if each were cut to two lines, and one at least."""
    running_heights = list(accumulate(_cut(row, 2).height for row in rows))
    if running_heights[-1] <= lines:
        return rows
    fitting = bisect(running_heights, lines - 1)  # one line is for the ellipsis
    return rows[: max(fitting, 1)]


def paragraphs(rows: Iterable[Row]) -> list[Block]:
    return [paragraph for row in rows for paragraph in row.paragraphs()]


def one_line_value(value: Json) -> str:
    """Returns a value as text. It has quotes where it would otherwise pass for another."""
    is_misleading = isinstance(value, str) and (
        value != value.strip() or _OTHER_TYPE.fullmatch(value)
    )
    return json.dumps(value, ensure_ascii=False) if is_misleading else to_text(value)


def _rows(name: str, value: Json, *, exact: bool, is_code: bool = False) -> Iterator[Row]:
    if _needs_own_rows(value):
        if len(name) > _LONGEST_PREFIX:  # given once in full, rather than before each part
            yield Row(_label(name), "…")
            name = f"…{name[-COLUMNS:]}"
        if isinstance(value, dict):
            yield from rows_of(value, exact=exact, prefix=f"{name}.")
        else:
            for index, item in enumerate(value):
                yield from _rows(f"{name}[{index}]", item, exact=exact)
        return
    label = _label(name)
    text = to_text(value)
    if isinstance(value, str | list) and text.strip() and (is_code or reads_as_code(name, text)):
        yield Row(label, visible(text, exact=True), "preformatted")
    elif "\n" in text.strip() or len(text) > 4 * COLUMNS:  # set apart, so it cannot pose as rows
        yield Row(label, visible(text), "quote" if isinstance(value, str) else "preformatted")
    else:
        yield Row(label, visible(one_line_value(value), exact=exact))


def _needs_own_rows(value: Json) -> bool:
    """Returns whether a list or an object must be shown part by part, and not as one value."""
    if isinstance(value, list):
        nested = [item for item in value if isinstance(item, dict | list)]
        return bool(nested) and (_is_long(value) or any(map(_needs_own_rows, nested)))
    if not isinstance(value, dict):
        return False
    if _pairs(value) or _is_long(value):
        return True
    return any(_CODE_NAME.search(snake_case(key)) for key in value)


def _is_long(value: Json) -> bool:
    """Reads only the start of the value, since this is asked again at each level of nesting."""
    pieces = json.JSONEncoder(ensure_ascii=False, default=str).iterencode(value)
    return any(length > _SHORT_VALUE for length in accumulate(map(len, pieces)))


def reads_as_code(name: str, text: str) -> bool:
    last_part = name.rpartition(".")[2]
    by_name = _CODE_NAME.search(snake_case(last_part[-100:]))
    return bool(by_name or _CODE_TEXT.search(text[:2000]))


def _pairs(values: JsonObject) -> dict[str, str]:
    """Maps the name of each old text to that of the new text which replaces it."""
    names_by_words = {}
    for name, value in values.items():
        if isinstance(value, str) and value != MASK:
            words = tuple(snake_case(name[:100]).split("_"))
            names_by_words[words] = name
    pairs = {}
    for words, name in names_by_words.items():
        for new_words in _names_of_replacement(words, values[name]):
            if new_words in names_by_words:
                pairs[name] = names_by_words[new_words]
    return pairs


def _names_of_replacement(words: tuple[str, ...], text: str) -> Iterator[tuple[str, ...]]:
    """Yields, as words, each name that a text which replaces this one could have."""
    for old in _NEW_WORDS.keys() & words:
        if old == "before":
            # `created_before` and a `before` with a date are bounds, and `before_script` runs.
            has_other_words = not set(words) <= {"before", "text", "content"}
            if has_other_words or text[:1].isdigit():
                continue
        for new in _NEW_WORDS[old]:
            yield tuple(new if word == old else word for word in words)


def _label(name: str) -> str:
    return " ".join(visible(name, exact=True).split()) or '""'


def _cut(row: Row, lines: int) -> Row:
    """Returns a row whose text takes no more than that many lines."""
    label = head(row.label, 1)
    if row.inline and label:
        whole = head(f"{label}: {row.text}", max(lines, 2))
        return replace(row, label=label, text=whole[len(label) + 2 :] or "…")
    return replace(row, label=label, text=head(row.text, lines))
