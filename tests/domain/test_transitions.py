"""No sequence of clicks, edits and deadlines reaches a yes without the people it needs."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.domain.gate import Gate, Origin
from sayso.domain.question import DECISIONS, Question
from sayso.domain.rules import Audience, Policy, Rule
from sayso.domain.totals import Totals
from sayso.domain.transitions import (
    Circumstances,
    Click,
    Membership,
    Refused,
    catch_up,
    decide,
    route,
)

START = datetime(2026, 1, 1, tzinfo=UTC)
TIMES = {"escalate_after": "10h", "escalate_to": ["UE"], "expire_after": "20h"}
POLICY = Policy(
    Rule(name="", channel="C1", approvers=["UA", "UB"]),
    (
        Rule(name="huge", above={"n": 1000}, channel="C3", approvers=["UB", "UC", "UD"], quorum=3),
        Rule(
            name="large", above={"n": 200}, channel="C2", approvers=["UB", "UC"], quorum=2, **TIMES
        ),
    ),
)
AUDIENCES = [Audience(name, late) for name in ("", "large", "huge") for late in (False, True)]

people = st.sampled_from(["UA", "UB", "UC", "UD", "UE"])
amounts = st.sampled_from([150, 200, 450, "450.00", 5000, "1,200"])
decisions = st.sampled_from(["approve"] * 8 + ["edit"] * 3 + ["reject", "respond"])
steps = st.tuples(people, decisions, amounts, st.sampled_from([0, 0, 0, 1]), st.integers(0, 4))


def at(now=START, policy=POLICY, gates=()):
    return Circumstances(policy, Totals(lambda: gates), now)


def required(amount, hours):
    """The rules above, said again without the code under test: who, how many, and until when."""
    if amount in (150, 200):
        return {"UA", "UB"}, 1, None
    if amount in (450, "450.00"):
        return {"UB", "UC"} | ({"UE"} if hours >= 10 else set()), 2, 20
    return {"UB", "UC", "UD"}, 3, None


def play(amount, requester, script):
    question = Question("Pay?", action="pay", args={"n": amount}, decisions=list(DECISIONS))
    gate = route(Gate("g", "t", 1, "graph", "i", question, START, Origin(requester)), at())
    hours, consents = 0, set()
    for user, decision, typed, behind, wait in script:
        hours += wait
        now = START + timedelta(hours=hours)
        gate, _ = catch_up(gate, at(now))
        before = gate
        args = {"n": typed} if decision == "edit" else None
        click = Click(user, decision, gate.edit.revision - behind, "note", args)
        among = {each for each in AUDIENCES if user in POLICY.approvers(each)}
        try:
            gate = decide(gate, click, Membership(among), at(now))
        except Refused:
            continue
        assert before.pending
        allowed, _, deadline = required(before.args["n"], hours)
        assert user in allowed or (user, decision) == (requester, "reject")
        assert deadline is None or hours < deadline
        if gate.args != before.args:
            consents = set()
        allowed, quorum, _ = required(gate.args["n"], hours)
        if decision in ("approve", "edit") and not behind and user in allowed - {requester}:
            consents.add(user)
        if gate.status == "approved":
            assert len(consents) >= quorum
            assert set(gate.approvers) == consents
        assert gate.status != "responded" or quorum == 1
    return gate


@settings(max_examples=600)
@given(amounts, st.none() | people, st.lists(steps, min_size=4, max_size=14))
def test_a_yes_has_the_required_people_behind_its_final_arguments(amount, requester, script):
    gate = play(amount, requester, script)
    if not gate.pending:
        assert bool(gate.verdict_for_agent(gate.args)) == (gate.status == "approved")


def test_the_strictest_rule_can_be_met():
    script = [("UB", "edit", 5000, 0, 0), ("UC", "approve", 0, 0, 0), ("UD", "approve", 0, 0, 0)]
    assert play(150, "UA", script).approvers == ["UB", "UC", "UD"]


def test_silence_never_approves_and_without_an_expiry_waits_for_ever():
    years_later = START + timedelta(days=9999)
    assert catch_up(play(450, None, []), at(years_later))[0].status == "expired"
    assert catch_up(play(150, None, []), at(years_later))[0].status == "pending"


def test_an_edit_cannot_approve_under_a_rule_whose_deadline_has_passed():
    brief = POLICY.rules[1].model_copy(update={"quorum": 1})
    policy = Policy(POLICY.default, (brief,))
    gate = route(play(150, None, []), at(policy=policy))
    click = Click("UB", "edit", args={"n": 450})
    for hours, status in [(19, "approved"), (20, "expired")]:
        now = START + timedelta(hours=hours)
        after = decide(gate, click, Membership(set(AUDIENCES)), at(now, policy))
        assert catch_up(after, at(now, policy))[0].status == status


def test_a_renamed_rule_keeps_its_approvals_and_its_escalation_unless_its_people_change():
    gate = play(450, None, [("UB", "approve", 0, 0, 11)])
    for changes, kept in [({}, (["UB"], True)), ({"approvers": ("UC", "UD")}, ([], False))]:
        renamed = POLICY.rules[1].model_dump() | {"name": "big"} | changes
        after = route(gate, at(policy=Policy(POLICY.default, (Rule(**renamed),))))
        assert (after.rule, after.approvers, after.routing.escalated) == ("big", *kept)


def test_a_deadline_that_has_passed_stands_although_the_total_has_fallen():
    keys = {"channel": "C2", "approvers": ["UC"], "expire_after": "1h"}
    policy = Policy(POLICY.default, (Rule(name="total", total_above={"n": 200}, **keys),))
    other = replace(play(150, None, []), id="other")
    gate = route(play(150, None, []), at(START, policy, [other]))
    for minutes, expected in [(59, ("pending", "")), (60, ("expired", "total"))]:
        after, _ = catch_up(gate, at(START + timedelta(minutes=minutes), policy))
        assert (after.status, after.rule) == expected


def test_a_total_counts_what_is_approved_or_pending_and_no_negative_value():
    total = Rule(name="total", total_above={"n": 200}, channel="C2", approvers=["UC"])

    def rule_with(*others):
        of_run = [
            replace(play(n, None, []), id=f"{i}", status=s) for i, (n, s) in enumerate(others)
        ]
        return route(play(90, None, []), at(START, Policy(POLICY.default, (total,)), of_run)).rule

    assert rule_with((90, "approved"), (90, "rejected"), (20, "pending")) == ""
    assert rule_with((90, "approved"), (90, "pending"), (-500, "approved")) == "total"
    assert rule_with(("1,0", "approved")) == "total"


def test_a_gate_whose_total_rose_while_a_reminder_was_due_takes_only_its_new_rules_steps():
    small = Rule(name="small", channel="C1", approvers=["UA"], remind_after="10m")
    now = START + timedelta(minutes=11)
    for expire_after, expected in [("5m", ("expired", "expired")), ("1h", ("pending", None))]:
        keys = {"channel": "C2", "approvers": ["UC"], "expire_after": expire_after}
        policy = Policy(POLICY.default, (Rule(name="total", total_above={"n": 200}, **keys), small))
        gate = route(play(150, None, []), at(policy=policy))
        other = replace(gate, id="other")
        after, step = catch_up(gate, at(now, policy, [gate, other]))
        assert (gate.rule, after.rule) == ("small", "total")
        assert (after.status, step) == expected
