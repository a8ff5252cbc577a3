"""Graphs on an Agent Server, against the real `langgraph dev`."""

import asyncio
import json
import shutil
import ssl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from unittest.mock import AsyncMock, Mock

import httpx
import pytest
from structlog.testing import capture_logs

from sayso.domain.callers import RemoteGraph
from sayso.errors import ServerDown
from sayso.runners.remote import watcher
from sayso.runners.remote.server import Server, remote_id
from tests.client.dev import approve, sayso_dev
from tests.support.agent_server import AgentServer
from tests.support.bot import ALICE, EXAMPLES, GRAPHS, shows
from tests.support.processes import Process
from tests.support.slack import eventually

pytestmark = pytest.mark.slow
CALL = {"action_requests": [{"name": "pay", "args": {"n": 1}}], "review_configs": []}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    shutil.copytree(EXAMPLES / "agent_server", folder, dirs_exist_ok=True)
    for name in ("remote.py", "effects.py"):
        shutil.copy(GRAPHS / name, folder)
    config = json.loads((folder / "langgraph.json").read_text())
    config["graphs"] |= dict.fromkeys(["plain", "literal"], "./remote.py:graph")
    (folder / "langgraph.json").write_text(json.dumps(config))
    with AgentServer(folder) as server:
        yield server


@pytest.fixture(scope="module")
def bot(server, launch_shared_replica):
    rules = (server.folder / "sayso.toml").read_text().replace("http://127.0.0.1:2024", server.url)
    rules += f"""
    [graph.plain]
    url = "{server.url}"
    adopt = true
    [graph.words]
    url = "{server.url}"
    assistant = "literal"
    [graph.words.gate.ask]
    answers = {{ approve = "yes", reject = "no" }}
    """
    return launch_shared_replica([], rules=rules)


def test_a_verdict_is_sent_once_with_its_context_though_the_bot_dies_just_after(bot, server):
    run = server.started(bot, "words", "twice", context={"tenant": "acme"}).approve()
    eventually(lambda: len(server.http.get(f"/threads/{remote_id(run.id)}/runs").json()) == 3)
    bot.restart()
    run.answer("Reject", card=run.card("Second?")).reply("Finished there.")
    assert server.effects(run) == [["yes", "no", "acme"]]
    assert bot.http.get(f"/v1/runs/{run.id}/state").json()["values"]["outcome"] == "Finished there."


def test_others_threads_are_adopted_and_withdrawn_when_they_move_on(bot, server):
    call = server.paused_by_another(bot, given={"payload": CALL}, context={"tenant": "acme"})
    refused, answered, deleted = (server.paused_by_another(bot) for _ in range(3))
    example = server.paused_by_another(bot, "billing", {"invoice": "A-17", "amount": 480})
    call.approve()
    example.approve()
    assert "leaves its thread paused" in refused.card().words
    refused.answer("Reject")
    cards = [answered.card(), deleted.card()]
    body = {"assistant_id": "plain", "command": {"resume": "theirs"}}
    server.http.post(f"/threads/{answered.id}/runs", json=body)
    server.http.delete(f"/threads/{deleted.id}")

    assert [shows(card, "elsewhere").buttons for card in cards] == [[], []]
    call.reply("Finished there.")
    example.reply("Credited 480")
    shows(refused.card(), "stays paused")
    assert server.effects(call) == [[{"decisions": [{"type": "approve"}]}, None, "acme"]]
    assert (server.effects(refused), len(refused.cards)) == ([], 1)
    assert server.http.get(f"/threads/{refused.id}").json()["status"] == "interrupted"
    assert [answered.until("done")["gates"][0]["status"], deleted.state["status"]] == [
        "withdrawn",
        "cancelled",
    ]


def test_a_resume_does_not_go_back_to_the_checkpoint_that_the_last_run_began_at(bot, server):
    run = server.forked_by_another(bot, "plain", {"tenant": "acme"})
    run.approve().reply("Finished there.")
    ((verdict, _, tenant),) = server.effects(run)
    assert (verdict["approved"], tenant, len(run.cards)) == (True, "acme", 1)


def test_a_failure_there_is_retried_without_sending_the_verdict_again(bot, server):
    run = server.started(bot, "words", "broken", "twice").approve()
    notice = run.reply("The bank is closed")
    (server.folder / f"broken-{remote_id(run.id)}").unlink()
    bot.slack.click(ALICE, notice, "Retry")
    run.answer("Reject", card=run.card("Second?")).until("done")
    assert server.effects(run) == [["yes", "no", None]]


def test_a_failed_thread_is_not_started_again_once_deleted_and_is_adopted_if_it_goes_on(
    bot, server
):
    deleted, carried_on = (server.started(bot, "plain", "broken").approve() for _ in range(2))
    notices = [run.reply("The bank is closed") for run in (deleted, carried_on)]
    server.http.delete(f"/threads/{remote_id(deleted.id)}")
    body = {"assistant_id": "plain", "input": {"payload": "Next?"}}
    server.http.post(f"/threads/{remote_id(carried_on.id)}/runs", json=body)
    bot.slack.click(ALICE, notices[0], "Retry")
    assert len(deleted.until("cancelled")["gates"]) == 1
    assert "Approve" in carried_on.card("Next?").buttons


@pytest.mark.parametrize("body", [b"404 page not found", b'{"message": "no route"}'])
def test_a_proxys_404_is_an_outage_and_not_a_deletion(body):
    class Lost(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404)
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Lost) as proxy:
        Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        graph = RemoteGraph(url=f"http://127.0.0.1:{proxy.server_port}", assistant="a")
        with pytest.raises(ServerDown):
            asyncio.run(Server(graph, None).snapshot(remote_id("t"), 1))
        proxy.shutdown()


@pytest.mark.usefixtures("bot")  # which keeps it on the worker that has the Agent Server
def test_the_example_works_against_sayso_dev(server, tmp_path):
    shutil.copytree(EXAMPLES / "agent_server", tmp_path, dirs_exist_ok=True)
    rules = tmp_path / "sayso.toml"
    rules.write_text(rules.read_text().replace("http://127.0.0.1:2024", server.url))
    with sayso_dev(tmp_path) as printed:
        runs = f"{printed['SAYSO_URL']}/v1/runs"
        headers = {"Authorization": f"Bearer {printed['SAYSO_API_TOKEN']}"}
        with httpx.Client(headers=headers, trust_env=False) as http:
            body = {"graph": "billing", "input": {"invoice": "B-42", "amount": 90}}
            http.post(runs, json=body | {"thread_id": "from-dev"}).raise_for_status()
            approve(printed, "B-42")
            outcome = eventually(lambda: http.get(f"{runs}/from-dev").json()["outcome"])
    assert outcome == "Credited 90 on B-42."


def test_a_server_that_is_down_is_an_outage_and_gets_no_ambient_key(launch_once):
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            keys.add(self.headers["x-api-key"])
            self.send_error(503)

        def log_message(self, *_):
            pass

    keys = set()
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as down:
        Thread(target=down.serve_forever, args=[0.05], daemon=True).start()
        rules = f'[graph.billing]\nurl = "http://127.0.0.1:{down.server_port}"'
        bot = launch_once([], rules=rules, LANGSMITH_API_KEY="ambient")
        run = bot.start("billing")
        eventually(
            lambda: bot.http.get("/readyz").json().get("agent_servers") == {"billing": "HTTP 503"}
        )
        assert "FAIL  Agent Server of billing" in bot.cli("doctor").out
        assert (run.state["status"], keys) == ("running", {None})
        (bot.folder / "sayso.toml").write_text(rules.replace("http:", "https:"))
        assert "TLS failed" in bot.cli("doctor").out
        down.shutdown()


def test_a_slow_server_over_https_is_not_blamed_on_its_certificate(monkeypatch):
    timeout = httpx.ReadTimeout("")
    timeout.__context__ = ssl.SSLWantReadError()  # as anyio leaves it while it waits for bytes
    monkeypatch.setattr(
        httpx.AsyncHTTPTransport, "handle_async_request", AsyncMock(side_effect=timeout)
    )
    server = Server(RemoteGraph(url="https://127.0.0.1:1", assistant="a"), None)
    with pytest.raises(ServerDown, match="that it is up"):
        asyncio.run(server.check())
    assert server.problem == "unreachable"


def test_an_outage_is_logged_when_it_appears_or_changes(monkeypatch):
    monkeypatch.setattr(watcher, "_POLL_SECONDS", 0)
    monkeypatch.setattr(watcher.Watcher, "_waiting_pauses", lambda *_: {})
    down, refusing = ServerDown("unreachable"), ServerDown("HTTP 401")
    checks = [down, down, refusing, refusing, None, refusing, asyncio.CancelledError]
    server = Mock(check=AsyncMock(side_effect=checks), graph=Mock(adopt=False))
    with capture_logs() as logs, pytest.raises(asyncio.CancelledError):
        asyncio.run(watcher.Watcher(None, "billing", server).watch())
    outages = [line for line in logs if line["event"] == "agent_server_unavailable"]
    assert [line["cause"] for line in outages] == ["unreachable", "HTTP 401", "HTTP 401"]


def test_a_remote_graph_cannot_be_hosted(tmp_path):
    source = "from langgraph.pregel.remote import RemoteGraph\n"
    (tmp_path / "g.py").write_text(source + "g = RemoteGraph('a', url='http://127.0.0.1:1')")
    assert "[graph.NAME]" in Process(["check", "--graph", "g.py:g"], {}, tmp_path).wait().err


def test_tickets_are_not_queued_for_a_graph_that_no_server_hosts(tmp_path):
    (tmp_path / "sayso.toml").write_text('[graph.billing]\nurl = "http://127.0.0.1:1"')
    (tmp_path / "tickets.csv").write_text("id,subject,body\n1,Lamp,Please refund it\n")
    submit = Process(["submit", "tickets.csv"], {}, tmp_path).wait()
    assert (submit.code, submit.out) == (1, "")
    assert "None of the graphs is named triage" in submit.err
