"""Keeps pending gates under the rules that apply now, and acts when one is no longer pending.

Every function here expects the run's lock to be held.
"""

from dataclasses import replace

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.bodies import Escalation, Reminder
from sayso.domain.gate import Gate
from sayso.domain.message import card_copy, reply
from sayso.domain.pauses import answered
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Circumstances, Step
from sayso.service import consequences, run_endings
from sayso.store.transaction import Transaction


def circumstances(tx: Transaction, run: Run, policy: Policy) -> Circumstances:
    """Its totals are read when they are first needed, and are not read again."""
    return Circumstances(policy, run_endings.totals_of(tx, run), tx.now)


def catch_up(tx: Transaction, gate: Gate, given: Circumstances) -> Gate:
    """Applies the current rules to a gate, and whatever has fallen due under them."""
    policy = given.policy
    current, step = transitions.catch_up(gate, given)
    _save_rerouted(tx, gate, current, policy)
    if step is None:
        return current
    if step == "reminded" and current.routing.escalated and not gate.routing.escalated:
        # It is not announced, but it widens who decides.
        tx.audit("escalated", current, rule=current.rule)
    if current.pending:
        tx.audit(step, current, rule=current.rule)
        _nudge(tx, current, step)
        return current
    run = tx.run(gate.thread_id)
    if step == "timed_out":
        tx.audit("withdrawn", current, cause=step)
        run_endings.cancel(tx, run, None, step)
    else:
        tx.audit(step, current, rule=current.rule)
        after_verdicts(tx, run, policy)
    update_totals(tx, run, policy)
    return current


def update_totals(tx: Transaction, run: Run, policy: Policy) -> None:
    """Matches a group's pending gates against the rules again, since their total has changed."""
    if not policy.has_totals(run.graph):
        return
    given = circumstances(tx, run, policy)
    for gate in tx.gates_of_group(run, "pending"):
        _save_rerouted(tx, gate, transitions.route(gate, given), policy)


def after_verdicts(tx: Transaction, run: Run, policy: Policy) -> Run:
    """Lets a run go on if it has the verdicts that it needs, or stops it at a no."""
    gates = tx.open_gates(run.thread_id)
    if unheard := next((gate for gate in gates if gate.cancels_run), None):
        return run_endings.cancel(tx, run, unheard.decided_by, "unheard")
    if run.status != "waiting" or not answered(gates):
        return run  # one that is at work finds the verdicts by itself, and a failed one at a retry
    run = runs.wake(run)
    if run.runner.reports_itself:
        return _leave_to_caller(tx, run, gates, policy)
    tx.advance(run)
    return tx.save_run(run)


def _leave_to_caller(tx: Transaction, run: Run, gates: list[Gate], policy: Policy) -> Run:
    """The caller fetches its verdicts itself, and is at work until it reports an outcome."""
    for gate in gates:
        consequences.save_gate(tx, gate, gate.with_result(phase="closed"))
    # Only a graph goes on after a no.
    if gates[0].declined and "interrupt" not in tx.start(run.thread_id).input:
        return run_endings.cancel(tx, run, gates[0].decided_by, "declined")
    run = tx.save_run(run_endings.routed(tx, runs.begin_attempt(run, tx.now), policy))
    tx.audit("running", run)
    return run


def _save_rerouted(tx: Transaction, before: Gate, after: Gate, policy: Policy) -> None:
    if after == before:
        return
    consequences.save_gate(tx, before, after)
    if (after.rule, after.channel) != (before.rule, before.channel):
        tx.audit("rerouted", after, rule=after.rule, channel=after.channel)
    if (after.audience, after.routing.terms) != (before.audience, before.routing.terms):
        consequences.tell_who_is_asked(tx, tx.run(after.thread_id), after, policy)


def _nudge(tx: Transaction, gate: Gate, step: Step) -> None:
    nudge = reply(gate, Reminder() if step == "reminded" else Escalation(), gate.rule)
    tx.post(nudge)
    for place in gate.routing.copied_to:
        under = card_copy(gate, place).id
        tx.post(replace(nudge, id=f"{nudge.id}:{place}", channel=place, parent_id=under))
