"""`run_graph`, in a process of its own, beside our LangGraph and beside LangGraph 1.0."""

import json
import os
import select
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.bot import Run
from tests.support.processes import clean_environment
from tests.support.slack import eventually

pytestmark = pytest.mark.one_database
RULES = """
[source.words]
[graph.words]
answers = { approve = "yes", reject = "no" }
"""
KILLED = {"raised": "SIGKILL"}


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES)


@pytest.fixture(scope="module", params=["current", "1.0"])
def caller(request, bot):
    python = request.getfixturevalue("old_python") if request.param == "1.0" else sys.executable
    env = {"SAYSO_URL": bot.url, "SAYSO_API_TOKEN": "test-token"}
    if request.param == "current":
        env["PYTHONPATH"] = str(Path(__file__).parents[2] / "client")
    with subprocess.Popen(
        [python, Path(__file__).with_name("caller.py")],
        env=clean_environment() | env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        yield process


class Thread:
    def __init__(self, bot, caller, folder):
        self.bot, self.caller, self.folder = bot, caller, folder
        self.id, self.pid, self.answered = uuid.uuid4().hex[:12], None, set()

    def start(self, graph, **options):
        job = {"graph": graph, "thread": self.id, "folder": str(self.folder), "source": "words"}
        self.caller.stdin.write(json.dumps(job | options).encode() + b"\n")
        self.pid = int(self.caller.stdout.readline())

    def result(self, answers=()):
        """Waits for the call, and gives the thread's nth card the nth of `answers`."""

        def has_ended():
            for approval, label in zip(self.approvals if answers else [], answers, strict=False):
                if label and approval.id not in self.answered:
                    self.answered.add(approval.id)
                    approval.approve() if label == "Approve" else approval.answer(label)
            return select.select([self.caller.stdout], [], [], 0.05)[0]

        eventually(has_ended, 40)
        code, self.pid = int(self.caller.stdout.readline()), None
        assert code in (0, -signal.SIGKILL)
        return KILLED if code else json.loads((self.folder / "result").read_text())

    def call(self, graph, *answers, **options):
        self.start(graph, **options)
        return self.result(answers)

    def kill(self):
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)
        self.result()

    @property
    def approvals(self):
        found = self.bot.sql(
            f"SELECT thread_id FROM sayso_gates WHERE thread_id LIKE '{self.id}-%%' ORDER BY number"
        )
        return [Run(self.bot, each) for (each,) in found]

    @property
    def shown(self):
        """The status of each approval, and whether it is reported as done or as failed."""
        found = [self.bot.http.get(f"/v1/approvals/{each.id}").json() for each in self.approvals]
        return [(each["status"], each["outcome"] and each["outcome"]["ok"]) for each in found]


@pytest.fixture
def thread(bot, caller, tmp_path):
    thread = Thread(bot, caller, tmp_path)
    yield thread
    if thread.pid:
        thread.kill()


@pytest.mark.storm
def test_a_kill_after_every_write_and_request_repeats_no_card_input_or_verdict(thread):
    answers, kills = ["Approve", "Reject", "Approve"], 0
    while (result := thread.call("nested", *answers, dying=True)) == KILLED:
        kills += 1
        assert kills < 100
    assert result == {"inputs": ["1"], "heard": ["yes", "no", "yes"], "outcome": "Heard 3."}
    assert thread.shown == [("approved", True), ("rejected", True), ("approved", True)]
    assert thread.approvals[0].reply("Heard 3.")
    assert kills > 20


@pytest.mark.parametrize(("graph", "is_async"), [("twice", True), ("functional", False)])
def test_a_yes_never_answers_the_same_question_asked_again(thread, graph, is_async):
    thread.start(graph, is_async=is_async)
    eventually(lambda: thread.approvals)[0].approve()
    eventually(lambda: thread.approvals[1:])
    thread.kill()
    result = thread.call(graph, None, "Reject", is_async=is_async)
    assert (result["inputs"], result["heard"]) == (["1"], ["yes", "no"])
    assert thread.call(graph, is_async=is_async) == result
    assert thread.shown == [("approved", True), ("rejected", True)]


def test_parallel_interrupts_are_asked_together_and_each_gets_its_own_verdict(thread):
    assert thread.call("parallel", timeout=0)["raised"] == "TimedOut"
    assert thread.shown == [("pending", None)] * 2
    heard = thread.call("parallel", "Approve", "Reject", "Reject")["heard"]
    assert (sorted(heard), len(thread.approvals)) == (["no", "no", "yes"], 3)


def test_a_no_that_cannot_be_sent_stops_the_graph_and_closes_the_other_cards(thread):
    assert thread.call("parallel", "Reject", source="api")["raised"] == "Stopped"
    assert thread.call("parallel", source="api")["raised"] in ("Stopped", "Withdrawn")
    assert thread.shown == [("rejected", None), ("withdrawn", None)]


def test_a_node_that_raises_is_reported_and_its_retry_keeps_the_verdict(thread):
    assert thread.call("failing", "Approve")["raised"] == "ConnectionError"
    assert thread.approvals[0].reply("The bank is closed")
    assert thread.call("failing", None, "Reject")["heard"] == ["yes", "no"]
    assert thread.shown == [("approved", False), ("rejected", True)]


def test_a_retry_policy_does_not_make_a_node_ask_again(thread):
    first = thread.call("retried", "Approve", "Reject", "Approve")
    assert "heard" in first or "lost its answer" in first["why"]  # as it does in LangGraph 1.0
    assert (thread.call("retried")["heard"], len(thread.approvals)) == (["yes", "no"], 2)


def test_a_later_turn_is_a_new_question_and_an_earlier_one_is_not_run_again(thread):
    assert thread.call("once", "Approve")["heard"] == ["yes"]
    assert thread.call("once", turn="2", timeout=0)["raised"] == "TimedOut"
    assert "was followed by" in thread.call("once")["why"]
    result = thread.call("once", None, None, "Reject", turn="3", has_input=False)
    assert (result["inputs"], result["heard"]) == (["1", "2"], ["yes", "no"])
    assert thread.shown == [("approved", True), ("withdrawn", None), ("rejected", True)]


def test_a_yes_is_not_sent_to_a_question_that_has_changed(thread):
    (thread.folder / "price").write_text("10")
    thread.call("price", timeout=0)
    thread.approvals[0].approve()
    (thread.folder / "price").write_text("9999")
    assert thread.call("price", None, "Reject")["heard"] == ["no"]
    assert thread.shown == [("withdrawn", None), ("rejected", True)]


def test_values_that_are_not_json_are_sent_as_text(thread):
    assert thread.call("odd", "Approve", source="api")["heard"] == [
        {"invoice": {"total": "1.10", "due": "2030-01-02"}, "tags": ["a", "b"], "rate": "nan"}
    ]


def test_a_static_breakpoint_is_refused_before_anything_runs(thread):
    assert "static breakpoint" in thread.call("breakpoint")["why"]
    assert thread.approvals == []
