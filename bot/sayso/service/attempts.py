"""Records an attempt at a run: that it began, that it sent verdicts, and what it reported."""

import os
import secrets
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.credentials import is_secret_name
from sayso.domain.gate import Gate, Remark, answered, by_pause, what_changed, with_others
from sayso.domain.masking import redact
from sayso.domain.message import Message, card, failure_id, reply
from sayso.domain.question import Question
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.domain.values import clean, shorten
from sayso.errors import RetryLater
from sayso.service import allowances, consequences, follow_ups, repeats
from sayso.service.runner import Report
from sayso.store import checkpoint_tables
from sayso.store.database import Database
from sayso.store.transaction import Transaction

MAX_ROUNDS = 50
MAX_OPEN_GATES = 1000
MAX_ERROR = 1500
MAX_OUTCOME = 100_000

_MANY_GATES = 4
_QUIET, _LONGEST_WAIT = timedelta(seconds=1), timedelta(seconds=10)
_FOREIGN_THREAD = (
    "Another application has checkpoints under this thread id in the same database, so nothing "
    "was run. Use another id, or give Sayso a schema of its own."
)


def begin(
    database: Database, policy: Policy, thread_id: str, admit_repeat: Callable[[Run], None]
) -> tuple[Run, Start, list[Gate]] | None:
    """Returns None if there is nothing to attempt. `admit_repeat` may raise RetryLater."""
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        if not runs.can(run, "begin_attempt"):
            return None
        gates = tx.open_gates(thread_id)
        if run.status == "queued" and _verdicts_are_arriving(gates, tx.now):
            raise RetryLater(_QUIET.total_seconds())
        if run.runner == "hosted" and not run.attempt and checkpoint_tables.progress(tx, thread_id):
            _fail(tx, policy, run, _FOREIGN_THREAD, retryable=False)
            return None
        if (run.runner, run.status) == ("hosted", "running"):
            run = runs.cut_short(run, checkpoint_tables.progress(tx, thread_id))
            if error := repeats.why_not_again(run, tx.gates_of_turn(run), policy):
                _fail(tx, policy, run, error, retryable=True)
                return None
            admit_repeat(run)
        is_poll = (run.status, run.runner) == ("running", "remote")
        run = tx.save_run(runs.begin_attempt(run))
        if not is_poll:
            tx.audit("running", run, attempt=run.attempt)
        return run, tx.start(thread_id), gates


def _verdicts_are_arriving(gates: list[Gate], now: datetime) -> bool:
    """Returns whether to wait for more. Each resume runs every branch that waits once again."""
    given = [gate.decided_at for gate in gates if gate.decided_at and gate.phase == "asked"]
    if not given or sum(gate.pending for gate in gates) < _MANY_GATES:
        return False
    return timedelta() <= now - max(given) < _QUIET and now - min(given) < _LONGEST_WAIT


def set_aside(database: Database, attempted: Run) -> None:
    """Notes that an attempt has stopped between two steps, so that it is not taken for a crash."""
    with database.write() as tx:
        run = tx.lock_run(attempted.thread_id)
        if (run.status, run.attempt) == ("running", attempted.attempt):
            tx.save_run(runs.set_aside(run))


def mark_resuming(database: Database, run: Run, gates: list[Gate]) -> bool:
    """Notes that the graph is about to get these verdicts, or returns False if it must not.

    After a crash, this is how a question that was answered is told from one that a deploy removed.
    """
    with database.write() as tx:
        now = tx.lock_run(run.thread_id)
        if (now.status, now.attempt) != ("running", run.attempt):
            return False
        for gate in gates:
            tx.save_gate(gate, replace(gate, phase="handed"))
        return True


def save_checkpoint(database: Database, thread_id: str, checkpoint: str) -> None:
    with database.write() as tx:
        tx.save_run(replace(tx.lock_run(thread_id), checkpoint=checkpoint))


def record(database: Database, policy: Policy, attempted: Run, report: Report) -> Run:
    with database.write() as tx:
        run = tx.lock_run(attempted.thread_id)
        if run.attempt != attempted.attempt or run.status not in ("running", "cancelled"):
            return run  # this replica lost its lock, and another has carried on
        return follow_ups.start_if_ready(tx, apply_report(tx, policy, run, report))


def apply_report(tx: Transaction, policy: Policy, run: Run, report: Report) -> Run:
    outcome = report.outcome and _redacted(clean(report.outcome), report.secrets, MAX_OUTCOME)
    for node in report.swallowed:
        _announce_swallowed(tx, policy, run, node)
    if run.status == "cancelled":
        return run if outcome is None else _finished_anyway(tx, run, outcome)
    if report.unheard:
        return _stop(tx, run, report.unheard)
    unstable = _changed_twice(tx, run, report)
    kept = _close_gates(tx, run, report, unstable)
    if report.deleted:
        stopped = runs.pause(run, run.checkpoint, asked_more=False)
        return consequences.cancel(tx, stopped, None, "elsewhere")
    _note_tool_results(tx, run, report)
    new = {pause: asked for pause, asked in report.questions.items() if pause not in kept}
    if error := report.error or _keeps_changing(unstable) or _over_limit(run, report, new):
        run = (
            replace(run, checkpoint=report.checkpoint)
            if report.error and report.checkpoint
            else run
        )
        return _fail(tx, policy, run, readable_error(error, report.secrets), report.retryable)
    if outcome is not None:
        return _finish(tx, run, outcome, report)
    run = runs.pause(run, report.checkpoint, asked_more=bool(new))
    waiting = [gate for gates in kept.values() for gate in gates]
    opened = _open_gates(tx, policy, run, new, beside=waiting)
    if answered(waiting + opened):  # while it was at work, or by an allowance
        tx.advance(run := runs.wake(run))
    tx.audit(run.status, run)
    return tx.save_run(run)


def _announce_swallowed(tx: Transaction, policy: Policy, run: Run, node: str) -> None:
    channel = consequences.routed(tx, run, policy).channel
    identity = f"swallowed:{run.thread_id}:{run.turn}:{node}"
    if tx.post(Message(identity, "swallowed", channel, run.thread_id, body={"node": node})):
        tx.audit("swallowed", run, node=node)


def _stop(tx: Transaction, run: Run, unheard: dict[str, Remark]) -> Run:
    gates = [g for g in tx.open_gates(run.thread_id) if g.declined and g.interrupt_id in unheard]
    for gate in gates:
        consequences.withdraw(tx, gate, unheard[gate.interrupt_id])
    stopped = runs.pause(run, run.checkpoint, asked_more=False)  # no step is at work any more
    return consequences.cancel(tx, stopped, gates[0].decided_by, unheard[gates[0].interrupt_id])


def _changed_twice(tx: Transaction, run: Run, report: Report) -> dict[str, list[str]]:
    """Returns what has changed in each pause whose card already replaces one that had changed."""
    of_turn = tx.gates_of_turn(run) if report.questions and run.rounds > 1 else []
    once = {gate.interrupt_id for gate in of_turn if gate.remark == "changed" and not gate.retried}
    waiting = by_pause([gate for gate in of_turn if gate.phase != "closed"])
    twice = {}
    for pause in once & waiting.keys() & report.questions.keys():
        if changed := what_changed(waiting[pause], report.questions[pause]):
            twice[pause] = changed
    return twice


def _keeps_changing(unstable: dict[str, list[str]]) -> str | None:
    if not unstable:
        return None
    names = dict.fromkeys(name for changed in unstable.values() for name in changed)
    return (
        "What the graph asks has changed twice since its first card, so no verdict was applied. "
        "Work it out in an earlier node and keep it in the state, or, if it is only background, "
        f"put it under `context`. What changed: {', '.join(names)}."
    )


def _close_gates(
    tx: Transaction, run: Run, report: Report, unstable: Collection[str]
) -> dict[str, list[Gate]]:
    """Closes the gates that the graph no longer asks as their cards show, and returns the rest."""
    kept = {}
    for pause, gates in by_pause(tx.open_gates(run.thread_id)).items():
        asked = report.questions.get(pause)
        has_changed = asked and what_changed(gates, asked)
        for gate in gates:
            if pause in report.answered_elsewhere:
                consequences.withdraw(tx, gate, "elsewhere")
            elif report.asking is not None and pause not in report.asking:
                _move_on(tx, gate)
            elif has_changed:
                consequences.withdraw(tx, gate, "unstable" if pause in unstable else "changed")
            elif asked and pause in report.resumed:
                consequences.withdraw(tx, gate, "unaccepted")
            else:
                kept[pause] = gates
    return kept


def _move_on(tx: Transaction, gate: Gate) -> None:
    if gate.phase == "asked":
        consequences.withdraw(tx, gate, "bypassed")
    else:
        consequences.save_gate(tx, gate, replace(gate, phase="closed"))


def _note_tool_results(tx: Transaction, run: Run, report: Report) -> None:
    # Some models use a call's id again, so a result belongs to the latest gate with that id.
    gates = tx.gates_of_turn(run) if report.tool_results else []
    for call_id, gate in {gate.question.call_id: gate for gate in gates}.items():
        # A no comes back as an error by design.
        is_sent = gate.status == "approved" and gate.phase == "closed"
        awaited = is_sent and gate.error is None and not gate.ran
        if not awaited or call_id not in report.tool_results:
            continue
        if text := report.tool_results[call_id]:
            error = readable_error(text, report.secrets)
            consequences.save_gate(tx, gate, replace(gate, error=error))
            tx.audit("tool_failed", gate, action=gate.question.action, content={"error": error})
            tx.post(reply(gate, "tool_failed"))
        else:
            consequences.save_gate(tx, gate, replace(gate, ran=True))


def _over_limit(run: Run, report: Report, new: dict[str, list[Question]]) -> str | None:
    if new and run.rounds >= MAX_ROUNDS:
        return f"The agent keeps asking. It was stopped after {MAX_ROUNDS} gates in a row."
    if sum(map(len, report.questions.values())) > MAX_OPEN_GATES:
        return f"The graph asks more than {MAX_OPEN_GATES:,} questions at once."
    return None


def _open_gates(
    tx: Transaction, policy: Policy, run: Run, new: dict[str, list[Question]], beside: list[Gate]
) -> list[Gate]:
    of_run = (run.thread_id, run.turn, run.graph)
    asker = (run.requested_by, run.conversation)
    gates = [
        Gate(f"gate_{secrets.token_hex(12)}", *of_run, pause, question, tx.now, *asker)
        for pause, asked in new.items()
        for question in asked
    ]
    if gates and policy.has_totals:
        counted = tx.gates(run.thread_id) + gates
        gates = [with_others(gate, counted) for gate in gates]
    is_one_of_several = len(gates) + sum(gate.pending for gate in beside) > 1
    opened = []
    for gate in gates:
        _open_gate(tx, gate := transitions.route(gate, policy), is_one_of_several)
        opened.append(gate := allowances.apply(tx, policy, gate))
        consequences.tell_who_is_asked(tx, run, gate, policy)
    if gates and beside:
        consequences.update_totals(tx, run.thread_id, policy)
    return opened


def _open_gate(tx: Transaction, gate: Gate, is_one_of_several: bool) -> None:
    question = gate.question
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
        content={name: getattr(question, name) for name in shown} | {"args": gate.action_values},
    )
    tx.post(replace(card(gate), body={"one_of_several": True} if is_one_of_several else {}))
    consequences.notify(tx, "gate.opened", gate)


def _finish(tx: Transaction, run: Run, outcome: str, report: Report) -> Run:
    failed = [gate for gate in tx.gates_of_turn(run) if gate.error]
    error = "\n".join(f"{g.question.action or 'The tool'} failed: {g.error}" for g in failed)
    error = readable_error(outcome) if report.outcome_is_failure else error
    run = tx.save_run(runs.finish(run, outcome, error or None, report.checkpoint))
    tx.audit("done", run, content={"outcome": outcome})
    consequences.announce(tx, run)
    if run.failures and (notice := tx.message(failure_id(run))) and not notice.body.get("ended"):
        tx.save_message(notice, body=notice.body | {"ended": True})
        tx.redraw(notice.id, notice.channel)
    return run


def _fail(tx: Transaction, policy: Policy, run: Run, error: str, retryable: bool) -> Run:
    run = tx.save_run(consequences.routed(tx, runs.fail(run, error, retryable=retryable), policy))
    tx.audit("failed", run, content={"error": error})
    consequences.announce(tx, run)
    return run


def _finished_anyway(tx: Transaction, run: Run, outcome: str) -> Run:
    run = tx.save_run(replace(run, outcome=outcome))
    tx.audit("finished_anyway", run, content={"outcome": outcome})
    consequences.announce(tx, run)
    return run


def readable_error(error: str, known: Iterable[str] = (), limit: int = MAX_ERROR) -> str:
    """Returns an error that is short, and has no traceback and no secret."""
    before, traced, after = clean(error).partition("Traceback (most recent call last)")
    error = before + after.strip().rpartition("\n")[2] if traced else before
    return _redacted(error, known, limit)


def _redacted(text: str, known: Iterable[str], limit: int) -> str:
    ours = [os.environ[name] for name in os.environ if name != "PWD" and is_secret_name(name)]
    return shorten(redact(text[: limit + 10_000], [*known, *ours]), limit)
