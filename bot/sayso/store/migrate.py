"""Brings the database up to this release, safely when several replicas start together."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock

from sayso.errors import SaysoError
from sayso.jobs import queue
from sayso.store import install, privileges
from sayso.store.connections import without_time_limit
from sayso.store.database import Database
from sayso.store.pooler import require_sessions

VERSION_TABLE = "sayso_version"
_LOCK = 0x5A750


def migrate(database: Database) -> None:
    if not database.is_sqlite:
        with database.read() as reader:
            is_current = _is_current(reader.connection)
        if is_current:
            # With no lock of ours to hold, a command fits in the two connections left for it.
            queue.migrate(database.engine, database.queue.schema)
            return
        check_database(database)
    _upgrade(database)


def check_database(database: Database) -> None:
    """Raises SaysoError, with the cure, if a server could not migrate this database or use it."""
    if database.is_sqlite:
        with database.read() as reader:
            _is_current(reader.connection)
        return
    require_sessions(database.url)
    with database.read() as reader:
        privileges.require_use_of_tables(reader.connection)
        if not _is_current(reader.connection):
            privileges.require_ownership(reader.connection)
        privileges.require_right_to_create(reader.connection)


def _upgrade(database: Database) -> None:
    config = _config()
    with migration_lock(database):
        with database.write() as transaction:
            _is_current(transaction.connection)  # a newer replica may have had the lock first
            config.attributes["connection"] = transaction.connection
            command.upgrade(config, "head")
            chosen = install.choose_job_schema(transaction.connection)
        queue.migrate(database.engine, database.queue.schema)
        if chosen not in (None, install.SHARED_JOB_SCHEMA):
            with database.write() as transaction:  # their jobs were left in the shared schema
                for message in transaction.unsent_messages():
                    transaction.send(message)


def _is_current(connection: sa.Connection) -> bool:
    """Raises SaysoError if a newer release has written the database."""
    known = [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    if (found := context.get_current_revision()) and found not in known:
        raise SaysoError(
            f"This database was written by a newer release of Sayso (format {found}; this release "
            f"knows up to {known[0]}). Upgrade Sayso, or restore a backup."
        )
    return found == known[0]


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "sayso.store:migrations")
    return config


@contextmanager
def migration_lock(database: Database) -> Iterator[None]:
    with without_time_limit(), database.read() as reader:
        connection = reader.connection.execution_options(isolation_level="AUTOCOMMIT")
        if database.is_sqlite:
            with FileLock(Path(f"{database.url.database}.migrating")):
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                yield
            return
        # Polled, because LangGraph builds indexes concurrently, which waits for every statement
        # in progress: a blocking lock would be one of them.
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_LOCK))):
            time.sleep(0.1)
        try:
            yield
        finally:
            connection.scalar(sa.select(sa.func.pg_advisory_unlock(_LOCK)))
