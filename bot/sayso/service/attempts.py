"""Records an attempt at a run: that it began, that it sent verdicts, and what it reported.

A turn is one input to a run and all that follows from it. A gate is a question that the run has
asked, and its answer is a verdict. An attempt is one go at taking a run to its next pause or its
end. `advance.py` drives it, and calls these functions, each of which is one transaction. Their
`attempted` is the run as it was when the attempt began, by which they notice that a newer attempt
has taken over.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from sayso.domain import run as runs
from sayso.domain.durations import format_duration
from sayso.domain.gate import Gate
from sayso.domain.report import Report
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.errors import RetryLater
from sayso.service import follow_ups, repeats, run_endings
from sayso.service.reports import apply_report
from sayso.store import checkpoint_tables
from sayso.store.database import Database
from sayso.store.transaction import Transaction

# While at least `_MANY_GATES` gates are still pending, a run is not resumed until no verdict has
# come for `_QUIET`, or until its oldest unsent verdict has waited for `_LONGEST_WAIT`.
_MANY_GATES = 4
_QUIET = timedelta(seconds=1)
_LONGEST_WAIT = timedelta(seconds=10)
_FOREIGN_THREAD = (
    "Another application has checkpoints under this thread id in the same database, so nothing "
    "was run. Use another id, or give Sayso a schema of its own."
)


def begin(
    database: Database,
    policy: Policy,
    thread_id: str,
    time_limit: timedelta,
    admit_repeat: Callable[[Run], None],
) -> tuple[Run, Start, list[Gate]] | None:
    """Records that an attempt begins, and returns the run, its turn's input and its open gates.

    Returns None if the run needs no attempt, or has been failed here because it must not have one.
    Raises RetryLater if more verdicts are worth waiting for. `admit_repeat` is called if a crash or
    an outage cut the last attempt short. It raises RetryLater if the repeat must wait, as when the
    last attempt may still be at work on another replica.
    """
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        if not runs.can(run, "begin_attempt"):
            return None
        gates = tx.open_gates(thread_id)
        if run.status == "queued" and _verdicts_are_arriving(gates, tx.now):
            raise RetryLater(_QUIET.total_seconds())

        if run.runner.runs_here:
            begun = _begin_here(tx, policy, run, admit_repeat)
        else:
            begun = _begin_remotely(tx, policy, run, time_limit)
        if not begun:
            return None
        return begun, tx.start(thread_id), gates


def _begin_here(
    tx: Transaction, policy: Policy, run: Run, admit_repeat: Callable[[Run], None]
) -> Run | None:
    """Begins an attempt at a graph in this process, or fails the run and returns None."""
    if not run.attempt and checkpoint_tables.progress(tx, run.thread_id):
        # Sayso has never run this thread, so the checkpoints are someone else's.
        run_endings.fail(tx, policy, run, _FOREIGN_THREAD, retryable=False)
        return None
    if run.status != "queued":
        # The run is still marked as running, so its last attempt ended with no report.
        run = runs.cut_short(run, checkpoint_tables.progress(tx, run.thread_id))
        error = repeats.why_not_again(run, tx.gates_of_turn(run), policy)
        if error:
            run_endings.fail(tx, policy, run, error, retryable=True)
            return None
        admit_repeat(run)
    return _mark_running(tx, run)


def _begin_remotely(tx: Transaction, policy: Policy, run: Run, time_limit: timedelta) -> Run | None:
    """Begins an attempt at a graph on an Agent Server, or fails the run and returns None."""
    if run.status == "queued":
        # A remote run is listed while it works, since it may never report. So it gets its rule and
        # channel now, which say whose lists show it.
        return _mark_running(tx, run_endings.routed(tx, run, policy))
    if tx.now - (run.working_since or tx.now) > time_limit:
        run_endings.fail(tx, policy, run, past_time_limit(time_limit), retryable=True)
        return None
    # Its steps are running already. This attempt only checks on them, which is not audited.
    return tx.save_run(runs.begin_attempt(run, tx.now))


def _mark_running(tx: Transaction, run: Run) -> Run:
    run = tx.save_run(runs.begin_attempt(run, tx.now))
    tx.audit("running", run, attempt=run.attempt)
    return run


def past_time_limit(limit: timedelta) -> str:
    """Returns the error of a run that has worked for longer than the limit."""
    return (
        f"The run passed its time limit of {format_duration(limit)}. "
        "The step that was at work may still take effect."
    )


def _verdicts_are_arriving(gates: list[Gate], now: datetime) -> bool:
    """Returns whether to wait for more verdicts, since each resume reruns every waiting branch."""
    unsent_at = [gate.verdict.at for gate in gates if gate.verdict and gate.has_unsent_verdict]
    pending = [gate for gate in gates if gate.pending]
    if not unsent_at or len(pending) < _MANY_GATES:
        return False
    since_latest = now - max(unsent_at)
    since_first = now - min(unsent_at)
    # The time is negative if the verdict came from a replica whose clock is ahead.
    return timedelta() <= since_latest < _QUIET and since_first < _LONGEST_WAIT


def _is_still_at_work(run: Run, attempted: Run) -> bool:
    return run.status == "running" and run.attempt == attempted.attempt


def _was_revoked(tx: Transaction, gate: Gate) -> bool:
    """Returns whether a verdict from "Allow for this run" was revoked after the gate was read."""
    return gate.by_allowance and tx.gate(gate.id).verdict != gate.verdict


def requeue(database: Database, attempted: Run) -> None:
    """Notes that an attempt has stopped between two steps, so that it is not taken for a crash."""
    with database.write() as tx:
        run = tx.lock_run(attempted.thread_id)
        if _is_still_at_work(run, attempted):
            tx.save_run(runs.requeue(run))


def mark_resuming(database: Database, attempted: Run, gates: list[Gate]) -> bool:
    """Notes that the graph is about to get these verdicts, or returns False if it must not.

    If a question is gone after a crash, this note shows whether the question was answered, or was
    removed by a deploy.
    """
    with database.write() as tx:
        run = tx.lock_run(attempted.thread_id)
        if not _is_still_at_work(run, attempted):
            return False
        if any(_was_revoked(tx, gate) for gate in gates):
            return False
        for gate in gates:
            # The stored phase "handed" means that the verdict may have reached the agent.
            tx.save_gate(gate, gate.with_result(phase="handed"))
        return True


def save_checkpoint(database: Database, attempted: Run, checkpoint: str) -> None:
    """Stores how far the run is known to have got, in a text that only its runner reads."""
    with database.write() as tx:
        run = tx.lock_run(attempted.thread_id)
        if run.attempt == attempted.attempt:
            tx.save_run(replace(run, checkpoint=checkpoint))


def record(database: Database, policy: Policy, attempted: Run, report: Report) -> Run:
    """Applies the attempt's report, then starts a turn on any input that arrived meanwhile."""
    with database.write() as tx:
        run = tx.lock_run(attempted.thread_id)
        # A cancelled run takes a report too, since its work may have finished all the same.
        if run.attempt != attempted.attempt or run.status not in ("running", "cancelled"):
            return run  # this replica lost its lock, and another has carried on
        run = apply_report(tx, policy, run, report)
        return follow_ups.start_if_ready(tx, run)
