"""Records what follows from a change to a gate: its audit row, its messages and its webhook.

The use cases work out the change, and come here so that none of those is forgotten. Messages are
only queued, and are sent after the commit. Every function here expects the run's lock to be held.
"""

from dataclasses import replace

from sayso.domain import transitions
from sayso.domain.bodies import Asking, Bypassed, Card, VoteNote
from sayso.domain.edits import same
from sayso.domain.gate import Gate, GateChange, Remark
from sayso.domain.masking import redact
from sayso.domain.message import card, card_copy, chat_reply, event, reply
from sayso.domain.rules import EVERYONE, Policy
from sayso.domain.run import Run
from sayso.domain.values import Json
from sayso.domain.views import GateOut, RunOut
from sayso.store.transaction import Transaction


def save_gate(tx: Transaction, before: Gate, after: Gate) -> None:
    """Saves a gate, and queues the updates of its cards and the webhook that the change needs."""
    save_gates(tx, [(before, after)])


def save_gates(tx: Transaction, changes: list[GateChange]) -> None:
    """Does what `save_gate` does for many gates, in a few statements.

    One click can change a thousand gates, and it must be committed while Slack still waits.
    """
    tx.save_gates(changes)
    for before, after in changes:
        redraw(tx, before)
        if after.pending and not before.pending:
            notify_of_gate(tx, "gate.opened", after)
        elif after.status != before.status or _is_yes_taken_back(before, after):
            notify_of_gate(tx, "gate.decided", after)
    moved = [(before, after) for before, after in changes if after.channel != before.channel]
    if moved:
        _post_cards_in_new_channels(tx, moved)


def _post_cards_in_new_channels(tx: Transaction, moved: list[GateChange]) -> None:
    old_cards = tx.messages([card(before).id for before, _ in moved])
    new_cards = []
    for before, after in moved:
        old_card = old_cards.get(card(before).id)
        body = old_card.body if old_card else Card()
        new_cards.append(replace(card(after), body=body))
    added = tx.post_all(new_cards)
    for _, gate in moved:
        if card(gate).id not in added:  # the gate has been in that channel before
            redraw(tx, gate)


def _is_yes_taken_back(before: Gate, after: Gate) -> bool:
    """Returns whether a yes stays on record, although the agent will never be given it."""
    was_waiting = before.status == "approved" and before.has_unsent_verdict
    # A remark is the stored reason why a verdict cannot take effect.
    return was_waiting and after.result.remark is not None


def redraw(tx: Transaction, gate: Gate) -> None:
    """Queues an update of the gate's card, and of each copy of the card."""
    for place in gate.places:
        tx.redraw(card_copy(gate, place).id, place)


def withdraw(tx: Transaction, gate: Gate, remark: Remark, actor: str | None = None) -> None:
    """Closes a gate whose verdict cannot take effect, for the reason that `remark` names.

    "bypassed" means that the agent went on without a verdict, so that is also posted under the
    card.
    """
    save_gate(tx, gate, transitions.withdraw(gate, remark))
    tx.audit("bypassed" if remark == "bypassed" else "withdrawn", gate, actor, cause=remark)
    if remark == "bypassed":
        tx.post(reply(gate, Bypassed()))


def record_vote(
    tx: Transaction, before: Gate, after: Gate, user: str, note: str | None, **detail: Json
) -> None:
    """Saves and audits what a person's click, or their "Allow for this run", did to a gate.

    `detail` is added to the audit row.
    """
    save_gate(tx, before, after)
    if note:
        note = redact(note)
    if after.edit.revision != before.edit.revision:
        _audit_edit(tx, before, after, user)
    detail |= {"args": after.shown_args, "rule": after.rule, "note": note}
    detail["content"] = {"args": after.action_values}
    if not after.pending:
        detail["approvers"] = after.approvers if after.status == "approved" else []
        tx.audit(after.status, after, user, action=after.question.action, **detail)
    elif user in after.approvers:
        # The stored event "seconded" is a yes that has not yet met the quorum.
        tx.audit("seconded", after, user, **detail)
        if note:
            tx.post(reply(after, VoteNote(user, note), f"{user}:{after.edit.revision}"))


def _audit_edit(tx: Transaction, before: Gate, after: Gate, user: str) -> None:
    changed = [name for name in after.args if not same(before.args.get(name), after.args[name])]
    old = {name: before.shown_args.get(name) for name in changed}
    new = {name: after.shown_args.get(name) for name in changed}
    tx.audit("edited", after, user, before=old, after=new, rule=after.rule)


def record_rule_verdict(tx: Transaction, gate: Gate) -> None:
    """Audits a new gate that its rule has decided, and queues its webhook."""
    assert gate.verdict
    tx.audit(
        gate.status,
        gate,
        action=gate.question.action,
        args=gate.shown_args,
        approvers=[],
        note=gate.shown_note,
        rule=gate.rule,
        by_rule=True,
        rules_version=gate.routing.policy,
        content={"args": gate.action_values},
    )
    notify_of_gate(tx, "gate.decided", gate)


def tell_who_is_asked(tx: Transaction, run: Run, gate: Gate, policy: Policy) -> None:
    """Makes sure that the right people learn of a pending gate.

    Approvers who cannot see its card get a copy. If the run began in a Slack chat and the card is
    in another channel, the chat is told who has been asked.
    """
    if not gate.pending:
        return
    approvers = policy.approvers(gate.audience, gate.requested_by)
    if any(approver != EVERYONE for approver in approvers):
        tx.find_approvers(gate)
    conversation = gate.origin.conversation
    if conversation and conversation != gate.channel:
        key = f"{run.thread_id}:{run.turn}:{run.rounds}:{gate.rule}"
        notice = chat_reply(run.thread_id, conversation, Asking(), key)
        tx.post(replace(notice, gate_id=gate.id))


def notify_of_gate(tx: Transaction, kind: str, gate: Gate) -> None:
    """Queues a webhook such as "gate.opened", if webhooks are turned on."""
    if tx.sends_webhooks:
        # A key is sent once. This one has the time, since a gate can reopen and be decided again.
        key = f"{gate.id}:{tx.now.timestamp()}:{gate.status}:{gate.result.remark}"
        view = GateOut.of(gate, tx.run(gate.thread_id))
        tx.post(event(kind, key, gate.thread_id, tx.now, view.model_dump(mode="json")))


def notify_of_run(tx: Transaction, run: Run, gates: list[Gate], key: str) -> None:
    """Queues a webhook such as "run.done", once for each `key`, if webhooks are turned on."""
    if tx.sends_webhooks:
        key = f"{run.thread_id}:{key}:{run.created_at.timestamp()}"
        data = RunOut.of(run, gates).model_dump(mode="json")
        tx.post(event(f"run.{run.status}", key, run.thread_id, tx.now, data))
