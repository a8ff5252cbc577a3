"""Lays out named values, such as an action's arguments, as rows that a reviewer can read.

A short value goes beside its label, as in "amount: 120". A long text goes in a quotation. Code,
long JSON and diffs go in a code block, and a pair such as `old_text` and `new_text` becomes one
diff. `fit` then cuts the rows to the space that a card has.

Heights are in the lines of a phone's screen, which is `COLUMNS` characters wide. `visible` replaces
each invisible character with a mark such as ⟨U+200B⟩, so that no text can hide.
"""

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
"""An object whose JSON has more characters than this gets a row for each key."""
_SHORT_DIFF_LINES = 12
"""A diff that is taller than this is first shown without most of its unchanged lines."""
_LONGEST_PREFIX = 300
"""The most characters of a name like `order.items` that are repeated in each part's label."""
_LONGEST_INLINE = 4 * COLUMNS
"""The most characters of a value that is shown beside its label."""
# Names and texts can be of any length, so these bound how many characters are searched.
_NAME_SEARCHED = 100
_TEXT_SEARCHED = 2000
_CODE_NAME = re.compile(
    r"(^|_)(commands?|cmd|script|sql|query|shell|bash|python|patch|diff|source_code|file_text)$"
    r"|^(code|program|statement|expression)$"
)
"""Matches a name whose value is code: `sql`, `shell_command` or `code`, but not `zip_code`."""
_CODE_TEXT = re.compile(
    r"^(#!|SELECT |INSERT |UPDATE |DELETE |DROP |ALTER |CREATE |TRUNCATE |(def|class) \w+[(:])"
    r"|&&|\$\(|[{:]\n[ \t]+\S"
)
"""Matches a text that looks like code, whatever its name.

Such a text starts like a script, SQL or Python (`#!`, `DROP `, `def f(`), has a shell's `&&` or
`$(`, or has an indented line after a `{` or a `:`.
"""
_LOOKS_LIKE_NO_STRING = re.compile(r"|null|true|false|\[\]|\{\}")
"""Matches a string that, without quotes, would look like nothing or like one of JSON's constants.

The empty first alternative matches the empty string.
"""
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
    """How the text is drawn. Except for "heading", these are Slack's kinds of rich text.

    A "section" is ordinary text beside its label. A "quote" is a quotation, and "preformatted" is a
    code block, both below the label. A "heading" is bold, and has no label.
    """
    is_repeat: bool = False
    """Whether this is the whole diff that follows a short one. `fit` drops such rows first."""
    url: str | None = None
    """If this is set, the label is drawn as a link to it."""
    gist: str = ""
    """For a diff, the change in words, for summaries: "80 in place of 120", for example."""

    @property
    def inline(self) -> bool:
        return self.style == "section"

    @property
    def plain(self) -> str:
        """Returns the label and the text as one string, with no styles."""
        separator = " " if self.inline else "\n"
        return f"{self.label}:{separator}{self.text}" if self.label else self.text

    @property
    def height(self) -> int:
        """Returns the lines that the row takes, counting one for a code block's frame."""
        frame = 1 if self.style == "preformatted" else 0
        return height(self.plain) + frame

    def paragraphs(self) -> list[Block]:
        """Returns the row as elements of Slack's rich text."""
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
    """Yields rows for all of the values, uncut. `prefix` starts each label, as in "order.id".

    `exact` is for values that a program will be given. It also marks unusual spaces, such as a
    no-break space. It affects only values that are shown beside their label: code and diffs are
    always marked in that way, and other long or multi-line values never are.
    """
    pairs = _old_and_new_names(values)
    replacements = set(pairs.values())
    # Beside a path, a value named `content` or `text` is a file's content, and is shown as code.
    is_file = any(snake_case(key) in ("path", "file", "file_path", "filename") for key in values)
    for name, value in values.items():
        if name in pairs:
            yield from diff_rows(f"{prefix}{name} → {pairs[name]}", value, values[pairs[name]])
        elif name not in replacements:
            is_code = is_file and snake_case(name) in ("content", "contents", "text")
            yield from _rows_of_value(prefix + name, value, exact=exact, is_code=is_code)


def diff_rows(label: str, before: Json, after: Json) -> Iterator[Row]:
    """Yields a row with the diff of two values. A long diff gets a short row, then a whole one.

    Secrets are masked before they get here, so two values that look equal may differ in a secret.
    That is the "hidden value" of the label for an empty diff.
    """
    label = _label(label)
    old = _lines_to_compare(before)
    new = _lines_to_compare(after)
    whole = whole_diff(old, new)
    changed = gist(whole, "\n" if isinstance(after, str) else ", ")
    if old == new:
        yield Row(f"{label} (no change, unless in a hidden value)", whole, "preformatted")
    elif _is_short_diff(whole):
        yield Row(label, whole, "preformatted", gist=changed)
    else:
        short = short_diff(old, new)
        yield Row(label, short, "preformatted", gist=changed)
        if short != whole:
            yield Row("In full", whole, "preformatted", is_repeat=True)


def _is_short_diff(diff: str) -> bool:
    """Returns whether a diff has few lines, which wrap no more than once on average."""
    lines_unwrapped = len(diff.split("\n"))
    return height(diff) <= min(_SHORT_DIFF_LINES, 2 * lines_unwrapped)


def _lines_to_compare(value: Json) -> str:
    """Returns a string as it is, and any other value as JSON with one item on each line.

    The commas between items are left out. Otherwise removing the last item would also change the
    line above it, which loses its comma.
    """
    text = to_text(value, indent=2)
    return text if isinstance(value, str) else text.replace(",\n", "\n")


def fit(rows: Iterable[Row], lines: int) -> tuple[list[Row], bool]:
    """Cuts the rows to that many lines in all. Returns them, and whether nothing had to be cut.

    The longest rows are shortened first. If that is not enough, the last rows are replaced by "…".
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
    """Returns the first rows that would fit if each text were cut to two lines: one at least."""
    running_heights = list(accumulate(_cut(row, 2).height for row in rows))
    if running_heights[-1] <= lines:
        return rows
    fitting = bisect(running_heights, lines - 1)  # one line is for the ellipsis
    return rows[: max(fitting, 1)]


def paragraphs(rows: Iterable[Row]) -> list[Block]:
    return [paragraph for row in rows for paragraph in row.paragraphs()]


def one_line_value(value: Json) -> str:
    """Returns a value as text, with quotes around a string that would be misread without them.

    A string gets quotes if it is empty, has blanks at either end, or is `null`, `true`, `false`,
    `[]` or `{}`. No other string does, so "42" and 42 look the same.
    """
    is_misleading = isinstance(value, str) and (
        value != value.strip() or _LOOKS_LIKE_NO_STRING.fullmatch(value)
    )
    return json.dumps(value, ensure_ascii=False) if is_misleading else to_text(value)


def _rows_of_value(name: str, value: Json, *, exact: bool, is_code: bool = False) -> Iterator[Row]:
    """Yields one value's row or, for a large list or object, the rows of each of its parts."""
    if _needs_own_rows(value):
        if len(name) > _LONGEST_PREFIX:  # given once in full, rather than before each part
            yield Row(_label(name), "…")
            name = f"…{name[-COLUMNS:]}"
        if isinstance(value, dict):
            yield from rows_of(value, exact=exact, prefix=f"{name}.")
        else:
            for index, item in enumerate(value):
                yield from _rows_of_value(f"{name}[{index}]", item, exact=exact)
        return
    label = _label(name)
    text = to_text(value)
    if isinstance(value, str | list) and text.strip() and (is_code or reads_as_code(name, text)):
        yield Row(label, visible(text, exact=True), "preformatted")
    elif "\n" in text.strip() or len(text) > _LONGEST_INLINE:
        # The value is set apart, so that a line of it like "amount: 5" cannot look like a row.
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
    if _old_and_new_names(value) or _is_long(value):
        return True
    return any(_CODE_NAME.search(snake_case(key)) for key in value)


def _is_long(value: Json) -> bool:
    """Returns whether the value's JSON is longer than `_SHORT_VALUE`.

    Only the start is encoded, since this is asked again at each level of nesting.
    """
    pieces = json.JSONEncoder(ensure_ascii=False, default=str).iterencode(value)
    return any(length > _SHORT_VALUE for length in accumulate(map(len, pieces)))


def reads_as_code(name: str, text: str) -> bool:
    """Returns whether a value is probably code, by the last part of its name or by its text."""
    last_part = name.rpartition(".")[2]
    by_name = _CODE_NAME.search(snake_case(last_part[-_NAME_SEARCHED:]))
    return bool(by_name or _CODE_TEXT.search(text[:_TEXT_SEARCHED]))


def _old_and_new_names(values: JsonObject) -> dict[str, str]:
    """Maps each old text's name to its replacement's, as in `{"old_text": "new_text"}`."""
    names_by_words = {}
    for name, value in values.items():
        if isinstance(value, str) and value != MASK:
            words = tuple(snake_case(name[:_NAME_SEARCHED]).split("_"))
            names_by_words[words] = name
    pairs = {}
    for words, name in names_by_words.items():
        for new_words in _names_of_replacement(words, values[name]):
            if new_words in names_by_words:
                pairs[name] = names_by_words[new_words]
    return pairs


def _names_of_replacement(words: tuple[str, ...], text: str) -> Iterator[tuple[str, ...]]:
    """Yields the names that a replacement of this text could have, each split into words.

    For ("old", "text") it yields ("new", "text").
    """
    for old in _NEW_WORDS.keys() & words:
        if old == "before":
            # "before" does not always name an old text. `created_before` and `before: 2024-01-01`
            # are ends of a range, and `before_script` is a script that will be run.
            has_other_words = not set(words) <= {"before", "text", "content"}
            if has_other_words or text[:1].isdigit():
                continue
        for new in _NEW_WORDS[old]:
            yield tuple(new if word == old else word for word in words)


def _label(name: str) -> str:
    """Returns a name on one line, with a pair of quotes in place of an empty name."""
    return " ".join(visible(name, exact=True).split()) or '""'


def _cut(row: Row, lines: int) -> Row:
    """Returns the row with its label cut to one line, and its text to that many lines.

    A text that is beside its label shares its lines with the label. The two get two lines even if
    `lines` is 1, since the label alone may fill the first.
    """
    label = head(row.label, 1)
    if row.inline and label:
        lead = f"{label}: "
        shortened = head(lead + row.text, max(lines, 2))
        return replace(row, label=label, text=shortened[len(lead) :] or "…")
    return replace(row, label=label, text=head(row.text, lines))
