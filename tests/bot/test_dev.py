"""`sayso dev`, in a real browser."""

import select
import signal
import socket
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support.bot import EXAMPLES
from tests.support.browser import chromium, new_page
from tests.support.postgres import free_port
from tests.support.processes import Process
from tests.support.slack import eventually

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def dev(tmp_path):
    port, started = free_port(), []

    def start(*flags, **settings):
        process = Process(["dev", "--port", port, *flags], settings, tmp_path)
        started.append(process)
        eventually(lambda: process.out or process.code is not None, 60)
        assert f"http://127.0.0.1:{port}" in process.out, process.err
        return process

    start.url = f"http://127.0.0.1:{port}"
    yield start
    for process in started:
        process.kill()


def card(page, words):
    return page.locator("#messages article", has_text=words)


def press(where, label):
    where.get_by_role("button", name=label, exact=True).click()


def test_a_newcomer_restarts_it_and_approves_the_waiting_refunds(dev, browser, tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"
    (tmp_path / ".env").write_text(
        f"SLACK_API_URL=http://{nowhere}/api/\nSLACK_BOT_TOKEN=xoxb-real\n"
        f"SAYSO_DATABASE_URL=postgresql://{nowhere}/real\n"
        f"STRIPE_API_KEY=sk_test_real\nSTRIPE_API_URL=http://{nowhere}\n"
    )
    first = dev()
    with new_page(browser) as page:
        page.goto(dev.url)
        expect(card(page, "Refund $120.00")).to_be_visible()
        first.signal(signal.SIGINT)
        assert (first.wait().code, first.err) == (0, "")
        dev()
        page.reload()
        press(card(page, "Refund $120.00"), "Approve")
        expect(page.locator("#thread")).to_contain_text("Outcome")
        expect(card(page, "Refund $120.00")).to_contain_text("The run is done")

        large = card(page, "Refund $450.00")
        press(large, "Approve")
        expect(large).to_contain_text("1 of 2 approvals")
        page.get_by_label("Acting as").select_option("U0BOB")
        press(large, "Edit")
        form = page.get_by_role("dialog", name="Edit")
        form.get_by_label("amount").fill("451")
        press(form, "Save and approve")
        expect(form).to_contain_text("It can be at most 450.")
        form.get_by_label("amount").fill("450.00")
        press(form, "Save and approve")
        expect(large).to_contain_text("The run is done")

        page.get_by_label("Slash command").fill("/triage pending")
        page.keyboard.press("Enter")
        expect(card(page, "1 waiting")).to_contain_text("Refund $35.00")
    assert "1 waiting" in Process(["pending", "--dev"], {}, tmp_path).wait().out
    (tmp_path / ".env").unlink()
    assert "add --dev" in Process(["pending"], {}, tmp_path).wait().err
    assert not (tmp_path / ".sayso/sayso.db").exists()


@pytest.mark.parametrize("dotenv", ["", "SAYSO_CHANNEL=C0REAL\n"])
def test_a_digest_reports_automatic_refunds_in_the_sandbox_channel(dev, tmp_path, dotenv):
    (tmp_path / ".env").write_text(dotenv)
    dev()
    eventually(lambda: "sample-automatic" in Process(["refunds", "--dev"], {}, tmp_path).wait().out)
    assert "Sent to C0APPROVALS" in Process(["digest", "--dev"], {}, tmp_path).wait().out
    eventually(lambda: "1 automatic refund" in (tmp_path / ".sayso/dev/slack.jsonl").read_text())


def test_a_job_is_asked_for_decided_in_two_clicks_and_followed_up_across_a_restart(dev, browser):
    start = partial(
        dev, "--graph", f"{EXAMPLES}/chat_agent.py:agent", SAYSO_CHAT_GRAPH="chat_agent"
    )
    first = start()
    with new_page(browser) as page:
        page.goto(f"{dev.url}?user=U0ALICE")
        page.get_by_label("Message or slash command").fill("@Sayso clean up the stale branches")
        page.keyboard.press("Enter")
        card(page, "clean up").get_by_role("button", name="6 replies").click()
        thread = page.locator("#thread")
        first.kill()
        start()
        page.reload()
        expect(page.locator("#status")).to_have_text("Bot connected")
        page.get_by_label("Acting as").select_option("U0BOB")
        thread.get_by_role("button", name="Review all").first.click()
        form = page.get_by_role("dialog", name="Review all")
        expect(form).to_contain_text("try-redis")
        press(form, "Submit verdicts")
        expect(form).to_contain_text("Approved by")

        page.get_by_label("Acting as").select_option("U0ALICE", force=True)
        expect(thread.locator("li", has_text="Deleted")).to_have_count(5)
        thread.get_by_label("Reply", exact=True).fill("@Sayso how many was that?")
        press(thread, "Send reply")
        expect(thread).to_contain_text("I have deleted 5 so far")


def test_a_graph_of_ones_own_takes_input_from_the_page_and_its_text_stays_text(dev, browser):
    dev("--graph", f"{EXAMPLES}/publish.py:graph")
    with new_page(browser) as page:
        page.goto(dev.url)
        expect(page.locator("#notice")).to_contain_text("for real")
        expect(card(page, "dark mode")).to_be_visible()
        press(page, "New input")
        dialog = page.get_by_role("dialog")
        dialog.get_by_label("Input").fill('{"topic": 1234567890123456789}')
        dialog.locator("button[type=submit]").click()
        expect(card(page, "1234567890123456789")).to_be_visible()
        press(page, "New input")
        dialog.get_by_label("Input").fill('{"topic": "<img src=x> <https://x.example|y> @here"}')
        dialog.locator("button[type=submit]").click()
        expect(card(page, "<img src=x> <https://x.example|y> @here")).to_be_visible()
        expect(card(page, "<img src=x>").locator("a[href*='x.example'], img[src=x]")).to_have_count(
            0
        )


@pytest.mark.parametrize(
    ("flags", "traced"), [([], False), (["--graph", f"{EXAMPLES}/publish.py:graph"], True)]
)
def test_only_a_graph_of_ones_own_is_traced(dev, tmp_path, flags, traced):
    with socket.create_server(("127.0.0.1", 0)) as langsmith:
        url = f"http://127.0.0.1:{langsmith.getsockname()[1]}"
        (tmp_path / ".env").write_text(
            f"LANGSMITH_TRACING=true\nLANGSMITH_API_KEY=fake\nLANGSMITH_ENDPOINT={url}\n"
        )
        dev(*flags)  # which has run the samples by the time that it returns
        called, _, _ = select.select([langsmith], [], [], 20 if traced else 2)
        assert bool(called) == traced
