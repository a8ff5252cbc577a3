"""Tests what reaches the help desk. The fake verifies each signature."""

import pytest

from sayso_triage import helpdesk

REQUEST = "Please refund $60 of order 100"


@pytest.fixture(autouse=True)
def _payment(stripe, monkeypatch):
    stripe.charge("100", 12000)
    monkeypatch.setattr(helpdesk, "_DELAYS", (0, 0, 0))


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


@pytest.mark.parametrize("body", ["Do you ship to Norway?", "Where is my refund for order 100?"])
def test_a_ticket_left_for_the_team_gets_only_a_private_note(agent, desk, body):
    agent.submit(body, "eve@example.com")
    assert [(each["type"], each["public"]) for each in desk.deliveries] == [("ticket.note", False)]


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_the_reviewers_note_never_leaves_slack(agent, desk, verdict):
    run = getattr(agent.submit(REQUEST), verdict)(note="serial complainer")
    assert "ticket.reply" in desk.types
    assert "complainer" not in f"{desk.deliveries} {run.outcome}"


def test_a_replay_reuses_its_delivery_ids_and_another_ticket_does_not(agent, desk):
    agent.submit(REQUEST).approve().replay("act")
    assert desk.deliveries[1:3] == desk.deliveries[3:5]
    agent.submit(REQUEST)
    assert len({each["id"] for each in desk.deliveries}) == 4


def test_a_passing_fault_is_tried_again(agent, desk):
    desk.statuses = [503, 429]
    assert "Reply sent" in agent.submit("Please refund $20 of order 100").outcome
    assert desk.types == ["ticket.reply"] * 3 + ["ticket.note"]


@pytest.mark.parametrize(("status", "calls"), [(500, 9), (401, 3), (302, 3)])
def test_a_failing_help_desk_neither_stops_repeats_nor_hides_the_refund(
    agent, desk, stripe, status, calls
):
    desk.status = status
    outcome = agent.submit(REQUEST).approve().outcome
    assert outcome.startswith("Refunded $60.00")
    assert "send the customer this reply yourself" in outcome
    assert f"did not confirm the reply: HTTP {status}" in outcome
    assert (stripe.paid, len(desk.deliveries)) == ([6000], calls)


def test_a_help_desk_that_hangs_up_is_reported_without_its_address(agent, desk):
    desk.answer = lambda *_: None
    outcome = agent.submit("Do you ship to Norway?").outcome
    assert "did not confirm the internal note: no answer" in outcome
    assert "127.0.0.1" not in outcome
