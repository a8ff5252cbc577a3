"""One bot in a process of its own, and a sandbox that notes the moment each message arrives."""

import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.bot import ALICE, Bot
from tests.support.processes import clean_environment
from tests.support.slack import Message, Slack, eventually

ROOT = Path(__file__).parents[2]


class Rig:
    def __init__(self, bot):
        self.bot, self.slack = bot, bot.slack
        self._awaited = {}
        self.closed_at = {}
        history = self.slack.sandbox.state.history
        save = history.save
        history.save = lambda message: self._notice(save(message))

    def _notice(self, message):
        """Polling for messages would take the processor from what is being measured."""
        now, words = time.perf_counter(), message.words
        if "Approved" in words:
            self.closed_at.setdefault(message.ts, now)
        if message.only_for:
            key = ("private", message.only_for)
        elif message.thread_ts:
            key = ("reply", message.thread_ts)
        elif "The run is done" in words:
            key = ("done", message.ts)
        else:
            key = ("card", *re.findall(r"Pay <(\w+)>", words))
        if not (future := self._future(key)).done():
            future.set_result((now, message))
        return message

    def _future(self, key):
        """A defaultdict could give two threads a future each, and the waiter's would never end."""
        return self._awaited.setdefault(key, Future())

    def _wait(self, *key):
        result = self._future(key).result(300)
        del self._awaited[key]
        return result

    def card(self, seconds=0):
        name = uuid.uuid4().hex
        self.bot.start("pay", {"name": name, "seconds": seconds}, thread_id=name)
        return self.card_named(name)

    def card_named(self, name):
        _, message = self._wait("card", name)
        return Message(lambda: message)

    def click(self, card, user=ALICE):
        ack = self.slack.click(user, card, "Approve")
        assert ack.ok, ack
        return ack.seconds

    def approve(self, card):
        """The seconds from the click to the outcome. Returns once the card is closed too."""
        started = time.perf_counter()
        self.click(card)
        return self.finish(card) - started

    def answer_a_caller(self):
        """The seconds from a click to the answer of the request that is waiting for it."""
        name = uuid.uuid4().hex
        self.bot.http.post("/v1/approvals", json={"id": name, "question": f"Pay <{name}>?"})
        _, message = self._wait("card", name)

        def wait():
            answer = self.bot.http.get(f"/v1/approvals/{name}?wait=20")
            return time.perf_counter(), answer.json()["status"]

        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(wait)
            time.sleep(0.1)
            started = time.perf_counter()
            self.click(Message(lambda: message))
            answered, status = waiting.result()
        assert status == "approved"
        time.sleep(0.6)  # for its card's update
        return answered - started

    def finish(self, card):
        replied, _ = self._wait("reply", card.ts)
        self._wait("done", card.ts)
        return replied

    def list_pending(self):
        started = time.perf_counter()
        self.slack.command(ALICE, "pending")
        answered, message = self._wait("private", ALICE)
        assert "waiting, the oldest" in message.words
        return answered - started

    def megabytes(self):
        return int(self._proc("statm")[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def cpu_seconds(self):
        return sum(map(int, self._proc("stat")[13:15])) / os.sysconf("SC_CLK_TCK")

    def _proc(self, name):
        return Path(f"/proc/{self.pid}/{name}").read_text().split()


@contextmanager
def rig(postgres, *, baseline=False, limits=False, rules="", **settings):
    with tempfile.TemporaryDirectory() as folder, Slack(limits=limits) as slack:
        (Path(folder) / "sayso.toml").write_text(rules)
        url = postgres.new_database() if postgres else f"sqlite:///{folder}/sayso.db"
        bot = Bot(slack, Path(folder), url, [], SAYSO_TAKEOVER_AFTER="15s", **settings)
        serve = ["sayso", "serve", "--graph", f"pay={ROOT}/tests/bench/graph.py:pay", "--port"]
        command = [sys.executable, "-m", *(["tests.bench.baseline"] if baseline else serve)]
        env = clean_environment() | bot.env | {"PYTHONPATH": str(ROOT)}
        with (Path(folder) / "log").open("w") as log:
            process = subprocess.Popen([*command, str(bot.port)], env=env, cwd=folder, stderr=log)
        try:
            eventually(lambda: _answers(bot), 60)
            made = Rig(bot)
            made.pid = process.pid
            yield made
        finally:
            process.kill()
            process.wait()


def _answers(bot):
    with suppress(httpx.TransportError):
        return bot.http.get("/healthz")
    time.sleep(0.2)
    return None
