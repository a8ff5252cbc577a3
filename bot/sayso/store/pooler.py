"""Detects a connection pooler, such as PgBouncer, that is full or that shares its sessions.

Sayso keeps two replicas off the same run with an advisory lock, which belongs to a PostgreSQL
session. A pooler in transaction or statement mode shares sessions among its clients. Two replicas
could then both hold the lock, and run the same step of a graph twice.

Each session is served by one PostgreSQL process, its backend, so a backend's id names a session.
"""

from contextlib import closing

import psycopg
import sqlalchemy as sa

from sayso.errors import SaysoError
from sayso.store.connections import NO_CONNECTION, STATEMENT_SECONDS, NoAnswer, plain_connection

_ROUNDS = 5
"""How many times the two clients take turns, to give a pooler several chances to move them."""
_SPARE_CONNECTION_TIMEOUT_SECONDS = 1
"""How long a new connection has to answer. A full pooler accepts a client, but holds its query."""
_NO_SESSIONS = (
    "SAYSO_DATABASE_URL: this is a connection pooler in transaction or statement mode, where the "
    "locks that keep a step from running twice do not hold.\n"
    "Use your provider's direct or session-mode address, or set pool_mode = session in PgBouncer."
)


def require_sessions(url: sa.URL) -> None:
    """Raises SaysoError unless two test clients each keep a backend of their own.

    A pooler that reuses the backend it freed last shows both clients the same backend. A pooler
    that takes its backends in turn shows one client several. A full pooler, or a database that
    cannot be reached, also raises SaysoError.
    """
    first_backends: set[int] = set()
    second_backends: set[int] = set()
    try:
        # These connections commit each statement, so a pooler is free to move them between any two.
        with (
            closing(plain_connection(url, STATEMENT_SECONDS)) as first,
            closing(plain_connection(url, STATEMENT_SECONDS)) as second,
        ):
            for client in (first, second):
                # Some poolers stop sharing a client's backend once the client has run a SET.
                # Sayso's working connections begin with a SET, so the test clients do too.
                client.execute("SET sayso.probe = on")
            for _ in range(_ROUNDS):
                # Each client asks twice in a row, or two clients that alternate could each keep
                # meeting the same one of two backends that are taken in turn.
                first_backends.add(_backend_id(first))
                first_backends.add(_backend_id(first))
                second_backends.add(_backend_id(second))
                second_backends.add(_backend_id(second))
    except NoAnswer as error:  # a full pooler makes a client wait, and says nothing
        raise SaysoError(f"SAYSO_DATABASE_URL: {NO_CONNECTION}") from error
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise SaysoError(
            f"SAYSO_DATABASE_URL: The database is not available: {cause}\n"
            "Check the URL, and that the server is up."
        ) from error
    has_moved = len(first_backends) > 1 or len(second_backends) > 1
    if has_moved or first_backends == second_backends:
        raise SaysoError(_NO_SESSIONS)


def has_spare_connection(url: sa.URL) -> bool:
    """Returns whether a new connection can be opened and gets an answer, for `/readyz`.

    When none can, the connections that are already open still work, so Sayso looks healthy while
    runs that need a new connection stall.
    """
    try:
        with closing(plain_connection(url, _SPARE_CONNECTION_TIMEOUT_SECONDS)) as client:
            _backend_id(client)
    except psycopg.OperationalError:  # this includes NoAnswer, which a timeout raises
        return False
    return True


def _backend_id(client: psycopg.Connection[tuple[int]]) -> int:
    # psycopg prepares a query that is repeated often. A prepared query exists on one backend only,
    # so it could fail behind the very poolers that this module looks for.
    rows = client.execute("SELECT pg_backend_pid()", prepare=False).fetchall()
    return rows[0][0]
