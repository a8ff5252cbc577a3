"""Tickets from a CSV or JSON Lines file, as help desks export them and spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sayso.errors import SaysoError
from sayso.tickets.ticket import Ticket

_MOST_BYTES = 50_000_000
_MOST_PROBLEMS = 20
_MOST_TITLE_ROWS = 50

# Each field's names, without case, spaces or punctuation. Where a file has several, the first wins.
_NAMES = {
    "id": "ticketid id ticketnumber ticketno conversationid caseid casenumber ticket",
    "body": "body description descriptiontext ticketdescription message text content comment",
    "subject": "subject ticketsubject title summary",
    "customer_email": "customeremail requesteremail contactemail email emailaddress fromemail",
    "order_id": "orderid ordernumber orderno order",
    "requested_by": "requestedby",
}
# 1.23457E+11, 1,001 or 1001.0: submitted like that, a ticket seen before would start again.
_REFORMATTED = re.compile(
    r"\d([.,]\d+)?E\+\d+|\d{1,3}([.,\s]\d{3})+|[\d,]+[.,]0{1,2}", re.IGNORECASE
)

# A line number, with that row's fields or with what is wrong with it.
_Row = tuple[int, dict[str, Any] | str]


def read_tickets(path: Path) -> list[Ticket]:
    """Returns every ticket in the file, or raises a SaysoError with a line for each bad row."""
    text = _read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip()[:1] == "{"
    tickets: dict[str, tuple[int, Ticket]] = {}
    problems = []
    for line, fields in _json_rows(text) if is_json else _csv_rows(text):
        try:
            ticket = _ticket(fields)
            first_line, first = tickets.setdefault(ticket.id, (line, ticket))
            if first != ticket:
                raise ValueError(f"the id {ticket.id} is on line {first_line} too, with other text")
        except ValueError as error:
            problems.append(f"{path.name}, line {line}: {error}")
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"... and {len(problems) - _MOST_PROBLEMS} more"]
    if problems or not tickets:
        raise SaysoError("\n".join(problems) or f"{path.name} has no tickets in it")
    return [ticket for _, ticket in tickets.values()]


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise SaysoError(f"{path.name} is over {_MOST_BYTES // 10**6} MB: split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SaysoError(f"{path} cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SaysoError(
            f'{path.name} is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8")'
        ) from error


def _json_rows(text: str) -> Iterator[_Row]:
    if re.match(r"\s*(\[|\{[ \t]*\n)", text):
        yield 1, "JSON Lines has one whole ticket on each line, with no list around them"
        return
    for line, content in enumerate(text.split("\n"), 1):
        if not content.strip():
            continue
        try:
            given = json.loads(content, parse_float=str)
        except (ValueError, RecursionError) as error:
            yield line, f"not valid JSON: {getattr(error, 'msg', 'it is too large or too deep')}"
            continue
        if isinstance(given, dict):
            values = list(given.values())
            yield line, {field: values[at] for field, at in _columns(list(given)).items()}
        else:
            yield line, 'not a JSON object like {"id": 1, "body": "..."}'


def _csv_rows(text: str) -> Iterator[_Row]:
    if not text.strip():
        return
    csv.field_size_limit(_MOST_BYTES)
    lines = io.StringIO(text).readlines()
    if not (found := _find_header(lines)):
        yield (
            1,
            (
                "no header names both an id column (Ticket ID, ID) and a text column "
                f"(Description, Body, Message). The file begins {text.strip()[:80]!r}"
            ),
        )
        return
    header_line, delimiter, header = found
    columns = _columns(header)
    for at in columns.values():
        if list(map(_plain, header)).count(_plain(header[at])) > 1:
            yield header_line, f'two columns are named "{header[at]}": remove one'
    reader = csv.reader(
        lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = header_line + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[len(header) :]):
                yield (
                    line,
                    f'more cells than the header: put quotes round text with a "{delimiter}"',
                )
            elif any(cells) and cells != header:  # joined exports repeat their header
                yield line, {field: cells[at] for field, at in columns.items() if at < len(cells)}
            line = header_line + reader.line_num + 1
    except csv.Error:
        yield line, 'a quote is out of place or never closed; inside quotes, write " as ""'


def _find_header(lines: Sequence[str]) -> tuple[int, str, list[str]] | None:
    """Finds the first line that some delimiter splits into an id column and a text column."""
    for line, content in enumerate(lines[:_MOST_TITLE_ROWS], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([content], delimiter=delimiter, skipinitialspace=True))
            if {"id", "body"} <= _columns(cells).keys():
                return line, delimiter, [cell.strip() for cell in cells]
    return None


def _columns(header: Sequence[str]) -> dict[str, int]:
    """Returns the column of each field."""
    plain = list(map(_plain, header))
    return {
        field: plain.index(name)
        for field, names in _NAMES.items()
        for name in reversed(names.split())
        if name in plain
    }


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _ticket(fields: dict[str, Any] | str) -> Ticket:
    if isinstance(fields, str):
        raise ValueError(fields)
    if not str(fields.get("id") or "").strip() and fields.get("id") != 0:
        raise ValueError("the ticket has no id")
    if not fields.get("body"):
        raise ValueError("the ticket has no body or description")
    for field in ("id", "order_id"):
        if _REFORMATTED.fullmatch(value := str(fields.get(field))):
            raise ValueError(
                f"the {field} {value} was saved as a number: format its column as text"
            )
    try:
        return Ticket.model_validate(fields)
    except ValidationError as error:
        raise ValueError("; ".join(_explain(each) for each in error.errors())) from error


def _explain(problem: Any) -> str:
    field = problem["loc"][0]
    if problem["type"] != "string_pattern_mismatch":
        return f"{field}: {problem['msg']}"
    rule = "a Slack user id, like U0123ABCD" if field == "requested_by" else "one line of text"
    return f"{field} must be {rule}"
