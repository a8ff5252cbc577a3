"""What a `when` may say, and what it makes of odd values."""

import re
import subprocess
import sys

import pytest

from sayso.domain.conditions import compile_condition
from sayso.domain.masking import MASK
from sayso.domain.rules import Rule


def evaluate(source, args, *, masked=False):
    variables = {"args": args, "action": "pay", "graph": "shop", "requested_by": None}
    return compile_condition(source).evaluate(variables, masked=masked)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("args.n <", "is not valid CEL at line 1"),
        ("args.n = 1", "is not valid CEL"),
        ("arg.n < 1", "unknown variable arg."),
        ("args.env == prod", "unknown variable prod."),
        ("args.l.all(x, x > 0) && x > 0", "unknown variable x."),
        ("args.l.all(x, y > 0)", "unknown variable y."),
        ("args.l.all(args, true)", "a macro's variable may not be named args"),
        ("list == 1", "unknown variable list."),
        ("float(args.n) < 1.0", "unknown function float()"),
        ("args.s.startswith('a')", "unknown function startswith()"),
        ("args.s.matches(args.pattern)", "matches() takes one quoted pattern"),
        ("args.s.matches('a' + args.pattern)", "matches() takes one quoted pattern"),
        ("args.s.matches('(')", "is not a valid regular expression"),
        (r"args.l.all(x, x.matches(r'\w{50}'))", "too slow beside a macro"),
        ("duration(args.ttl) < duration('1h')", "duration() takes one quoted length"),
        ("args.l.all(a, args.l.all(b, args.l.all(c, true)))", "nested more than 2 deep"),
        ("(" * 50 + "true" + ")" * 50, "nested more than 20 deep"),
        ("true && " * 600 + "true", "at most 4,000 characters"),
    ],
)
def test_a_wrong_condition_is_refused_at_load(source, problem):
    with pytest.raises(ValueError, match=re.escape(problem)):
        compile_condition(source)


@pytest.mark.parametrize(
    ("source", "args", "result"),
    [
        ("args.n <= 20.0", {"n": 20}, True),
        ("args.n <= 20", {"n": 20.01}, False),
        ("args.n <= 20", {"n": 2**64 + 1}, False),
        ("double(args.n) <= 20.0", {"n": "19.99"}, True),
        ("args.s == 'a'", {"s": "a\0b"}, False),
        ("args['a b'] == 1 && args[''] == 2", {"a b": 1, "": 2}, True),
        ("args.s == 'all(x) args.y' // nope(z)", {"s": "all(x) args.y"}, True),
        ("type(args.n) == int", {"n": 1}, True),
        ("args.l.all(x, x.exists(y, y > 1))", {"l": [[1, 2], [3]]}, True),
        ("args.l.all(x, x >= 0)", {"l": list(range(400))}, True),
        ("args.l.all(x, x.matches('^[a-z]{3}$'))", {"l": ["abc"] * 100}, True),
        ("args.n == 1", {"n": 1, "other": 10**400, "long": "a" * 11_000_000}, True),
        ("action == 'pay' && graph == 'shop' && requested_by == null", {}, True),
        ("args.missing > 1 || args.n == 1", {"n": 1}, True),
        ("args.missing > 1 && args.n == 2", {"n": 1}, False),
    ],
)
def test_a_condition_gives_true_or_false(source, args, result):
    assert evaluate(source, args) is result


@pytest.mark.parametrize("source", ["double(args.n) <= 20.0", "!(double(args.n) > 20.0)"])
@pytest.mark.parametrize(
    "value", [None, True, "", "1,200", "NaN", "-Infinity", "-inf", float("nan"), [1], {}, 10**400]
)
def test_what_is_not_a_finite_number_is_a_doubt(source, value):
    assert isinstance(evaluate(source, {"n": value}), str)


@pytest.mark.parametrize(
    ("source", "args"),
    [
        ("args.s", {}),
        ("args.s < 5", {}),
        ("int(args.s) < 5", {}),
        ("args[args.s] == 1", {}),
        ("args.missing == 1 || false", {}),
        ("args.l.all(x, x < 5)", {"l": [1, "9"]}),
        ("args.n + 1 > 0", {"n": 2**63 - 1}),
        ("requested_by.startsWith('U')", {}),
        ("args.l.all(x, x >= 0)", {"l": list(range(401))}),
        ("args.l.all(x, args.l.all(y, true))", {"l": list(range(21))}),
        ("size(args.l.map(x, args.l)) > 0", {"l": list(range(101))}),
        ("args.t.matches('a')", {"t": "a" * 600_000}),
    ],
)
def test_a_doubt_is_a_sentence_that_quotes_no_value(source, args):
    doubt = evaluate(source, args | {"s": "hunter2"})
    assert re.fullmatch(r"[A-Z][a-z ,]+\.", doubt)
    assert "hunter" not in doubt


@pytest.mark.parametrize(
    ("source", "is_doubt"),
    [
        ("args.db.key != 'a'", True),
        ("args['db']['key'].size() > 9", True),
        ("args.db.key.inner == 1", True),
        ("has(args.db.key.inner)", True),
        ("args.db.exists(k, args.db[k] == 'a')", True),
        ("args['d' + 'b'].key == 'a'", True),
        (r"args['\x64b'].key == 'a'", True),
        ("[args].all(x, x.db.key == 'a')", True),
        ("args.n == 1 && args.db.host == 'a'", False),
        ("has(args.db.key)", False),
    ],
)
def test_only_a_condition_that_reads_a_mask_is_in_doubt_for_it(source, is_doubt):
    result = evaluate(source, {"n": 1, "db": {"host": "a", "key": MASK}}, masked=True)
    assert result == ("Its condition reads a value that is masked." if is_doubt else True)


@pytest.mark.storm
def test_the_library_is_not_imported_until_a_condition_needs_it():
    code = "import sys, sayso.cli, sayso.domain.rules_file; sys.exit('cel' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_verdict_may_be_typed_with_a_capital():
    rule = Rule(name="all", action="pay", decide="Approve ", channel="C0", approvers=["U0ALICE"])
    assert rule.decide == "approve"
