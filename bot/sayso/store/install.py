"""Keeps facts about this install of Sayso, in a table of keys and values.

Several installs can share one PostgreSQL database, each in a schema of its own. Their jobs and
their advisory locks would still collide, so this module chooses a schema for an install's jobs,
and a prefix for its locks.
"""

import sqlalchemy as sa

from sayso.store.tables import install, runs
from sayso.store.transaction import upsert

SHARED_JOB_SCHEMA = "dbos"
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
    return _chosen_job_schema(connection) or SHARED_JOB_SCHEMA


def intended_job_schema(connection: sa.Connection) -> str:
    """Returns the schema that this install's jobs will have once it is migrated.

    Installs in two schemas would take each other's jobs if they shared DBOS's usual one.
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
    """Stores and returns the schema for this install's jobs, unless one was chosen before."""
    if get(connection, "job_schema"):
        return None
    schema = intended_job_schema(connection)
    # Advisory locks cover the whole database. An install with runs keeps the keys that its
    # older replicas use, and at worst waits for another's thread of the same id.
    if schema != SHARED_JOB_SCHEMA and not _has_runs(connection):
        put(connection, "lock_prefix", f"{schema} ")
    put(connection, "job_schema", schema)
    return schema


def _has_runs(connection: sa.Connection) -> bool:
    any_run = sa.select(runs).exists()
    return bool(connection.scalar(sa.select(any_run)))
