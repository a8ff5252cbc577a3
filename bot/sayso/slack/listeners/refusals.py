"""A refused click is audited, and explained to the person who made it."""

import asyncio

import structlog

from sayso.approvals.decide import record_refusal
from sayso.gates.gate import Gate
from sayso.gates.run import Run
from sayso.gates.transitions import Refused
from sayso.slack import blocks as b
from sayso.slack.cards import verdict_line
from sayso.slack.listeners.request import Request

WORDS = {
    "not_member": "You are not allowed to do this: only full members of this workspace can.",
    "unverified": "Slack could not confirm who you are, so nothing was recorded. Please try again.",
    "own_request": "You requested this, so someone else must approve it. Reject withdraws it.",
    "repeated": "You have already approved this. It needs someone else's approval too.",
    "stale": "This was edited since you opened it, so nothing was recorded. Look at it again.",
    "closed": "That failure has already been dealt with, so nothing happened.",
}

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
        words = WORDS[refusal.reason]
    await request.tell(words, again=refusal.reason == "unverified")
