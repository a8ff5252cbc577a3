"""The listeners for the buttons and forms that decide one gate.

`request.value`, called `about` here, is the JSON that the button or form carries. It has the gate's
id and its `revision`, which counts its edits, so that a click on an outdated card is refused.
"""

import asyncio
from contextlib import suppress

import structlog

from sayso.domain.edits import WrongValues, one_tap_options, overlay, read_form
from sayso.domain.gate import Gate
from sayso.domain.message import card
from sayso.domain.rules import Rule
from sayso.domain.transitions import Circumstances, Click, Refused, edited, overdue_rules
from sayso.domain.values import JsonObject
from sayso.errors import Unavailable
from sayso.service import allowances
from sayso.service.decide import decide
from sayso.service.run_endings import totals_of
from sayso.slack.listeners.membership import look_up
from sayso.slack.listeners.readers import require_reader
from sayso.slack.listeners.refusals import explain, refuse
from sayso.slack.listeners.request import Request
from sayso.slack.render import forms
from sayso.slack.render.details import was_cut_in_format_0001
from sayso.store.rows import Reader

log = structlog.get_logger()


async def approve(request: Request) -> None:
    """Handles Approve, and Allow for this run, which also approves the action's later calls."""
    gate = await _gate(request)
    about = request.value
    # "whole" marks a button whose card showed the whole action. Cards from the release with
    # database format 0001 lack it, and may have cut the action, so the form shows it in full.
    if not about.get("whole") and was_cut_in_format_0001(gate):
        await open_form(request)
        return
    for_run = request.action["action_id"] == "allow"
    click = Click(request.user, "approve", about["revision"], for_run=for_run)
    await _decide(request, gate, click, show_card=request.in_modal)


async def choose(request: Request) -> None:
    """Handles the button of one of a question's options, which is recorded as an edit."""
    gate = await _gate(request)
    about = request.value
    chosen = one_tap_options(gate.question)[about["option"]]
    click = Click(request.user, "edit", about["revision"], args=chosen)
    await _decide(request, gate, click, show_card=request.in_modal)


async def open_form(request: Request) -> None:
    """Opens a verdict's form. Who may decide is checked when it is submitted.

    Slack allows only three seconds to open a form. So the one check made here is that the person
    may read the gate, if it comes from a private chat.
    """
    gate = await _gate(request)
    about = request.value
    decision = about.get("decision") or request.action["action_id"].removeprefix("open_")
    if not gate.pending:
        await refuse(request, gate, decision, Refused("closed", gate))
        return
    await require_reader(request, gate, gate.channel)
    form = await asyncio.to_thread(
        forms.verdict_form,
        gate,
        decision,
        about["revision"],
        from_list=about.get("from_list", request.in_modal),
        page=about.get("page", 0),
        overdue=overdue_rules(gate, request.policy, request.services.database.clock()),
    )
    await request.show(form)


async def submit_form(request: Request) -> None:
    """Records the verdict in a submitted form, or keeps the form open with what is wrong."""
    gate = await _gate(request)
    about = request.value
    typed = forms.entries(request.view)
    note = forms.note_in(typed)
    if about["decision"] == "respond" and not note:
        await request.tell("Write what the agent should be told.", again=True)
        return

    args = None
    if about["decision"] == "edit" and gate.pending and gate.edit.revision == about["revision"]:
        block_ids = forms.block_ids(gate)
        try:
            args = _edited_args(gate, block_ids, typed)
        except WrongValues as wrong:
            errors = {block_ids[name]: cause[:300] for name, cause in wrong.causes.items()}
            await request.ack(response_action="errors", errors=errors)
            return
        overdue = await _overdue_rule(request, gate, args)
        if overdue:
            await request.tell(forms.too_late(overdue), again=True)
            return
    click = Click(request.user, about["decision"], about["revision"], note, args)
    await _decide(request, gate, click, show_card=about["from_list"])


def _edited_args(gate: Gate, block_ids: dict[str, str], typed: dict[str, str]) -> JsonObject:
    """Returns the arguments that a form holds, or raises WrongValues."""
    by_name = {name: typed[block_id] for name, block_id in block_ids.items() if block_id in typed}
    values = read_form(gate.question.schema, gate.shown_args, by_name)
    # The form hid any credential that an earlier edit added, so that is put back.
    args: JsonObject = overlay(gate.args, gate.shown_args, values)
    return args


async def stop_run(request: Request) -> None:
    """Handles Stop run, in the form for Reject, which rejects the gate and ends its run."""
    note = forms.note_in(forms.entries(request.view))
    click = Click(request.user, "reject", note=note, for_run=True)
    gate = await _gate(request)
    await _decide(request, gate, click, show_card=True)


async def revoke(request: Request) -> None:
    """Handles Revoke, which ends what Allow for this run began.

    The gate's approvers, its requester and whoever allowed the action may revoke.
    """
    gate = await _gate(request)
    is_involved = request.user in (gate.requested_by, *gate.allowed_by)
    try:
        among = await request.audiences_among([gate.audience])
        if not among and not is_involved:
            raise Refused("not_approver")
    except Refused as refusal:
        await refuse(request, gate, "revoke", refusal)
        return
    database = request.services.database
    await asyncio.to_thread(allowances.revoke, database, request.policy, gate, request.user)
    if request.in_modal:
        await request.show_message(card(gate).id)


async def _overdue_rule(request: Request, gate: Gate, args: JsonObject) -> Rule | None:
    """Returns the rule that the edited gate would fall under, if its expiry has already passed.

    Such an edit would expire the gate at once, so the form refuses it.
    """
    policy = request.policy
    now = request.services.database.clock()
    overdue = overdue_rules(gate, policy, now)
    if not overdue:
        return None

    def rule_after_edit(reader: Reader) -> str:
        totals = totals_of(reader, reader.run(gate.thread_id))
        return edited(gate, args, request.user, Circumstances(policy, totals, now)).rule

    name = await request.read(rule_after_edit)
    if name == gate.rule:
        return None
    for rule in overdue:
        if rule.name == name:
            return rule
    return None


async def _gate(request: Request) -> Gate:
    return await request.read(lambda reader: reader.gate(request.value["gate"]))


async def _decide(request: Request, gate: Gate, click: Click, *, show_card: bool) -> None:
    """Records a click, or tells the person why it was refused.

    `show_card` is for a click in a modal, which then shows the card as the click has left it.
    """
    database = request.services.database
    policy = request.policy
    clicks = {gate.id: click}
    try:
        membership = await look_up(request, [gate], clicks)
    except Refused as refusal:
        await refuse(request, gate, click.decision, refusal)
        return
    results = await asyncio.to_thread(decide, database, policy, gate.thread_id, clicks, membership)
    result = results[gate.id]
    request.lift_deadline()
    if isinstance(result, Refused):
        await explain(request, gate, result)
        return
    log.info("decided", thread_id=gate.thread_id, gate_id=gate.id, status=result.status)
    request.services.home.refresh_soon(request.user)
    if show_card:
        with suppress(Unavailable):  # it is recorded, so nobody may be told that it was not
            await request.show_message(card(gate).id)
