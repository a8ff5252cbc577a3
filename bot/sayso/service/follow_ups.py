"""Starts a run again on newer input, as soon as no step of it is at work."""

from dataclasses import replace

from sayso.domain import run as runs
from sayso.domain.run import Run
from sayso.domain.values import Json
from sayso.service import consequences, run_endings
from sayso.service.start import start_turn
from sayso.store.transaction import Transaction


def latest_input(tx: Transaction, run: Run) -> Json:
    if run.has_follow_up:
        return tx.follow_up(run.thread_id)
    return tx.start(run.thread_id).input


def add(tx: Transaction, run: Run, new_input: Json) -> Run:
    """Stores newer input. A run that has not begun simply starts on it."""
    if run.status == "queued" and run.attempt == 0:
        tx.save_start(run, replace(tx.start(run.thread_id), input=new_input))
        return run
    tx.save_follow_up(run, new_input)
    run = tx.save_run(replace(run, has_follow_up=True))
    return start_if_ready(tx, run)


def start_if_ready(tx: Transaction, run: Run) -> Run:
    """Starts a turn on the newer input, and withdraws open gates, whose cards do not show it."""
    if not (run.has_follow_up and runs.can(run, "follow_up")):
        return run
    for gate in tx.open_gates(run.thread_id):
        consequences.withdraw(tx, gate, "followed_up")
    if not run.ended:
        run_endings.note_turn_ended(tx, run, "replaced")
    start = replace(tx.start(run.thread_id), input=tx.follow_up(run.thread_id))
    run = tx.save_run(runs.follow_up(run))
    return start_turn(tx, run, start).run
