"""Runs `sayso audit`, which prints the audit trail, and the reports that other packages add.

The audit trail is the record of who did what to each run and gate. It is printed as it is read, so
it can be of any size.
"""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sayso.cli.environment import command_settings
from sayso.cli.terminal import cell_text, print_json, print_table, printable
from sayso.domain.values import clean, to_text
from sayso.errors import SaysoError
from sayso.runners import kinds
from sayso.store.audit_trail import Entry, entries
from sayso.store.opening import open_database

_TEXT_COLUMNS = ("question", "note")
"""These keys of an entry's detail also get columns of their own in CSV."""
_LONGEST_DETAIL = 300
"""The most characters of one value that the table shows. JSON and CSV show all of it."""

Rows = Iterable[Sequence[object]]
Report = Callable[[datetime | None, datetime | None, ZoneInfo], tuple[Sequence[str], Rows]]
"""A report takes a period's start, its end and a time zone, and returns headings and rows."""


def audit(
    thread: str | None,
    user: str | None,
    since: str | None,
    until: str | None,
    *,
    as_json: bool,
    as_csv: bool,
    dev: bool,
) -> None:
    """Prints the entries that pass every filter given. `thread` is a run's thread id."""
    settings = command_settings(dev=dev)
    zone = ZoneInfo(settings.timezone)
    start, end = _period(since, until, zone)
    database = open_database(settings.database_url, kinds.KINDS)
    with database.read() as reader:
        thread_ids = None
        if thread:
            thread_ids = [run.thread_id for run in reader.runs_known_as(clean(thread))]
    actor = user.upper() if user else None
    trail = entries(database, thread_ids=thread_ids, actor=actor, since=start, before=end)
    if as_json:
        for entry in trail:
            print_json(entry)
    elif as_csv:
        _print_csv(trail)
    else:
        _print_table(trail, zone)


def print_report(
    report: Report, since: str | None, until: str | None, *, as_csv: bool, dev: bool
) -> None:
    zone = ZoneInfo(command_settings(dev=dev).timezone)
    start, end = _period(since, until, zone)
    try:
        columns, rows = report(start, end, zone)
    except ValueError as error:
        raise SaysoError(str(error)) from error
    if as_csv:
        _write_csv(columns, rows)
    else:
        print_table(columns, rows)


def _period(
    since: str | None, until: str | None, zone: ZoneInfo
) -> tuple[datetime | None, datetime | None]:
    """Returns the period's start, and the first moment after it. None leaves that side open."""
    start = _moment("--since", since, zone)
    end = _moment("--until", until, zone)
    until_is_a_date = until is not None and len(until.strip()) <= len("2026-03-01")
    if end and until_is_a_date:
        end += timedelta(days=1)  # the whole of that day is included
    return start, end


def _moment(flag: str, text: str | None, zone: ZoneInfo) -> datetime | None:
    """Parses a flag's ISO date or time. One without an offset is taken to be in `zone`."""
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        advice = "Write the year first: 2026-03-01, or 2026-03-01T14:30"
        raise SaysoError(f"{flag}: cannot read {text!r}. {advice}.") from None
    # In the years 1 and 9999, adding a day or changing the time zone can overflow.
    moment = moment.replace(year=min(max(moment.year, 2), 9998))
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _print_csv(trail: Iterable[Entry]) -> None:
    def row(entry: Entry) -> list[str | None]:
        texts = [entry.detail.get(name) for name in _TEXT_COLUMNS]
        cells = [entry.at.isoformat(), entry.event, entry.thread_id, entry.gate_id, entry.actor]
        return [*cells, *texts, json.dumps(entry.detail)]

    header = ["at", "event", "thread_id", "gate_id", "actor", *_TEXT_COLUMNS, "detail"]
    _write_csv(header, map(row, trail))


def _write_csv(header: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    for row in rows:
        writer.writerow([_safe_for_spreadsheets(cell) for cell in row])


def _safe_for_spreadsheets(cell: object) -> str:
    """Returns a cell's text, after an apostrophe if a spreadsheet would take it for a formula."""
    text = cell_text(cell)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{text}"
    return text


def _print_table(trail: Iterable[Entry], zone: ZoneInfo) -> None:
    # The widths are fixed, because rows are printed before the later ones have been read.
    def line(at: str, thread: str, event: str, who: str, detail: str) -> str:
        return f"{at:<19}  {thread:<24}  {event:<14}  {who:<12}  {detail}"

    print(line(f"Time ({zone})", "Thread", "Event", "Who", "Detail"))
    for entry in trail:
        at = f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M:%S}"
        details = [
            f"{key}={to_text(value)[:_LONGEST_DETAIL]}"
            for key, value in entry.detail.items()
            if value
        ]
        row = line(at, entry.thread_id, entry.event, entry.actor or "", "  ".join(details))
        print(printable(row).rstrip())
