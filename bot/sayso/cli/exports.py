"""`sayso audit` and plug-ins' reports. The audit trail is printed as it is read, at any size."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sayso.cli.environment import command_settings
from sayso.cli.terminal import print_json, print_table, printable
from sayso.domain.values import clean, to_text
from sayso.errors import SaysoError
from sayso.runners import kinds
from sayso.store.audit_trail import Entry, entries
from sayso.store.opening import open_database

_TEXT_COLUMNS = ("question", "note")

Rows = Iterable[Sequence[object]]
Report = Callable[[datetime | None, datetime | None, ZoneInfo], tuple[Sequence[str], Rows]]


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
    settings = command_settings(dev=dev)
    zone = ZoneInfo(settings.timezone)
    start, end = _period(since, until, zone)
    database = open_database(settings.database_url, kinds.KINDS)
    with database.read() as reader:
        threads = [run.thread_id for run in reader.runs_known_as(clean(thread))] if thread else None
    found = entries(
        database, thread_ids=threads, actor=user and user.upper(), since=start, before=end
    )
    if as_json:
        for entry in found:
            print_json(entry)
    elif as_csv:
        _print_csv(found)
    else:
        _print_table(found, zone)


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
    start, end = _moment("--since", since, zone), _moment("--until", until, zone)
    if end and until and len(until.strip()) <= len("2026-03-01"):
        end += timedelta(days=1)
    return start, end


def _moment(flag: str, given: str | None, zone: ZoneInfo) -> datetime | None:
    if given is None:
        return None
    try:
        moment = datetime.fromisoformat(given.strip())
    except ValueError:
        advice = "Write the year first: 2026-03-01, or 2026-03-01T14:30"
        raise SaysoError(f"{flag}: cannot read {given!r}. {advice}.") from None
    # Nothing happened outside these years, and there a day or a time zone can overflow.
    moment = moment.replace(year=min(max(moment.year, 2), 9998))
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _print_csv(found: Iterable[Entry]) -> None:
    def row(entry: Entry) -> list[str | None]:
        texts = [entry.detail.get(name) for name in _TEXT_COLUMNS]
        cells = [entry.at.isoformat(), entry.event, entry.thread_id, entry.gate_id, entry.actor]
        return [*cells, *texts, json.dumps(entry.detail)]

    header = ["at", "event", "thread_id", "gate_id", "actor", *_TEXT_COLUMNS, "detail"]
    _write_csv(header, map(row, found))


def _write_csv(header: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows((_inert("" if cell is None else str(cell)) for cell in row) for row in rows)


def _inert(cell: str) -> str:
    """Quotes a cell that a spreadsheet would take for a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _print_table(found: Iterable[Entry], zone: ZoneInfo) -> None:
    print(f"{f'Time ({zone})':<19}  {'Thread':<24}  {'Event':<14}  {'Who':<12}  Detail")
    for entry in found:
        detail = "  ".join(f"{k}={to_text(v)[:300]}" for k, v in entry.detail.items() if v)
        at = f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M:%S}"
        row = f"{at}  {entry.thread_id:<24}  {entry.event:<14}  {entry.actor or '':<12}  {detail}"
        print(printable(row).rstrip())
