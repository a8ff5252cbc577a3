"""The routes for runs and gates."""

import asyncio
from collections.abc import Collection
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response

from sayso.api.bodies import Problem, documented, read_model
from sayso.api.models import GateOut, GatePage, NewRun, RunOut
from sayso.domain.gate import GateStatus
from sayso.domain.values import clean
from sayso.service import decide
from sayso.service.start import Submitted, submit_run
from sayso.store import queues
from sayso.store.database import Database


async def submitted_response(
    database: Database, submitted: Submitted, response: Response
) -> RunOut:
    if submitted.started and submitted.run.turn == 1:
        return RunOut.of(submitted.run, [])
    response.status_code = 202 if submitted.started else 200
    return await asyncio.to_thread(_read_run, database, submitted.run.thread_id)


def _read_run(database: Database, thread_id: str) -> RunOut:
    with database.read() as reader:
        run = reader.run(clean(thread_id))
        return RunOut.of(run, reader.gates(run.thread_id))


def routes(database: Database, graphs: Collection[str]) -> APIRouter:
    router = APIRouter()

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
        submitted = await asyncio.to_thread(submit_run, database, new.graph, new.input, **more)
        return await submitted_response(database, submitted, response)

    @router.post("/runs/{thread_id:path}/cancel")
    def cancel_run(thread_id: str) -> RunOut:
        """Withdraws the run's pending gates and closes their cards."""
        decide.cancel(database, clean(thread_id))
        return get_run(thread_id)

    @router.get("/runs/{thread_id:path}")
    def get_run(thread_id: str) -> RunOut:
        return _read_run(database, thread_id)

    @router.get("/gates")
    def get_gates(
        status: GateStatus | None = None,
        cursor: Annotated[int, Query(ge=0, lt=2**63)] = 0,
        limit: Annotated[int, Query(ge=1, le=500)] = 100,
    ) -> GatePage:
        """Lists gates, oldest first."""
        with database.read() as reader:
            found = queues.gates_page(reader, status, cursor, limit + 1)
        more = str(found[limit - 1].number) if len(found) > limit else None
        return GatePage(gates=list(map(GateOut.of, found[:limit])), next=more)

    return router
