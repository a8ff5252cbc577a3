"""Erases what finished runs hold of tickets. The record of who decided what is kept."""

from datetime import timedelta

from sayso.store import erasure
from sayso.store.database import Database


def apply_retention(database: Database, keep_for: timedelta) -> int:
    """Erases the runs that ended long enough ago, and returns how many."""
    cutoff, erased = database.clock() - keep_for, 0
    while True:
        with database.read() as reader:
            found = erasure.erasable(reader, cutoff)
        if not found:
            return erased
        for thread_id in found:
            with database.write() as tx:
                run = tx.lock_run(thread_id)
                if run.updated_at <= cutoff:  # it may have begun another turn
                    erasure.erase(tx, run)
                    tx.audit("erased", run)
                    erased += 1
