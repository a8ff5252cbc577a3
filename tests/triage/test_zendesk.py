"""Tests a running bot between fakes of Zendesk, Stripe and Slack."""

import threading

import pytest

from sayso_triage.desks.zendesk import Zendesk
from tests.support.bot import DAY, Run, shows
from tests.support.slack import eventually
from tests.triage.fake_zendesk import COLLEAGUE, FakeZendesk
from tests.triage.fakes import FakeStripe

LARGE, SMALL = "Please refund $60 of order {}", "Please refund $20 of order {}"


class Shop:
    def __init__(self, launch, zendesk, stripe):
        self.zendesk, self.stripe = zendesk, stripe
        settings = {"STRIPE_API_KEY": "sk_test_local", "STRIPE_API_URL": stripe.url}
        self.bot = launch([], **zendesk.env, **settings)
        zendesk.webhook_url = f"{self.bot.url}/hooks/zendesk"

    def ticket(self, text, *, deliver=True, **comment):
        """Opens a ticket for a new customer, who has paid $120, and returns its run."""
        order = str(1000 + len(self.stripe.charges))
        self.stripe.charge(order, 12000, email=f"{order}@example.com")
        ticket_id = self.zendesk.open(text.format(order), f"{order}@example.com", **comment)
        if deliver:
            assert self.zendesk.deliver(ticket_id).status_code == 200
        return Run(self.bot, ticket_id)

    def paid(self, run):
        theirs = [r for r in self.stripe.refunds if r["metadata"]["sayso_ticket"] == run.id]
        return [each["amount"] for each in theirs]

    def wait_until_idle(self):
        eventually(lambda: not self.bot.sql("SELECT 1 FROM triage_tasks WHERE state = 'owed'"))

    def notice(self, run, words):
        found = lambda: self.bot.slack.messages(containing=f"Ticket {run.id}: {words}")  # noqa: E731
        return eventually(found)[0]


@pytest.fixture
def own_shop(launch):
    with FakeZendesk() as zendesk, FakeStripe() as stripe:
        yield Shop(launch, zendesk, stripe)


@pytest.fixture(scope="module")
def shop(launch_shared_replica):
    with FakeZendesk() as zendesk, FakeStripe() as stripe:
        yield Shop(launch_shared_replica, zendesk, stripe)


@pytest.mark.storm
def test_a_ticket_is_paid_and_answered_once_across_kills(own_shop):
    shop, zendesk = own_shop, own_shop.zendesk
    run = shop.ticket(LARGE)
    card = run.card("Refund $60.00")
    shop.bot.restart()
    answer, has_written = zendesk.answer, threading.Event()

    def kill_once_the_reply_is_stored(method, *request):
        result = answer(method, *request)
        if method == "PUT" and not has_written.is_set():
            shop.bot.process.kill()
            has_written.set()
            return None
        return result

    zendesk.answer = kill_once_the_reply_is_stored
    run.approve(card=card)
    assert has_written.wait(15)
    shop.bot.travel(60)
    shop.bot.restart()
    run.reply("Refunded $60.00")
    zendesk.deliver(run.id)  # our own comments fire the webhook too
    shop.wait_until_idle()
    holding, reply = zendesk.ours(run.id)
    assert "is looking at it" in holding
    assert "We have refunded $60.00" in reply
    assert len(zendesk.ours(run.id, public=False)) == 1
    assert (shop.paid(run), len(run.gates)) == ([6000], 1)


@pytest.mark.one_database
def test_an_automatic_refund_is_seen_in_slack_while_the_help_desk_is_down(own_shop):
    shop, zendesk = own_shop, own_shop.zendesk
    shop.stripe.before = lambda method: method == "POST" and setattr(zendesk, "status", 503)
    run = shop.ticket(SMALL)
    eventually(lambda: shop.paid(run))
    run.until("done")
    shop.bot.travel(20)
    shows(shop.notice(run, "the help desk did not take this internal note"), "Refunded $20.00")
    unannounced = "SELECT 1 FROM triage_tasks WHERE state = 'owed' AND NOT is_announced"
    eventually(lambda: not shop.bot.sql(unannounced))
    shop.bot.process.kill()
    zendesk.status = None
    shop.bot.travel(600)
    shop.bot.restart()
    shop.notice(run, "the reply has now reached the help desk")
    assert len(zendesk.ours(run.id)) == 1

    zendesk.status = 503
    lost = shop.ticket(SMALL)
    shop.bot.travel(4 * DAY)
    shows(shop.notice(lost, "the help desk did not let Sayso read"), "stopped trying")


def test_a_delivery_must_be_signed_and_name_a_ticket(shop):
    run = shop.ticket(SMALL, deliver=False)
    assert shop.zendesk.deliver(run.id, secret="another").status_code == 401
    assert shop.zendesk.deliver("1/../../users/me").status_code == 422
    shop.wait_until_idle()
    assert shop.bot.http.get(f"/v1/runs/{run.id}").status_code == 404
    assert shop.zendesk.deliver(run.id, body={"ticket_id": run.id}).status_code == 200
    assert eventually(lambda: shop.paid(run)) == [2000]


def test_repeated_deliveries_an_expired_token_and_a_lost_answer_give_one_reply(shop):
    shop.wait_until_idle()
    shop.zendesk.tokens.clear()
    shop.zendesk.after_writing = [None]
    run = shop.ticket(SMALL)
    for _ in range(3):
        shop.zendesk.deliver(run.id)
    eventually(lambda: shop.zendesk.ours(run.id, public=False))
    shop.wait_until_idle()
    assert (shop.paid(run), len(shop.zendesk.ours(run.id)), run.gates) == ([2000], 1, [])


def test_only_the_customers_own_comments_ask_again(shop):
    run, zendesk = shop.ticket(LARGE), shop.zendesk
    first = run.card("Refund $60.00")
    zendesk.comment(run.id, "Looking into it", author_id=COLLEAGUE)
    zendesk.comment(run.id, "I am out of the office", metadata={"flags": [4]})
    zendesk.deliver(run.id)
    shop.wait_until_idle()
    assert len(run.gates) == 1
    zendesk.comment(run.id, "Never mind, I found it")
    zendesk.deliver(run.id)
    run.card("Never mind, I found it")
    shows(first, "Withdrawn")
    assert len(zendesk.ours(run.id)) == 1


def test_an_auto_responder_that_zendesk_does_not_flag_gets_no_further_reply(shop):
    run, zendesk = shop.ticket(SMALL), shop.zendesk
    for notes in (1, 2, 3):
        eventually(lambda notes=notes: len(zendesk.ours(run.id, public=False)) == notes)
        zendesk.comment(run.id, "I am away until Monday, and will answer you when I can.")
        zendesk.deliver(run.id)
    assert (shop.paid(run), len(zendesk.ours(run.id))) == ([2000], 1)


@pytest.mark.parametrize(
    "comment", [{"metadata": {"flags": [3]}}, {"attachments": [{"file_name": "injury.jpg"}]}]
)
def test_what_zendesk_doubts_or_sayso_cannot_read_goes_to_a_person(shop, comment):
    run = shop.ticket(SMALL, **comment)
    run.card("Refund $20.00")
    assert shop.paid(run) == []


@pytest.mark.one_database
def test_a_request_in_a_chat_goes_to_a_person(shop):
    chat = "(10:00:01) Bot: How can I help?\n(10:00:09) Ada: Please refund $20 of order {}"
    run = shop.ticket(chat, author_id=-1, via={"channel": "chat_transcript"})
    shows(run.card("Refund $20.00"), "It comes from a chat")
    assert shop.paid(run) == []


@pytest.mark.parametrize(
    ("channel", "comment", "is_read"),
    [
        ("email", {"author_id": -1}, True),
        ("native_messaging", {"author_id": -1, "public": False}, True),
        ("chat", {"author_id": COLLEAGUE}, True),
        ("chat", {}, True),
        ("chat", {"author_id": COLLEAGUE, "public": False}, False),
        ("email", {"author_id": -1, "public": False}, False),
        ("email", {"author_id": -1, "via": {"channel": "rule"}}, False),
    ],
)
def test_a_chat_is_read_whoever_is_its_author_and_a_note_is_not(channel, comment, is_read):
    with FakeZendesk() as zendesk:
        ticket_id = zendesk.open("Please refund me", **comment)
        zendesk.tickets[ticket_id]["via"] = {"channel": channel}
        messages = Zendesk(zendesk.url, "sayso", "client-secret").customer_messages(ticket_id, None)
    assert ["from a chat" in message["needs_person"] for message in messages] == [True] * is_read


def test_a_reply_to_a_closed_ticket_is_told_to_a_person(shop):
    run = shop.ticket(LARGE)
    card = run.card()
    shop.zendesk.tickets[run.id]["status"] = "closed"
    shows(run.approve(card=card).reply("the ticket is closed"), "send the customer this reply")


def test_a_message_that_comes_while_the_run_has_failed_is_shown_before_a_retry(shop):
    shop.stripe.forbidden = {"charges"}
    try:
        run = shop.ticket(SMALL)
        eventually(lambda: run.state.get("status") == "failed")
    finally:
        shop.stripe.forbidden = set()
    shop.zendesk.comment(run.id, "Never mind, I found it")
    shop.zendesk.deliver(run.id)
    shows(shop.notice(run, "the customer has written again"), "Never mind, I found it")


def test_doctor_tries_the_stripe_key_and_the_oauth_client(shop):
    report = shop.bot.cli("doctor", STRIPE_API_KEY="sk_live_local").out
    assert "Stripe key (live" in report
    assert "Zendesk (as user 1)" in report
    wrong = shop.bot.cli("doctor", STRIPE_API_KEY="sk_test_wrong", ZENDESK_CLIENT_SECRET="no")
    assert "Stripe does not accept STRIPE_API_KEY" in wrong.out
    assert "no OAuth token was granted" in wrong.out
    assert wrong.code == 1
