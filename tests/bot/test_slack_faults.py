"""Whatever Slack does, messages are late at worst: never lost, and never doubled."""

import time
from itertools import pairwise

import pytest
from slack_sdk import WebClient

from tests.chaos.records import unfinished_jobs
from tests.support.bot import ALICE, APPROVALS, BOB, FINANCE, graphs_in, shows
from tests.support.polling import poll
from tests.support.slack import eventually

pytestmark = pytest.mark.storm

GRAPHS = graphs_in("plain.py", "pay")
RULES = f'[[rule]]\nname = "large"\nabove = {{ amount = 1000 }}\nchannel = "{FINANCE}"'
ONCE = pytest.mark.one_database


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(GRAPHS, rules=RULES)


def settled(bot):
    return poll(lambda: "sayso_undelivered_messages 0.0" in bot.http.get("/metrics").text, 30)


def test_posts_are_paced_and_an_outcome_goes_ahead_of_new_cards(launch_once):
    bot = launch_once(GRAPHS, SAYSO_POST_INTERVAL="0.4s")
    first = bot.start("pay")
    first.card()
    backlog = [bot.start("pay") for _ in range(10)]
    backlog[-1].until("waiting")
    first.approve().reply("Paid.")
    assert len(bot.slack.messages()) < 11
    settled(bot)
    times = [call.at for call in bot.slack.calls("chat.postMessage")]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.4


@pytest.mark.one_database
def test_retry_after_is_honoured_in_every_channel(bot):
    before = len(bot.slack.calls("chat.postMessage"))
    bot.slack.fail("chat.postMessage", status=429, retry_after=2)
    one = bot.start("pay")
    poll(lambda: "ratelimited" in bot.http.get("/readyz").text)
    assert bot.start("pay", {"amount": 5000}).card()
    assert one.card()
    refused, *later = bot.slack.calls("chat.postMessage")[before:]
    assert min(call.at for call in later) - refused.at >= 2


@pytest.mark.parametrize(
    "fault",
    [
        {},
        pytest.param({"status": 502}, marks=ONCE),
        pytest.param({"error": "internal_error"}, marks=ONCE),
    ],
    ids=str,
)
def test_a_post_whose_answer_was_lost_is_found_and_not_posted_again(bot, fault):
    bot.slack.fail("chat.postMessage", after_effect=True, **fault)
    run = bot.start("pay", requested_by=BOB)
    card = run.card()
    for channel in (APPROVALS, BOB):
        bot.slack.fail("chat.postMessage", after_effect=True, channel=channel, **fault)
    run.approve().reply("Paid.")
    shows(card, "The run is done")
    settled(bot)
    assert len(run.cards) == len(bot.slack.thread(card)) == 1
    assert len(bot.slack.messages(BOB, containing=run.id)) == 1


def test_a_post_whose_answer_was_lost_is_retracted_if_another_replica_has_posted_it(launch_once):
    bot = launch_once(GRAPHS)
    bot.slack.fail("chat.postMessage", status=502, after_effect=True)
    bot.slack.fail("conversations.history", status=502, times=None)
    bot.start("pay")
    (stray,) = eventually(bot.slack.messages)
    bot.sql("UPDATE sayso_messages SET state = 'sent', ts = '1.000001'")
    bot.slack.heal()
    assert shows(stray, "(Posted twice.)").buttons == []


def test_a_copy_whose_poster_has_died_is_retracted(launch_once):
    bot = launch_once(GRAPHS)
    bot.slack.fail("chat.postMessage", status=502)
    card = bot.start("pay").card()
    first_attempt = bot.slack.calls("chat.postMessage")[0].args
    WebClient(bot.slack.sandbox.bot_token, bot.slack.sandbox.api_url).chat_postMessage(
        **first_attempt
    )
    assert shows(bot.slack.messages()[1], "(Posted twice.)").buttons == []
    assert "Approve" in card.buttons


def test_an_outage_delays_everything_and_loses_nothing(launch):
    bot = launch(GRAPHS)
    decided = bot.start("pay", {"seconds": 0.3}).approve()
    bot.slack.fail("*", status=503, times=None)
    bot.slack.drop_sockets()
    new = bot.start("pay")
    new.until("waiting")
    decided.until("done")
    bot.restart()  # a server that starts during the outage must wait it out too
    assert bot.http.get("/readyz").json()["slack"]["socket"] == "disconnected"
    bot.slack.heal()
    decided.reply("Paid.")
    eventually(lambda: bot.slack.connected)
    new.approve().reply("Paid.")
    assert shows(decided.card(), "The run is done").buttons == []


@pytest.mark.one_database
def test_a_dropped_socket_is_opened_again(bot):
    run = bot.start("pay")
    card = run.card()
    bot.slack.drop_sockets()
    eventually(lambda: time.sleep(0.2) or bot.slack.click(ALICE, card, "Approve").ok, 30)
    run.until("done")


@pytest.mark.parametrize(
    ("harm", "mend", "error"),
    [
        ("archive", "unarchive", "is_archived"),
        pytest.param("remove_bot", "add_bot", "channel_not_found", marks=ONCE),
    ],
)
def test_a_broken_channel_shows_everywhere_holds_up_no_other_and_heals(bot, harm, mend, error):
    getattr(bot.slack.workspace, harm)(FINANCE)
    stuck = bot.start("pay", {"amount": 5000})
    poll(lambda: bot.http.get("/readyz").json()["slack"] == {FINANCE: error})
    assert "sayso_undelivered_messages 1.0" in bot.http.get("/metrics").text
    assert error in bot.process.err
    assert error in bot.cli("pending").out
    bot.start("pay").approve().reply("Paid.")
    assert stuck.gates[0]["status"] == "pending"
    getattr(bot.slack.workspace, mend)(FINANCE)
    stuck.approve().reply("Paid.")
    shows(stuck.card(), "The run is done")
    poll(lambda: bot.http.get("/readyz").json()["status"] == "ok")


def test_a_gate_whose_card_cannot_be_posted_is_decided_from_the_queue(launch_once):
    bot = launch_once(GRAPHS)
    bot.slack.fail("chat.postMessage", "token_revoked", times=None)
    run = bot.start("pay")
    poll(lambda: "token_revoked" in bot.http.get("/readyz").text)
    listing = bot.ask(ALICE, "pending")
    assert f"not delivered to <#{APPROVALS}>: token_revoked" in listing.words
    run.approve(card=run.form("Review", card=listing)).until("done")
    bot.slack.heal()
    run.reply("Paid.")
    assert run.card("Approved").buttons == []


def test_a_deleted_card_is_posted_again_with_its_outcome(bot):
    run = bot.start("pay")
    stale = run.card().snapshot()
    bot.slack.delete(stale)
    run.approve(card=stale).reply("Paid.")
    settled(bot)
    assert [card.ts != stale.ts for card in run.cards] == [True]


@pytest.mark.one_database
def test_refused_blocks_fall_back_to_a_plain_card_that_works(bot):
    bot.slack.fail("chat.postMessage", "msg_blocks_too_long")
    run = bot.start("pay")
    plain = run.card()
    assert "rich_text" not in [block["type"] for block in plain.blocks]
    assert "amount: 120" in plain.words
    assert shows(run.approve().card(), "The run is done").buttons == []


def test_a_requester_who_cannot_be_written_to_holds_nothing_up(bot):
    bot.start("pay", requested_by="U0NOBODY").approve().reply("Paid.")
    settled(bot)


def test_a_job_that_ran_out_of_attempts_is_visible_and_can_be_run_again(launch):
    bot = launch(GRAPHS)
    bot.slack.fail("chat.postMessage", "never_heard_of_it", times=None)
    run = bot.start("pay")
    poll(lambda: "sayso_failed_jobs 1.0" in bot.http.get("/metrics").text, 30)
    assert "never_heard_of_it" in bot.cli("jobs").out
    bot.slack.heal()
    assert "1 job queued again" in bot.cli("jobs", "--retry").out
    assert run.card()
    assert "sayso_failed_jobs 0.0" in bot.http.get("/metrics").text


def test_choosing_another_channel_cures_an_archived_one(launch_once):
    bot = launch_once(GRAPHS)
    run = bot.start("pay")
    run.card()
    bot.slack.workspace.archive(APPROVALS)
    bot.restart(SAYSO_CHANNEL=FINANCE, SAYSO_APPROVERS=ALICE)
    (moved,) = eventually(lambda: bot.slack.messages(FINANCE))
    eventually(lambda: [call for call in bot.slack.calls("chat.update") if call.error])
    run.approve(card=moved)
    shows(moved, "The run is done")
    settled(bot)
    assert "degraded" not in bot.http.get("/readyz").text


def updates_of(bot, card):
    return [c.args for c in bot.slack.calls("chat.update") if c.args["ts"] == card.ts]


def test_a_quick_verdict_costs_one_update_and_a_second_click_none(launch):
    bot = launch(GRAPHS)
    cards = []
    for run in [bot.start("pay") for _ in range(3)]:
        stale = run.card().snapshot()
        shows(run.approve().card(), "The run is done")
        bot.slack.click(BOB, stale, "Approve")
        cards.append(stale)
    eventually(lambda: not unfinished_jobs(bot.env["SAYSO_DATABASE_URL"]))
    sent = [[each["blocks"] for each in updates_of(bot, card)] for card in cards]
    assert min(map(len, sent)) == 1  # on a busy machine, not every run is quick
    assert all(earlier != later for each in sent for earlier, later in pairwise(each))
