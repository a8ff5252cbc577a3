"""Reads tickets from a CSV or JSON file, as help desks export them and spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from pydantic import ValidationError

from sayso.domain.durations import count
from sayso.errors import SaysoError
from sayso.tickets.html import as_text
from sayso.tickets.ticket import DeskTicket

_MOST_BYTES = 50_000_000
_MOST_PROBLEMS = 20
_MOST_TITLE_ROWS = 50
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")

# Each field's names, without case, spaces or punctuation. Where a file has several, the first wins.
_NAMES = {
    "id": "ticketid id ticketnumber ticketno conversationid caseid casenumber ticket issuekey key",
    "body": "body description descriptiontext ticketdescription message text content comment "
    "descriptionhtml htmlbody",
    "subject": "subject ticketsubject title summary",
    "customer_email": "customeremail requesteremail contactemail email emailaddress fromemail "
    "reporteremail reporteremailaddress requester reporter from",
    "order_id": "orderid ordernumber orderno order",
    "requested_by": "requestedby",
    "status": "status ticketstatus statusname state",
}
# The digits are Freshdesk's. A status in neither list is submitted, but not acted on unasked.
_OPEN = "new open opened reopened pending hold onhold todo inprogress waitingforsupport active 2 3"
_CLOSED = "closed solved resolved done completed cancelled canceled deleted spam archived 4 5"
# 1.23457E+11, 1,001 or 1001.0: submitted like that, a ticket seen before would start again.
_REFORMATTED = re.compile(
    r"\d([.,]\d+)?E\+\d+|\d{1,3}([.,\s]\d{3})+|[\d,]+[.,]0{1,2}", re.IGNORECASE
)

# Where a row is, with its fields or with what is wrong with it.
_Row = tuple[str, dict[str, Any] | str]


@dataclass(frozen=True)
class Export:
    tickets: list[DeskTicket]
    skipped: list[str]
    """Says, a line at a time, which rows were left out and why."""


def read_tickets(path: Path) -> Export:
    """Returns the file's open tickets. Raises a SaysoError with a line for each bad row."""
    text = _read_text(path)
    is_json = path.suffix.lower() in _JSON_SUFFIXES or re.match(r"\s*+\[?\s*+\{", text)
    tickets: dict[str, tuple[str, DeskTicket]] = {}
    problems, skipped, closed = [], [], set()
    for place, fields in _json_rows(text) if is_json else _csv_rows(text):
        try:
            if isinstance(fields, str):
                raise ValueError(fields)
            if _simplified(str(fields.get("status"))) in _CLOSED.split():
                closed.add(str(fields.get("id") or place).strip())
            elif not (ticket := _ticket(fields)).body.strip():
                skipped.append(f"{path.name}, {place}: skipped {ticket.id}, which has no body")
            elif (first := tickets.setdefault(ticket.id, (place, ticket)))[1] != ticket:
                raise ValueError(f"the id {ticket.id} is on {first[0]} too, with other text")
        except ValueError as error:
            problems.append(f"{path.name}, {place}: {error}")
    if problems or not (tickets or closed):
        raise SaysoError(
            "\n".join(_first(problems or skipped)) or f"{path.name} has no tickets in it"
        )
    # Where exports were joined, a ticket can be open on one row and closed on another.
    still_open = [ticket for _, ticket in tickets.values() if ticket.id not in closed]
    counted = [f"Skipped {count(len(closed), 'closed or solved ticket')}."] if closed else []
    return Export(still_open, _first(skipped) + counted)


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_PROBLEMS
    return lines[:_MOST_PROBLEMS] + [f"... and {more} more"] * (more > 0)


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
    if re.search(r"\A\s*\[|^[ \t]*[\[{][ \t]*$", text, re.MULTILINE):
        pieces = [(1, text)]
    else:
        pieces = [(line, each) for line, each in enumerate(text.split("\n"), 1) if each.strip()]
    for line, content in pieces:
        try:
            given = json.loads(content, parse_float=str)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too large or too deep")
            yield f"line {line + getattr(error, 'lineno', 1) - 1}", f"not valid JSON: {cause}"
            continue
        if isinstance(given, dict):  # an API's page has its list under one of these
            given = next((given[k] for k in ("tickets", "results", "issues") if k in given), given)
        if isinstance(given, list) and len(pieces) == 1:
            yield from ((f"item {at}", _json_fields(each)) for at, each in enumerate(given, 1))
        else:
            yield f"line {line}", _json_fields(given)


def _json_fields(given: Any) -> dict[str, Any] | str:
    if not isinstance(given, dict):
        return 'not a JSON object like {"id": 1, "body": "..."}'
    flat: dict[str, Any] = {}
    inner = given.get("fields")  # Jira's
    for key, value in ((inner if isinstance(inner, dict) else {}) | given).items():
        if isinstance(value, dict) and _simplified(key) not in _NAMES["body"].split():
            flat |= {f"{key} {name}": part for name, part in value.items()}
        else:
            flat[key] = value
    values = list(flat.values())
    return {field: values[at] for field, at in _columns(list(flat)).items()}


def _csv_rows(text: str) -> Iterator[_Row]:
    if not text.strip():
        return
    csv.field_size_limit(_MOST_BYTES)
    lines = io.StringIO(text).readlines()
    if not (found := _find_header(lines)):
        yield (
            "line 1",
            (
                "no header names both an id column (Ticket ID, ID) and a text column "
                f"(Description, Body, Message). The file begins {text.strip()[:80]!r}"
            ),
        )
        return
    header_line, delimiter, header = found
    columns = _columns(header)
    for at in columns.values():
        if list(map(_simplified, header)).count(_simplified(header[at])) > 1:
            yield f"line {header_line}", f'two columns are named "{header[at]}": remove one'
    reader = csv.reader(
        lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = header_line + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[len(header) :]):
                yield (
                    f"line {line}",
                    f'more cells than the header: put quotes round text with a "{delimiter}"',
                )
            elif any(cells) and cells != header:  # joined exports repeat their header
                yield (
                    f"line {line}",
                    {field: cells[at] for field, at in columns.items() if at < len(cells)},
                )
            line = header_line + reader.line_num + 1
    except csv.Error:
        yield (
            f"line {line}",
            'a quote is out of place or never closed; inside quotes, write " as ""',
        )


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
    names_given = list(map(_simplified, header))
    return {
        field: names_given.index(name)
        for field, names in _NAMES.items()
        for name in reversed(names.split())
        if name in names_given
    }


def _simplified(name: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFKC", name[:200]).casefold())


def _ticket(fields: dict[str, Any]) -> DeskTicket:
    if not str(fields.get("id") or "").strip() and fields.get("id") != 0:
        raise ValueError("the ticket has no id")
    for field in ("id", "order_id"):
        if _REFORMATTED.fullmatch(value := str(fields.get(field))):
            raise ValueError(
                f"the {field} {value} was saved as a number: format its column as text"
            )
    body, status = fields.get("body") or "", str(fields.get("status") or "")
    fields = fields | {"body": as_text(body) if isinstance(body, str) else body}
    if "@" not in str(fields.get("customer_email")):  # a Requester column may hold only a name
        fields["customer_email"] = None
    if status and _simplified(status) not in _OPEN.split():
        fields["needs_person"] = f'Its status, "{status[:50]}", is not known to mean open.'
    try:
        return DeskTicket.model_validate(fields)
    except ValidationError as error:
        raise ValueError("; ".join(_explain(each) for each in error.errors())) from error


def _explain(problem: Any) -> str:
    field = problem["loc"][0]
    if problem["type"] != "string_pattern_mismatch":
        return f"{field}: {problem['msg']}"
    rule = "a Slack user id, like U0123ABCD" if field == "requested_by" else "one line of text"
    return f"{field} must be {rule}"
