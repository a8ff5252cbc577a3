"""Whatever stops writes is an outage, and installs that share a database keep apart."""

import shutil
import time
from contextlib import closing

import psycopg
import pytest

from sayso.errors import SaysoError
from sayso.runners.kinds import KINDS
from sayso.service import workspace
from sayso.settings import Settings
from sayso.store.opening import open_database
from tests.stored import record
from tests.stored.test_stored import restore
from tests.support.bot import ALICE, APPROVALS, FINANCE, Bot, graphs_in
from tests.support.polling import poll
from tests.support.proxy import Proxy
from tests.support.slack import Slack, eventually

pytestmark = pytest.mark.storm

GRAPHS = graphs_in("harmful.py", "harmful", "slow")


@pytest.mark.slow
def test_idle_drops_a_standby_and_a_stall_repeat_nothing_and_heal(
    postgres, new_migrated_postgres, tmp_path
):
    url = new_migrated_postgres()
    with (
        Proxy(postgres.port, idle_seconds=2) as proxy,
        Slack() as slack,
        closing(
            Bot(slack, tmp_path, url.replace(str(postgres.port), str(proxy.port), 1), GRAPHS)
        ) as bot,
    ):
        bot.spawn().ready()
        idle = bot.start("harmful", {"seconds": 3}).approve()
        assert (idle.until("done", 30)["status"], idle.effects) == ("done", ["paid"])
        proxy.idle_seconds = 3600
        outages = [
            (lambda: postgres.set_read_only(url, True), lambda: postgres.set_read_only(url, False)),
            (proxy.stall, proxy.heal),
        ]
        for number, (begin, end) in enumerate(outages, 1):
            waiting, working = bot.start("harmful"), bot.start("harmful", {"seconds": 1})
            waiting.card()
            working.approve()
            eventually(lambda: working.effects)  # noqa: B023
            begin()
            waiting.approve()
            eventually(lambda: len(slack.private(ALICE)) == number)  # noqa: B023
            assert "not recorded" in slack.private(ALICE)[-1].words
            began = time.monotonic()
            assert bot.http.get("/readyz").status_code == 503
            assert time.monotonic() - began < 3
            assert (
                bot.http.post("/v1/runs", json={"graph": "harmful", "input": {}}).status_code == 503
            )
            end()
            poll(lambda: bot.http.get("/readyz").status_code == 200, 30)
            assert waiting.gates[0]["status"] == "pending"
            waiting.approve().until("done", 40)
            working.until("done", 40)
            working.reply("Finished")
            assert waiting.effects == working.effects == ["paid"]


def test_a_full_disk_is_an_outage_that_repeats_nothing_and_heals(launch_once):
    bot = launch_once(GRAPHS)
    waiting, working = bot.start("harmful"), bot.start("harmful", {"seconds": 0.5})
    waiting.card()
    working.approve()
    eventually(lambda: working.effects)
    bot.process.limit_files(0)
    waiting.approve()
    bot.told(ALICE, "not recorded")
    assert bot.http.get("/readyz").status_code == 503
    assert bot.http.post("/v1/runs", json={"graph": "harmful", "input": {}}).status_code == 503
    time.sleep(1)  # the node ends, and its result cannot be stored
    assert working.state["status"] == "running"
    bot.process.limit_files()
    assert (bot.http.get("/readyz").status_code, waiting.gates[0]["status"]) == (200, "pending")
    for run in (working, waiting.approve()):
        run.reply("Finished")
        assert run.effects == ["paid"]


def test_a_log_that_cannot_be_written_stops_nothing(launch_once):
    bot = launch_once(GRAPHS)
    bot.process.fill_log()
    bot.start("harmful").approve().reply("Finished")
    assert "Keyboard" in bot.start("harmful", {"harm": "ctrl-c"}).approve().until("failed")["error"]


@pytest.mark.parametrize(
    "fault", ["pg_sleep(3)", "pg_terminate_backend(pg_backend_pid()), pg_sleep(1)"]
)
def test_a_click_whose_commit_gets_no_answer_is_not_called_unrecorded(launch_replica, fault):
    bot = launch_replica(GRAPHS)
    run = bot.start("harmful")
    run.card()
    bot.sql(
        f"""CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM {fault}; RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE ON sayso_gates INITIALLY DEFERRED
            FOR EACH ROW WHEN (OLD.status != NEW.status) EXECUTE FUNCTION fault()"""
    )
    run.approve()
    assert "may have been recorded" in eventually(lambda: bot.slack.private(ALICE))[0].words
    if "terminate" in fault:
        assert run.gates[0]["status"] == "pending"
    else:
        run.reply("Finished")


def test_installs_in_two_schemas_keep_their_own_jobs_and_threads(postgres, tmp_path_factory):
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE SCHEMA one; CREATE SCHEMA two")

    def install(slack, schema):
        own = f"{url}?options=-csearch_path%3D{schema}"
        return closing(Bot(slack, tmp_path_factory.mktemp(schema), own, GRAPHS).spawn().ready())

    with Slack() as a, Slack() as b, install(a, "one") as one, install(b, "two") as two:
        for run in [bot.start("harmful") for bot in (one, two) * 8]:
            run.card()
        two.start("slow", {"seconds": 60}, thread_id="same").until("running")
        one.start("harmful", thread_id="same").until("waiting")
        latest = "SELECT max(checkpoint_id) FROM checkpoints"
        one.sql(f"UPDATE checkpoints SET thread_id = 'theirs' WHERE checkpoint_id = ({latest})")
        refused = one.start("harmful", thread_id="theirs").until("failed")
        assert "Another application" in refused["error"]
        assert one.http.get("/v1/runs/theirs/state").json() == {"values": {}}
        assert one.sql("SELECT count(*) FROM checkpoints WHERE thread_id = 'theirs'") == [(1,)]


def test_a_database_belongs_to_one_workspace(new_migrated_sqlite):
    database = open_database(Settings(database_url=new_migrated_sqlite()).database_url, KINDS)
    for token, team in [("xoxb-1", "T1"), ("xoxb-2", "T1"), ("xoxb-2", None)]:
        workspace.claim(database, token, team)
    for team, cause in [("T2", "this database is T1's"), (None, "is new")]:
        with pytest.raises(SaysoError, match=cause):
            workspace.claim(database, "xoxb-3", team)


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_database_of_the_first_release_belongs_where_its_cards_are(tmp_path, is_renamed):
    url, stored = f"sqlite:///{tmp_path}/sayso.db", record.HERE / "0001"
    script = (stored / "sqlite.sql").read_text()
    restore(url, script.replace("http://127.0.0.1:", "https://acme.slack.com:"))
    if is_renamed:
        shutil.copy(stored / "sqlite-slack.jsonl", tmp_path / "slack.jsonl")
    with (
        Slack(state_file=tmp_path / "slack.jsonl") as slack,
        closing(Bot(slack, tmp_path, url, record.GRAPHS).spawn()) as bot,
    ):
        if not is_renamed:
            refusal = bot.process.wait().err
            assert "cards are in acme.slack.com" in refusal
            assert not slack.messages()
            bot.sql(refusal.partition("run: ")[2])
            bot.spawn()
        bot.ready()


def test_news_follows_a_change_of_channel_and_the_set_up_says_what_is_wrong(launch_once):
    bot = launch_once(
        [*GRAPHS, "triage=sayso_triage.graph:graph"], SAYSO_CHANEL="x", TRIAGE_AUTO_LIMT="1"
    )
    for meant in ("SAYSO_CHANNEL", "TRIAGE_AUTO_LIMIT"):
        assert f"Did you mean {meant}?" in bot.process.err
    assert "Did you mean SAYSO_CHANNEL?" in bot.cli("jobs").err
    assert "Is SAYSO_CHANEL meant for it?" in bot.cli("serve", SAYSO_CHANNEL="").err
    run = bot.start("harmful", {"ticket_id": "7"}, thread_id="7")
    bot.slack.fail("views.open", "invalid_arguments")
    bot.slack.click(ALICE, run.card(), "Reject")
    bot.told(ALICE, "Slack did not open that")
    assert bot.http.post("/v1/tickets", json={"id": run.id, "body": "Hi"}).status_code == 409

    bot.slack.workspace.archive(APPROVALS)
    run.approve().until("done")
    poll(lambda: bot.http.get("/readyz").json()["status"] == "degraded")
    bot.restart(SAYSO_CHANNEL=FINANCE)
    assert "Approved by" in eventually(lambda: bot.slack.messages(FINANCE, "Outcome"))[0].words
    poll(lambda: bot.http.get("/readyz").json()["status"] == "ok")
    bot.sql("UPDATE sayso_gates SET status = 'withdrawn'")
    assert 'sayso_verdicts_total{status="approved"} 1.0' in bot.http.get("/metrics").text

    tls = bot.cli("doctor", SLACK_API_URL=bot.env["SLACK_API_URL"].replace("http:", "https:"))
    assert "TLS failed" in tls.out
    assert "Graphs: triage" in tls.out
