"""What tells this install from others that share its PostgreSQL server or its database."""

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
    if chosen := _chosen_job_schema(connection):
        return chosen
    if connection.dialect.name == "postgresql" and connection.scalar(_OTHER_INSTALLS):
        return f"dbos_{connection.scalar(sa.select(sa.func.current_schema()))}"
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
    if schema != SHARED_JOB_SCHEMA and not connection.scalar(sa.select(sa.select(runs).exists())):
        put(connection, "lock_prefix", f"{schema} ")
    put(connection, "job_schema", schema)
    return schema
