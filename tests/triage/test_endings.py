"""Tests that a card shows ✅ only for a refund that was made."""

import pytest

from tests.support.bot import ALICE, Run, shows
from tests.triage.fakes import error

REQUEST = "Please refund $60 of order 100"


@pytest.fixture
def bot(launch_once, stripe):
    return launch_once([], STRIPE_API_KEY="sk_test_local", STRIPE_API_URL=stripe.url)


def write(bot, body):
    ticket = {"id": "T1", "body": body, "customer_email": "ada@example.com"}
    assert bot.http.post("/v1/tickets", json=ticket).is_success
    return Run(bot, "T1")


def test_each_refused_refund_is_not_carried_out_and_a_later_one_is_done(bot, stripe):
    charge = stripe.charge("100", 12000, disputed=True)
    run = write(bot, REQUEST)
    refused = []
    for number in range(2):  # the second outcome has the same text as the first
        card = run.card(number=number)
        run.approve(card=card).reply("Stripe refused", card)
        refused.append(shows(card, "Not carried out"))
        charge["disputed"] = number == 0
        write(bot, f"{REQUEST}{'!' * (number + 1)}")

    paid = run.card(number=2)
    run.approve(card=paid).reply("Refunded $60.00", paid)
    assert "✅" in shows(paid, "The run is done").words
    assert stripe.paid == [6000]
    for card in refused:
        assert "Not carried out" in card.words
        assert "✅" not in card.words


def test_a_refund_that_was_given_up_is_not_done_when_a_follow_up_ends_well(bot, stripe):
    stripe.charge("100", 12000)
    stripe.next_refund = {"status": "failed"}
    stripe.after_refunding = [error(500, "Something went wrong")]
    run = write(bot, REQUEST)
    card = run.card()
    notice = run.approve().reply("did not say whether it refunded")
    write(bot, "Never mind, it turned up")
    assert bot.slack.click(ALICE, notice, "Give up").ok
    run.answer("Reject", card=run.card("Never mind")).until("done")
    assert "✅" not in shows(card, "The run was cancelled").words
    assert "✅" not in shows(notice, "Given up by").words


@pytest.mark.parametrize("body", [REQUEST, "Please refund $20 of order 100"])
@pytest.mark.parametrize(
    ("status", "is_ok"), [("succeeded", True), ("pending", True), ("failed", False)]
)
def test_the_outcome_is_ok_unless_the_provider_fails_the_refund(agent, stripe, body, status, is_ok):
    stripe.charge("100", 12000)
    stripe.next_refund = {"status": status}
    run = agent.submit(body)
    if run.card:
        run.approve()
    assert run.state["outcome_ok"] is is_ok


def test_a_payment_refunded_meanwhile_is_not_ok_and_a_later_rejection_is(agent, stripe):
    charge = stripe.charge("100", 12000)
    run = agent.submit(REQUEST)
    stripe.refund(charge, 1000)
    assert run.approve().state["outcome_ok"] is False
    assert run.follow_up(REQUEST).reject().state["outcome_ok"] is True


def test_a_refund_that_format_0001_made_but_had_not_yet_reported_is_ok(agent, stripe):
    stripe.charge("100", 12000)
    run = agent.submit(REQUEST).approve()
    report = {key: run.state["report"][key] for key in ("note", "reply")}
    run.graph.update_state(run.config, {"report": report, "outcome_ok": None}, as_node="act")
    assert run.retry().state["outcome_ok"] is True
