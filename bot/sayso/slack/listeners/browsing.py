"""Looking without deciding: pages of the queue, a whole card, and text that a card shortened."""

from sayso.approvals.review import Place
from sayso.slack import details
from sayso.slack.listeners.request import Request
from sayso.store.message import card, failure_id


async def open_home(request: Request) -> None:
    event = request.body["event"]
    if event.get("tab") == "home":
        await request.services.home.publish(event["user"], Place())


async def turn(request: Request) -> None:
    await request.ack()
    home, place = request.services.home, Place(**request.value)
    if request.view:
        await home.publish(request.user, place)
    else:
        await request.answer(await home.queue(request.user, place), replace=True)


async def review(request: Request) -> None:
    """Its button is only ever in a list that was drawn for this person."""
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
