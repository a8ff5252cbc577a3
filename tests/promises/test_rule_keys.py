"""Each key of a rule, stated once and tested on every way in."""

import pytest

from sayso.domain.rules import Rule
from tests.support.bot import ALICE, APPROVALS, BOB, CAROL, DAVE, FINANCE, shows
from tests.support.slack import eventually

rule = pytest.mark.rule
storm = pytest.mark.storm


def test_every_key_has_a_test():
    tests = [test for name, test in globals().items() if name.startswith("test_")]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", [])]
    assert {key for mark in marks for key in mark.kwargs} | {"action"} == set(Rule.model_fields)


@rule(name="payments of $way")
def test_name(way, start):
    assert f"payments of {way.way}" in start(10).card().words


@rule(graph="$way", channel=FINANCE)
def test_graph(start):
    named, other = start(10), start(10, careless=True)
    assert [named.card().channel, other.card().channel] == [FINANCE, APPROVALS]


@rule(channel=FINANCE)
def test_action_and_channel(start):
    named, other = start(10), start(10, action="another")
    assert [named.card().channel, other.card().channel] == [FINANCE, APPROVALS]


@rule(above={"amount": 200}, channel=FINANCE)
def test_above(start):
    over, at_limit = start(201), start(200)
    assert [over.card().channel, at_limit.card().channel] == [FINANCE, APPROVALS]


@rule(total_above={"amount": 200}, channel=FINANCE)
def test_total_above(start):
    job = start(150, 90).click("Approve")
    assert [job.card(1).channel, job.card(2).channel] == [APPROVALS, FINANCE]
    assert start(90).card().channel == APPROVALS


@storm
@rule(approvers=["S0FINANCE"])
def test_approvers(start):
    job = start(10, requested_by=ALICE)
    for user in (BOB, ALICE):  # he is not in the group, and she has asked for it
        with job.refused(user):
            job.click("Approve", user)
    assert f"by <@{CAROL}>" in shows(job.click("Approve", CAROL).card(), "Approved").words


@rule(quorum=2)
def test_quorum(start):
    job = start(10).click("Approve")
    shows(job.card(), "1 of 2 approvals")
    with job.refused(ALICE):
        job.click("Approve", ALICE)
    assert job.begun == []
    assert job.click("Approve", BOB).ended().paid == [10]


@storm
@rule(approvers=[ALICE], remind_after="1s")
def test_remind_after(start):
    assert start(10).reply("Reminder").pings == [ALICE]


@storm
@rule(approvers=[ALICE], escalate_after="3s", escalate_to=[DAVE])
def test_escalate_after_and_escalate_to(start):
    job = start(10)
    with job.refused(DAVE):
        job.click("Approve", DAVE)
    assert job.reply("Escalated").pings == [DAVE]
    assert job.click("Approve", DAVE).ended().paid == [10]


@storm
@rule(expire_after="1s")
def test_expire_after(start):
    job = start(10)
    assert shows(job.card(), "Expired").buttons == []
    assert job.ended().begun == []


@rule(allow_for_run=True)
def test_allow_for_run(start):
    job = start(10, 20).click("Allow for this run")
    assert job.ended().paid == [10, 20]
    another = start(30)
    assert "Approve" in another.card().buttons
    assert (len(another.gates), another.begun) == (1, [])


@storm
@rule(at_most_once=True)
def test_at_most_once(start):
    job = start(10, world=["slow"]).click("Approve")
    eventually(lambda: job.begun)
    job.crash_and_recover()
    job.undo("slow")
    assert job.ended().begun == [10]


@rule(at_most_once=True, total_above={"amount": 1}, allow_for_run=True, graph="$way")
def test_a_key_that_a_way_cannot_honour_is_warned_of(bot, way, action, doctor):
    expected = [f"{key}: {caveat}" for key, caveat in way.kind.caveats.items()]
    for printed in (bot.process.err, doctor):
        lines = printed.replace('\\"', '"').splitlines()  # the log is JSON
        warnings = [line for line in lines if f'rule "{action}": ' in line]
        assert len(warnings) == len(expected)
        assert all(caveat in "\n".join(warnings) for caveat in expected)


@rule(when="args.amount > 200", channel=FINANCE)
def test_when(start):
    over, at_limit = start(201), start(200)
    assert [over.card().channel, at_limit.card().channel] == [FINANCE, APPROVALS]


@rule(when="args.amount <= 20", decide="approve")
def test_decide(start):
    job = start(10, 21)
    assert "payment 2" in job.card().words
    assert job.paid == [10]
    assert job.click("Approve").ended().paid == [10, 21]
    assert len(job.cards) == 1


@rule(decide="reject", note="Not today.")
def test_note(bot, start, action):
    careful, careless = start(10).ended(), start(10, careless=True).ended()
    assert (careful.begun, careless.begun, careful.cards, careless.cards) == ([], [], [], [])
    rejected = bot.http.get("/v1/gates?status=rejected&limit=500").json()["gates"]
    assert [gate["note"] for gate in rejected if gate["rule"] == action] == ["Not today."] * 2


@rule(commands=["pay *"], decide="approve")
def test_commands(start):
    assert start(10, command="pay now").ended().paid == [10]
    assert start(10, command="pay now; rm x").card().buttons


@rule(decide="approve", max_total={"amount": 30}, per="1h")
def test_max_total_and_per(start):
    assert start(10, 20).ended().paid == [10, 20]
    assert "total amount of only 30 in 1 hour" in start(1).card().words


@storm
@rule(decide="approve", max_count=2, per="1h")
def test_max_count(start):
    job = start(1, 2, 3)
    assert "only 2 in 1 hour" in job.card().words
    assert job.paid == [1, 2]


@storm
@rule(decide="approve", spot_check=1.0)
def test_spot_check(start):
    job = start(10)
    assert "Spot check" in job.card().words
    assert job.answer("Reject").ended().begun == []
    assert "is paused" in start(10).card().words
