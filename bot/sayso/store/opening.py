"""Opens the database for a Sayso server or a `sayso` shell command, with every table in place."""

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
    """Returns the database, migrated, or raises SaysoError with the reason why it cannot be used.

    `runners` are the kinds of run that its rows may name, such as hosted graphs. With `for_server`,
    the PostgreSQL role's rights and any connection pooler are checked even if no migration is due.
    """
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
    """Holds a file lock that keeps a second Sayso server off a SQLite database.

    Two servers there could work on the same run at once. PostgreSQL has a lock for each run, so on
    PostgreSQL this does nothing.
    """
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
