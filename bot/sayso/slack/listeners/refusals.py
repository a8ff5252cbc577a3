"""Audits a refused click, and explains it to the person who made it."""

import asyncio

import structlog

from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.domain.transitions import Refused
from sayso.service.decide import record_refusal
from sayso.slack.listeners.request import Request
from sayso.slack.render import blocks as b
from sayso.slack.render.endings import verdict_line
from sayso.slack.render.notices import REFUSALS

log = structlog.get_logger()


async def refuse(request: Request, about: Gate | Run, attempted: str, refusal: Refused) -> None:
    """Writes a refusal to the audit trail, and explains it to the person.

    Use `explain` instead for a refusal that `decide` returns, which is already audited.
    """
    database = request.services.database
    await asyncio.to_thread(record_refusal, database, about, request.user, attempted, refusal)
    await explain(request, about, refusal)


async def explain(request: Request, about: Gate | Run, refusal: Refused) -> None:
    """Logs a refusal, and tells the person in private why their click changed nothing."""
    gate_id = about.id if isinstance(about, Gate) else None
    log.info("refused", cause=refusal.reason, thread_id=about.thread_id, gate_id=gate_id)
    words = in_words(refusal, about, request.policy)
    await request.tell(words, again=refusal.reason == "unverified")


def in_words(refusal: Refused, about: Gate | Run, policy: Policy) -> str:
    if refusal.reason == "not_approver":
        audience = (refusal.gate or about).audience
        who = b.mentions(policy.approvers(audience, about.requested_by))
        return f"You are not allowed to decide this. Who can: {who}."
    if refusal.reason == "closed" and refusal.gate:
        return (
            f"This is already closed, so your click changed nothing.\n{verdict_line(refusal.gate)}"
        )
    return REFUSALS[refusal.reason]
