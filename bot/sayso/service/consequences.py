"""What follows from a change to a gate or a run: its audit row, its messages and its next job.

Every function here expects the run's lock to be held.
"""

from dataclasses import replace
from typing import Any, Literal

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.edits import same
from sayso.domain.gate import Gate, Remark, answered, with_others
from sayso.domain.message import (
    Message,
    card,
    card_copy,
    chat_reply,
    conversation_id,
    event,
    failure_id,
    reply,
)
from sayso.domain.rules import EVERYONE, Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Click
from sayso.domain.views import GateOut, RunOut
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction


def save_gate(tx: Transaction, before: Gate, after: Gate) -> None:
    tx.save_gate(before, after)
    redraw(tx, before)
    if before.pending and not after.pending:
        notify(tx, "gate.decided", after)
    if after.channel != before.channel:
        body = earlier.body if (earlier := tx.message(card(before).id)) else {}
        if not tx.post(replace(card(after), body=body)):
            redraw(tx, after)  # it has been in that channel before


def tell_who_is_asked(tx: Transaction, run: Run, gate: Gate, policy: Policy) -> None:
    """Tells approvers who cannot see a gate's card, and a chat that the card is not in."""
    if not gate.pending:
        return
    if set(policy.approvers(gate.audience, gate.requested_by)) - {EVERYONE}:
        tx.find_approvers(gate)
    if gate.conversation and gate.conversation != gate.channel:
        key = f"{run.thread_id}:{run.turn}:{run.rounds}:{gate.rule}"
        tx.post(
            replace(chat_reply(run.thread_id, gate.conversation, "asking", key), gate_id=gate.id)
        )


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
    for place in (gate.channel, *gate.copied_to):
        tx.redraw(card_copy(gate, place).id, place)


def with_totals(reader: Reader, gate: Gate, policy: Policy) -> Gate:
    return with_others(gate, reader.gates(gate.thread_id)) if policy.has_totals else gate


def update_totals(tx: Transaction, thread_id: str, policy: Policy) -> None:
    """Matches a run's pending gates against the rules again, now that their total has changed."""
    of_run = tx.gates(thread_id) if policy.has_totals else []
    for gate in (each for each in of_run if each.pending):
        _reroute(tx, gate, transitions.route(with_others(gate, of_run), policy), policy)


def _reroute(tx: Transaction, before: Gate, after: Gate, policy: Policy) -> None:
    if after == before:
        return
    save_gate(tx, before, after)
    if (after.rule, after.channel) != (before.rule, before.channel):
        tx.audit("rerouted", after, rule=after.rule, channel=after.channel)
    if (after.audience, after.terms) != (before.audience, before.terms):
        tell_who_is_asked(tx, tx.run(after.thread_id), after, policy)


def catch_up(tx: Transaction, gate: Gate, policy: Policy) -> Gate:
    """Applies the current rules to a gate, and whatever has fallen due under them."""
    current, step = transitions.catch_up(with_totals(tx, gate, policy), policy, tx.now)
    _reroute(tx, gate, current, policy)
    if step == "reminded" and current.escalated and not gate.escalated:
        # It is not announced, but it widens who decides.
        tx.audit("escalated", current, rule=current.rule)
    if step:
        tx.audit(step, current, rule=current.rule)
    if step == "expired":
        after_verdict(tx, tx.run(gate.thread_id), current)
        update_totals(tx, gate.thread_id, policy)
    elif step:
        tx.post(nudge := reply(current, step, current.rule))
        for place in current.copied_to:
            under = card_copy(current, place).id
            tx.post(replace(nudge, id=f"{nudge.id}:{place}", channel=place, parent_id=under))
    return current


def record_click(tx: Transaction, before: Gate, after: Gate, click: Click, **detail: Any) -> None:
    """Saves and audits what a click did to a gate."""
    save_gate(tx, before, after)
    if after.revision != before.revision:
        changed = [k for k in after.args if not same(before.args.get(k), after.args[k])]
        old, new = ({k: gate.shown_args.get(k) for k in changed} for gate in (before, after))
        tx.audit("edited", after, click.user, before=old, after=new, rule=after.rule)
    detail |= {"args": after.shown_args, "rule": after.rule, "note": click.note}
    detail["content"] = {"args": after.action_values}
    if not after.pending:
        detail |= {"approvers": after.approvals if after.status == "approved" else []}
        tx.audit(after.status, after, click.user, action=after.question.action, **detail)
    elif click.user in after.approvals:
        tx.audit("seconded", after, click.user, **detail)
        if click.note:
            key = f"{click.user}:{after.revision}"
            tx.post(reply(after, "seconded", key, by=click.user, text=click.note))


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
    tx: Transaction,
    run: Run,
    actor: str | None,
    cause: Remark | Literal["declined", "stopped"] | None = None,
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
    rule = policy.match(with_totals(tx, last, policy).case if last else run.case)
    escalated = bool(last and last.escalated and last.rule == rule.name)
    channel = rule.channel_for(run.requested_by, run.conversation)
    return replace(run, channel=channel, rule=rule.name, escalated=escalated)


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
    told_in = run.channel if run.status == "failed" else last and last.channel
    if run.status == "failed":
        parent = card(last).id if last and last.channel == run.channel else None
        parent = parent or (conversation_id(run.thread_id) if told_in == run.conversation else None)
        body |= {"number": run.failures}
        gate_id = last.id if last else None
        tx.post(
            Message(failure_id(run), "failure", run.channel, run.thread_id, gate_id, parent, body)
        )
    elif last and told_in != run.conversation:
        tx.post(reply(last, "outcome", key, **body))
    # The requester hears of a no rather than of the last yes, since it explains the outcome.
    about = last_decided([gate for gate in gates if gate.declined]) or last
    key, gate_id = f"{run.thread_id}:{key}", about.id if about else None
    if run.conversation and not (run.status == "failed" and told_in == run.conversation):
        answer = chat_reply(run.thread_id, run.conversation, "answer", key, **body)
        tx.post(replace(answer, gate_id=gate_id))
    elif run.requested_by and not run.conversation and told_in != run.requested_by:
        identity = f"requester:{key}"
        tx.post(Message(identity, "outcome", run.requested_by, run.thread_id, gate_id, body=body))


def last_decided(gates: list[Gate]) -> Gate | None:
    def recency(gate: Gate) -> Any:
        return gate.decided_at is not None, gate.decided_at or gate.created_at, gate.number

    return max(gates, key=recency, default=None)
