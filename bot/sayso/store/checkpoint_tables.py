"""Reads and deletes the checkpoints in which LangGraph keeps a hosted graph's state.

This uses SQL on LangGraph's tables, and not its checkpointer, so that the work can be part of one
of Sayso's own transactions. A thread here is a LangGraph thread.
"""

import sqlalchemy as sa

from sayso.store.rows import Reader

# On both databases, the first table has a row for each step, and the second has tasks' writes.
_TABLES = {
    "sqlite": ("checkpoints", "writes"),
    "postgresql": ("checkpoints", "checkpoint_writes", "checkpoint_blobs"),
}


def progress(reader: Reader, thread_id: str) -> str | None:
    """Returns a value that changes whenever a step or a task of the thread is stored.

    After a crash, an unchanged value shows that the run is stuck at the same step. The value is
    None for a thread that has no checkpoint.
    """
    steps, writes, *_ = _TABLES[reader.connection.dialect.name]
    # Interrupts, errors and resume values are written with a negative index, and are not progress.
    query = sa.text(
        f"SELECT (SELECT max(checkpoint_id) FROM {steps} WHERE thread_id = :id), "
        f"(SELECT count(*) FROM {writes} WHERE thread_id = :id AND idx >= 0)"
    )
    latest, written = reader.connection.execute(query, {"id": thread_id}).one()
    if latest is None:
        return None
    return f"{latest} {written}"


def delete(connection: sa.Connection, thread_id: str) -> None:
    """Deletes a thread's checkpoints in the caller's transaction, which holds the run's lock.

    LangGraph's own deletion takes no such lock, so a turn could start on half a thread.
    """
    for name in _TABLES[connection.dialect.name]:
        table = sa.table(name, sa.column("thread_id"))
        connection.execute(table.delete().where(table.c.thread_id == thread_id))
