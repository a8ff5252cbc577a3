"""Serves `/v1/runs` and `/v1/gates`, through which programs start, watch and cancel runs.

The routes' docstrings are published in the OpenAPI schema. An id from a URL goes through `clean`,
which replaces the characters that the database cannot store.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response

from sayso.api.bodies import Problem, documented, read_model
from sayso.api.models import GatePage, NewRun, StateOut
from sayso.api.waiting import Wait, Waiters
from sayso.domain.gate import Gate, GateStatus
from sayso.domain.masking import mask
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import clean, to_json
from sayso.domain.views import RunOut
from sayso.errors import NotFound
from sayso.service import decide
from sayso.service.start import Submitted, submit_run
from sayso.store import queues
from sayso.store.database import Database


async def submitted_response(
    database: Database, submitted: Submitted, response: Response
) -> RunOut:
    """Returns the run that was submitted. The status is 200 for a repeat, and otherwise 202."""
    if submitted.started and submitted.run.turn == 1:
        return RunOut.of(submitted.run, [])  # a new run has no gates to read
    response.status_code = 202 if submitted.started else 200
    run, gates = await asyncio.to_thread(_read_run, database, submitted.run.public_id)
    return RunOut.of(run, gates)


def _read_run(database: Database, name: str) -> tuple[Run, list[Gate]]:
    with database.read() as reader:
        run = reader.run_known_as(clean(name))
        return run, reader.gates(run.thread_id)


def _read_start(database: Database, name: str) -> tuple[Run, Start]:
    """Returns the run with this id, and the input and config that its current turn began with."""
    with database.read() as reader:
        run = reader.run_known_as(name)
        return run, reader.start(run.thread_id)


def routes(
    database: Database,
    graphs: Mapping[str, RunnerKind],
    waiters: Waiters,
    read_state: Callable[[Run, Start], Awaitable[object]],
) -> APIRouter:
    """Returns the routes.

    `graphs` has the kind of runner of each graph that can be started, by name. `waiters` holds a
    request open for `?wait=`. `read_state` fetches a graph's state from wherever the graph runs.
    """
    router = APIRouter()

    @router.post("/runs", status_code=202, openapi_extra=documented(NewRun))
    async def post_run(
        request: Request,
        response: Response,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> RunOut:
        """Starts a graph, or the next turn of a thread that is done. A repeat gets 200."""
        body = await read_model(request, NewRun)
        if body.graph not in graphs:
            raise Problem(422, ("graph", f"No such graph. Loaded: {', '.join(graphs)}."))
        options = body.model_dump(exclude={"graph", "input"})
        submitted = await asyncio.to_thread(
            submit_run,
            database,
            body.graph,
            body.input,
            runner=graphs[body.graph],
            idempotency_key=idempotency_key,
            **options,
        )
        return await submitted_response(database, submitted, response)

    @router.post("/runs/{thread_id:path}/cancel")
    def cancel_run(thread_id: str) -> RunOut:
        """Withdraws the run's pending gates and closes their cards."""
        decide.cancel(database, clean(thread_id))
        run, gates = _read_run(database, thread_id)
        return RunOut.of(run, gates)

    @router.get("/runs/{thread_id:path}/state")
    async def get_state(thread_id: str) -> StateOut | RunOut:
        """Returns the graph's state as JSON, with its secrets masked."""
        with suppress(NotFound):  # a thread id may itself end in /state
            return await get_run(f"{thread_id}/state")
        run, start = await asyncio.to_thread(_read_start, database, clean(thread_id))
        values = await read_state(run, start)
        return StateOut(values=mask(to_json(values)))

    @router.get("/runs/{thread_id:path}")
    async def get_run(thread_id: str, wait: Wait = 0) -> RunOut:
        """Returns the run. With `wait`, it first waits that long for it to pause or end."""
        run, gates = await waiters.read(
            partial(_read_run, database, thread_id),
            run_of=lambda run_and_gates: run_and_gates[0],
            seconds=wait,
            while_in=["queued", "running"],
        )
        return RunOut.of(run, gates)

    @router.get("/gates")
    def get_gates(
        status: GateStatus | None = None,
        cursor: Annotated[int, Query(ge=0, lt=2**63)] = 0,
        limit: Annotated[int, Query(ge=1, le=500)] = 100,
    ) -> GatePage:
        """Lists gates, oldest first."""
        with database.read() as reader:
            # One gate more than the limit shows whether there is a next page.
            gates = queues.gates_page(reader, status, cursor, limit + 1)
            page = gates[:limit]
            views = queues.gate_views(reader, page)
        next_cursor = str(page[-1].number) if len(gates) > limit else None
        return GatePage(gates=views, next=next_cursor)

    return router
