"""Erases the inputs and outputs of finished runs. The record of who decided what is kept."""

from datetime import timedelta

from sayso.store import erasure
from sayso.store.database import Database


def apply_retention(database: Database, keep_for: timedelta) -> int:
    """Erases the runs that ended long enough ago, and returns how many."""
    cutoff = database.clock() - keep_for
    erased = 0
    while True:
        with database.read() as reader:
            thread_ids = erasure.erasable(reader, cutoff)
        if not thread_ids:
            return erased
        for thread_id in thread_ids:
            with database.write() as tx:
                run = tx.lock_run(thread_id)
                if run.updated_at <= cutoff:  # a new turn may have begun since it was listed
                    erasure.erase(tx, run)
                    tx.audit("erased", run)
                    erased += 1
