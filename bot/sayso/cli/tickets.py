"""`sayso submit`."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.progress import track

from sayso.cli.environment import command_settings, has_only_dev_database
from sayso.cli.project import remote_names_if_readable
from sayso.cli.terminal import print_json, print_table, printable
from sayso.domain.durations import count
from sayso.domain.values import to_json
from sayso.errors import Conflict, SaysoError
from sayso.runners import kinds
from sayso.runners.hosted.graphs import HostedGraph, load_graphs
from sayso.runners.hosted.importing import import_spec
from sayso.runners.hosted.specs import GraphSpec, find_specs
from sayso.service.start import Submitted
from sayso.settings import Settings
from sayso.store.database import Database
from sayso.store.opening import open_database
from sayso.tickets.extension import Extension
from sayso.tickets.files import read_tickets
from sayso.tickets.submit import Intake, ticket_graph
from sayso.tickets.ticket import DeskTicket, Ticket

_NO_GRAPH = "None of the graphs is named triage. Choose one with --graph."


class _NoEstimate(Extension):
    def estimate(self, tickets: Sequence[Mapping[str, Any]]) -> str:
        return "What these could do without asking is not known, since the graph was not loaded."


class _UnknownIntake(Intake):
    """Takes tickets for a graph that may take follow-ups, but cannot be loaded to find out."""

    def submit(self, first: Ticket, *later: Ticket) -> Submitted:
        # Under an id of its own, a changed text is noted now and is still new once the graph loads.
        marked = first.model_dump() | {"message_id": f"unloaded {first.body}"}
        return super().submit(DeskTicket.model_validate(marked), *later)


def submit(file: Path, specs: list[str], *, as_json: bool, dev: bool) -> None:
    settings, tickets = command_settings(dev=dev), _read(file)
    if has_only_dev_database(settings.database_url):
        _warn("These go to a new database, for `sayso serve`. For `sayso dev`'s, add --dev.")
    if not (
        intake := open_intake(open_database(settings.database_url, kinds.KINDS), settings, specs)
    ):
        raise SaysoError(_NO_GRAPH)
    if estimate := _estimate(intake, tickets):
        print(estimate, file=sys.stderr if as_json else sys.stdout, flush=True)
        if sys.stdin.isatty() and sys.stdout.isatty():
            typer.confirm("Submit them?", abort=True)
    if isinstance(intake, _UnknownIntake):
        _warn("A changed ticket is only noted under its card. Submit again once the graph loads.")
    started, refused = 0, []
    for ticket in _with_progress(tickets, "Submitting", quiet=as_json):
        try:
            is_new = intake.submit(ticket).started
        except Conflict as error:
            refused.append(str(error))
            continue
        started += is_new
        if as_json:
            print_json({"id": ticket.id, "started": is_new})
    if not as_json:
        seen = len(tickets) - started - len(refused)
        print(f"{count(started, 'ticket')} queued for the server; {seen:,} seen before.")
    if refused:
        raise SaysoError("\n".join(refused))


def preview(file: Path, specs: list[str], *, as_json: bool, dev: bool) -> None:
    settings = command_settings(dev=dev)
    tickets, graphs = _read(file), load_graphs(specs or settings.graphs)
    if not (name := ticket_graph(list(graphs))):
        raise SaysoError(_NO_GRAPH)
    if not callable(function := getattr(graphs[name].module, "preview", None)):
        raise SaysoError(f"--dry-run needs a preview(ticket) function beside {graphs[name].spec}.")
    rows: list[dict[str, Any]] = []
    for ticket in _with_progress(tickets, "Previewing", quiet=as_json):
        try:
            result = function(to_json(ticket.as_input()))
        except Exception as error:
            raise SaysoError(f"Ticket {ticket.id}: preview raised {error!r}") from error
        rows.append(result if isinstance(result, dict) else {"id": ticket.id, "preview": result})
        if as_json:
            print_json(rows[-1])
    if not as_json and rows:
        print_table(list(rows[0]), ([row.get(key) for key in rows[0]] for row in rows))
        decisions = Counter(str(row["decision"]) for row in rows if "decision" in row)
        totals = "".join(f", {number:,} {name}" for name, number in decisions.most_common())
        print(f"\n{count(len(rows), 'ticket')}{totals}. Nothing was submitted.")


def open_intake(database: Database, settings: Settings, specs: list[str]) -> Intake | None:
    """Goes on without the graph if it cannot be loaded here, since only a server must run it."""
    specs, remote = specs or settings.graphs, remote_names_if_readable(settings)
    found = {spec.name: spec for spec in find_specs(specs, remote)}
    if not (name := ticket_graph(list(found))):
        return None
    try:
        return Intake.for_graphs(database, load_graphs(specs, remote))
    except SaysoError as error:
        _warn(f"Going on without what the graph would add. {error}")
    if _takes_follow_ups(found[name]):
        return Intake(database, name, kinds.HOSTED, {"follow_ups"}, _NoEstimate())
    return _UnknownIntake(database, name, kinds.HOSTED, extension=_NoEstimate())


def _takes_follow_ups(spec: GraphSpec) -> bool:
    """Reads the input of a graph that was refused, perhaps only for a setting that it lacks."""
    try:
        module = import_spec(spec)
        graph = HostedGraph(spec, module, getattr(module, spec.attribute))
    except Exception:  # the warning has already named the cause
        return False
    return "follow_ups" in graph.input_keys


def _estimate(intake: Intake, tickets: Sequence[Ticket]) -> str | None:
    """Says so if the estimate fails, and goes on: queueing needs nothing but the database."""
    unseen = [to_json(each.as_input()) for each in intake.unseen(tickets)]
    try:
        return intake.extension.estimate(unseen)
    except Exception as error:
        return printable(f"What these could do without asking is not known: {error!r}")


def _read(file: Path) -> Sequence[Ticket]:
    export = read_tickets(file)
    for line in export.skipped:
        _warn(line)
    return export.tickets


def _warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _with_progress(tickets: Sequence[Ticket], doing: str, *, quiet: bool) -> Iterable[Ticket]:
    console = Console(stderr=True)
    hidden = quiet or not console.is_terminal
    return track(tickets, doing, console=console, transient=True, disable=hidden)
