"""The digest."""

import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from croniter import croniter

from sayso.service.digest import Digests
from tests.support.bot import APPROVALS, DAY, FINANCE, graphs_in
from tests.support.polling import poll
from tests.support.seeding import seed_gates
from tests.support.slack import eventually

GRAPHS = graphs_in("plain.py", "pay", "raises", "ungated")
RULES = f"""
[[rule]]
name = "large"
action = "pay"
above = {{ amount = 1000 }}
channel = "{FINANCE}"
approvers = ["S0FINANCE"]
"""


def digests(bot, channel=None):
    return bot.slack.messages(channel, containing="In the last day")


def test_the_digest_announces_what_is_stale_or_failed_in_its_own_channel(launch):
    bot = launch(GRAPHS, rules=RULES)
    old, large = bot.start("pay", {"amount": 1}), bot.start("pay", {"amount": 5000})
    deleted = old.card().snapshot()
    large.card()
    assert "No digest was sent" in bot.cli("digest").out

    bot.travel(3 * DAY + 60)
    bot.start("pay", {"amount": 2}).card()
    bot.start("pay", {"amount": 3}).approve().until("done")
    bot.start("ungated").until("done")
    bot.start("raises").card()
    bot.slack.delete(deleted)
    assert bot.cli("digest").code == 0

    (digest,) = digests(bot, APPROVALS)
    for words in ["2 waiting, the oldest for 3 days", "1 stale gate", "Pay 1?", "No such order"]:
        assert words in digest.words
    assert "1 approved; 1 run finished without a gate" in digest.words
    assert "Pay 2?" not in digest.words
    assert "Pay 5000?" not in digest.words
    assert old.card().ts != deleted.ts
    assert any(old.card().ts.replace(".", "") in link for link in digest.links)
    assert "S0FINANCE" in digests(bot, FINANCE)[0].pings

    bot.cli("digest", SAYSO_DIGEST_CHANNEL=APPROVALS)
    combined = digests(bot, APPROVALS)[1]
    assert "3 waiting" in combined.words
    assert f"<#{FINANCE}>: 1 waiting, 1 stale" in combined.words
    assert "5000" not in combined.words


@pytest.mark.storm
def test_ten_thousand_stale_gates_give_one_message_with_the_true_count(launch):
    bot = launch(GRAPHS)
    seed_gates(bot, 10_000)
    bot.travel(2 * DAY)
    bot.cli("digest")
    (digest,) = digests(bot)
    assert "10,000 waiting" in digest.words
    assert "10,000 stale gates" in digest.words
    assert not [call for call in bot.slack.calls() if call.error]


def test_replicas_send_one_digest_a_tick(launch_replica):
    every_two_seconds = {"SAYSO_DIGEST_CRON": "*/2 * * * * *", "SAYSO_STALE_AFTER": "0s"}
    one = launch_replica(GRAPHS, **every_two_seconds)
    two = launch_replica(GRAPHS, beside=one, **every_two_seconds)
    started = time.time()
    one.start("pay").card()
    eventually(lambda: len(digests(one)) >= 3)
    one.process.kill()
    two.process.kill()
    assert len(digests(one)) <= (time.time() - started) / 2 + 2


def test_after_downtime_one_late_digest_goes_out(launch):
    bot = launch(GRAPHS)
    bot.start("pay").card()
    bot.process.kill()
    bot.travel(5 * DAY)
    for _ in range(2):
        bot.restart()
        eventually(lambda: digests(bot))
    bot.start("pay").card()  # behind any second digest, in the channel's partition
    assert len(digests(bot)) == 1


@pytest.mark.parametrize("cancelled", [False, True])
def test_digests_that_a_channel_refused_do_not_pile_up(launch_once, cancelled):
    bot = launch_once(GRAPHS)
    run = bot.start("pay")
    run.card()
    bot.slack.workspace.archive(APPROVALS)
    for days in (3, 10):
        bot.travel(days * DAY)
        bot.restart()
    if cancelled:
        bot.http.post(f"/v1/runs/{run.id}/cancel")
    bot.slack.workspace.unarchive(APPROVALS)
    poll(lambda: "sayso_undelivered_messages 0.0" in bot.http.get("/metrics").text, 30)
    assert [" 3 days" in each.words for each in digests(bot)] == ([] if cancelled else [False])


@pytest.mark.parametrize("cron", ["30 2 * * *", "0 9 * * *"])
@pytest.mark.parametrize("start", ["2026-03-27", "2026-10-23"])
def test_there_is_one_digest_a_day_when_the_clocks_change(cron, start):
    first = datetime.fromisoformat(start).replace(tzinfo=ZoneInfo("Europe/Paris"))
    digests = Digests(None, cron, "Europe/Paris", None, None, None, None)
    schedule, names = croniter(cron, first, second_at_beginning=True), set()
    while (tick := schedule.get_next(datetime)) < first + timedelta(days=5):
        names.add(digests.occasion(tick.astimezone(UTC)))
    assert sorted(name[:10] for name in names) == [
        str((first + timedelta(days=n)).date()) for n in range(5)
    ]
