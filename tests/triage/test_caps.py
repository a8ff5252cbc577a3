import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from sayso_triage.database import Database
from sayso_triage.payments.sample import SampleLedger
from sayso_triage.reservations import claim, reserve
from sayso_triage.settings import Settings

NOW = datetime(2026, 6, 1, tzinfo=UTC)
PAYMENT = SampleLedger(None, NOW.date()).for_order("6000")[0]


def at_once(count, work):
    barrier = threading.Barrier(count)

    def start(n):
        barrier.wait()
        return work(n)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(start, range(count)))


def reserves(database, ticket, customer="ada", now=NOW):
    given = {"ticket_id": str(ticket), "customer": customer, "payment": PAYMENT, "now": now}
    return reserve(database, Settings(), amount=Decimal(49), **given) is None


@pytest.mark.parametrize(
    ("customer", "paid", "cap"),
    [("ada", 2, "$100.00 for one customer"), ("c{}", 5, "$250.00 for all customers")],
)
def test_ten_simultaneous_tickets_cannot_pass_a_cap(
    agent, env, stripe, database_url, customer, paid, cap
):
    env(TRIAGE_DATABASE_URL=database_url)
    emails = [f"{customer.format(n)}@example.com" for n in range(10)]
    for n, email in enumerate(emails):
        stripe.charge(f"10{n}", 4900, email=email)
    runs = at_once(10, lambda n: agent.submit(f"Please refund order 10{n}", emails[n]))
    assert stripe.paid == [4900] * paid
    assert sum(cap in run.card["rationale"] for run in runs if run.card) == 10 - paid


def test_replicas_that_start_together_share_one_cap(database_url):
    url = database_url.replace("postgresql://", "postgres://")
    assert sum(at_once(10, lambda n: reserves(Database(url), n))) == 2


def test_a_replayed_ticket_counts_once(database_url):
    database = Database(database_url)
    assert [reserves(database, ticket) for ticket in "AABAC"] == [True, True, True, True, False]


def test_the_caps_free_up_as_time_passes(database_url):
    database = Database(database_url)
    assert all(reserves(database, n, customer=f"c{n // 2}") for n in range(5))
    assert not reserves(database, "a", "new", NOW + timedelta(hours=23))
    assert reserves(database, "b", "new", NOW + timedelta(hours=25))
    assert not reserves(database, "c", "c0", NOW + timedelta(days=29))
    assert reserves(database, "d", "c0", NOW + timedelta(days=31))


def test_simultaneous_tickets_for_one_payment_refund_it_once(agent, env, stripe, database_url):
    env(TRIAGE_DATABASE_URL=database_url)
    stripe.charge("100", 100_000)
    runs = [agent.submit("Please refund $60 of order 100") for _ in range(4)]
    stripe.calls.clear()

    def let_everyone_read_first(method):
        while method == "POST" and stripe.calls.count(("GET", "/v1/refunds")) < 4:
            time.sleep(0.01)

    stripe.before = let_everyone_read_first
    outcomes = at_once(4, lambda n: runs[n].approve().outcome)
    assert stripe.paid == [6000]
    assert sum(each.startswith("Nothing was paid") for each in outcomes) == 3


def test_a_claim_lets_its_owner_back_in_and_lapses_if_abandoned(database_url):
    database = Database(database_url)
    assert [claim(database, PAYMENT, key, NOW) for key in "aba"] == [True, False, True]
    assert claim(database, PAYMENT, "b", NOW + timedelta(minutes=11))
