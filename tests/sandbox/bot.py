"""Defines a small Bolt app for the sandbox to talk to."""

import asyncio
import socket
import threading
from contextlib import AsyncExitStack

from aiohttp import web
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk import WebClient
from slack_sdk.web.async_client import AsyncWebClient

from tests.support.slack import eventually


def web_client(slack):
    return WebClient(slack.sandbox.bot_token, base_url=slack.sandbox.api_url, retry_handlers=[])


def plain(text):
    return {"type": "plain_text", "text": text}


def mrkdwn(text, **more):
    return {"type": "mrkdwn", "text": text, **more}


def section(text, **more):
    return {"type": "section", "text": mrkdwn(text), **more}


def button(label, **more):
    return {"type": "button", "text": plain(label), "action_id": label.lower(), **more}


def confirmed(text):
    dialog = {"title": "Sure?", "text": text, "confirm": "Go ahead", "deny": "Cancel"}
    return button("Ignore", confirm={name: plain(words) for name, words in dialog.items()})


def actions(*buttons):
    return {"type": "actions", "elements": list(buttons)}


def rich_text(text, kind="rich_text_preformatted"):
    runs = [{"type": "text", "text": text}]
    return {"type": "rich_text", "elements": [{"type": kind, "elements": runs}]}


def field(label, kind="plain_text_input", optional=False, **more):
    element = {"type": kind, "action_id": "value", **more}
    block = {"type": "input", "block_id": label.lower(), "label": plain(label)}
    return block | {"element": element, "optional": optional}


def option(label):
    return {"text": plain(label), "value": label.lower()}


def modal(title, *blocks):
    view = {"type": "modal", "callback_id": "form", "title": plain(title)}
    return view | {"submit": plain("Send"), "blocks": list(blocks)}


CARD = [
    section("Refund *$120.00*?"),
    actions(button("Approve", style="primary", value="g1"), button("Reject"), button("Ignore")),
]
FORM = modal(
    "Reject",
    field("Note", multiline=True, max_length=20),
    field("Amount", initial_value="120"),
    field("Reason", "static_select", optional=True, options=[option("Fraud"), option("Late")]),
    field(
        "Tell", "radio_buttons", options=[option("Yes"), option("No")], initial_option=option("No")
    ),
)
ANSWERS = {
    "errors": {"response_action": "errors", "errors": {"note": "Say more."}},
    "stray": {"response_action": "errors", "errors": {"nowhere": "Say more."}},
    "update": {"response_action": "update", "view": modal("Updated", field("Note"))},
    "push": {"response_action": "push", "view": modal("Pushed", field("Note"))},
    "clear": {"response_action": "clear"},
}


class Bot:
    """Keeps what it was sent in `received`. Its Ignore button is never acknowledged."""

    def __init__(self, slack, socket_mode=True):
        self.slack, self.socket_mode, self.received = slack, socket_mode, []

    def __enter__(self):
        self._stop = None
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True)
        sockets = self.slack.connected
        self._thread.start()
        eventually(lambda: self._stop and self.slack.connected == sockets + self.socket_mode)
        return self

    def __exit__(self, *_):
        self._stop()
        self._thread.join()

    async def _serve(self):
        sandbox, app = self.slack.sandbox, self._app()
        async with AsyncExitStack() as stack:
            if self.socket_mode:
                handler = AsyncSocketModeHandler(app, sandbox.app_token)
                handler.client.proxy = None
                await handler.connect_async()
                stack.push_async_callback(handler.close_async)
            else:
                runner = web.AppRunner(app.web_app(), shutdown_timeout=0.1)
                await runner.setup()
                stack.push_async_callback(runner.cleanup)
                listener = socket.create_server(("127.0.0.1", 0))
                await web.SockSite(runner, listener).start()
                url = f"http://127.0.0.1:{listener.getsockname()[1]}/slack/events"
                sandbox.events_urls.append(url)
            stopped, loop = asyncio.Event(), asyncio.get_running_loop()
            self._stop = lambda: loop.call_soon_threadsafe(stopped.set)
            await stopped.wait()

    def _app(self):
        sandbox = self.slack.sandbox
        client = AsyncWebClient(sandbox.bot_token, base_url=sandbox.api_url)
        app = AsyncApp(client=client, signing_secret=sandbox.signing_secret)

        @app.use
        async def listen(body, next):  # noqa: A002 - Bolt passes arguments by name
            self.received.append(body)
            await next()

        @app.action("approve")
        async def approve(ack, body, client):
            await ack()
            channel, ts = body["channel"]["id"], body["message"]["ts"]
            await client.chat_update(channel=channel, ts=ts, text=f"By <@{body['user']['id']}>")
            await client.chat_postMessage(channel=channel, thread_ts=ts, text="Refunded.")

        @app.action("reject")
        async def reject(ack, body, client):
            await client.views_open(trigger_id=body["trigger_id"], view=FORM)
            await ack()

        @app.action("ignore")
        async def ignore():
            pass

        @app.action("note")
        async def note(ack):
            await ack()

        @app.action("next")
        async def turn_page(ack, respond):
            await ack()
            await respond(text="Page 2", replace_original=True)

        @app.view("form")
        async def submitted(ack, view):
            await ack(**ANSWERS.get(view["state"]["values"]["note"]["value"]["value"], {}))

        @app.command("/triage")
        async def command(ack, command):
            await ack(blocks=[section(command["text"]), actions(button("Next"))])

        @app.event("app_home_opened")
        async def home(event, client):
            blocks = [section(f"Hello <@{event['user']}>", accessory=button("Reject"))]
            view = {"type": "home", "blocks": blocks}
            await client.views_publish(user_id=event["user"], view=view)

        return app
