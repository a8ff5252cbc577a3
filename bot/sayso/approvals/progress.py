"""The records that a worker keeps as it takes a run up, hands it verdicts, and sets it down."""

import secrets
from dataclasses import dataclass, field, replace

from sayso.approvals import changes
from sayso.gates import transitions
from sayso.gates.gate import Gate, Remark, answered, by_pause, still_asks
from sayso.gates.question import Question
from sayso.gates.rules import Policy
from sayso.gates.run import Run, Start
from sayso.store.database import Database
from sayso.store.message import Message, card, reply
from sayso.store.transaction import Transaction

MAX_ROUNDS = 50
MAX_OPEN_GATES = 1000


@dataclass(frozen=True)
class Attempt:
    run: Run
    gates: list[Gate]
    start: Start


@dataclass(frozen=True)
class Report:
    """Where an attempt left the graph: paused, finished with an outcome, or failed."""

    questions: dict[str, list[Question]] = field(default_factory=dict)
    outcome: str | None = None
    error: str | None = None
    retryable: bool = True
    asking: set[str] | None = None
    """The pauses that still wait, if that is known."""
    resumed: set[str] = field(default_factory=set)
    tool_errors: dict[str, str] = field(default_factory=dict)
    checkpoint: str | None = None
    unheard: dict[str, Remark] = field(default_factory=dict)
    """The pauses whose no cannot be given to the graph, and why. The run must stop."""
    swallowed: list[str] = field(default_factory=list)
    """The nodes that caught an `interrupt()` of their own, so that nobody was asked."""


def take_up(database: Database, thread_id: str) -> Attempt | None:
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        if run.status not in ("queued", "running"):
            return None
        run = tx.save_run(run, status="running", attempt=run.attempt + 1)
        tx.audit("running", run, attempt=run.attempt)
        return Attempt(run, tx.open_gates(thread_id), tx.start(thread_id))


def hand_over(database: Database, run: Run, gates: list[Gate]) -> bool:
    """Notes that the graph is about to get these verdicts. False if it must not, after all.

    After a crash, this is how a question that was answered is told from one that a deploy removed.
    """
    with database.write() as tx:
        now = tx.lock_run(run.thread_id)
        if (now.status, now.attempt) != ("running", run.attempt):
            return False
        for gate in gates:
            tx.save_gate(gate, replace(gate, phase="handed"))
        return True


def set_down(database: Database, policy: Policy, taken: Run, report: Report) -> Run:
    with database.write() as tx:
        run = tx.lock_run(taken.thread_id)
        if run.attempt != taken.attempt or run.status not in ("running", "cancelled"):
            return run  # this replica lost its lock, and another has carried on
        for node in report.swallowed:
            _announce_swallowed(tx, policy, run, node)
        if run.status == "cancelled":
            return _after_cancel(tx, run, report)
        if report.unheard:
            return _stop(tx, run, report.unheard)
        kept = _close_gates(tx, run, report)
        _note_tool_errors(tx, run, report.tool_errors)
        new = {pause: asked for pause, asked in report.questions.items() if pause not in kept}
        if error := report.error or _over_limit(run, report, new):
            return _fail(tx, policy, run, error, report.retryable)
        if report.outcome is not None:
            return _finish(tx, run, report)
        for pause, asked in new.items():
            for question in asked:
                _open_gate(tx, policy, run, pause, question)
        # A verdict may have come in while the graph was at work.
        status = "queued" if answered([g for group in kept.values() for g in group]) else "waiting"
        rounds = run.rounds + bool(new)
        run = tx.save_run(run, status=status, rounds=rounds, checkpoint=report.checkpoint)
        tx.audit(status, run)
        if status == "queued":
            tx.advance(run)
        return run


def _announce_swallowed(tx: Transaction, policy: Policy, run: Run, node: str) -> None:
    channel = changes.failure_audience(tx, run, policy)["channel"]
    identity = f"swallowed:{run.thread_id}:{run.turn}:{node}"
    if tx.post(Message(identity, "swallowed", channel, run.thread_id, body={"node": node})):
        tx.audit("swallowed", run, node=node)


def _stop(tx: Transaction, run: Run, unheard: dict[str, Remark]) -> Run:
    gates = [g for g in tx.open_gates(run.thread_id) if g.declined and g.interrupt_id in unheard]
    for gate in gates:
        changes.withdraw(tx, gate, unheard[gate.interrupt_id])
    stopped = replace(run, status="waiting")  # no step is at work any more
    return changes.cancel(tx, stopped, gates[0].decided_by, unheard[gates[0].interrupt_id])


def _close_gates(tx: Transaction, run: Run, report: Report) -> dict[str, list[Gate]]:
    """Closes the gates that the graph no longer asks as their cards show. Gives the others."""
    kept = {}
    for pause, gates in by_pause(tx.open_gates(run.thread_id)).items():
        asked = report.questions.get(pause)
        for gate in gates:
            if report.asking is not None and pause not in report.asking:
                _move_on(tx, gate)
            elif asked and not still_asks(gates, asked):
                changes.withdraw(tx, gate, "changed")
            elif asked and pause in report.resumed:
                changes.withdraw(tx, gate, "unaccepted")
            else:
                kept[pause] = gates
    return kept


def _move_on(tx: Transaction, gate: Gate) -> None:
    if gate.phase == "asked":
        changes.withdraw(tx, gate, "bypassed")
    else:
        changes.save_gate(tx, gate, replace(gate, phase="closed"))


def _note_tool_errors(tx: Transaction, run: Run, errors: dict[str, str]) -> None:
    # Some models use a call's id again, so an error belongs to the latest gate with that id.
    latest = {gate.question.call_id: gate for gate in tx.gates_of_turn(run)} if errors else {}
    for call_id, error in errors.items():
        gate = latest.get(call_id)
        # A no comes back as an error by design.
        if gate and (gate.status, gate.phase, gate.error) == ("approved", "closed", None):
            changes.save_gate(tx, gate, replace(gate, error=error))
            tx.audit("tool_failed", gate, action=gate.question.action, content={"error": error})
            tx.post(reply(gate, "tool_failed"))


def _over_limit(run: Run, report: Report, new: dict[str, list[Question]]) -> str | None:
    if new and run.rounds >= MAX_ROUNDS:
        return f"The agent keeps asking. It was stopped after {MAX_ROUNDS} gates in a row."
    if sum(map(len, report.questions.values())) > MAX_OPEN_GATES:
        return f"The graph asks more than {MAX_OPEN_GATES:,} questions at once."
    return None


def _open_gate(tx: Transaction, policy: Policy, run: Run, pause: str, question: Question) -> None:
    identity = f"gate_{secrets.token_hex(12)}"
    gate = Gate(
        identity, run.thread_id, run.turn, run.graph, pause, question, tx.now, run.requested_by
    )
    gate = transitions.route(gate, policy)
    tx.add_gate(gate)
    shown = ("rationale", "context", "links", "alternatives")
    tx.audit(
        "asked",
        gate,
        question=question.text,
        action=question.action,
        args=question.args,
        rule=gate.rule,
        channel=gate.channel,
        content={name: getattr(question, name) for name in shown},
    )
    tx.post(card(gate))


def _finish(tx: Transaction, run: Run, report: Report) -> Run:
    failed = [gate for gate in tx.gates_of_turn(run) if gate.error]
    error = "\n".join(f"{g.question.action or 'The tool'} failed: {g.error}" for g in failed)
    run = tx.save_run(
        run,
        status="done",
        outcome=report.outcome,
        error=error or None,
        checkpoint=report.checkpoint,
    )
    tx.audit("done", run, content={"outcome": run.outcome})
    changes.announce(tx, run)
    return run


def _fail(tx: Transaction, policy: Policy, run: Run, error: str, retryable: bool) -> Run:
    where = changes.failure_audience(tx, run, policy)
    run = tx.save_run(
        run, status="failed", error=error, retryable=retryable, failures=run.failures + 1, **where
    )
    tx.audit("failed", run, content={"error": error})
    changes.announce(tx, run)
    return run


def _after_cancel(tx: Transaction, run: Run, report: Report) -> Run:
    """It was cancelled while at work. If it finished all the same, people must hear of that."""
    if report.outcome is not None:
        run = tx.save_run(run, outcome=report.outcome)
        tx.audit("finished_anyway", run, content={"outcome": run.outcome})
        changes.announce(tx, run)
    return run
