"""Keeps pending gates under the rules that apply now, and lets a run go on once they are decided.

To route a gate is to match it to a rule, which gives its channel, approvers and deadlines. A rule
can match on a total, such as the `amount` of all the pending and approved gates of a run, or of the
group of runs that it is in. So a change to one gate can reroute others. A step is something that
falls due with time: a reminder, an escalation, an expiry or the caller's timeout.

Every function here expects the run's lock to be held.
"""

from collections.abc import Collection
from dataclasses import replace

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.bodies import Escalation, Reminder
from sayso.domain.gate import Gate, GateChange, last_decided
from sayso.domain.message import card_copy, reply
from sayso.domain.pauses import answered
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.totals import Totals
from sayso.domain.transitions import Circumstances, Step
from sayso.service import consequences, run_endings
from sayso.store.transaction import Transaction


def circumstances_of(tx: Transaction, run: Run, policy: Policy) -> Circumstances:
    """Returns what a run's gates are judged by. The totals are read once, when first needed."""
    return Circumstances(policy, run_endings.totals_of(tx, run), tx.now)


def catch_up(
    tx: Transaction, run: Run, gate_ids: Collection[str], policy: Policy
) -> tuple[dict[str, Gate], Circumstances]:
    """Applies the current rules, and whatever has fallen due, to gates of a run or of its group.

    Returns the gates as that leaves them, with the circumstances that they were judged in.
    """
    circumstances = circumstances_of(tx, run, policy)
    gates: dict[str, Gate] = {}
    closed_threads: set[str] = set()
    for gate_id in gate_ids:
        before = tx.gate(gate_id)
        gates[gate_id] = _take_due_steps(tx, before, circumstances)
        if before.pending and not gates[gate_id].pending:
            closed_threads.add(before.thread_id)
    if not closed_threads:
        return gates, circumstances
    for thread_id in sorted(closed_threads):
        after_verdicts(tx, tx.run(thread_id), policy)
    update_totals(tx, run, policy)
    return catch_up(tx, run, gate_ids, policy)  # the lower total may have rerouted the others


def _take_due_steps(tx: Transaction, gate: Gate, circumstances: Circumstances) -> Gate:
    """Reroutes the gate, applies any step that is due, and returns the gate as it is then."""
    current, step = transitions.catch_up(gate, circumstances)
    _save_rerouted(tx, [(gate, current)], circumstances.policy)
    if step is None:
        return current
    if step == "reminded" and current.routing.escalated and not gate.routing.escalated:
        # The escalation gets no message of its own, but is audited since more people may decide.
        tx.audit("escalated", current, rule=current.rule)
    if step == "timed_out":
        tx.audit("withdrawn", current, cause=step)
        run_endings.cancel(tx, tx.run(gate.thread_id), None, step)
    else:
        tx.audit(step, current, rule=current.rule)
    if current.pending:
        _nudge(tx, current, step)
    return current


def update_totals(tx: Transaction, run: Run, policy: Policy) -> None:
    """Matches a group's pending gates against the rules again, since their total has changed."""
    if not policy.has_totals(run.graph):
        return
    pending = tx.gates_of_group(run, "pending")
    totals = Totals(lambda: pending + tx.gates_of_group(run, "approved"))
    circumstances = Circumstances(policy, totals, tx.now)
    # `sweep.py` is about to reroute the gates that are due.
    not_due = [gate for gate in pending if not transitions.is_due(gate, tx.now)]
    rerouted = [(gate, transitions.route(gate, circumstances)) for gate in not_due]
    _save_rerouted(tx, rerouted, policy)


def after_verdicts(tx: Transaction, run: Run, policy: Policy) -> Run:
    """Lets a run go on if it has the verdicts that it needs, or stops it at a no."""
    gates = tx.open_gates(run.thread_id)
    for gate in gates:
        if gate.cancels_run:
            # The stored cause "unheard" means that the graph has no way to take a no.
            return run_endings.cancel(tx, run, gate.decided_by, "unheard")
    if run.status != "waiting" or not answered(gates):
        # A run that is at work finds the verdicts by itself, and a failed one does at a retry.
        return run
    run = runs.wake(run)
    if run.runner.reports_itself:
        return _leave_to_caller(tx, run, gates)
    tx.advance(run)
    return tx.save_run(run)


def _leave_to_caller(tx: Transaction, run: Run, gates: list[Gate]) -> Run:
    """Marks as running a run whose caller fetches the verdicts, and reports the outcome later.

    That caller is a program that asked over HTTP. If a no ends its work, the run is cancelled.
    """
    for gate in gates:
        consequences.save_gate(tx, gate, gate.with_result(phase="closed"))
    # Only a caller that runs a graph, and so has sent an "interrupt", goes on after a no.
    if gates[0].declined and "interrupt" not in tx.start(run.thread_id).input:
        return run_endings.cancel(tx, run, gates[0].decided_by, "declined")
    last = last_decided(gates)
    assert last is not None
    # The run copies that gate's routing, which is fresh. Matching the rules again would read all
    # the group's gates for each of its runs.
    run = replace(run, channel=last.channel, rule=last.rule, escalated=last.routing.escalated)
    run = tx.save_run(runs.begin_attempt(run, tx.now))
    tx.audit("running", run)
    return run


def _save_rerouted(tx: Transaction, rerouted: list[GateChange], policy: Policy) -> None:
    changes = [(before, after) for before, after in rerouted if after != before]
    consequences.save_gates(tx, changes)
    with_new_approvers = []
    for before, after in changes:
        if after.rule != before.rule or after.channel != before.channel:
            tx.audit("rerouted", after, rule=after.rule, channel=after.channel)
        if after.audience != before.audience or after.routing.terms != before.routing.terms:
            with_new_approvers.append(after)
    if not with_new_approvers:
        return
    runs_by_thread = tx.runs_of(with_new_approvers)
    for gate in with_new_approvers:
        consequences.tell_who_is_asked(tx, runs_by_thread[gate.thread_id], gate, policy)


def _nudge(tx: Transaction, gate: Gate, step: Step) -> None:
    """Posts a reminder or an escalation under the gate's card, and under each copy of it."""
    body = Reminder() if step == "reminded" else Escalation()
    nudge = reply(gate, body, gate.rule)
    tx.post(nudge)
    for place in gate.routing.copied_to:
        copy_id = card_copy(gate, place).id
        tx.post(replace(nudge, id=f"{nudge.id}:{place}", channel=place, parent_id=copy_id))
