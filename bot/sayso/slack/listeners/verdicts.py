"""The buttons and forms that decide one gate."""

import asyncio
from contextlib import suppress
from typing import Any

import structlog

from sayso.domain.edits import WrongValues, one_tap_options, overlay, read_form
from sayso.domain.gate import Gate
from sayso.domain.message import card
from sayso.domain.rules import Rule
from sayso.domain.transitions import Circumstances, Click, Refused, edited, overdue_rules
from sayso.domain.values import clean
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
    gate, about = await _gate(request), request.value
    if not about.get("whole") and was_cut_in_format_0001(gate):
        return await open_form(request)
    for_run = request.action["action_id"] == "allow"
    click = Click(request.user, "approve", about["revision"], for_run=for_run)
    await _decide(request, gate, click, show_card=request.in_modal)


async def choose(request: Request) -> None:
    gate, about = await _gate(request), request.value
    chosen = one_tap_options(gate.question)[about["option"]]
    click = Click(request.user, "edit", about["revision"], args=chosen)
    await _decide(request, gate, click, show_card=request.in_modal)


async def open_form(request: Request) -> None:
    """Checks who asks only for a private chat, since a trigger lasts three seconds."""
    gate, about = await _gate(request), request.value
    decision = about.get("decision") or request.action["action_id"].removeprefix("open_")
    if not gate.pending:
        return await refuse(request, gate, decision, Refused("closed", gate))
    await require_reader(request, gate, gate.channel)
    place = {"from_list": about.get("from_list", request.in_modal), "page": about.get("page", 0)}
    place["overdue"] = overdue_rules(gate, request.policy, request.services.database.clock())
    await request.show(
        await asyncio.to_thread(forms.verdict_form, gate, decision, about["revision"], **place)
    )


async def submit_form(request: Request) -> None:
    gate, about, typed = await _gate(request), request.value, forms.entries(request.view)
    note, args = clean(typed.get(forms.NOTE, "")).strip() or None, None
    try:
        if about["decision"] == "respond" and not note:
            return await request.tell("Write what the agent should be told.", again=True)
        if about["decision"] == "edit" and gate.pending and gate.edit.revision == about["revision"]:
            ids = forms.block_ids(gate)
            given = {name: typed[block_id] for name, block_id in ids.items() if block_id in typed}
            edited = read_form(gate.question.schema, gate.shown_args, given)
            # The form hid any credential that an earlier edit added.
            args = overlay(gate.args, gate.shown_args, edited)
    except WrongValues as wrong:
        errors = {ids[name]: cause[:300] for name, cause in wrong.causes.items()}
        return await request.ack(response_action="errors", errors=errors)
    if args is not None and (rule := await _overdue_rule(request, gate, args)):
        return await request.tell(forms.too_late(rule), again=True)
    click = Click(request.user, about["decision"], about["revision"], note, args)
    await _decide(request, gate, click, show_card=about["from_list"])


async def stop_run(request: Request) -> None:
    note = clean(forms.entries(request.view).get(forms.NOTE, "")).strip() or None
    click = Click(request.user, "reject", note=note, for_run=True)
    await _decide(request, await _gate(request), click, show_card=True)


async def revoke(request: Request) -> None:
    gate = await _gate(request)
    is_involved = request.user in (gate.requested_by, *gate.allowed_by)
    try:
        if not await request.audiences_among([gate.audience]) and not is_involved:
            raise Refused("not_approver")
    except Refused as refusal:
        return await refuse(request, gate, "revoke", refusal)
    database, policy = request.services.database, request.policy
    await asyncio.to_thread(allowances.revoke, database, policy, gate, request.user)
    if request.in_modal:
        await request.show_message(card(gate).id)


async def _overdue_rule(request: Request, gate: Gate, args: dict[str, Any]) -> Rule | None:
    """Returns the rule that an edit would bring in, if that would expire the gate at once."""
    policy, now = request.policy, request.services.database.clock()
    overdue = overdue_rules(gate, policy, now)
    if not overdue:
        return None

    def rule_after_edit(reader: Reader) -> str:
        totals = totals_of(reader, reader.run(gate.thread_id))
        return edited(gate, args, request.user, Circumstances(policy, totals, now)).rule

    name = await request.read(rule_after_edit)
    return next((rule for rule in overdue if rule.name == name != gate.rule), None)


async def _gate(request: Request) -> Gate:
    return await request.read(lambda reader: reader.gate(request.value["gate"]))


async def _decide(request: Request, gate: Gate, click: Click, *, show_card: bool) -> None:
    database, policy = request.services.database, request.policy
    clicks = {gate.id: click}
    try:
        membership = await look_up(request, [gate], clicks)
    except Refused as refusal:
        return await refuse(request, gate, click.decision, refusal)
    results = await asyncio.to_thread(decide, database, policy, gate.thread_id, clicks, membership)
    result = results[gate.id]
    request.lift_deadline()
    if isinstance(result, Refused):
        return await explain(request, gate, result)
    log.info("decided", thread_id=gate.thread_id, gate_id=gate.id, status=result.status)
    request.services.home.refresh_soon(request.user)
    if show_card:
        with suppress(Unavailable):  # it is recorded, so nobody may be told that it was not
            await request.show_message(card(gate).id)
