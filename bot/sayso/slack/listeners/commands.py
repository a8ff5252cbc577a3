"""Answers the slash command: `pending`, `status`, `stats` and `help`."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from sayso.domain.rules import Audience
from sayso.domain.values import clean
from sayso.errors import Conflict, NotFound
from sayso.service.review import Position
from sayso.slack.listeners.request import Listener, Request
from sayso.slack.render import command_answers, notices
from sayso.slack.render.blocks import Content, unescape
from sayso.store import audit_trail, statistics
from sayso.store.audit_trail import Entry
from sayso.store.queues import Viewer


async def dispatch(added: Mapping[str, Listener], request: Request) -> None:
    """Answers the command. `added` are the subcommands that other packages bring."""
    await request.ack()
    services = request.services
    word, rest = _first_word(unescape(clean(request.body.get("text", ""))))
    match word.lower():
        case name if name in added:
            await added[name](request)
            return
        case "pending":
            answer, _ = await services.home.queue(request.user, Position())
        case "status" if rest:
            answer = await _status(request, rest.strip().strip("`"))
        case "stats":
            await request.require_member()
            answer = command_answers.stats(await request.read(statistics.by_kind))
        case _:
            answer = command_answers.help_text(services.command, word)
    await request.answer(answer)


def _first_word(text: str) -> tuple[str, str]:
    """Returns the first word and the rest. Either may be empty."""
    parts = text.split(maxsplit=1)
    word = parts[0] if parts else ""
    rest = parts[1] if len(parts) > 1 else ""
    return word, rest


async def _status(request: Request, thread_id: str) -> Content:
    """Returns a run's timeline, with only the events of the gates that this person may see."""
    # A missing run and a hidden one get the same words, so that asking reveals nothing.
    unknown = command_answers.words("There is no run with that thread id that you may see.")
    services = request.services
    try:
        run = await request.read(lambda reader: reader.run_known_as(thread_id))
    except (NotFound, Conflict):
        return unknown
    gates = await request.read(lambda reader: reader.gates(run.thread_id))
    # A run with no gates may be seen by the approvers of the rule that matches the run itself.
    ungated = Audience(request.policy.match(run.case).name)
    audiences = {gate.audience for gate in gates} or {ungated}
    among, is_incomplete = await services.directory.audiences_with(
        request.policy, request.user, audiences
    )
    viewer = Viewer(request.user, among)
    visible: set[str | None] = {gate.id for gate in gates if viewer.sees(gate)}
    if len(visible) == len(gates) and (gates or among or run.requested_by == request.user):
        # Events of the run itself have None as their gate's id. An outcome may tell of any gate,
        # so these events are shown only to someone who may see all the gates.
        visible.add(None)
    if not visible:
        return command_answers.words(notices.REFUSALS["unverified"]) if is_incomplete else unknown
    entries = await asyncio.to_thread(
        list, audit_trail.entries(services.database, thread_ids=[run.thread_id])
    )
    shown = [
        entry
        for entry in entries
        if entry.gate_id in visible and entry.event not in ("running", "waiting")
    ]
    chat = run.conversation
    if chat and request.user != run.requested_by and await services.directory.is_private(chat):
        shown = [_without_private_words(entry) for entry in shown]
    return command_answers.timeline(run, shown)


def _without_private_words(entry: Entry) -> Entry:
    """Keeps only what reviewers and Sayso have said, since the rest may quote a private chat."""
    kept = ("before", "after", "by_allowance", "note", "cause")
    return replace(entry, detail={key: entry.detail[key] for key in kept if key in entry.detail})
