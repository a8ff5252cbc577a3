"""One driver for each way in. Each runs the agent in `agent.py`, and is seen only from outside."""

import threading
import time
import uuid
from contextlib import contextmanager, suppress
from functools import cached_property

import httpx
from langgraph.checkpoint.memory import InMemorySaver

from sayso.runners import kinds
from sayso_client import Client, SaysoError
from tests.promises import agent
from tests.support.bot import ALICE, Run
from tests.support.polling import poll
from tests.support.slack import eventually


class Job:
    """A job is one list of payments. A subclass says how it reaches Sayso."""

    way: str
    """The name of its graph or source. The agent that cannot hear a no adds `_careless`."""
    kind = None

    def __init__(
        self, bot, action, amounts, *, careless=False, requested_by=None, world=(), **args
    ):
        self.bot, self.slack, self.id = bot, bot.slack, uuid.uuid4().hex[:12]
        self.careless, self.requested_by = careless, requested_by
        self.graph = f"{self.way}_careless" if careless else self.way
        self.folder = bot.folder / self.id
        self.folder.mkdir()
        self.input = {"folder": str(self.folder), "action": action, "amounts": list(amounts)}
        self.input["args"] = args
        for condition in world:
            self.make(condition)

    def start(self):
        raise NotImplementedError

    def has_ended(self):
        """Returns whether the agent has stopped for good, in whatever way."""
        raise NotImplementedError

    def crash_and_recover(self):
        """Loses whatever carries the job on, and has it taken up again."""
        raise NotImplementedError

    def make(self, condition):
        """Makes the world `dearer`, `ever_dearer`, `slow` or `broken`."""
        (self.folder / condition).touch()

    def undo(self, condition):
        (self.folder / condition).unlink(missing_ok=True)

    @property
    def paid(self):
        return self._amounts("paid")

    @property
    def begun(self):
        return self._amounts("begun")

    @property
    def cards(self):
        found = self.slack.messages(containing=f"of {self.id}?")
        return [card for card in found if card.channel.startswith("C")]

    @property
    def gates(self):
        """Returns its pending gates, as the API lists them."""
        listed = self.bot.http.get("/v1/gates?status=pending&limit=500").json()["gates"]
        return [gate for gate in listed if self.id in gate["question"]]

    def card(self, number=1):
        """Waits for its first card, or a later one."""
        return eventually(lambda: self.cards[number - 1 :])[0]

    def click(self, label, user=ALICE, card=None):
        assert self.slack.click(user, card or self.card(), label).ok
        return self

    def answer(self, label, values=None, user=ALICE, card=None):
        Run(self.bot, self.id).answer(label, values, user, card or self.card())
        return self

    @contextmanager
    def refused(self, user):
        """Waits until this person is told, in private, why their click did not count."""
        before = len(self.slack.private(user))
        yield
        eventually(lambda: self.slack.private(user)[before:])

    def reply(self, words):
        """Waits for a reply with these words under one of its cards."""

        def replies():
            threads = (self.slack.thread(card) for card in self.cards)
            return [reply for thread in threads for reply in thread if words in reply.words]

        return eventually(replies)[-1]

    def ended(self):
        poll(self.has_ended)
        return self

    def close(self):
        """Takes it off the lists, which the next test reads."""
        self.undo("slow")
        for gate in self.gates:
            self.bot.http.post(f"/v1/runs/{gate['thread_id']}/cancel")

    def _amounts(self, name):
        file = self.folder / name
        return list(map(int, file.read_text().split())) if file.exists() else []


class Hosted(Job):
    way, kind = "hosted", kinds.HOSTED

    def start(self):
        self.bot.start(self.graph, self.input, thread_id=self.id, requested_by=self.requested_by)

    def has_ended(self):
        return Run(self.bot, self.id).state["status"] in ("done", "failed", "cancelled")

    def crash_and_recover(self):
        self.bot.restart()


class OnAgentServer(Hosted):
    """It is started as a hosted graph is. Only the rules file differs."""

    way, kind = "agent_server", kinds.REMOTE


class _Caller(Job):
    """A caller is a program of its own, for which a thread stands in."""

    kind = kinds.EXTERNAL

    def start(self):
        self._thread = threading.Thread(target=self._call_until_it_stops, daemon=True)
        self._thread.start()

    def has_ended(self):
        return not self._thread.is_alive()

    def crash_and_recover(self):
        """A thread cannot be killed, so the first caller stays where it is, as if it had hung."""
        self.start()
        self._thread.join(5)

    def _call_until_it_stops(self):
        with suppress(*self.expected_errors):
            self.call()


class OverHttp(_Caller):
    """It follows docs/reference/http.md with nothing but an HTTP client."""

    way = "http"
    expected_errors = (ConnectionError,)

    def call(self):
        for number in range(len(self.input["amounts"])):
            state = self.input | {"answered": number}
            if not (self._ask_and_pay(state, "first") or self._ask_and_pay(state, "again")):
                return

    def _ask_and_pay(self, state, attempt):
        """Returns False if the approval was withdrawn."""
        name = f"{self.id}-{state['answered']}-{attempt}"
        path = f"/v1/approvals/{name}"
        terms = {"id": name, "source": self.graph, "run": self.id}
        body = terms | {"interrupt": agent.question(state), "requested_by": self.requested_by}
        approval = self._send("POST", "/v1/approvals", body).raise_for_status().json()
        while approval["status"] == "pending":
            approval = self._send("GET", f"{path}?wait=20").json()
        if "resume" not in approval:
            return True

        asked = agent.question(state)
        comparison = {"interrupt": asked, "asks_again": attempt == "first"}
        if self._send("POST", f"{path}/compare", comparison).json()["changed"]:
            return False
        if not (approval["resume"] or self.careless):
            return True
        if self._send("POST", f"{path}/claim", key=uuid.uuid4().hex).status_code == 409:
            return True
        try:
            agent.pay(state, asked, approval["resume"])
        except ConnectionError as error:
            self._send("POST", f"{path}/outcome", {"ok": False, "text": str(error)})
            raise
        self._send("POST", f"{path}/outcome", {"ok": True, "text": "Paid."})
        return True

    def _send(self, method, path, body=None, key=None):
        """Waits out a restart of the bot."""
        headers = {"Idempotency-Key": key} if key else {}
        while True:
            with suppress(httpx.TransportError):
                return self.bot.http.request(method, path, json=body, headers=headers)
            time.sleep(0.1)


class RunGraph(_Caller):
    way = "run_graph"
    expected_errors = (ConnectionError, SaysoError)

    @cached_property
    def _saver(self):
        """It outlives a caller, as a database would."""
        return InMemorySaver()

    def call(self):
        graph = agent.build(
            agent.careless_step if self.careless else agent.careful_step, self._saver
        )
        client = Client(self.bot.url, "test-token")
        config = {"configurable": {"thread_id": self.id}}
        options = {"source": self.graph, "requested_by": self.requested_by}
        client.run_graph(graph, self.input, config, turn="1", **options)


WAYS = {job.way: job for job in (Hosted, OnAgentServer, OverHttp, RunGraph)}
