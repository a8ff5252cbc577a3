"""Starts a run again on newer input, as soon as no step of it is at work."""

from dataclasses import replace
from typing import Any

from sayso.domain import run as runs
from sayso.domain.run import Run
from sayso.service import consequences, run_endings
from sayso.service.start import start_turn
from sayso.store.transaction import Transaction


def latest_input(tx: Transaction, run: Run) -> Any:
    return tx.follow_up(run.thread_id) if run.has_follow_up else tx.start(run.thread_id).input


def add(tx: Transaction, run: Run, given: Any) -> Run:
    if (run.status, run.attempt) == ("queued", 0):
        tx.save_start(run, replace(tx.start(run.thread_id), input=given))
        return run
    tx.save_follow_up(run, given)
    return start_if_ready(tx, tx.save_run(replace(run, has_follow_up=True)))


def start_if_ready(tx: Transaction, run: Run) -> Run:
    """Withdraws whatever is being asked, since its card does not show the newer input."""
    if not (run.has_follow_up and runs.can(run, "follow_up")):
        return run
    for gate in tx.open_gates(run.thread_id):
        consequences.withdraw(tx, gate, "followed_up")
    if not run.ended:
        run_endings.note_turn_ended(tx, run, "replaced")
    start = replace(tx.start(run.thread_id), input=tx.follow_up(run.thread_id))
    return start_turn(tx, tx.save_run(runs.follow_up(run)), start).run
