"""A running `sayso serve`, seen from outside: its HTTP API, its commands and its Slack."""

import json
import uuid
from pathlib import Path

import httpx
import sqlalchemy as sa

from tests.support.polling import poll
from tests.support.postgres import free_port
from tests.support.processes import Process
from tests.support.slack import eventually

ALICE, BOB, CAROL, DAVE = "U0ALICE", "U0BOB", "U0CAROL", "U0DAVE"
GUEST, OUTSIDER = "U0GUEST", "U0OUTSIDER"
APPROVALS, FINANCE = "C0APPROVALS", "C0FINANCE"
HOUR, DAY = 3600, 86400
GRAPHS = Path(__file__).parents[1] / "graphs"
EXAMPLES = Path(__file__).parents[2] / "examples"


def graphs_in(file, *names):
    return [f"{name}={GRAPHS / file}:{name}" for name in names]


class Bot:
    def __init__(self, slack, folder, database_url, graphs, *, socket_mode=True, **env):
        self.slack, self.folder, self.graphs = slack, folder, list(graphs)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": "Bearer test-token"},
            timeout=30,
            trust_env=False,
            verify=False,  # plain HTTP: this only saves loading the certificates
        )
        self.env = {
            **slack.env(socket_mode),
            "SAYSO_CHANNEL": APPROVALS,
            "SAYSO_APPROVERS": "channel",
            "SAYSO_DATABASE_URL": database_url,
            "SAYSO_API_TOKEN": "test-token",
            "SAYSO_POST_INTERVAL": "0s",
            "SAYSO_TAKEOVER_AFTER": "1s",
            **env,
        }
        if not socket_mode:
            slack.sandbox.events_urls.append(f"{self.url}/slack/events")

    def spawn(self):
        flags = [part for graph in self.graphs for part in ("--graph", graph)]
        self.process = Process(["serve", "--port", self.port, *flags], self.env, self.folder)
        return self

    def ready(self):
        eventually(lambda: '"ready"' in self.process.err or self.process.code is not None, 60)
        assert self.process.code is None, self.process.err
        return self

    def restart(self, **env):
        self.process.kill()
        self.env |= env
        return self.spawn().ready()

    def close(self):
        self.process.kill()
        self.http.close()

    def cli(self, *arguments, **env):
        return Process(arguments, self.env | env, self.folder).wait()

    def travel(self, seconds):
        """Puts the clock this far ahead of the real one."""
        (self.folder / "clock.new").write_text(str(seconds))
        (self.folder / "clock.new").replace(self.folder / "clock")

    def start(self, graph, given=None, **more):
        body = {"graph": graph, "input": given or {}, "thread_id": uuid.uuid4().hex[:12]} | more
        response = self.http.post("/v1/runs", json=body)
        assert response.status_code == 202, response.text
        return Run(self, body["thread_id"])

    def audit(self, *flags):
        return [json.loads(line) for line in self.cli("audit", "--json", *flags).out.splitlines()]

    def sql(self, statement):
        url = self.env["SAYSO_DATABASE_URL"].replace("postgresql:", "postgresql+psycopg:")
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def told(self, user, words):
        """Waits until this person has been told so privately."""

        def said():
            modal = self.slack.modal(user)
            seen = [*self.slack.private(user), *([modal] if modal else [])]
            return [each for each in seen if words in each.words]

        return eventually(said)[-1]

    def ask(self, user, text):
        """The answer to a slash command."""
        before = len(self.slack.private(user))
        assert self.slack.command(user, text).ok
        return eventually(lambda: self.slack.private(user)[before:])[-1]


class Run:
    def __init__(self, bot, thread_id):
        self.bot, self.slack, self.id = bot, bot.slack, thread_id

    @property
    def state(self):
        return self.bot.http.get(f"/v1/runs/{self.id}").json()

    @property
    def gates(self):
        return self.state["gates"]

    @property
    def effects(self):
        """What the graph really did."""
        file = self.bot.folder / "effects.jsonl"
        rows = map(json.loads, file.read_text().splitlines() if file.exists() else [])
        return [row["effect"] for row in rows if row["thread_id"] == self.id]

    @property
    def cards(self):
        """And failure notices that have no card above them."""
        found = self.slack.messages(containing=f"thread {self.id}")
        return [each for each in found if each.channel.startswith("C")]

    def card(self, containing="", number=0):
        return eventually(lambda: [c for c in self.cards if containing in c.words][number:])[0]

    def until(self, status, timeout=15):
        __tracebackhide__ = True
        try:
            return poll(lambda: (now := self.state)["status"] == status and now, timeout)
        except AssertionError:
            raise AssertionError(f"Not {status}: {self.state}\n{self.bot.process.err}") from None

    def reply(self, containing, card=None):
        def replies():
            cards = [card] if card else self.cards
            return [r for c in cards for r in self.slack.thread(c) if containing in r.words]

        return eventually(replies)[-1]

    def approve(self, user=ALICE, card=None):
        assert self.slack.click(user, card or self.card(), "Approve").ok
        return self

    def answer(self, label, values=None, user=ALICE, card=None):
        """Presses a button that opens a form, and submits the form."""
        assert self.slack.submit(user, values, self.form(label, user, card)).ok
        return self

    def form(self, label, user=ALICE, card=None):
        before = (self.slack.modal(user) or None) and self.slack.modal(user).snapshot()
        assert self.slack.click(user, card or self.card(), label).ok
        return eventually(lambda: (now := self.slack.modal(user)) and now != before and now)


def shows(message, words):
    """Waits until a message or view shows these words."""
    __tracebackhide__ = True
    try:
        eventually(lambda: words in message.words)
    except AssertionError:
        raise AssertionError(f"{words!r} never appeared in:\n{message.words}") from None
    return message
