"""Lets a rule decide a gate as it opens, unless there is a reason to ask a person.

A rule with `decide = "approve"` or `"reject"` needs no card. Its stored record, the ledger, says
whether it is paused, and how much it has approved within the period of its limits, `Rule.per`.
"""

import secrets

from sayso.domain import transitions
from sayso.domain.gate import Gate
from sayso.domain.ledger import Ledger, cost, passed_limit
from sayso.domain.rules import Policy, Rule, action_key
from sayso.domain.values import fingerprint
from sayso.store import ledgers
from sayso.store.transaction import Transaction

_RANDOM = secrets.SystemRandom()


def decide(tx: Transaction, policy: Policy, gate: Gate) -> Gate:
    """Takes a new gate that has been matched to a rule, and returns it decided or still pending.

    The gate is unchanged if its rule asks people, or if there is doubt about which rule applies. If
    the rule could decide but must not this time, the gate gets the reason for its card to show.
    """
    rule = policy.named(gate.rule)
    if rule.decide == "ask" or gate.routing.doubt:
        return gate
    if gate.question.form or "approve" not in gate.question.decisions:
        return _refer(gate, rule, "cannot answer a question that wants text or a choice")
    # `guess` means that Sayso is not sure which value the graph takes as a yes.
    if gate.question.guess and rule.decide == "approve":
        return _refer(gate, rule, "does not approve where the yes is a guess")

    ledger = ledgers.open_ledger(tx, policy, rule, lock=bool(rule.per))
    if ledger.paused:
        return _refer(gate, rule, "is paused")
    if not rule.per:
        return _decide_or_check(tx, gate, rule, ledger)

    # The cost is what this approval would use of the limits: one approval, and its amounts.
    needed = cost(rule, gate.question.beside_args | gate.args | gate.question.fixed_args)
    if isinstance(needed, str):  # the reason why the cost cannot be worked out
        return _refer(gate, rule, needed)
    balance = ledgers.balance(tx, ledger, rule, tx.now)
    limit = passed_limit(rule, balance.in_period + needed)
    if limit:
        return _refer(gate, rule, f"{limit}, and this would go past that")
    gate = _decide_or_check(tx, gate, rule, ledger)
    if not gate.pending:
        ledgers.add_entry(tx, ledger, balance, needed)
    return gate


def _decide_or_check(tx: Transaction, gate: Gate, rule: Rule, ledger: Ledger) -> Gate:
    """Gives the rule's verdict, unless the gate is picked at random for a person to spot-check.

    Once picked, the same request is picked every time until a person approves it. So an agent
    cannot avoid the check by asking again.
    """
    if rule.spot_check:
        question = gate.question
        key = fingerprint([ledger.id, gate.graph, action_key(question.action), question.args])
        if not question.args:
            key = fingerprint([key, question.text, question.beside_args])
        if _RANDOM.random() < rule.spot_check or ledgers.has_open_spot_check(tx, key):
            checked = gate.with_routing(spot_check=key)
            return _refer(checked, rule, "would have approved this. A no or an edit pauses it")
    return transitions.decide_by_rule(gate, rule, tx.now)


def _refer(gate: Gate, rule: Rule, reason: str) -> Gate:
    """Leaves the gate to people, with the reason that its card will give."""
    return gate.with_routing(referral=f'The rule "{rule.name}" {reason}.')
