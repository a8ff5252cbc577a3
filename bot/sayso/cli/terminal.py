"""Prints text, tables and JSON for the `sayso` subcommands.

Text from tickets and models can hold escape sequences that would control the reader's terminal, so
control characters are written out as visible escapes.
"""

import json
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from rich.console import Console
from rich.table import Table
from rich.text import Text

from sayso.domain.values import to_json

# This matches ASCII and Latin-1 control characters, Unicode's line and paragraph separators, and
# the characters that change the direction of text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Returns the text on one line, with each control character written out."""
    return _CONTROLS.sub(_escaped, text)


def _escaped(control: re.Match[str]) -> str:
    return ascii(control[0]).strip("'")


def cell_text(cell: object) -> str:
    return "" if cell is None else printable(str(cell))


def print_json(value: object) -> None:
    """Prints a value as one line of JSON, with each Decimal as a number and not as a string."""

    def number(amount: Decimal) -> int | float:
        return int(amount) if amount == int(amount) else float(amount)

    print(json.dumps(to_json(value, decimals=number)))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        cells = [Text(cell_text(cell)) for cell in row]  # rich would read markup in a str
        table.add_row(*cells)
    console = Console()
    if not console.is_terminal:
        console = Console(width=10_000)  # so that a row stays on one line, for grep
    console.print(table)
