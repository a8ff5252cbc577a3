"""`sayso submit`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from sayso.cli.environment import command_settings
from sayso.cli.terminal import print_json, print_table
from sayso.domain.durations import count
from sayso.domain.values import to_json
from sayso.errors import SaysoError
from sayso.runners.hosted.specs import find_specs
from sayso.store.opening import open_database
from sayso.tickets.files import read_tickets
from sayso.tickets.submit import submit_ticket, ticket_graph
from sayso.tickets.ticket import Ticket


def submit(file: Path, specs: list[str], *, as_json: bool, dev: bool) -> None:
    settings = command_settings(dev=dev)
    graph = _ticket_graph([source.name for source in find_specs(specs or settings.graphs)])
    tickets, started = read_tickets(file), 0
    database = open_database(settings.database_url)
    for ticket in _with_progress(tickets, "Submitting", quiet=as_json):
        submitted = submit_ticket(database, graph, ticket)
        started += submitted.started
        if as_json:
            print_json({"id": ticket.id, "started": submitted.started})
    if not as_json:
        seen = len(tickets) - started
        print(f"{count(started, 'ticket')} queued for the server; {seen:,} seen before.")


def preview(file: Path, specs: list[str], *, as_json: bool, dev: bool) -> None:
    from sayso.runners.hosted.graphs import (
        load_graphs,
    )  # LangGraph, which a real submit does not need

    settings = command_settings(dev=dev)
    tickets, graphs = read_tickets(file), load_graphs(specs or settings.graphs)
    hosted = graphs[_ticket_graph(list(graphs))]
    if not callable(function := getattr(hosted.module, "preview", None)):
        raise SaysoError(f"--dry-run needs a preview(ticket) function beside {hosted.spec}.")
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


def _ticket_graph(names: list[str]) -> str:
    if graph := ticket_graph(names):
        return graph
    raise SaysoError(f"None of {', '.join(names)} is named triage. Choose one with --graph.")


def _with_progress(tickets: list[Ticket], doing: str, *, quiet: bool) -> Iterable[Ticket]:
    console = Console(stderr=True)
    hidden = quiet or not console.is_terminal
    return track(tickets, doing, console=console, transient=True, disable=hidden)
