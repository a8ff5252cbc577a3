"""Builds the FastAPI app from its routes, and holds back requests while the bot starts.

Each expected error becomes a `Problem`: a JSON response that names the field at fault and the
cause.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from slack_bolt.response import BoltResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from sayso.api.bodies import Problem, invalid, read_bytes
from sayso.errors import Conflict, Invalid, NotFound, ServerDown, Unavailable

_EXPECTED_ERRORS = (
    Problem,
    RequestValidationError,
    HTTPException,
    Invalid,
    ServerDown,
    Unavailable,
    NotFound,
    Conflict,
)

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

SlackHandler = Callable[[str, dict[str, str]], Awaitable[BoltResponse]]


def web_app(*routers: APIRouter) -> FastAPI:
    app = FastAPI(title="Sayso", version=version("sayso"), redoc_url=None)
    for error_type in _EXPECTED_ERRORS:
        app.add_exception_handler(error_type, _respond_to_error)
    for router in routers:
        app.include_router(router)
    return app


async def _respond_to_error(request: Request, error: Exception) -> Response:
    id_field = "id" if request.url.path.startswith("/v1/approvals") else "thread_id"
    return _as_problem(error, id_field).response()


def _as_problem(error: Exception, id_field: str) -> Problem:
    """Returns the response for an error. A missing or conflicting run is blamed on `id_field`."""
    match error:
        case Problem():
            return error
        case NotFound():
            return Problem(404, (id_field, str(error)))
        case Conflict():
            return Problem(409, (id_field, str(error)))
        case RequestValidationError():
            return invalid(error.errors(), from_fastapi=True)
        case HTTPException():
            return Problem(error.status_code, ("path", error.detail))
        case Invalid():
            return Problem(422, (error.field, str(error)))
        case ServerDown():
            return Problem(503, ("graph", str(error)))
        case Unavailable():
            return Problem(503, ("database", "It cannot be reached. Please try again."))
    raise error


def v1(check_token: Callable[..., Any], *routers: APIRouter) -> APIRouter:
    """Puts routes under `/v1`, where `check_token` runs before each request."""
    guarded = APIRouter(prefix="/v1", dependencies=[Depends(check_token)])
    for router in routers:
        guarded.include_router(router)
    return guarded


def hooks(routes: APIRouter) -> APIRouter:
    """Serves routes that the ticket graph adds, such as a help desk's webhook, under `/hooks`.

    No token is checked there, so each route must check its caller itself.
    """
    router = APIRouter(prefix="/hooks", include_in_schema=False)
    router.include_router(routes)
    return router


def slack_events(dispatch: SlackHandler) -> APIRouter:
    """Returns the route for Slack's requests. `dispatch` checks their signature."""
    router = APIRouter()

    @router.post("/slack/events", include_in_schema=False)
    async def events(request: Request) -> Response:
        body = (await read_bytes(request)).decode(errors="replace")
        timestamp = request.headers.get("x-slack-request-timestamp", "")
        # Bolt (Slack's framework) converts this header to a number, and would raise on other text.
        if not re.fullmatch("[0-9]{0,12}", timestamp):
            raise Problem(400, ("x-slack-request-timestamp", "This is not a time in seconds."))
        try:
            answer = await dispatch(body, dict(request.headers))
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
            # Bolt parses a request before it checks the signature, so anyone can cause these errors
            # with a malformed body.
            raise Problem(400, ("body", "This is not a request from Slack.")) from error
        return Response(answer.body, answer.status, answer.first_headers_without_set_cookie())

    return router


class LifecycleMiddleware:
    """This middleware holds requests while the bot starts, and refuses them while it stops.

    Requests for paths that are not the bot's go straight to `other_app`, if there is one.
    """

    def __init__(self, app: FastAPI, other_app: ASGIApp | None) -> None:
        self._app = app
        self._other_app = other_app
        self.started = asyncio.Event()
        self.stopping = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._other_app and not scope["path"].startswith(_OUR_PATHS):
            await self._other_app(scope, receive, send)
            return
        await self.started.wait()
        if self.stopping:
            refusal = Problem(503, ("server", "It is stopping. Please try again.")).response()
            await refusal(scope, receive, send)
        else:
            await self._app(scope, receive, send)
