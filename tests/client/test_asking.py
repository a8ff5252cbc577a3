"""`ask`, `report` and `cancel`."""

import asyncio
import json
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import pytest

from sayso_client import AsyncClient, Client, Refused, SaysoError, Spent, TimedOut, Withdrawn
from tests.support.bot import ALICE, DAY, Run, shows
from tests.support.processes import clean_environment

pytestmark = pytest.mark.one_database
RULES = """
[[rule]]
name = "soon"
action = "wait"
expire_after = "1h"

[[rule]]
name = "wires"
action = "wire"
at_most_once = true

[source.ci]
token_env = "CI_TOKEN"
"""
PENDING = {"id": "a", "status": "pending", "verdict": None}
YES = {"approved": True, "args": {}, "approver": ALICE, "approvers": [], "note": "", "gate_id": "g"}


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES, CI_TOKEN="ci-token")


@pytest.fixture
def client(bot):
    return Client(bot.url, "test-token")


@pytest.fixture
def run(bot):
    return Run(bot, f"a/b?#{uuid.uuid4().hex[:8]}")


@pytest.fixture
def asking(client, run):
    with ThreadPoolExecutor() as pool:
        yield lambda **keys: pool.submit(client.ask, "Pay?", id=run.id, **{"timeout": 30} | keys)


def status(run):
    return dict(run.bot.sql("SELECT thread_id, status FROM sayso_gates"))[run.id]


@contextmanager
def answering(*replies, keys=None):
    """A server that gives these replies in turn, and then repeats the last."""
    replies = list(replies)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            if keys is not None:
                keys.append(self.headers["Idempotency-Key"])
            code, body = replies.pop(0) if replies[1:] else replies[0]
            self.send_response(code)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield Client(f"http://127.0.0.1:{server.server_port}", "token")
        finally:
            server.shutdown()


def test_an_edited_yes_arrives_across_a_restart_and_its_outcome_is_shown(bot, client, run, asking):
    action = {"name": "pay", "args": {"amount": 120, "fee": Decimal("0.10")}}
    waiting = asking(action=action, decisions=["approve", "edit", "reject"])
    run.card()
    bot.restart()
    run.answer("Edit", {"amount": "80"})
    verdict = waiting.result()
    assert verdict
    assert (verdict.args, verdict.approver) == ({"amount": 80, "fee": "0.10"}, ALICE)
    client.report(verdict.id, ok=True, text="Paid 80")
    assert run.reply("Paid 80")


def test_a_no_is_false_and_is_given_again_for_the_same_id(client, run, asking):
    waiting = asking()
    run.answer("Reject", {"Note": "Why?"})
    verdict = waiting.result()
    assert (bool(verdict), verdict.status, verdict.note) == (False, "rejected", "Why?")
    assert client.ask("Pay?", id=run.id) == verdict


def test_an_expiry_is_false(bot, run, asking):
    waiting = asking(action="wait", timeout=DAY)
    run.card()
    bot.travel(DAY)
    assert (bool(waiting.result()), waiting.result().status) == (False, "expired")


def test_a_card_is_withdrawn_by_cancel_and_not_by_another_question_with_its_id(client, run, asking):
    waiting = asking()
    run.card()
    with pytest.raises(Refused, match="something else"):
        client.ask("Another?", id=run.id)
    assert status(run) == "pending"
    client.cancel(run.id)
    with pytest.raises(Withdrawn):
        waiting.result()


def test_a_timeout_withdraws_the_card(client, run):
    with pytest.raises(TimedOut):
        client.ask("Pay?", id=run.id, timeout=0.1)
    assert status(run) == "withdrawn"
    assert run.card("Nobody answered in time")


def test_the_timeout_is_sent_and_reads_the_same_when_the_server_notices_first(launch_once):
    bot = launch_once([])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(Client(bot.url, "test-token").ask, "Pay?", id="late", timeout=30)
        card = Run(bot, "late").card()
        bot.travel(DAY)
        assert isinstance(waiting.exception(15), TimedOut)
    shows(card, "Nobody answered in time")


@pytest.mark.parametrize("keys", [{"once": True}, {"action": "wire"}])
def test_a_job_that_is_run_again_cannot_spend_its_yes_again(client, run, asking, keys):
    waiting = [asking(run="job", turn="1", **keys) for _ in range(3)]
    run.approve()
    errors = [job.exception() for job in waiting]
    assert (errors.count(None), sum(isinstance(error, Spent) for error in errors)) == (1, 2)
    client.report(run.id, ok=True, text="Paid")
    assert run.reply("Paid")


def test_a_claim_is_repeated_with_one_key_for_each_call():
    approved, keys = (200, PENDING | {"status": "approved", "verdict": YES}), []
    with answering(approved, (503, ""), approved, keys=keys) as client:
        assert client.ask("Pay?", once=True)
        assert client.ask("Pay?", once=True)
    _, lost, repeated, _, later = keys
    assert lost == repeated != later


def test_a_source_never_reads_or_closes_the_approval_of_another_with_its_id(bot, client, run):
    bot.http.post("/v1/approvals", json={"id": run.id, "question": "Theirs?"})
    run.approve()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.ask, "Ours?", id=run.id, source="ci", once=True, timeout=30)
        run.answer("Approve with note", {"Note": "Ours"}, card=run.card("Ours?"))
        assert waiting.result().note == "Ours"
    client.report(run.id, ok=True, text="Deployed")
    shows(run.card("Ours?"), "Deployed")
    assert bot.http.get(f"/v1/approvals/{quote(run.id, safe='')}").json()["outcome"] is None

    assert client.ask("Theirs?", id=run.id, once=True)
    with pytest.raises(SaysoError, match="Say which"):
        client.cancel(run.id)
    client.report(run.id, ok=True, text="Paid", source="api")
    shows(run.card("Theirs?"), "Paid")


def test_a_cancelled_task_withdraws_its_card_and_blocks_no_other(bot, run):
    client, other = AsyncClient(bot.url, "test-token"), Run(bot, uuid.uuid4().hex)

    async def scenario():
        first, second = (asyncio.create_task(client.ask("Pay?", id=r.id)) for r in (run, other))
        await asyncio.to_thread(other.approve)
        await client.report((await second).id, ok=False, text="The bank is closed")
        first.cancel()
        with pytest.raises(asyncio.CancelledError):
            await first

    asyncio.run(scenario())
    assert status(run) == "withdrawn"
    assert other.reply("The bank is closed")


def test_ctrl_c_withdraws_the_card_of_a_program_that_has_no_langgraph(bot, run):
    program = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.modules.update(sayso=None, langgraph=None, typing_extensions=None)
import sayso_client
sayso_client.Client().ask("Pay?", id={run.id!r}, timeout=30)
"""
    with subprocess.Popen(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parents[2] / "client",
        env=clean_environment() | {"SAYSO_URL": bot.url, "SAYSO_API_TOKEN": "test-token"},
    ) as process:
        run.card()
        process.send_signal(signal.SIGINT)
    assert (process.returncode, status(run)) == (-signal.SIGINT, "withdrawn")


@pytest.mark.parametrize(
    ("settings", "keys", "cause"),
    [
        ({"token": "wrong"}, {}, "This token is wrong"),
        ({"token": ""}, {}, "SAYSO_API_TOKEN"),
        ({"url": "localhost:1"}, {}, "SAYSO_URL"),
        ({}, {"decisions": ["accept"]}, "decisions.0"),
        ({}, {"rational": "A typo"}, "rational"),
    ],
)
def test_an_error_names_its_cause(bot, settings, keys, cause):
    with pytest.raises(SaysoError, match=cause):
        Client(**{"url": bot.url, "token": "test-token"} | settings).ask("Pay?", **keys)


def test_a_busy_server_is_asked_again():
    approved = PENDING | {"status": "approved", "verdict": YES}
    with answering((503, ""), (202, PENDING), (429, ""), (503, ""), (200, approved)) as client:
        assert client.ask("Pay?")


def test_a_verdict_that_comes_as_the_time_runs_out_is_returned():
    approved = PENDING | {"status": "approved", "verdict": YES}
    with answering((202, PENDING), (409, {"detail": []}), (200, approved)) as client:
        assert client.ask("Pay?", timeout=0)


@pytest.mark.parametrize(
    "reply",
    [
        (200, "OK"),
        (200, PENDING | {"status": "approved"}),
        (200, PENDING | {"status": "fine", "verdict": YES}),
        (200, PENDING | {"status": "approved", "verdict": YES | {"approved": False}}),
        (302, PENDING | {"status": "approved", "verdict": YES}),
    ],
)
def test_a_nonsense_reply_is_no_verdict(reply):
    with answering(reply) as client, pytest.raises(SaysoError, match="not as Sayso does"):
        client.ask("Pay?")
