"""The buttons Retry and Give up, on the notice of a failed run."""

import asyncio

from sayso.domain.message import failure_id
from sayso.domain.transitions import Refused
from sayso.service import decide
from sayso.slack.listeners.refusals import refuse
from sayso.slack.listeners.request import Request


async def retry_or_give_up(request: Request) -> None:
    """Retries or cancels a failed run, if the person may, and otherwise tells them why not."""
    thread_id = request.value["thread"]
    # Failures are numbered, so that an old notice's button cannot act on a later failure.
    failure = request.value["failure"]
    attempted = request.action["action_id"]
    run = await request.read(lambda reader: reader.run(thread_id))
    # Whoever asked may always give up, but may retry only if they may also approve.
    requester_may = attempted == "give_up" or request.policy.trusts_requester(run.audience)
    is_allowed_as_requester = requester_may and request.user == run.requested_by
    use_case = decide.retry if attempted == "retry" else decide.give_up
    try:
        among = await request.audiences_among([run.audience])
        if not among and not is_allowed_as_requester:
            raise Refused("not_approver")
        await asyncio.to_thread(
            use_case, request.services.database, thread_id, failure, request.user
        )
    except Refused as refusal:
        await refuse(request, run, attempted, refusal)
        return
    request.lift_deadline()
    request.services.home.refresh_soon(request.user)
    if request.in_modal:
        await request.show_message(failure_id(run))
