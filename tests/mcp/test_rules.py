"""Calls that a rule decides, through a relay that does not hold them."""

import pytest

from tests.mcp.wire import Relay, card_with, cards_with, text_of, unique
from tests.support.slack import eventually

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

RULES = """
[source.notes]

[[rule]]
name = "never production"
when = "args.text.startsWith('prod')"
decide = "reject"
note = "Agents may not touch production."

[[rule]]
name = "two writes"
graph = "notes"
action = "write"
decide = "approve"
max_count = 2
per = "24h"
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES)


@pytest.fixture(scope="module")
def relay(bot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("relay")
    with Relay(bot, folder, "--hold", "0", "--source", "notes") as relay:
        yield relay


def test_a_rules_yes_forwards_each_call_with_no_card_until_its_limit(bot, relay):
    text = unique()
    for _ in range(2):
        assert "Did" in text_of(relay.reply(relay.call("write", text)))
    assert "still waiting" in text_of(relay.reply(relay.call("write", text)))
    assert "Approve" in card_with(bot, text).buttons
    assert len(cards_with(bot, text)) == 1
    assert relay.forwarded(text) == [{"name": "write", "arguments": {"text": text}}] * 2

    def outcomes():
        gates = bot.http.get("/v1/gates", params={"status": "approved"}).json()["gates"]
        approvals = [bot.http.get(f"/v1/approvals/{gate['thread_id']}").json() for gate in gates]
        return [approval["outcome"] for approval in approvals]

    reported = {"ok": True, "text": f'Did {{"text": "{text}"}}'}
    eventually(lambda: outcomes() == [reported] * 2)


def test_a_rules_no_tells_the_model_its_name_and_note(bot, relay):
    text = f"prod-{unique()}"
    reply = relay.reply(relay.call("write", text))
    assert reply["result"]["isError"]
    assert text_of(reply) == (
        "This call was not run, because the rule 'never production' rejected it. "
        "The reason given: Agents may not touch production."
    )
    assert relay.forwarded(text) == []
    assert cards_with(bot, text) == []
