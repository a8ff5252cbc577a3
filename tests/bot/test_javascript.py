"""JavaScript graphs, against the real `langgraphjs dev`."""

import asyncio
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from sayso.domain.callers import RemoteGraph
from sayso.errors import SaysoError
from sayso.runners.remote import server as remote
from sayso.runners.remote.server import Server, remote_id
from tests.support.agent_server import JAVASCRIPT, JavaScriptServer
from tests.support.bot import ALICE, DAY, FINANCE, Run, shows
from tests.support.slack import eventually

pytestmark = [pytest.mark.slow, pytest.mark.storm]
REFUND = ["refund", {"order": "0042", "amount": 120}]
MODES = ["batched", "per_call"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    for name in ("graphs.js", "langgraph.json", "package.json"):
        shutil.copy(JAVASCRIPT / name, folder)
    (folder / "node_modules").symlink_to(JAVASCRIPT / "node_modules")
    with JavaScriptServer(folder) as server:
        yield server


@pytest.fixture(scope="module")
def bot(server, launch_shared_replica):
    graphs = [*MODES, "supervised", "plain", "words", "parallel", "nested"]
    rules = "".join(f'[graph.{name}]\nurl = "{server.url}"\nadopt = true\n' for name in graphs)
    rules += f"""
    [graph.words.gate.ask]
    answers = {{ approve = "yes", reject = "no" }}
    [[rule]]
    name = "large refunds"
    action = "refund"
    above = {{ amount = 1000 }}
    channel = "{FINANCE}"
    expire_after = "1h"
    """
    return launch_shared_replica([], rules=rules)


def script(*calls):
    return f"Please sort this out.\n{json.dumps(calls)}"


def calling(bot, graph, *calls):
    return bot.start(graph, {"messages": [{"role": "user", "content": script(*calls)}]})


@pytest.mark.parametrize("graph", [*MODES, "supervised"])
def test_a_tool_call_is_shown_with_its_reasons_and_runs_when_approved(bot, server, graph):
    run = calling(bot, graph, REFUND)
    card = run.card("Run refund?")
    for words in ["order: 0042", "amount: 120", "Please sort this out.", "I will see to it."]:
        assert words in card.words
    assert card.buttons == ["Approve", "Edit", "Reject", "Respond", "Approve with note"]
    run.approve().reply("Results: refunded 120")
    assert server.effects(run) == [REFUND[1]]


@pytest.mark.parametrize("graph", MODES)
def test_each_call_gets_its_own_edit_rejection_or_response(bot, server, graph):
    calls = [["refund", {"order": order, "amount": 5, "apiKey": "hunter2-x9"}] for order in "abc"]
    run = calling(bot, graph, *calls)
    run.answer("Edit", {"amount": "3"}, card=run.card("order: a"))
    run.answer("Reject", {"Note": "expired"}, card=run.card("order: b"))
    run.answer("Respond", {"Response": "Paid by hand"}, card=run.card("order: c"))
    state = run.until("done")
    assert server.effects(run) == [{"order": "a", "amount": 3}]
    for words in ["refunded 3", "| expired", "Paid by hand"]:
        assert words in state["outcome"]
    assert (state["error"], len(run.cards)) == (None, 3)
    assert not any("hunter2" in card.words for card in run.cards)


@pytest.mark.parametrize("graph", MODES)
def test_an_approved_call_that_comes_back_as_an_error_is_reported_as_failed(bot, graph):
    run = calling(bot, graph, ["refund", {"order": "closed", "amount": 1}]).approve()
    assert run.until("done")["error"] == "refund failed: That order is closed"


def test_an_adopted_agent_is_matched_by_rules_and_shows_what_its_user_asked(bot, server):
    large = {"order": "7", "amount": 5000}
    message = {
        "lc": 1,
        "type": "constructor",
        "id": ["langchain_core", "messages", "HumanMessage"],
        "kwargs": {"content": script(["refund", large])},
    }
    run = server.paused_by_another(bot, "batched", {"messages": [message]})
    assert run.card("The user asked").channel == FINANCE
    run.approve().reply("Results: refunded 5000")
    assert server.effects(run) == [large]


def test_a_verdict_is_sent_once_with_its_settings_though_the_bot_dies_just_after(bot, server):
    settings = {"context": {"tenant": "acme"}, "config": {"configurable": {"tenant": "emca"}}}
    run = server.started(bot, "words", "twice", **settings).approve()
    eventually(lambda: len(server.http.get(f"/threads/{remote_id(run.id)}/runs").json()) == 3)
    bot.restart()
    run.answer("Reject", card=run.card("Second?")).reply("Finished there.")
    assert server.effects(run) == [["yes", "no", {"context": "acme", "configurable": "emca"}]]
    assert "Withdrawn" not in shows(run.card("First?"), "Approved").words


@pytest.mark.parametrize("graph", ["parallel", "nested"])
def test_parallel_nodes_are_each_asked_once(bot, server, graph):
    run = server.started(bot, graph)
    for name in "ab":
        run.approve(card=run.card(f"Run {name}?"))
        eventually(lambda name=name: name in server.effects(run))
        run.until("waiting")
    run.approve(card=run.card("Run c?")).until("done")
    assert server.effects(run) == ["a", "b", "c"]
    assert [gate["status"] for gate in run.gates] == ["approved"] * 3


def test_a_failure_there_is_retried_without_sending_the_verdict_again(bot, server):
    run = server.started(bot, "words", "broken", "twice").approve()
    notice = run.reply("Error: The bank is closed")
    (server.folder / f"broken-{remote_id(run.id)}").unlink()
    bot.slack.click(ALICE, notice, "Retry")
    run.answer("Reject", card=run.card("Second?")).until("done")
    assert server.effects(run) == [["yes", "no", {}]]


def test_a_resume_does_not_go_back_to_the_checkpoint_that_the_last_run_began_at(bot, server):
    run = server.forked_by_another(bot, "words", {"tenant": "acme"})
    run.approve().reply("Finished there.")
    assert server.effects(run) == [["yes", None, {"configurable": "acme"}]]


def test_the_runs_webhook_hears_of_the_resume_and_not_of_the_replay(bot, server):
    """Only this server can show it, since Python's refuses a webhook on the same machine."""

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(204)
            self.end_headers()

    heard = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://127.0.0.1:{receiver.server_port}/hook"
        server.paused_by_another(bot, webhook=url).approve().until("done")
        eventually(lambda: any("sayso_gate" in run["metadata"] for run in heard))
        receiver.shutdown()
    assert ["sayso_gate" in run["metadata"] for run in heard] == [False, True]


def test_cards_are_withdrawn_when_others_answer_or_delete_their_threads(bot, server):
    answered, deleted = (server.paused_by_another(bot) for _ in range(2))
    cards = [answered.card(), deleted.card()]
    body = {"assistant_id": "plain", "command": {"resume": "theirs"}}
    server.http.post(f"/threads/{answered.id}/runs", json=body)
    server.http.delete(f"/threads/{deleted.id}")
    assert [shows(card, "elsewhere").buttons for card in cards] == [[], []]
    assert bot.http.get(f"/v1/runs/{deleted.id}/state").status_code == 409


def test_a_nodes_next_question_gets_a_card_when_another_answers_its_first(bot, server):
    waiting, refused = (server.started(bot, "plain", "twice") for _ in range(2))
    first = waiting.card("First?")
    refused.answer("Reject").until("cancelled")
    for run in (waiting, refused):
        body = {"assistant_id": "plain", "command": {"resume": "theirs"}}
        server.http.post(f"/threads/{remote_id(run.id)}/runs/wait", json=body)
    for run in (waiting, refused):
        run.approve(card=run.card("Second?")).until("done")
        ((theirs, ours, _),) = server.effects(run)
        assert (theirs, ours["approver"]) == ("theirs", ALICE)
    assert shows(first, "elsewhere").buttons == []


def test_a_caller_over_http_gets_a_value_that_resumes_its_agent(bot, server):
    thread = server.http.post("/threads", json={}).json()["thread_id"]
    wait = f"/threads/{thread}/runs/wait"
    given = {"messages": [{"role": "user", "content": script(REFUND)}]}
    paused = server.http.post(wait, json={"assistant_id": "unwatched", "input": given}).json()
    asked = {"id": thread, "interrupt": paused["__interrupt__"][0]["value"]}
    bot.http.post("/v1/approvals", json=asked).raise_for_status()
    run = Run(bot, thread)
    run.answer("Edit", {"amount": "80"}, card=run.card("Run refund?"))
    resume = eventually(lambda: bot.http.get(f"/v1/approvals/{thread}").json().get("resume"))
    server.http.post(wait, json={"assistant_id": "unwatched", "command": {"resume": resume}})
    assert server.effects(run) == [{"order": "0042", "amount": 80}]


@pytest.mark.usefixtures("bot")  # which keeps it on the worker that has the Agent Server
def test_a_busy_thread_is_no_outage_and_one_with_unlisted_runs_is_refused(server, monkeypatch):
    thread = server.http.post("/threads", json={}).json()["thread_id"]
    for delay in (600, 601, 602):
        body = {"assistant_id": "unwatched", "input": {}, "after_seconds": delay}
        server.http.post(f"/threads/{thread}/runs", json=body).raise_for_status()
    graph = RemoteGraph(url=server.url, assistant="unwatched")
    assert asyncio.run(Server(graph, None).create_run(thread, "unwatched", {}, {})) is False
    monkeypatch.setattr(remote, "_RUNS_PAGE", 2)
    with pytest.raises(SaysoError, match="does not list the later ones"):
        asyncio.run(Server(graph, None).snapshot(thread, 1))


def test_an_expiry_tells_the_model_that_nobody_answered_in_time(bot, server):
    runs = [calling(bot, graph, ["refund", {"order": "7", "amount": 5000}]) for graph in MODES]
    for run in runs:
        run.card()
    bot.travel(DAY)
    for run in runs:
        outcome = run.until("done")["outcome"]
        assert "nobody answered in time" in outcome
        assert "expired" not in outcome
        assert server.effects(run) == []
