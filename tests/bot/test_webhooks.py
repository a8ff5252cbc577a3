"""Signed webhooks."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook

from sayso.webhooks import WAITS
from tests.support.bot import Run, graphs_in
from tests.support.slack import eventually

SECRET = "whsec_" + base64.b64encode(b"x" * 32).decode()
GRAPHS = graphs_in("plain.py", "pay", "raises")


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        Webhook(SECRET).verify(body, dict(self.headers))
        self.server.seen.append((self.path, self.headers["webhook-id"], body))
        self.server.answering.wait()
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.seen, server.status, server.answering = [], 204, threading.Event()
        url = f"http://127.0.0.1:{server.server_port}/hook"
        server.settings = {"SAYSO_WEBHOOK_URL": url, "SAYSO_WEBHOOK_SECRET": SECRET}
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


def test_each_event_is_sent_signed_and_a_slow_receiver_delays_no_card(launch, receiver):
    bot = launch(GRAPHS, **receiver.settings)
    done, cancelled, failed = bot.start("pay"), bot.start("pay"), bot.start("raises")
    done.approve().reply("Paid.")
    cancelled.card()
    bot.http.post(f"/v1/runs/{cancelled.id}/cancel")
    eventually(lambda: len(receiver.seen) == 7)
    events = [json.loads(body) for *_, body in receiver.seen]
    assert {(e["type"], e["data"]["thread_id"], e["data"]["status"]) for e in events} == {
        ("gate.opened", done.id, "pending"),
        ("gate.decided", done.id, "approved"),
        ("run.done", done.id, "done"),
        ("gate.opened", cancelled.id, "pending"),
        ("gate.decided", cancelled.id, "withdrawn"),
        ("run.cancelled", cancelled.id, "cancelled"),
        ("run.failed", failed.id, "failed"),
    }


def test_a_timeout_and_a_yes_that_is_later_withdrawn_are_sent(launch_once, receiver):
    receiver.answering.set()
    bot = launch_once([], **receiver.settings)
    calls = [{"name": "pay", "args": {"n": n}} for n in (1, 2)]
    allowed = [{"action_name": "pay", "allowed_decisions": ["approve"]}]
    batch = {"action_requests": calls, "review_configs": allowed}
    bot.http.post("/v1/approvals", json={"id": "late", "question": "Go?", "timeout": 0.2})
    bot.http.post("/v1/approvals", json={"id": "changed", "interrupt": "Go?"})
    bot.http.post("/v1/approvals", json={"id": "batch", "interrupt": batch})
    Run(bot, "changed").approve()
    Run(bot, "batch").approve(card=Run(bot, "batch").card("n: 1"))
    bot.http.post("/v1/approvals/changed/compare", json={"interrupt": "Stop?"})
    bot.http.post("/v1/approvals/batch/cancel")

    def decided():
        events = [json.loads(body) for *_, body in receiver.seen]
        gates = [event["data"] for event in events if event["type"] == "gate.decided"]
        return {(g["thread_id"], g["status"], g["ending"], g["cause"]) for g in gates}

    eventually(lambda: len(decided()) >= 6)
    assert decided() == {
        ("late", "withdrawn", "not_done", "timed_out"),
        ("changed", "approved", "going_on", None),
        ("changed", "withdrawn", "not_done", "changed"),
        ("batch", "approved", "going_on", None),
        ("batch", "approved", "not_done", "cancelled"),
        ("batch", "withdrawn", "not_done", "cancelled"),
    }


@pytest.mark.storm
def test_a_failure_is_shown_and_tried_again_unchanged_across_a_kill(launch, receiver):
    receiver.status = 307
    receiver.answering.set()
    bot = launch(GRAPHS, **receiver.settings)
    bot.start("pay")
    eventually(lambda: "sayso_failing_webhooks 1.0" in bot.http.get("/metrics").text)
    assert bot.http.get("/readyz").json()["status"] == "ok"
    receiver.status = 410
    bot.restart()
    eventually(lambda: bot.sql("SELECT 1 FROM sayso_messages WHERE state = 'dropped'"))
    receiver.status = 200
    assert "HTTP 410" in bot.cli("jobs", "--retry").out
    eventually(lambda: "sayso_failing_webhooks 0.0" in bot.http.get("/metrics").text)
    assert len(receiver.seen) >= 3
    assert [path for path, *_ in set(receiver.seen)] == ["/hook"]
    assert sum(WAITS) > 86400


def test_a_url_without_a_sound_secret_stops_the_start(launch_once, receiver):
    bot = launch_once(GRAPHS, wait=False, **receiver.settings | {"SAYSO_WEBHOOK_SECRET": "hunter2"})
    assert bot.process.wait().err.startswith("SAYSO_WEBHOOK_SECRET: must be whsec_")
