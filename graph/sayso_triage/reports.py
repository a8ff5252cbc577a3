"""Provides the command `sayso refunds`, which lists the refunds that the triage graph has made.

Every `sayso` command imports this module, so the function imports the graph's code only when it is
called. The function returns column names and rows, and its docstring is the command's help.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo


def refunds(
    since: datetime | None, before: datetime | None, zone: tzinfo
) -> tuple[Sequence[str], Iterable[Sequence[str | None]]]:
    """Print the register of the triage graph's refunds, oldest first."""
    from sayso_triage import register, wiring
    from sayso_triage.settings import Settings

    database = wiring.database(Settings.load())
    return register.COLUMNS, register.rows(database, since, before, zone)
