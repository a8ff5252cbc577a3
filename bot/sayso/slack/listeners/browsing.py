"""The listeners that only show things: the queue, a whole card, and text that was shortened."""

import asyncio

from sayso.domain.bodies import Failure
from sayso.domain.message import card, failure_id
from sayso.domain.values import JsonObject
from sayso.errors import NotFound
from sayso.service.review import Position
from sayso.slack.listeners.readers import require_reader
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
    """Shows another page of a person's queue, in App Home or in their private message."""
    await request.ack()
    home = request.services.home
    position = Position(**request.value)
    if request.view:
        await home.publish(request.user, position)
    else:
        content, _ = await home.queue(request.user, position)
        await request.answer(content, replace=True)


async def review(request: Request) -> None:
    """Handles Review in a person's queue, by opening the card or the failure's notice in a modal.

    The person is not checked, since the button is only in a list that was made for them.
    """
    about = request.value
    message_id = await request.read(lambda reader: _message_to_review(reader, about))
    await request.show_message(message_id)
    # A private message can be replaced only through the URL of a click on it. So this click's URL
    # is saved, to redraw the list after the person's verdict.
    url = None if request.view else request.body.get("response_url")
    position = Position(**about.get("at", {}))
    await request.services.home.note_open(request.user, position, url)


def _message_to_review(reader: Reader, about: JsonObject) -> str:
    if "gate" in about:
        return card(reader.gate(about["gate"])).id
    return failure_id(reader.run(about["thread"]))


async def show_all(request: Request) -> None:
    """Handles Show all, by opening the uncut gate or message in a modal."""
    if "gate" in request.value:
        view = await _whole_gate(request)
    else:
        view = await _whole_message(request)
    # Previous and Next come here too, and replace the view that they are in.
    await request.show(view, on_top=request.action["action_id"] == "show_all")


async def _whole_gate(request: Request) -> Block:
    gate = await request.read(lambda reader: reader.gate(request.value["gate"]))
    await require_reader(request, gate, gate.channel)
    return await request.read(
        lambda reader: pages.whole_gate(gate, reader.run(gate.thread_id), request.value["page"])
    )


async def _whole_message(request: Request) -> Block:
    message_id = request.value["message"]
    rows = await request.read(lambda reader: reader.message_about(message_id))
    if not rows:
        raise NotFound(message_id)
    message, run, gate = rows
    # A failure is for those who may retry its run, whose rule may not be that of its last gate.
    about = run if isinstance(message.body, Failure) else gate or run
    if about:
        await require_reader(request, about, message.channel)
    text = notices.quoted_text(message, run, gate)
    return await asyncio.to_thread(pages.whole_text, message_id, text, request.value["page"])
