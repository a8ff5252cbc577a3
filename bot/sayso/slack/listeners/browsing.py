"""Looking without deciding: pages of the queue, a whole card, and text that a card shortened."""

from sayso.domain.message import card, failure_id
from sayso.errors import NotFound
from sayso.service.review import Position
from sayso.slack.listeners.request import Request
from sayso.slack.render import notices, pages
from sayso.slack.render.blocks import Block
from sayso.store.rows import Reader


async def open_home(request: Request) -> None:
    event = request.body["event"]
    await request.ack()
    if event.get("tab") == "home":
        await request.services.home.publish(event["user"], Position())


async def turn_page(request: Request) -> None:
    await request.ack()
    home, place = request.services.home, Position(**request.value)
    if request.view:
        await home.publish(request.user, place)
    else:
        await request.answer((await home.queue(request.user, place))[0], replace=True)


async def review(request: Request) -> None:
    """Shows a card. Nobody is checked, since this button is only in a list made for this person."""
    about = request.value
    await request.show_message(
        await request.read(
            lambda reader: (
                card(reader.gate(about["gate"])).id
                if "gate" in about
                else failure_id(reader.run(about["thread"]))
            )
        )
    )
    # Only a click's own URL can replace a private message, so this one is kept for the verdict.
    url = None if request.view else request.body.get("response_url")
    await request.services.home.note_open(request.user, Position(**about.get("at", {})), url)


async def show_all(request: Request) -> None:
    about = request.value

    def view(reader: Reader) -> Block:
        if "gate" in about:
            gate = reader.gate(about["gate"])
            return pages.whole_gate(gate, reader.run(gate.thread_id), about["page"])
        if not (found := reader.message_about(about["message"])):
            raise NotFound(about["message"])
        return pages.whole_text(about["message"], notices.quoted_text(*found), about["page"])

    await request.show(await request.read(view), on_top=request.action["action_id"] == "show_all")
