"""Review all: deciding a run's open gates together."""

import asyncio
from collections.abc import Iterable

from sayso.domain.ending import ending
from sayso.domain.gate import Gate
from sayso.domain.transitions import Refused, why_no_yes
from sayso.domain.values import clean
from sayso.service.decide import decide
from sayso.slack.listeners.membership import look_up
from sayso.slack.listeners.refusals import in_words
from sayso.slack.listeners.request import Request
from sayso.slack.render import forms, review_all
from sayso.slack.render.endings import ending_line, verdict_line
from sayso.store.rows import Reader


async def open_view(request: Request) -> None:
    """Shows only what this person may approve, since other gates may be in private channels."""
    thread_id, policy, user = request.value["thread"], request.policy, request.user
    pending = await request.read(
        lambda reader: reader.gates_of_group(reader.run(thread_id), "pending")
    )
    among = await request.audiences_among({gate.audience for gate in pending})
    theirs = [
        gate
        for gate in pending
        if not why_no_yes(gate, user, among, policy) and user not in gate.approvers
    ]
    others = len(pending) - len(theirs)
    await request.show(await asyncio.to_thread(review_all.view, thread_id, theirs, policy, others))


async def submit(request: Request) -> None:
    services, typed = request.services, forms.entries(request.view)
    note = clean(typed.get(review_all.NOTE, "")).strip() or None
    thread_id, clicks = request.value["thread"], review_all.clicks(typed, request.user, note)
    gates = await request.read(lambda reader: _in_group(reader, thread_id, clicks))
    clicks = {gate_id: clicks[gate_id] for gate_id in gates}
    membership = await look_up(request, list(gates.values()), clicks)
    results = await asyncio.to_thread(
        decide, services.database, request.policy, thread_id, clicks, membership
    )
    request.lift_deadline()
    services.home.refresh_soon(request.user)

    runs = await request.read(lambda reader: reader.runs_of(gates.values()))

    def words(gate: Gate, result: Gate | Refused) -> str:
        if isinstance(result, Refused):
            has_moved = result.gate and result.gate.pending and result.gate.rule != gate.rule
            moved = "It still waits, because another rule applies to it now. " if has_moved else ""
            return f"⚠️ {moved}{in_words(result, gate, request.policy)}"
        if result.pending:
            return "👥 Approved by you, and waiting for others."
        ended = ending(result, runs[gate.thread_id])
        why = ending_line(ended) if result.result.remark else ""
        return f"{verdict_line(result, ended)} {why}".strip()

    lines = [(gate, words(gate, results[gate.id])) for gate in gates.values()]
    await request.show(review_all.result(lines, review_all.left_for_later(typed)))


def _in_group(reader: Reader, thread_id: str, gate_ids: Iterable[str]) -> dict[str, Gate]:
    """Returns those of the gates that the run's lock covers."""
    group = reader.run(thread_id).group
    return {
        gate.id: gate
        for gate in map(reader.gate, gate_ids)
        if gate.thread_id == thread_id or (group and gate.origin.group == group)
    }
