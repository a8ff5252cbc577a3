"""Keeps a node's work through an outage of the database, so that the node need not run again.

If a node's result could not be stored, LangGraph would run that node again, and repeat its action.
So a write that meets an outage keeps trying, with the result still in memory.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import psycopg
import sqlalchemy as sa

from sayso.errors import Unavailable

T = TypeVar("T")

OUTAGE = "The checkpoints' database is not available."
OUTAGES = (
    sqlite3.OperationalError,
    psycopg.OperationalError,
    # After a failover, an old connection may lead to a server that can only read.
    psycopg.errors.ReadOnlySqlTransaction,
    sa.exc.OperationalError,
)

_LONGEST_SECONDS = 600
_RETRY_SECONDS = 0.25


@contextmanager
def driver_outages_translated() -> Iterator[None]:
    """Turns a database driver's outage into Unavailable, which makes a job wait, not a run fail."""
    try:
        yield
    except OUTAGES as error:
        raise Unavailable(OUTAGE) from error


def waiting_out_outages(
    action: Callable[[], T], is_futile: Callable[[], bool] = lambda: False
) -> T:
    """Returns the result of `action`, calling it again each time that it raises Unavailable.

    After ten minutes, or as soon as `is_futile` returns True, it gives up and raises Unavailable.
    """
    deadline = time.monotonic() + _LONGEST_SECONDS
    while time.monotonic() < deadline and not is_futile():
        with suppress(Unavailable):
            return action()
        time.sleep(_RETRY_SECONDS)
    raise Unavailable(OUTAGE)
