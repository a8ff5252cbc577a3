"""Runs `sayso submit`, which queues a run for each support ticket in a file, or previews them.

An `Intake` gives tickets to the ticket graph, and that graph's `Extension` can estimate what they
would do without a person's approval. A follow-up is new text for a ticket that already has a run.
Throughout, `specs` are the values of `--graph`.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import track

from sayso.cli.environment import command_settings, has_only_dev_database
from sayso.cli.project import remote_names_if_readable
from sayso.cli.terminal import print_json, print_table, printable
from sayso.domain.durations import count
from sayso.domain.values import Json, JsonObject, to_json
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
    """This takes the place of the extension of a graph that cannot be loaded."""

    def estimate(self, tickets: Sequence[Mapping[str, Json]]) -> str:
        return "What these could do without asking is not known, since the graph was not loaded."


class _UnloadedIntake(Intake):
    """This intake is for a graph that cannot be loaded, and so may or may not take follow-ups."""

    def submit(self, first: Ticket, *later: Ticket) -> Submitted:
        # Reviewers are told of a changed text now, but the graph is not given it. So the text is
        # recorded as seen under a made-up id. If it is submitted again once the graph loads, it
        # still counts as new, and reaches the graph.
        marked = first.model_dump() | {"message_id": f"unloaded {first.body}"}
        return super().submit(DeskTicket.model_validate(marked), *later)


def submit(file: Path, specs: list[str], *, as_json: bool, dev: bool) -> None:
    """Queues the file's tickets. At a terminal, it first has any estimate confirmed."""
    settings = command_settings(dev=dev)
    tickets = _read(file)
    if has_only_dev_database(settings.database_url):
        _warn("These go to a new database, for `sayso serve`. For `sayso dev`, add --dev.")
    database = open_database(settings.database_url, kinds.KINDS)
    intake = open_intake(database, settings, specs)
    if not intake:
        raise SaysoError(_NO_GRAPH)
    estimate = _estimate(intake, tickets)
    if estimate:
        print(estimate, file=sys.stderr if as_json else sys.stdout, flush=True)
        if sys.stdin.isatty() and sys.stdout.isatty():
            typer.confirm("Submit them?", abort=True)
    if isinstance(intake, _UnloadedIntake):
        _warn("A changed ticket is only noted under its card. Submit again once the graph loads.")
    _submit_all(intake, tickets, as_json=as_json)


def _submit_all(intake: Intake, tickets: Sequence[Ticket], *, as_json: bool) -> None:
    """Goes on past a ticket that is refused, and reports all such tickets at the end."""
    started = 0
    refused = []
    for ticket in _with_progress(tickets, "Submitting", quiet=as_json):
        try:
            is_new = intake.submit(ticket).started
        except Conflict as error:
            refused.append(str(error))
            continue
        if is_new:
            started += 1
        if as_json:
            print_json({"id": ticket.id, "started": is_new})
    if not as_json:
        seen = len(tickets) - started - len(refused)
        print(f"{count(started, 'ticket')} queued for the server; {seen:,} seen before.")
    if refused:
        raise SaysoError("\n".join(refused))


def preview(file: Path, specs: list[str], *, as_json: bool, dev: bool) -> None:
    """Prints what the graph module's own `preview(ticket)` says of each ticket. Queues nothing."""
    settings = command_settings(dev=dev)
    tickets = _read(file)
    graphs = load_graphs(specs or settings.graphs, remote_names_if_readable(settings))
    name = ticket_graph(list(graphs))
    if not name:
        raise SaysoError(_NO_GRAPH)
    preview_ticket = getattr(graphs[name].module, "preview", None)
    if not callable(preview_ticket):
        raise SaysoError(f"--dry-run needs a preview(ticket) function beside {graphs[name].spec}.")
    rows: list[JsonObject] = []
    for ticket in _with_progress(tickets, "Previewing", quiet=as_json):
        try:
            result = preview_ticket(to_json(ticket.as_input()))
        except Exception as error:
            raise SaysoError(f"Ticket {ticket.id}: preview raised {error!r}") from error
        row = result if isinstance(result, dict) else {"id": ticket.id, "preview": result}
        rows.append(row)
        if as_json:
            print_json(row)
    if not as_json and rows:
        _print_previews(rows)


def _print_previews(previews: list[JsonObject]) -> None:
    columns = list(previews[0])
    rows = []
    decisions: Counter[str] = Counter()
    for result in previews:
        rows.append([result.get(column) for column in columns])
        if "decision" in result:
            decisions[str(result["decision"])] += 1
    print_table(columns, rows)
    totals = "".join(f", {number:,} {name}" for name, number in decisions.most_common())
    print(f"\n{count(len(previews), 'ticket')}{totals}. Nothing was submitted.")


def open_intake(database: Database, settings: Settings, specs: list[str]) -> Intake | None:
    """Returns the intake of the graph that takes tickets, or None if there is no such graph.

    If the graph cannot be loaded here, this warns and returns an intake that works without it.
    Tickets can still be queued, since only the Sayso server has to run the graph.
    """
    specs = specs or settings.graphs
    remote = remote_names_if_readable(settings)
    spec_by_name = {spec.name: spec for spec in find_specs(specs, remote)}
    name = ticket_graph(list(spec_by_name))
    if not name:
        return None
    try:
        return Intake.for_graphs(database, load_graphs(specs, remote))
    except SaysoError as error:
        _warn(f"Going on without what the graph would add. {error}")
    if _takes_follow_ups(spec_by_name[name]):
        return Intake(
            database, name, kinds.HOSTED, input_keys={"follow_ups"}, extension=_NoEstimate()
        )
    return _UnloadedIntake(database, name, kinds.HOSTED, extension=_NoEstimate())


def _takes_follow_ups(spec: GraphSpec) -> bool:
    """Returns whether a graph that failed to load has `follow_ups` among its input's keys.

    Its module may still import, as when the graph was refused only for a missing setting.
    """
    try:
        module = import_spec(spec)
        graph = HostedGraph(spec, module, getattr(module, spec.attribute))
    except Exception:  # the warning has already named the cause
        return False
    return "follow_ups" in graph.input_keys


def _estimate(intake: Intake, tickets: Sequence[Ticket]) -> str | None:
    """Says what the new tickets could do without asking. A failure here stops no submission."""
    unseen = [to_json(ticket.as_input()) for ticket in intake.unseen(tickets)]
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


def _with_progress(tickets: Sequence[Ticket], activity: str, *, quiet: bool) -> Iterable[Ticket]:
    console = Console(stderr=True)
    hidden = quiet or not console.is_terminal
    return track(tickets, activity, console=console, transient=True, disable=hidden)
