"""Changing the rules of a server that is running."""

import signal
import uuid

import pytest

from tests.support.bot import ALICE, BOB, CAROL, FINANCE, graphs_in, shows
from tests.support.slack import eventually

pytestmark = pytest.mark.storm

GRAPHS = graphs_in("ruled.py", "calls")
APPROVES = '[[rule]]\nname = "reads"\naction = "read"\ndecide = "approve"\n'


def reload(bot, text):
    """Returns the line that the server logs."""

    def reports():
        lines = bot.process.err.splitlines()
        return [line for line in lines if "rules_loaded" in line or "rules_not_reloaded" in line]

    before = len(reports())
    file = bot.folder / "sayso.toml"
    if text is None:
        file.unlink()
    else:
        file.write_text(text)
    bot.process.signal(signal.SIGHUP)
    return eventually(lambda: reports()[before:])[0]


def ask(bot, action):
    body = {"id": uuid.uuid4().hex, "action": {"name": action, "args": {}}}
    return bot.http.post("/v1/approvals", json=body).raise_for_status().json()


def changes(bot):
    return [row for row in bot.audit() if row["event"] == "rules_changed"]


def test_new_rules_decide_new_gates_and_never_one_that_waits(launch):
    bot = launch(GRAPHS, rules="")
    waiting = ask(bot, "read")
    reload(bot, APPROVES)
    decided = ask(bot, "read")
    assert decided["verdict"]["rule"] == "reads"
    hosted = bot.start("calls", {"action": "read"}).until("done")
    assert hosted["gates"][0]["decided_by_rule"] == "reads"
    assert bot.http.get(f"/v1/approvals/{waiting['id']}").json()["status"] == "pending"

    (change,) = changes(bot)
    verdicts = [row for row in bot.audit("--thread", decided["id"]) if row["event"] == "approved"]
    assert change["detail"]["rules_version"] == verdicts[0]["detail"]["rules_version"]
    assert change["detail"]["rules"][1]["action"] == "read"


def test_a_waiting_gate_follows_the_new_rules(launch):
    bot = launch(GRAPHS, rules=f'[[rule]]\nname = "all"\napprovers = ["{ALICE}"]')
    run = bot.start("calls", {"action": "wire"})
    card = run.card()
    reload(bot, f'[[rule]]\nname = "all"\napprovers = ["{BOB}"]')
    shows(card, f"<@{BOB}>")
    bot.slack.click(ALICE, card, "Approve")
    bot.told(ALICE, "not allowed")

    reload(bot, f'[[rule]]\nname = "all"\nchannel = "{FINANCE}"')
    (moved,) = eventually(lambda: bot.slack.messages(FINANCE, "wire"))
    bot.slack.click(CAROL, moved, "Approve")
    run.until("done")


def test_a_wrong_file_is_reported_and_the_old_rules_stay(launch_once):
    bot = launch_once(GRAPHS, rules=APPROVES)
    remote = '[graph.far]\nurl = "http://127.0.0.1:9"\nassistant = "agent"'
    for text, cause in [
        ("[[rule", "sayso.toml"),
        ('[[rule]]\nname = "odd"\nwhen = "nope(args)"', "nope"),
        (APPROVES + '[[test]]\naction = "read"\nrule = ""', "test 1"),
        ('[source.ci]\ntoken_env = "CI_TOKEN"', "needs a restart"),
        (remote, "needs a restart"),
        (None, "is gone"),
    ]:
        report = reload(bot, text)
        assert "rules_not_reloaded" in report
        assert cause in report
        assert ask(bot, "read")["status"] == "approved"
    assert len(changes(bot)) == 1


def test_a_change_that_a_restart_brings_is_audited_and_no_change_is_not(launch_once):
    bot = launch_once(GRAPHS, rules='[[rule]]\nname = "one"')
    reload(bot, '# A comment.\n[[rule]]\nname = "one"')
    assert changes(bot.restart()) == []
    (bot.folder / "sayso.toml").write_text('[[rule]]\nname = "two"')
    assert [row["detail"]["names"] for row in changes(bot.restart())] == [["two"]]
