"""Applies and revokes the allowances that a card's "Allow for this run" button gives.

An allowance is a person's yes that also counts as their vote on later gates with the same action
and rule, until the run's turn ends. It is stored on the gates that it has voted on.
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
    """Gives a new gate the vote of each person whose allowance on an `earlier` one covers it.

    Returns the gate, which is approved if those votes are enough. `circumstances` holds the rules,
    the run's totals and the time.
    """
    lasts = run.runner.allowance_lasts
    for vote in votes.from_allowances(gate, earlier, circumstances.policy, lasts, tx.now):
        before = gate
        gate = transitions.apply_allowance(before, vote, circumstances)
        if gate != before:
            consequences.record_vote(tx, before, gate, vote.user, None, by_allowance=True)
    return gate


def revoke(database: Database, policy: Policy, gate: Gate, user: str) -> None:
    """Ends the turn's allowances for the gate's action.

    A gate that they approved becomes pending again, unless the agent may have had its verdict.
    """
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
