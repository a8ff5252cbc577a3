"""Erases a finished run's checkpoints, and all text that may quote its ticket."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from sayso.domain.gate import Gate
from sayso.domain.message import UNSENT
from sayso.domain.run import Run
from sayso.store import checkpoint_tables
from sayso.store.gate_rows import question_columns
from sayso.store.rows import Reader
from sayso.store.tables import audit, gates, inputs, messages, runs
from sayso.store.transaction import Transaction


def erasable(reader: Reader, cutoff: datetime) -> list[str]:
    """Returns ended runs that still have their input, and have no message waiting to be sent."""
    has_unsent = sa.exists().where(
        messages.c.thread_id == runs.c.thread_id, messages.c.state == UNSENT
    )
    # A caller may never report how its action ended, so such a run counts as ended too.
    reporting_runners = [name for name, kind in reader.runners.items() if kind.reports_itself]
    is_unreported = runs.c.runner.in_(reporting_runners) & (runs.c.status == "running")
    has_ended = runs.c.status.in_(["done", "cancelled"]) | is_unreported
    query = (
        sa.select(runs.c.thread_id)
        .join(inputs, inputs.c.thread_id == runs.c.thread_id)
        .where(has_ended, runs.c.updated_at <= cutoff, ~has_unsent)
        .limit(100)
    )
    return list(reader.connection.scalars(query))


def erase(tx: Transaction, run: Run) -> None:
    execute = tx.connection.execute
    thread_id = run.thread_id
    # If Sayso never ran this thread itself, any checkpoints under its id are another program's.
    if run.runner.runs_here and run.attempt:
        checkpoint_tables.delete(tx.connection, thread_id)
    execute(inputs.delete().where(inputs.c.thread_id == thread_id))
    execute(messages.delete().where(messages.c.thread_id == thread_id))
    execute(audit.update().where(audit.c.thread_id == thread_id).values(content=None))
    update_run = runs.update().where(runs.c.thread_id == thread_id)
    execute(update_run.values(outcome=None, error=None, checkpoint=None))
    for gate in tx.gates(thread_id):
        _erase_gate(tx, gate)


def _erase_gate(tx: Transaction, gate: Gate) -> None:
    question = replace(
        gate.question,
        rationale="",
        context={},
        payload_keys=[],
        links={},
        alternatives=[],
        fingerprints={},  # a short text can be guessed from its hash
    )
    error = gate.result.error
    if error:
        error = "(erased)"  # the record must still show that the action failed
    update = gates.update().where(gates.c.id == gate.id)
    tx.connection.execute(update.values(**question_columns(question), error=error))
