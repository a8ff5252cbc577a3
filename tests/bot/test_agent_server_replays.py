"""Replays, allowances and time limits, on the real Python and JavaScript Agent Servers."""

import json
import shutil

import pytest

from sayso.runners.remote.server import remote_id
from tests.support.agent_server import JAVASCRIPT, AgentServer, JavaScriptServer
from tests.support.bot import ALICE, DAY, GRAPHS, shows
from tests.support.polling import poll
from tests.support.slack import eventually

pytestmark = [pytest.mark.slow, pytest.mark.storm]
NAMES = ["priced", "priced_inside", "stamped"]


@pytest.fixture(scope="module", params=["python", "javascript"])
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    if request.param == "python":
        for name in ("remote.py", "effects.py"):
            shutil.copy(GRAPHS / name, folder)
        graphs = {name: f"./remote.py:{name}" for name in NAMES}
        graphs |= {"plain": "./remote.py:graph", "edgeless": "./remote.py:stamped"}
        config = {"dependencies": ["."], "graphs": graphs}
        (folder / "langgraph.json").write_text(json.dumps(config))
    else:
        for name in ("graphs.js", "langgraph.json", "package.json"):
            shutil.copy(JAVASCRIPT / name, folder)
        (folder / "node_modules").symlink_to(JAVASCRIPT / "node_modules")
    with (AgentServer if request.param == "python" else JavaScriptServer)(folder) as server:
        yield server


@pytest.fixture(scope="module")
def bot(server, launch_shared_replica):
    rules = "".join(
        f'[graph.{name}]\nurl = "{server.url}"\nadopt = true\nanswers = "verdict"\n'
        for name in [*NAMES, "plain", "edgeless"]
    )
    rules += '[[rule]]\nname = "payments"\naction = "pay"\nallow_for_run = true'
    bot = launch_shared_replica([], rules=rules)
    yield bot
    bot.close()  # the next language's bot must be alone in Slack


def switch(server, run, name):
    return server.folder / f"{name}-{remote_id(run.id)}"


def runs_of(server, run):
    """Returns what each of the thread's runs was for, the oldest first."""
    runs = server.http.get(f"/threads/{remote_id(run.id)}/runs?limit=100").json()
    tags = {"sayso_start": "start", "sayso_replay": "replay", "sayso_gate": "resume"}
    return [
        next((word for tag, word in tags.items() if tag in found["metadata"]), "other")
        for found in sorted(runs, key=lambda found: found["created_at"])
    ]


def give_input(server, run, amount, **more):
    body = {"assistant_id": "priced", "input": {"amount": amount}} | more
    server.http.post(f"/threads/{remote_id(run.id)}/runs", json=body).raise_for_status()


@pytest.mark.parametrize("graph", ["priced", "priced_inside"])
def test_a_changed_price_is_asked_again_and_a_changed_time_is_not(bot, server, graph):
    run = server.started(bot, graph)
    first = run.card("Pay 10?")
    switch(server, run, "dearer").write_text("on")
    second = run.approve().card("Pay 1010?")
    shows(first, "The question changed")
    run.approve(card=second).until("done")
    assert (server.effects(run), len(run.cards)) == ([1010], 2)
    assert runs_of(server, run) == ["start", "replay", "replay", "resume"]


def test_a_second_change_fails_the_run_and_retry_asks_afresh(bot, server):
    run = server.started(bot, "priced")
    for rise, price in [("dearer", 10), ("dearest", 1010)]:
        card = run.card(f"Pay {price}?")
        switch(server, run, rise).write_text("on")
        run.approve(card=card)
    assert '"amount"' in run.until("failed")["error"]
    assert server.effects(run) == []
    (notice,) = eventually(lambda: notices_of(run))
    bot.slack.click(ALICE, notice, "Retry")
    run.approve(card=run.card("Pay 2010?")).until("done")
    assert server.effects(run) == [2010]


def test_a_replayed_question_whose_run_was_cancelled_is_not_adopted_again(bot, server):
    run = server.started(bot, "priced")
    run.card()
    switch(server, run, "dearer").write_text("on")
    run.approve().card("Pay 1010?")
    bot.http.post(f"/v1/runs/{run.id}/cancel").raise_for_status()
    for _ in range(2):  # by the second card, a whole look at the threads has followed the cancel
        server.paused_by_another(bot, "priced", {"amount": 5}).card()
    assert (run.state["status"], len(run.gates)) == ("cancelled", 2)


def notices_of(run):
    replies = [reply for card in run.cards for reply in run.slack.thread(card)]
    return [message for message in run.cards + replies if "Retry" in message.buttons]


def test_parallel_questions_keep_their_cards_though_their_times_change(bot, server):
    run = server.started(bot, "stamped")
    for name in "abc":
        run.approve(card=run.card(f"Run {name}?"))
        eventually(lambda name=name: name in server.effects(run))
        run.until("done" if name == "c" else "waiting")
    assert server.effects(run) == ["a", "b", "c"]
    assert [gate["status"] for gate in run.gates] == ["approved"] * 3
    assert runs_of(server, run) == ["start", *["replay", "resume"] * 3]


def test_a_replay_does_not_repeat_a_parallel_node_that_has_no_edge(bot, server):
    run = server.started(bot, "edgeless")
    for name in "ab":
        run.approve(card=run.card(f"Run {name}?"))
        eventually(lambda name=name: name in server.effects(run))
        run.until("waiting")
    is_javascript = isinstance(server, JavaScriptServer)
    assert runs_of(server, run).count("replay") == (1 if is_javascript else 2)
    # LangGraph.js itself runs "a" again when "b" is resumed.
    assert server.effects(run).count("a") == (2 if is_javascript else 1)
    logged = [line for line in bot.process.err.splitlines() if "not_replayed" in line]
    assert any(run.id in line for line in logged) == is_javascript
    assert "replay_has_limits" in bot.process.err


@pytest.mark.parametrize("by_id", [True, False])
def test_a_replay_never_gives_anothers_answer_to_the_next_question(bot, server, by_id):
    run = server.started(bot, "plain", "twice")
    run.card("First?")
    thread = f"/threads/{remote_id(run.id)}"
    (asked,) = server.http.get(f"{thread}/state").json()["tasks"][0]["interrupts"]
    answer = {asked["id"]: "theirs"} if by_id else "theirs"
    server.http.post(
        f"{thread}/runs", json={"assistant_id": "plain", "command": {"resume": answer}}
    )
    run.approve(card=run.card("Second?")).until("done")
    ((theirs, ours, _),) = server.effects(run)
    assert (theirs, ours["approver"]) == ("theirs", ALICE)
    assert ("replay" in runs_of(server, run)) == by_id


def test_a_removed_question_is_announced_and_after_a_no_no_later_step_runs(bot, server):
    approved, refused = (server.started(bot, "priced") for _ in range(2))
    for run in (approved, refused):
        run.card()
        switch(server, run, "removed").write_text("on")
    approved.approve().until("done")
    refused.answer("Reject").until("cancelled")
    for run in (approved, refused):
        shows(run.card(), "went on without asking")
    assert server.effects(refused) == []


def test_a_crash_during_a_replay_repeats_neither_it_nor_the_resume(bot, server):
    run = server.started(bot, "priced")
    run.card()
    switch(server, run, "slow_to_ask").write_text("on")
    run.approve()
    poll(lambda: "replay" in runs_of(server, run))
    bot.restart()
    switch(server, run, "slow_to_ask").unlink()
    run.until("done")
    assert (server.effects(run), runs_of(server, run)) == ([10], ["start", "replay", "resume"])


def allowed(bot, server, *switches):
    """Returns an adopted thread on which a payment of 5 has got Allow for this run."""
    run = server.paused_by_another(bot, "priced", {"amount": 5})
    card = run.card("Pay 5?")
    for name in switches:
        switch(server, run, name).write_text("on")
    assert bot.slack.click(ALICE, card, "Allow for this run").ok
    return run


def assert_the_next_request_waits(server, run):
    card = run.card("Pay 5000?")
    assert run.until("waiting")["gates"][-1]["status"] == "pending"
    assert ("Approve" in card.buttons, server.effects(run)) == (True, [5])


def test_an_allowance_does_not_cover_a_request_after_the_run_has_finished(bot, server):
    run = allowed(bot, server)
    run.until("done")
    give_input(server, run, 5000)
    assert_the_next_request_waits(server, run)


def test_an_allowance_does_not_cover_a_request_that_follows_its_resume_at_once(bot, server):
    run = allowed(bot, server, "slow_to_pay")
    poll(lambda: "resume" in runs_of(server, run))
    give_input(server, run, 5000, multitask_strategy="enqueue")
    switch(server, run, "slow_to_pay").unlink()
    assert_the_next_request_waits(server, run)


def test_an_allowance_does_not_cover_a_request_that_comes_while_a_card_waits(bot, server):
    run = allowed(bot, server, "confirm")
    waiting = run.card("Send a receipt?")
    give_input(server, run, 5000)
    assert_the_next_request_waits(server, run)
    assert shows(waiting, "elsewhere").buttons == []


def test_a_run_at_work_is_listed_and_times_out_and_retry_sends_no_second_resume(bot, server):
    run = server.started(bot, "priced", "slow_to_pay").approve()
    poll(lambda: "resume" in runs_of(server, run))
    for listing in (bot.ask(ALICE, "pending").words, bot.slack.home(ALICE).words):
        assert run.id in listing.partition("with no outcome yet")[2]
    listed = json.loads(bot.cli("pending", "--json").out)["unreported"]
    assert [found["thread_id"] for found in listed] == [run.id]

    bot.travel(DAY)
    assert "passed its time limit" in run.until("failed")["error"]
    bot.slack.click(ALICE, run.reply("passed its time limit"), "Retry")
    run.until("running")
    switch(server, run, "slow_to_pay").unlink()
    run.until("done")
    bot.travel(0)
    assert (server.effects(run), runs_of(server, run)) == ([10], ["start", "replay", "resume"])
