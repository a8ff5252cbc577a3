"""Tickets and runs, for programs."""

import asyncio
import hmac
from collections.abc import Collection
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from sayso.api.bodies import Problem, documented, read_model
from sayso.api.models import GateOut, GatePage, NewRun, RunOut
from sayso.approvals import decide
from sayso.approvals.submit import Submitted, submit_run, submit_ticket
from sayso.gates.gate import GateStatus
from sayso.gates.values import clean
from sayso.intake.ticket import Ticket
from sayso.store import queues
from sayso.store.database import Database

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def routes(
    database: Database, token: str | None, graphs: Collection[str], ticket_graph: str | None
) -> APIRouter:
    async def authorise(given: Bearer) -> None:
        if not token:
            raise Problem(401, ("Authorization", "/v1 is closed until SAYSO_API_TOKEN is set."))
        if not given or not hmac.compare_digest(given.credentials.encode(), token.encode()):
            raise Problem(401, ("Authorization", "Send SAYSO_API_TOKEN as a Bearer token."))

    router = APIRouter(prefix="/v1", dependencies=[Depends(authorise)])

    async def answer(submitted: Submitted, response: Response) -> RunOut:
        if submitted.started and submitted.run.turn == 1:
            return RunOut.of(submitted.run, [])
        response.status_code = 202 if submitted.started else 200
        return await asyncio.to_thread(get_run, submitted.run.thread_id)

    @router.post("/tickets", status_code=202, openapi_extra=documented(Ticket))
    async def post_ticket(request: Request, response: Response) -> RunOut:
        """Starts the triage graph on the ticket. An id seen before gets 200 and starts nothing."""
        ticket = await read_model(request, Ticket)
        if not ticket_graph:
            raise Problem(422, ("graph", "Several graphs are loaded, and none is named triage."))
        return await answer(
            await asyncio.to_thread(submit_ticket, database, ticket_graph, ticket), response
        )

    @router.post("/runs", status_code=202, openapi_extra=documented(NewRun))
    async def post_run(
        request: Request,
        response: Response,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> RunOut:
        """Starts a graph, or the next turn of a thread that is done. A repeat gets 200."""
        new = await read_model(request, NewRun)
        if new.graph not in graphs:
            raise Problem(422, ("graph", f"No such graph. Loaded: {', '.join(graphs)}."))
        more = {**new.model_dump(exclude={"graph", "input"}), "idempotency_key": idempotency_key}
        return await answer(
            await asyncio.to_thread(submit_run, database, new.graph, new.input, **more), response
        )

    @router.post("/runs/{thread_id:path}/cancel")
    def cancel_run(thread_id: str) -> RunOut:
        """Withdraws the run's pending gates and closes their cards."""
        decide.cancel(database, clean(thread_id))
        return get_run(thread_id)

    @router.get("/runs/{thread_id:path}")
    def get_run(thread_id: str) -> RunOut:
        with database.read() as reader:
            run = reader.run(clean(thread_id))
            return RunOut.of(run, reader.gates(run.thread_id))

    @router.get("/gates")
    def get_gates(
        status: GateStatus | None = None,
        cursor: Annotated[int, Query(ge=0, lt=2**63)] = 0,
        limit: Annotated[int, Query(ge=1, le=500)] = 100,
    ) -> GatePage:
        """Oldest first."""
        with database.read() as reader:
            found = queues.gates_page(reader, status, cursor, limit + 1)
        more = str(found[limit - 1].number) if len(found) > limit else None
        return GatePage(gates=list(map(GateOut.of, found[:limit])), next=more)

    return router
