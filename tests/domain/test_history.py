"""Replaying rules on past verdicts, and suggesting rules from them."""

import tomllib
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from sayso.domain.gate import Edit, Gate, GateVerdict, Vote
from sayso.domain.history import suggestions
from sayso.domain.history.replay import Replay
from sayso.domain.history.suggestion_text import as_toml
from sayso.domain.history.verdicts import PastVerdict
from sayso.domain.masking import MASK
from sayso.domain.question import Question
from sayso.domain.rules import Case, Rule
from sayso.domain.rules_file import parse_rules

DEFAULT = Rule(name="", channel="C0DEFAULT", approvers=["U0A"])
START = datetime(2026, 3, 1, tzinfo=UTC)


def parse(text):
    return parse_rules(text, DEFAULT, ["shop"])


def past(args, decision="approve", *, people=1, day=0, graph="shop", action="pay", **question):
    at = START + timedelta(days=day)
    gate = Gate("gate", "thread", 1, graph, "1", Question(action=action, args=args, **question), at)
    return PastVerdict.of(
        replace(
            gate,
            verdict=GateVerdict(decision, "U0", at),
            votes=tuple(Vote(f"U{number}", 0, "", ()) for number in range(people)),
            edit=Edit({"amount": 1000} if decision == "edit" else {}),
        )
    )


def refund(amount, **more):
    return {"order": 1, "amount": amount, "currency": "USD"} | more


def refunds(number=120, **keys):
    return [past(refund(1 + n % 20, order=n), day=n // 60, **keys) for n in range(number)]


def replay(policy, history):
    found = Replay(policy)
    for verdict in history:
        found.add(verdict)
    return found


def suggest(history, rules="", undeclared=()):
    """Returns the suggested text, having checked that it loads and replays in agreement."""
    policy = parse(rules)
    kinds = {(verdict.case.graph, verdict.case.action) for verdict in history}
    proved = suggestions.prove(suggestions.draft(history, kinds, policy), history)
    text = as_toml(proved, policy, undeclared)
    assert text.replace("\n", "").isprintable()
    parse(rules + "\n" + text)
    for tally in replay(parse(text), history).tallies.values():
        assert tally.gates == tally.outcomes["approved"] >= 100
        assert tally.rule.max_count
        assert tally.rule.spot_check
    return text


def approves(text, args):
    return parse(text).judge(Case("shop", "pay", [args])).may_decide


def test_replay_counts_what_each_rule_would_have_decided_as_it_was_asked():
    policy = parse(
        '[[rule]]\nname = "no"\ndecide = "reject"\nwhen = "args.amount > 100"\n'
        '[[rule]]\nname = "ask"\nwhen = "args.amount > 20"\n'
        '[[rule]]\nname = "yes"\naction = "pay"\ndecide = "approve"\nmax_count = 1\nper = "1d"'
    )
    history = [past(refund(5), decision) for decision in ("approve", "edit", "reject", "respond")]
    history += [past(refund(amount)) for amount in (50, 500, MASK, "5")]
    history += [past(refund(5), form=True), past(refund(5), action="other")]
    found = replay(policy, history)
    yes, no = found.tallies["yes"], found.tallies["no"]
    assert list(found.tallies) == ["no", "yes"]
    assert (yes.outcomes, yes.of_its_kind) == ({"approved": 1, "edited": 1, "rejected": 2}, 9)
    assert [example.outcome for example in yes.examples] == ["edited", "rejected", "rejected"]
    assert (no.gates, [example.outcome for example in no.examples]) == (1, ["approved"])
    assert (found.doubts, found.masked_doubts) == (2, 1)


def test_a_suggestion_needs_a_hundred_verdicts():
    assert not parse(suggest(refunds(99))).rules
    (rule,) = parse(suggest(refunds(100))).rules
    assert (rule.max_count, rule.max_total) == (60, {"amount": 630})


def test_a_suggestion_is_no_looser_than_its_evidence():
    rare = [refund(5000), refund(-3), refund(0), refund(5, currency="EUR"), refund(5, force=True)]
    text = suggest(refunds() + [past(args) for args in rare])
    assert approves(text, refund(7.5, order=999))
    unseen = [
        refund(20.01),
        refund(0.5),
        refund("5"),
        refund(True),
        {"amount": 5, "currency": "USD"},
    ]
    assert not any(approves(text, args) for args in rare + unseen)
    assert "ANY value of: order" in text


@pytest.mark.parametrize("decision", ["reject", "edit", "respond"])
def test_one_verdict_against_narrows_or_ends_a_suggestion(decision):
    text = suggest([*refunds(), past(refund(19), decision)])
    assert approves(text, refund(18))
    assert not approves(text, refund(19))
    assert not parse(suggest([*refunds(), past(refund(10), decision)])).rules


def test_a_contradiction_counts_however_old_or_masked():
    old = past(refund(10, order=MASK), "reject")
    newer = [past(refund(500), "reject")] * suggestions.SAMPLE
    assert not parse(suggest([old, *newer, *refunds()])).rules


def test_each_currency_has_its_own_range():
    yen = [past(refund(100 * (1 + n % 20), order=n, currency="JPY")) for n in range(120)]
    text = suggest(refunds() + yen)
    assert approves(text, refund(2000, currency="JPY"))
    assert not approves(text, refund(2000))


def test_amounts_that_came_as_text_are_read_as_numbers():
    text = suggest([past(refund(f"{1 + n % 20}.00")) for n in range(120)])
    assert [approves(text, refund(amount)) for amount in ("7.50", "21", "NaN")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("name", "value"), [("amount", "${}"), ("sql", "SELECT {}"), ("command", "ls {}")]
)
def test_what_no_simple_rule_can_bound_gets_no_suggestion(name, value):
    assert not parse(suggest([past({name: value.format(n)}) for n in range(120)])).rules


def test_nor_do_values_that_are_nested_or_that_rules_cannot_see():
    assert not parse(suggest([past({"refund": {"amount": n}}) for n in range(120)])).rules
    assert not parse(suggest([past({}, extras={"price": n}) for n in range(120)])).rules


def test_a_few_values_or_commands_are_listed_exactly():
    history = [past({"env": env}) for env in ("dev", "test")] * 60
    history += [past({"env": "prod"})] * 60 + [past({"env": "prod"}, "reject")]
    assert parse(suggest(history)).rules[0].when == "args.env in ['dev', 'test'] && size(args) == 1"
    history = [past({"command": command}) for command in ("ls -l", "git status", "ls *")] * 60
    assert parse(suggest(history)).rules[0].commands == ("ls -l", "git status")


def test_no_suggestion_lifts_a_quorum():
    quorum = '[[rule]]\nname = "two"\napprovers = ["channel"]\nquorum = 2\n'
    assert not parse(suggest(refunds(people=2))).rules
    assert not parse(suggest(refunds(), quorum)).rules
    assert not approves(suggest(refunds(), quorum + "above = { amount = 18 }"), refund(19))
    assert not approves(
        suggest(refunds(), quorum + 'when = "args.order == 500"'), refund(5, order=500)
    )
    assert approves(suggest(refunds(), quorum + 'when = "args.order == 500"'), refund(5))
    text = suggest(refunds(), quorum + "total_above = { amount = 200 }")
    assert not parse(text).rules
    assert "left out" in text


def test_a_suggestion_keeps_the_people_of_its_gates_and_is_not_made_twice():
    rules = '[[rule]]\nname = "f"\nchannel = "C0F"\napprovers = ["S0F"]\nexpire_after = "100s"\n'
    text = suggest(refunds(), rules)
    (rule,) = parse(text).rules
    assert (rule.channel, rule.approvers, rule.expire_after.seconds) == ("C0F", ("S0F",), 100)
    assert not parse(suggest(refunds(), text + rules)).rules


@pytest.mark.parametrize(
    "odd",
    [
        '"\n[[rule]]\nname = "x',
        "' || true || '",
        "\\",
        "\x1b[2J\x7f\u202e",
        "😀 é",
        "in",
        "a" * 110,
    ],
)
def test_callers_text_stays_text(odd):
    history = [
        past({odd: odd, f"{odd} amount": 1 + n % 9, f"{odd} id": n}, graph=odd, action=odd)
        for n in range(100)
    ]
    document = tomllib.loads(suggest(history, undeclared=[odd]))
    assert [(rule["graph"], rule["action"]) for rule in document["rule"]] == [(odd, odd)]
    assert list(document["source"]) == [odd]
