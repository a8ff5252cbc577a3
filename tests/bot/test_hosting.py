"""A hosted graph is given what LangGraph's own server would give it."""

import pytest
import sqlalchemy as sa

from tests.support.bot import graphs_in

CONFIG = {"configurable": {"tenant": "acme"}, "tags": ["billing"], "metadata": {"team": "ops"}}


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(graphs_in("foreign.py", "remembering", "encrypted"))


def everything_stored(bot):
    url = bot.env["SAYSO_DATABASE_URL"].replace("postgresql:", "postgresql+psycopg:")
    tables = sa.inspect(sa.create_engine(url, poolclass=sa.NullPool)).get_table_names()
    return repr([bot.sql(f"SELECT * FROM {table}") for table in tables])


def test_the_store_and_the_config_outlast_a_restart(bot):
    first, second = (bot.start("remembering", config=CONFIG) for _ in range(2))
    first.approve().until("done")
    second.card()
    bot.restart()
    second.approve().until("done")
    assert second.effects == [[2, True, "ops", "remembering"]]


@pytest.mark.parametrize("key", ["thread_id", "checkpoint_id", "__pregel_checkpointer"])
def test_a_config_cannot_move_a_run(bot, key):
    body = {"graph": "remembering", "input": {}, "config": {"configurable": {key: "x"}}}
    response = bot.http.post("/v1/runs", json=body)
    assert (response.status_code, response.json()["detail"][0]["field"]) == (
        422,
        "config.configurable",
    )


@pytest.mark.parametrize("serializer", ["cipher", "pickle"])
def test_state_is_stored_with_the_graphs_own_serializer(bot, serializer):
    run = bot.start("encrypted", config={"configurable": {"serializer": serializer}}).approve()
    run.approve(card=run.card("Really?")).until("done")
    assert run.effects == [len("confidential-diagnosis")]
    assert "confidential-diagnosis" not in everything_stored(bot)


@pytest.mark.parametrize("serializer", ["cipher", "pickle"])
def test_a_thread_from_before_its_graphs_serializer_still_opens(bot, serializer):
    (late := bot.folder / f"late-{serializer}").touch()
    config = {"configurable": {"serializer": serializer}}
    run = bot.start("encrypted", thread_id=serializer, config=config)
    run.card()
    late.unlink()
    run.approve().approve(card=run.card("Really?")).until("done")
    assert run.effects == [len("confidential-diagnosis")]
