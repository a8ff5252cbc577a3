"""A row says which call it is and who asked, and leads to a card that its reader can open."""

import pytest

from tests.support.bot import ALICE, APPROVALS, BOB, DAVE, DAY, Run, graphs_in, shows
from tests.support.slack import eventually

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

BOARD = "C0BOARD"
RULES = f"""
[[rule]]
name = "two"
action = "delete_branch"
approvers = ["{ALICE}", "{BOB}"]
quorum = 2

[[rule]]
name = "board"
action = "sell"
channel = "{BOARD}"
approvers = ["{ALICE}", "{BOB}"]
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    launch_shared.slack.workspace.add_channel(BOARD, private=True, members=[ALICE])
    return launch_shared(graphs_in("chatty.py", "echo"), rules=RULES, SAYSO_CHAT_GRAPH="echo")


def ask(bot, action, **args):
    body = {"action": {"name": action, "args": args}, "requested_by": DAVE}
    return Run(bot, bot.http.post("/v1/approvals", json=body).json()["id"])


def card_channels(view):
    return {link.split("/")[-2] for link in view.links if "/archives/" in link}


def test_open_card_leads_to_a_copy_that_the_reader_can_see(bot):
    run = ask(bot, "sell", company="shop")
    card = run.card()
    eventually(lambda: bot.slack.messages(BOB, run.id))
    eventually(lambda: card_channels(bot.slack.home(ALICE)) == {BOARD})
    eventually(lambda: card_channels(bot.slack.home(BOB)) == {f"D{BOB}"})
    requesters = bot.ask(DAVE, "pending")
    assert not card_channels(requesters)
    assert "where you cannot open it" in requesters.words
    run.answer("Reject", card=card)


@pytest.mark.parametrize("status", [200, 500])
def test_i_have_asked_waits_for_the_link_to_its_card(bot, status):
    fault = {"delay": 1.5} if status == 200 else {"status": status}
    bot.slack.fail("chat.postMessage", channel=APPROVALS, **fault)
    said = bot.slack.say(DAVE, "@Sayso ask to copy Initech", DAVE)
    (reply,) = eventually(lambda: [r for r in bot.slack.thread(said) if "I have asked" in r.words])
    card = Run(bot, f"slack-{said.channel}-{said.ts}").card()
    assert reply.links[0].endswith(f"{APPROVALS}/p{card.ts.replace('.', '')}")


def test_lists_and_the_digest_name_the_calls_and_ping_only_those_awaited(bot):
    branches = [f"old-{number}" for number in range(5)]
    for branch in branches:
        run = ask(bot, "delete_branch", repo="shop", remote="origin", force=True, branch=branch)
        shows(run.approve(ALICE).card(), "1 of 2")
    said = bot.slack.say(DAVE, "@Sayso ask to copy Initech", DAVE)
    Run(bot, f"slack-{said.channel}-{said.ts}").card()
    bot.travel(2 * DAY)
    assert bot.cli("digest").code == 0
    (digest,) = eventually(lambda: bot.slack.messages(APPROVALS, "stale gate"))
    assert BOB in digest.pings
    assert ALICE not in digest.pings

    for listed in (digest, bot.slack.home(BOB), bot.ask(BOB, "pending")):
        assert all(f"Run delete_branch?\nbranch: {branch}" in listed.words for branch in branches)
        assert listed.words.count(f"asked by <@{DAVE}>") >= 5
        assert "Initech" not in listed.words
    printed = bot.cli("pending").out
    assert all(f"branch: {branch}" in printed for branch in branches)
    assert "branch" in bot.ask(BOB, f"status {run.id}").words.partition("Run delete_branch?")[2]
