"""Drives the sandbox as people would, from any thread of a synchronous test."""

import asyncio
import inspect
import socket
import threading
import time
from pathlib import Path

import uvicorn
import yaml

from sayso.sandbox import Sandbox, Workspace, forms, payloads, reading
from sayso.sandbox.errors import NotPossible
from sayso.sandbox.faults import Fault
from sayso.sandbox.workspace import direct_channel

MANIFEST = Path(__file__).parents[2] / "manifest.yml"


def eventually(check, timeout=15):
    """What `check` returns, once that is truthy."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while not (result := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Still {result!r} after {timeout} s: {_source(check)}")
        time.sleep(0.01)
    return result


def _source(function):
    try:
        return inspect.getsource(function).strip()
    except (OSError, TypeError):
        return repr(function)


def _label(text):
    return reading.words(reading.drawn(text))


class _Handle:
    """Shows a message or view as it is now. Other attributes are those of the sandbox's own."""

    def __init__(self, current):
        self.current = current

    def __getattr__(self, name):
        return getattr(self.current(), name)

    def __eq__(self, other):
        return isinstance(other, _Handle) and self.current() == other.current()

    def __hash__(self):
        return hash(self.ts if isinstance(self, Message) else self.id)

    def __repr__(self):
        return f"<{type(self).__name__} {self.words[:400]!r}>"

    @property
    def buttons(self):
        return [_label(button["text"]) for _, button in reading.buttons(self.blocks)]

    def snapshot(self):
        """A copy that never changes, as on a client that has missed the updates."""
        frozen = self.current()
        return type(self)(lambda: frozen)


class Message(_Handle):
    """Has `words`, `blocks`, `text`, `channel`, `ts`, `pings`, `links` and `unfurls` too."""


class View(_Handle):
    """Has `words`, `blocks`, `pings`, `links` and `closed` too."""

    @property
    def title(self):
        return _label(self.body.get("title"))

    @property
    def inputs(self):
        return {_label(block["label"]): block for block in forms.inputs(self.blocks)}

    @property
    def fields(self):
        """By label: the initial text, the label of the initial option, or ""."""
        return {
            label: block["element"].get("initial_value")
            or block["element"].get("initial_date")
            or _label(block["element"].get("initial_option", {}).get("text"))
            for label, block in self.inputs.items()
        }

    @property
    def errors(self):
        labels = {block["block_id"]: label for label, block in self.inputs.items()}
        return {labels[block_id]: error for block_id, error in self.current().errors.items()}

    def entries(self, values):
        """Values by label as entries by block id. An option goes by its label or its value."""
        entries = {}
        for label, value in values.items():
            if not (block := self.inputs.get(label)):
                raise NotPossible(f"No field {label!r} among {list(self.inputs)}")
            options = block["element"].get("options", [])
            chosen = (option["value"] for option in options if _label(option["text"]) == value)
            entries[block["block_id"]] = next(chosen, value)
        return entries


class Slack:
    """A sandbox on a free loopback port. What Slack's client would refuse raises `NotPossible`."""

    def __init__(
        self, *, manifest=None, workspace=None, state_file=None, bot=None, port=0, limits=False
    ):
        self._listener = socket.create_server(("127.0.0.1", port))
        # Without this, each answer on a kept-alive connection waits 40 ms for a delayed ACK.
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.workspace = workspace or Workspace.sample()
        self.sandbox = Sandbox(
            url=self.url,
            manifest=manifest or yaml.safe_load(MANIFEST.read_text()),
            workspace=self.workspace,
            state_file=state_file,
            bot=bot,
        )
        if not limits:  # most tests do in a second what people do in an hour
            self.sandbox.api.limits = None
        self._history, self._views = self.sandbox.state.history, self.sandbox.state.views

    def __enter__(self):
        config = uvicorn.Config(
            self.sandbox.app,
            lifespan="off",
            log_config=None,
            access_log=False,
            ws_per_message_deflate=False,
            timeout_keep_alive=600,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True)
        self._thread.start()
        eventually(lambda: self._server.started)
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()

    def env(self, socket_mode=True):
        sandbox = self.sandbox
        common = {"SLACK_API_URL": sandbox.api_url, "SLACK_BOT_TOKEN": sandbox.bot_token}
        if socket_mode:
            return common | {"SLACK_APP_TOKEN": sandbox.app_token}
        return common | {"SLACK_SIGNING_SECRET": sandbox.signing_secret}

    @property
    def connected(self):
        return len(self.sandbox.delivery.sockets)

    def messages(self, channel=None, containing=None):
        """Top-level messages, oldest first. A user id stands for that person's direct messages."""
        if channel in self.workspace.users:
            channel = direct_channel(channel)
        found = [each for each in self._history.top_level() if channel in (None, each.channel)]
        return [each for each in self._live(found) if not containing or containing in each.words]

    def thread(self, message):
        return self._live(self._history.replies(message.ts))

    def private(self, user):
        return self._live(self._history.ephemeral(user))

    def modal(self, user):
        return self._live_view(self._views.modal(user))

    def last_home(self, user):
        return self._live_view(self._views.home(user))

    def home(self, user):
        before = self._views.home(user)
        ack = self._run(self.sandbox.client.open_home, user)
        assert ack.ok, f"Opening Home was not acknowledged: {ack.error}"
        eventually(lambda: self._views.home(user) is not before)
        return self.last_home(user)

    def click(self, user, where, label, nth=0):
        where = where.snapshot()
        buttons = zip(where.buttons, reading.buttons(where.blocks), strict=True)
        matches = [found for name, found in buttons if name == label]
        if not -len(matches) <= nth < len(matches):
            raise NotPossible(f"No button {label!r} number {nth} among {where.buttons} in {where}")
        block_id, button = matches[nth]
        click = self.sandbox.client.click
        return self._run(click, user, where.current(), block_id, button["action_id"])

    def submit(self, user, values=None, view=None):
        """Submits `view`, or else the person's modal as soon as they have one."""
        view = (view or eventually(lambda: self.modal(user))).snapshot()
        entries = view.entries(values or {})
        return self._run(self.sandbox.client.submit, user, view.current(), entries)

    def dismiss(self, user):
        self._run(self.sandbox.client.dismiss, self._views.modal(user))

    def command(self, user, text, channel="C0APPROVALS"):
        """Text that does not start with a slash goes to the manifest's first command."""
        if not text.startswith("/"):
            text = f"{self.sandbox.state.manifest.commands[0]['command']} {text}"
        return self._run(self.sandbox.client.command, user, channel, text)

    def say(self, user, text, channel="C0APPROVALS", thread=None):
        """Returns the message. A user id stands for that person's direct messages."""
        channel = direct_channel(channel) if channel in self.workspace.users else channel
        ack = self._run(self.sandbox.client.say, user, channel, text, thread and thread.ts)
        assert ack.ok, ack.error
        listed = self.thread(thread) if thread else self.messages(channel)
        return [each for each in listed if each.user == user][-1]

    def event(self, **fields):
        return self._run(self.sandbox.delivery.send, "events_api", payloads.event(**fields))

    def fail(
        self,
        method,
        error=None,
        status=200,
        retry_after=None,
        times=1,
        channel=None,
        after_effect=False,
        delay=0,
    ):
        """With no error, status or `retry_after` it hangs up, but `delay` alone is only slow."""
        fault = Fault(method, error, status, retry_after, times, channel, after_effect, delay)
        if not fault.failure and (after_effect or not delay):
            fault.hang_up = self._hang_up
        self._run(self.sandbox.api.faults.append, fault)

    def heal(self):
        self._run(self.sandbox.api.faults.clear)

    def drop_sockets(self):
        self._run(self.sandbox.delivery.drop_sockets)

    def delete(self, message):
        self._run(self._history.delete, message.ts)

    def calls(self, method=None):
        """In order of arrival. Posts to a response URL have the method "response_url"."""
        return [
            call for call in self._run(self.sandbox.api.calls.copy) if method in (None, call.method)
        ]

    async def _serve(self):
        self._loop = asyncio.get_running_loop()
        await self._server.serve([self._listener])

    def _run(self, function, *arguments):
        """Calls it on the sandbox's event loop, the only place where the sandbox changes."""

        async def call():
            result = function(*arguments)
            return await result if inspect.isawaitable(result) else result

        return asyncio.run_coroutine_threadsafe(call(), self._loop).result()

    def _hang_up(self, request):
        for connection in list(self._server.server_state.connections):
            if connection.client == tuple(request.client):
                connection.transport.abort()

    def _live(self, messages):
        return [Message(lambda ts=message.ts: self._history[ts]) for message in messages]

    def _live_view(self, view):
        return view and View(lambda: self._views[view.id])
