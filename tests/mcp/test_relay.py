"""The corners of the protocol, through one relay, with a scripted server and a real Sayso."""

import json

import pytest

from tests.mcp.wire import Relay, card_with, cards_with, outcome, text_of, unique
from tests.support.bot import ALICE, FINANCE, Run, shows
from tests.support.slack import eventually

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

RULES = f"""
[[rule]]
name = "large totals"
action = "pay"
total_above = {{ amount = 100 }}
channel = "{FINANCE}"
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES)


@pytest.fixture(scope="module")
def relay(bot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("relay")
    env = {"CI_TOKEN": "test-token", "HEADER": "Bearer test-token", "DATABASE": "staging"}
    env["HEADERS"] = '{"Authorization":"Bearer test-token"}'
    env["CALLBACK"] = "https://example.com/?token=test-token&page=1"
    with Relay(bot, folder, "--allow-read-only", "--hold", "2m", **env) as relay:
        yield relay


@pytest.fixture
def text():
    return unique()


def approve(bot, text, number=0):
    card = card_with(bot, text, number)
    assert bot.slack.click(ALICE, card, "Approve").ok
    return card


def answer(bot, card, button, values):
    Run(bot, None).answer(button, values, card=card)


def test_a_held_call_lets_other_traffic_by_and_then_runs_once_as_edited(bot, relay, text):
    held = relay.call("write", text, _meta={"progressToken": 7})
    card = card_with(bot, text)
    assert "Did" in text_of(relay.reply(relay.call("read", "free")))
    assert relay.forwarded(text) == []
    progress = [message for message in relay.messages if "progressToken" in str(message)]
    assert progress[0]["params"]["progressToken"] == 7

    answer(bot, card, "Edit", {"copies": "0"})
    assert "copies" in bot.slack.modal(ALICE).errors
    assert bot.slack.submit(ALICE, {"copies": "3"}).ok
    assert "isError" not in relay.reply(held)["result"]
    edited = {"text": text, "copies": 3}
    assert relay.forwarded(text) == [
        {"name": "write", "arguments": edited, "_meta": {"progressToken": 7}}
    ]
    assert outcome(bot, card, "Did")


def test_a_no_carries_its_note_and_the_same_call_then_gets_a_new_card(bot, relay, text):
    held = relay.call("write", text)
    form = Run(bot, None).form("Reject", card=card_with(bot, text))
    bot.slack.submit(ALICE, {next(iter(form.inputs)): "Not on a Friday."}, form)
    reply = relay.reply(held)
    assert (reply["result"]["isError"], reply["result"]["resultType"]) == (True, "complete")
    assert "Not on a Friday." in text_of(reply)
    assert relay.forwarded(text) == []

    again = relay.call("write", text)
    approve(bot, text, 1)
    assert "Did" in text_of(relay.reply(again))


def test_equal_calls_need_a_yes_each(bot, relay, text):
    first = relay.call("write", text)
    second = relay.call("write", text)
    approve(bot, text)
    relay.reply(first)
    card = card_with(bot, text, 1)
    assert (len(relay.forwarded(text)), relay.replies(second)) == (1, [])

    relay.cancel(second)
    eventually(lambda: "Approve" not in card.buttons)
    assert (len(relay.forwarded(text)), relay.replies(second)) == (1, [])
    assert second.encode() not in relay.received()


@pytest.mark.parametrize(("tool", "cause"), [("fail", "The disk is full."), ("break", "It broke.")])
def test_a_tools_error_is_the_outcome(bot, relay, text, tool, cause):
    held = relay.call(tool, text)
    card = approve(bot, text)
    assert cause in json.dumps(relay.reply(held))
    assert outcome(bot, card, cause)
    shows(card, "it failed")


def test_a_servers_request_with_the_calls_id_is_not_taken_for_its_result(bot, relay, text):
    held = relay.call("ask_back", text)
    card = approve(bot, text)
    assert "Did" in text_of(relay.reply(held))
    assert {"jsonrpc": "2.0", "id": held, "method": "elicitation/create", "params": {}} in (
        relay.messages
    )
    assert outcome(bot, card, "Did")


def test_an_elicitation_continues_once_with_the_approved_arguments(bot, relay, text):
    held = relay.call("elicit", text)
    card = card_with(bot, text)
    answer(bot, card, "Edit", {"copies": "2"})
    state = relay.reply(held)["result"]["requestState"]
    answers = {"requestState": state, "inputResponses": {"sure": {"action": "accept"}}}

    other = unique()
    relay.call("elicit", other, **answers)
    card_with(bot, other)
    assert relay.forwarded(other) == []

    assert '"copies": 2' in text_of(relay.reply(relay.call("elicit", text, **answers)))
    assert outcome(bot, card, "Did")
    assert len(cards_with(bot, text)) == 1

    repeated = relay.call("elicit", text, **answers)
    card_with(bot, text, 1)
    assert len(relay.forwarded(text)) == 2
    approve(bot, text, 1)
    relay.reply(repeated)
    assert relay.forwarded(text)[2].keys() == {"name", "arguments"}


def test_a_tool_whose_schema_sayso_cannot_read_is_asked_about_without_edit(bot, relay, text):
    held = relay.call("greet", text)
    assert "Edit" not in card_with(bot, text).buttons
    approve(bot, text)
    assert "Did" in text_of(relay.reply(held))


def test_a_schema_that_marks_a_secret_is_never_left_out(bot, relay, text):
    assert "not valid JSON Schema" in text_of(relay.reply(relay.call("log_in", text)))
    assert relay.forwarded(text) == []
    assert cards_with(bot, text) == []


def test_the_calls_of_one_relay_add_up(bot, relay):
    for amount in (60, 61):
        relay.request("tools/call", name="pay", arguments={"amount": amount})
    assert eventually(lambda: bot.slack.messages(FINANCE, "pay"))


def test_hidden_calls_are_answered_and_never_reach_the_server(relay, text):
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": text}}
    relay.write(json.dumps([call | {"id": 1}]).encode() + b"\n")
    relay.send(**call)
    relay.write(json.dumps(call | {"id": 2})[:-1].encode() + b"\n")
    assert relay.forwarded(text) == []
    assert relay.reply(None)["error"]["code"] == -32700
    (batch,) = [message for message in relay.messages if isinstance(message, list)]
    assert [error["id"] for error in batch] == [1]


@pytest.mark.parametrize(
    ("content", "reason"),
    [("x" * 2**20, "over 1 MB"), ("a\x00b", "NUL"), (2**70, "64 bits")],
    ids=["large", "nul", "number"],
)
def test_a_call_that_no_card_can_show_is_refused_with_the_reason(relay, text, content, reason):
    held = relay.request("tools/call", name="write", arguments={"text": text, "content": content})
    assert reason in text_of(relay.reply(held))
    assert relay.forwarded(text) == []


def test_the_server_gets_the_environment_without_the_token(relay):
    environment = relay.reply(relay.request("environment"))["result"]
    assert environment["DATABASE"] == "staging"
    assert "test-token" not in json.dumps(environment)
