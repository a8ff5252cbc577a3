"""The listener for Resume, which lets a paused rule approve gates by itself again.

A spot check sends a person one of the gates that a rule would have approved. If that person edits
it or says no, the rule is paused.
"""

import asyncio

from sayso.domain.rules import Audience
from sayso.service import rule_pauses
from sayso.slack.listeners.request import Request
from sayso.slack.render import blocks as b

_ALREADY_OVER = "That pause is over, or its rule is gone, so nothing happened."


async def resume(request: Request) -> None:
    """Resumes the rule if the person is one of its approvers, and otherwise tells them why not."""
    policy = request.policy
    notice_id = request.value["message"]
    rule = await request.read(lambda reader: rule_pauses.rule_paused_by(reader, policy, notice_id))
    if rule is None:
        await request.tell(_ALREADY_OVER)
        return
    audience = Audience(rule.name)
    if not await request.audiences_among([audience]):
        who = b.mentions(policy.approvers(audience)) or "`sayso rules resume`"
        await request.tell(f"You are not allowed to resume this rule. Who can: {who}")
        return
    was_paused = await asyncio.to_thread(
        rule_pauses.resume, request.services.database, policy, rule.name, request.user, notice_id
    )
    if not was_paused:
        await request.tell(_ALREADY_OVER)
