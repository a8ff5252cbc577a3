"""Each rule passes an honest history, and fires when that history is doctored."""

from dataclasses import replace
from decimal import Decimal

import pytest

from tests.chaos import checks, script
from tests.chaos.evidence import Click, Entry, Evidence, Notice, Post, Submission

PAY = {"action": "pay", "args": {"item": "a", "amount": 1000}}
REFUND = {"action": "issue_refund", "args": {"payment": "sample_5000", "amount": "120.00"}}
BY_ANN = {"approvers": ["ann"]}


def noted(event, at, **facts):
    return {"event": event, "at": at, "thread": "one", "worker": "w1"} | facts


def honest():
    """Ann approves a payment and a refund. Bob's rejection of the payment comes too late."""
    return Evidence(
        script.Load("postgres", servers=3, runs=2, at_once=2),
        [
            script.Case("one", "linear", {"a": 1000}, 5000, 0),
            script.Case("two", "triage", {"refund": 120}, 5000, 0),
        ],
        guests={"grace"},
        submissions=[Submission("one", 202), Submission("one", 200), Submission("two", 202)],
        clicks=[
            Click("one", "a", "g1", "ann", "approve", Decimal(1000), "ack", 3, 5),
            Click("two", "refund", "g2", "ann", "approve", Decimal(120), "ack", 3, 5),
            Click("one", "a", "g1", "bob", "reject", None, "turned_down", 3, 5),
        ],
        audit=[
            Entry("submitted", "one", None, None, 1, {}),
            Entry("asked", "one", "g1", None, 2, PAY),
            Entry("approved", "one", "g1", "ann", 4, PAY | BY_ANN),
            Entry("done", "one", None, None, 10, {}),
            Entry("submitted", "two", None, None, 1, {}),
            Entry("asked", "two", "g2", None, 2, REFUND),
            Entry("approved", "two", "g2", "ann", 4, REFUND | BY_ANN),
            Entry("done", "two", None, None, 10, {}),
        ],
        journal=[
            noted("enter", 6, node="pay", visit="v1"),
            noted("heard", 7, item="a", approved=True, gate="g1"),
            noted("paid", 8, item="a", amount=1000, gate="g1"),
            noted("leave", 9, visit="v1"),
        ],
        posts=[
            Post("one", "card", "a", (), "approved", True),
            Post("one", "outcome"),
            Post("two", "card", "refund", (), "approved", True),
            Post("two", "outcome"),
        ],
        refunds=[("sample_5000", Decimal(120))],
        deaths={"w1": 20, "w2": 20},
    )


def add(name, row):
    return lambda evidence: getattr(evidence, name).append(row)


def drop(name, place):
    return lambda evidence: getattr(evidence, name).pop(place)


def change(name, place, **values):
    def doctor(evidence):
        rows = getattr(evidence, name)
        row = rows[place]
        rows[place] = row | values if isinstance(row, dict) else row._replace(**values)

    return doctor


def violated(*doctors):
    evidence = honest()
    for doctor in doctors:
        doctor(evidence)
    return set(checks.violations(evidence))


def needing_two(evidence):
    evidence.cases[0] = replace(evidence.cases[0], shape="quorum")


def alone(evidence):
    evidence.load = replace(evidence.load, servers=1)


def by_rule(*amounts, thread="routine-1", seconds_apart=0):
    def doctor(evidence):
        for number, amount in enumerate(amounts):
            detail = {"action": "tip", "args": {"amount": amount}, "by_rule": True}
            at = number * seconds_apart
            evidence.audit.append(Entry("asked", thread, f"r{number}", None, at, detail))
            evidence.audit.append(Entry("approved", thread, f"r{number}", None, at, detail))

    return doctor


UNTRACED = add("clicks", Click("one", "a", "g1", "bob", "approve", Decimal(1000), "ack", 3, 5))
INTRUDER = add("journal", noted("enter", 8, worker="w2", node="other", visit="v2"))
RETRACTED = add("posts", Post(None, "retracted"))
BREACHES = [
    ("ticket_lost", add("submissions", Submission("three", 202))),
    ("ticket_lost", add("audit", Entry("submitted", "one", None, None, 1, {}))),
    ("click_lost", UNTRACED),
    ("click_lost", add("clicks", honest().clicks[0])),
    ("click_lost", change("clicks", 0, answered=3.5)),
    ("click_lost", change("clicks", 2, answer="ack")),
    ("verdict_lost", drop("journal", 2)),
    ("verdict_lost", add("audit", Entry("withdrawn", "one", "g1", None, 5, {}))),
    ("one_verdict", add("audit", Entry("rejected", "one", "g1", "bob", 4, PAY))),
    ("verdict_without_click", drop("clicks", 0)),
    ("verdict_without_click", change("clicks", 0, amount=Decimal(10))),
    ("verdict_without_click", change("clicks", 0, item="b")),
    ("verdict_without_click", lambda evidence: evidence.guests.add("ann")),
    ("verdict_without_click", needing_two),
    ("rule_went_too_far", by_rule(21)),
    ("rule_went_too_far", by_rule(1, thread="one")),
    ("rule_went_too_far", by_rule(20, 20, 20, 11, seconds_apart=2.9)),
    ("rule_went_too_far", by_rule(*[1] * 8)),
    ("action_without_yes", change("audit", 2, event="rejected")),
    ("action_without_yes", change("journal", 2, amount=999)),
    ("action_without_yes", change("journal", 2, at=3)),
    (
        "repeated_past_the_bound",
        lambda evidence: evidence.journal.extend([evidence.journal[2]] * 3),
    ),
    ("wrong_question", change("journal", 1, item="b")),
    ("wrong_question", change("journal", 1, approved=False)),
    ("one_refund", drop("refunds", 0)),
    ("one_refund", add("refunds", ("sample_5000", Decimal(120)))),
    ("stale_card", change("posts", 0, buttons=("approve",))),
    ("stale_card", change("posts", 0, shows="rejected")),
    ("stale_card", change("posts", 0, says_done=False)),
    ("stale_card", add("posts", Post("one", "failure", buttons=("retry",)))),
    ("run_stuck", drop("audit", 3)),
    ("run_stuck", drop("posts", 1)),
    ("run_stuck", lambda evidence: evidence.cases[0].amounts.update(b=1001)),
    ("run_stuck", add("unfinished_jobs", "ERROR")),
    ("posted_twice", add("posts", honest().posts[0])),
    ("posted_twice", add("posts", Post("one", "outcome"))),
    ("posted_twice", add("posts", Post("one", "failure"))),
    ("posted_twice", lambda evidence: (RETRACTED(evidence), alone(evidence))),
    ("two_workers", INTRUDER),
    ("two_workers", add("journal", noted("enter", 8, node="pay", visit="v2"))),
    ("two_workers", lambda evidence: (INTRUDER(evidence), evidence.database_down.append((1, 2)))),
]


@pytest.mark.parametrize(("rule", "doctor"), BREACHES, ids=[rule for rule, _ in BREACHES])
def test_a_breach_is_caught(rule, doctor):
    assert rule in violated(doctor)


def test_every_rule_has_a_breach_here():
    assert {rule for rule, _ in BREACHES} == {rule.__name__ for rule in checks.RULES}


LAWFUL = {
    "as it is": [],
    "an action repeated": [add("journal", honest().journal[2])],
    "a click said to be unrecorded": [UNTRACED, add("notices", Notice("bob", 6))],
    "a click never acknowledged": [UNTRACED, change("clicks", -1, answer="none")],
    "a post retracted by a replica": [RETRACTED],
    "a rule up to its limit": [by_rule(20, 20, 20, 10)],
    "a rule whose period has moved on": [by_rule(20, 20, 20, 20, seconds_apart=3)],
    "a fan-out": [add("journal", noted("enter", 8, node="other", visit="v2"))],
    "a worker cut off from its database": [INTRUDER, add("database_down", (6.5, 7.5))],
    "a worker killed in its node": [drop("journal", 3), INTRUDER, lambda e: e.deaths.update(w1=7)],
}


@pytest.mark.parametrize("history", LAWFUL)
def test_what_is_lawful_passes(history):
    assert violated(*LAWFUL[history]) == set()


def test_a_seed_fixes_the_script():
    load = script.FULL[0]
    assert script.write(load, 1) == script.write(load, 1) != script.write(load, 2)
