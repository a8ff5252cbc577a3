"""What people do: decide a gate, retry a failed run, cancel a run."""

from collections.abc import Set
from dataclasses import replace

from sayso.domain import run as runs
from sayso.domain import transitions
from sayso.domain.edits import same
from sayso.domain.gate import Gate
from sayso.domain.message import reply
from sayso.domain.rules import Audience, Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Click, Refused
from sayso.errors import Conflict
from sayso.service import consequences
from sayso.store.database import Database
from sayso.store.transaction import Transaction


def audiences_for(database: Database, policy: Policy, gate: Gate, click: Click) -> list[Audience]:
    """Returns the audiences that `decide` will check: the gate's, and after an edit its next one.

    It is looked up beforehand, because no lock may be held while Slack is asked.
    """
    gate, _ = transitions.catch_up(gate, policy, database.clock())
    after = gate if click.args is None else transitions.edited(gate, click.args, policy)
    return list(dict.fromkeys([gate.audience, after.audience]))


def decide(
    database: Database, policy: Policy, seen: Gate, click: Click, among: Set[Audience]
) -> Gate:
    """Raises Refused, once whatever had fallen due before the click is recorded."""
    with database.write() as tx:
        run = tx.lock_run(seen.thread_id)
        before = consequences.catch_up(tx, tx.gate(seen.id), policy)
        try:
            after = transitions.decide(before, click, among, policy, tx.now)
        except Refused as error:
            refusal = error
        else:
            _record(tx, run, before, after, click)
            return after
    raise refusal


def record_refusal(
    database: Database, about: Gate | Run, user: str, attempted: str, refusal: Refused
) -> None:
    with database.write() as tx:
        tx.audit("refused", about, user, attempted=attempted, cause=refusal.reason)
        if refusal.gate and refusal.reason in ("closed", "stale"):
            consequences.redraw(tx, refusal.gate)  # they clicked a button that should not be there


def retry(database: Database, thread_id: str, failure: int, user: str) -> Run:
    with database.write() as tx:
        run = _still_failed(tx, thread_id, failure)
        if not run.retryable:
            raise Refused("closed")
        tx.audit("retried", run, user)
        consequences.close_failure(tx, run, "retried", user)
        for gate in tx.gates_of_turn(run):
            consequences.save_gate(tx, gate, replace(gate, retried=True))
        run = tx.save_run(runs.retry(run))
        tx.advance(run)
        return run


def give_up(database: Database, thread_id: str, failure: int, user: str) -> Run:
    with database.write() as tx:
        return consequences.cancel(tx, _still_failed(tx, thread_id, failure), user)


def cancel(database: Database, thread_id: str) -> Run:
    with database.write() as tx:
        run = tx.lock_run(thread_id)
        if (run.runner, run.status) == ("external", "running"):
            raise Conflict("This approval is decided, and its caller may have acted on it.")
        return run if run.status == "cancelled" else consequences.cancel(tx, run, None)


def _still_failed(tx: Transaction, thread_id: str, failure: int) -> Run:
    run = tx.lock_run(thread_id)
    if run.status != "failed" or run.failures != failure:
        raise Refused("closed")
    return run


def _record(tx: Transaction, run: Run, before: Gate, after: Gate, click: Click) -> None:
    consequences.save_gate(tx, before, after)
    if after.revision != before.revision:
        changed = [k for k in after.args if not same(before.args.get(k), after.args[k])]
        old, new = ({k: gate.args.get(k) for k in changed} for gate in (before, after))
        tx.audit("edited", after, click.user, before=old, after=new, rule=after.rule)
    if not after.pending:
        tx.audit(
            after.status,
            after,
            click.user,
            action=after.question.action,
            args=after.args,
            approvers=after.approvals if after.status == "approved" else [],
            rule=after.rule,
            note=after.note,
        )
        consequences.after_verdict(tx, run, after)
    elif click.user in after.approvals:
        tx.audit("seconded", after, click.user, args=after.args, rule=after.rule, note=click.note)
        if click.note:
            key = f"{click.user}:{after.revision}"
            tx.post(reply(after, "seconded", key, by=click.user, text=click.note))
