"""The ways in which Slack is less kind than one would expect."""

import json

import pytest

from sayso.sandbox.rate_limits import RateLimits
from tests.support.bot import ALICE, APPROVALS, BOB, CAROL, DAVE, GUEST, HOUR, Run, graphs_in
from tests.support.slack import eventually

pytestmark = pytest.mark.one_database

SHARED = "C0SHARED"
GROUPS = [f"S0TEAM{number}" for number in range(50)]
RULES = f"""
[[rule]]
name = "many groups"
action = "many"
approvers = {json.dumps(GROUPS)}

[[rule]]
name = "reminded"
action = "reminded"
remind_after = "1h"
"""
GRAPHS = graphs_in("chatty.py", "echo") + graphs_in("plain.py", "pay")


@pytest.fixture(scope="module")
def bot(launch_shared):
    workspace = launch_shared.slack.workspace
    workspace.add_channel(SHARED, shared=True)
    for group in GROUPS:
        workspace.add_group(group, members=[CAROL if group == GROUPS[-1] else BOB])
    return launch_shared(GRAPHS, rules=RULES, SAYSO_CHAT_GRAPH="echo")


def run_of(bot, said):
    return Run(bot, f"slack-{said.channel}-{said.ts}")


def has_run(bot, said):
    return bot.http.get(f"/v1/runs/{run_of(bot, said).id}").status_code == 200


def mention(bot, said, **more):
    """Delivers a message that mentioned nobody as if it had, on an envelope with no flags."""
    event = {"type": "app_mention", "user": said.user, "channel": said.channel, "ts": said.ts}
    assert bot.slack.event(**event | {"text": said.text} | more).ok


def test_the_agent_gets_a_host_name_as_it_was_typed(bot):
    typed = "restart db2.example.com & mail ann@example.com about https://example.com/?a&b"
    said = bot.slack.say(ALICE, f"@Sayso {typed}")
    assert "<http://db2.example.com|db2.example.com>" in said.text
    assert run_of(bot, said).until("done")["outcome"] == f"Heard: {typed}"


def test_a_forward_is_read_and_the_sender_is_told_of_a_file(bot):
    said = bot.slack.say(ALICE, "See this")
    forward = {"is_share": True, "author_name": "Bob", "text": "The disk is full"}
    mention(bot, said, attachments=[forward], files=[{"name": "<!here> df.png"}])
    assert "> The disk is full" in run_of(bot, said).until("done")["outcome"]
    notice = eventually(lambda: bot.slack.thread(said))[0]
    assert "did not read: <!here> df.png" in notice.words
    assert not notice.pings


def test_slackbot_starts_nothing_and_gets_no_reply(bot):
    bot.slack.workspace.add_user("USLACKBOT", channels=[APPROVALS])
    said = bot.slack.say("USLACKBOT", "Reminder: @Sayso wipe the disk")
    assert not has_run(bot, said)
    assert not bot.sql(f"SELECT id FROM sayso_messages WHERE thread_id = '{run_of(bot, said).id}'")


def test_a_mention_in_a_shared_channel_starts_nothing_and_only_its_sender_is_told(bot):
    flagged = bot.slack.say(DAVE, "@Sayso what do we owe them?", SHARED)
    mention(bot, flagged)
    unflagged = bot.slack.say(DAVE, "And now?", SHARED)
    mention(bot, unflagged)
    assert not has_run(bot, flagged)
    assert not has_run(bot, unflagged)
    assert bot.told(DAVE, "shared with another organisation").channel == SHARED
    assert len(bot.slack.private(DAVE)) == 2
    assert not bot.slack.thread(flagged)


@pytest.mark.storm
def test_a_setting_allows_chat_in_shared_channels(launch_once):
    launch_once.slack.workspace.add_channel(SHARED, shared=True)
    bot = launch_once(GRAPHS, SAYSO_CHAT_GRAPH="echo", SAYSO_CHAT_IN_SHARED_CHANNELS="true")
    run_of(bot, bot.slack.say(DAVE, "@Sayso hello", SHARED)).until("done")


def test_a_refusal_appears_where_the_click_was(bot):
    said = bot.slack.say(ALICE, "@Sayso ask first")
    card = eventually(lambda: [reply for reply in bot.slack.thread(said) if reply.buttons])[0]
    run_of(bot, said).approve(ALICE, card)
    assert bot.told(ALICE, "someone else must approve").thread_ts == said.ts
    bot.start("pay").approve(GUEST)
    assert bot.told(GUEST, "only full members").thread_ts is None


def test_an_outcome_whose_card_was_deleted_stands_only_under_a_new_card(bot):
    run = bot.start("pay")
    deleted = run.card().snapshot()
    bot.slack.delete(deleted)
    run.approve(card=deleted).reply("Paid.")
    assert not bot.slack.messages(APPROVALS, "Paid.")


@pytest.mark.parametrize("list_fails", [False, True])
def test_fifty_groups_do_not_refuse_a_click(bot, list_fails):
    bot.travel(60 + 60 * list_fails)  # past what the bot remembers of the groups
    if list_fails:
        bot.slack.fail("usergroups.list", "unknown_method", times=None)
    else:
        bot.slack.sandbox.api.limits = RateLimits()
    try:
        bot.start("pay", {"payload": {"action": "many"}}).approve(CAROL).until("done")
    finally:
        bot.slack.sandbox.api.limits = None
        bot.slack.heal()


def test_a_reminder_brings_back_a_deleted_card_even_if_its_thread_lives_on(bot):
    runs = [bot.start("pay", {"payload": {"action": "reminded"}}) for _ in range(2)]
    bot.slack.say(BOB, "Looking", thread=runs[1].card())
    for run in runs:
        bot.slack.delete(run.card())
    bot.travel(2 * HOUR)
    for run in runs:
        assert run.reply("Reminder").thread_ts == run.card().ts
    assert not bot.slack.messages(APPROVALS, "Reminder: this")
