"""Review all: deciding a run's open gates together."""

import asyncio

from sayso.domain.gate import Gate
from sayso.domain.transitions import Refused
from sayso.domain.values import clean
from sayso.service.decide import decide
from sayso.slack.listeners.refusals import in_words
from sayso.slack.listeners.request import Request
from sayso.slack.render import forms, review_all
from sayso.slack.render.endings import verdict_line


async def open_view(request: Request) -> None:
    """Shows only what this person may approve, since other gates may be in private channels."""
    thread_id, policy, user = request.value["thread"], request.services.policy, request.user
    pending = [gate for gate in await _gates(request) if gate.pending]
    among = await request.audiences_among({gate.audience for gate in pending})

    def is_theirs(gate: Gate) -> bool:
        own = user == gate.requested_by
        may = policy.trusts_requester(gate.audience) if own else gate.audience in among
        return may and user not in gate.approvals

    theirs = list(filter(is_theirs, pending))
    others = len(pending) - len(theirs)
    await request.show(await asyncio.to_thread(review_all.view, thread_id, theirs, policy, others))


async def submit(request: Request) -> None:
    services, typed = request.services, forms.entries(request.view)
    note = clean(typed.get(review_all.NOTE, "")).strip() or None
    gates = {gate.id: gate for gate in await _gates(request)}
    clicks = review_all.clicks(typed, request.user, note)
    clicks = {gate_id: click for gate_id, click in clicks.items() if gate_id in gates}
    among = await request.audiences_among({gates[gate_id].audience for gate_id in clicks})
    results = await asyncio.to_thread(
        decide, services.database, services.policy, request.value["thread"], clicks, among
    )
    request.lift_deadline()
    services.home.refresh_soon(request.user)

    def words(gate: Gate, result: Gate | Refused) -> str:
        if isinstance(result, Refused):
            return f"⚠️ {in_words(result, gate, services.policy)}"
        return (
            "👥 Approved by you, and waiting for others."
            if result.pending
            else verdict_line(result)
        )

    await request.show(
        review_all.result([(gates[each], words(gates[each], results[each])) for each in clicks])
    )


async def _gates(request: Request) -> list[Gate]:
    return await request.read(lambda reader: reader.gates(request.value["thread"]))
