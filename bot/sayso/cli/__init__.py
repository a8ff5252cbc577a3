"""Declares the subcommands of `sayso` and their flags. A subcommand's docstring is its help.

Each subcommand imports its own code only when it is run, so that `--help` is quick.
"""

import os
import sys
from importlib.metadata import EntryPoint, entry_points, version
from pathlib import Path
from typing import Annotated

import typer

from sayso import client_commands
from sayso.cli import rules
from sayso.cli.flags import Csv, Dev, Graphs, Host, Json, Port, Since, Until
from sayso.errors import SaysoError

app = typer.Typer(
    help="Puts a person's yes, in Slack, in front of what an AI agent cannot take back.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, tokens among them
    rich_markup_mode=None,
)
app.add_typer(rules.app, name="rules")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sayso {version('sayso')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def dev(
    graph: Graphs = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    rate_limits: Annotated[
        bool, typer.Option(help="Whether the sandbox has Slack's rate limits.")
    ] = True,
) -> None:
    """Run the bot against a local sandbox. Needs no setting."""
    from sayso.cli import dev_server

    dev_server.dev(graph or [], host, port, rate_limits=rate_limits)


@app.command()
def serve(graph: Graphs = None, host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the bot against Slack."""
    from sayso.cli import server

    server.serve(graph or [], host, port)


def _add_client_command(name: str, purpose: str) -> None:
    """Adds `ask`, `hook` or `mcp`, whose arguments the client package parses in Typer's place."""

    def command() -> None:
        arguments = sys.argv[sys.argv.index(name) + 1 :]
        raise typer.Exit(client_commands.run(name, arguments))

    command.__name__ = name
    unparsed = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(help=purpose, add_help_option=False, context_settings=unparsed)(command)


for _name, _purpose in client_commands.HELP.items():
    _add_client_command(_name, _purpose)


@app.command()
def submit(
    file: Annotated[Path, typer.Argument(help="CSV, JSON or JSON Lines.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what would happen.")
    ] = False,
    json: Json = False,
    graph: Graphs = None,
    dev: Dev = False,
) -> None:
    """Submit the tickets in a file."""
    from sayso.cli import tickets

    if dry_run:
        tickets.preview(file, graph or [], as_json=json, dev=dev)
    else:
        tickets.submit(file, graph or [], as_json=json, dev=dev)


@app.command()
def pending(json: Json = False, dev: Dev = False) -> None:
    """List the waiting gates and the failed runs."""
    from sayso.cli import listings

    listings.pending(as_json=json, dev=dev)


@app.command()
def stats(json: Json = False, dev: Dev = False) -> None:
    """Show how each kind of gate is decided, and how fast."""
    from sayso.cli import listings

    listings.stats(as_json=json, dev=dev)


@app.command()
def audit(
    thread: Annotated[str | None, typer.Option(help="Only this thread id.")] = None,
    user: Annotated[str | None, typer.Option(help="Only what this Slack user id did.")] = None,
    since: Since = None,
    until: Until = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    csv: Csv = False,
    dev: Dev = False,
) -> None:
    """Print the audit trail, oldest first."""
    from sayso.cli import exports

    if json and csv:
        raise SaysoError("Choose one of --json and --csv.")
    exports.audit(thread, user, since, until, as_json=json, as_csv=csv, dev=dev)


@app.command()
def digest(graph: Graphs = None, dev: Dev = False) -> None:
    """Send the digest now."""
    from sayso.cli import maintenance

    maintenance.digest(graph or [], dev=dev)


@app.command()
def jobs(
    retry: Annotated[bool, typer.Option("--retry", help="Run them again.")] = False,
    dev: Dev = False,
) -> None:
    """List the jobs that ran out of attempts, and the webhooks that are failing."""
    from sayso.cli import maintenance

    maintenance.jobs(retry=retry, dev=dev)


@app.command()
def cancel(thread_id: str, dev: Dev = False) -> None:
    """Cancel a run. It needs no server, so it can stop a run that kills them."""
    from sayso.cli import maintenance

    maintenance.cancel(thread_id, dev=dev)


@app.command()
def check(
    graph: Graphs = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on any warning.")] = False,
) -> None:
    """List a graph's gates, and what a yes and a no will do. Runs no node."""
    from sayso.cli import answers

    answers.check(graph or [], strict=strict)


@app.command()
def doctor(graph: Graphs = None) -> None:
    """Check the set-up. Posts nothing."""
    from sayso.cli import diagnosis

    diagnosis.doctor(graph or [])


def _add_reports() -> None:
    """Adds a subcommand for each report that an installed package offers.

    A report is a function that returns a table, registered under the entry point `sayso.reports`.
    One that cannot be added is left out with a warning, so that the other subcommands still work.
    """
    taken = {"rules"}
    for command in app.registered_commands:
        if command.callback:
            taken.add(command.callback.__name__)
    for entry in sorted(entry_points(group="sayso.reports"), key=lambda entry: entry.name):
        try:
            if entry.name in taken:
                raise SaysoError("another command has that name")
            _add_report(entry)
            taken.add(entry.name)
        except Exception as error:
            print(f"The report {entry.name} ({entry.value}) is left out: {error}", file=sys.stderr)


def _add_report(entry: EntryPoint) -> None:
    report = entry.load()

    @app.command(entry.name, help=report.__doc__)
    def command(
        since: Since = None, until: Until = None, csv: Csv = False, dev: Dev = False
    ) -> None:
        from sayso.cli import exports

        exports.print_report(report, since, until, as_csv=csv, dev=dev)


def main() -> None:
    # A character that the terminal's encoding lacks is printed as an escape, and raises no error.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    _add_reports()
    try:
        app()
    except SaysoError as error:
        from sayso.cli.terminal import printable

        for line in str(error).splitlines():
            print(printable(line), file=sys.stderr)
        sys.stdout.flush()
        os._exit(1)  # a graph's module may have started threads that would delay the exit
