"""What becomes of a call and its yes when a hold ends, or a process does."""

import signal
from types import SimpleNamespace

import pytest

from sayso_client._mcp.inbound import MAX_LINE_BYTES
from tests.mcp.wire import Relay, card_with, cards_with, outcome, text_of, unique
from tests.support.bot import ALICE, BOB, HOUR, Run
from tests.support.postgres import free_port
from tests.support.slack import eventually

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

WAITING = "still waiting"


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([])


@pytest.fixture
def text():
    return unique()


def result(relay, text, tool="write"):
    return text_of(relay.reply(relay.call(tool, text)))


def approve(bot, text):
    card = card_with(bot, text)
    assert bot.slack.click(ALICE, card, "Approve").ok
    return card


def test_a_yes_is_collected_after_a_restart_and_spent_once(bot, tmp_path, text):
    with Relay(bot, tmp_path, "--hold", "0", TERM_SESSION_ID="1") as relay:
        assert WAITING in result(relay, text)
        assert WAITING in result(relay, text)
    (note,) = (tmp_path / "state/sayso/mcp").iterdir()
    approve(bot, text)
    with Relay(bot, tmp_path, "--hold", "0", TERM_SESSION_ID="2") as relay:
        assert "Did" in result(relay, text)
    assert len(cards_with(bot, text)) == 1

    note.touch()  # as if the relay had died just after its claim
    with Relay(bot, tmp_path, "--hold", "0") as relay:
        assert WAITING in result(relay, text)
        assert "Approve" in card_with(bot, text, 1).buttons
        assert len(relay.forwarded(text)) == 1


def test_a_no_that_came_between_calls_is_heard_once(bot, tmp_path, text):
    with Relay(bot, tmp_path, "--hold", "0") as relay:
        assert WAITING in result(relay, text)
    Run(bot, None).answer("Reject", card=card_with(bot, text))
    with Relay(bot, tmp_path, "--hold", "0") as relay:
        assert "rejected" in result(relay, text)
        assert WAITING in result(relay, text)
        assert "Approve" in card_with(bot, text, 1).buttons


def test_another_person_or_server_does_not_get_the_yes(bot, tmp_path, text):
    with Relay(bot, tmp_path, "--hold", "0", DATABASE="staging") as staging:
        assert WAITING in result(staging, text)
        approve(bot, text)
        for flags, env in [
            ([], {"DATABASE": "production"}),
            (["--requested-by", BOB], {"DATABASE": "staging"}),
        ]:
            with Relay(bot, tmp_path, "--hold", "0", *flags, **env) as other:
                assert WAITING in result(other, text)
        assert "Did" in result(staging, text)


def test_a_yes_that_is_not_collected_lapses_on_its_card(bot, tmp_path, text):
    with Relay(bot, tmp_path, "--hold", "0", "--lapse", "1s") as relay:
        assert WAITING in result(relay, text)
        assert outcome(bot, approve(bot, text), "The yes lapsed")
        assert WAITING in result(relay, text)
        assert relay.forwarded(text) == []


def test_a_yes_lapses_while_no_relay_runs(bot, tmp_path, text):
    with Relay(bot, tmp_path, "--hold", "0") as relay:
        assert WAITING in result(relay, text)
    card = approve(bot, text)
    bot.travel(HOUR)
    with Relay(bot, tmp_path, "--hold", "0") as relay:
        assert WAITING in result(relay, text)
        assert outcome(bot, card, "The yes lapsed")
        assert relay.forwarded(text) == []


@pytest.mark.parametrize("how", ["closes", "terminates"])
def test_a_client_that_goes_takes_its_card_with_it(bot, tmp_path, text, how):
    with Relay(bot, tmp_path) as relay:
        relay.call("write", text)
        card = card_with(bot, text)
        relay.process.stdin.close() if how == "closes" else relay.process.terminate()
        assert relay.process.wait(20) == (0 if how == "closes" else 128 + signal.SIGTERM)
        eventually(lambda: "Approve" not in card.buttons)
        assert relay.forwarded(text) == []


def test_a_yes_and_the_clients_end_that_arrive_together_forward_nothing(bot, tmp_path, text):
    with Relay(bot, tmp_path) as relay:
        relay.call("write", text)
        card_with(bot, text)
        relay.process.send_signal(signal.SIGSTOP)
        card = approve(bot, text)
        relay.process.stdin.close()
        relay.process.send_signal(signal.SIGCONT)
        relay.process.wait(20)
        assert outcome(bot, card, "was not run")
        assert relay.forwarded(text) == []


def test_a_call_that_is_cut_short_is_said_to_have_perhaps_run(bot, tmp_path):
    with Relay(bot, tmp_path) as relay:
        hung = relay.call("hang", "hung-call")
        card = approve(bot, "hung-call")
        eventually(lambda: relay.forwarded("hung-call"))
        relay.cancel(hung)
        assert outcome(bot, card, "cancelled the call after it was forwarded")
        assert b"notifications/cancelled" in relay.received()

        held = relay.call("write", "held-call")
        fatal = relay.call("die", "fatal-call")
        card_with(bot, "held-call")
        card = approve(bot, "fatal-call")
        assert "may have run" in text_of(relay.reply(fatal))
        assert "was not run" in text_of(relay.reply(held))
        assert relay.process.wait(20) == 3
        assert outcome(bot, card, "may have run")


def test_nothing_is_forwarded_while_sayso_is_down_or_refuses_the_token(bot, tmp_path, text):
    down = SimpleNamespace(url=f"http://127.0.0.1:{free_port()}")
    with Relay(down, tmp_path, "--hold", "1s") as relay:
        assert "Sayso does not answer" in result(relay, text)
    with Relay(bot, tmp_path, SAYSO_API_TOKEN="wrong") as relay:
        assert "Sayso refused" in result(relay, text)
        assert relay.forwarded(text) == []


def test_a_tool_is_read_only_by_the_flag_and_while_the_server_says_so(bot, tmp_path, text):
    with Relay(bot, tmp_path, "--hold", "0") as relay:
        assert WAITING in result(relay, text, "read")
    with Relay(bot, tmp_path, "--hold", "0", "--allow-read-only") as relay:
        assert "Did" in result(relay, text, "read")
        relay.reply(relay.request("make_read_write"))
        assert WAITING in result(relay, text, "read")


def test_lines_pass_both_ways_up_to_the_limit(bot, tmp_path):
    with Relay(bot, tmp_path) as relay:
        long = "x" * (MAX_LINE_BYTES - 200)
        assert relay.reply(relay.request("echo", text=long))["result"] == {"text": long}
        relay.request("echo", text="x" * MAX_LINE_BYTES)
        assert "longer than 32 MB" in relay.reply(None)["error"]["message"]
        relay.ping()
