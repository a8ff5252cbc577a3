"""Reads the support tickets in a CSV or JSON file, for `sayso submit`.

The file is a help desk's export, which a spreadsheet may have saved again. One bad row refuses the
whole file, while closed tickets and those with no text are only skipped.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sayso.domain.durations import count
from sayso.domain.values import JsonObject
from sayso.errors import SaysoError
from sayso.tickets.columns import simplified
from sayso.tickets.html import as_text
from sayso.tickets.rows import MOST_BYTES, Row, csv_rows, json_rows
from sayso.tickets.ticket import DeskTicket

_MOST_LINES_REPORTED = 20
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_STARTS_AS_JSON = re.compile(r"\s*+\[?\s*+\{")

# These are tickets' statuses, in lower case and without spaces. The digits are Freshdesk's status
# codes. A ticket with no status is open. One with any other status is submitted, but nothing is
# done for it without asking a person.
_OPEN = "new open opened reopened pending hold onhold todo inprogress waitingforsupport active 2 3"
_CLOSED = "closed solved resolved done completed cancelled canceled deleted spam archived 4 5"
# A spreadsheet can turn an id into 1.23457E+11, 1,001 or 1001.0. Submitted under such an id, a
# ticket that was seen before would start again.
_REFORMATTED = re.compile(
    r"\d([.,]\d+)?E\+\d+|\d{1,3}([.,\s]\d{3})+|[\d,]+[.,]0{1,2}", re.IGNORECASE
)


@dataclass(frozen=True)
class Export:
    """An export is what a file of tickets holds."""

    tickets: list[DeskTicket]
    skipped: list[str]
    """Says, a line at a time, which rows were left out and why."""


def read_tickets(path: Path) -> Export:
    """Returns the file's open tickets. Raises a SaysoError with a line for each bad row."""
    tickets: dict[str, DeskTicket] = {}
    first_places: dict[str, str] = {}
    closed_ids: set[str] = set()
    problems: list[str] = []
    skipped: list[str] = []
    for row in _read_rows(path):
        where = f"{path.name}, {row.place}"
        if row.problem:
            problems.append(f"{where}: {row.problem}")
            continue
        try:
            if simplified(_text_of(row.fields, "status")) in _CLOSED.split():
                _check_not_reformatted(row.fields, "id")  # or it would miss the ticket's open row
                closed_ids.add(_text_of(row.fields, "id") or row.place)
                continue
            ticket = _ticket(row.fields)
        except ValueError as error:
            problems.append(f"{where}: {error}")
            continue
        if not ticket.body.strip():
            skipped.append(f"{where}: skipped {ticket.id}, which has no body")
        elif ticket.id not in tickets:
            tickets[ticket.id] = ticket
            first_places[ticket.id] = row.place
        elif tickets[ticket.id] != ticket:
            first_place = first_places[ticket.id]
            problems.append(f"{where}: the id {ticket.id} is on {first_place} too, with other text")

    if problems:
        raise SaysoError("\n".join(_shortened(problems)))
    notes = _shortened(skipped)
    if not tickets and not closed_ids:
        raise SaysoError("\n".join(notes) or f"{path.name} has no tickets in it")
    if closed_ids:
        notes.append(f"Skipped {count(len(closed_ids), 'closed or solved ticket')}.")
    # Where exports were joined, a ticket can be open on one row and closed on another.
    still_open = [ticket for ticket in tickets.values() if ticket.id not in closed_ids]
    return Export(still_open, notes)


def _shortened(lines: list[str]) -> list[str]:
    shown = lines[:_MOST_LINES_REPORTED]
    left_out = len(lines) - len(shown)
    if left_out:
        shown.append(f"... and {left_out} more")
    return shown


def _read_rows(path: Path) -> Iterator[Row]:
    text = _read_text(path)
    if path.suffix.lower() in _JSON_SUFFIXES or _STARTS_AS_JSON.match(text):
        return json_rows(text)
    return csv_rows(text)


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise SaysoError(f"{path.name} is over {MOST_BYTES // 10**6} MB: split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SaysoError(f"{path} cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SaysoError(
            f'{path.name} is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8")'
        ) from error


def _ticket(fields: JsonObject) -> DeskTicket:
    """Returns a row's ticket, or raises a ValueError that says what is wrong with the row."""
    if not _text_of(fields, "id"):
        raise ValueError("the ticket has no id")
    _check_not_reformatted(fields, "id")
    _check_not_reformatted(fields, "order_id")
    fields = dict(fields)
    body = fields.get("body") or ""
    fields["body"] = as_text(body) if isinstance(body, str) else body
    if "@" not in str(fields.get("customer_email")):  # a Requester column may hold only a name
        fields["customer_email"] = None
    status = _text_of(fields, "status")
    if status and simplified(status) not in _OPEN.split():
        fields["needs_person"] = f'Its status, "{status[:50]}", is not known to mean open.'
    try:
        return DeskTicket.model_validate(fields)
    except ValidationError as error:
        raise ValueError("; ".join(_explain(problem) for problem in error.errors())) from error


def _text_of(fields: JsonObject, name: str) -> str:
    """Returns a field as text, which is empty if it is missing. The number 0 is not missing."""
    value = fields.get(name)
    return "" if value is None else str(value).strip()


def _check_not_reformatted(fields: JsonObject, name: str) -> None:
    value = _text_of(fields, name)
    if _REFORMATTED.fullmatch(value):
        raise ValueError(f"the {name} {value} was saved as a number: format its column as text")


def _explain(problem: Mapping[str, Any]) -> str:
    """Words one of pydantic's errors, with a description in place of any regular expression."""
    field = problem["loc"][0]
    if problem["type"] != "string_pattern_mismatch":
        return f"{field}: {problem['msg']}"
    rule = "a Slack user id, like U0123ABCD" if field == "requested_by" else "one line of text"
    return f"{field} must be {rule}"
