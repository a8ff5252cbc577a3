"""Runs that are at work where Sayso cannot see them, in the lists and the digest."""

import json

import pytest

from tests.support.bot import ALICE, APPROVALS, BOB, DAY, FINANCE, HOUR, Run, graphs_in, shows
from tests.support.slack import eventually

RULES = f"""
[[rule]]
name = "deploys"
action = "deploy"
channel = "{FINANCE}"
approvers = ["S0FINANCE"]
"""


def asked(bot, name, action="pay"):
    body = {"id": name, "question": f"Go on with {name}?", "action": {"name": action, "args": {}}}
    bot.http.post("/v1/approvals", json=body).raise_for_status()
    return Run(bot, name)


def digests(bot):
    bot.cli("digest")
    return bot.slack.messages(containing="In the last day")


def test_a_yes_whose_caller_never_reports_is_listed_and_once_stale_is_in_the_digest(launch):
    bot = launch(graphs_in("plain.py", "pay"), rules=RULES)
    run = asked(bot, "release-7", "deploy")
    run.card()
    bot.travel(3 * DAY)  # its age counts from the yes, and not from the question
    run.approve()
    for listing in (bot.ask(ALICE, "pending"), bot.slack.home(ALICE)):
        assert "1 run with no outcome yet" in listing.words
        assert "release-7: Go on with release-7?" in listing.words
        assert "Nothing is waiting" not in listing.words
    assert "release-7" not in bot.ask(BOB, "pending").words
    assert "release-7" in bot.cli("pending").out
    assert digests(bot) == []

    bot.travel(4 * DAY + HOUR)
    (digest,) = digests(bot)
    assert (digest.channel, digest.text) == (FINANCE, "1 run with no outcome yet")
    assert "The caller has not reported" in digest.words

    home = bot.slack.home(ALICE)
    bot.http.post("/v1/approvals/release-7/outcome", json={"ok": True, "text": "Out."})
    shows(home, "Nothing is waiting")
    assert json.loads(bot.cli("pending", "--json").out)["unreported"] == []


@pytest.mark.storm
def test_full_lists_and_a_full_digest_fit_in_fifty_blocks(launch_once):
    others = [f"C0OTHER{number}" for number in range(10)]
    for channel in others:
        launch_once.slack.workspace.add_channel(channel, channel.lower(), members=[ALICE])
    rules = "".join(f'[[rule]]\nname = "{c}"\naction = "{c}"\nchannel = "{c}"\n' for c in others)
    bot = launch_once(graphs_in("plain.py", "raises"), rules=rules, SAYSO_APPROVERS=ALICE)
    for number in range(6):
        asked(bot, f"silent-{number}").approve()
        bot.start("raises").until("failed")
    for number, action in enumerate(["pay"] * 11 + others):
        asked(bot, f"waiting-{number}", action).card()
    bot.travel(2 * DAY)
    bot.cli("digest", SAYSO_DIGEST_CHANNEL=APPROVALS)

    (digest,) = eventually(lambda: bot.slack.messages(containing="In the last day"))
    assert "In other channels: 2 stale" in digest.words
    for listing in (bot.ask(ALICE, "pending"), bot.slack.home(ALICE), digest):
        assert len(listing.blocks) <= 50
        for words in ("21 waiting", "6 failed runs", "6 runs with no outcome yet", "silent-0"):
            assert words in listing.words
    assert not [call for call in bot.slack.calls() if call.error]
