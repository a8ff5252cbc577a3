"""What is said in a direct message or a private channel is not repeated elsewhere."""

import json
import shutil
from contextlib import closing

import pytest

from tests.support.agent_server import AgentServer
from tests.support.bot import (
    ALICE,
    APPROVALS,
    BOB,
    CAROL,
    DAVE,
    DAY,
    FINANCE,
    GRAPHS,
    GUEST,
    Bot,
    Run,
    graphs_in,
    shows,
)
from tests.support.releases import OldBot
from tests.support.slack import Slack, eventually

pytestmark = pytest.mark.one_database

SECRET = "Initech"
RULES = f"""
[[rule]]
name = "notes"
graph = "echo"
approvers = ["{CAROL}"]
remind_after = "1h"
escalate_after = "2h"
escalate_to = ["U0ABSENT"]
"""
ECHO = graphs_in("chatty.py", "echo")


@pytest.fixture(scope="module")
def bot(launch_shared):
    launch_shared.slack.workspace.add_user("U0ABSENT")
    return launch_shared(ECHO, rules=RULES, SAYSO_CHAT_GRAPH="echo")


def chat(bot, text, channel=DAVE):
    said = bot.slack.say(DAVE, f"@Sayso {text}", channel)
    return said, Run(bot, f"slack-{said.channel}-{said.ts}")


def leaks(bot):
    """Returns each call that took the secret anywhere but to a chat or into a modal."""
    return [
        call
        for call in bot.slack.calls()
        if SECRET in json.dumps(call.args)
        and call.args.get("channel") not in (f"D{DAVE}", FINANCE)
        and call.method not in ("views.open", "views.push", "views.update")
    ]


def is_refused(bot, user, message, label):
    before = len(bot.slack.private(user))
    assert bot.slack.click(user, message, label).ok
    eventually(lambda: bot.slack.private(user)[before:])
    return not bot.slack.modal(user)


def check_a_private_run(bot, channel):
    said, run = chat(bot, f"ask about {SECRET}", channel)
    card = run.card("Asked in private")
    assert SECRET in run.form("Show all", CAROL, card).words
    for label in ("Show all", "Reject", "Approve with note"):
        assert is_refused(bot, BOB, card, label)
    assert is_refused(bot, GUEST, card, "Show all")
    run.approve(CAROL, card).reply("answered in the private chat", card)
    eventually(lambda: [reply for reply in bot.slack.thread(said) if SECRET in reply.words])
    assert is_refused(bot, BOB, shows(card, "The run is done"), "Show all")
    assert not leaks(bot)


@pytest.mark.parametrize("channel", [DAVE, FINANCE])
def test_only_those_who_may_decide_can_open_the_request(bot, channel):
    check_a_private_run(bot, channel)


def test_an_argument_that_quotes_the_request_is_approved_in_full_view(bot):
    _, run = chat(bot, f"ask to copy {SECRET}")
    card = run.card()
    assert "Approve" not in card.buttons
    assert is_refused(bot, BOB, card, "Review in full")
    form = run.form("Review in full", CAROL, card)
    assert f"text: ask to copy {SECRET}" in form.words
    assert bot.slack.submit(CAROL, view=form).ok
    shows(card, "The run is done")
    assert not leaks(bot)


def test_a_public_chat_is_quoted_unless_slack_cannot_say_that_it_is_public(bot):
    bot.slack.workspace.add_channel("C0PUBLIC")
    bot.slack.workspace.add_channel("C0UNKNOWN")
    _, run = chat(bot, "ask about lunch", "C0PUBLIC")
    assert "They wrote ask about lunch" in run.card().words
    bot.slack.fail("conversations.info", status=500, channel="C0UNKNOWN", times=None)
    _, run = chat(bot, f"ask about {SECRET}", "C0UNKNOWN")
    run.card("Asked in private")
    assert not leaks(bot)


@pytest.mark.storm
def test_failures_lists_reminders_copies_and_the_digest_quote_nothing(bot):
    _, failed = chat(bot, f"fail over {SECRET}")
    notice = failed.card("The run failed")
    assert f"Cannot do fail over {SECRET}" in failed.form("Show all", CAROL, notice).words
    assert is_refused(bot, BOB, notice, "Show all")

    # A notice that is posted again must not lose its error.
    bot.slack.delete(notice)
    _, waiting = chat(bot, f"ask again about {SECRET}")
    waiting.card()
    assert "Run note?" in bot.slack.home(CAROL).words
    assert "failed run" in bot.ask(CAROL, "pending").words
    assert "failed" in bot.ask(CAROL, f"status {failed.id}").words
    assert "asked" in bot.ask(CAROL, f"status {waiting.id}").words

    bot.travel(2 * DAY)
    waiting.reply("Escalated")
    eventually(lambda: bot.slack.messages("U0ABSENT", waiting.id))
    assert bot.cli("digest").code == 0
    assert "Run note?" in eventually(lambda: bot.slack.messages(APPROVALS, "stale gate"))[0].words
    again = failed.card("The run failed")
    bot.slack.dismiss(CAROL)
    assert SECRET in failed.form("Show all", CAROL, again).words
    assert not leaks(bot)


@pytest.mark.storm
@pytest.mark.slow
def test_it_holds_on_an_agent_server(launch_once, tmp_path):
    folder = tmp_path / "server"
    folder.mkdir()
    shutil.copy(GRAPHS / "chatty.py", folder)
    config = {"dependencies": ["."], "graphs": {"echo": "./chatty.py:echo"}}
    (folder / "langgraph.json").write_text(json.dumps(config))
    with AgentServer(folder) as server:
        rules = f'{RULES}\n[graph.echo]\nurl = "{server.url}"'
        check_a_private_run(launch_once([], rules=rules, SAYSO_CHAT_GRAPH="echo"), DAVE)


@pytest.mark.storm
@pytest.mark.slow
def test_an_upgrade_takes_an_agents_chat_off_a_waiting_card(database_url, tmp_path):
    settings = {"SAYSO_CHAT_GRAPH": "batched", "SAYSO_APPROVERS": ALICE}
    script = json.dumps([["refund", {"order": "1", "amount": 5}]])
    with Slack() as slack:
        given = (slack, tmp_path, database_url, graphs_in("agents.py", "batched"))
        with closing(OldBot("0002", *given, **settings).spawn()) as old:
            _, run = chat(old.ready(), f"for {SECRET}\n{script}")
            card = run.card(SECRET)
            old.process.stop()

        with closing(Bot(*given, **settings).spawn()) as bot:
            run = Run(bot.ready(), run.id)
            shows(card, "Asked in private")
            assert SECRET not in card.words
            assert "I will see to it" not in card.words
            assert SECRET in run.form("Show all", ALICE, card).words
            run.approve(ALICE, card).reply("answered in the private chat")
