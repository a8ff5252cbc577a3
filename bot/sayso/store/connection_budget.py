"""Divides SAYSO_DATABASE_CONNECTIONS among the pools of one Sayso server.

Hosted PostgreSQL plans limit how many connections may be open. Each part of Sayso gets a pool of a
fixed size, so that together they stay within the setting, and a busy part cannot starve another.
"""

from dataclasses import dataclass
from typing import Self

DEFAULT_CONNECTIONS = 15
"""Small hosted plans allow 15 sessions, and a server should fit in one of those plans."""
FEWEST_CONNECTIONS = 10
"""The smallest total that leaves each pool enough. `settings.py` refuses any fewer.

Enough is 2 for `rows` (a migration and its lock), 3 for `jobs` and 1 for `checkpoints`.
"""

# These connections are opened outside the three pools, so they are set aside first.
_FOR_A_SHELL_COMMAND = 2  # a `sayso ...` shell command that is run while the server is up
_FOR_THE_READINESS_CHECK = 1  # `/readyz` tests whether a new connection can be opened
_FOR_THE_TRIAGE_GRAPH = 1  # the bundled graph for support tickets has tables of its own


@dataclass(frozen=True)
class ConnectionBudget:
    """A budget says how many connections each of the three pools may open."""

    rows: int
    """Connections for Sayso's own tables, and for the LangGraph store that hosted graphs share."""
    jobs: int
    """Connections for DBOS, the library that runs Sayso's jobs. It keeps one to hold a lock."""
    checkpoints: int
    """Connections that lock the LangGraph threads of hosted runs, and write their checkpoints."""

    @classmethod
    def of(cls, total: int) -> Self:
        """Splits a total of at least `FEWEST_CONNECTIONS`. For 15: 5 rows, 4 jobs, 2 checkpoints.

        Of what is not set aside, checkpoints get a fifth, since many runs can share a connection.
        Jobs get a third, plus the one that DBOS keeps. Sayso's own tables get the rest.
        """
        available = total - _FOR_A_SHELL_COMMAND - _FOR_THE_READINESS_CHECK - _FOR_THE_TRIAGE_GRAPH
        checkpoints = available // 5
        jobs = 1 + available // 3
        return cls(rows=available - jobs - checkpoints, jobs=jobs, checkpoints=checkpoints)
