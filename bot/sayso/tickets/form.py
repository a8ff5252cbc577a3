"""Lets a person file a support ticket from Slack, in the form that `/triage new` opens."""

import asyncio
from dataclasses import dataclass

from sayso.slack.listeners.request import Request
from sayso.slack.render import blocks as b
from sayso.slack.render import command_answers, forms
from sayso.tickets.submit import Intake
from sayso.tickets.ticket import Ticket

# Each key is a field of `Ticket`, and each value is its label on the form.
_FIELDS = {
    "body": "What does the customer ask for?",
    "subject": "Subject",
    "customer_email": "Customer email",
    "order_id": "Order id",
}


@dataclass(frozen=True)
class TicketForm:
    """These are the form's two Slack listeners: one opens it, and one takes what was entered."""

    intake: Intake | None
    """Starts a run for a ticket. It is None if no graph can be given tickets."""

    async def open(self, request: Request) -> None:
        if not (self.intake and self.intake.takes_tickets):
            words = "No graph takes tickets here."
            await request.answer(command_answers.words(words))
            return
        await request.require_member()
        blocks = []
        for name, label in _FIELDS.items():
            is_body = name == "body"
            blocks.append(b.field(name, label, b.text_box(multiline=is_body), optional=not is_body))
        hint = "It is filed in your name, so someone else must approve what it needs."
        blocks.append(b.context(b.plain(hint)))
        await request.show(
            b.modal("New ticket", blocks, callback_id="ticket", submit=b.plain("Submit"))
        )

    async def submit(self, request: Request) -> None:
        await request.require_member()
        # The ticket's id is made from Slack's id for the open form, so a form that is submitted
        # twice is filed once.
        identity = {"id": f"slack-{request.view['id']}", "requested_by": request.user}
        ticket = Ticket.model_validate(forms.entries(request.view) | identity)
        assert self.intake is not None  # `open` shows no form without one
        await asyncio.to_thread(self.intake.submit, ticket)
        command = request.services.command
        words = (
            "You will get the outcome by direct message. "
            f"Until then, `{command} status {b.escape(ticket.id)}` shows where it stands."
        )
        await request.show(forms.notice("Ticket submitted", words))
