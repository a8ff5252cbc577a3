"""Opens a gate for each new question of a run, and posts its card.

`reports.py` calls this when a run pauses, with the run's lock held. Each gate is routed, which
means matched to a rule. The rule may decide it at once, with no card. An allowance, a person's
earlier "Allow for this run", may vote on it.
"""

import secrets
from dataclasses import replace
from datetime import datetime

from sayso.domain import transitions
from sayso.domain.bodies import Card
from sayso.domain.gate import Gate, Origin
from sayso.domain.message import card
from sayso.domain.question import Question
from sayso.domain.rules import Policy, action_key
from sayso.domain.run import Run
from sayso.domain.totals import Totals
from sayso.domain.transitions import Circumstances
from sayso.service import allowances, consequences, routing, rule_verdicts
from sayso.store.transaction import Transaction


def open_gates(
    tx: Transaction,
    policy: Policy,
    run: Run,
    questions: dict[str, list[Question]],
    request: str,
    deadline: datetime | None,
) -> list[Gate]:
    """Opens and returns the gates. A rule or an allowance may have decided some already.

    `questions` has the questions of each pause, by interrupt id. `request` is the agent's own name
    for the input that it is working on, or "". `deadline` is when the caller stops waiting, if
    ever.
    """
    gates = _new_gates(tx, policy, run, questions, request, deadline)
    has_earlier_gates = bool(run.group) or run.turn > 1 or run.attempt > 1
    waiting = tx.gates_of_group(run, "pending") if has_earlier_gates else []
    # A rule can match on the total of an argument, such as `amount`, over all of these gates.
    totals = Totals(lambda: tx.gates_of_group(run, "pending", "approved") + gates)
    circumstances = Circumstances(policy, totals, tx.now)
    routed = [transitions.route(gate, circumstances) for gate in gates]
    allowed = _earlier_allowances(tx, policy, run, routed)

    opened = []
    for gate in routed:
        gate = rule_verdicts.decide(tx, policy, gate)
        _add(tx, gate)
        if gate.pending:
            _post_card(tx, gate, is_one_of_several=len(routed) + len(waiting) > 1)
            earlier = allowed.get(action_key(gate.question.action), [])
            gate = allowances.apply(tx, run, gate, earlier, circumstances)
            consequences.tell_who_is_asked(tx, run, gate, policy)
        else:
            consequences.record_rule_verdict(tx, gate)
        opened.append(gate)
    has_new_card = any(gate.has_card for gate in opened)
    if len(waiting) == 1 and has_new_card:
        _offer_review_all(tx, waiting[0])
    has_new_no = any(gate.declined for gate in opened)
    # The new gates change the total for those that were waiting, and a gate that a rule has just
    # rejected drops out of it. Either can bring a pending gate under another rule.
    if waiting or (has_new_card and has_new_no):
        routing.update_totals(tx, run, policy)
    return opened


def _new_gates(
    tx: Transaction,
    policy: Policy,
    run: Run,
    questions: dict[str, list[Question]],
    request: str,
    deadline: datetime | None,
) -> list[Gate]:
    origin = Origin(
        requested_by=run.requested_by,
        earlier_requesters=tuple(sorted(tx.requesters(run) - {run.requested_by})),
        conversation=run.conversation,
        group=run.group,
        request=request,
        deadline=deadline,
    )
    gates = []
    for pause_id, asked in questions.items():
        for question in asked:
            gate = Gate(
                _new_id(),
                thread_id=run.thread_id,
                turn=run.turn,
                graph=run.graph,
                created_at=tx.now,
                origin=origin,
                interrupt_id=pause_id,
                question=question,
            )
            gates.append(_without_secrets(gate, policy))
    return gates


def _without_secrets(gate: Gate, policy: Policy) -> Gate:
    """Returns the gate without its unmasked arguments, so that their secrets are never stored.

    Rules may have to be matched again later, when only the masked arguments are left. So the rules'
    conditions are tried on the real arguments here, and the results are kept with the gate.
    """
    if gate.question.unmasked is None:
        return gate
    real_case = Totals().case(replace(gate, question=gate.question.unmasked))
    known = policy.results(real_case._replace(masked=False))
    gate = replace(gate, question=replace(gate.question, unmasked=None))
    return gate.with_routing(known=known or None)


def _new_id() -> str:
    return f"gate_{secrets.token_hex(12)}"


def _earlier_allowances(
    tx: Transaction, policy: Policy, run: Run, gates: list[Gate]
) -> dict[str, list[Gate]]:
    """Returns, by action, the earlier gates whose allowances might cover one of these new gates."""
    coverable = [gate for gate in gates if policy.named(gate.rule).allow_for_run]
    by_action = {action_key(gate.question.action): gate for gate in coverable}
    return {action: tx.gates_with_allowances(run, like=gate) for action, gate in by_action.items()}


def _add(tx: Transaction, gate: Gate) -> None:
    """Stores a new gate, and audits its question."""
    question = gate.question
    tx.add_gate(gate)
    tx.audit(
        "asked",
        gate,
        question=question.text,
        action=question.action,
        args=question.args,
        rule=gate.rule,
        channel=gate.channel,
        content={
            "args": gate.action_values,
            "rationale": question.rationale,
            "context": question.context,
            "links": question.links,
            "alternatives": question.alternatives,
        },
    )


def _post_card(tx: Transaction, gate: Gate, *, is_one_of_several: bool) -> None:
    # These say why people are asked: a rule could not be checked, or has left the gate to them.
    why = gate.routing.doubt or gate.routing.referral
    if why:
        tx.audit("referred", gate, rule=gate.rule, note=why)
    tx.post(replace(card(gate), body=Card(is_one_of_several)))
    consequences.notify_of_gate(tx, "gate.opened", gate)


def _offer_review_all(tx: Transaction, gate: Gate) -> None:
    """Adds the "Review all" button to the card of a gate that had been the only one waiting."""
    its_card = tx.message(card(gate).id)
    if its_card and its_card.body == Card():
        tx.save_message(its_card, body=Card(one_of_several=True))
        tx.redraw(its_card.id, its_card.channel)
