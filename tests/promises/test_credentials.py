"""On every way in, people see masks and the agent gets the real values."""

import json

import pytest

from tests.support.bot import ALICE, Run, shows

pytestmark = pytest.mark.storm

MASK = "••••••"
PASSWORD = "Summer2026(x)"
COMMAND = "PGPASSWORD='{}' psql {}"


def given_to_agent(job):
    return json.loads((job.ended().folder / "given").read_text())


def test_a_command_is_edited_around_its_password(bot, way, action):
    job = way(bot, action, [10])
    job.input["args"] = {"command": COMMAND.format(PASSWORD, "production")}
    job.start()
    form = Run(bot, job.id).form("Edit", card=job.card())
    assert form.fields["command"] == COMMAND.format(MASK, "production")

    bot.slack.submit(ALICE, {"command": COMMAND.format(MASK, MASK)}, form)
    assert "cannot be copied" in form.errors["command"]
    assert bot.slack.submit(ALICE, {"command": COMMAND.format(MASK, "staging")}, form).ok
    assert given_to_agent(job)["args"]["command"] == COMMAND.format(PASSWORD, "staging")
    assert "Summer" not in repr(bot.slack.calls())


def test_a_password_in_a_note_reaches_only_the_agent(bot, start):
    note = "The password is Xk7mQ2vLp9."
    job = start(10)
    job.answer("Approve with note", {"Note": note})
    assert given_to_agent(job)["note"] == note
    shows(job.card(), f"The password is {MASK}.")
    gates = bot.http.get("/v1/gates?status=approved&limit=500").text
    assert MASK in gates
    assert "Xk7m" not in repr([bot.slack.calls(), gates, bot.audit()])
