"""A no never acts, whoever wrote the graph, and a question need not be a yes or a no."""

import json

import pytest

from tests.support.bot import ALICE, BOB, GRAPHS, graphs_in, shows
from tests.support.slack import eventually

NAMES = [
    *("ignoring", "literal", "routed", "branching", "reviewing", "validating", "parallel"),
    *("choosing", "schemas", "tooled", "unreadable", "configured", "swallowing", "vanishing"),
    *("vanishing_inside", "flipping", "twins", "direct", "quiet", "quiet_inside"),
]
RULES = """
[[rule]]
name = "two"
graph = "twice"
quorum = 2

[graph.configured]
answers = "verdict"
[graph.configured.gate.look_for_reject]
answers = { approve = "go", reject = "reject" }
[graph.configured.gate.store_reply]
answers = { approve = { action = "merge" } }
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    twice = f"twice={GRAPHS}/foreign.py:choosing"
    return launch_shared([*graphs_in("foreign.py", *NAMES), twice], rules=RULES)


def calling(bot, graph, *calls):
    content = f"Please sort this out.\n{json.dumps(calls)}"
    return bot.start(graph, {"messages": [{"role": "user", "content": content}]})


def refund(order):
    return ["refund", {"order": order, "amount": 7}]


@pytest.mark.parametrize("graph", ["ignoring", "literal", "routed"])
def test_a_no_stops_a_graph_that_cannot_hear_it_and_replays_nothing(bot, graph):
    run = bot.start(graph)
    assert "Reject cancels the run" in run.card().words
    before = run.effects
    run.answer("Reject").reply("no way to hear a no")
    assert (run.state["status"], run.effects) == ("cancelled", before)
    approved = bot.start(graph).approve()
    approved.until("done")
    assert approved.effects[-1] == "acted"


def test_a_graph_that_tests_for_truth_hears_a_no(bot):
    run = bot.start("branching")
    assert "cancels" not in run.card().words
    run.answer("Reject").until("done")
    assert run.effects == ["held"]


def test_a_tool_is_given_the_word_that_it_looks_for(bot):
    run = calling(bot, "tooled", ["mail", {"to": "ada"}])
    run.approve(card=run.card("Send this mail?")).until("done")
    assert run.effects == ["ada"]


def test_text_is_corrected_under_answer(bot):
    run = bot.start("reviewing", {"draft": "Helo"})
    assert run.card("Correct the text").buttons == ["Answer", "Reject"]
    assert run.form("Answer").fields == {"answer": "Helo"}
    bot.slack.submit(ALICE, {"answer": "Hello"})
    run.until("done")
    assert run.effects == ["Hello"]
    assert "Hello" in shows(run.card(), "Answered").words
    assert bot.start("reviewing", {"draft": "Helo"}).answer("Reject").until("cancelled")


def test_a_number_is_asked_for_until_it_will_do(bot):
    run = bot.start("validating")
    form = run.form("Answer")
    bot.slack.submit(ALICE, {"answer": "thirty"}, form)
    assert "Enter a number" in form.errors["answer"]
    bot.slack.submit(ALICE, {"answer": "-3"}, form)
    run.answer("Answer", {"answer": "30"}, card=run.card("-3 is no age")).until("done")
    assert run.effects == [30]


def test_parallel_questions_get_their_own_answers(bot):
    run = bot.start("parallel")
    for question, text in [("Last name?", "Lovelace"), ("First name?", "Ada")]:
        run.answer("Answer", {"answer": text}, card=run.card(question))
    assert '["Ada", "Ms Lovelace"]' in run.until("done")["outcome"]


def test_a_few_options_are_one_tap_each(bot):
    run = bot.start("choosing", {"payload": ["Dublin", "Osaka", "reject"]})
    assert run.card().buttons == ["Dublin", "Osaka", "Reject"]
    bot.slack.click(ALICE, run.card(), "Osaka")
    run.until("done")
    assert run.effects == ["In Osaka"]


def test_a_listed_no_is_chosen_by_its_label_and_sent_by_its_value(bot):
    options = [{"label": "Hired", "value": "h"}, {"label": "Declined", "value": "d"}]
    run = bot.start("choosing", {"payload": options})
    assert run.card().buttons == ["Hired", "Declined", "Reject"]
    bot.slack.click(ALICE, run.card(), "Declined")
    run.until("done")
    assert run.effects == ["In d"]


@pytest.mark.parametrize("options", [list("abcdefg"), ["x" * 90 + "1", "x" * 90 + "2"]])
def test_many_or_long_options_are_a_menu(bot, options):
    run = bot.start("choosing", {"payload": options})
    form = run.form("Answer")
    menu = form.inputs["answer"]["element"]["options"]
    assert options[-1] in form.words or options[-1] == menu[-1]["text"]["text"]
    bot.slack.submit(ALICE, {"answer": menu[-1]["value"]})
    run.until("done")
    assert run.effects == [f"In {options[-1]}"]


def test_a_choice_is_a_yes_under_the_gates_rule(bot):
    run = bot.start("twice", {"payload": ["Dublin", "Osaka"]})
    bot.slack.click(ALICE, run.card(), "Osaka")
    assert "answer: Osaka" in shows(run.card(), "1 of 2").words
    run.approve(BOB).until("done")
    assert run.effects == ["In Osaka"]


def test_a_schemas_options_are_buttons_and_its_own_reject_is_heard(bot):
    sized, stepped = (bot.start("schemas", {"payload": name}) for name in ("size", "step"))
    bot.slack.click(ALICE, sized.card(), "L")
    assert stepped.card().buttons == ["ship", "wait", "Reject"]
    stepped.answer("Reject").until("done")
    sized.until("done")
    assert (sized.effects, stepped.effects) == (["L"], ["reject"])


def test_a_schemas_defaults_are_shown_before_they_are_accepted(bot):
    assert "budget (default): 5000" in bot.start("schemas", {"payload": "launch"}).card().words


def test_an_mcp_servers_questions_are_answered_in_its_own_shape(bot):
    run = calling(bot, "tooled", ["book", {"city": "Oslo"}])
    assert "seats (proposed): 2" in run.card("How many?").words
    assert run.card("Sign in").links == ["https://air.example/in"]
    run.answer("Answer", {"seats": "3"}, card=run.card("How many?"))
    run.answer("Reject", card=run.card("Sign in")).until("done")
    responses = {"a": {"action": "accept", "content": {"seats": 3}}, "b": {"action": "cancel"}}
    assert run.effects == [{"responses": responses}]


def test_answers_for_one_gate_go_before_those_of_its_graph(bot):
    run = bot.start("configured").answer("Reject")
    run.answer("Reject", card=run.card("Wipe it?"))
    run.answer("Reject", card=run.card("Merge it?")).until("cancelled")
    assert "acted" not in run.effects


def test_code_that_cannot_be_followed_is_named_and_hears_a_no_unless_strict(bot, launch_once):
    assert "The gate in sourceless of the graph unreadable cannot be followed" in bot.process.err
    run = bot.start("unreadable").answer("Reject")
    run.until("done")
    assert run.effects == [False]

    strict = launch_once(graphs_in("foreign.py", "unreadable"))
    waiting = strict.start("unreadable")
    assert "cancels" not in waiting.card().words
    strict.restart(SAYSO_STRICT_ANSWERS="true")  # which protects a gate that already waits
    waiting.answer("Reject").reply("no way to hear a no")
    assert (waiting.state["status"], waiting.effects) == ("cancelled", [])
    assert "warn  The gate in sourceless" in strict.cli("doctor", "--graph", *strict.graphs).out


@pytest.mark.parametrize("graph", ["vanishing", "vanishing_inside", "flipping"])
def test_a_no_stops_the_run_when_its_gate_has_vanished(bot, graph):
    run = calling(bot, graph, refund("1")) if graph == "flipping" else bot.start(graph)
    run.card()
    (bot.folder / f"relaxed-{run.id}").write_text("1")
    run.answer("Reject").reply("cancelled before its next step")
    assert (run.state["status"], run.effects) == ("cancelled", [])


def test_a_crash_after_that_replay_does_not_let_the_next_step_run(launch_once):
    bot = launch_once(graphs_in("foreign.py", "vanishing"))
    run = bot.start("vanishing")
    run.card()
    (bot.folder / f"relaxed-{run.id}").write_text("1")
    refuse = "WHEN NEW.status = 'cancelled' BEGIN SELECT RAISE(ABORT, 'no'); END"
    bot.sql(f"CREATE TRIGGER refuse BEFORE UPDATE ON sayso_runs {refuse}")
    run.answer("Reject")
    eventually(lambda: "job_failed" in bot.process.err)
    bot.process.kill()
    bot.sql("DROP TRIGGER refuse")
    bot.restart()
    run.until("cancelled")
    assert run.effects == []


def test_a_rejected_call_that_leaves_its_batch_does_not_run_with_the_others(bot):
    run = calling(bot, "flipping", refund("1"), refund("2"))
    run.answer("Reject", card=run.card("order: 1"))
    (bot.folder / f"relaxed-{run.id}").write_text("1")
    run.approve(card=run.card("order: 2")).until("cancelled")
    assert run.effects == []


def test_calls_that_share_an_id_are_refused(bot):
    run = calling(bot, "twins", refund("1"), refund("2"))
    assert "the same id, 'same'" in run.until("failed")["error"]
    assert (run.gates, run.effects) == ([], [])


def test_an_interrupt_that_the_graph_swallowed_is_announced(bot):
    assert "In swallow" in bot.start("swallowing").card("A gate was skipped").words


def test_the_outcome_is_the_tools_result_when_the_agent_says_no_more(bot):
    assert calling(bot, "direct", refund("1")).approve().until("done")["outcome"] == "refunded 7"


@pytest.mark.parametrize("graph", ["quiet", "quiet_inside"])
def test_the_outcome_is_never_text_from_before_the_gate(bot, graph):
    def outcome(update):
        return bot.start(graph, {"payload": update}).approve().until("done")["outcome"]

    assert "bout to pay" not in outcome({})
    assert json.loads(outcome({"structured_response": {"paid": 7}})) == {"paid": 7}
