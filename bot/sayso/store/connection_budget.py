"""Divides the PostgreSQL connections that a server may use among its parts."""

from dataclasses import dataclass
from typing import Self

DEFAULT_CONNECTIONS = 15
FEWEST_CONNECTIONS = 10

_FOR_A_COMMAND = 2
_FOR_THE_READINESS_CHECK = 1
_FOR_THE_TRIAGE_GRAPH = 1


@dataclass(frozen=True)
class ConnectionBudget:
    """Each part has a pool of its own, so that none can keep another from a connection."""

    rows: int
    """These serve Sayso's own reads and transactions, and the graphs' store."""
    jobs: int
    """These are DBOS's, which keeps one of them for its leader's lock."""
    checkpoints: int
    """These hold the threads' locks, and write their checkpoints."""

    @classmethod
    def of(cls, total: int) -> Self:
        available = total - _FOR_A_COMMAND - _FOR_THE_READINESS_CHECK - _FOR_THE_TRIAGE_GRAPH
        checkpoints = available // 5
        jobs = 1 + available // 3
        return cls(rows=available - jobs - checkpoints, jobs=jobs, checkpoints=checkpoints)
