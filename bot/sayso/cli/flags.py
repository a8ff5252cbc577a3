"""Declares the flags that several `sayso` subcommands share, as types for Typer's parameters."""

from typing import Annotated

import typer

Graphs = Annotated[
    list[str] | None,
    typer.Option("--graph", metavar="[NAME=]FILE.py:ATTR", help="A graph to host. Repeatable."),
]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(help="The port to listen on.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Since = Annotated[str | None, typer.Option(help="From this date or time: 2026-03-01.")]
Until = Annotated[str | None, typer.Option(help="Through this date, or up to this time.")]
Dev = Annotated[bool, typer.Option("--dev", help="Use the database of `sayso dev`.")]
