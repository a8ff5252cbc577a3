"""Replicas, a database that goes away, shutting down, monitoring and retention."""

import signal

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.bot import ALICE, DAY, Bot, Run, graphs_in, shows
from tests.support.polling import poll
from tests.support.postgres import Postgres
from tests.support.slack import Slack, eventually

GRAPHS = graphs_in("plain.py", "pay", "raises")


def acting(run):
    return eventually(lambda: (run.bot.folder / f"acting-{run.id}").exists())


def holding(run):
    """Waits until its server has taken the run's job from the queue, so that only a takeover
    frees it."""
    held = "SELECT 1 FROM dbos.workflow_status WHERE status = 'PENDING' AND queue_name = 'runs'"
    return poll(lambda: run.bot.sql(held))


def test_replicas_start_together_on_an_empty_database_and_any_takes_any_click(launch_replica):
    first = launch_replica(GRAPHS, wait=False)
    replicas = [first, *(launch_replica(GRAPHS, beside=first, wait=False) for _ in range(2))]
    runs = [replica.ready().start("pay") for replica in replicas * 2]
    for run in runs:
        run.approve().reply("Paid.")
    assert [run.effects for run in runs] == [[{"paid": 120}]] * 6
    assert all('"decided"' in replica.process.err for replica in replicas)


@pytest.mark.storm
def test_a_dead_replicas_run_is_taken_over(launch_replica):
    one = launch_replica(GRAPHS)
    run = one.start("pay", {"seconds": 6}).approve()
    holding(run)
    one.process.kill()
    two = launch_replica(GRAPHS, beside=one)
    Run(two, run.id).reply("Paid.")
    assert "taking_over" in two.process.err


@pytest.mark.storm
def test_a_frozen_replica_is_not_worked_beside_and_holds_up_only_its_own_run(launch_replica):
    one = launch_replica(GRAPHS, socket_mode=False, SAYSO_CONCURRENCY="1")
    frozen = one.start("pay", {"seconds": 6}).approve()
    acting(frozen)
    one.process.signal(signal.SIGSTOP)
    one.slack.sandbox.events_urls.clear()
    two = launch_replica(GRAPHS, beside=one, socket_mode=False, SAYSO_CONCURRENCY="1")
    eventually(lambda: "taking_over" in two.process.err)
    two.start("pay").approve().reply("Paid.")
    assert frozen.effects == []
    one.process.signal(signal.SIGCONT)
    frozen.reply("Paid.")
    assert frozen.effects == [{"paid": 120}]


@pytest.mark.storm
def test_a_frozen_replicas_late_update_is_mended_after_an_outage(launch_replica, postgres):
    one = launch_replica(GRAPHS, socket_mode=False)
    slack = one.slack
    one.http.post("/v1/approvals", json={"id": "ship", "question": "Ship?"})
    card = Run(one, "ship").card()
    slack.fail("chat.update", delay=20)
    slack.click(ALICE, card, "Approve")
    eventually(lambda: slack.calls("chat.update"))
    one.process.signal(signal.SIGSTOP)

    two = launch_replica(GRAPHS, beside=one, socket_mode=False)
    two.http.post("/v1/approvals/ship/outcome", json={"ok": True, "text": "Shipped."})
    shows(card, "Shipped.")
    eventually(lambda: "Shipped." not in card.words, 30)  # the late update has arrived

    url = one.env["SAYSO_DATABASE_URL"]
    postgres.set_read_only(url, True)
    one.process.signal(signal.SIGCONT)
    eventually(lambda: "job_waits_for_database" in one.process.err)
    postgres.set_read_only(url, False)
    shows(card, "Shipped.")


@pytest.mark.storm
def test_sigterm_lets_the_step_finish_and_the_next_server_carries_on(launch):
    bot = launch(GRAPHS)
    run = bot.start("pay", {"seconds": 1.5}).approve()
    acting(run)
    bot.process.signal(signal.SIGTERM)
    assert bot.process.wait(25).code == 0
    assert run.effects == [{"paid": 120}]
    bot.restart()
    run.reply("Paid.")
    assert run.effects == [{"paid": 120}]


@pytest.mark.storm
def test_while_the_database_is_down_nothing_is_acknowledged_as_done(postgres, tmp_path):
    with Postgres() as own, Slack() as slack:
        bot = Bot(slack, tmp_path, own.new_database(), GRAPHS).spawn().ready()
        try:
            waiting, working = bot.start("pay"), bot.start("pay", {"seconds": 1})
            waiting.card()
            acting(working.approve())
            own.stop()
            waiting.approve()
            bot.told(ALICE, "not recorded")
            assert bot.http.post("/v1/runs", json={"graph": "pay", "input": {}}).status_code == 503
            assert [bot.http.get(path).status_code for path in ("/readyz", "/healthz")] == [
                503,
                200,
            ]
            assert "sayso_database_up 0.0" in bot.http.get("/metrics").text
            eventually(lambda: working.effects)
            own.start()
            assert waiting.gates[0]["status"] == "pending"
            waiting.approve().until("done", timeout=60)
            assert working.until("done", timeout=60)["outcome"] == "Paid."
        finally:
            bot.close()


def test_metrics_give_the_state_of_the_queue(launch):
    bot = launch(GRAPHS)
    bot.start("pay").approve().until("done")
    bot.start("pay").card()
    bot.start("raises").card()
    bot.travel(100)
    families = text_string_to_metric_families(bot.http.get("/metrics").text)
    found = {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}
    assert found["sayso_pending_gates",] == found["sayso_failed_runs",] == 1
    assert found["sayso_verdicts_total", "approved"] == found["sayso_ack_seconds_count",] == 1
    assert 100 <= found["sayso_oldest_gate_age_seconds",] < 130


def test_retention_erases_finished_runs_and_no_others(launch):
    bot = launch(GRAPHS, SAYSO_RETENTION="30d")

    def asked(name):
        return {"payload": {"question": "Pay?", "context": {"Customer wrote": f"words of {name}"}}}

    done, waiting = bot.start("pay", asked("done")), bot.start("pay", asked("waiting"))
    failed = bot.start("raises")
    done.approve().reply("Paid.")
    shows(done.card(), "The run is done")
    waiting.card()
    notice = failed.card()
    poll(lambda: not bot.sql("SELECT 1 FROM sayso_messages WHERE state = 'owed'"))
    bot.travel(31 * DAY)
    bot.restart()
    poll(lambda: done.state["outcome"] is None)

    ours = ["sayso_inputs", "sayso_gates", "sayso_audit", "sayso_messages", "sayso_runs"]
    stored = repr([bot.sql(f"SELECT * FROM {table}") for table in ours])
    assert "words of done" not in stored
    assert "words of waiting" in stored
    assert set(bot.sql("SELECT thread_id FROM checkpoints")) == {(waiting.id,), (failed.id,)}
    assert ("approved", ALICE) in [(r["event"], r["actor"]) for r in bot.audit("--thread", done.id)]
    (bot.folder / f"mended-{failed.id}").write_text("yes")
    bot.slack.click(ALICE, notice, "Retry")
    assert waiting.approve().until("done")
    assert failed.until("done")


def test_finished_jobs_are_forgotten_after_an_hour(launch_once):
    bot = launch_once(GRAPHS, SAYSO_APPROVERS=ALICE)
    finished = "SELECT workflow_uuid FROM workflow_status WHERE status = 'SUCCESS'"
    bot.start("pay").card()
    old = set(poll(lambda: bot.sql(finished)))
    # More jobs may finish at any moment, so only the listed ones are made two hours older.
    ids = ", ".join(f"'{job_id}'" for (job_id,) in old)
    bot.sql(
        "UPDATE workflow_status SET completed_at = completed_at - 7200000 "
        f"WHERE workflow_uuid IN ({ids})"
    )
    bot.start("pay").card()
    recent = poll(lambda: set(bot.sql(finished)) - old)
    bot.restart()
    poll(lambda: not old & set(bot.sql(finished)))
    assert recent <= set(bot.sql(finished))
