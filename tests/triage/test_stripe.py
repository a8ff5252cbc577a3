"""Tests the whole graph through Stripe's SDK, against a fake."""

from datetime import UTC
from decimal import Decimal

import pytest

from sayso_triage import register, wiring
from sayso_triage.settings import Settings
from tests.triage.fakes import error

REQUEST = "Please refund $60 of order 100"


@pytest.mark.parametrize(
    ("currency", "charged", "stated", "shown", "step", "sent"),
    [
        ("usd", 12000, "$84.99", "$84.99", "0.01", 8499),
        ("jpy", 12000, "¥5,000", "¥5,000", "1", 5000),
        ("isk", 1200000, "5000 ISK", "5,000 ISK", "1", 500000),
        ("huf", 1200000, "5000 HUF", "5,000.00 HUF", "0.01", 500000),
        ("kwd", 12000, "5.120 KWD", "5.120 KWD", "0.01", 5120),
    ],
)
def test_amounts_are_major_on_the_card_and_minor_on_the_wire(
    agent, stripe, currency, charged, stated, shown, step, sent
):
    stripe.charge("100", charged, currency=currency)
    run = agent.submit(f"Please refund {stated} of order 100")
    assert run.card["question"] == f"Refund {shown} on order 100?"
    assert run.card["action"]["schema"]["properties"]["amount"]["multipleOf"] == Decimal(step)
    assert run.approve().outcome.startswith(f"Refunded {shown}")
    assert stripe.paid == [sent]


def test_a_real_card_links_to_the_payment_and_does_not_call_it_a_sample(agent, stripe):
    charge = stripe.charge("100", 12000, livemode=True)
    run = agent.submit(REQUEST)
    assert [*run.card["links"].values()] == [
        f"https://dashboard.stripe.com/payments/{charge['id']}"
    ]
    assert "no money moves" not in f"{run.card} {run.approve().outcome}"


def test_without_an_order_the_payment_is_found_by_email(agent, stripe):
    stripe.charge("100", 2000)
    stripe.charge("101", 3000, status="failed")
    stripe.charge("102", 3000, captured=False)
    stripe.charge("103", 4000, email="eve@example.com")
    agent.submit("Please refund me", "Ada@Example.com")
    assert stripe.paid == [2000]


def test_a_guests_payment_is_theirs_by_its_receipt_address(agent, stripe, env):
    env(STRIPE_ORDER_FIELD="ref")
    stripe.charge("", 2000, customer=None, receipt_email="Bo@example.com", metadata={"ref": "100"})
    agent.submit("Please refund order 100", "bo@example.com")
    assert stripe.paid == [2000]


@pytest.mark.parametrize("order", ["x' OR metadata['order_id']:'100", "100\\", "ch_doesnotexist"])
def test_an_odd_order_number_matches_nothing(agent, stripe, order):
    stripe.charge("100", 2000)
    run = agent.submit("Please refund me", order_id=order)
    assert "No payment matches" in run.card["rationale"]
    assert stripe.paid == []


@pytest.mark.parametrize(
    "session", [{"metadata": {"order_id": "100"}}, {"client_reference_id": "100"}]
)
@pytest.mark.parametrize("body", ["Please refund order 100", "Please refund me"])
def test_a_payment_is_found_by_its_checkout_session(agent, stripe, session, body):
    stripe.checkout(3000, "eve@example.com", metadata={"order_id": "99"})
    stripe.checkout(2000, "bo@example.com", **session)
    assert "on order 100" in agent.submit(body, "bo@example.com").outcome
    assert stripe.paid == [2000]


@pytest.mark.parametrize("named", ["order 100", "pi_0000000000"])
def test_a_payment_is_found_by_its_payment_intent(agent, stripe, named):
    stripe.intent(stripe.charge("", 2000, metadata={}), order_id="100")
    stripe.charge("101", 3000)
    agent.submit(f"Please refund {named}")
    assert stripe.paid == [2000]


def test_an_unknown_order_falls_back_to_the_address_and_asks(agent, stripe):
    stripe.forbidden = {"checkout", "payment_intents"}
    stripe.charge("100", 2000)
    card = agent.submit("Please refund order 777").card
    assert card["question"] == "Refund $20.00 on order 100?"
    assert "found by email address" in card["rationale"]


@pytest.mark.parametrize("refunds", [[1000], [4000, 1000]], ids=["since 2025", "before"])
def test_the_part_that_was_not_captured_is_subtracted_once(agent, stripe, refunds):
    charge = stripe.charge("100", 10000, amount_captured=6000)
    for amount in refunds:
        stripe.refund(charge, amount)
    assert agent.submit("Please refund order 100").card["question"] == "Refund $50.00 on order 100?"


@pytest.mark.parametrize("body", [REQUEST, "Please refund $20 of order 100"])
def test_a_replay_pays_nothing_more_even_after_the_key_has_expired(agent, stripe, body):
    stripe.charge("100", 12000)
    run = agent.submit(body, ticket_id="Ünïcode ticket 券")
    outcome = (run.approve() if run.card else run).outcome
    stripe.keys.clear()
    assert run.replay("act").outcome == outcome
    assert len(stripe.paid) == 1


def test_a_replay_pays_nothing_more_when_the_refund_is_not_listed_yet(agent, stripe):
    stripe.charge("100", 12000)
    run = agent.submit(REQUEST).approve()
    stripe.refunds.clear()
    assert run.replay("act").outcome.startswith("Refunded $60.00")
    assert stripe.refunds == []


def test_a_lost_answer_is_asked_for_again_with_the_same_key(agent, stripe):
    stripe.charge("100", 12000)
    stripe.after_refunding = [None]
    assert agent.submit(REQUEST).approve().outcome.startswith("Refunded $60.00")
    assert stripe.calls.count(("POST", "/v1/refunds")) == 2
    assert stripe.paid == [6000]


def test_a_run_that_failed_after_paying_finds_its_refund_days_later(agent, stripe):
    stripe.charge("100", 12000)
    stripe.after_refunding = [error(500, "Something went wrong")]
    run = agent.submit(REQUEST)
    with pytest.raises(RuntimeError, match="did not say whether it refunded order 100"):
        run.approve()
    stripe.keys.clear()
    assert run.retry().outcome.startswith("Refunded $60.00")
    assert stripe.paid == [6000]


def test_nothing_is_paid_if_it_was_refunded_while_the_card_waited(agent, stripe):
    charge = stripe.charge("100", 12000)
    run = agent.submit(REQUEST)
    stripe.refund(charge, 1000)
    assert "$10.00 of it has been refunded in the meantime" in run.approve().outcome
    assert stripe.paid == [1000]


def test_nothing_is_paid_if_it_was_disputed_while_the_card_waited(agent, stripe):
    charge = stripe.charge("100", 12000)
    run = agent.submit(REQUEST)
    charge["disputed"] = True
    assert "disputed in the meantime" in run.approve().outcome
    assert ("POST", "/v1/refunds") not in stripe.calls


def test_a_refusal_by_stripe_is_reported_in_its_words(agent, stripe):
    stripe.charge("100", 12000, disputed=True)
    for _ in range(2):  # the first ticket's claim must not outlive its refusal
        outcome = agent.submit(REQUEST).approve().outcome
        assert outcome.startswith("Nothing was paid on order 100. Stripe refused: This charge has")


def test_a_pending_refund_is_not_called_done(agent, stripe):
    stripe.charge("100", 12000)
    stripe.next_refund = {"status": "pending", "pending_reason": "insufficient_funds"}
    outcome = agent.submit(REQUEST).approve().outcome
    assert "pending, insufficient funds" in outcome
    assert "We have started a refund" in outcome
    assert "refunded" not in outcome.lower()


def test_a_failed_refund_is_not_told_to_the_customer_or_tried_again(agent, stripe):
    stripe.charge("100", 12000)
    stripe.next_refund = {"status": "failed", "failure_reason": "expired_or_canceled_card"}
    run = agent.submit(REQUEST).approve()
    assert "failed, expired or canceled card" in run.outcome
    assert "reply" not in run.outcome
    stripe.keys.clear()
    run.replay("act")
    assert len(stripe.refunds) == 1


@pytest.mark.parametrize(
    "body",
    [
        "Please refund order 777",
        "Please refund orders 100 and 777",
        "Where is my refund? Order 777",
    ],
)
@pytest.mark.parametrize("refunded", [500, 2000])
def test_a_refund_of_another_order_does_not_hide_one_that_is_not_found(
    agent, stripe, body, refunded
):
    stripe.refund(stripe.charge("100", 2000), refunded)
    assert "777" in agent.submit(body).card["rationale"]


def test_a_charge_not_made_by_card_is_found_by_its_id(agent, stripe):
    stripe.charge("99", 3000)
    stripe.charge("100", 2000, id="py_3Nabcdefgh12")
    agent.submit("Please refund py_3Nabcdefgh12")
    assert stripe.paid == [2000]


@pytest.mark.parametrize(
    ("connect", "told"),
    [
        (
            {"transfer_data": {"destination": "acct_1"}},
            "acct_1. A refund from here comes out of your platform's",
        ),
        ({"transfer": "tr_1"}, "the seller keeps their share"),
        ({"on_behalf_of": "acct_1"}, "for the connected account acct_1"),
        ({"transfer_group": "order_100"}, "may have been passed on"),
        ({"source_transfer": "tr_1"}, "may not reach the customer"),
        ({"application_fee_amount": 200}, "the platform keeps its fee"),
    ],
)
def test_a_marketplaces_charge_goes_to_a_person_who_is_told_whose_money_it_is(
    agent, stripe, connect, told
):
    stripe.charge("100", 2000, **connect)
    run = agent.submit("Please refund order 100")
    assert told in run.card["rationale"]
    assert stripe.paid == []
    run.approve()
    assert stripe.paid == [2000]


def test_whose_money_it_is_is_told_of_a_guessed_payment_and_of_the_other_choices(agent, stripe):
    stripe.charge("100", 2000, transfer_data={"destination": "acct_new"})
    stripe.charge("101", 2000, transfer_data={"destination": "acct_old"}, days_ago=5)
    card = agent.submit("Please refund order 777").card
    assert "acct_new" in card["rationale"]
    assert "acct_old" in card["context"]["Also matches"]


def test_the_doctor_names_all_that_a_restricted_key_may_not_read(agent, stripe):
    payments = wiring.stripe(Settings.load())
    assert payments.diagnose() is None
    stripe.forbidden = {"customers", "refunds", "payment_intents", "checkout"}
    assert "read customers, refunds, PaymentIntents, Checkout Sessions." in payments.diagnose()


def test_a_refund_that_the_key_may_not_make_is_not_left_unconfirmed(agent, stripe):
    stripe.charge("100", 12000)
    stripe.forbidden = {"POST refunds"}
    outcome = agent.submit(REQUEST).approve().outcome
    assert "Nothing was paid" in outcome
    assert "STRIPE_API_KEY may not make refunds" in outcome
    assert not list(register.rows(wiring.database(Settings.load()), None, None, UTC))
