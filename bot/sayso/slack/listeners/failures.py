"""Retry and Give up."""

import asyncio

from sayso.domain.message import failure_id
from sayso.domain.transitions import Refused
from sayso.service import decide
from sayso.slack.listeners.refusals import refuse
from sayso.slack.listeners.request import Request


async def retry_or_give_up(request: Request) -> None:
    thread_id, failure = request.value["thread"], request.value["failure"]
    attempted = request.action["action_id"]
    run = await request.read(lambda reader: reader.run(thread_id))
    is_trusted = attempted == "give_up" or request.policy.trusts_requester(run.audience)
    use_case = decide.retry if attempted == "retry" else decide.give_up
    try:
        if not await request.audiences_among([run.audience]) and not (
            is_trusted and request.user == run.requested_by
        ):
            raise Refused("not_approver")
        await asyncio.to_thread(
            use_case, request.services.database, thread_id, failure, request.user
        )
    except Refused as refusal:
        return await refuse(request, run, attempted, refusal)
    request.lift_deadline()
    request.services.home.refresh_soon(request.user)
    if request.in_modal:
        await request.show_message(failure_id(run))
