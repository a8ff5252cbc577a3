"""Gives a LangGraph store, kept in Sayso's database, to each hosted graph that brings none.

That store is LangGraph's long-term memory: keys and values that a graph shares between its runs. It
is not the `sayso.store` package, which has Sayso's own tables.
"""

import asyncio
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from langgraph.store.base import BaseStore, Op, Result
from langgraph.store.postgres import PostgresStore
from langgraph.store.sqlite import SqliteStore

from sayso.runners.hosted.outages import driver_outages_translated, waiting_out_outages
from sayso.store.database import Database
from sayso.store.migrate import migration_lock


class DatabaseStore(BaseStore):
    """Passes each batch of operations to LangGraph's store for SQLite or for PostgreSQL.

    It takes a connection for each batch, not for each run, since a graph may keep the store after
    its run has ended.

    The tables are made at first use. Their names are LangGraph's, so they could clash with another
    application's, and that must not stop a Sayso server whose graphs need no store.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._has_tables = False
        # Only one run at a time may wait for the migration lock. If all did, they could use up the
        # pool of connections, and leave none for the run that is making the tables.
        self._setting_up = threading.Lock()

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Runs the operations, waiting out an outage, since an error would rerun the whole node."""
        with driver_outages_translated():
            return waiting_out_outages(partial(self._batch, list(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _batch(self, ops: list[Op]) -> list[Result]:
        with self._setting_up:
            if not self._has_tables:
                with migration_lock(self._database), self._open() as store:
                    store.setup()
                self._has_tables = True
        with self._open() as store:
            return store.batch(ops)

    @contextmanager
    def _open(self) -> Iterator[SqliteStore | PostgresStore]:
        database = self._database
        if database.is_sqlite:
            sqlite = sqlite3.connect(str(database.url.database), timeout=30, isolation_level=None)
            # SQLite allows one writer at a time, and `writers` is the lock that all of them share.
            with database.writers, closing(sqlite):
                yield SqliteStore(sqlite)
        else:
            # Despite its name, `read` can write: its connection commits each statement.
            with database.read() as reader:
                connection: Any = reader.connection.connection.driver_connection
                yield PostgresStore(connection)
