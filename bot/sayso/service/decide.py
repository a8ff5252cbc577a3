"""What people do: decide a gate, retry a failed run, cancel a run."""

from collections.abc import Mapping

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.edits import same
from sayso.domain.gate import Gate
from sayso.domain.message import card_copy
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Click, Membership, Refused
from sayso.errors import Conflict
from sayso.service import consequences, follow_ups, routing, rule_pauses, run_endings
from sayso.store import deliveries
from sayso.store.database import Database
from sayso.store.transaction import Transaction


def decide(
    database: Database,
    policy: Policy,
    thread_id: str,
    clicks: Mapping[str, Click],
    membership: Membership,
) -> dict[str, Gate | Refused]:
    """Applies one person's clicks, by gate id, to the gates of a run or of its group."""
    noes = {gate_id: click for gate_id, click in clicks.items() if click.decision == "reject"}
    others = {gate_id: click for gate_id, click in clicks.items() if gate_id not in noes}
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        # A no can cancel the run, or bring the other gates under another rule, so those come last.
        results = _apply_clicks(tx, policy, run, others, membership)
        results |= _apply_clicks(tx, policy, run, noes, membership)
        if not (noes and others):
            return results
        # A vote that the noes have left under the wrong rule is cast again, under the new one.
        results |= {key: tx.gate(key) for key in others if isinstance(results[key], Gate)}
        again = {key: click for key, click in others.items() if _lacks_vote(results[key], click)}
        return results | _apply_clicks(tx, policy, run, again, membership)


def _lacks_vote(result: Gate | Refused, click: Click) -> bool:
    return isinstance(result, Gate) and result.pending and click.user not in result.approvers


def _apply_clicks(
    tx: Transaction, policy: Policy, run: Run, clicks: Mapping[str, Click], membership: Membership
) -> dict[str, Gate | Refused]:
    gates, given = routing.catch_up(tx, run, clicks.keys(), policy)
    results: dict[str, Gate | Refused] = {}
    decided_threads: set[str] = set()
    has_new_total = False
    for gate_id, click in clicks.items():
        before = gates[gate_id]
        try:
            after = transitions.decide(before, click, membership, given)
        except Refused as refusal:
            results[gate_id] = refusal
            _record_refusal(tx, before, click.user, click.decision, refusal)
            continue
        results[gate_id] = after
        _record_click(tx, policy, before, after, click)
        if not after.pending:
            decided_threads.add(after.thread_id)
        has_new_total |= after.declined or after.edit != before.edit
    for thread_id in sorted(decided_threads):
        is_as_locked = thread_id == run.thread_id and thread_id not in tx.saved_runs
        routing.after_verdicts(tx, run if is_as_locked else tx.run(thread_id), policy)
    if has_new_total:
        routing.update_totals(tx, run, policy)
    return results


def _record_click(tx: Transaction, policy: Policy, before: Gate, after: Gate, click: Click) -> None:
    consequences.record_vote(tx, before, after, click.user, click.note)
    was_edited = not same(after.args, before.args)
    if before.routing.spot_check and (after.declined or was_edited):
        rule_pauses.pause_after_spot_check(tx, policy, before, click.user, was_edited=was_edited)
    if click.for_run and click.decision == "approve":
        tx.audit("allowed", after, click.user, action=after.question.action, rule=after.rule)
    if click.for_run and click.decision == "reject":
        consequences.save_gate(tx, after, after.with_result(phase="closed"))
        run_endings.cancel(tx, tx.run(after.thread_id), click.user, "stopped")
    if after.rule != before.rule:
        consequences.tell_who_is_asked(tx, tx.run(after.thread_id), after, policy)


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
        for place in refusal.gate.places:
            deliveries.forget_shown(tx, card_copy(refusal.gate, place).id)
        consequences.redraw(tx, refusal.gate)


def retry(database: Database, thread_id: str, failure: int, user: str) -> Run:
    with database.write() as tx:
        run = _still_failed(tx, thread_id, failure)
        if not run.retryable:
            raise Refused("closed")
        tx.audit("retried", run, user)
        run_endings.close_failure(tx, run, "retried", user)
        for gate in tx.gates_of_turn(run):
            consequences.save_gate(tx, gate, gate.with_result(retried=True))
        run = tx.save_run(runs.retry(run))
        tx.advance(run)
        return run


def give_up(database: Database, thread_id: str, failure: int, user: str) -> Run:
    with database.write() as tx:
        run = run_endings.cancel(tx, _still_failed(tx, thread_id, failure), user)
        return follow_ups.start_if_ready(tx, run)


def cancel(database: Database, name: str) -> Run:
    """Cancels the run that goes by this id."""
    with database.write() as tx:
        run = tx.lock_run(tx.run_known_as(name).thread_id)
        if run.runner.reports_itself and run.status == "running":
            raise Conflict("This approval is decided, and its caller may have acted on it.")
        cancelled = run if run.status == "cancelled" else run_endings.cancel(tx, run, None)
        # A step that is at work must first see the cancellation.
        return cancelled if run.status == "running" else follow_ups.start_if_ready(tx, cancelled)


def _still_failed(tx: Transaction, thread_id: str, failure: int) -> Run:
    run = tx.lock_run(thread_id)
    if run.status != "failed" or run.failures != failure:
        raise Refused("closed")
    return run
