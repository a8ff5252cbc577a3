"""The web app that the routes go into, where every error becomes JSON with a field and a cause."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from sayso.api.bodies import Problem, invalid, read_bytes
from sayso.errors import Conflict, Invalid, NotFound, ServerDown, Unavailable

_AS_PROBLEM: dict[type[Exception], Callable[[Any], Problem]] = {
    Problem: lambda error: error,
    RequestValidationError: lambda error: invalid(error.errors()),
    HTTPException: lambda error: Problem(error.status_code, ("path", error.detail)),
    Invalid: lambda error: Problem(422, (error.field, str(error))),
    ServerDown: lambda error: Problem(503, ("graph", str(error))),
    Unavailable: lambda _: Problem(503, ("database", "It cannot be reached. Please try again.")),
}

_OUR_PATHS = (
    "/v1/",
    "/slack/",
    "/hooks/",
    "/healthz",
    "/readyz",
    "/metrics",
    "/docs",
    "/openapi.json",
)

SlackHandler = Callable[[str, dict[str, str]], Awaitable[Any]]


def web_app(*routers: APIRouter) -> FastAPI:
    app = FastAPI(title="Sayso", version=version("sayso"), redoc_url=None)

    async def explain(request: Request, error: Exception) -> Response:
        if isinstance(error, NotFound | Conflict):
            field = "id" if request.url.path.startswith("/v1/approvals") else "thread_id"
            error = Problem(404 if isinstance(error, NotFound) else 409, (field, str(error)))
        convert = next(each for kind, each in _AS_PROBLEM.items() if isinstance(error, kind))
        return convert(error).response()

    for kind in (*_AS_PROBLEM, NotFound, Conflict):
        app.add_exception_handler(kind, explain)
    for router in routers:
        app.include_router(router)
    return app


def v1(check_token: Callable[..., Any], *routers: APIRouter) -> APIRouter:
    guarded = APIRouter(prefix="/v1", dependencies=[Depends(check_token)])
    for router in routers:
        guarded.include_router(router)
    return guarded


def hooks(routes: APIRouter) -> APIRouter:
    router = APIRouter(prefix="/hooks", include_in_schema=False)
    router.include_router(routes)
    return router


def slack_events(dispatch: SlackHandler) -> APIRouter:
    """Returns the route for Slack's requests. `dispatch` checks their signature."""
    router = APIRouter()

    @router.post("/slack/events", include_in_schema=False)
    async def events(request: Request) -> Response:
        body = (await read_bytes(request)).decode(errors="replace")
        if not re.fullmatch("[0-9]{0,12}", request.headers.get("x-slack-request-timestamp", "")):
            raise Problem(400, ("x-slack-request-timestamp", "This is not a time in seconds."))
        try:
            answer = await dispatch(body, dict(request.headers))
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
            # Bolt parses a request before it checks the signature.
            raise Problem(400, ("body", "This is not a request from Slack.")) from error
        return Response(answer.body, answer.status, answer.first_headers_without_set_cookie())

    return router


class LifecycleMiddleware:
    """Holds requests while the bot starts, and turns them away while it stops."""

    def __init__(self, app: FastAPI, beside: ASGIApp | None) -> None:
        self._app, self._beside = app, beside
        self.started = asyncio.Event()
        self.stopping = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._beside and not scope["path"].startswith(_OUR_PATHS):
            return await self._beside(scope, receive, send)
        await self.started.wait()
        stopping = Problem(503, ("server", "It is stopping. Please try again.")).response()
        await (stopping if self.stopping else self._app)(scope, receive, send)
