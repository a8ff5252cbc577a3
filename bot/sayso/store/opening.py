"""Opens the database for a command or a server, with every table in place."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from filelock import FileLock, Timeout

from sayso.domain.runner_kind import RunnerKind
from sayso.errors import SaysoError, Unavailable
from sayso.store.connection_budget import DEFAULT_CONNECTIONS
from sayso.store.database import Clock, Database, wall_clock
from sayso.store.migrate import check_database, migrate


def open_database(
    url: sa.URL,
    runners: Iterable[RunnerKind],
    clock: Clock = wall_clock,
    *,
    connections: int = DEFAULT_CONNECTIONS,
    for_server: bool = False,
) -> Database:
    """Returns the database, migrated. For a server, it first checks the pooler and the role."""
    try:
        database = Database(url, runners, clock, connections=connections)
        if for_server:
            check_database(database)
        migrate(database)
    except (Unavailable, OSError) as error:
        raise SaysoError(f"SAYSO_DATABASE_URL: {error}") from error
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise SaysoError(f"SAYSO_DATABASE_URL: {cause}") from error
    return database


@contextmanager
def only_server(database: Database) -> Iterator[None]:
    """Refuses a second server on SQLite, where two could run the same thread at once."""
    if not database.is_sqlite:
        yield
        return
    lock = FileLock(f"{database.url.database}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SaysoError(
            f"Another Sayso server is already running on {database.url.database}. SQLite takes one "
            "server: stop the other, or set SAYSO_DATABASE_URL to PostgreSQL to run several."
        ) from None
    try:
        yield
    finally:
        lock.release()
