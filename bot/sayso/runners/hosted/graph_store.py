"""Gives LangGraph's own store, on Sayso's database, to graphs that bring none."""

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
    """Takes a connection for each batch, since a graph may keep its store after its run.

    The tables are made at first use. Their names are LangGraph's, so they could clash with
    another application's, and that must not stop a server whose graphs need no store.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._has_tables = False
        # Runs that all waited for the migration lock would leave its holder no connection.
        self._setting_up = threading.Lock()

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Waits for a connection, since an error here would have the whole node run again."""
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
            with database.writers, closing(sqlite):
                yield SqliteStore(sqlite)
        else:
            with database.read() as reader:  # which commits each statement
                connection: Any = reader.connection.connection.driver_connection
                yield PostgresStore(connection)
