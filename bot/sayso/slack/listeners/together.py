"""The listeners of Review all, which decides a run's open gates together."""

import asyncio
from collections.abc import Iterable

from sayso.domain.ending import ending
from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Refused, why_no_yes
from sayso.service.decide import decide
from sayso.slack.listeners.membership import look_up
from sayso.slack.listeners.refusals import in_words
from sayso.slack.listeners.request import Request
from sayso.slack.render import forms, review_all
from sayso.slack.render.endings import ending_line, verdict_line
from sayso.store.rows import Reader


async def open_view(request: Request) -> None:
    """Shows only what this person may approve, since other gates may be in private channels."""
    thread_id = request.value["thread"]
    policy = request.policy
    user = request.user
    pending = await request.read(
        lambda reader: reader.gates_of_group(reader.run(thread_id), "pending")
    )
    among = await request.audiences_among({gate.audience for gate in pending})
    theirs = [
        gate
        for gate in pending
        if not why_no_yes(gate, user, among, policy) and user not in gate.approvers
    ]
    not_theirs = len(pending) - len(theirs)
    view = await asyncio.to_thread(review_all.view, thread_id, theirs, policy, not_theirs)
    await request.show(view)


async def submit(request: Request) -> None:
    """Records the form's verdicts in one transaction, and shows what became of each gate."""
    services = request.services
    typed = forms.entries(request.view)
    thread_id = request.value["thread"]
    clicks = review_all.clicks(typed, request.user, forms.note_in(typed))
    gates = await request.read(lambda reader: _in_group(reader, thread_id, clicks))
    clicks = {gate_id: clicks[gate_id] for gate_id in gates}
    membership = await look_up(request, list(gates.values()), clicks)
    results = await asyncio.to_thread(
        decide, services.database, request.policy, thread_id, clicks, membership
    )
    request.lift_deadline()
    services.home.refresh_soon(request.user)

    runs = await request.read(lambda reader: reader.runs_of(gates.values()))
    lines = []
    for gate in gates.values():
        words = _what_happened(gate, results[gate.id], runs[gate.thread_id], request.policy)
        lines.append((gate, words))
    await request.show(review_all.result(lines, review_all.left_for_later(typed)))


def _what_happened(before: Gate, result: Gate | Refused, run: Run, policy: Policy) -> str:
    """Returns markup for one gate's result: refused, waiting for others, or decided."""
    if isinstance(result, Refused):
        has_moved = result.gate and result.gate.pending and result.gate.rule != before.rule
        moved = "It still waits, because another rule applies to it now. " if has_moved else ""
        return f"⚠️ {moved}{in_words(result, before, policy)}"
    if result.pending:
        return "👥 Approved by you, and waiting for others."
    ended = ending(result, run)
    why = ending_line(ended) if result.result.remark else ""
    return f"{verdict_line(result, ended)} {why}".strip()


def _in_group(reader: Reader, thread_id: str, gate_ids: Iterable[str]) -> dict[str, Gate]:
    """Returns those of the gates that belong to this run, or to another in its group.

    A group is the approvals that a caller has sent over HTTP as one run. They share one lock, so
    they can be decided together.
    """
    group = reader.run(thread_id).group
    gates = [reader.gate(gate_id) for gate_id in gate_ids]
    return {
        gate.id: gate
        for gate in gates
        if gate.thread_id == thread_id or (group and gate.origin.group == group)
    }
