"""Serves the web page of the sandbox, the local stand-in for Slack, and the routes behind it.

The page plays the part of Slack's own app. A WebSocket keeps it up to date, and it posts each click
or message to a route here. `Client` then tells the bot, whose answer is an `Ack`.
"""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response, WebSocket
from fastapi.responses import FileResponse
from fastapi.websockets import WebSocketDisconnect
from pydantic import BaseModel

from .bot_api import BotLink, forward
from .client import Client
from .delivery import Ack, Delivery
from .errors import NotPossible
from .json_values import JsonObject, json_response
from .message import Message
from .screen import Focus, can_see, conversations, directory, screen
from .state import State
from .views import View
from .workspace import User

STATIC = Path(__file__).with_name("static")
REFRESH_SECONDS = 0.1  # how often an open page's screen is checked for changes
_HEADERS = {
    # Inside another site's frame, a person could be tricked into clicking Approve.
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class ActionRequest(BaseModel):
    """The page posts this for every action, with only the fields that the action needs."""

    user: str
    ts: str = ""
    """Names the message that was clicked, by its Slack timestamp."""
    view: str = ""
    """Names the modal or App Home that was acted on, by its id."""
    block_id: str = ""
    action_id: str = ""
    entries: dict[str, str | None] = {}
    """Maps each input's block id to what the person typed or chose."""
    channel: str = ""
    text: str = ""
    thread: str | None = None


class Page:
    """Checks that a person can see what they act on, and hands the action to `Client`."""

    def __init__(self, state: State, delivery: Delivery, client: Client, bot: BotLink | None):
        self._state = state
        self._delivery = delivery
        self._client = client
        self._bot = bot

    def routes(self) -> APIRouter:
        controls = APIRouter(prefix="/sandbox/page", dependencies=[Depends(_json_only)])
        controls.post("/click")(self.click)
        controls.post("/submit")(self.submit)
        controls.post("/dismiss")(self.dismiss)
        controls.post("/command")(self.command)
        controls.post("/say")(self.say)
        controls.post("/home")(self.home)
        controls.post("/new/{route}")(self.new)
        router = APIRouter()
        router.include_router(controls)
        router.get("/")(_index)
        router.get("/archives/{channel}/p{ts}")(_index)
        router.get("/sandbox/static/{name}")(_file)
        router.websocket("/sandbox/page/live")(self.live)
        return router

    async def live(self, socket: WebSocket) -> None:
        """Keeps one page up to date, by sending the person's screen whenever it changes.

        The page sends a `Focus`, which says who is looking and which channel or thread they have
        open.
        """
        await socket.accept()
        state = self._state
        sent_version = None
        with suppress(WebSocketDisconnect):
            focus = Focus(**await socket.receive_json())
            while True:
                info = self._workspace_info()
                user = state.workspace.users.get(focus.user)
                # Channels change in place and have no version, so their text is compared.
                channels = repr(conversations(state, user)) if user else None
                version = (focus, info, channels, state.history.version, state.views.version)
                if version != sent_version:
                    shown = screen(state, user, focus) if user else {}
                    await socket.send_text(json.dumps(info | shown | {"focus": dict(focus)}))
                    sent_version = version
                with suppress(TimeoutError):
                    async with asyncio.timeout(REFRESH_SECONDS):
                        focus = Focus(**await socket.receive_json())

    async def click(self, action: ActionRequest) -> Response:
        where = self._target(action)
        return await _ack_response(
            self._client.click(
                action.user, where, action.block_id, action.action_id, action.entries
            )
        )

    async def submit(self, action: ActionRequest) -> Response:
        modal = self._modal(action)
        return await _ack_response(self._client.submit(action.user, modal, action.entries))

    async def dismiss(self, action: ActionRequest) -> Response:
        self._client.dismiss(self._modal(action))
        return json_response({})

    async def command(self, action: ActionRequest) -> Response:
        channel = self._channel(action)
        return await _ack_response(self._client.command(action.user, channel, action.text))

    async def say(self, action: ActionRequest) -> Response:
        channel = self._channel(action)
        return await _ack_response(
            self._client.say(action.user, channel, action.text, action.thread)
        )

    async def home(self, action: ActionRequest) -> Response:
        return await _ack_response(self._client.open_home(self._user(action).id))

    async def new(self, route: Literal["tickets", "runs"], request: Request) -> Response:
        """Starts a ticket or a run from the page, by forwarding it to the bot's HTTP API."""
        if not self._bot:
            raise HTTPException(404, "This sandbox is not linked to a bot's API.")
        return await forward(self._bot, route, await request.body())

    def _workspace_info(self) -> JsonObject:
        info = directory(self._state)
        info["connected"] = bool(self._delivery.sockets or self._delivery.events_urls)
        info["bot"] = None
        if self._bot:
            info["bot"] = {
                "graphs": self._bot.graphs,
                "tickets": self._bot.takes_tickets,
                "note": self._bot.notice,
            }
        return info

    def _user(self, action: ActionRequest) -> User:
        user = self._state.workspace.users.get(action.user)
        if not user or user.deactivated:
            raise HTTPException(404, "There is no such person.")
        return user

    def _channel(self, action: ActionRequest) -> str:
        visible_ids = [channel.id for channel in conversations(self._state, self._user(action))]
        if action.channel not in visible_ids:
            raise HTTPException(404, "That channel is not open to you.")
        return action.channel

    def _target(self, action: ActionRequest) -> Message | View:
        """Returns the action's message or view, or answers 404 if the person cannot see it."""
        state = self._state
        with suppress(KeyError):
            where = state.views[action.view] if action.view else state.history[action.ts]
            if can_see(state, self._user(action), where):
                return where
        raise HTTPException(404, "That is no longer there.")

    def _modal(self, action: ActionRequest) -> View:
        view = self._target(action)
        if not isinstance(view, View) or view.body["type"] != "modal":
            raise HTTPException(404, "That is not a modal.")
        return view


async def _index() -> FileResponse:
    return await _file("index.html")


async def _file(name: str) -> FileResponse:
    if name not in [file.name for file in STATIC.iterdir()]:
        raise HTTPException(404)
    return FileResponse(STATIC / name, headers=_HEADERS)


async def _json_only(request: Request) -> None:
    # This stops cross-site requests: a browser sends JSON to another site only if CORS allows it.
    media_type, _, _ = request.headers.get("content-type", "").partition(";")
    if media_type != "application/json":
        raise HTTPException(415, "Send application/json.")


async def _ack_response(action: Awaitable[Ack]) -> Response:
    """Awaits an action, and tells the page how it went: 409 if Slack's app would not allow it."""
    try:
        ack = await action
    except NotPossible as refusal:
        raise HTTPException(409, str(refusal)) from None
    return json_response({"error": ack.error})
