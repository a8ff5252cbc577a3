"""Joins the parts of the sandbox, the local stand-in for Slack, into one ASGI app.

The bot calls `WebApi` as it would call Slack. A person uses `Page` in a browser, `Client` turns
what they do into Slack's payloads, and `Delivery` sends those to the bot.
"""

from pathlib import Path

from fastapi import FastAPI

from .bot_api import BotLink
from .client import Client
from .delivery import Delivery
from .history import History
from .json_values import JsonObject
from .manifest import Manifest
from .page import Page
from .same_site import SameSiteOnly
from .state import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, State
from .webapi import WebApi
from .workspace import Workspace


class Sandbox:
    """Imitates a Slack workspace with one app installed. Serve the ASGI app `app` at `url`.

    `manifest` is the Slack app's manifest, which says what the bot may do. With `bot`, the page can
    also start tickets and runs through the bot's HTTP API. With a `state_file`, messages outlast
    the process; ephemeral messages, modals and App Home do not. The app needs no ASGI lifespan
    events.
    """

    bot_token = BOT_TOKEN
    app_token = APP_TOKEN
    signing_secret = SIGNING_SECRET

    def __init__(
        self,
        *,
        url: str,
        manifest: JsonObject,
        workspace: Workspace,
        state_file: Path | None = None,
        bot: BotLink | None = None,
    ) -> None:
        self.url = url.rstrip("/")
        self.api_url = f"{self.url}/sandbox/api/"
        self.state = State(self.url, Manifest.read(manifest), workspace, History(state_file))
        self.api = WebApi(self.state)
        self.delivery = Delivery()
        self.client = Client(self.state, self.delivery)

        app = FastAPI(openapi_url=None)
        app.add_route("/sandbox/api/{method}", self.api.call, ["GET", "POST"])
        app.add_route("/sandbox/respond/{key}", self.api.respond, ["POST"])
        app.router.add_websocket_route("/sandbox/socket", self.delivery.serve_socket)
        app.include_router(Page(self.state, self.delivery, self.client, bot).routes())
        self.app = SameSiteOnly(app, self.url)

    @property
    def events_urls(self) -> list[str]:
        """Each signed request goes to the next of these URLs. With none, Socket Mode is used."""
        return self.delivery.events_urls

    @events_urls.setter
    def events_urls(self, urls: list[str]) -> None:
        self.delivery.events_urls = urls
