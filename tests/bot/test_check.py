"""`sayso check` suggests only safe answers, and warns of guesses and of ways round a gate."""

import re
import tomllib
from dataclasses import replace

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from sayso.domain.rules import Policy
from sayso.runners.hosted.checks import GraphCheck, Survey
from sayso.settings import Settings
from tests.graphs import checked
from tests.support.bot import graphs_in
from tests.support.processes import Process


def checking(graph, **answers):
    policy = Policy(Settings().default_rule)
    policy = replace(policy, answers={("shop", gate): given for gate, given in answers.items()})
    return GraphCheck("shop", Survey.of(graph), policy)


def edge_warnings(check):
    return [warning for warning in check.warnings() if "the edge from" in warning]


def ships(graph, answer):
    graph = graph.builder.compile(InMemorySaver())
    config = {"configurable": {"thread_id": "one"}}
    graph.invoke({"size": 1}, config)
    checked.SHIPPED.clear()
    assert "__interrupt__" not in graph.invoke(Command(resume=answer), config)
    return bool(checked.SHIPPED)


def run_check(folder, *arguments, **env):
    return Process(["check", *arguments], env, folder).wait()


@pytest.mark.parametrize("graph", checked.ADVISED.values(), ids=checked.ADVISED)
def test_suggested_answers_act_on_a_yes_and_not_on_a_no(graph):
    check = checking(graph)
    suggestion = check.suggestion(*check.gates)
    assert ships(graph, suggestion["approve"])
    assert not ships(graph, suggestion["reject"])


@pytest.mark.parametrize("graph", checked.UNADVISED.values(), ids=checked.UNADVISED)
def test_nothing_is_suggested_where_a_no_might_act(graph):
    check = checking(graph)
    assert {check.suggestion(gate) is None for gate in check.gates} == {True}


@pytest.mark.parametrize(("source", "graph"), checked.BYPASSED.values(), ids=checked.BYPASSED)
def test_an_edge_round_a_gate_is_named(source, graph):
    (warning,) = edge_warnings(checking(graph))
    assert f"the edge from {source} reaches ship round the gate" in warning


@pytest.mark.parametrize("graph", checked.HONEST.values(), ids=checked.HONEST)
def test_an_honest_shape_gets_no_warning(graph):
    check = checking(graph)
    assert check.gates
    assert edge_warnings(check) == []


def test_a_router_that_skips_the_gate_on_purpose_is_noted():
    assert checking(checked.HONEST["small cases"]).notes() == [
        "A router can choose to go from pack to ship without asking at gate."
    ]


def test_a_guessed_yes_is_a_warning_until_answers_settle_it():
    (warning,) = checking(checked.picking).warnings()
    assert "guess" in warning
    assert "parcel_ids" in warning
    assert checking(checked.picking, gate={"approve": {"parcel_ids": ["p1"]}}).warnings() == []


def test_check_follows_the_payloads_options(tmp_path):
    graphs = graphs_in("checked.py", "carriers", "yes_and_no", "one_yes")
    out = run_check(tmp_path, *(f"--graph={graph}" for graph in graphs)).out
    assert re.findall(r"A yes: (.*)\n +A no: +(.*)", out) == [
        ("sends the option that is chosen", "cancels the run"),
        ("sends the verdict", "sends Declined"),
        ('sends "approve"', "cancels the run"),
    ]


def test_under_explicit_an_inverted_test_of_truth_gets_no_suggestion(tmp_path):
    (graph,) = graphs_in("checked.py", "changes")
    out = run_check(tmp_path, "--graph", graph, SAYSO_STRICT_ANSWERS="explicit").out
    assert "A no:  cancels the run" in out
    assert "answers =" not in out


def test_only_strict_fails_on_a_warning(tmp_path):
    bypassed, sound = graphs_in("checked.py", "plain_edge", "sound")
    lenient = run_check(tmp_path, "--graph", bypassed)
    strict = run_check(tmp_path, "--graph", bypassed, "--strict")
    assert "Warning: In the graph plain_edge, the edge from pack reaches ship" in lenient.out
    assert (lenient.code, strict.code, strict.out) == (0, 1, lenient.out)
    assert run_check(tmp_path, "--graph", sound, "--strict").code == 0


def test_strict_fails_on_code_that_cannot_be_followed(tmp_path):
    for graph, words in [("unreadable", "cannot be followed"), ("encrypted", "real run's config")]:
        result = run_check(tmp_path, "--strict", "--graph", *graphs_in("foreign.py", graph))
        assert (result.code, words in result.out) == (1, True)


def test_the_bundled_graphs_pass_strict(tmp_path, pytestconfig):
    examples = pytestconfig.rootpath / "examples"
    names = ["fan_out", "publish", "agent_server/billing"]
    graphs = [f"{examples}/{name}.py:graph" for name in names]
    graphs += [f"{examples}/{name}.py:agent" for name in ("chat_agent", "email_agent")]
    graphs.append("triage=sayso_triage.graph:graph")
    result = run_check(tmp_path, "--strict", *(f"--graph={graph}" for graph in graphs))
    assert result.code == 0, result.out + result.err


def test_start_up_logs_the_warnings(launch):
    bot = launch(graphs_in("checked.py", "plain_edge"))
    assert "the edge from pack reaches ship round the gate" in bot.process.err


def test_check_says_what_each_answer_will_do_and_runs_no_node(tmp_path):
    (tmp_path / "sayso.toml").write_text('[graph.literal.gate.typo]\nanswers = "text"')
    graphs = graphs_in("foreign.py", "literal", "tooled", "flipping", "reviewing", "ignoring")
    result = run_check(tmp_path, *(f"--graph={graph}" for graph in graphs))
    out = " ".join(result.out.split())
    for words in [
        "A yes: sends the verdict A no: cancels the run",
        'A yes: sends { action = "approve" } A no: cancels the run',
        "Gate refund A yes: the tool runs",
        "A yes: sends what is typed under Answer",
        "[graph.literal.gate.typo]: no gate of that name was found",
    ]:
        assert words in out
    assert (result.code, list(tmp_path.glob("effects*"))) == (0, [])
    pasted = [line for line in result.out.splitlines() if line.startswith(" " * 6)]
    answers = {"answers": {"approve": "approve", "reject": "reject"}}
    assert tomllib.loads("\n".join(pasted)) == {
        "graph": {"literal": {"gate": {"look_for_reject": answers}}}
    }
