"""Tests refunds against stripe-stateful-mock, an independent imitation of Stripe.

It has no search, so these tickets name the charge.
"""

import shutil
import subprocess
import time
from decimal import Decimal
from pathlib import Path

import pytest
from stripe import StripeClient

from sayso_triage.payments import Refused
from sayso_triage.payments.stripe import StripePayments

ROOT = Path(__file__).parents[2]
KEY = "sk_test_local"
# Its own launcher listens on every interface.
SERVE = """const server = require("stripe-stateful-mock").createExpressApp()
    .listen(0, "127.0.0.1", () => console.log(String(server.address().port)))"""


@pytest.fixture(scope="module")
def url():
    if not (shutil.which("node") and (ROOT / "node_modules/stripe-stateful-mock").is_dir()):
        pytest.skip("needs: npm install --no-save --ignore-scripts stripe-stateful-mock@0.0.16")
    with subprocess.Popen(["node", "-e", SERVE], cwd=ROOT, stdout=subprocess.PIPE) as node:
        try:
            yield f"http://127.0.0.1:{int(node.stdout.readline())}"
        finally:
            node.terminate()


@pytest.fixture
def api(url, env):
    env(STRIPE_API_KEY=KEY, STRIPE_API_URL=url)
    return StripeClient(KEY, base_addresses={"api": url}).v1


def charge(api, amount, currency="usd", source="tok_visa"):
    given = {"amount": amount, "currency": currency, "source": source}
    return api.charges.create(given | {"receipt_email": "ada@example.com"}).id


def paid(api, charge_id):
    return [refund.amount for refund in api.refunds.list({"charge": charge_id}).data]


def test_an_automatic_refund_is_paid(agent, api):
    charge_id = charge(api, 2000)
    assert "automatically" in agent.submit(f"Please refund {charge_id}", order_id=charge_id).outcome
    assert paid(api, charge_id) == [2000]


@pytest.mark.parametrize(("currency", "sent"), [("usd", 6000), ("jpy", 60), ("isk", 6000)])
def test_an_approved_refund_is_paid_once_through_a_replay(agent, api, currency, sent):
    charge_id = charge(api, 12000, currency)
    run = agent.submit("Please refund me", order_id=charge_id).approve(amount=60)
    assert run.outcome == run.replay("act").outcome
    assert paid(api, charge_id) == [sent]


def test_nothing_is_paid_if_it_was_refunded_while_the_card_waited(agent, api):
    charge_id = charge(api, 12000)
    run = agent.submit("Please refund $60", order_id=charge_id)
    api.refunds.create({"charge": charge_id, "amount": 500})
    assert "refunded in the meantime" in run.approve().outcome
    assert paid(api, charge_id) == [500]


def test_a_disputed_payment_goes_to_a_person_and_is_refused(agent, api):
    charge_id = charge(api, 2000, source="tok_createDispute")
    while not api.charges.retrieve(charge_id).disputed:
        time.sleep(0.01)
    run = agent.submit("Please refund me", order_id=charge_id)
    assert "disputed" in run.card["rationale"]
    assert "Stripe refused" in run.approve().outcome
    assert paid(api, charge_id) == []


def test_one_key_makes_one_refund_and_too_much_is_refused(api, url):
    payments = StripePayments(KEY, url, "order_id")
    payment = payments.get(charge(api, 10000))
    first, again = (payments.refund(payment, Decimal(60), key="k1", ticket_id="1") for _ in "12")
    assert first == again
    with pytest.raises(Refused, match="greater than unrefunded"):
        payments.refund(payment, Decimal(60), key="k2", ticket_id="2")
    assert paid(api, payment.id) == [6000]
