"""Brings the database up to this release, safely when several replicas start together.

Sayso's tables are migrated by Alembic, and a "format" is one of its revisions, such as 0003. DBOS,
the library that runs Sayso's jobs, has tables and migrations of its own.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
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
_ADVISORY_LOCK_KEY = 0x5A750
"""Names the migration lock in PostgreSQL. Any number would do, if all replicas use the same."""


def migrate(database: Database) -> None:
    """Applies any migrations that are due. Raises SaysoError for a newer release's database."""
    if not database.is_sqlite:
        with database.read() as reader:
            is_current = _is_current(reader.connection)
        if is_current:
            # Only DBOS's tables may be behind. The migration lock is not taken for those, because
            # it would need a third connection, and `connection_budget.py` sets only two aside for
            # a `sayso` shell command.
            queue.migrate(database.engine, database.queue.schema)
            return
        check_database(database)
    _upgrade(database)


def check_database(database: Database) -> None:
    """Raises SaysoError, with advice, if Sayso could not migrate this database or use it."""
    if database.is_sqlite:
        with database.read() as reader:
            _refuse_newer_format(_stored_format(reader.connection))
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
            # A replica of a newer release may have had the lock first.
            _refuse_newer_format(_stored_format(transaction.connection))
            config.attributes["connection"] = transaction.connection
            command.upgrade(config, "head")
            chosen = install.choose_job_schema(transaction.connection)
        queue.migrate(database.engine, database.queue.schema)
        if chosen not in (None, install.SHARED_JOB_SCHEMA):
            # This install's jobs have just moved to a schema of their own. The jobs of its unsent
            # messages were left in the shared schema, so they are queued again.
            with database.write() as transaction:
                for message in transaction.unsent_messages():
                    transaction.send(message)


def _is_current(connection: sa.Connection) -> bool:
    """Returns whether no migration is due. Raises SaysoError for a newer release's database."""
    stored = _stored_format(connection)
    _refuse_newer_format(stored)
    return stored == _known_formats()[0]


def _refuse_newer_format(stored: str | None) -> None:
    known = _known_formats()
    if stored and stored not in known:
        raise SaysoError(
            f"This database was written by a newer release of Sayso (format {stored}; this release "
            f"knows up to {known[0]}). Upgrade Sayso, or restore a backup."
        )


def _stored_format(connection: sa.Connection) -> str | None:
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    return context.get_current_revision()


@cache
def _known_formats() -> list[str]:
    """Returns the revisions of this release's migrations, newest first."""
    scripts = ScriptDirectory.from_config(_config())
    return [script.revision for script in scripts.walk_revisions()]


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "sayso.store:migrations")
    return config


@contextmanager
def migration_lock(database: Database) -> Iterator[None]:
    """Lets one process at a time create or change tables."""
    with without_time_limit(), database.read() as reader:
        connection = reader.connection.execution_options(isolation_level="AUTOCOMMIT")
        if database.is_sqlite:
            with FileLock(Path(f"{database.url.database}.migrating")):
                # WAL lets reads go on during a write. The file keeps this setting.
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                yield
            return
        # The lock is polled for. LangGraph builds its indexes concurrently, which waits for every
        # statement in progress, so a statement that blocked on this lock would deadlock with it.
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_ADVISORY_LOCK_KEY))):
            time.sleep(0.1)
        try:
            yield
        finally:
            connection.scalar(sa.select(sa.func.pg_advisory_unlock(_ADVISORY_LOCK_KEY)))
