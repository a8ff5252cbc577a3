"""Declares the `sayso rules` commands and their flags. A command's docstring is its help.

Each command imports its own code only when it is run, so that `--help` is quick.
"""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.flags import Dev, Graphs, Json

app = typer.Typer(
    help="Check, try, find and pause rules.", no_args_is_help=True, rich_markup_mode=None
)

RuleName = Annotated[str, typer.Argument(help="The name of a rule that approves or rejects.")]


@app.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="By default, the rules file in use.")] = None,
    graph: Graphs = None,
) -> None:
    """Run a rules file's tests, and find rules that an earlier one hides."""
    from sayso.cli import rules_check

    rules_check.check(file, graph or [])


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="The rules file to try.")],
    json: Json = False,
    dev: Dev = False,
) -> None:
    """Try a rules file on the verdicts that people gave. Changes nothing."""
    from sayso.cli import rules_history

    rules_history.replay(file, as_json=json, dev=dev)


@app.command()
def suggest(dev: Dev = False) -> None:
    """Print, as TOML, the rules that people's verdicts support. Changes nothing."""
    from sayso.cli import rules_history

    rules_history.suggest(dev=dev)


@app.command()
def pause(name: RuleName, dev: Dev = False) -> None:
    """Give a rule's gates to people, on every replica."""
    from sayso.cli import rules_pauses

    rules_pauses.pause(name, dev=dev)


@app.command()
def resume(name: RuleName, dev: Dev = False) -> None:
    """Let a paused rule decide again."""
    from sayso.cli import rules_pauses

    rules_pauses.resume(name, dev=dev)
