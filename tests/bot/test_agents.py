"""Agents that were not written for Sayso: LangChain's middleware, and tools that ask."""

import json
import re

import pytest

from tests.support.bot import ALICE, DAY, EXAMPLES, graphs_in, shows
from tests.support.slack import eventually

REFUND = ["refund", {"order": "0042", "amount": 120}]
WIRED = ["hand_wired", "other_key", "wrapped", "one_send"]
MODES = ["batched", "per_call"]


@pytest.fixture(scope="module")
def bot(launch_shared):
    graphs = graphs_in("agents.py", *MODES, "asking_tools", "supervised", "delegating", *WIRED)
    examples = ["email_agent.py:agent", "publish.py:graph", "fan_out.py:graph"]
    return launch_shared([*graphs, *(f"{EXAMPLES}/{each}" for each in examples)])


def calling(bot, graph, *calls):
    content = f"Please sort this out.\n{json.dumps(calls)}"
    return bot.start(graph, {"messages": [{"role": "user", "content": content}]})


@pytest.mark.parametrize("graph", [*MODES, "supervised"])
def test_a_tool_call_is_shown_with_its_reasons_and_runs_when_approved(bot, graph):
    run = calling(bot, graph, REFUND)
    card = run.card("Run refund?")
    for words in ["order: 0042", "amount: 120", "Please sort this out.", "I will see to it."]:
        assert words in card.words
    assert card.buttons == ["Approve", "Edit", "Reject", "Respond", "Approve with note"]
    run.approve().reply("Results: ['refunded 120']")
    assert run.effects == [{"order": "0042", "amount": 120, "api_key": ""}]


@pytest.mark.parametrize("graph", MODES)
def test_an_edit_keeps_types_and_secrets(bot, graph):
    run = calling(bot, graph, ["refund", REFUND[1] | {"api_key": "hunter2-secret"}])
    form = run.form("Edit")
    assert form.fields == {"order": "0042", "amount": "120"}
    bot.slack.submit(ALICE, {"amount": "eighty"}, form)
    assert "Enter a number" in form.errors["amount"]
    assert run.gates[0]["status"] == "pending"
    bot.slack.submit(ALICE, {"amount": "80"}, form)
    run.until("done")
    assert run.effects == [{"order": "0042", "amount": 80, "api_key": "hunter2-secret"}]
    assert "amount: 80 (edited; was 120)" in shows(run.card(), "Approved with edits").words
    (edit,) = [row["detail"] for row in bot.audit("--thread", run.id) if row["event"] == "edited"]
    assert (edit["before"], edit["after"]) == ({"amount": 120}, {"amount": 80})
    assert "hunter2" not in run.card().words


@pytest.mark.one_database
def test_the_tools_own_schema_checks_a_per_call_edit(bot):
    run = calling(bot, "per_call", REFUND)
    form = run.form("Edit")
    bot.slack.submit(ALICE, {"amount": "80.5"}, form)
    assert form.errors == {"amount": "Enter a whole number."}


@pytest.mark.parametrize("graph", MODES)
@pytest.mark.one_database
def test_a_response_stands_in_for_the_result(bot, graph):
    run = calling(bot, graph, REFUND)
    assert "take this text as its result" in json.dumps(run.form("Respond").blocks)
    bot.slack.submit(ALICE, {"Response": "Already refunded by hand"})
    assert run.until("done")["outcome"] == "Results: ['Already refunded by hand']"
    assert (run.effects, run.gates[0]["status"]) == ([], "responded")


@pytest.mark.parametrize("graph", MODES)
def test_each_call_has_its_own_card_and_verdict(bot, graph):
    run = calling(bot, graph, REFUND, ["refund", {"order": "7", "amount": 5}])
    run.approve(card=run.card("order: 7"))
    shows(run.card("order: 7"), "waiting for another decision")
    assert len(run.effects) == {"batched": 0, "per_call": 1}[graph]
    run.answer("Reject", {"Note": "Too much"}, card=run.card("order: 0042"))
    state = run.until("done")
    assert "Too much" in state["outcome"]
    assert state["error"] is None
    assert [effect["order"] for effect in run.effects] == ["7"]


@pytest.mark.parametrize("graph", MODES)
@pytest.mark.one_database
def test_reject_cancels_the_run_of_an_agent_that_cannot_hear_a_no(bot, graph):
    run = calling(bot, graph, ["wipe", {"disk": "a"}], REFUND)
    card = run.card("Run wipe?")
    assert card.buttons == ["Approve", "Reject", "Review all", "Approve with note"]
    run.answer("Reject", card=card).reply("no way to hear a no")
    assert run.state["status"] == "cancelled"
    assert sorted(gate["status"] for gate in run.gates) == ["rejected", "withdrawn"]
    assert shows(run.card("Run refund?"), "Withdrawn").buttons == ["Show all"]
    assert run.effects == []


@pytest.mark.parametrize("graph", [*MODES, "supervised"])
@pytest.mark.one_database
def test_an_approved_call_that_comes_back_as_an_error_is_reported_as_failed(bot, graph):
    run = calling(bot, graph, ["refund", {"order": "closed", "amount": 1}]).approve()
    assert "That order is closed" in run.reply("The approved action failed").words
    shows(run.card(), "the action failed")
    assert run.until("done")["error"] == "refund failed: That order is closed"


@pytest.mark.one_database
def test_tools_that_ask_for_themselves_each_get_their_own_answer(bot):
    run = calling(bot, "asking_tools", ["guarded", {"name": "a"}], ["guarded", {"name": "b"}])
    run.approve(card=run.card("Run b?")).answer("Reject", card=run.card("Run a?")).until("done")
    assert run.effects == ["b"]


@pytest.mark.parametrize("action", ["", "send", "another_name"])
@pytest.mark.one_database
def test_the_failure_of_a_tool_that_asked_for_itself_is_on_its_own_card(bot, action):
    people = ["ada", "nobody"]
    run = calling(bot, "asking_tools", *(["send", {"to": to, "action": action}] for to in people))
    for to in people:
        run.approve(card=run.card(f"Send to {to}?"))
    assert run.until("done")["error"].endswith("failed: No such mailbox")
    shows(run.card("Send to nobody?"), "the action failed")
    assert sum(bool(gate["error"]) for gate in run.gates) == 1


@pytest.mark.parametrize("graph", WIRED)
@pytest.mark.one_database
def test_a_hand_wired_tool_node_is_refused_only_with_several_calls(bot, graph):
    calling(bot, graph, ["guarded", {"name": "a"}]).approve().until("done")
    run = calling(bot, graph, ["guarded", {"name": "a"}], ["guarded", {"name": "b"}])
    assert "Use create_agent" in run.until("failed")["error"]
    assert (run.gates, run.effects) == ([], [])


def test_an_agent_called_from_a_tool_has_its_own_reasons_and_errors(bot):
    script = json.dumps([["refund", {"order": "closed", "amount": 1}]])
    run = calling(bot, "delegating", ["delegate", {"script": script}])
    assert re.search(r"user asked:\s+Please.*agent was told:\s+Inner", run.card().words, re.S)
    assert run.approve().until("done")["error"] == "refund failed: That order is closed"


@pytest.mark.one_database
def test_the_email_example_asks_only_above_its_threshold(bot):
    def warn(people):
        content = " ".join(f"p{number}@example.com" for number in range(people))
        return bot.start("email_agent", {"messages": [{"role": "user", "content": content}]})

    assert warn(3).until("done")["gates"] == []
    warn(4).answer("Edit", {"to": '["a@example.com"]'}).reply("to 1 people")


@pytest.mark.one_database
def test_the_publishing_example_revises_a_rejected_draft(bot):
    run = bot.start("publish", {"topic": "dark mode"}).answer("Reject", {"Note": "Shorter"})
    run.approve(card=run.card("Revised: Shorter"))
    run.answer("Edit", {"where": "newsletter"}, card=run.card("Publish it?"))
    assert run.until("done")["outcome"].startswith("Published to the newsletter")
    assert len(run.cards) == 3


@pytest.mark.one_database
def test_the_fan_out_example_is_decided_in_any_order(bot):
    run = bot.start("fan_out", {"buckets": ["a", "b", "c"]})
    run.approve(card=run.card("bucket c")).answer("Reject", card=run.card("bucket a"))
    shows(run.card("bucket a"), "waiting for another decision")
    assert run.state["status"] == "waiting"
    run.approve(card=run.card("bucket b")).reply("a: kept\nb: deleted\nc: deleted")
    assert [shows(card, "The run is done").buttons for card in run.cards] == [["Show all"]] * 3


def test_an_expiry_tells_the_model_that_nobody_answered_in_time(launch_once):
    rules = '[[rule]]\nname = "refunds"\naction = "refund"\nexpire_after = "1h"'
    bot = launch_once(graphs_in("agents.py", *MODES), rules=rules)
    runs = [calling(bot, graph, REFUND) for graph in MODES]
    for run in runs:
        run.card()
    payload = {"actionRequests": [{"name": "refund", "args": {}}], "reviewConfigs": []}
    bot.http.post("/v1/approvals", json={"id": "asked", "interrupt": payload}).raise_for_status()
    bot.travel(DAY)
    for run in runs:
        told = run.until("done")["outcome"]
        assert "nobody answered in time" in told
        assert "expired" not in told
        assert run.effects == []
    approval = eventually(
        lambda: (now := bot.http.get("/v1/approvals/asked").json())["verdict"] and now
    )
    assert "nobody answered in time" in approval["resume"]["decisions"][0]["message"]
    assert approval["verdict"]["note"] == approval["verdict"]["reason"] == "expired"
