"""Removing a finished run's checkpoints, and the text that may quote its ticket."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from sayso.domain.run import Run
from sayso.store.rows import Reader, question_json
from sayso.store.tables import audit, gates, inputs, messages, runs
from sayso.store.transaction import Transaction

# LangGraph's `delete_thread` would use a connection of its own. These go in our transaction, under
# the run's lock, so that a new turn can never start on half of a thread.
_CHECKPOINT_TABLES = {
    "sqlite": ("checkpoints", "writes"),
    "postgresql": ("checkpoints", "checkpoint_blobs", "checkpoint_writes"),
}


def erasable(reader: Reader, cutoff: datetime) -> list[str]:
    """Returns ended runs that still have their input, and have no message waiting to be sent."""
    owed = sa.exists().where(messages.c.thread_id == runs.c.thread_id, messages.c.state == "owed")
    query = sa.select(runs.c.thread_id).join(inputs, inputs.c.thread_id == runs.c.thread_id)
    unreported = (runs.c.runner == "external") & (runs.c.status == "running")
    ended = (runs.c.status.in_(["done", "cancelled"]) | unreported, runs.c.updated_at <= cutoff)
    return list(reader.connection.scalars(query.where(*ended, ~owed).limit(100)))


def erase(tx: Transaction, run: Run) -> None:
    execute, thread_id = tx.connection.execute, run.thread_id
    for name in _CHECKPOINT_TABLES[tx.connection.dialect.name]:
        table = sa.table(name, sa.column("thread_id"))
        execute(table.delete().where(table.c.thread_id == thread_id))
    execute(inputs.delete().where(inputs.c.thread_id == thread_id))
    execute(messages.delete().where(messages.c.thread_id == thread_id))
    execute(audit.update().where(audit.c.thread_id == thread_id).values(content=None))
    gone = dict.fromkeys(["outcome", "error", "checkpoint"])
    execute(runs.update().where(runs.c.thread_id == thread_id).values(gone))
    for gate in tx.gates(thread_id):
        bare = replace(gate.question, rationale="", context={}, loose=[], links={}, alternatives=[])
        execute(
            gates.update()
            .where(gates.c.id == gate.id)
            .values(question=question_json(bare), error=None)
        )
