import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sayso.sandbox import BotLink
from tests.sandbox.bot import actions, confirmed, rich_text, section
from tests.support.browser import chromium, new_page
from tests.support.slack import Slack, eventually


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


def press(where, label):
    where.get_by_role("button", name=label, exact=True).first.click()


def test_a_reviewer_fills_in_a_form_approves_and_reads_the_thread(slack, bot, card, page):
    page.goto(slack.url)
    press(page, "Reject")
    form = page.get_by_role("dialog", name="Reject")
    form.get_by_label("Note").fill("errors")
    form.get_by_label("Yes").check()
    press(form, "Send")
    expect(form.get_by_label("Note")).to_have_accessible_description("Say more.")
    form.get_by_label("Note").fill("Fine")
    press(form, "Send")
    expect(form).to_be_hidden()
    values = bot.received[-1]["view"]["state"]["values"]
    assert values["tell"]["value"]["selected_option"]["value"] == "yes"

    press(page, "Close thread")
    press(page.locator("#messages"), "Approve")
    expect(page.locator("#thread")).to_contain_text("By @Alice")
    expect(page.locator("#thread")).to_contain_text("Refunded.")


def test_a_click_that_needs_confirmation_is_sent_only_once_it_is_confirmed(slack, api, bot, page):
    api.chat_postMessage(channel="C0APPROVALS", text="x", blocks=[actions(confirmed("It lasts."))])
    page.goto(slack.url)
    dialog = page.get_by_role("dialog", name="Sure?")
    press(page, "Ignore")
    expect(dialog).to_contain_text("It lasts.")
    press(dialog, "Cancel")
    press(page, "Ignore")
    expect(dialog).to_be_visible()
    assert not bot.received
    press(dialog, "Go ahead")
    assert len(eventually(lambda: bot.received)) == 1


def test_each_person_sees_only_what_is_theirs(slack, bot, page):
    page.goto(f"{slack.url}/?user=U0CAROL")
    expect(page.get_by_role("button", name="finance")).to_be_visible()
    page.get_by_label("Slash command").fill("/triage secret")
    page.keyboard.press("Enter")
    expect(page.locator("article", has_text="secret")).to_contain_text("Only visible to you")
    page.get_by_label("Acting as").select_option(label="Grace (guest)")
    expect(page.get_by_role("button", name="finance")).to_be_hidden()
    expect(page.locator("article")).to_have_count(0)
    press(page, "App Home")
    expect(page.locator("#home")).to_contain_text("Hello @Grace")


def test_a_permalink_finds_an_old_message_whose_markup_stays_text(slack, api, card, page):
    markup = "<img src=x> <!channel> <https://x.test|receipt>"
    blocks = [rich_text(markup), section("<javascript:alert(1)|run> &lt;b&gt;")]
    api.chat_postMessage(channel=card.channel, thread_ts=card.ts, text="x", blocks=blocks)
    for _ in range(101):
        api.chat_postMessage(channel=card.channel, text="Later")
    page.goto(f"{slack.url}/archives/{card.channel}/p{card.ts.replace('.', '')}")
    expect(page.locator("#messages .target")).to_be_in_viewport()
    reply = page.locator("#thread .blocks").last
    expect(reply).to_have_text(f"{markup}run <b>")
    expect(reply.locator("a, img, b, .mention")).to_have_count(0)
    press(page, "Approve")
    expect(page.get_by_role("alert")).to_contain_text("no bot is connected")


@pytest.fixture
def tickets_api():
    class Tickets(BaseHTTPRequestHandler):
        def do_POST(self):
            ticket = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.received.append((self.path, self.headers["Authorization"], ticket))
            refusal = {"detail": [{"field": "body", "cause": "It is empty."}]}
            self.send_response(202 if ticket["body"] else 422)
            self.end_headers()
            self.wfile.write(
                json.dumps({"thread_id": "T-1"} if ticket["body"] else refusal).encode()
            )

    with HTTPServer(("127.0.0.1", 0), Tickets) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_new_ticket_goes_to_the_bot_and_its_errors_come_back(tickets_api, page):
    url = f"http://127.0.0.1:{tickets_api.server_port}/v1"
    with Slack(bot=BotLink(url, "token", ["triage"], True, "No money moves.")) as slack:
        page.goto(slack.url)
        expect(page.get_by_text("No money moves.")).to_be_visible()
        press(page, "New ticket")
        form = page.get_by_role("dialog", name="New ticket")
        form.get_by_label("Ticket id").fill("T-1")
        press(form, "Submit")
        expect(form.get_by_label("Message")).to_have_accessible_description("It is empty.")
        form.get_by_label("Message").fill("Refund me")
        form.get_by_label("Submit as Alice").check()
        press(form, "Submit")
        expect(page.get_by_role("alert")).to_have_text("Submitted as T-1.")
    assert tickets_api.received == [
        ("/v1/tickets", "Bearer token", {"id": "T-1", "body": ""}),
        (
            "/v1/tickets",
            "Bearer token",
            {"id": "T-1", "body": "Refund me", "requested_by": "U0ALICE"},
        ),
    ]


def test_other_sites_cannot_work_the_page(slack, bot, card):
    block_id = card.blocks[1]["block_id"]
    click = json.dumps(
        {"user": "U0BOB", "ts": card.ts, "block_id": block_id, "action_id": "reject"}
    )

    with httpx.Client(base_url=slack.url, headers={"Content-Type": "application/json"}) as client:

        def status(headers):
            return client.post("/sandbox/page/click", content=click, headers=headers).status_code

        assert status({"Origin": "https://other.test"}) == 403
        assert status({"Origin": "null"}) == 403
        assert status({"Origin": "http://other.test", "Host": "other.test"}) == 403
        assert status({"Content-Type": "text/plain"}) == 415
        assert bot.received == []
        assert status({"Origin": slack.url}) == 200
        assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
    for path in ("page/live", "socket"):
        url = f"{slack.url.replace('http', 'ws')}/sandbox/{path}"
        with pytest.raises(InvalidStatus), connect(url, origin="https://other.test", proxy=None):
            pass
