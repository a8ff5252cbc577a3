"""Ends a run's turn, by finishing, failing or cancelling it, and tells everyone concerned.

A turn is one input to a run and all that follows from it. This module also chooses the rule and
channel that hear of a failure (`routed`), and keeps the failure's notice in Slack up to date.

Every function that writes expects the run's lock to be held. None calls Slack: `tx.post` and
`tx.redraw` queue a message or an update, which is sent after the commit.
"""

from dataclasses import replace
from typing import Any, Literal

from sayso.domain import run as runs
from sayso.domain.bodies import Answer, Cause, Failure, Outcome
from sayso.domain.gate import Gate, Remark, last_decided
from sayso.domain.message import Message, card, chat_reply, conversation_id, failure_id, reply
from sayso.domain.report import Finished
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.totals import Totals
from sayso.service import consequences
from sayso.service.redaction import readable_error
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction


def finish(tx: Transaction, run: Run, report: Finished) -> Run:
    """Marks the run as done. `report.outcome`, the agent's last words, must already be redacted.

    `report.action` is what the agent says became of the action: "done", "failed" or "not_done". The
    run is done in all three cases, but in the last two the outcome is also stored as its error.
    """
    gates = tx.gates_of_turn(run)
    if report.action == "done":
        error = _tool_errors(gates)
    else:
        error = readable_error(report.outcome)
        _mark_not_carried_out(tx, gates, report, error)
    run = tx.save_run(runs.finish(run, report.outcome, error, report.checkpoint))
    tx.audit("done", run, content={"outcome": report.outcome}, ok=not error)
    announce(tx, run, replace(_outcome(run), action=report.action))
    # If the run had failed and was retried, that failure's notice is marked as over.
    _update_failure(tx, run, ended=True)
    return run


def _tool_errors(gates: list[Gate]) -> str | None:
    lines = []
    for gate in gates:
        if gate.result.error:
            action = gate.question.action or "The tool"
            lines.append(f"{action} failed: {gate.result.error}")
    return "\n".join(lines) or None


def _mark_not_carried_out(tx: Transaction, gates: list[Gate], report: Finished, error: str) -> None:
    """Notes on the approved gates that, by the agent's own report, the action did not succeed."""
    # A remark is a stored reason why a verdict did not take effect, so its gate needs no other.
    approved = [gate for gate in gates if gate.status == "approved" and not gate.result.remark]
    for gate in approved:
        if gate.result.error:
            continue  # its tool's own error says more than the report does
        if report.action == "not_done":
            # The report does not say which of several actions was left undone.
            remark = "not_done" if len(approved) == 1 else "partly_done"
            tx.save_gate(gate, gate.with_result(remark=remark))
        elif not gate.result.ran:  # an action that is known to have succeeded is not blamed
            tx.save_gate(gate, gate.with_result(error=error))


def finish_after_cancel(tx: Transaction, run: Run, outcome: str) -> Run:
    """Records the outcome of a run that reached its end before its cancellation could stop it."""
    run = tx.save_run(replace(run, outcome=outcome))
    tx.audit("finished_anyway", run, content={"outcome": outcome})
    note_turn_ended(tx, run, "finished_anyway")
    announce(tx, run, _outcome(run))
    return run


def fail(tx: Transaction, policy: Policy, run: Run, error: str, *, retryable: bool) -> Run:
    """Marks the run as failed, and posts a notice in its rule's channel."""
    failed = runs.fail(run, error, retryable=retryable)
    run = tx.save_run(routed(tx, failed, policy))
    tx.audit("failed", run, content={"error": error})
    announce(tx, run, _outcome(run))
    return run


def cancel(tx: Transaction, run: Run, actor: str | None, cause: Cause | None = None) -> Run:
    """Cancels the run, closes its open gates, and announces that.

    `actor` is the person who cancelled it, if one did. `cause` says why, where it was not a plain
    request to cancel: for example, "timed_out".
    """
    # `run` keeps its earlier status, which is read below.
    cancelled = tx.save_run(runs.cancel(run))
    for gate in tx.open_gates(run.thread_id):
        # In the phase "asked", the agent has not been sent a verdict. `cancels_run` marks a no
        # that the graph cannot receive. That gate is not withdrawn, so its card still shows the no.
        if gate.result.phase == "asked" and not gate.cancels_run:
            remark: Remark = "timed_out" if cause == "timed_out" else "cancelled"
            consequences.withdraw(tx, gate, remark, actor)
        elif gate.status == "approved":
            # The agent may have got the yes, so the action may have happened.
            tx.save_gate(gate, gate.with_result(phase="closed", remark="cut_short"))
        else:
            tx.save_gate(gate, gate.with_result(phase="closed"))
    note_turn_ended(tx, run, "cancelled")
    if run.status == "failed":
        close_failure(tx, run, "cancelled", actor)
    tx.audit("cancelled", run, actor)
    outcome = replace(_outcome(cancelled), by=actor, cause=cause, at_work=run.status == "running")
    announce(tx, cancelled, outcome)
    return cancelled


def note_turn_ended(
    tx: Transaction, run: Run, how: Literal["cancelled", "finished_anyway", "replaced"]
) -> None:
    """Stores on each gate how its turn ended, since the run forgets that at its next turn."""
    for gate in tx.gates_of_turn(run):
        consequences.save_gate(tx, gate, gate.with_result(turn_ended=how))


def close_failure(
    tx: Transaction, run: Run, how: Literal["retried", "cancelled"], actor: str | None
) -> None:
    """Updates the notice of the run's last failure, to say who retried or cancelled the run."""
    _update_failure(tx, run, closed=how, by=actor)


def _update_failure(tx: Transaction, run: Run, **changes: Any) -> None:
    """Changes the notice of the run's last failure, if it has had one."""
    notice = tx.message(failure_id(run)) if run.failures else None
    if notice and isinstance(notice.body, Failure):
        tx.save_message(notice, body=replace(notice.body, **changes))
        tx.redraw(notice.id, notice.channel)


def totals_of(reader: Reader, run: Run) -> Totals:
    """Returns the totals that rules can match on, such as the `amount` of all the run's gates."""
    return Totals(lambda: reader.gates_of_group(run, "pending", "approved"))


def routed(reader: Reader, run: Run, policy: Policy) -> Run:
    """Returns the run with the rule and channel that say who hears of its failure.

    The rules are matched against its last gate or, if it has none, against its graph and requester.
    """
    last = last_decided(reader.gates_of_turn(run))
    case = totals_of(reader, run).case(last) if last else run.case
    rule = policy.match(case)
    # The people to whom the last gate escalated may retry the run too, if the rule is the same.
    escalated = bool(last and last.routing.escalated and last.rule == rule.name)
    channel = rule.channel_for(run.requested_by, run.conversation)
    return replace(run, channel=channel, rule=rule.name, escalated=escalated)


def _outcome(run: Run) -> Outcome:
    return Outcome(run.status, run.outcome, run.error)


def announce(tx: Transaction, run: Run, outcome: Outcome) -> None:
    """Tells everyone concerned how the run's turn ended.

    It queues the webhook and updates the cards. A failure gets a notice in the run's channel, and
    any other outcome goes in the Slack thread of the card that was decided last. The requester is
    told too, unless the news has just gone to where they are.
    """
    gates = tx.gates_of_turn(run)
    key = _ending_key(run, gates)
    consequences.notify_of_run(tx, run, gates, key)
    for gate in gates:
        consequences.redraw(tx, gate)
    # A gate that a rule decided has no card. `run.conversation` is the channel of the chat in which
    # the requester is talking to the agent, if the turn began there.
    last_gate = last_decided(gates)
    last_with_card = last_decided([gate for gate in gates if gate.has_card])
    approved = [gate for gate in gates if gate.status == "approved"]
    told_in = None
    if run.status == "failed":
        tx.post(_failure_notice(run, last_gate))
        told_in = run.channel
    elif last_with_card:
        # A card in the requester's chat needs no reply, since the answer below goes to that chat.
        if last_with_card.channel != run.conversation:
            tx.post(reply(last_with_card, outcome, key))
            told_in = last_with_card.channel
    elif last_gate and approved and outcome.action != "done":
        # Rules decided every gate, but people must still learn that an action did not succeed.
        last_yes = last_decided(approved) or last_gate  # never None, though its type allows that
        tx.post(reply(last_yes, outcome, key))
        told_in = last_yes.channel
    elif last_gate and run.runner.reports_itself:
        # A program asked over HTTP and had the rules' verdicts at once, so nobody waits for news.
        return
    # The requester hears of a no rather than of the last yes, since it explains the outcome.
    about = last_decided([gate for gate in gates if gate.declined]) or last_gate
    requester_channel = run.conversation or run.requested_by  # a user's id means a direct message
    if requester_channel not in (None, told_in):
        tx.post(_to_requester(run, about, f"{run.thread_id}:{key}", outcome))


def _ending_key(run: Run, gates: list[Gate]) -> str:
    """Returns what tells this ending from the run's others. A message is sent once for each key.

    One turn can end more than once. It may fail again after a retry (`failures`), or be cancelled
    and then finish anyway, which changes only whether it has an `outcome`.
    """
    key = f"{run.turn}:{run.status}:{run.failures}:{run.outcome is None}"
    # An HTTP caller that spends its yes (`claim`) may say that it will report nothing. That ends
    # the turn, with the remark "unreported". If it reports after all, that is a second ending.
    if run.claim and not any(gate.result.remark == "unreported" for gate in gates):
        key += ":reported"
    return key


def _failure_notice(run: Run, last: Gate | None) -> Message:
    """Returns the notice with Retry and Give up, for the run's channel.

    It goes under the last gate's card if that is in the same channel, or else in the requester's
    chat if that is. Otherwise it stands alone.
    """
    parent_id = None
    if last and last.has_card and last.channel == run.channel:
        parent_id = card(last).id
    elif run.channel == run.conversation:
        parent_id = conversation_id(run.thread_id)
    gate_id = last.id if last else None
    body = Failure(run.error or "", run.failures)
    return Message(failure_id(run), body, run.channel, run.thread_id, gate_id, parent_id)


def _to_requester(run: Run, about: Gate | None, key: str, outcome: Outcome) -> Message:
    """Returns the outcome as the agent's answer in the requester's chat, or as a direct message."""
    gate_id = about.id if about else None
    if run.conversation:
        answer = chat_reply(run.thread_id, run.conversation, Answer(**vars(outcome)), key)
        return replace(answer, gate_id=gate_id)
    assert run.requested_by is not None
    return Message(f"requester:{key}", outcome, run.requested_by, run.thread_id, gate_id)
