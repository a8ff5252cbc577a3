"""What Sayso promises, each stated once and tested on every way in."""

from pathlib import Path

import pytest

from tests.support.bot import ALICE, BOB, FINANCE, GUEST, shows
from tests.support.slack import eventually

rule = pytest.mark.rule
storm = pytest.mark.storm


# 1. Nothing behind a gate runs without a yes from someone who may give it.


def test_nothing_runs_until_an_approver_says_yes(bot, start):
    job = start(10)
    with job.refused(GUEST):
        job.click("Approve", GUEST)
    assert job.begun == []
    assert job.click("Approve").ended().paid == [10]


@storm
def test_a_no_reaches_code_that_can_hear_it(start):
    job = start(10, 20).answer("Reject")
    assert job.click("Approve", card=job.card(2)).ended().paid == [20]


def test_a_no_stops_code_that_cannot_hear_it(start):
    job = start(10, careless=True).answer("Reject")
    assert job.ended().begun == []
    shows(job.card(), "Rejected")


# 2. A gate gets one verdict, which reaches only the question that its card showed.


def test_a_second_click_does_not_answer_the_next_question(start):
    job = start(10, 20)
    stale = job.card().snapshot()
    second = job.click("Approve").card(2)
    with job.refused(BOB):
        job.click("Approve", BOB, stale)
    assert job.answer("Reject", card=second).ended().paid == [10]


# 3. What was shown as the action is what runs.


def test_a_price_that_has_changed_is_asked_again(start):
    job = start(10)
    assert "amount: 10" in job.card().words
    job.make("dearer")
    second = job.click("Approve").card(2)
    assert ("amount: 1010" in second.words, job.begun) == (True, [])
    shows(job.card(), "The question changed")
    assert job.click("Approve", card=second).ended().paid == [1010]


@storm
def test_an_edited_amount_is_what_is_paid(start):
    assert start(10).answer("Edit", {"amount": "7"}).ended().paid == [7]


# 4. An acknowledged click is never lost.


@storm
def test_a_click_outlives_a_kill_just_after_its_acknowledgement(bot, start):
    job = start(10, world=["slow"]).click("Approve")
    bot.restart()
    job.undo("slow")
    assert job.ended().paid == [10]
    shows(job.card(), "✅")


# 5. Approved is not done.


@storm
def test_a_card_shows_success_only_once_the_action_is_done(start):
    job = start(10, world=["slow"]).click("Approve")
    eventually(lambda: job.begun)
    assert "✅" not in shows(job.card(), "⏳").words
    job.undo("slow")
    shows(job.card(), "✅")


def test_a_card_says_that_its_action_failed(start):
    job = start(10, world=["broken"]).click("Approve")
    job.reply("The bank is closed")
    assert "✅" not in shows(job.card(), "⚠️").words


# 6. Nothing waits unseen, and nothing is repeated without end.


def test_a_waiting_gate_is_listed(bot, start):
    job = start(10)
    job.card()
    assert job.id in bot.ask(ALICE, "pending").words
    assert job.id in bot.slack.home(ALICE).words
    assert len(job.gates) == 1


@storm
def test_a_price_that_keeps_changing_is_asked_only_twice(start):
    job = start(10, world=["ever_dearer"]).click("Approve")
    job.click("Approve", card=job.card(2)).ended()
    shows(job.card(2), "The question changed again")
    assert (job.begun, job.gates) == ([], [])


# 7. A waiting run costs rows, and no thread, timer or memory.


@storm
def test_waiting_runs_hold_no_thread_and_need_no_memory(bot, start):
    def threads_after_twenty_more():
        # One at a time, since a pool of threads grows with the work that it has at once.
        for _ in range(20):
            start(10).card()
        return len(list(Path(f"/proc/{bot.process.pid}/task").iterdir()))

    job = start(10)
    before = threads_after_twenty_more()  # by now, the pools of threads have grown
    assert threads_after_twenty_more() < before + 10
    bot.restart()
    assert job.click("Approve").ended().paid == [10]


# 8. Doubt goes to a person.


@rule(above={"amount": 200}, channel=FINANCE)
def test_an_amount_that_cannot_be_read_gets_the_strict_rule(start):
    assert start("1,2").card().channel == FINANCE


@rule(approvers=["S0OUTAGE"])
def test_a_yes_does_not_count_while_slack_cannot_say_who_may_give_it(bot, start):
    bot.slack.fail("usergroups.list", status=500, times=100)
    bot.slack.fail("usergroups.users.list", status=500, times=100)
    bot.slack.workspace.add_group("S0OUTAGE", members=[BOB])
    job = start(10)
    with job.refused(BOB):
        job.click("Approve", BOB)
    assert (job.begun, len(job.gates)) == ([], 1)
