"""Rules at work: routing, quorum, requesters and time."""

import pytest

from tests.support.bot import (
    ALICE,
    APPROVALS,
    BOB,
    CAROL,
    DAVE,
    DAY,
    FINANCE,
    HOUR,
    graphs_in,
    shows,
)
from tests.support.slack import eventually

GRAPHS = graphs_in("plain.py", "pay", "echo")
RULES = f"""
[[rule]]
name = "large"
action = "pay"
above = {{ amount = 200 }}
channel = "{FINANCE}"
approvers = ["S0FINANCE"]
quorum = 2
"""
TIMED = f"""
[[rule]]
name = "timed"
approvers = ["{ALICE}"]
remind_after = "4h"
escalate_after = "24h"
escalate_to = ["{DAVE}"]
expire_after = "3d"
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(GRAPHS, rules=RULES)


def test_a_quorum_takes_two_different_people_of_the_rule(bot):
    run = bot.start("echo", {"amount": "450.00"})
    card = run.card("rule: large")
    assert (card.channel, card.buttons) == (
        FINANCE,
        ["Approve", "Edit", "Reject", "Approve with note"],
    )
    assert "S0FINANCE" in card.pings
    run.approve(DAVE).approve(ALICE).approve(ALICE)
    bot.told(DAVE, "not allowed to decide")
    bot.told(ALICE, "already approved")
    shows(card, f"1 of 2 approvals so far, from <@{ALICE}>")
    assert run.state["status"] == "waiting"
    run.approve(CAROL).until("done")
    assert run.effects[0]["approvers"] == [ALICE, CAROL]


@pytest.mark.one_database
def test_one_rejection_ends_a_quorum(bot):
    run = bot.start("pay", {"amount": 450}).approve(ALICE).answer("Reject", user=CAROL)
    run.reply("Declined")
    assert run.effects == []


def test_an_edit_restarts_the_count_and_what_was_seen_before_it_cannot_approve(bot):
    run = bot.start("pay", {"amount": 450}).approve(ALICE)
    old_card, old_form = run.card().snapshot(), run.form("Edit", ALICE)
    run.answer("Edit", {"amount": "900"}, CAROL)
    shows(run.card(), f"1 of 2 approvals so far, from <@{CAROL}>")
    bot.slack.submit(ALICE, {}, old_form)
    shows(bot.slack.modal(ALICE), "edited since you opened it")
    run.approve(ALICE, old_card)
    assert (run.gates[0]["approvers"], run.effects) == ([CAROL], [])
    run.approve(ALICE).until("done")
    assert run.effects == [{"paid": 900}]


def test_an_edit_cannot_slip_past_a_stricter_rule(bot):
    run = bot.start("pay", {"amount": 150})
    first = run.card()
    run.answer("Edit", {"amount": "5000"}, BOB)
    assert (first.channel, shows(first, f"Moved to <#{FINANCE}>").buttons) == (APPROVALS, [])
    card = run.card("0 of 2 approvals")
    assert "amount: 5000 (edited; was 150)" in card.words
    run.approve(ALICE, card).approve(CAROL, card).reply("Paid.", card)
    assert run.effects == [{"paid": 5000}]


@pytest.mark.one_database
def test_nobody_approves_their_own_request_but_they_hear_how_it_ended(bot):
    run = bot.start("pay", requested_by=BOB).approve(BOB)
    bot.told(BOB, "someone else must approve")
    run.answer("Edit", {"amount": "1"}, BOB)
    assert run.gates[0]["action"]["args"] == {"amount": 120}
    assert "Too few" not in run.card().words
    run.approve(ALICE)
    assert "Paid." in eventually(lambda: bot.slack.messages(BOB, containing=run.id))[0].words


@pytest.mark.one_database
def test_a_requester_may_withdraw_what_they_could_not_decide(bot):
    run = bot.start("pay", {"amount": 450}, requested_by=DAVE).answer("Reject", user=DAVE)
    shows(run.card(), "who had requested it")
    assert run.until("done")["outcome"].startswith("Declined")


@pytest.mark.one_database
def test_the_card_says_when_too_few_approvers_are_left(bot):
    assert "Too few approvers" in bot.start("pay", {"amount": 450}, requested_by=ALICE).card().words


def test_a_gate_is_nudged_then_escalated_then_expires_as_a_no(launch):
    bot = launch(GRAPHS, rules=TIMED)
    run, escalated = bot.start("echo"), bot.start("pay")
    run.approve(DAVE)
    bot.told(DAVE, "not allowed to decide")
    escalated.card()
    bot.travel(5 * HOUR)
    assert run.reply("Reminder").pings == [ALICE]
    bot.restart()
    bot.travel(25 * HOUR)
    assert run.reply("Escalated").pings == [DAVE]
    escalated.approve(DAVE).until("done")
    bot.travel(3 * DAY + 1)
    assert shows(run.card(), "Expired").buttons == []
    run.until("done")
    assert (run.effects[0]["approved"], run.effects[0]["reason"]) == (False, "expired")
    events = [row["event"] for row in bot.audit("--thread", run.id)]
    assert [events.count(step) for step in ("reminded", "escalated", "expired")] == [1, 1, 1]


def test_a_click_after_the_deadline_is_late_and_downtime_gives_only_the_latest_step(launch):
    bot = launch(GRAPHS, rules=TIMED)
    slept = bot.start("pay")
    slept.card()
    bot.process.kill()
    bot.travel(2 * DAY)
    bot.restart()
    slept.reply("Escalated")
    card = slept.card().snapshot()
    bot.travel(3 * DAY + 60)
    slept.approve(ALICE, card)
    bot.told(ALICE, "Expired")
    slept.reply("Declined: expired")
    assert slept.effects == []
    assert not [each for each in bot.slack.thread(card) if "Reminder" in each.words]


def test_new_rules_apply_to_cards_that_are_already_posted(launch):
    bot = launch(GRAPHS, rules=TIMED)
    run = bot.start("pay", {"amount": 450})
    old = run.card().snapshot()
    (bot.folder / "sayso.toml").write_text(RULES.replace('["S0FINANCE"]', f'["{CAROL}", "{DAVE}"]'))
    bot.restart()
    assert run.card("rule: large").channel == FINANCE
    run.approve(ALICE, old)
    bot.told(ALICE, "not allowed to decide")
    assert "1 waiting" in bot.ask(CAROL, "pending").words
    assert "Nothing is waiting" in bot.ask(ALICE, "pending").words


def test_an_edit_that_would_expire_its_gate_is_warned_of_and_refused(launch_once):
    rules = '[[rule]]\nname = "large"\nabove = { amount = 200 }\n'
    bot = launch_once(
        graphs_in("plain.py", "pay"), rules=f'{rules}[[rule]]\nname = "small"\nexpire_after = "1h"'
    )
    run = bot.start("pay", {"amount": 450})
    run.card()
    bot.travel(2 * HOUR)
    assert "would have expired" in (form := run.form("Edit")).words
    bot.slack.submit(ALICE, {"amount": "100"})
    assert "would have expired" in form.errors["amount"]
    assert run.gates[0]["action"]["args"] == {"amount": 450}
