"""Looking without deciding: pages of the queue, a whole card, and text that a card shortened."""

from sayso.domain.message import card, failure_id
from sayso.service.review import Position
from sayso.slack.listeners.request import Request
from sayso.slack.render import details


async def open_home(request: Request) -> None:
    event = request.body["event"]
    if event.get("tab") == "home":
        await request.services.home.publish(event["user"], Position())


async def turn(request: Request) -> None:
    await request.ack()
    home, place = request.services.home, Position(**request.value)
    if request.view:
        await home.publish(request.user, place)
    else:
        await request.answer(await home.queue(request.user, place), replace=True)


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


async def show_all(request: Request) -> None:
    gate = await request.read(lambda reader: reader.gate(request.value["gate"]))
    on_top = request.action["action_id"] == "show_all"
    await request.show(details.in_full(gate, request.value["page"]), on_top=on_top)
