"""Applies a report to a run: closes the gates that the agent has moved past, and opens new ones.

A report is what the runner, which executes the agent, says when the agent stops: Paused, Finished,
Failed or Stopped. A pause is one call of `interrupt()`, and has a gate for each of its questions.
A pause's id is its gates' `interrupt_id`. `report.observed` is what else the runner saw on the way,
such as the results of tool calls, which are noted on the gates that approved them.

To withdraw a gate is to close it with a remark, such as "changed", that says why its verdict cannot
take effect. `domain/gate.py` lists the remarks. Every function here expects the run's lock to be
held.
"""

from dataclasses import replace
from datetime import datetime

from sayso.domain import run as runs
from sayso.domain.bodies import Swallowed, ToolFailed
from sayso.domain.gate import Gate
from sayso.domain.message import Message, reply
from sayso.domain.pauses import answered, by_pause, what_changed
from sayso.domain.report import Failed, Finished, Observed, Paused, Report, Stopped
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.service import asking, consequences, routing, run_endings
from sayso.service.redaction import readable_error, readable_outcome
from sayso.store.transaction import Transaction

# A run that passes one of these limits fails, which stops an agent that asks without end.
MAX_ROUNDS = 50
"""How often one turn may pause with new questions for people."""
MAX_RULE_ROUNDS = 500
"""How often one turn may pause with new questions that rules decide by themselves."""
MAX_OPEN_GATES = 1000
"""How many questions a run may ask at once."""


def apply_report(
    tx: Transaction, policy: Policy, run: Run, report: Report, deadline: datetime | None = None
) -> Run:
    """Returns the run as the report leaves it. Any new gates are withdrawn at the `deadline`."""
    for node in report.observed.swallowed:
        _announce_swallowed(tx, policy, run, node)
    if isinstance(report, Finished):
        report = replace(report, outcome=readable_outcome(report.outcome, report.observed.secrets))
    if run.status == "cancelled":
        # Cancelling has closed the gates. Only a finish is still news, since the work was done.
        if isinstance(report, Finished):
            return run_endings.finish_after_cancel(tx, run, report.outcome)
        return run
    match report:
        case Paused():
            return _pause(tx, policy, run, report, deadline)
        case Finished():
            _leave_pauses(tx, run, report.observed, still_asking=set())
            return run_endings.finish(tx, run, report)
        case Failed():
            _leave_pauses(tx, run, report.observed, report.asking)
            run = replace(run, checkpoint=report.checkpoint or run.checkpoint)
            error = readable_error(report.error, report.observed.secrets)
            return run_endings.fail(tx, policy, run, error, retryable=report.retryable)
        case Stopped():
            return _stop(tx, run, report)


def withdraw_changed(tx: Transaction, run: Run, gates: list[Gate]) -> bool:
    """Withdraws the gates of a pause whose question differs from what their cards showed.

    Returns whether this pause had changed once before, with no retry since. The run should then
    fail, since a question that keeps changing can never be given its verdict.
    """
    is_second_change = any(
        earlier.interrupt_id == gates[0].interrupt_id
        and earlier.result.remark == "changed"
        and not earlier.result.retried
        for earlier in tx.gates_of_turn(run)
    )
    for gate in gates:
        consequences.withdraw(tx, gate, "unstable" if is_second_change else "changed")
    return is_second_change


def _pause(
    tx: Transaction, policy: Policy, run: Run, report: Paused, deadline: datetime | None
) -> Run:
    """Keeps the gates whose questions still stand, and opens gates for the other questions."""
    waiting = _leave_pauses(tx, run, report.observed, still_asking=set(report.questions))
    # Every pause gets new gates, unless the loop finds that its present gates can be kept.
    to_ask = dict(report.questions)
    kept: list[Gate] = []
    changed_twice: list[str] = []  # the names of the parts that differ, for the error
    for pause_id, gates in waiting.items():
        changed = what_changed(gates, report.questions[pause_id])
        if changed:
            is_second_change = withdraw_changed(tx, run, gates)
            if is_second_change:
                changed_twice += changed
        elif pause_id in report.observed.resumed:
            # The graph was given the verdict, and asked the same question again.
            for gate in gates:
                consequences.withdraw(tx, gate, "unaccepted")
        else:
            kept += gates
            del to_ask[pause_id]
    error = _why_not_to_ask(run, report, changed_twice, asks_more=bool(to_ask))
    if error:
        return run_endings.fail(tx, policy, run, readable_error(error), retryable=True)

    run = tx.save_run(runs.pause(run, report.checkpoint, asked_more=bool(to_ask)))
    opened = []
    if to_ask:
        opened = asking.open_gates(tx, policy, run, to_ask, report.request, deadline)
    tx.audit("waiting", run)
    # A round is a stop with new questions. One that needs no person counts towards
    # `MAX_RULE_ROUNDS` in place of `MAX_ROUNDS`. Such a round is answered already, so
    # `after_verdicts` below saves the count.
    if opened and all(gate.decided_by_rule for gate in opened):
        run = replace(run, rule_rounds=run.rule_rounds + 1)
    # A pause may have all its verdicts already. They came while the run was at work, or just now
    # from a rule or from someone's earlier "Allow for this run".
    if answered(kept + opened):
        return routing.after_verdicts(tx, run, policy)
    return run


def _why_not_to_ask(
    run: Run, report: Paused, changed_twice: list[str], *, asks_more: bool
) -> str | None:
    """Returns the error with which the run must fail in place of asking, or None if it may ask."""
    if changed_twice:
        # An error is shown as plain text, in which backticks would mark nothing.
        names = ", ".join(dict.fromkeys(changed_twice)).replace("`", '"')
        return (
            "What the graph asks has changed twice since its first card, so no verdict was "
            "applied. Work it out in an earlier node and keep it in the state, or, if it is only "
            f'background, put it under "context". What changed: {names}.'
        )
    if asks_more and run.rule_rounds >= MAX_RULE_ROUNDS:
        return f"The agent keeps asking. It was stopped after {MAX_RULE_ROUNDS} verdicts by rules."
    # `rounds` includes `rule_rounds`, so the difference is the rounds that had a card.
    if asks_more and run.rounds - run.rule_rounds >= MAX_ROUNDS:
        return f"The agent keeps asking. It was stopped after {MAX_ROUNDS} gates in a row."
    if sum(len(asked) for asked in report.questions.values()) > MAX_OPEN_GATES:
        return f"The graph asks more than {MAX_OPEN_GATES:,} questions at once."
    return None


def _stop(tx: Transaction, run: Run, report: Stopped) -> Run:
    """Cancels a run that stopped at a no, or whose thread was deleted on its Agent Server.

    The cause "elsewhere" means the deleted thread. Any other cause means a no that the graph cannot
    be given, and the run is then cancelled in the name of whoever said no.
    """
    gates = [gate for gate in tx.open_gates(run.thread_id) if gate.interrupt_id in report.pauses]
    actor = None
    if report.cause != "elsewhere":
        gates = [gate for gate in gates if gate.declined]
        actor = gates[0].decided_by
    for gate in gates:
        consequences.withdraw(tx, gate, report.cause)
    # Cancelling a "running" run warns that a step was at work. None is, so it is paused first.
    stopped = runs.pause(run, run.checkpoint, asked_more=False)
    return run_endings.cancel(tx, stopped, actor, report.cause)


def _leave_pauses(
    tx: Transaction, run: Run, observed: Observed, still_asking: set[str] | None
) -> dict[str, list[Gate]]:
    """Closes the gates of the pauses that the agent has left, and returns those of the others.

    `still_asking` has the ids of the pauses that still wait, or is None if the runner could not
    tell. Then only those answered outside Sayso are closed. Tools' results are noted here too.
    """
    waiting = {}
    for pause_id, gates in by_pause(tx.open_gates(run.thread_id)).items():
        if pause_id in observed.answered_elsewhere:
            for gate in gates:
                consequences.withdraw(tx, gate, "elsewhere")
        elif still_asking is None or pause_id in still_asking:
            waiting[pause_id] = gates
        else:
            for gate in gates:
                _close(tx, gate)
    _note_tool_results(tx, run, observed)
    return waiting


def _close(tx: Transaction, gate: Gate) -> None:
    """Closes a gate whose pause is over. If no verdict was sent, the agent went on without one."""
    if gate.result.phase == "asked":  # it becomes "handed" just before a verdict is sent
        consequences.withdraw(tx, gate, "bypassed")
    else:
        consequences.save_gate(tx, gate, gate.with_result(phase="closed"))


def _note_tool_results(tx: Transaction, run: Run, observed: Observed) -> None:
    """Notes on each approved gate whether its tool call succeeded, where the runner saw that."""
    if not observed.tool_results:
        return
    gates = tx.gates_of_turn(run)
    # Some models use a call's id again, so a result belongs to the latest gate with that id.
    by_call = {gate.question.call_id: gate for gate in gates}
    for call_id, failure in observed.tool_results.items():
        gate = by_call.get(call_id)
        # A rejected call also comes back as a tool error, so only approved gates are noted. A gate
        # that is not yet closed still waits, so the result cannot be that of its own call.
        if gate and gate.status == "approved" and gate.result.phase == "closed":
            error = readable_error(failure, observed.secrets) if failure else None
            note_result(tx, gate, error)


def note_result(tx: Transaction, gate: Gate, error: str | None) -> None:
    """Notes that a gate's action succeeded (`ran`) or failed, unless either is known already.

    A failure is also audited, and posted under the gate's card.
    """
    if gate.result.ran or gate.result.error:
        return
    if not error:
        consequences.save_gate(tx, gate, gate.with_result(ran=True))
        return
    consequences.save_gate(tx, gate, gate.with_result(error=error))
    tx.audit("tool_failed", gate, action=gate.question.action, content={"error": error})
    tx.post(reply(gate, ToolFailed()))


def _announce_swallowed(tx: Transaction, policy: Policy, run: Run, node: str) -> None:
    """Tells the run's channel, once, that a node caught its own interrupt and went on."""
    channel = run_endings.routed(tx, run, policy).channel
    message_id = f"swallowed:{run.thread_id}:{run.turn}:{node}"
    is_new = tx.post(Message(message_id, Swallowed(node), channel, run.thread_id))
    if is_new:
        tx.audit("swallowed", run, node=node)
