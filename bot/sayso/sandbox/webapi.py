"""Serves Slack's Web API over HTTP in the sandbox, the local stand-in for Slack.

This module checks tokens, applies rate limits and records each call, and `methods.py` does what the
call asks. A `Fault` is an error or a delay that a test has ordered for certain calls.
"""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

from .errors import ApiError
from .faults import Fault
from .json_values import JsonObject, json_response
from .methods import METHODS, respond
from .rate_limits import RateLimits
from .state import APP_TOKEN, BOT_TOKEN, State


@dataclass
class Call:
    """This is the record of one request, for tests to inspect."""

    method: str
    args: JsonObject
    at: float
    """The time of arrival, by `time.monotonic`."""
    error: str | None = None


class WebApi:
    """Answers the bot's requests. Tests read `calls`, add to `faults`, and may unset `limits`."""

    def __init__(self, state: State) -> None:
        self.calls: list[Call] = []
        self.faults: list[Fault] = []
        self.limits: RateLimits | None = RateLimits()
        self._state = state

    async def call(self, request: Request) -> Response:
        """Answers a call to a Web API method, such as chat.postMessage."""
        method = request.path_params["method"]
        args = await _arguments(request)
        token_in_body = args.pop("token", None)
        token = request.headers.get("authorization", "").removeprefix("Bearer ") or token_in_body
        headers = {"x-oauth-scopes": ",".join(self._state.manifest.scopes)}

        def perform() -> JsonObject:
            if method not in METHODS:
                raise ApiError("unknown_method")
            _check_token(method, token)
            return METHODS[method](self._state, args)

        def answer(body: JsonObject) -> Response:
            return json_response(body, headers=headers if token == BOT_TOKEN else None)

        return await self._serve(request, Call(method, args, time.monotonic()), perform, answer)

    async def respond(self, request: Request) -> Response:
        """Answers a post to a response URL, by which the bot replies to a click or a command."""
        args = await _arguments(request) | {"key": request.path_params["key"]}

        def answer(body: JsonObject) -> Response:
            return PlainTextResponse("ok") if body["ok"] else json_response(body, 404)

        call = Call("response_url", args, time.monotonic())
        return await self._serve(request, call, lambda: respond(self._state, args), answer)

    async def _serve(
        self,
        request: Request,
        call: Call,
        perform: Callable[[], JsonObject],
        answer: Callable[[JsonObject], Response],
    ) -> Response:
        """Records a call and answers it, applying any fault.

        `perform` does the call's work, and `answer` makes a response of the result. A fault with
        `after_effect` lets the work be done first, as when only Slack's answer is lost.
        """

        def take_effect() -> Response:
            try:
                return answer({"ok": True, **perform()})
            except ApiError as error:
                call.error = call.error or error.code
                return answer({"ok": False, "error": error.code, **error.extra})

        self.calls.append(call)
        fault = self._fault_for(call)
        if not fault:
            return take_effect()
        call.error = fault.failure
        response = take_effect() if fault.after_effect else None
        await asyncio.sleep(fault.delay)
        if fault.failure:
            return fault.answer(request)
        if response is None:
            response = take_effect()
        return response

    def _fault_for(self, call: Call) -> Fault | None:
        """Returns a rate limit for this call, or else the first fault that a test added for it.

        The test's fault counts the call as one of its `times` even if the rate limit is returned.
        """
        channel = call.args.get("channel")
        injected = None
        for fault in self.faults:
            if fault.consume(call.method, channel):
                injected = fault
                break
        if self.limits:
            wait = self.limits.retry_after(call.method, channel, call.at)
            if wait:
                return Fault(call.method, retry_after=wait)
        return injected


def _check_token(method: str, token: object) -> None:
    if not token:
        raise ApiError("not_authed")
    if token not in (BOT_TOKEN, APP_TOKEN):
        raise ApiError("invalid_auth")
    right_token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
    if token != right_token:
        raise ApiError("not_allowed_token_type")


async def _arguments(request: Request) -> JsonObject:
    # Malformed input is dropped or left as text, so that the method raises Slack's error for it.
    args: JsonObject = {
        name: value for name, value in request.query_params.items() if name != "token"
    }
    body = (await request.body()).decode(errors="replace")
    if request.headers.get("content-type", "").startswith("application/json"):
        with suppress(ValueError, TypeError):
            args |= json.loads(body)
    else:
        args |= parse_qsl(body)
    for name in ("blocks", "metadata", "view"):
        if isinstance(args.get(name), str):
            with suppress(ValueError):
                args[name] = json.loads(args[name])
    return {name: value for name, value in args.items() if value is not None}
