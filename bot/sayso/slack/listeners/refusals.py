"""A refused click is audited, and explained to the person who made it."""

import asyncio

import structlog

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.transitions import Refused
from sayso.service.decide import record_refusal
from sayso.slack.listeners.request import Request
from sayso.slack.render import blocks as b
from sayso.slack.render.endings import verdict_line
from sayso.slack.render.notices import REFUSALS

log = structlog.get_logger()


async def refuse(request: Request, about: Gate | Run, attempted: str, refusal: Refused) -> None:
    services = request.services
    await asyncio.to_thread(
        record_refusal, services.database, about, request.user, attempted, refusal
    )
    gate_id = about.id if isinstance(about, Gate) else None
    log.info("refused", cause=refusal.reason, thread_id=about.thread_id, gate_id=gate_id)
    if refusal.reason == "not_approver":
        who = b.mentions(services.policy.approvers((refusal.gate or about).audience))
        words = f"You are not allowed to decide this. Who can: {who}."
    elif refusal.reason == "closed" and refusal.gate:
        words = (
            f"This is already closed, so your click changed nothing.\n{verdict_line(refusal.gate)}"
        )
    else:
        words = REFUSALS[refusal.reason]
    await request.tell(words, again=refusal.reason == "unverified")
