"""Recognises a connection pooler that is full, or that gives no client a session of its own.

A thread's lock belongs to a PostgreSQL session. Behind a pooler that shares sessions among its
clients, two replicas could both hold that lock, and run the same step twice.
"""

from contextlib import closing

import psycopg
import sqlalchemy as sa

from sayso.errors import SaysoError
from sayso.store.connections import NO_CONNECTION, STATEMENT_SECONDS, NoAnswer, plain_connection

_ROUNDS = 5
_SPARE_SECONDS = 1
_NO_SESSIONS = (
    "SAYSO_DATABASE_URL: this is a connection pooler in transaction or statement mode, where the "
    "locks that keep a step from running twice do not hold.\n"
    "Use your provider's direct or session-mode address, or set pool_mode = session in PgBouncer."
)


def require_sessions(url: sa.URL) -> None:
    """Raises SaysoError unless two clients each keep a server process of their own.

    A pooler that reuses the server it freed last shows both clients the same process. One that
    takes its servers in turn shows one client several.
    """
    first_processes: set[int] = set()
    second_processes: set[int] = set()
    try:
        with (
            closing(plain_connection(url, STATEMENT_SECONDS)) as first,
            closing(plain_connection(url, STATEMENT_SECONDS)) as second,
        ):
            for client in (first, second):
                # Some proxies share servers only until a client sets something, as Sayso's do.
                client.execute("SET sayso.probe = on")
            for _ in range(_ROUNDS):
                # Each client asks twice in a row, or two clients that alternate could each keep
                # meeting the same one of two servers that are taken in turn.
                first_processes.add(_server_process(first))
                first_processes.add(_server_process(first))
                second_processes.add(_server_process(second))
                second_processes.add(_server_process(second))
    except NoAnswer as error:
        raise SaysoError(f"SAYSO_DATABASE_URL: {NO_CONNECTION}") from error
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise SaysoError(
            f"SAYSO_DATABASE_URL: The database is not available: {cause}\n"
            "Check the URL, and that the server is up."
        ) from error
    has_moved = len(first_processes) > 1 or len(second_processes) > 1
    if has_moved or first_processes == second_processes:
        raise SaysoError(_NO_SESSIONS)


def has_spare_connection(url: sa.URL) -> bool:
    """Returns whether a new connection works. If not, runs can stall while older ones answer."""
    try:
        with closing(plain_connection(url, _SPARE_SECONDS)) as client:
            _server_process(client)
    except psycopg.OperationalError:
        return False
    return True


def _server_process(client: psycopg.Connection[tuple[int]]) -> int:
    rows = client.execute("SELECT pg_backend_pid()", prepare=False).fetchall()
    return rows[0][0]
