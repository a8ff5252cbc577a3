"""Tests what reaches the help desk. The fake verifies each signature."""

from datetime import timedelta

import pytest

from sayso_triage import wiring
from sayso_triage.graph import sayso_extension

REQUEST = "Please refund $60 of order 100"


@pytest.fixture(autouse=True)
def _payment(stripe):
    stripe.charge("100", 12000)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on, lets the background work run, and returns what Slack is told."""

    def tick(**time):
        then, told = wiring.now() + timedelta(**time), []
        monkeypatch.setattr(wiring, "now", lambda: then)
        sayso_extension.tick(None, lambda _ticket, _key, *words: told.append(" ".join(words)))
        return told

    return tick


def test_a_waiting_customer_hears_once_at_the_start_and_once_at_the_end(agent, desk):
    run = agent.submit(REQUEST, ticket_id="77")
    assert desk.types == ["ticket.holding_reply"]
    assert "Reply sent to the help desk" in run.approve().outcome
    assert desk.types == ["ticket.holding_reply", "ticket.reply", "ticket.note"]
    assert [each["public"] for each in desk.deliveries] == [True, True, False]
    assert {each["ticket_id"] for each in desk.deliveries} == {"77"}
    assert "We have refunded $60.00" in desk.deliveries[1]["text"]


def test_an_automatic_refund_needs_no_holding_reply(agent, desk):
    agent.submit("Please refund $20 of order 100")
    assert desk.types == ["ticket.reply", "ticket.note"]


@pytest.mark.parametrize("body", ["Do you ship to Norway?", "Where is my refund for order 101?"])
def test_a_ticket_left_for_the_team_gets_only_a_private_note(agent, desk, stripe, body):
    stripe.refund(stripe.charge("101", 500), 500)
    agent.submit(body, "eve@example.com")
    assert [(each["type"], each["public"]) for each in desk.deliveries] == [("ticket.note", False)]


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_the_reviewers_note_never_leaves_slack(agent, desk, verdict):
    run = getattr(agent.submit(REQUEST), verdict)(note="serial complainer")
    assert "ticket.reply" in desk.types
    assert "complainer" not in f"{desk.deliveries} {run.outcome}"


def test_a_replay_sends_nothing_again_and_another_ticket_has_other_ids(agent, desk):
    agent.submit(REQUEST).approve().replay("act")
    assert len(desk.deliveries) == 3
    agent.submit(REQUEST)
    assert len({each["id"] for each in desk.deliveries}) == 4


def test_a_passing_fault_is_tried_again_with_the_same_id(agent, desk, later):
    desk.statuses = [503]
    assert "still being tried" in agent.submit("Please refund $20 of order 100").outcome
    assert later(seconds=2) + later(hours=1) == []
    assert desk.types == ["ticket.reply", "ticket.note", "ticket.reply"]
    assert desk.deliveries[0] == desk.deliveries[2]


@pytest.mark.parametrize("status", [500, 401, 302])
def test_a_failing_help_desk_neither_stops_repeats_nor_hides_the_refund(
    agent, desk, stripe, later, status
):
    desk.status = status
    outcome = agent.submit(REQUEST).approve().outcome
    assert outcome.startswith("Refunded $60.00")
    assert f"did not confirm the reply: HTTP {status}" in outcome
    assert ["keeps trying" in each for each in later(minutes=1)] == [True, True]
    assert later(hours=1) == []
    assert ["stopped trying" in each for each in later(days=3)] == [True, True]
    calls = len(desk.deliveries)
    assert later(hours=1) == []
    assert (stripe.paid, len(desk.deliveries)) == ([6000], calls)


def test_an_address_gets_three_holding_replies_a_day(agent, desk):
    for _ in range(5):
        agent.submit(REQUEST)
    assert desk.types == ["ticket.holding_reply"] * 3


def test_a_help_desk_that_hangs_up_is_reported_without_its_address(agent, desk):
    desk.answer = lambda *_: None
    outcome = agent.submit("Do you ship to Norway?").outcome
    assert "did not confirm the internal note: no answer" in outcome
    assert "127.0.0.1" not in outcome
