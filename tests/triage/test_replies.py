"""Tests what reaches the help desk. The fake verifies each signature."""

from datetime import timedelta

import pytest

from sayso_triage import wiring
from sayso_triage.desks import Failed
from sayso_triage.desks.tasks import Task
from sayso_triage.graph import sayso_extension
from sayso_triage.settings import Settings
from tests.triage.fake_zendesk import FakeZendesk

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


def test_slack_hears_of_a_failure_before_a_long_retry_after_is_over(
    agent, desk, later, monkeypatch
):
    calls = []

    def refuse(_settings, task):
        calls.append(task.kind)
        raise Failed("HTTP 429", retry_after=3600)

    monkeypatch.setattr(wiring, "post", refuse)
    agent.submit("Please refund $20 of order 100")
    assert any("Refunded $20.00" in each for each in later(seconds=20))
    assert (later(seconds=20), calls) == ([], ["reply", "note"])


def test_slack_hears_once_of_an_automatic_refund_that_was_not_paid(agent, stripe, later):
    stripe.next_refund = {"status": "failed", "failure_reason": "expired_or_canceled_card"}
    agent.submit("Please refund $20 of order 100").replay("reply")
    (notice,) = later(seconds=1)
    assert "needs a person" in notice
    assert "expired or canceled card" in notice
    assert later(hours=1) == []


def test_a_task_that_is_dropped_during_its_call_is_never_due_again(env, database_url):
    env(TRIAGE_DATABASE_URL=database_url)
    tasks = wiring.tasks(Settings.load())

    def answer_meanwhile(_task):
        tasks.add(Task("reply", "reply", "1", "webhook", tasks.clock()))
        raise Failed("no answer")

    tasks.add(Task("holding", "holding_reply", "1", "webhook", tasks.clock()))
    assert tasks.attempt("holding", answer_meanwhile).due_at is None
    assert [each.id for each in tasks.due()] == ["reply"]
    assert tasks.attempt("reply", lambda _task: None).due_at is None


def test_zendesk_gets_one_reply_from_overlapping_attempts_though_it_adds_a_signature(env):
    with FakeZendesk() as zendesk:
        env(**zendesk.env)
        settings, ticket_id = Settings.load(), zendesk.open("Please refund me")
        task = Task("reply", "reply", ticket_id, "zendesk", 0, text="We have refunded $20.00.")
        wiring.tasks(settings).add(task)
        wiring.post(settings, task)
        zendesk.comments[ticket_id][-1]["body"] += "\n\nThe Shop team"
        wiring.post(settings, task)
        assert len(zendesk.ours(ticket_id)) == 1
