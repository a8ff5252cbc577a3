"""Records what people do: decide a gate, retry a failed run, or cancel a run.

Each public function is one transaction. A group is a set of runs that their caller has marked as
one piece of work, and that share a lock. A rule can match on a total, such as the `amount` of all
the pending and approved gates of a run or group. So a click on one gate can bring others under
another rule, which is called rerouting them.

A follow-up is newer input that was stored while its run was busy. Cancelling the run lets it start.
"""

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
    """Applies one person's clicks, by gate id, to the gates of a run or of its group.

    Returns, for each gate id, the gate as it is afterwards or the reason why the click was refused.
    `membership` is what Slack said, just before, about which rules' approvers include the person.
    """
    noes = {gate_id: click for gate_id, click in clicks.items() if click.decision == "reject"}
    others = {gate_id: click for gate_id, click in clicks.items() if gate_id not in noes}
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        # Noes come last. A no can cancel the run, or lower a total that rules match on, and so
        # bring the other gates under another rule.
        results = _apply_clicks(tx, policy, run, others, membership)
        results |= _apply_clicks(tx, policy, run, noes, membership)
        if not (noes and others):
            return results
        # Rerouting can discard a yes that was cast a moment ago, under the earlier rule. So each
        # gate is read again, and such a click is repeated under the new rule.
        to_repeat = {}
        for gate_id, click in others.items():
            if isinstance(results[gate_id], Refused):
                continue
            gate = tx.gate(gate_id)
            results[gate_id] = gate
            vote_was_discarded = gate.pending and click.user not in gate.approvers
            if vote_was_discarded:
                to_repeat[gate_id] = click
        return results | _apply_clicks(tx, policy, run, to_repeat, membership)


def _apply_clicks(
    tx: Transaction, policy: Policy, run: Run, clicks: Mapping[str, Click], membership: Membership
) -> dict[str, Gate | Refused]:
    """Applies each click, lets decided runs go on, and reroutes gates if a total has changed."""
    # The current rules and any deadline that has passed are applied first, so that a late click
    # cannot approve an expired gate. `circumstances` holds the rules, the totals and the time.
    gates, circumstances = routing.catch_up(tx, run, clicks.keys(), policy)
    results: dict[str, Gate | Refused] = {}
    decided_threads: set[str] = set()
    has_new_total = False
    for gate_id, click in clicks.items():
        before = gates[gate_id]
        try:
            after = transitions.decide(before, click, membership, circumstances)
        except Refused as refusal:
            results[gate_id] = refusal
            _record_refusal(tx, before, click.user, click.decision, refusal)
            continue
        results[gate_id] = after
        _record_click(tx, policy, before, after, click)
        if not after.pending:
            decided_threads.add(after.thread_id)
        # A no takes the gate out of the totals, and an edit may change its amount. A yes changes
        # nothing, since a pending gate is counted already.
        if after.declined or after.edit != before.edit:
            has_new_total = True
    for thread_id in sorted(decided_threads):
        # `run` was read before the clicks. It is reused, to save a query, only if this transaction
        # has not saved a newer version.
        is_unchanged = thread_id == run.thread_id and thread_id not in tx.saved_runs
        decided_run = run if is_unchanged else tx.run(thread_id)
        routing.after_verdicts(tx, decided_run, policy)
    if has_new_total:
        routing.update_totals(tx, run, policy)
    return results


def _record_click(tx: Transaction, policy: Policy, before: Gate, after: Gate, click: Click) -> None:
    """Saves and audits an accepted click, and carries out what else follows from it."""
    consequences.record_vote(tx, before, after, click.user, click.note)
    was_edited = not same(after.args, before.args)
    # In a spot check, a person reviews what a rule would have approved. Disagreeing pauses the
    # rule.
    if before.routing.spot_check and (after.declined or was_edited):
        rule_pauses.pause_after_spot_check(tx, policy, before, click.user, was_edited=was_edited)
    # With `for_run`, a yes covers the turn's later gates of this action. The saved vote says so,
    # which leaves only the audit row to write. A no with `for_run` stops the run.
    if click.for_run and click.decision == "approve":
        tx.audit("allowed", after, click.user, action=after.question.action, rule=after.rule)
    if click.for_run and click.decision == "reject":
        # The gate is closed first, so that cancelling does not withdraw it with the open gates.
        consequences.save_gate(tx, after, after.with_result(phase="closed"))
        run_endings.cancel(tx, tx.run(after.thread_id), click.user, "stopped")
    if after.rule != before.rule:  # an edit has brought the gate under another rule
        consequences.tell_who_is_asked(tx, tx.run(after.thread_id), after, policy)


def record_refusal(
    database: Database, about: Gate | Run, user: str, attempted: str, refusal: Refused
) -> None:
    """Audits that a person was not allowed to do something, such as "approve" or "retry"."""
    with database.write() as tx:
        _record_refusal(tx, about, user, attempted, refusal)


def _record_refusal(
    tx: Transaction, about: Gate | Run, user: str, attempted: str, refusal: Refused
) -> None:
    tx.audit("refused", about, user, attempted=attempted, cause=refusal.reason)
    if refusal.gate and refusal.reason in ("closed", "stale"):
        # The gate is settled or has been edited, so the person saw an outdated card. `places` are
        # the channels and users that have a copy. An update that seems to change nothing is
        # normally skipped, and `forget_shown` has it sent all the same.
        for place in refusal.gate.places:
            deliveries.forget_shown(tx, card_copy(refusal.gate, place).id)
        consequences.redraw(tx, refusal.gate)


def retry(database: Database, thread_id: str, failure: int, user: str) -> Run:
    """Queues a failed run again, or raises Refused if it cannot be retried or has moved on.

    `failure` is the number of the failure whose notice was clicked, so an old button does nothing.
    """
    with database.write() as tx:
        run = _still_failed(tx, thread_id, failure)
        if not run.retryable:
            raise Refused("closed")
        tx.audit("retried", run, user)
        run_endings.close_failure(tx, run, "retried", user)
        # A question that changes twice fails its run. `retried` starts that count afresh.
        for gate in tx.gates_of_turn(run):
            consequences.save_gate(tx, gate, gate.with_result(retried=True))
        run = tx.save_run(runs.retry(run))
        tx.advance(run)  # queues the job that carries the run on
        return run


def give_up(database: Database, thread_id: str, failure: int, user: str) -> Run:
    """Cancels a failed run. Raises Refused unless `failure` numbers its current failure."""
    with database.write() as tx:
        run = run_endings.cancel(tx, _still_failed(tx, thread_id, failure), user)
        return follow_ups.start_if_ready(tx, run)


def cancel(database: Database, name: str) -> Run:
    """Cancels the run whose public id is `name`. A run that is cancelled already stays so.

    Raises Conflict if the run is done, or is an approval whose caller may be acting on its verdict.
    """
    with database.write() as tx:
        run = tx.lock_run(tx.run_known_as(name).thread_id)
        # `reports_itself` marks an approval that a program asked for over HTTP. It is "running"
        # from its verdict until that program reports an outcome.
        if run.runner.reports_itself and run.status == "running":
            raise Conflict("This approval is decided, and its caller may have acted on it.")
        was_at_work = run.status == "running"
        if run.status != "cancelled":
            run = run_endings.cancel(tx, run, actor=None)
        if was_at_work:
            return run  # its step must see the cancellation before newer input starts a turn
        return follow_ups.start_if_ready(tx, run)


def _still_failed(tx: Transaction, thread_id: str, failure: int) -> Run:
    """Locks the run. Raises Refused unless it is still stopped at the failure with this number."""
    run = tx.lock_run(thread_id)
    if run.status != "failed" or run.failures != failure:
        raise Refused("closed")
    return run
