"""Splits the text of a help desk's CSV or JSON export into rows, for `sayso submit`.

Each row has a ticket's fields, or else a problem. A bad row raises no error, so that `files.py` can
report all of a file's problems at once.
"""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sayso.domain.values import Json, JsonObject
from sayso.tickets.columns import find_columns, is_body, simplified

MOST_BYTES = 50_000_000
"""The size of the largest file that is read, and so of the largest cell."""
_MOST_TITLE_ROWS = 50
"""How many lines are searched for a CSV header, since an export may have titles above it."""
_DELIMITERS = ",;\t|"
_PAGE_KEYS = ("tickets", "results", "issues")
"""A page of a help desk's API has its list of tickets under one of these keys."""
# This tells one JSON document from JSON Lines: the text starts with a list, or has an opening
# bracket alone on a line, as indented JSON does.
_ONE_DOCUMENT = re.compile(r"\A\s*\[|^[ \t]*[\[{][ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    """A row is one entry of a file. It has either fields or a problem."""

    place: str
    """Where it is, such as "line 3"."""
    fields: JsonObject = field(default_factory=dict)
    problem: str | None = None


@dataclass(frozen=True)
class _Header:
    """This is the line of a CSV file that names its columns."""

    line: int
    delimiter: str
    headings: list[str]


def json_rows(text: str) -> Iterator[Row]:
    """Reads one JSON document, or JSON Lines."""
    documents = _json_documents(text)
    for line, document in documents:
        try:
            # A decimal stays as it was written, so that an id such as 12.10 keeps its last digit.
            value = json.loads(document, parse_float=str)
        except json.JSONDecodeError as error:
            yield Row(f"line {line + error.lineno - 1}", problem=f"not valid JSON: {error.msg}")
            continue
        except (ValueError, RecursionError):
            yield Row(f"line {line}", problem="not valid JSON: it is too large or too deep")
            continue
        value = _without_page(value)
        if isinstance(value, list) and len(documents) == 1:
            for number, item in enumerate(value, 1):
                yield _json_row(f"item {number}", item)
        else:
            yield _json_row(f"line {line}", value)


def _json_documents(text: str) -> list[tuple[int, str]]:
    """Returns each document, with the number of the line on which it starts."""
    if _ONE_DOCUMENT.search(text):
        return [(1, text)]
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _without_page(value: Json) -> Json:
    """Takes the list out of an API's page, such as `{"tickets": [...]}`. Other values stay."""
    if isinstance(value, dict):
        for key in _PAGE_KEYS:
            if key in value:
                return value[key]
    return value


def _json_row(place: str, item: Json) -> Row:
    if not isinstance(item, dict):
        return Row(place, problem='not a JSON object like {"id": 1, "body": "..."}')
    flat = _flattened(item)
    values = list(flat.values())
    columns = find_columns(list(flat))
    return Row(place, {name: values[column] for name, column in columns.items()})


def _flattened(item: JsonObject) -> JsonObject:
    """Turns `{"requester": {"email": ...}}` into `{"requester email": ...}`."""
    if isinstance(item.get("fields"), dict):  # Jira keeps most of an issue there
        item = item["fields"] | item
    flat = {}
    for key, value in item.items():
        if isinstance(value, dict) and not is_body(key):
            for inner_key, inner_value in value.items():
                flat[f"{key} {inner_key}"] = inner_value
        else:
            flat[key] = value
    return flat


def csv_rows(text: str) -> Iterator[Row]:
    """Reads CSV with any usual delimiter, and skips any titles above its header."""
    if not text.strip():
        return
    # By default, the csv module refuses a cell of over 131,072 characters.
    csv.field_size_limit(MOST_BYTES)
    lines = io.StringIO(text).readlines()
    header = _find_header(lines)
    if header is None:
        problem = (
            "no header names both an id column (Ticket ID, ID) and a text column "
            f"(Description, Body, Message). The file begins {text.strip()[:80]!r}"
        )
        yield Row("line 1", problem=problem)
        return
    for heading in _repeated_headings(header):
        yield Row(f"line {header.line}", problem=f'two columns are named "{heading}": remove one')
    yield from _rows_below(header, lines)


def _find_header(lines: Sequence[str]) -> _Header | None:
    """Finds the first line that some delimiter splits into an id column and a text column."""
    for number, line in enumerate(lines[:_MOST_TITLE_ROWS], 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = find_columns(cells)
            if "id" in columns and "body" in columns:
                return _Header(number, delimiter, [cell.strip() for cell in cells])
    return None


def _repeated_headings(header: _Header) -> Iterator[str]:
    """Yields each heading that names a ticket's field and appears in the header twice."""
    names = [simplified(heading) for heading in header.headings]
    for column in find_columns(header.headings).values():
        if names.count(names[column]) > 1:
            yield header.headings[column]


def _rows_below(header: _Header, lines: Sequence[str]) -> Iterator[Row]:
    columns = find_columns(header.headings)
    reader = csv.reader(
        lines[header.line :], delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    line = header.line + 1  # where the next row starts, since a row can span several lines
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            if any(cells[len(header.headings) :]):
                advice = f'put quotes round text with a "{header.delimiter}"'
                yield Row(f"line {line}", problem=f"more cells than the header: {advice}")
            elif any(cells) and cells != header.headings:  # joined exports repeat their header
                fields = {
                    name: cells[column] for name, column in columns.items() if column < len(cells)
                }
                yield Row(f"line {line}", fields)
            line = header.line + reader.line_num + 1
    except csv.Error:
        problem = 'a quote is out of place or never closed; inside quotes, write " as ""'
        yield Row(f"line {line}", problem=problem)
