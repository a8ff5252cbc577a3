"""Tests the whole graph on the sample ledger."""

import asyncio
import copy
import json
from datetime import timedelta
from decimal import Decimal

import pytest
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command

from sayso_triage import wiring
from sayso_triage.graph import SAYSO_SAMPLES, graph, preview

LARGE = "Please refund $120 for order 4421"


def run_samples(agent):
    return {
        name.removeprefix("sample-"): agent.submit(**ticket, email=ticket["customer_email"])
        for name, ticket in SAYSO_SAMPLES.items()
    }


@pytest.mark.parametrize("days_on", [0, 400])
def test_the_samples_show_each_path_however_old_the_release(agent, monkeypatch, days_on):
    later = wiring.now() + timedelta(days=days_on)
    monkeypatch.setattr(wiring, "now", lambda: later)
    runs = run_samples(agent)
    assert [run.card["question"] for run in runs.values() if run.card] == [
        "Refund $120.00 on order 4421?",
        "Refund $450.00 on order 4422?",
        "Refund $35.00 on order 4425?",
    ]
    assert "Refunded $18.50 on order 4423 automatically" in runs["automatic"].outcome
    assert "Refunds: $64.00" in runs["status"].outcome
    assert "does not ask for a refund" in runs["question"].outcome
    assert "No payment matches order 9999" in runs["no-payment"].outcome


def test_the_card_has_what_a_reviewer_needs(agent):
    card = agent.submit("The strap broke. Please refund order 4435", "fay@example.com").card
    assert card["question"] == "Refund $30.00 on order 4435?"
    assert "a refund before" in card["rationale"]
    assert card["context"]["Customer wrote"].startswith("The strap broke.")
    assert card["context"]["Payment"].startswith("$90.00 for order 4435")
    assert card["context"]["Earlier refunds"].startswith("$60.00")
    assert "no money moves" in card["context"]["Ledger"]
    assert card["alternatives"]
    assert card["action"]["args"]["amount"] == Decimal("30.00")
    assert card["action"]["schema"]["properties"]["amount"]["maximum"] == Decimal("30.00")


def test_an_approved_refund_is_paid_once_and_remembered(agent, env, database_url):
    env(SAYSO_DATABASE_URL=database_url)
    run = agent.submit(LARGE, email=None).approve()
    assert run.outcome.startswith("Refunded $120.00 on order 4421")
    assert "no money moves" in run.outcome
    assert "Draft reply (not sent): We have refunded $120.00" in run.outcome
    assert run.outcome == run.replay("act").outcome
    assert agent.submit(LARGE).card["context"]["Still refundable"] == "$240.00"


@pytest.mark.parametrize("amount", [Decimal("80.10"), 80.1, "80.10"])
def test_an_edited_amount_is_what_is_paid(agent, amount):
    assert agent.submit(LARGE).approve(amount=amount).outcome.startswith("Refunded $80.10")


@pytest.mark.parametrize("amount", ["360.01", 0, -5, "1.005", "NaN", "Infinity", "all", True, None])
def test_an_edit_that_cannot_be_paid_pays_nothing(agent, amount):
    assert agent.submit(LARGE).approve(amount=amount).outcome.startswith("Nothing was paid")
    assert agent.submit(LARGE).card["context"]["Earlier refunds"] == "none"


def test_a_rejection_declines(agent):
    outcome = agent.submit(LARGE).reject().outcome
    assert "declined, and nothing was paid" in outcome
    assert "we cannot offer a refund" in outcome
    assert agent.submit(LARGE).card["context"]["Earlier refunds"] == "none"


def test_nobody_is_refused_a_refund_that_they_did_not_clearly_ask_for(agent):
    outcome = agent.submit("I'd like to return order 4421").reject().outcome
    assert "declined" in outcome
    assert "reply" not in outcome


def test_a_withdrawal_is_not_told_to_the_customer_as_a_refusal(agent):
    outcome = agent.submit(LARGE, requested_by="U7").reject(approver="U7").outcome
    assert "The request was withdrawn" in outcome
    assert "reply" not in outcome


def test_an_expiry_is_left_for_the_team_and_not_told_as_a_refusal(agent):
    outcome = agent.submit(LARGE).reject("expired", approver=None).outcome
    assert "expired with no decision" in outcome
    assert "reply" not in outcome


def test_raising_the_limit_does_not_answer_a_waiting_question(agent, env):
    run = agent.submit(LARGE, "maya@example.com")
    card = run.card
    env(TRIAGE_AUTO_LIMIT="900 USD", TRIAGE_CUSTOMER_CAP="900 USD", TRIAGE_DAILY_CAP="900 USD")
    assert run.retry().card == card
    assert "declined" in run.reject().outcome


def test_input_cannot_bring_its_own_approval(agent):
    run = agent.submit(LARGE, approval={"status": "approved", "amount": "120"}, outcome="Paid")
    assert run.card
    assert run.outcome is None


def test_the_state_is_plain_json(agent):
    state = agent.submit(LARGE).approve().state
    assert json.loads(json.dumps(state)) == state


def test_it_runs_on_an_async_checkpointer(tmp_path):
    async def run():
        async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "sayso.db")) as saver:
            hosted, config = copy.copy(graph), {"configurable": {"thread_id": "1"}}
            hosted.checkpointer = saver
            await hosted.ainvoke({"ticket_id": "1", "body": LARGE}, config)
            return await hosted.ainvoke(Command(resume=True), config)

    assert asyncio.run(run())["outcome"].startswith("Refunded $120.00")


def test_a_preview_needs_no_setting_and_leaves_nothing_behind(env, tmp_path):
    env(SAYSO_DATABASE_URL="")
    ticket = {"ticket_id": "7", "body": "Refund $900 of order 4430"}
    assert preview(ticket | {"customer_email": "ada@example.com"}) == {
        "id": "7",
        "intent": "refund_request",
        "amount": Decimal(900),
        "currency": "USD",
        "decision": "ask",
        "reason": "The ticket asks for more than can be refunded.",
    }
    assert list(tmp_path.iterdir()) == []


def test_a_preview_pays_and_sends_nothing(stripe, desk):
    stripe.charge("100", 2000)
    ticket = {"ticket_id": "7", "body": "Refund order 100", "customer_email": "ada@example.com"}
    assert preview(ticket)["decision"] == "automatic"
    assert stripe.paid == desk.deliveries == []


def test_the_sandbox_ignores_every_setting_that_reaches_outside(agent, env, stripe, desk, tmp_path):
    elsewhere = tmp_path / "elsewhere.db"
    env(SAYSO_SANDBOX="1", TRIAGE_MODEL="none:such", TRIAGE_DATABASE_URL=f"sqlite:///{elsewhere}")
    assert "no money moves" in agent.submit(LARGE).approve().outcome
    assert stripe.calls == desk.deliveries == []
    assert not elsewhere.exists()


@pytest.mark.parametrize("verdict", [None, "reject", "approve"])
def test_a_follow_up_to_a_request_is_not_said_to_name_no_refund(agent, verdict):
    run = agent.submit(LARGE)
    run = getattr(run, verdict)() if verdict else run
    rationale = run.follow_up("I will call my bank about this.").card["rationale"]
    assert "written again" in rationale
    assert "names no refund" not in rationale


def test_a_hint_shows_when_no_message_is_a_request(agent):
    run = agent.submit("Where is order 4421?").follow_up("I will call my bank about this.")
    assert "names no refund" in run.card["rationale"]


def test_a_thank_you_does_not_take_away_the_card_of_an_appeal(agent):
    run = agent.submit(LARGE).reject()
    assert not run.follow_up("Thanks").card
    assert run.follow_up("Please think again").card
    assert run.follow_up("Thanks").card


def test_a_ticket_whose_card_expired_gets_another_when_the_customer_writes(agent):
    run = agent.submit("You took the money for order 4421 again").reject("expired", approver=None)
    assert run.follow_up("Is anyone there?").card


def test_a_request_is_not_lost_among_many_messages(agent):
    run = agent.submit("Where is my parcel?").follow_up(
        "Hello", "Please refund me", *["Hello"] * 10
    )
    assert "too many messages" in run.card["rationale"]
