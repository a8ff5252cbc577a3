"""Serves `POST /v1/tickets`, through which a help desk or a script sends a support ticket.

The first request with an id starts a run. Other text under the same id is a follow-up: a later
message from the customer, which is added to that run.
"""

import asyncio

from fastapi import APIRouter, Request, Response

from sayso.api.bodies import Problem, documented, read_model
from sayso.api.runs import submitted_response
from sayso.domain.views import RunOut
from sayso.store.database import Database
from sayso.tickets.submit import Intake
from sayso.tickets.ticket import Ticket


def routes(database: Database, intake: Intake | None) -> APIRouter:
    """Returns the route. `intake` starts the runs, and is None if no graph is chosen for them."""
    router = APIRouter()

    @router.post("/tickets", status_code=202, openapi_extra=documented(Ticket))
    async def post_ticket(request: Request, response: Response) -> RunOut:
        """Starts the ticket's run. An id seen before gets 200, and its new text is a follow-up."""
        ticket = await read_model(request, Ticket)
        if not intake:
            raise Problem(422, ("graph", "Several graphs are loaded, and none is named triage."))
        submitted = await asyncio.to_thread(intake.submit, ticket)
        return await submitted_response(database, submitted, response)

    return router
