"""What people do: decide a gate, retry a failed run, cancel a run."""

from collections.abc import Mapping, Set
from dataclasses import replace
from datetime import datetime

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.gate import Gate
from sayso.domain.message import card_copy
from sayso.domain.rules import Audience, Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Click, Refused
from sayso.errors import Conflict
from sayso.service import consequences, follow_ups
from sayso.store import claims
from sayso.store.database import Database
from sayso.store.transaction import Transaction


def audiences_for(policy: Policy, now: datetime, gate: Gate, click: Click) -> list[Audience]:
    """Returns the audiences that `decide` will check: the gate's, and after an edit its next one.

    It is looked up beforehand, because no lock may be held while Slack is asked.
    """
    gate, _ = transitions.catch_up(gate, policy, now)
    after = gate if click.args is None else transitions.edited(gate, click.args, policy)
    return list(dict.fromkeys([gate.audience, after.audience]))


def decide(
    database: Database,
    policy: Policy,
    thread_id: str,
    clicks: Mapping[str, Click],
    among: Set[Audience],
) -> dict[str, Gate | Refused]:
    """Applies one person's clicks to a run's gates, by id, each under its own rule."""
    results: dict[str, Gate | Refused] = {}
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        # A no can cancel the run, or move the other gates to another rule, so those come last.
        for gate_id in sorted(clicks, key=lambda each: clicks[each].decision == "reject"):
            run, click = tx.saved_runs.get(thread_id, run), clicks[gate_id]
            before = consequences.catch_up(tx, tx.gate(gate_id), policy)
            try:
                results[gate_id] = after = transitions.decide(before, click, among, policy, tx.now)
            except Refused as refusal:
                results[gate_id] = refusal
                _record_refusal(tx, before, click.user, click.decision, refusal)
            else:
                _apply(tx, policy, run, before, after, click)
    return results


def _apply(
    tx: Transaction, policy: Policy, run: Run, before: Gate, after: Gate, click: Click
) -> None:
    consequences.record_click(tx, before, after, click)
    if click.for_run and click.decision == "approve":
        tx.audit("allowed", after, click.user, action=after.question.action, rule=after.rule)
    if click.for_run and click.decision == "reject":
        consequences.save_gate(tx, after, replace(after, phase="closed"))
        consequences.cancel(tx, run, click.user, "stopped")
    elif not after.pending:
        consequences.after_verdict(tx, run, after)
    if after.rule != before.rule:
        consequences.tell_who_is_asked(tx, run, after, policy)
    if after.revision != before.revision or after.declined:
        consequences.update_totals(tx, run.thread_id, policy)


def record_refusal(
    database: Database, about: Gate | Run, user: str, attempted: str, refusal: Refused
) -> None:
    with database.write() as tx:
        _record_refusal(tx, about, user, attempted, refusal)


def _record_refusal(
    tx: Transaction, about: Gate | Run, user: str, attempted: str, refusal: Refused
) -> None:
    tx.audit("refused", about, user, attempted=attempted, cause=refusal.reason)
    if refusal.gate and refusal.reason in ("closed", "stale"):
        # They clicked a button that should not be there.
        for place in (refusal.gate.channel, *refusal.gate.copied_to):
            claims.doubt(tx, card_copy(refusal.gate, place).id)
        consequences.redraw(tx, refusal.gate)


def retry(database: Database, thread_id: str, failure: int, user: str) -> Run:
    with database.write() as tx:
        run = _still_failed(tx, thread_id, failure)
        if not run.retryable:
            raise Refused("closed")
        tx.audit("retried", run, user)
        consequences.close_failure(tx, run, "retried", user)
        for gate in tx.gates_of_turn(run):
            consequences.save_gate(tx, gate, replace(gate, retried=True))
        run = tx.save_run(runs.retry(run))
        tx.advance(run)
        return run


def give_up(database: Database, thread_id: str, failure: int, user: str) -> Run:
    with database.write() as tx:
        run = consequences.cancel(tx, _still_failed(tx, thread_id, failure), user)
        return follow_ups.start_if_ready(tx, run)


def cancel(database: Database, thread_id: str) -> Run:
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        if (run.runner, run.status) == ("external", "running"):
            raise Conflict("This approval is decided, and its caller may have acted on it.")
        cancelled = run if run.status == "cancelled" else consequences.cancel(tx, run, None)
        # A step that is at work must first see the cancellation.
        return cancelled if run.status == "running" else follow_ups.start_if_ready(tx, cancelled)


def _still_failed(tx: Transaction, thread_id: str, failure: int) -> Run:
    run = tx.lock_run(thread_id)
    if run.status != "failed" or run.failures != failure:
        raise Refused("closed")
    return run
