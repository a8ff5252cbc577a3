"""Checks who is opening a view that has the words of a private chat."""

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.transitions import Refused
from sayso.slack.listeners.request import Request


async def require_reader(request: Request, about: Gate | Run, posted_in: str) -> None:
    """Raises Refused unless this person asked, may decide, or is looking at the chat itself.

    `posted_in` is the channel of the card or the notice that the view belongs to.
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
