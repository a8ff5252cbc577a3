"""Allow for this run: one yes that stands for a turn's later gates of that action and rule."""

from dataclasses import replace

from sayso.domain import transitions
from sayso.domain.gate import Gate
from sayso.domain.rules import Policy, same_action
from sayso.domain.transitions import Click
from sayso.service import consequences
from sayso.store.database import Database
from sayso.store.transaction import Transaction


def apply(tx: Transaction, policy: Policy, gate: Gate) -> Gate:
    """Gives a new gate the approval of each person whose allowance covers it."""
    if not policy.named(gate.rule).allow_for_run:
        return gate
    # An allowance ends if the rule's approvers change.
    earlier = [each for each in _alike(tx, gate) if each.terms == gate.terms]
    for user in dict.fromkeys(user for each in earlier for user in each.allowed_by):
        before, gate = gate, transitions.apply_allowance(gate, user, policy, tx.now)
        if gate != before:
            consequences.record_click(tx, before, gate, Click(user, "approve"), by_allowance=True)
    return gate


def revoke(database: Database, gate: Gate, user: str) -> None:
    with database.write() as tx:
        tx.lock_run(gate.thread_id)
        if allowed := [each for each in _alike(tx, gate) if each.allowed_by]:
            tx.audit("revoked", gate, user, action=gate.question.action, rule=gate.rule)
        for each in allowed:
            consequences.save_gate(tx, each, replace(each, allowed_by=[]))


def _alike(tx: Transaction, gate: Gate) -> list[Gate]:
    return [
        each
        for each in tx.gates(gate.thread_id)
        if (each.turn, each.rule) == (gate.turn, gate.rule)
        and same_action(each.question.action, gate.question.action)
    ]
