"""Removing a finished run's checkpoints, and the text that may quote its ticket."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from sayso.domain.message import UNSENT
from sayso.domain.run import Run
from sayso.store import checkpoint_tables
from sayso.store.gate_rows import question_columns
from sayso.store.rows import Reader
from sayso.store.tables import audit, gates, inputs, messages, runs
from sayso.store.transaction import Transaction


def erasable(reader: Reader, cutoff: datetime) -> list[str]:
    """Returns ended runs that still have their input, and have no message waiting to be sent."""
    unsent = sa.exists().where(messages.c.thread_id == runs.c.thread_id, messages.c.state == UNSENT)
    query = sa.select(runs.c.thread_id).join(inputs, inputs.c.thread_id == runs.c.thread_id)
    callers = [name for name, kind in reader.runners.items() if kind.reports_itself]
    unreported = runs.c.runner.in_(callers) & (runs.c.status == "running")
    ended = (runs.c.status.in_(["done", "cancelled"]) | unreported, runs.c.updated_at <= cutoff)
    return list(reader.connection.scalars(query.where(*ended, ~unsent).limit(100)))


def erase(tx: Transaction, run: Run) -> None:
    execute, thread_id = tx.connection.execute, run.thread_id
    if run.runner.runs_here and run.attempt:  # or else any checkpoints are another program's
        checkpoint_tables.delete(tx.connection, thread_id)
    execute(inputs.delete().where(inputs.c.thread_id == thread_id))
    execute(messages.delete().where(messages.c.thread_id == thread_id))
    execute(audit.update().where(audit.c.thread_id == thread_id).values(content=None))
    gone = dict.fromkeys(["outcome", "error", "checkpoint"])
    execute(runs.update().where(runs.c.thread_id == thread_id).values(gone))
    for gate in tx.gates(thread_id):
        bare = replace(
            gate.question, rationale="", context={}, payload_keys=[], links={}, alternatives=[]
        )
        bare = replace(bare, fingerprints={})  # a short text can be guessed from its hash
        error = gate.result.error and "(erased)"  # that it failed is part of the record
        row = gates.update().where(gates.c.id == gate.id)
        execute(row.values(**question_columns(bare), error=error))
