"""Tells the bot what a person has done in the sandbox, the local stand-in for Slack.

A payload is the JSON that describes a click, a submitted modal, a slash command or an event, such
as a new message. The bot's acknowledgement of a payload is called an ack.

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
    """The reply that the bot put in its ack, if any, such as the errors to show in a modal."""
    error: str | None = None
    """One of "not_connected", "operation_timeout" and "dispatch_failed", or None on success."""

    @property
    def ok(self) -> bool:
        return self.error is None


class Delivery:
    """Holds the sandbox's connections to the bot's replicas, and sends payloads over them."""

    def __init__(self) -> None:
        self.events_urls: list[str] = []
        """Each replica's URL for Slack's requests. While this is empty, the sockets are used.

        A test of the bot in HTTP mode fills it, through the sandbox's property of the same name.
        """
        self.sockets: dict[WebSocket, dict[str, asyncio.Future[JsonObject | None]]] = {}
        """Maps each open socket to the acks that are awaited from it, by envelope id.

        An envelope is Socket Mode's wrapper around one payload. The bot's ack repeats its id.
        """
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
        awaited_acks: dict[str, asyncio.Future[JsonObject | None]] = {}
        self.sockets[socket] = awaited_acks
        try:
            hello = {"num_connections": len(self.sockets), "connection_info": {"app_id": APP}}
            with suppress(WebSocketDisconnect):
                await socket.send_json({"type": "hello", **hello})
            # `drop_sockets` removes a socket and closes it, after which it must not be read.
            while socket in self.sockets:
                text = (await socket.receive()).get("text")
                if not text:  # the bot has disconnected
                    break
                ack = json.loads(text)
                awaited_ack = awaited_acks.get(ack.get("envelope_id"))
                # An ack that comes after its `send` has timed out is ignored.
                if awaited_ack and not awaited_ack.done():
                    awaited_ack.set_result(ack.get("payload"))
        finally:
            self.sockets.pop(socket, None)
            # No ack can come any more, so each `send` fails at once instead of timing out.
            for awaited_ack in awaited_acks.values():
                if not awaited_ack.done():
                    awaited_ack.set_exception(ConnectionError())

    async def drop_sockets(self) -> None:
        """Closes every Socket Mode connection, so that a test can see the bot reconnect."""
        dropped = self.sockets
        self.sockets = {}
        for socket in dropped:
            with suppress(WebSocketDisconnect):
                await socket.close()

    def _next_replica_index(self, replica_count: int) -> int:
        """Returns the index of the socket or URL whose turn it is."""
        return next(self._round_robin) % replica_count

    async def _over_socket(self, kind: str, payload: JsonObject) -> JsonObject | None:
        sockets = list(self.sockets)
        socket = sockets[self._next_replica_index(len(sockets))]
        awaited_acks = self.sockets[socket]
        envelope_id = str(uuid.uuid4())
        # The ack of a slash command may carry a message for the person, and that of a submitted
        # modal may carry errors or another modal. A click or an event gets only an empty ack.
        is_slash_command = payload.get("type") is None  # every other payload has a type
        is_modal_submission = payload.get("type") == "view_submission"
        envelope = {
            "envelope_id": envelope_id,
            "type": kind,
            "payload": payload,
            "accepts_response_payload": is_slash_command or is_modal_submission,
        }
        awaited_acks[envelope_id] = asyncio.get_running_loop().create_future()
        try:
            await socket.send_text(json.dumps(envelope))
            return await awaited_acks[envelope_id]
        except RuntimeError as closed:  # how uvicorn refuses a send on a socket that is closing
            raise ConnectionError from closed
        finally:
            del awaited_acks[envelope_id]

    async def _over_http(self, kind: str, payload: JsonObject) -> JsonObject | None:
        url = self.events_urls[self._next_replica_index(len(self.events_urls))]
        body, headers = _signed(kind, payload)
        async with aiohttp.request("POST", url, data=body, headers=headers) as response:
            if response.status != 200:
                raise ConnectionError
            text = await response.text()
            if not text:
                return None
            if response.content_type == "application/json":
                return dict(json.loads(text))
            return {"text": text}  # Slack takes a plain body as the text of a reply


def _signed(kind: str, payload: JsonObject) -> tuple[bytes, dict[str, str]]:
    """Returns the body and the headers of the HTTP request that Slack would send.

    An event is sent as JSON. A click or a modal ("interactive") is JSON in the URL-encoded field
    `payload`, and a slash command's own fields are URL-encoded. "v0" is the version of Slack's
    signing scheme.
    """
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
