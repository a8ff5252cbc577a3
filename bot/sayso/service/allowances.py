"""Applies and revokes "Allow for this run".

An allowance is a person's yes that also counts for a turn's later gates of that action and rule.
"""

from sayso.domain import transitions, votes
from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Circumstances
from sayso.service import consequences, routing
from sayso.store.database import Database
from sayso.store.transaction import Transaction


def apply(
    tx: Transaction, run: Run, gate: Gate, earlier: list[Gate], circumstances: Circumstances
) -> Gate:
    """Gives a new gate the vote of each person whose allowance on an `earlier` one covers it."""
    lasts = run.runner.allowance_lasts
    for vote in votes.from_allowances(gate, earlier, circumstances.policy, lasts, tx.now):
        before = gate
        gate = transitions.apply_allowance(before, vote, circumstances)
        if gate != before:
            consequences.record_vote(tx, before, gate, vote.user, None, by_allowance=True)
    return gate


def revoke(database: Database, policy: Policy, gate: Gate, user: str) -> None:
    """Ends the turn's allowances for the gate's action, and reopens gates that relied on them."""
    with database.write() as tx:
        run = tx.lock_run(gate.thread_id)
        allowed = tx.gates_with_allowances(run, like=gate)
        if allowed:
            tx.audit("revoked", gate, user, action=gate.question.action, rule=gate.rule)
        circumstances = routing.circumstances_of(tx, run, policy)
        for before in allowed:
            after = transitions.revoke(before, circumstances)
            consequences.save_gate(tx, before, after)
            if after.pending and not before.pending:
                tx.audit("reopened", after, user, rule=after.rule)
                consequences.tell_who_is_asked(tx, tx.run(after.thread_id), after, policy)
