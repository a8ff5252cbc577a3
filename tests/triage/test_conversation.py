"""Tests follow-ups, imports and the record of refunds, in a running bot with the sample ledger."""

import csv
import io
import itertools

import pytest

from tests.support.bot import ALICE, APPROVALS, Run, shows
from tests.support.polling import poll
from tests.support.slack import eventually

_orders = itertools.count(5000)


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([])


def write(bot, body, order=None):
    """Sends a message from the customer who paid for the order, on the ticket named after it."""
    order = order or next(_orders)
    ticket = {"id": order, "body": body, "customer_email": f"customer{order}@example.com"}
    assert bot.http.post("/v1/tickets", json=ticket).is_success
    return Run(bot, str(order))


def test_never_mind_withdraws_the_card_and_asks_again(bot):
    run = write(bot, "Please refund my order")
    first = run.card("Refund $120.00")
    stale = first.snapshot()
    write(bot, "Never mind, it turned up", run.id)
    second = run.card("Never mind, it turned up")
    assert "Approve" not in shows(first, "Withdrawn").buttons
    run.approve(card=stale)
    write(bot, "Never mind, it turned up", run.id)  # a repeated delivery
    assert [gate["status"] for gate in run.gates] == ["withdrawn", "pending"]
    run.answer("Reject", card=second).reply("nothing was paid")


def test_a_request_that_first_appears_in_a_follow_up_is_triaged(bot):
    run = write(bot, "Where is my parcel?")
    run.until("done")
    write(bot, "It came broken. Please refund $20.", run.id)
    card = shows(run.card("Refund $20.00"), "Where is my parcel?")
    run.approve(card=card).reply("Refunded $20.00")
    write(bot, "Thank you!", run.id)
    poll(lambda: "does not ask for a refund" in (run.state["outcome"] or ""))
    assert len(run.gates) == 1


def test_no_message_is_lost_when_they_come_while_the_run_works(bot):
    run = write(bot, "Please refund my order")
    for number in range(5):
        write(bot, f"And another thing, number {number}", run.id)
    run.card("number 4")
    run.until("waiting")
    assert [gate["status"] for gate in run.gates].count("pending") == 1
    values = bot.http.get(f"/v1/runs/{run.id}/state").json()["values"]
    assert [each[-1] for each in values["follow_ups"]] == list("01234")


def test_the_reviewer_chooses_among_the_matching_payments(bot):
    ticket = {"id": "jo", "body": "Please refund me", "customer_email": "jo@example.com"}
    bot.http.post("/v1/tickets", json=ticket)
    run = Run(bot, "jo")
    card = run.card("Refund $15.00 on order 4439?")
    run.answer("Edit", {"amount": "32"}, card=card)
    assert bot.slack.modal(ALICE).errors
    bot.slack.submit(ALICE, {"payment": "sample_4440", "amount": "32"})
    run.reply("Refunded $32.00 on order 4440")


def test_a_request_with_no_payment_goes_to_a_person_who_can_name_the_order(bot):
    ticket = {"id": "lost", "body": "Please refund me", "customer_email": "nobody@example.com"}
    bot.http.post("/v1/tickets", json=ticket)
    run = Run(bot, "lost")
    run.answer("Edit", {"order": "4430"}, card=run.card("no payment was found"))
    shows(run.card("Refund $24.00 on order 4430?"), "does not come from the payer")


@pytest.mark.storm
def test_an_import_says_what_it_could_pay_and_every_refund_is_accounted_for(launch):
    bot = launch([])
    (bot.folder / "export.csv").write_text(
        "Issue key,Status,Reporter,Order,Description\n"
        "=A-1,Open,Ada <ada@example.com>,N/A,<p>Please refund me.</p>\n"
        "A-2,Solved,ben@example.com,4431,Please refund me.\n"
        "A-3,Open,cleo@example.com,4432,\n"
        "A-4,Open,dev@example.com,4433,Please refund me.\n"
    )
    result = bot.cli("submit", "export.csv")
    assert "could refund $24.00 automatically, on 1 of 2" in result.out
    assert "line 4: skipped A-3" in result.err
    assert "Skipped 1 closed or solved ticket" in result.err
    Run(bot, "A-4").approve().until("done")
    Run(bot, "=A-1").until("done")

    rows = csv.DictReader(io.StringIO(bot.cli("refunds", "--csv").out))
    columns = ("ticket", "order", "amount", "status", "approved_by", "rule")
    assert sorted([row[name] for name in columns] for row in rows) == [
        ["'=A-1", "4430", "24.00", "succeeded", "", "automatic: under $50.00"],
        ["A-4", "4433", "84.99", "succeeded", ALICE, ""],
    ]
    assert bot.cli("digest").code == 0
    (digest,) = eventually(lambda: bot.slack.messages(APPROVALS, "1 automatic refund since"))
    assert "$24.00 in all" in digest.words
