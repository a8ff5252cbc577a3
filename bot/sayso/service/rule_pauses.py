"""Pauses and resumes a rule that approves or rejects gates by itself.

While the rule is paused, its gates get cards and people decide them. An operator can pause a rule,
and so can a failed spot check: a gate that the rule would have approved was given to people at
random, and they declined or edited it. The pause is kept in the rule's stored record, its ledger.
"""

from dataclasses import replace

from sayso.domain.bodies import RulePaused
from sayso.domain.gate import Gate
from sayso.domain.ledger import Ledger, ledger_of
from sayso.domain.message import Message
from sayso.domain.rules import Policy, Rule
from sayso.errors import NotFound
from sayso.store import ledgers
from sayso.store.database import Database
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction


def pause_after_spot_check(
    tx: Transaction, policy: Policy, gate: Gate, user: str, *, was_edited: bool
) -> None:
    """Pauses the rule that would have approved the gate, and tells its approvers."""
    rule = policy.named(gate.rule)
    if rule.decide != "approve":
        return  # the rules have changed since
    ledger = ledgers.open_ledger(tx, policy, rule, lock=True)
    if ledger.paused:
        return
    notice_id = f"rule_paused:{gate.id}:{gate.edit.revision}"
    ledgers.save_pause(tx, ledger, paused=True, notice_id=notice_id)
    tx.audit("rule_paused", gate, user, rule=rule.name)
    body = RulePaused(rule.name, user, was_edited)
    tx.post(Message(notice_id, body, rule.channel, gate_id=gate.id))


def pause(database: Database, policy: Policy, name: str) -> bool:
    """Pauses the named rule, or returns False if it was paused already."""
    with database.write() as tx:
        rule = _deciding_rule(policy, name)
        ledger = ledgers.open_ledger(tx, policy, rule, lock=True)
        if ledger.paused:
            return False
        ledgers.save_pause(tx, ledger, paused=True, notice_id=None)
        tx.audit("rule_paused", None, rule=rule.name)
        return True


def resume(
    database: Database,
    policy: Policy,
    name: str,
    user: str | None = None,
    notice_id: str | None = None,
) -> bool:
    """Resumes the named rule, and returns whether it did.

    `notice_id` is the Slack message whose button was clicked, if any. Nothing happens if that
    message is about an earlier pause, or if the rule is not paused.
    """
    with database.write() as tx:
        rule = _deciding_rule(policy, name)
        ledger = ledgers.open_ledger(tx, policy, rule, lock=True)
        if not ledger.paused or notice_id not in (None, ledger.notice_id):
            return False
        ledgers.save_pause(tx, ledger, paused=False, notice_id=None)
        tx.audit("rule_resumed", None, user, rule=rule.name)
        _close_notice(tx, ledger, user)
        return True


def rule_paused_by(reader: Reader, policy: Policy, notice_id: str) -> Rule | None:
    """Returns the rule whose current pause this message announced, even if it has been renamed."""
    stored = ledgers.all_ledgers(reader)
    for rule in policy.deciding_rules:
        ledger = ledger_of(rule, policy, stored)
        if ledger and ledger.notice_id == notice_id:
            return rule
    return None


def _close_notice(tx: Transaction, ledger: Ledger, user: str | None) -> None:
    """Updates the Slack message that announced the pause, to say that the rule has resumed."""
    notice = tx.message(ledger.notice_id) if ledger.notice_id else None
    if notice and isinstance(notice.body, RulePaused):
        tx.save_message(notice, body=replace(notice.body, resumed=True, resumed_by=user))
        tx.redraw(notice.id, notice.channel)


def _deciding_rule(policy: Policy, name: str) -> Rule:
    for rule in policy.deciding_rules:
        if rule.name == name:
            return rule
    names = ", ".join(repr(rule.name) for rule in policy.deciding_rules) or "none"
    raise NotFound(f"No rule that approves or rejects is named {name!r}. Those that do: {names}.")
