"""Approved is not done: failures, limits, and a world that moves while a gate waits."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.bot import ALICE, BOB, GRAPHS, GUEST, graphs_in, shows
from tests.support.slack import eventually

NAMES = ["pay", "raises", "raises_in_gate", "moving", "for_ever", "endless", "fan_out"]


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(graphs_in("plain.py", *NAMES), PAYMENTS_API_KEY="swordfish-9000")


def switch(run, name, text="on"):
    (run.bot.folder / f"{name}-{run.id}").write_text(text)


def test_retry_goes_on_from_the_checkpoint_once(bot):
    run = bot.start("pay")
    switch(run, "broken", "The bank is closed")
    notice = run.approve().reply("RuntimeError: The bank is closed")
    shows(run.card(), "The run failed")
    assert notice.buttons == ["Retry", "Give up"]
    stale = notice.snapshot()
    bot.slack.click(GUEST, stale, "Retry")
    assert run.state["status"] == "failed"

    switch(run, "broken", "")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda user: bot.slack.click(user, stale, "Retry"), [ALICE, BOB, ALICE]))
    run.reply("Paid.")
    assert shows(notice, "Retried by").buttons == []
    assert run.effects == [{"paid": 120}]
    assert [row["event"] for row in bot.audit("--thread", run.id)].count("retried") == 1


def test_an_old_notice_cannot_retry_a_later_failure(bot):
    run = bot.start("raises")
    first = run.card().snapshot()
    bot.slack.click(ALICE, first, "Retry")
    second = run.card(number=1)
    switch(run, "mended")
    bot.slack.click(BOB, first, "Retry")
    bot.told(BOB, "already been dealt with")
    assert run.state["status"] == "failed"
    bot.slack.click(ALICE, second, "Give up")
    assert shows(second, f"Given up by <@{ALICE}>").buttons == []
    assert run.state["status"] == "cancelled"


def test_retry_never_sends_the_verdict_to_the_nodes_next_question(bot):
    run = bot.start("raises_in_gate")
    switch(run, "broken")
    notice = run.approve().reply("after the verdict")
    switch(run, "broken", "")
    bot.slack.click(ALICE, notice, "Retry")
    second = run.card("Second?")
    assert run.effects == []
    run.answer("Reject", card=second).until("done")
    assert run.effects == [[True, False]]


@pytest.mark.one_database
def test_an_error_is_told_without_secrets_or_a_traceback(bot):
    leaky = (
        "swordfish-9000 postgres://u:pw1234@db/x sk_live_abc123 token=abc987\n"
        'Traceback (most recent call last):\n  File "x.py", line 1\nKeyError: 7'
    )
    run = bot.start("raises", {"payload": leaky})
    told = run.card().words + run.state["error"]
    assert "KeyError: 7" in told
    assert not [s for s in ("swordfish", "pw1234", "abc123", "abc987", "x.py") if s in told]


@pytest.mark.one_database
def test_a_node_that_calls_exit_fails_only_its_own_run(bot):
    assert "SystemExit" in bot.start("raises", {"payload": "exit"}).until("failed")["error"]
    bot.start("pay").approve().until("done")


@pytest.mark.one_database
def test_a_run_has_a_step_limit(bot):
    assert "step limit" in bot.start("endless").until("failed", timeout=60)["error"]


@pytest.mark.one_database
def test_an_agent_that_asks_for_ever_is_stopped(bot):
    run = bot.start("for_ever")
    for number in range(50):
        run.approve(card=run.card(number=number))
    assert "stopped after 50 gates" in run.until("failed")["error"]
    assert len(run.gates) == 50


@pytest.mark.storm
def test_a_retry_waits_for_the_node_that_outlived_the_time_limit(launch):
    bot = launch(graphs_in("plain.py", "pay"), SAYSO_RUN_TIMEOUT="1s")
    run = bot.start("pay", {"seconds": 3}).approve()
    bot.slack.click(ALICE, run.reply("time limit of 1 second"), "Retry")
    state = run.until("running")
    assert run.effects == [{"paid": 120}], state


def test_a_verdict_is_not_applied_to_a_question_that_has_changed(bot):
    run = bot.start("moving")
    card = run.card("Pay 10?")
    switch(run, "price", "9999")
    run.approve()
    assert "was not applied" in shows(card, "The question changed").words
    again = run.card("Pay 9999?")
    assert (run.effects, [gate["status"] for gate in run.gates]) == ([], ["withdrawn", "pending"])
    run.approve(card=again).until("done")  # although its timestamp has changed again
    assert run.effects == ["paid 9999"]


def test_a_graph_that_ran_on_without_asking_is_reported_loudly(bot):
    run = bot.start("moving")
    card = run.card()
    switch(run, "unguarded")
    run.answer("Reject").reply("went on without asking")
    shows(card, "went on without asking")
    assert "bypassed" in [row["event"] for row in bot.audit("--thread", run.id)]


def test_cancelling_withdraws_the_gates_and_closes_their_cards(bot):
    run = bot.start("fan_out", {"items": ["a", "b"]})
    stale = run.card(number=1).snapshot()
    for _ in range(2):
        assert bot.http.post(f"/v1/runs/{run.id}/cancel").json()["status"] == "cancelled"
    assert [shows(card, "Withdrawn").buttons for card in run.cards] == [[], []]
    run.approve(card=stale)
    assert ([gate["status"] for gate in run.gates], run.effects) == (["withdrawn"] * 2, [])


def test_cancelling_a_run_at_work_claims_no_more_than_is_known(bot):
    run = bot.start("pay", {"seconds": 2}).approve()
    eventually(lambda: (bot.folder / f"acting-{run.id}").exists())
    bot.http.post(f"/v1/runs/{run.id}/cancel")
    run.reply("may still take effect")
    assert "Paid." in run.reply("had finished before the cancellation").words
    assert (run.state["status"], run.effects) == ("cancelled", [{"paid": 120}])


def test_a_missing_node_or_graph_fails_the_run_until_a_rollback(launch, tmp_path):
    shutil.copy(GRAPHS / "effects.py", tmp_path)
    source, file = (GRAPHS / "plain.py").read_text(), tmp_path / "graph.py"
    file.write_text(source)
    graphs = [f"{name}=graph.py:{name}" for name in ("pay", "nested", "moving")]
    bot = launch(graphs, PYTHONDONTWRITEBYTECODE="1")
    runs = [bot.start(name) for name in ("pay", "nested", "moving")]
    cards = [run.card() for run in runs]

    file.write_text(re.sub(r"\b(gate|both)\b", r"renamed_\1", source))
    bot.graphs = graphs[:2]
    bot.restart()
    causes = ["no longer in the graph", "no longer in the graph", "is not loaded"]
    notices = [run.approve().reply(cause) for run, cause in zip(runs, causes, strict=True)]

    file.write_text(source)
    bot.graphs = graphs
    bot.restart()
    for notice in notices:
        bot.slack.click(ALICE, notice, "Retry")
    runs[1].approve(card=runs[1].card("Second?"))
    for card in cards:
        shows(card, "The run is done")
    assert [run.effects for run in runs] == [[{"paid": 120}], [[True, True]], ["paid 10"]]
