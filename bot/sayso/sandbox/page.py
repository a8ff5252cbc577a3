"""The routes behind the page."""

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

from .client import Client
from .delivery import Ack, Delivery
from .errors import NotPossible
from .intake import BotLink, forward
from .message import Message
from .screen import Focus, can_see, conversations, directory, screen
from .state import State
from .views import View
from .wire import Json, json_response
from .workspace import User

STATIC = Path(__file__).with_name("static")
REFRESH_SECONDS = 0.1
_HEADERS = {
    # Inside another site's frame, a person could be tricked into clicking Approve.
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Act(BaseModel):
    """Something a person did. Each route reads the fields that it needs."""

    user: str
    ts: str = ""
    view: str = ""
    block_id: str = ""
    action_id: str = ""
    entries: dict[str, str | None] = {}
    channel: str = ""
    text: str = ""


class Page:
    def __init__(self, state: State, delivery: Delivery, client: Client, bot: BotLink | None):
        self._state = state
        self._delivery = delivery
        self._client = client
        self._bot = bot

    def routes(self) -> APIRouter:
        controls = APIRouter(prefix="/sandbox/page", dependencies=[Depends(_json_only)])
        for control in (self.click, self.submit, self.dismiss, self.command, self.home):
            controls.post(f"/{control.__name__}")(control)
        controls.post("/new/{route}")(self.new)
        router = APIRouter()
        router.include_router(controls)
        router.get("/")(_index)
        router.get("/archives/{channel}/p{ts}")(_index)
        router.get("/sandbox/static/{name}")(_file)
        router.websocket("/sandbox/page/live")(self.live)
        return router

    async def live(self, socket: WebSocket) -> None:
        """Hears where the person is looking, and sends their screen whenever it has changed."""
        await socket.accept()
        state, sent = self._state, None
        with suppress(WebSocketDisconnect):
            focus = Focus(**await socket.receive_json())
            while True:
                about = self._about()
                user = state.workspace.users.get(focus.user)
                seen = user and repr(conversations(state, user))
                stamp = (focus, about, seen, state.history.version, state.views.version)
                if stamp != sent:
                    theirs = screen(state, user, focus) if user else {}
                    await socket.send_text(json.dumps(about | theirs | {"focus": dict(focus)}))
                    sent = stamp
                with suppress(TimeoutError):
                    async with asyncio.timeout(REFRESH_SECONDS):
                        focus = Focus(**await socket.receive_json())

    async def click(self, act: Act) -> Response:
        where = self._seen(act)
        ids = act.block_id, act.action_id
        return await _outcome(self._client.click(act.user, where, *ids, act.entries))

    async def submit(self, act: Act) -> Response:
        return await _outcome(self._client.submit(act.user, self._modal(act), act.entries))

    async def dismiss(self, act: Act) -> Response:
        self._client.dismiss(self._modal(act))
        return json_response({})

    async def command(self, act: Act) -> Response:
        if all(each.id != act.channel for each in conversations(self._state, self._user(act))):
            raise HTTPException(404, "That channel is not open to you.")
        return await _outcome(self._client.command(act.user, act.channel, act.text))

    async def home(self, act: Act) -> Response:
        return await _outcome(self._client.open_home(self._user(act).id))

    async def new(self, route: Literal["tickets", "runs"], request: Request) -> Response:
        if not self._bot:
            raise HTTPException(404, "This sandbox is not linked to a bot's API.")
        return await forward(self._bot, route, await request.body())

    def _about(self) -> Json:
        bot = self._bot
        return directory(self._state) | {
            "connected": bool(self._delivery.sockets or self._delivery.events_urls),
            "bot": bot and {"graphs": bot.graphs, "tickets": bot.takes_tickets, "note": bot.notice},
        }

    def _user(self, act: Act) -> User:
        user = self._state.workspace.users.get(act.user)
        if not user or user.deactivated:
            raise HTTPException(404, "There is no such person.")
        return user

    def _seen(self, act: Act) -> Message | View:
        with suppress(KeyError):
            where = self._state.views[act.view] if act.view else self._state.history[act.ts]
            if can_see(self._state, self._user(act), where):
                return where
        raise HTTPException(404, "That is no longer there.")

    def _modal(self, act: Act) -> View:
        view = self._seen(act)
        if not isinstance(view, View) or view.body["type"] != "modal":
            raise HTTPException(404, "That is not a modal.")
        return view


async def _index() -> FileResponse:
    return await _file("index.html")


async def _file(name: str) -> FileResponse:
    if all(file.name != name for file in STATIC.iterdir()):
        raise HTTPException(404)
    return FileResponse(STATIC / name, headers=_HEADERS)


async def _json_only(request: Request) -> None:
    """A browser sends JSON to another site only if that site agrees, and the sandbox never does."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send application/json.")


async def _outcome(action: Awaitable[Ack]) -> Response:
    try:
        return json_response({"error": (await action).error})
    except NotPossible as refusal:
        raise HTTPException(409, str(refusal)) from None
