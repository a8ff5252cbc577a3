"""What follows from a change to a gate or a run: its audit row, its messages and its next job.

Every function here expects the run's lock to be held.
"""

from dataclasses import replace
from typing import Any, Literal

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.gate import Gate, Remark, answered
from sayso.domain.message import Message, card, event, failure_id, reply
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.views import GateOut, RunOut
from sayso.store.transaction import Transaction


def save_gate(tx: Transaction, before: Gate, after: Gate) -> None:
    tx.save_gate(before, after)
    redraw(tx, before)
    if before.pending and not after.pending:
        notify(tx, "gate.decided", after)
    if after.channel != before.channel and not tx.post(card(after)):
        redraw(tx, after)  # it has been in that channel before


def notify(tx: Transaction, kind: str, about: Gate | Run) -> None:
    """Queues a webhook, if they are turned on."""
    if not tx.sends_webhooks:
        return
    view: GateOut | RunOut
    if isinstance(about, Gate):
        key, view = about.id, GateOut.of(about)
    else:
        key = f"{about.thread_id}:{about.turn}:{about.failures}:{about.created_at.timestamp()}"
        view = RunOut.of(about, tx.gates_of_turn(about))
    tx.post(event(kind, key, about.thread_id, tx.now, view.model_dump(mode="json")))


def redraw(tx: Transaction, gate: Gate) -> None:
    tx.redraw(card(gate).id, gate.channel)


def catch_up(tx: Transaction, gate: Gate, policy: Policy) -> Gate:
    """Applies the current rules to a gate, and whatever has fallen due under them."""
    current, step = transitions.catch_up(gate, policy, tx.now)
    if current == gate:
        return gate
    save_gate(tx, gate, current)
    if (current.rule, current.channel) != (gate.rule, gate.channel):
        tx.audit("rerouted", current, rule=current.rule, channel=current.channel)
    if step == "reminded" and current.escalated and not gate.escalated:
        # It is not announced, but it widens who decides.
        tx.audit("escalated", current, rule=current.rule)
    if step:
        tx.audit(step, current, rule=current.rule)
    if step == "expired":
        after_verdict(tx, tx.run(gate.thread_id), current)
    elif step:
        tx.post(reply(current, step, current.rule))
    return current


def after_verdict(tx: Transaction, run: Run, gate: Gate) -> None:
    if gate.cancels_run:
        cancel(tx, run, gate.decided_by, "unheard")
    elif run.status == "waiting" and answered(tx.open_gates(run.thread_id)):
        if run.runner == "external":
            _leave_to_caller(tx, run)
        else:
            tx.advance(tx.save_run(runs.wake(run)))
    # A run that is queued or at work finds the verdict by itself, and a failed one at its retry.


def _leave_to_caller(tx: Transaction, run: Run) -> None:
    """The caller fetches its verdicts itself, and is at work until it reports an outcome."""
    gates = tx.open_gates(run.thread_id)
    for gate in gates:
        save_gate(tx, gate, replace(gate, phase="closed"))
    if "interrupt" in tx.start(run.thread_id).input or not gates[0].declined:
        tx.audit("running", tx.save_run(runs.begin_attempt(runs.wake(run))))
    else:
        cancel(tx, run, gates[0].decided_by, "declined")


def withdraw(tx: Transaction, gate: Gate, remark: Remark, actor: str | None = None) -> None:
    save_gate(tx, gate, transitions.withdraw(gate, remark))
    tx.audit("bypassed" if remark == "bypassed" else "withdrawn", gate, actor, cause=remark)
    if remark == "bypassed":
        tx.post(reply(gate, "bypassed"))


def cancel(
    tx: Transaction, run: Run, actor: str | None, cause: Remark | Literal["declined"] | None = None
) -> Run:
    cancelled = tx.save_run(runs.cancel(run))
    for gate in tx.open_gates(run.thread_id):
        if gate.phase == "asked" and not gate.cancels_run:
            withdraw(tx, gate, "cancelled", actor)
        else:
            remark: Remark | None = "cut_short" if gate.status == "approved" else None
            tx.save_gate(gate, replace(gate, phase="closed", remark=remark))
    if run.status == "failed":
        close_failure(tx, run, "cancelled", actor)
    tx.audit("cancelled", run, actor)
    announce(tx, cancelled, by=actor, at_work=run.status == "running", cause=cause)
    return cancelled


def routed(tx: Transaction, run: Run, policy: Policy) -> Run:
    """Returns the run under the rule of its last gate, or else the one that its graph matches."""
    last = last_decided(tx.gates_of_turn(run))
    rule = transitions.rule_for(last, policy) if last else policy.match(run.graph, None, {})
    escalated = bool(last and last.escalated and last.rule == rule.name)
    return replace(run, channel=rule.channel, rule=rule.name, escalated=escalated)


def close_failure(tx: Transaction, run: Run, how: str, actor: str | None) -> None:
    if notice := tx.message(failure_id(run)):
        tx.save_message(notice, body=notice.body | {"closed": how, "by": actor})
        tx.redraw(notice.id, notice.channel)


def announce(tx: Transaction, run: Run, **body: Any) -> None:
    """Tells the run's cards, the thread of the last one decided, and its requester how it ended."""
    notify(tx, f"run.{run.status}", run)
    gates = tx.gates_of_turn(run)
    for gate in gates:
        redraw(tx, gate)
    last = last_decided(gates)
    body |= {"status": run.status, "text": run.outcome, "error": run.error}
    key = f"{run.turn}:{run.status}:{run.failures}:{run.outcome is None}"
    if run.status == "failed":
        gate_id = last.id if last else None
        parent = card(last).id if last and last.channel == run.channel else None
        body |= {"number": run.failures}
        tx.post(
            Message(failure_id(run), "failure", run.channel, run.thread_id, gate_id, parent, body)
        )
    elif last:
        tx.post(reply(last, "outcome", key, **body))
    if run.requested_by:
        identity = f"requester:{run.thread_id}:{key}"
        gate_id = last.id if last else None
        tx.post(Message(identity, "outcome", run.requested_by, run.thread_id, gate_id, body=body))


def last_decided(gates: list[Gate]) -> Gate | None:
    def recency(gate: Gate) -> Any:
        return gate.decided_at is not None, gate.decided_at or gate.created_at, gate.number

    return max(gates, key=recency, default=None)
