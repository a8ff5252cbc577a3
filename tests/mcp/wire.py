"""A relay in a process of its own, driven line by line as a client would."""

import json
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from tests.support.processes import clean_environment
from tests.support.slack import eventually

ROOT = Path(__file__).parents[2]
SCRIPTED = Path(__file__).with_name("scripted_server.py")


def sayso_environment(bot, folder):
    return {
        "SAYSO_URL": bot.url,
        "SAYSO_API_TOKEN": "test-token",
        "XDG_STATE_HOME": str(folder / "state"),
    }


def unique():
    return f"w{uuid.uuid4().hex[:8]}"


def card_with(bot, words, number=0):
    return eventually(lambda: cards_with(bot, words)[number:], 30)[0]


def cards_with(bot, words):
    return bot.slack.messages("C0APPROVALS", words)


def outcome(bot, card, words):
    return eventually(lambda: [reply for reply in bot.slack.thread(card) if words in reply.words])


def text_of(reply):
    return reply["result"]["content"][0]["text"]


class Relay:
    """It wraps the scripted server. Relays that are given one folder wrap the same server."""

    def __init__(self, bot, folder, *flags, **env):
        self._log = folder / "received"
        self._log.touch()
        server = [sys.executable, "-S", SCRIPTED, self._log]
        ours = sayso_environment(bot, folder) | {"PYTHONPATH": str(ROOT / "client")}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "sayso_client", "mcp", *flags, "--", *server],
            env=clean_environment() | ours | env,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.messages = []
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()

    def write(self, line):
        self.process.stdin.write(line)
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")

    def request(self, method, **params):
        request_id = unique()
        self.send(id=request_id, method=method, params=params)
        return request_id

    def call(self, tool, text, **params):
        return self.request("tools/call", name=tool, arguments={"text": text}, **params)

    def cancel(self, request_id):
        self.send(method="notifications/cancelled", params={"requestId": request_id})

    def replies(self, request_id):
        single = [message for message in self.messages if isinstance(message, dict)]
        answers = [message for message in single if "method" not in message]
        return [message for message in answers if message["id"] == request_id]

    def reply(self, request_id):
        return eventually(lambda: self.replies(request_id), 40)[0]

    def ping(self):
        assert self.reply(self.request("ping"))["result"] == {}

    def received(self):
        """Returns the bytes that the server has read, once it has caught up."""
        if self.process.poll() is None:
            self.ping()
        return self._log.read_bytes()

    def forwarded(self, text):
        """Returns the params of the calls with this text that the server has read."""
        lines = [line for line in self.received().splitlines() if text.encode() in line]
        return [json.loads(line)["params"] for line in lines]

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.messages.append(json.loads(line))
