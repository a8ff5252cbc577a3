"""Writes the dumps of a new format: `python -m tests.stored.record 0003`. Old ones never change."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.bot import Bot, Run, shows
from tests.support.postgres import Postgres
from tests.support.slack import Slack, eventually

HERE = Path(__file__).parent
GRAPHS = [f"pay={HERE}/graph.py:pay", "triage=sayso_triage.graph:graph"]
RULES = '[[rule]]\nname = "large"\nabove = { amount = 200 }\naction = "pay"\nquorum = 2\n'
# The period is long, so that the limit is still part used when the dumps are years old.
RULES_THAT_DECIDE = """
[[rule]]
name = "tips"
action = "tip"
decide = "approve"
max_total = { amount = 10 }
per = "3650d"

[[rule]]
name = "checked"
action = "check"
decide = "approve"
spot_check = 1.0
"""


def ask(bot, name, action, amount):
    body = {"id": name, "run": "job", "action": {"name": action, "args": {"amount": amount}}}
    return bot.http.post("/v1/approvals", json=body).raise_for_status().json()


def play(folder, url):
    (folder / "sayso.toml").write_text(RULES + RULES_THAT_DECIDE)
    (folder / "broken").touch()
    with Slack(state_file=folder / "slack.jsonl") as slack:
        bot = Bot(slack, folder, url, GRAPHS).spawn().ready()
        bot.start("pay", {"amount": 1}, thread_id="waiting").card()
        shows(bot.start("pay", {"amount": 450}, thread_id="half").approve().card(), "1 of 2")
        bot.start("pay", {"amount": 3}, thread_id="failed").approve().reply("bank is closed")
        bot.start("pay", {"amount": 4}, thread_id="declined").answer("Reject").card("customer?")
        ticket = {"ticket_id": "ticket", "body": "Please refund order 5000"}
        bot.start("triage", ticket, thread_id="ticket").card()
        asked = {"id": "external", "interrupt": "Deploy?", "response_schema": {"type": "boolean"}}
        bot.http.post("/v1/approvals", json=asked).raise_for_status()
        Run(bot, "external").card()
        ask(bot, "tipped", "tip", 6)
        ask(bot, "checked", "check", 1)
        Run(bot, "checked").answer("Reject")
        eventually(lambda: slack.messages(containing="until it is resumed"))
        bot.process.signal(15)
        bot.process.wait()
    # With no server running, so that its job is still queued.
    (folder / "queued.csv").write_text("id,body\nqueued,Please refund order 5001\n")
    assert bot.cli("submit", "queued.csv").code == 0


def record(into):
    with tempfile.TemporaryDirectory() as name:
        play(Path(name), f"sqlite:///{name}/sayso.db")
        (into / "sqlite.sql").write_text("\n".join(sqlite3.connect(f"{name}/sayso.db").iterdump()))
        shutil.copy(f"{name}/slack.jsonl", into / "sqlite-slack.jsonl")
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres:
        play(Path(name), url := postgres.new_database())
        flags = ["--no-owner", "--no-privileges", "--inserts"]
        dump = subprocess.check_output([postgres.programs / "pg_dump", *flags, url], text=True)
        lines = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\"))]
        (into / "postgresql.sql").write_text("\n".join(lines))
        shutil.copy(f"{name}/slack.jsonl", into / "postgresql-slack.jsonl")


if __name__ == "__main__":
    (HERE / sys.argv[1]).mkdir()
    record(HERE / sys.argv[1])
