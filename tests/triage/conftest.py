import copy
import itertools
import os
import sqlite3

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from sayso import Declined
from sayso_triage.graph import graph
from tests.triage.fakes import FakeHelpDesk, FakeStripe


class Agent:
    """Runs the graph as Sayso does: with a checkpointer, on one thread for each ticket."""

    def __init__(self, connection):
        self.graph = copy.copy(graph)
        self.graph.checkpointer = SqliteSaver(connection)
        self._ids = itertools.count(1)

    def submit(self, body, email="ada@example.com", **fields):
        ticket = {"ticket_id": f"T{next(self._ids)}", "body": body, **fields}
        run = Run(self.graph, ticket["ticket_id"])
        return run.go(ticket | ({"customer_email": email} if email else {}))


class Run:
    def __init__(self, graph, thread_id):
        self.graph = graph
        self.config = {"configurable": {"thread_id": thread_id}}

    def go(self, given, config=None):
        self.state = self.graph.invoke(given, config or self.config, durability="sync")
        self.card = next((each.value for each in self.state.get("__interrupt__", [])), None)
        self.outcome = self.state.get("outcome")
        return self

    def approve(self, note=None, **edits):
        args = self.card["action"]["args"] | edits
        gate_id = f"gate-{self.config['configurable']['thread_id']}"
        verdict = {"approved": True, "args": args, "note": note, "gate_id": gate_id}
        return self.go(Command(resume=verdict))

    def reject(self, note=None, approver="U1"):
        return self.go(Command(resume=Declined(approver=approver, note=note, reason=note)))

    def follow_up(self, *texts):
        """Starts the graph again with more of the customer's messages."""
        return self.go({"follow_ups": [*self.state.get("follow_ups", []), *texts]})

    def retry(self):
        return self.go(None)

    def replay(self, node):
        """Runs the node again, as after a crash between its effects and its checkpoint."""
        history = self.graph.get_state_history(self.config)
        return self.go(None, next(each for each in history if each.next == (node,)).config)


@pytest.fixture(autouse=True)
def env(monkeypatch, tmp_path):
    """Clears the settings, and gives a function that sets some."""
    for name in list(os.environ):
        if name.startswith(
            ("TRIAGE_", "STRIPE_", "ZENDESK_", "SAYSO_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)

    def set_all(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)

    set_all(SAYSO_DATABASE_URL=f"sqlite:///{tmp_path}/sayso.db")
    return set_all


@pytest.fixture
def agent(tmp_path):
    connection = sqlite3.connect(tmp_path / "checkpoints.db", check_same_thread=False)
    connection.execute("PRAGMA synchronous = OFF")
    yield Agent(connection)
    connection.close()


@pytest.fixture
def stripe(env):
    with FakeStripe() as fake:
        env(STRIPE_API_KEY="sk_test_local", STRIPE_API_URL=fake.url)
        yield fake


@pytest.fixture
def desk(env):
    with FakeHelpDesk() as fake:
        env(TRIAGE_WEBHOOK_URL=fake.url, TRIAGE_WEBHOOK_SECRET=fake.secret)
        yield fake
