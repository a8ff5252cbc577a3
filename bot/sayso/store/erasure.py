"""Erases an ended run's checkpoints, and the stored text that may quote its input.

`service/retention.py` calls this once a run is old enough. The record of who decided what is kept.
"""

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

_BATCH_SIZE = 100


def erasable(reader: Reader, cutoff: datetime) -> list[str]:
    """Returns the thread ids of a batch of runs that ended by `cutoff`, and are not yet erased.

    A run with a message still to be sent is left for later, since erasing deletes its messages.
    """
    has_unsent = sa.exists().where(
        messages.c.thread_id == runs.c.thread_id, messages.c.state == UNSENT
    )
    # A program that asked over HTTP may never report its outcome, so its run counts as ended too.
    reporting_runners = [name for name, kind in reader.runners.items() if kind.reports_itself]
    is_unreported = runs.c.runner.in_(reporting_runners) & (runs.c.status == "running")
    # A failed run has not ended, since it can be retried.
    has_ended = runs.c.status.in_(["done", "cancelled"]) | is_unreported
    # Erasing deletes a run's input, so the join leaves out the runs that are erased already.
    query = (
        sa.select(runs.c.thread_id)
        .join(inputs, inputs.c.thread_id == runs.c.thread_id)
        .where(has_ended, runs.c.updated_at <= cutoff, ~has_unsent)
        .limit(_BATCH_SIZE)
    )
    return list(reader.connection.scalars(query))


def erase(tx: Transaction, run: Run) -> None:
    """Erases one run, which the caller has locked. Messages already in Slack stay there."""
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
    """Erases the background to a gate's question. Its text, action and arguments are kept."""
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
