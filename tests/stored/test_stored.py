"""What each release stored, and the cards it posted, still work with today's code."""

import shutil
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.stored.record import GRAPHS, HERE, RULES, RULES_THAT_DECIDE, ask
from tests.support.bot import ALICE, BOB, Bot, Run, shows
from tests.support.slack import Slack


def restore(url, script):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(script)


@pytest.mark.parametrize("stored", sorted(HERE.glob("[0-9]*")), ids=lambda folder: folder.name)
def test_stored_runs_are_finished_from_their_old_cards(stored, database_url, tmp_path):
    kind = database_url.partition(":")[0]
    restore(database_url, (stored / f"{kind}.sql").read_text())
    shutil.copy(stored / f"{kind}-slack.jsonl", tmp_path / "slack.jsonl")
    rules = RULES + RULES_THAT_DECIDE if stored.name >= "0003" else RULES
    (tmp_path / "sayso.toml").write_text(rules)
    with (
        Slack(state_file=tmp_path / "slack.jsonl") as slack,
        closing(Bot(slack, tmp_path, database_url, GRAPHS).spawn()) as bot,
    ):
        bot.ready()
        Run(bot, "waiting").approve().reply("Paid 1.")
        half = Run(bot, "half").approve(BOB)
        half.reply("Paid 450.")
        assert half.gates[0]["approvers"] == [ALICE, BOB]
        failed = Run(bot, "failed")
        slack.click(ALICE, failed.reply("bank is closed"), "Retry")
        failed.reply("Paid 3.")
        declined = Run(bot, "declined")
        declined.approve(card=declined.card("customer?")).reply("Declined.")
        for name in ("ticket", "queued"):
            assert "$120.00" in Run(bot, name).approve().until("done")["outcome"]
        if stored.name >= "0002":
            external = Run(bot, "external").approve()
            assert bot.http.get("/v1/approvals/external?wait=10").json()["resume"] is True
            bot.http.post("/v1/approvals/external/outcome", json={"ok": True, "text": "Deployed."})
            external.reply("Deployed.")
        if stored.name >= "0003":
            assert bot.http.post("/v1/approvals/tipped/claim").status_code == 200
            assert ask(bot, "too-much", "tip", 5)["status"] == "pending"
            assert ask(bot, "the-rest", "tip", 4)["status"] == "approved"
            (notice,) = slack.messages(containing="until it is resumed")
            slack.click(ALICE, notice, "Resume")
            shows(notice, "Resumed by")
