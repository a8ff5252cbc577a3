"""Looking without deciding: pages of the queue, a whole card, and text that a card shortened."""

import asyncio

from sayso.domain.bodies import Failure
from sayso.domain.message import card, failure_id
from sayso.errors import NotFound
from sayso.service.review import Position
from sayso.slack.listeners.readers import require_reader
from sayso.slack.listeners.request import Request
from sayso.slack.render import notices, pages
from sayso.slack.render.blocks import Block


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
    is_gate = "gate" in request.value
    view = await (_whole_gate(request) if is_gate else _whole_message(request))
    await request.show(view, on_top=request.action["action_id"] == "show_all")


async def _whole_gate(request: Request) -> Block:
    gate = await request.read(lambda reader: reader.gate(request.value["gate"]))
    await require_reader(request, gate, gate.channel)
    return await request.read(
        lambda reader: pages.whole_gate(gate, reader.run(gate.thread_id), request.value["page"])
    )


async def _whole_message(request: Request) -> Block:
    message_id = request.value["message"]
    found = await request.read(lambda reader: reader.message_about(message_id))
    if not found:
        raise NotFound(message_id)
    message, run, gate = found
    # A failure is for those who may retry its run, whose rule may not be that of its last gate.
    about = run if isinstance(message.body, Failure) else gate or run
    if about:
        await require_reader(request, about, message.channel)
    text = notices.quoted_text(message, run, gate)
    return await asyncio.to_thread(pages.whole_text, message_id, text, request.value["page"])
