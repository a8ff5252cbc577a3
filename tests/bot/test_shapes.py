"""Graphs of every shape, typed answers, and the shapes that cannot be made safe."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.bot import ALICE, graphs_in, shows

SHAPES = ["echo", "nested", "fan_out", "functional", "typed", "turns", "odd_values"]
INBOX = {
    "action_request": {"action": "send", "args": {"n": 1}},
    "description": "Because",
    "config": dict.fromkeys(["allow_accept", "allow_edit", "allow_respond", "allow_ignore"], True),
}


@pytest.fixture(scope="module")
def bot(launch_shared):
    graphs = graphs_in(
        "plain.py", *SHAPES, "hidden_subgraph", "helped", "cached", "cached_inside", "chat"
    )
    rules = '[graph.legacy]\nanswers = { approve = "yes", reject = "no" }'
    return launch_shared([*graphs, graphs[0].replace("echo=", "legacy=")], rules=rules)


def test_two_questions_in_a_subgraphs_node_get_their_own_answers(bot):
    run = bot.start("nested").approve()
    run.answer("Reject", card=run.card("Second?")).until("done")
    assert run.effects == [[True, False]]


def test_branches_decided_all_at_once_each_act_once(bot):
    run = bot.start("fan_out", {"items": list("abcdef")})
    cards = [run.card(f"Ship {item}?") for item in "abcdef"]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda card: run.approve(card=card), cards))
    run.until("done")
    assert sorted(run.effects) == list("abcdef")
    assert len(run.gates) == len(run.cards) == 6


def test_the_functional_api_works(bot):
    run = bot.start("functional", {"amount": 5}).approve()
    assert run.until("done")["outcome"] == "Charged."
    assert run.effects == [{"charged": 5}]
    assert bot.start("functional", {"amount": 5}).answer("Reject").reply("Not charged.")


def test_a_later_turn_does_not_repeat_the_earlier_outcome(bot):
    run = bot.start("turns", {"payload": "First turn."})
    assert run.until("done")["outcome"] == "First turn."
    bot.start("turns", {"payload": ""}, thread_id=run.id)
    assert run.until("done")["outcome"] == "Finished. What changed:\npayload: \namount: 7"


def test_a_later_turn_has_its_own_gates_and_outcome(bot):
    run = bot.start("echo", {"amount": 1}).approve()
    run.until("done")
    bot.start("echo", {"amount": 2}, thread_id=run.id).approve(card=run.card("Pay 2?"))
    run.reply("Finished", run.card("Pay 2?"))
    assert [effect["args"] for effect in run.effects] == [{"amount": 1}, {"amount": 2}]


@pytest.mark.parametrize(
    ("label", "values", "resumed_with"),
    [
        ("Approve", None, {"type": "accept", "args": {"action": "send", "args": {"n": 1}}}),
        ("Edit", {"n": "2"}, {"type": "edit", "args": {"action": "send", "args": {"n": 2}}}),
        ("Respond", {"Response": "Later"}, {"type": "response", "args": "Later"}),
        ("Reject", None, {"type": "ignore", "args": None}),
    ],
)
@pytest.mark.one_database
def test_agent_inbox_gets_its_own_shapes_back(bot, label, values, resumed_with):
    run = bot.start("echo", {"payload": [INBOX]})
    (run.approve() if label == "Approve" else run.answer(label, values)).until("done")
    assert run.effects == [[resumed_with]]


@pytest.mark.one_database
def test_a_graph_can_be_given_the_literals_it_expects(bot):
    yes, no = bot.start("legacy"), bot.start("legacy")
    assert yes.card().buttons == ["Approve", "Reject", "Approve with note"]
    yes.approve().until("done")
    no.answer("Reject").until("done")
    assert (yes.effects, no.effects) == (["yes"], ["no"])


@pytest.mark.parametrize(
    ("schema", "yes", "no"),
    [
        ("bool", True, False),
        ("approval", {"approved": True, "comment": ""}, {"approved": False, "comment": "Why"}),
    ],
)
@pytest.mark.one_database
def test_a_schema_with_a_yes_and_a_no_gets_the_usual_buttons(bot, schema, yes, no):
    approved = bot.start("typed", {"payload": schema}).approve()
    rejected = bot.start("typed", {"payload": schema}).answer("Reject", {"Note": "Why"})
    approved.until("done")
    rejected.until("done")
    assert (approved.effects, rejected.effects) == ([yes], [no])


@pytest.mark.one_database
def test_any_other_schema_is_answered_in_a_form(bot):
    run = bot.start("typed", {"payload": "shipping"})
    assert run.card().buttons == ["Answer", "Reject"]
    assert run.form("Answer").fields == {"days": "3", "carrier": ""}
    bot.slack.submit(ALICE, {"carrier": "ups"})
    run.until("done")
    assert run.effects == [{"carrier": "ups", "days": 3}]
    assert bot.start("typed", {"payload": "shipping"}).answer("Reject").until("cancelled")


def test_an_answer_that_the_graphs_own_validator_refuses_is_asked_again(bot):
    run = bot.start("typed", {"payload": "shipping"})
    run.answer("Answer", {"carrier": "dhl", "days": "13"})
    shows(run.card(), "did not accept the answer")
    run.answer("Answer", {"carrier": "dhl", "days": "12"}, card=run.card(number=1)).until("done")
    assert run.effects == [{"carrier": "dhl", "days": 12}]


def test_an_edit_keeps_values_that_json_has_no_type_for(bot):
    run = bot.start("odd_values")
    assert list(run.form("Edit").fields) == ["amount", "code", "extra"]
    bot.slack.submit(ALICE, {"amount": "19.99", "extra": '{"password": "••••••", "n": 2}'})
    run.until("done")
    (args,) = run.effects
    assert (args["amount"], args["code"]) == ("Decimal('19.99')", "0042")
    assert args["at"].startswith("datetime.datetime(2026, 1, 2")
    assert args["extra"] == {"password": "hunter3-secret", "n": 2}


@pytest.mark.one_database
def test_a_subgraph_without_checkpoints_is_refused_when_it_asks(bot):
    run = bot.start("hidden_subgraph", {"payload": "uncheckpointed"})
    assert "checkpointer=False" in run.until("failed")["error"]
    assert run.gates == []


@pytest.mark.one_database
def test_a_subgraph_without_checkpoints_that_asks_nothing_is_fine(bot):
    assert bot.start("helped").approve().until("done")


@pytest.mark.one_database
def test_a_breakpoint_met_at_run_time_cannot_be_retried_past(bot):
    run = bot.start("hidden_subgraph", {"payload": "breakpoint"})
    assert run.card("static breakpoint").buttons == ["Give up"]
    assert run.effects == []


@pytest.mark.one_database
def test_a_subgraph_made_at_run_time_may_ask(bot):
    assert bot.start("hidden_subgraph", {"payload": "plain"}).approve().until("done")


@pytest.mark.parametrize("graph", ["cached", "cached_inside"])
@pytest.mark.one_database
def test_a_cached_yes_never_answers_another_run(bot, graph):
    approved, rejected = bot.start(graph), bot.start(graph)
    rejected.card()
    approved.approve().until("done")
    rejected.answer("Reject").reply("Declined")
    assert rejected.effects == []
    assert bot.start(graph).card()


def test_a_rejected_turn_does_not_report_the_last_turns_success(bot):
    odd = {"role": "tool", "content": "no call id"}
    assert bot.start("chat", {"messages": [odd]}).approve().until("done")
    run = bot.start("chat", {"messages": [{"role": "user", "content": "One"}]}).approve()
    assert run.until("done")["outcome"] == "Sent."
    bot.start("chat", {"messages": [{"role": "user", "content": "Two"}]}, thread_id=run.id)
    assert "Sent." not in run.answer("Reject", card=run.card(number=1)).until("done")["outcome"]


@pytest.mark.one_database
def test_a_yes_that_needs_more_than_a_click_is_given_with_it(bot):
    run = bot.start("typed", {"payload": "ranked"})
    assert run.card().buttons == ["low", "high", "Reject"]
    bot.slack.click(ALICE, run.card(), "high")
    run.until("done")
    assert run.effects == [{"priority": "high", "approved": True}]
