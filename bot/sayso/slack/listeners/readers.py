"""Checks that a person may open a modal which could show the words of a private chat.

A run can start from a private conversation with the agent, while its card goes to a channel that
others read. The card leaves those words out, but Show all and the forms have them.
"""

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.transitions import Refused
from sayso.slack.listeners.request import Request


async def require_reader(request: Request, about: Gate | Run, posted_in: str) -> None:
    """Raises Refused if `about` comes from a private chat that this person may not read.

    They may read it if they are its requester or an approver, or have clicked in the chat itself.
    `posted_in` is the channel of the card or notice. It stands in for the place of a click in a
    modal, for which Slack gives no channel.
    """
    chat = about.origin.conversation if isinstance(about, Gate) else about.conversation
    if not chat:
        return
    if request.in_modal:
        is_in_chat = posted_in == chat
    else:
        clicked_in = request.body.get("channel") or {}
        is_in_chat = clicked_in.get("id") == chat
    if is_in_chat or not await request.services.directory.is_private(chat):
        return
    among = await request.audiences_among([about.audience])
    if not among and request.user != about.requested_by:
        raise Refused("private")
