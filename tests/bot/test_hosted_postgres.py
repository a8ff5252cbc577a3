"""PostgreSQL as providers host it: behind a pooler, and under a role with few rights."""

import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psycopg
import pytest
import sqlalchemy as sa

from sayso.errors import SaysoError
from sayso.settings import Settings, load_settings
from sayso.store.connection_budget import FEWEST_CONNECTIONS, ConnectionBudget
from sayso.store.connections import NoAnswer, plain_connection
from sayso.store.pooler import require_sessions
from tests.support.bot import Bot, Run, graphs_in
from tests.support.pgbouncer import pgbouncer
from tests.support.polling import poll
from tests.support.slack import Slack

GRAPHS = [*graphs_in("remembering.py", "remembering"), "triage=sayso_triage.graph:graph"]


@pytest.fixture
def bot_on(tmp_path):
    """Makes a bot that has not been started."""
    with Slack() as slack, ExitStack() as made:

        def stop(bot):
            if hasattr(bot, "process"):
                bot.close()

        def make(url, **settings):
            bot = Bot(slack, tmp_path, url, GRAPHS, SAYSO_GRAPHS=",".join(GRAPHS), **settings)
            made.callback(stop, bot)
            return bot

        yield make


def parsed(url):
    return Settings(database_url=url).database_url


def administer(url, statements):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statements)


def connections_to(url):
    others = """SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
        AND backend_type = 'client backend' AND pid != pg_backend_pid()"""
    with psycopg.connect(url) as connection:
        return connection.execute(others).fetchone()[0]


def refund_request(bot, number):
    ticket = {
        "id": f"T-{number}",
        "customer_email": "maya@example.com",
        "body": "Please refund order 4421.",
    }
    response = bot.http.post("/v1/tickets", json=ticket)
    assert response.status_code == 202, response.text
    return Run(bot, response.json()["thread_id"])


def test_every_allowed_number_of_connections_leaves_each_part_enough():
    for total in range(FEWEST_CONNECTIONS, 1001):
        budget = ConnectionBudget.of(total)
        assert budget.rows + budget.jobs + budget.checkpoints == total - 4
        assert budget.rows >= 2  # a migration and its lock
        assert budget.jobs >= 3
        assert budget.checkpoints >= 1


def test_too_few_connections_are_refused(monkeypatch):
    monkeypatch.setenv("SAYSO_DATABASE_CONNECTIONS", "9")
    with pytest.raises(SaysoError, match=r"SAYSO_DATABASE_CONNECTIONS.*at least 10"):
        load_settings(Settings)


@pytest.mark.storm
@pytest.mark.slow
def test_forty_runs_approved_at_once_leave_room_in_a_session_pool_of_fifteen(postgres, bot_on):
    direct = postgres.new_database()
    with pgbouncer(postgres, direct, pool_mode="session", default_pool_size=15) as url:
        bot = bot_on(url, SAYSO_CONCURRENCY="40").spawn().ready()
        payments = [bot.start("remembering", {"seconds": 1}) for _ in range(36)]
        runs = [*payments, *(refund_request(bot, number) for number in range(4))]
        for run in runs:
            run.card()
        with ThreadPoolExecutor(10) as reviewers:
            list(reviewers.map(Run.approve, runs))
        for run in runs:
            run.until("done", 40)
        assert [run.effects for run in payments] == [["paid"]] * 36
        assert bot.http.get("/readyz").json()["status"] == "ok"
        # The pooler keeps each connection that it has opened, so this is the peak.
        assert connections_to(direct) <= 13
        for command in ("pending", "doctor"):
            ended = bot.cli(command)
            assert ended.code == 0, ended.out + ended.err
        assert not re.search("no_database_connection|for_database|unavailable", bot.process.err)


@pytest.mark.storm
@pytest.mark.slow
def test_a_full_pooler_shows_in_readyz_and_the_doctor(postgres, new_migrated_postgres, bot_on):
    direct = new_migrated_postgres()
    with pgbouncer(postgres, direct, pool_mode="session", default_pool_size=15) as url:
        bot = bot_on(url).spawn().ready()
        with ExitStack() as other_clients:
            with suppress(NoAnswer):
                while True:
                    client = plain_connection(parsed(url), 1)
                    other_clients.enter_context(closing(client)).execute("SELECT 1")
            ready = poll(lambda: (answer := bot.http.get("/readyz")).is_success and answer.json())
            assert (ready["status"], ready["database"]) == ("degraded", "no connection to spare")
            assert "enlarge the pool" in bot.cli("doctor").out
            run = bot.start("remembering")
        poll(lambda: bot.http.get("/readyz").json()["status"] == "ok")
        run.approve().until("done")


@pytest.mark.storm
def test_transaction_mode_is_refused_before_anything_is_stored(postgres, bot_on):
    direct = postgres.new_database()
    with pgbouncer(postgres, direct, pool_mode="transaction") as url:
        bot = bot_on(url)
        for ended in (bot.cli("doctor"), bot.spawn().process.wait(), bot.cli("pending")):
            assert ended.code == 1
            assert "pool_mode = session" in ended.out + ended.err
    assert bot_on(direct).sql("SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.mark.storm
@pytest.mark.parametrize("mode", ["transaction", "statement"])
@pytest.mark.parametrize("round_robin", [0, 1])
def test_a_pooler_that_shares_sessions_is_recognised_however_it_picks(postgres, mode, round_robin):
    direct = postgres.new_database()
    with pgbouncer(postgres, direct, pool_mode=mode, server_round_robin=round_robin) as url:
        with ThreadPoolExecutor(4) as clients:  # so that it has servers to pick from
            list(clients.map(administer, [url] * 4, ["SELECT pg_sleep(0.1)"] * 4))
        with pytest.raises(SaysoError, match="transaction or statement mode"):
            require_sessions(parsed(url))


def new_role(url):
    """Returns the URL under a role that has no rights but those which everybody has."""
    role = f"Role {uuid.uuid4().hex}"
    administer(url, f'CREATE ROLE "{role}" LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC')
    return sa.make_url(url).set(username=role).render_as_string()


def grants_asked_for(bot):
    doctor = bot.cli("doctor")
    refusal = bot.spawn().process.wait()
    grants = [line for line in refusal.err.splitlines() if line.startswith("GRANT")]
    assert (doctor.code, refusal.code) == (1, 1)
    assert all(grant in doctor.out for grant in grants)
    return grants


@pytest.mark.storm
def test_a_role_that_cannot_create_tables_is_told_the_grants_that_cure_it(postgres, bot_on):
    url = postgres.new_database()
    bot = bot_on(new_role(url))
    grants = grants_asked_for(bot)
    assert [grant.split()[3] for grant in grants] == ["SCHEMA", "DATABASE"]
    administer(url, "".join(grants))
    bot.spawn().ready().start("remembering").approve().until("done")


@pytest.mark.storm
def test_a_role_needs_to_own_the_tables_only_to_upgrade_them(new_migrated_postgres, bot_on):
    url = new_migrated_postgres()
    bot = bot_on(new_role(url))
    role = sa.make_url(bot.env["SAYSO_DATABASE_URL"]).username
    assert grants_asked_for(bot) == [f'GRANT sayso TO "{role}";']
    administer(
        url,
        f"""GRANT ALL ON SCHEMA public, dbos TO "{role}";
        GRANT ALL ON ALL TABLES IN SCHEMA public, dbos TO "{role}" """,
    )
    assert bot.cli("doctor").code == 0
    administer(url, "UPDATE sayso_version SET version_num = '0002'")
    assert grants_asked_for(bot) == [f'GRANT sayso TO "{role}";']
