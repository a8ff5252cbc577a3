"""Keeps a Socket Mode connection open: the WebSocket over which Slack sends clicks and events."""

import asyncio
from typing import Any

import structlog
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp

from sayso.slack.client import Slack, SlackError

_CONNECT_SECONDS = 5

log = structlog.get_logger()


class Socket:
    """Holds the connection, and replaces it if it stays down.

    Slack's SDK reconnects when Slack asks it to. But if that attempt fails, the SDK keeps trying
    the same URL, and each URL works only once.
    """

    def __init__(self, app: AsyncApp, slack: Slack, app_token: str) -> None:
        self._app = app
        self._slack = slack
        self._app_token = app_token
        self._handler: Any = None

    async def is_connected(self) -> bool:
        return bool(self._handler and await self._handler.client.is_connected())

    async def connect(self) -> None:
        """Replaces any old connection with one at a fresh URL, or raises SlackError."""
        await self.close()
        opened = await self._slack.call("apps.connections.open", app_token=self._app_token)
        self._handler = AsyncSocketModeHandler(
            self._app, self._app_token, web_client=self._slack.web
        )
        self._handler.client.proxy = self._slack.proxy_for(opened["url"])
        self._handler.client.wss_uri = opened["url"]
        try:
            await asyncio.wait_for(self._handler.connect_async(), _CONNECT_SECONDS)
        except TimeoutError:
            raise SlackError("the socket's handshake", "no_answer") from None

    async def keep_open(self) -> None:
        """Checks the connection every second and reconnects if needed, until it is cancelled."""
        seconds_down = 0
        while True:
            await asyncio.sleep(1)
            seconds_down = 0 if await self.is_connected() else seconds_down + 1
            # The SDK gets two seconds to reconnect by itself. After that we try every five.
            if seconds_down % 5 == 2:
                try:
                    await self.connect()
                    log.info("socket_reconnected")
                except SlackError as error:
                    log.warning("socket_down", error=error.code)

    async def close(self) -> None:
        handler = self._handler
        self._handler = None
        if handler:
            await handler.close_async()
