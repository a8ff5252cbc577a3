"""Sends a person's action to the bot from the sandbox, the local stand-in for Slack.

As from Slack, a payload goes either over a WebSocket that the bot has opened (Socket Mode) or as a
signed HTTP request, and the bot must acknowledge it in time. If several replicas of the bot are
connected, they get payloads in turn.
"""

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

from .json_values import JsonObject
from .state import SIGNING_SECRET
from .workspace import APP

# Both are Slack's limits: the time to acknowledge a payload, and an app's open connections.
ACK_SECONDS = 3
MAX_SOCKETS = 10


@dataclass(frozen=True)
class Ack:
    """An ack is the bot's answer to a payload, or why none came, and how long that took."""

    seconds: float
    payload: JsonObject | None = None
    error: str | None = None

    @property
    def ok(self) -> bool:
        return self.error is None


class Delivery:
    """Uses HTTP if `events_urls` has any, and otherwise the sockets that the bot has opened."""

    def __init__(self) -> None:
        self.events_urls: list[str] = []
        self.sockets: dict[WebSocket, dict[str, asyncio.Future[JsonObject | None]]] = {}
        """Maps each open socket to the acks that are awaited from it, by envelope id."""
        self._round_robin = count()

    async def send(self, kind: str, payload: JsonObject) -> Ack:
        """Sends the payload to the next replica, with no retry, and returns its ack or the failure.

        `kind` is the type of a Socket Mode envelope: "interactive", "slash_commands" or
        "events_api".
        """
        if not (self.events_urls or self.sockets):
            return Ack(seconds=0, error="not_connected")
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
        # If the bot blocks an event loop that it shares with the sandbox, the timeout above cannot
        # fire. So the time is checked again here.
        error = "operation_timeout" if seconds > ACK_SECONDS else None
        return Ack(seconds, answer, error)

    async def serve_socket(self, socket: WebSocket) -> None:
        """Serves one Socket Mode connection, and hands each ack to the `send` that awaits it."""
        await socket.accept()
        if len(self.sockets) >= MAX_SOCKETS:
            await socket.close(reason="too_many_websockets")
            return
        pending: dict[str, asyncio.Future[JsonObject | None]] = {}
        self.sockets[socket] = pending
        try:
            hello = {"num_connections": len(self.sockets), "connection_info": {"app_id": APP}}
            with suppress(WebSocketDisconnect):
                await socket.send_json({"type": "hello", **hello})
            while socket in self.sockets:
                text = (await socket.receive()).get("text")
                if not text:  # the bot has disconnected
                    break
                ack = json.loads(text)
                waiting = pending.get(ack.get("envelope_id"))
                if waiting and not waiting.done():
                    waiting.set_result(ack.get("payload"))
        finally:
            self.sockets.pop(socket, None)
            for waiting in pending.values():
                if not waiting.done():
                    waiting.set_exception(ConnectionError())

    async def drop_sockets(self) -> None:
        """Closes every Socket Mode connection, so that a test can see the bot reconnect."""
        dropped = self.sockets
        self.sockets = {}
        for socket in dropped:
            with suppress(WebSocketDisconnect):
                await socket.close()

    def _next_replica(self, replicas: int) -> int:
        return next(self._round_robin) % replicas

    async def _over_socket(self, kind: str, payload: JsonObject) -> JsonObject | None:
        sockets = list(self.sockets)
        socket = sockets[self._next_replica(len(sockets))]
        pending = self.sockets[socket]
        envelope_id = str(uuid.uuid4())
        envelope = {
            "envelope_id": envelope_id,
            "type": kind,
            "payload": payload,
            # Only the ack of a slash command, which has no type, or of a modal can carry an answer.
            "accepts_response_payload": payload.get("type") in (None, "view_submission"),
        }
        pending[envelope_id] = asyncio.get_running_loop().create_future()
        try:
            await socket.send_text(json.dumps(envelope))
            return await pending[envelope_id]
        except RuntimeError as closed:  # how uvicorn refuses a send on a socket that is closing
            raise ConnectionError from closed
        finally:
            del pending[envelope_id]

    async def _over_http(self, kind: str, payload: JsonObject) -> JsonObject | None:
        url = self.events_urls[self._next_replica(len(self.events_urls))]
        body, headers = _signed(kind, payload)
        async with aiohttp.request("POST", url, data=body, headers=headers) as response:
            if response.status != 200:
                raise ConnectionError
            text = await response.text()
            if not text:
                return None
            if response.content_type == "application/json":
                return dict(json.loads(text))
            return {"text": text}


def _signed(kind: str, payload: JsonObject) -> tuple[bytes, dict[str, str]]:
    """Returns the body and the headers of the HTTP request that Slack would send."""
    if kind == "events_api":
        body = json.dumps(payload)
        content_type = "application/json"
    else:
        form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
        body = urlencode(form)
        content_type = "application/x-www-form-urlencoded"
    now = int(time.time())
    signature = hmac.new(SIGNING_SECRET.encode(), f"v0:{now}:{body}".encode(), "sha256").hexdigest()
    return body.encode(), {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": str(now),
        "X-Slack-Signature": f"v0={signature}",
    }
