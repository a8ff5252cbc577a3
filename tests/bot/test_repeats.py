"""No action repeats without end, and no run holds up another."""

import asyncio
import signal
import time

import pytest

from sayso.errors import Unavailable
from sayso.periodic import every
from tests.support.bot import ALICE, Run, graphs_in
from tests.support.polling import poll
from tests.support.slack import eventually

pytestmark = pytest.mark.storm

GRAPHS = graphs_in(
    "harmful.py", "harmful", "blocking", "slow", "wide", "stopping", "paging", "cycle"
)
RULES = '[[rule]]\nname = "once"\naction = "once"\nat_most_once = true'


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(GRAPHS, SAYSO_CONCURRENCY="2", SAYSO_RUN_TIMEOUT="4s")


def supervise(bot, until):
    """Starts the server again whenever it has died, and returns how often it had."""
    for deaths in range(6):
        eventually(lambda: bot.process.code is not None or until(), 40)
        if bot.process.code is None:
            return deaths
        bot.spawn()
    raise AssertionError("It goes on dying")


def status(run):
    return run.bot.sql(f"SELECT status FROM sayso_runs WHERE thread_id = '{run.id}'")[0][0]


@pytest.mark.slow
def test_a_step_that_kills_its_server_gets_three_attempts_and_others_are_not_blamed(launch_once):
    bot = launch_once(GRAPHS, rules=RULES)
    innocent = bot.start("harmful", {"seconds": 2.5})
    killer = bot.start("harmful", {"harm": "exit", "seconds": 0.3})
    killer.card()
    innocent.approve()
    eventually(lambda: innocent.effects)
    killer.approve()
    assert supervise(bot, lambda: (status(killer), status(innocent)) == ("failed", "done")) == 3
    assert killer.effects == ["paid"] * 3

    once = bot.start("harmful", {"harm": "once", "seconds": 0.1}).approve()
    assert (supervise(bot, lambda: status(once) == "failed"), once.effects) == (1, ["paid"])
    assert "at_most_once" in once.reply("may have happened").words
    (bot.folder / f"mended-{killer.id}").write_text("yes")
    bot.ready().slack.click(ALICE, killer.reply("may have happened"), "Retry")
    killer.until("done")

    bot.process.kill()
    assert (bot.cli("cancel", once.id).code, status(once)) == (0, "cancelled")
    assert "no run" in bot.cli("cancel", "nothing").err


def test_renaming_a_rule_does_not_repeat_an_action_that_was_under_way(launch_once):
    bot = launch_once(GRAPHS, rules=RULES)
    run = bot.start("harmful", {"harm": "once", "seconds": 60}).approve()
    eventually(lambda: run.effects)
    (bot.folder / "sayso.toml").write_text(RULES.replace('name = "once"', 'name = "payments"'))
    bot.restart()
    assert "at_most_once" in run.until("failed")["error"]
    assert run.effects == ["paid"]


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("harm", "error"), [("str", "Unprintable"), ("base", "BaseException"), ("ctrl-c", "Keyboard")]
)
def test_whatever_a_node_raises_fails_its_run_once(bot, harm, error):
    run = bot.start("harmful", {"harm": harm}).approve()
    assert error in run.until("failed")["error"]
    assert run.effects == ["paid"]
    bot.start("harmful").approve().until("done")


@pytest.mark.slow
def test_a_node_that_stops_its_own_graph_gets_three_attempts(launch_once):
    bot = launch_once(GRAPHS, rules=RULES)
    for harm, attempts in [("drain", 3), ("cancel", 3), ("once", 1)]:
        run = bot.start("stopping", {"harm": harm}).approve()
        assert "may have happened" in run.until("failed", 30)["error"]
        assert run.effects == ["paid"] * attempts


@pytest.mark.one_database
def test_a_graph_that_asks_to_be_drained_still_meets_its_step_limit(bot):
    run = bot.start("cycle")
    assert "step limit" in run.until("failed")["error"]
    assert run.effects == ["paid"] * 5


def test_sigterm_stops_a_subgraph_only_where_no_action_would_run_again(launch_once):
    stopped, finished = ["first"], ["paid", "first", "second"]
    expected = dict.fromkeys(["nested", "wrapper", "beside_a_gate"], stopped)
    expected |= dict.fromkeys(["delegating", "own_thread"], finished)
    bot = launch_once(graphs_in("harmful.py", *expected), rules=RULES)
    runs = {graph: bot.start(graph, {"harm": "once", "seconds": 3}) for graph in expected}

    def effects():
        helper = Run(bot, f"{runs['own_thread'].id}-helper").effects
        found = {graph: run.effects for graph, run in runs.items()}
        return found | {"own_thread": found["own_thread"] + helper}

    for run, card in [(run, run.card("once")) for run in runs.values()]:
        run.approve(card=card)
    eventually(lambda: all("first" in each for each in effects().values()))
    bot.process.signal(signal.SIGTERM)
    assert (bot.process.wait(25).code, effects()) == (0, expected)
    bot.restart()
    runs["beside_a_gate"].approve(card=runs["beside_a_gate"].card("And this?"))
    for run in runs.values():
        run.until("done")
        assert {gate["status"] for gate in run.gates} == {"approved"}
    assert effects() == {
        graph: finished if each == finished else ["first", "second"]
        for graph, each in expected.items()
    }


@pytest.mark.slow
def test_a_subgraph_that_outlasts_sigterm_is_not_repeated_under_at_most_once(launch_once):
    graphs = ("delegating", "delegating_beside_a_gate")
    bot = launch_once(graphs_in("harmful.py", *graphs), rules=RULES)
    runs = [bot.start(graph, {"harm": "once", "seconds": 14}).approve() for graph in graphs]
    eventually(lambda: all("first" in run.effects for run in runs))
    bot.process.signal(signal.SIGTERM)
    assert bot.process.wait(25).code == 0
    bot.restart()
    for run in runs:
        assert "at_most_once" in run.until("failed")["error"]
        assert run.effects == ["paid", "first"]


def test_each_cancelled_step_that_finishes_anyway_is_reported(launch_replica):
    bot = launch_replica(GRAPHS, SAYSO_CONCURRENCY="1")
    runs = [bot.start("harmful", {"seconds": 5}) for _ in range(2)]
    runs[-1].card()
    for run in runs:
        run.approve()
        eventually(lambda: run.effects)  # noqa: B023
        bot.http.post(f"/v1/runs/{run.id}/cancel")
    for run in runs:
        run.reply("before the cancellation")


def test_many_short_blocking_calls_hold_up_no_other_run(launch_once):
    bot = launch_once(GRAPHS)
    run = bot.start("harmful")
    run.card()
    pager = bot.start("paging")
    eventually((bot.folder / f"blocking-{pager.id}").exists)
    time.sleep(3)
    run.approve().until("done", 4)


def test_hung_nodes_keep_their_locks_on_two_connections(launch_replica):
    bot = launch_replica(GRAPHS, SAYSO_CONCURRENCY="2", SAYSO_RUN_TIMEOUT="1s")
    for run in [bot.start("slow", {"seconds": 600}) for _ in range(8)]:
        run.until("failed")
    # DBOS holds a lock too, inside a transaction.
    locks = """SELECT count(*), count(DISTINCT pid) <= 2
        FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND datname = current_database() AND xact_start IS NULL"""
    poll(lambda: bot.sql(locks) == [(8, True)])
    bot.start("harmful").approve().until("done")


@pytest.mark.one_database
def test_hung_and_blocking_nodes_hold_up_no_other_run(bot):
    cancelled, timed_out = (bot.start("slow", {"seconds": 60}) for _ in range(2))
    cancelled.until("running")
    bot.http.post(f"/v1/runs/{cancelled.id}/cancel")
    blocker = bot.start("blocking", {"seconds": 12})
    eventually(lambda: (bot.folder / f"blocking-{blocker.id}").exists(), 3.5)
    bot.start("harmful").approve().until("done", 9)
    assert "time limit" in timed_out.until("failed")["error"]
    assert "time limit" in blocker.until("failed")["error"]


def test_a_cancel_from_another_process_frees_the_slot_of_a_hung_node(launch_once):
    bot = launch_once(GRAPHS, SAYSO_CONCURRENCY="1")
    hung = bot.start("slow", {"seconds": 60})
    hung.until("running")
    behind = bot.start("harmful")
    assert bot.cli("cancel", hung.id).code == 0
    behind.until("waiting")


def test_a_background_loop_outlives_its_errors():
    errors = [Unavailable(), KeyError(), asyncio.CancelledError()]

    async def fail():
        raise errors.pop(0)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(every(0, fail))
    assert not errors


@pytest.mark.one_database
def test_a_run_whose_job_is_lost_is_found(bot):
    run = bot.start("harmful")
    run.card()
    its = f"WHERE thread_id = '{run.id}'"
    bot.sql(f"UPDATE sayso_gates SET status = 'approved', decision = 'approve' {its}")
    bot.sql(f"UPDATE sayso_runs SET status = 'queued', updated_at = '2020-01-01' {its}")
    assert run.until("done")


def test_a_verdict_goes_ahead_of_runs_that_have_not_started(launch_once):
    bot = launch_once(GRAPHS, SAYSO_CONCURRENCY="2")
    approved = bot.start("harmful")
    approved.card()
    waiting = [bot.start("slow", {"seconds": 0.7}) for _ in range(60)]
    approved.approve().until("done")
    assert waiting[-1].state["status"] == "queued"
    events = bot.sql("SELECT event, thread_id FROM sayso_audit ORDER BY number")
    after_verdict = events[events.index(("approved", approved.id)) :]
    started = [thread_id for event, thread_id in after_verdict if event == "running"]
    assert approved.id in started[:3]  # the two slots may have been taken just before the click


def test_verdicts_that_arrive_together_are_sent_together_and_a_failure_repeats_no_other(
    launch_once,
):
    bot = launch_once(GRAPHS)
    run = bot.start("wide", {"branches": 30})
    (bot.folder / f"broken-{run.id}").write_text("yes")
    run.card(number=29)
    for card in run.cards[::-1]:
        run.approve(card=card)
    notice = run.reply("The bank is closed")
    assert run.effects.count("asked") <= 10 * 30
    (bot.folder / f"broken-{run.id}").unlink()
    bot.slack.click(ALICE, notice, "Retry")
    run.until("done")
    assert sorted(each for each in run.effects if each != "asked") == list(range(30))
