"""The slash command."""

import asyncio

from sayso.approvals import submit
from sayso.approvals.review import Place
from sayso.errors import NotFound
from sayso.gates.rules import Audience
from sayso.gates.transitions import Refused
from sayso.gates.values import clean
from sayso.intake.ticket import Ticket
from sayso.slack import blocks as b
from sayso.slack import forms, reports
from sayso.slack.blocks import Content
from sayso.slack.listeners.refusals import WORDS
from sayso.slack.listeners.request import Request
from sayso.store import figures, trail
from sayso.store.queues import Viewer


async def dispatch(request: Request) -> None:
    await request.ack()
    services = request.services
    word, thread_id, *_ = [*clean(request.body.get("text", "")).split(maxsplit=1), "", ""]
    match word.lower():
        case "new" if services.ticket_graph:
            return await request.show(forms.ticket_form())
        case "new":
            answer = reports.words("No graph takes tickets here: none is named `triage`.")
        case "pending":
            answer = await services.home.queue(request.user, Place())
        case "status" if thread_id:
            answer = await _status(request, _as_typed(thread_id))
        case "stats":
            answer = await _stats(request)
        case _:
            answer = reports.help_text(services.command)
    await request.answer(answer)


async def submit_ticket(request: Request) -> None:
    try:
        await request.among([])
    except Refused as refusal:
        return await request.tell(WORDS[refusal.reason], again=refusal.reason == "unverified")
    # Named after the form, so that submitting it twice files it once.
    identity = {"id": f"slack-{request.view['id']}", "requested_by": request.user}
    ticket = Ticket.model_validate(forms.entries(request.view) | identity)
    services = request.services
    assert services.ticket_graph is not None
    await asyncio.to_thread(submit.submit_ticket, services.database, services.ticket_graph, ticket)
    words = (
        "You will get the outcome by direct message. "
        f"Until then, `{services.command} status {b.escape(ticket.id)}` shows where it stands."
    )
    await request.show(forms.notice("Ticket submitted", words))


async def _stats(request: Request) -> Content:
    try:
        await request.among([])
    except Refused as refusal:
        return reports.words(WORDS[refusal.reason])
    return reports.stats(await request.read(figures.figures))


async def _status(request: Request, thread_id: str) -> Content:
    # The same words whether it is missing or hidden, so that asking reveals nothing.
    unknown = reports.words("There is no run with that thread id that you may see.")
    services = request.services
    try:
        run, gates = await request.read(lambda rows: (rows.run(thread_id), rows.gates(thread_id)))
    except NotFound:
        return unknown
    ungated = Audience(services.policy.match(run.graph, None, {}).name)
    audiences = {gate.audience for gate in gates} or {ungated}
    among, doubt = await services.directory.sort_out(request.user, audiences)
    visible: set[str | None] = {gate.id for gate in gates if Viewer(request.user, among).sees(gate)}
    if len(visible) == len(gates) and (gates or among or run.requested_by == request.user):
        visible.add(None)  # the run's own events, whose outcomes may tell of any of its gates
    if not visible:
        return reports.words(WORDS["unverified"]) if doubt else unknown
    entries = await asyncio.to_thread(list, trail.entries(services.database, thread_id=thread_id))
    shown = [e for e in entries if e.gate_id in visible and e.event not in ("running", "waiting")]
    return reports.timeline(run, shown)


def _as_typed(text: str) -> str:
    """Slack escapes three characters, and an id copied from a message may bring its backticks."""
    return text.strip().strip("`").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
