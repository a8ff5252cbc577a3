"""Handles follow-ups: newer input for an existing run, such as a customer's reply to a ticket.

A follow-up is stored until the run is waiting, done or cancelled, and then starts a new turn. Every
function that writes expects the run's lock to be held.
"""

from dataclasses import replace

from sayso.domain import run as runs
from sayso.domain.run import Run
from sayso.domain.values import Json
from sayso.service import consequences, run_endings
from sayso.service.start import start_turn
from sayso.store.transaction import Transaction


def latest_input(tx: Transaction, run: Run) -> Json:
    """Returns the stored follow-up if there is one, or else the input of the current turn."""
    if run.has_follow_up:
        return tx.follow_up(run.thread_id)
    return tx.start(run.thread_id).input


def add(tx: Transaction, run: Run, new_input: Json) -> Run:
    """Stores newer input, and starts a turn on it if the run is ready for one.

    If the run has not begun, the newer input simply replaces what it was to start with.
    """
    if run.status == "queued" and run.attempt == 0:
        tx.save_start(run, replace(tx.start(run.thread_id), input=new_input))
        return run
    tx.save_follow_up(run, new_input)
    run = tx.save_run(replace(run, has_follow_up=True))
    return start_if_ready(tx, run)


def start_if_ready(tx: Transaction, run: Run) -> Run:
    """Starts a turn on the stored follow-up, if there is one and the run's status allows it.

    Open gates are withdrawn, since their cards were written without the newer input.
    """
    if not (run.has_follow_up and runs.can(run, "follow_up")):
        return run
    for gate in tx.open_gates(run.thread_id):
        consequences.withdraw(tx, gate, "followed_up")
    if not run.ended:
        run_endings.note_turn_ended(tx, run, "replaced")
    start = replace(tx.start(run.thread_id), input=tx.follow_up(run.thread_id))
    run = tx.save_run(runs.follow_up(run))
    return start_turn(tx, run, start).run
