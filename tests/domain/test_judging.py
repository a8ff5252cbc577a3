"""Which rule applies, and whether it may decide."""

import re

import pytest

from sayso.domain.masking import mask
from sayso.domain.rules import Case, Rule
from sayso.domain.rules.hidden import hidden_rules
from sayso.domain.rules_file import parse_rules
from sayso.errors import SaysoError

DEFAULT = Rule(name="", channel="C0DEFAULT", approvers=["U0A"])
APPROVE = 'action = "pay"\ndecide = "approve"\n'
REJECT = 'decide = "reject"\n'
SMALL = 'when = "args.amount <= 20"\n'


def parse(*rules, rest=""):
    """The rules are named a, b and so on."""
    text = "".join(f'[[rule]]\nname = "{chr(97 + n)}"\n{keys}\n' for n, keys in enumerate(rules))
    return parse_rules(text + rest, DEFAULT, ["shop"])


def judge(policy, *variants, **keys):
    judgement = policy.judge(Case("shop", "pay", variants, **keys))
    return judgement.rule.name, judgement.may_decide, bool(judgement.doubt)


@pytest.mark.parametrize(
    ("rules", "args", "expected"),
    [
        ([APPROVE + SMALL], {"amount": 5}, ("a", True, False)),
        ([APPROVE + SMALL], {"amount": 50}, ("", False, False)),
        ([APPROVE + SMALL], {}, ("", False, True)),
        ([REJECT + SMALL], {"amount": 5}, ("a", True, False)),
        ([REJECT + SMALL, APPROVE], {"amount": "5"}, ("a", False, True)),
        ([SMALL, APPROVE], {"amount": 5}, ("a", False, False)),
        ([SMALL, APPROVE], {"amount": 50}, ("b", True, False)),
        ([SMALL, APPROVE], {"amount": None}, ("a", False, True)),
        ([APPROVE + SMALL, APPROVE], {}, ("b", False, True)),
        ([APPROVE + SMALL, REJECT], {}, ("b", False, True)),
        (['action = "other"\n' + SMALL, APPROVE], {}, ("b", True, False)),
        ([REJECT + "above = { amount = 9 }"], {"amount": 10}, ("a", True, False)),
        ([REJECT + "above = { amount = 9 }", APPROVE], {"amount": "1,0"}, ("a", False, True)),
        ([REJECT + "total_above = { amount = 9 }"], {}, ("a", False, True)),
        (["above = { amount = 9 }", APPROVE], {}, ("a", False, False)),
        ([APPROVE + 'commands = ["ls *"]'], {"command": "ls -l"}, ("a", True, False)),
        ([APPROVE + 'commands = ["ls *"]'], {"command": ["ls"]}, ("", False, False)),
        ([APPROVE + SMALL + 'commands = ["ls"]'], {"command": "ls"}, ("", False, True)),
    ],
)
def test_doubt_goes_to_a_person(rules, args, expected):
    assert judge(parse(*rules), args) == expected


def test_a_doubt_names_its_rule_and_what_is_missing():
    doubt = parse(APPROVE + SMALL).judge(Case("shop", "pay")).doubt
    assert (
        doubt == 'The rule "a" could not be checked. Its condition needs amount, which is missing.'
    )


def test_only_a_rule_that_approves_must_match_every_variant():
    variants = [{"amount": 5}, {"amount": 50}]
    assert judge(parse(APPROVE + SMALL), *variants)[0] == ""
    assert judge(parse(REJECT + SMALL), *variants)[0] == "a"
    assert judge(parse(SMALL), *variants)[0] == "a"


@pytest.mark.parametrize(
    "keys",
    ["when = \"args.password != 'x'\"", "when = \"args.password == 'x'\"", 'commands = ["ls *"]'],
)
def test_a_masked_value_is_a_doubt_unless_its_result_is_known(keys):
    policy = parse(APPROVE + keys)
    real = {"password": "hunter2-91x", "command": "ls --password=Zx81hunter2Q"}
    stored = [mask(real), mask(real)]
    assert judge(policy, *stored, masked=True) == ("", False, True)

    known = policy.results(Case("shop", "pay", [real]))
    assert judge(policy, *stored, masked=True, known=known) == judge(policy, real)
    edited = mask(real) | {"more": 1}
    assert judge(policy, stored[0], edited, masked=True, known=known) == ("", False, True)


def test_new_keys_change_the_version_only_where_they_are_used():
    released = parse("above = { amount = 200 }")
    assert released.version == "f9d30fd3789672e9fdf3864e9a2b8508"
    assert parse('above = { amount = 200 }\ndecide = "ask"').version == released.version
    assert parse("above = { amount = 200 }\n" + REJECT).version != released.version


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ('decide = "allow"', "decide: Input should be 'ask', 'approve' or 'reject'"),
        ('decide = "approve"', "decide: a rule that approves must name a graph or an action"),
        (APPROVE + "above = { n = 1 }", "above: matches a value that cannot be read"),
        (APPROVE + "total_above = { n = 1 }", "total_above: matches a value that cannot be read"),
        (APPROVE + "max_count = 5", "per: max_total and max_count need a period"),
        (APPROVE + 'per = "1h"', "per: needs max_total or max_count"),
        (APPROVE + 'per = "1h"\nmax_count = 0', "max_count:"),
        (APPROVE + 'per = "1h"\nmax_count = true', "max_count:"),
        (APPROVE + 'per = "1h"\nmax_total = { n = -1 }', "max_total.n:"),
        (APPROVE + 'per = "1h"\nmax_total = { n = inf }', "max_total.n:"),
        (APPROVE + "spot_check = 5", "spot_check:"),
        (APPROVE + "spot_check = nan", "spot_check:"),
        (APPROVE + 'note = "No."', 'note: is only for a rule with decide = "reject"'),
        (APPROVE + "commands = []", "commands: is empty"),
        (APPROVE + 'commands = "ls"', 'commands: must be a list, such as ["git status"]'),
        (APPROVE + 'commands = ["ls*"]', "commands: 'ls*' is not a program and literal words"),
        (REJECT + 'commands = ["rm *"]', 'commands: is only for a rule with decide = "approve"'),
        ("spot_check = 0.1", 'spot_check: is only for a rule with decide = "approve"'),
        ('max_count = 1\nper = "1h"', 'max_count: is only for a rule with decide = "approve"'),
        ('when = ""', "when: must be a condition"),
        ('when = "amount > 1"', "when: unknown variable amount"),
    ],
)
def test_keys_that_do_not_go_together_are_refused(keys, problem):
    with pytest.raises(SaysoError, match=re.escape(f'rule "a": {problem}')):
        parse(keys)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ('args = { amount = 5 }\nrule = ""', 'pay should match no rule, but matches rule "a".'),
        ('rule = "a"', 'pay should match rule "a", but matches no rule. The rule "a" could not'),
        ('rule = "z"', 'rule: there is no rule named "z"'),
        ("args = { amount = 5 }", "rule: Field required"),
        ('rule = ""\ngraph = "shpo"', "graph: no graph named 'shpo'"),
    ],
)
def test_a_file_whose_test_fails_is_not_loaded(keys, problem):
    passing = '[[test]]\naction = "pay"\nargs = { amount = 5 }\nrule = "a"\n'
    assert parse(APPROVE + SMALL, rest=passing).rules
    with pytest.raises(SaysoError, match=re.escape(f"test 2: {problem}")):
        parse(APPROVE + SMALL, rest=f'{passing}[[test]]\naction = "pay"\n{keys}')


@pytest.mark.parametrize(
    ("earlier", "later", "is_hidden"),
    [
        ("", 'action = "pay"\nabove = { n = 200 }', True),
        ('action = "Pay"', 'action = "pay"\ngraph = "shop"', True),
        ('graph = "shop"', 'action = "pay"', False),
        ('action = ""', "", False),
        ('approvers = ["requester"]', "", False),
        ("above = { n = 200 }", "above = { n = 5000 }", True),
        ("above = { n = 5000 }", "above = { n = 200 }", False),
        ("total_above = { n = 200 }", "above = { n = 200 }", True),
        ("above = { n = 200 }", "total_above = { n = 200 }", False),
        (SMALL, APPROVE + SMALL, True),
        (APPROVE + SMALL, 'action = "pay"\n' + SMALL, False),
        (SMALL, "", False),
        (APPROVE + 'commands = ["git *"]', APPROVE + 'commands = ["git log *"]', True),
        (APPROVE + 'commands = ["git log"]', APPROVE + 'commands = ["git log *"]', False),
        (APPROVE + 'commands = ["git *"]', APPROVE, False),
    ],
)
def test_a_rule_is_called_hidden_only_where_that_is_certain(earlier, later, is_hidden):
    assert bool(list(hidden_rules(parse(earlier, later).rules))) == is_hidden
