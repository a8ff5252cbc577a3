"""Reading and matching rules."""

import re
from pathlib import Path

import pytest

from sayso.domain.rules import Case, Rule
from sayso.domain.rules_file import parse_rules
from sayso.errors import SaysoError

DEFAULT = Rule(name="", channel="C0DEFAULT", approvers=["U0A"])
RULE = '[[rule]]\nname = "big"\n'


def parse(text):
    return parse_rules(text, DEFAULT, ["triage", "legacy", "agent"])


@pytest.mark.parametrize(
    ("amount", "above"),
    [
        *[(each, False) for each in (200, 199.99, "200.00", " 12 ", -5, 0)],
        *[(each, True) for each in (200.01, "450.00", "1,200", "$5", "NaN", float("nan"), "1e1")],
        *[(each, True) for each in (None, True, "", [1], {"value": 1}, "١٢")],
    ],
)
def test_doubt_about_an_amount_goes_the_strict_way(amount, above):
    policy = parse(RULE + "above = { amount = 200 }")
    assert bool(policy.match(Case("triage", "pay", [{"amount": amount}])).name) == above


def test_the_first_rule_that_matches_applies_and_inherits_the_rest():
    policy = parse(
        RULE + 'graph = "triage"\naction = "Pay"\nquorum = "1"\nabove = { amount = 200 }\n'
        '[[rule]]\nname = "any"\nchannel = "C0OTHER"'
    )
    missing = policy.match(Case("triage", "pay"))
    assert (missing.name, missing.channel, missing.approvers) == ("big", "C0DEFAULT", ("U0A",))
    assert policy.match(Case("legacy", "pay")).name == policy.match(Case("triage")).name == "any"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (RULE + "quorom = 2", 'rule "big": quorom: unknown key. Did you mean quorum?'),
        (RULE + 'graph = "other"', "rule \"big\": graph: no graph named 'other' is loaded"),
        (RULE + "approvers = []", 'rule "big": approvers: is empty'),
        (RULE + 'approvers = "U0A"', 'rule "big": approvers: must be a list'),
        (RULE + 'approvers = ["U0B", "U0B"]\nquorum = 2', 'rule "big": quorum: needs 2 people'),
        (RULE + "quorum = 0", 'rule "big": quorum:'),
        (RULE + 'channel = "#finance"', "foot of the About tab"),
        (RULE + 'approvers = ["@ann"]', "Copy member ID"),
        (RULE + "expire_after = 3", 'rule "big": expire_after: 3 is not a duration'),
        (RULE + 'escalate_after = "1h"', "escalate_after and escalate_to: give both"),
        (RULE + 'remind_after = "4d"\nexpire_after = "3d"', "remind_after: must be shorter"),
        (RULE + 'above = { amount = "1,200" }', 'rule "big": above.amount:'),
        (RULE + "above = { amount = nan }", 'rule "big": above.amount:'),
        (RULE + RULE, "an earlier rule has this name"),
        ("[[rule]]\nquorum = 1", "rule 1: name: is required"),
        ('[rule]\nname = "big"', "double brackets"),
        ('[[rules]]\nname = "big"', "rules: unknown key. Did you mean rule?"),
        ('[graph.legacy]\nanswers = { reject = "no" }', "[graph.legacy]: answers: needs"),
        ('[graph.legacy.gate.a]\nanswers = "txt"', "[graph.legacy.gate.a]: answers: needs"),
        ('[graph.legacy.gates.a]\nanswers = "text"', "gates: unknown key. Did you mean gate?"),
        ('[graph.legacy]\ngate = "a"\nanswers = "text"', "gate: write [graph.NAME.gate.GATE]"),
        ('[[graph.legacy.gate]]\nanswers = "text"', "gate: write [graph.NAME.gate.GATE]"),
        ('[graph.legacy.gate.a]\nurl = "http://x"', "url: unknown key. The keys are: answers"),
        ("[graph.legacy]\nanswers = { approve = 1, reject = 1 }", "a no would read as a yes"),
        ("[graph.other]\nanswers = { approve = 1, reject = 0 }", "no graph named 'other'"),
        ('[graph.far]\nurl = "ftp://x"', "[graph.far]: url: must be a URL"),
        ("[graph.far]\nadopt = true", "[graph.far]: url: Field required"),
        ('[graph.agent]\nurl = "http://x"', "a hosted graph has this name"),
        ('[source.ci]\ntoken = "x"', "[source.ci]: token: unknown key. Did you mean token_env?"),
        ("name = big", "not valid TOML"),
    ],
)
def test_a_wrong_file_names_the_rule_and_the_key(text, problem):
    with pytest.raises(SaysoError, match=re.escape(problem)):
        parse(text)


def test_every_recipe_in_the_docs_is_valid():
    docs = Path(__file__).parents[2] / "docs"
    page = "".join(file.read_text() for file in docs.rglob("*.md"))
    blocks = re.findall(r"```toml.*?\n(.*?)```", page, re.DOTALL)
    policies = [parse(text) for text in blocks if not text.startswith("[project.")]
    assert len(policies) >= 5
    assert all(policy.rules or policy.answers or policy.remote_graphs for policy in policies)
