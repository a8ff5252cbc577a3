"""Takes a payload to the bot, over Socket Mode or signed HTTP, and waits for its ack."""

import asyncio
import hmac
import json
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlencode

import aiohttp
from fastapi import WebSocket, WebSocketDisconnect

from .state import SIGNING_SECRET
from .wire import Json
from .workspace import APP

ACK_SECONDS = 3
MOST_SOCKETS = 10


@dataclass(frozen=True)
class Ack:
    seconds: float
    payload: Json | None = None
    error: str | None = None

    @property
    def ok(self) -> bool:
        """Whether the bot answered in time, and with something that Slack accepts."""
        return self.error is None


class Delivery:
    def __init__(self) -> None:
        self.events_urls: list[str] = []
        self.sockets: dict[WebSocket, dict[str, asyncio.Future[Json | None]]] = {}
        """Each open socket, with the acks that it owes by envelope id."""
        self._turns = count()

    async def send(self, kind: str, payload: Json) -> Ack:
        """`kind` is an envelope type. Replicas take turns, and nothing is sent twice."""
        if not (self.events_urls or self.sockets):
            return Ack(0, error="not_connected")
        deliver = self._over_http if self.events_urls else self._over_socket
        start = time.monotonic()
        try:
            async with asyncio.timeout(ACK_SECONDS):
                answer = await deliver(kind, payload)
        except TimeoutError:
            return Ack(time.monotonic() - start, error="operation_timeout")
        except (ConnectionError, WebSocketDisconnect, aiohttp.ClientError):
            return Ack(time.monotonic() - start, error="dispatch_failed")
        seconds = time.monotonic() - start
        # A bot that blocks an event loop shared with the sandbox holds up the timeout too.
        return Ack(seconds, answer, "operation_timeout" if seconds > ACK_SECONDS else None)

    async def serve_socket(self, socket: WebSocket) -> None:
        await socket.accept()
        if len(self.sockets) >= MOST_SOCKETS:
            await socket.close(reason="too_many_websockets")
            return
        owed = self.sockets[socket] = {}
        try:
            hello = {"num_connections": len(self.sockets), "connection_info": {"app_id": APP}}
            with suppress(WebSocketDisconnect):
                await socket.send_json({"type": "hello", **hello})
            while socket in self.sockets and (text := (await socket.receive()).get("text")):
                ack = json.loads(text)
                if (waiting := owed.get(ack.get("envelope_id"))) and not waiting.done():
                    waiting.set_result(ack.get("payload"))
        finally:
            self.sockets.pop(socket, None)
            for waiting in owed.values():
                if not waiting.done():
                    waiting.set_exception(ConnectionError())

    async def drop_sockets(self) -> None:
        dropped, self.sockets = self.sockets, {}
        for socket in dropped:
            with suppress(WebSocketDisconnect):
                await socket.close()

    async def _over_socket(self, kind: str, payload: Json) -> Json | None:
        socket, owed = list(self.sockets.items())[next(self._turns) % len(self.sockets)]
        envelope_id = str(uuid.uuid4())
        envelope = {
            "envelope_id": envelope_id,
            "type": kind,
            "payload": payload,
            "accepts_response_payload": payload.get("type") in (None, "view_submission"),
        }
        owed[envelope_id] = asyncio.get_running_loop().create_future()
        try:
            await socket.send_text(json.dumps(envelope))
            return await owed[envelope_id]
        except RuntimeError as closed:  # how uvicorn refuses a send on a socket that is closing
            raise ConnectionError from closed
        finally:
            del owed[envelope_id]

    async def _over_http(self, kind: str, payload: Json) -> Json | None:
        url = self.events_urls[next(self._turns) % len(self.events_urls)]
        body, headers = _signed(kind, payload)
        async with aiohttp.request("POST", url, data=body, headers=headers) as response:
            if response.status != 200:
                raise ConnectionError
            if not (text := await response.text()):
                return None
            is_json = response.content_type == "application/json"
            return dict(json.loads(text)) if is_json else {"text": text}


def _signed(kind: str, payload: Json) -> tuple[bytes, dict[str, str]]:
    if kind == "events_api":
        body, content_type = json.dumps(payload), "application/json"
    else:
        form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
        body, content_type = urlencode(form), "application/x-www-form-urlencoded"
    now = int(time.time())
    digest = hmac.new(SIGNING_SECRET.encode(), f"v0:{now}:{body}".encode(), "sha256").hexdigest()
    return body.encode(), {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": str(now),
        "X-Slack-Signature": f"v0={digest}",
    }
