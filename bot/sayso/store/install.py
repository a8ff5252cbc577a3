"""Keeps values about this install of Sayso, such as its Slack workspace, in a key-value table.

Several installs can share one PostgreSQL database, each in a schema of its own. Their background
jobs and their advisory locks would still collide, so this module also chooses a schema for an
install's jobs, and a prefix for its locks.
"""

import sqlalchemy as sa

from sayso.store.tables import install, runs
from sayso.store.transaction import upsert

SHARED_JOB_SCHEMA = "dbos"
"""The default schema of DBOS, the library that runs the jobs. A lone install uses it."""
_OTHER_INSTALLS = sa.text(
    "SELECT count(*) FROM pg_tables WHERE tablename = 'sayso_runs' "
    "AND schemaname != current_schema()"
)


def get(connection: sa.Connection, key: str) -> str | None:
    value: str | None = connection.scalar(sa.select(install.c.value).filter_by(key=key))
    return value


def put(connection: sa.Connection, key: str, value: str) -> None:
    connection.execute(upsert(connection.dialect.name, install), {"key": key, "value": value})


def job_schema(connection: sa.Connection) -> str:
    """Returns the schema that holds this install's jobs at present."""
    return _chosen_job_schema(connection) or SHARED_JOB_SCHEMA


def intended_job_schema(connection: sa.Connection) -> str:
    """Returns the schema that this install's jobs will have once it is migrated.

    A stored choice stands. Otherwise an install that has neighbours gets "dbos_" and the name of
    its own schema, since installs that shared the default would take each other's jobs.
    """
    chosen = _chosen_job_schema(connection)
    if chosen:
        return chosen
    if connection.dialect.name == "postgresql" and connection.scalar(_OTHER_INSTALLS):
        own_schema = connection.scalar(sa.select(sa.func.current_schema()))
        return f"dbos_{own_schema}"
    return SHARED_JOB_SCHEMA


def _chosen_job_schema(connection: sa.Connection) -> str | None:
    is_migrated = sa.inspect(connection).has_table(install.name)
    return get(connection, "job_schema") if is_migrated else None


def choose_job_schema(connection: sa.Connection) -> str | None:
    """Stores and returns the schema for this install's jobs, or returns None if one is stored."""
    if get(connection, "job_schema"):
        return None
    schema = intended_job_schema(connection)
    # Advisory locks cover the whole database, so a new install prefixes the keys of its locks.
    # An install that has runs must keep the unprefixed keys, which its older replicas use. At
    # worst, one of its runs then waits for another install's run with the same thread id.
    if schema != SHARED_JOB_SCHEMA and not _has_runs(connection):
        put(connection, "lock_prefix", f"{schema} ")
    put(connection, "job_schema", schema)
    return schema


def _has_runs(connection: sa.Connection) -> bool:
    any_run = sa.select(runs).exists()
    return bool(connection.scalar(sa.select(any_run)))
