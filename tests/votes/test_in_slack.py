"""Which votes still count, seen through a real server and the sandbox."""

import shutil
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.chaos.records import unfinished_jobs
from tests.stored import record
from tests.stored.test_stored import restore
from tests.support.bot import (
    ALICE,
    BOB,
    CAROL,
    DAVE,
    FINANCE,
    Bot,
    Run,
    graphs_in,
    shows,
)
from tests.support.polling import poll
from tests.support.slack import Slack, eventually

GRAPHS = graphs_in("voting.py", "batches")
RULES = f"""
[[rule]]
name = "large total"
action = "refund"
total_above = {{ amount = 200 }}
channel = "{FINANCE}"
approvers = ["{ALICE}", "{CAROL}"]
quorum = 2

[[rule]]
name = "small total"
action = "refund"
approvers = ["{ALICE}", "{BOB}"]
allow_for_run = true

[[rule]]
name = "two people"
action = "deploy"
approvers = ["{ALICE}", "{BOB}", "{DAVE}"]
quorum = 2
allow_for_run = true

[[rule]]
name = "group"
action = "grant"
approvers = ["S0FINANCE", "{DAVE}"]
quorum = 2

[[rule]]
name = "edits"
action = "edit"
allow_for_run = true
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(GRAPHS, rules=RULES)


def start(bot, *batches):
    return bot.start("batches", {"batches": batches})


def ask(bot, group, amount):
    action = {"name": "refund", "args": {"amount": amount}}
    response = bot.http.post("/v1/approvals", json={"action": action, "run": group})
    return Run(bot, response.raise_for_status().json()["id"])


def press(run, user, label, card):
    assert run.slack.click(user, card, label).ok


def statuses(run):
    return [gate["status"] for gate in run.gates]


@pytest.mark.one_database
def test_a_revoked_allowance_no_longer_counts_towards_a_quorum(bot):
    run = start(bot, [["deploy", 1]], [["deploy", 2]])
    press(run, ALICE, "Allow for this run", run.card())
    second = run.approve(BOB).card("amount: 2")
    shows(second, "1 of 2 approvals")
    assert "Not asked" not in second.words
    press(run, BOB, "Revoke", second)
    shows(second, "0 of 2 approvals")
    run.approve(BOB, second)
    assert (statuses(run), run.effects) == (["approved", "pending"], [1])
    run.approve(DAVE, second).until("done")
    assert run.gates[1]["approvers"] == [BOB, DAVE]


def covered_call_beside_another(bot):
    run = start(bot, [["edit", 1]], [["edit", 2], ["other", 3]])
    press(run, ALICE, "Allow for this run", run.card())
    return run, run.card("Not asked"), run.card("amount: 3")


@pytest.mark.one_database
def test_revoke_asks_again_about_a_covered_call_that_has_not_run(bot):
    run, covered, other = covered_call_beside_another(bot)
    press(run, BOB, "Revoke", covered)
    run.approve(BOB, other)
    assert statuses(run) == ["approved", "pending", "approved"]
    run.answer("Reject", card=shows(covered, "Who can decide")).until("done")
    assert run.effects == [1, 3]


def test_revoke_stops_a_covered_call_while_its_run_is_being_resumed(bot):
    run, covered, other = covered_call_beside_another(bot)
    hold = bot.folder / f"hold-{run.id}"
    hold.write_text("yes")
    run.approve(BOB, other)
    eventually((bot.folder / f"held-{run.id}").exists)
    press(run, BOB, "Revoke", covered)
    hold.unlink()
    run.until("waiting")
    assert run.effects == [1]
    run.approve(DAVE, shows(covered, "Who can decide")).until("done")
    assert (run.effects, run.gates[1]["approvers"]) == ([1, 2, 3], [DAVE])


def test_an_approver_who_is_removed_or_leaves_their_group_no_longer_counts(launch_once):
    bot = launch_once(GRAPHS, rules=RULES)
    named, grouped = start(bot, [["deploy", 1]]), start(bot, [["grant", 2]])
    for run in (named, grouped):
        shows(run.approve(ALICE).card(), "1 of 2 approvals")
    bot.slack.workspace.groups["S0FINANCE"].members.remove(ALICE)
    without_alice = RULES.replace(f'"{ALICE}", "{BOB}", "{DAVE}"', f'"{BOB}", "{DAVE}"')
    (bot.folder / "sayso.toml").write_text(without_alice)
    bot.restart()
    shows(named.card(), "0 of 2 approvals")
    for run, last in [(named, BOB), (grouped, CAROL)]:
        shows(run.approve(DAVE).card(), f"1 of 2 approvals so far, from <@{DAVE}>")
        assert statuses(run) == ["pending"]
        run.approve(last).until("done")
        assert run.gates[0]["approvers"] == [DAVE, last]


def three_refunds(bot, way_in):
    """Returns the runs of three refunds of 90, which together pass the limit."""
    if way_in == "hosted":
        return [start(bot, [["refund", 90]] * 3)]
    group = uuid.uuid4().hex
    return [ask(bot, group, 90) for _ in range(3)]


@pytest.mark.one_database
@pytest.mark.parametrize("way_in", ["hosted", "http"])
@pytest.mark.parametrize(
    ("user", "words", "status"),
    [(ALICE, "Approved by", "approved"), (CAROL, "another rule", "pending")],
)
def test_review_all_says_what_happened_when_its_no_lowers_the_total(
    bot, way_in, user, words, status
):
    runs = three_refunds(bot, way_in)
    form = runs[-1].form("Review all", user, runs[-1].card("rule: large total"))
    assert bot.slack.submit(user, {"Verdict 2": "Reject"}, form).ok
    assert shows(form, "Rejected by").words.count(words) == 2
    assert "waiting for others" not in form.words
    gates = [gate for run in runs for gate in run.gates]
    assert [gate["status"] for gate in gates] == [status, "rejected", status]
    assert gates[0]["approvers"] == ([user] if status == "approved" else [])


@pytest.mark.storm
@pytest.mark.timed
@pytest.mark.timeout(400)  # asking 600 times, one request after another, takes over a minute
@pytest.mark.parametrize("way_in", ["hosted", "http"])
def test_review_all_over_300_gates_is_acknowledged_in_time(launch, way_in):
    bot = launch(GRAPHS, rules=RULES)
    for amounts, choices in [([0] * 300, {}), ([201] + [0] * 299, {"Verdict 1": "Reject"})]:
        if way_in == "hosted":
            run = start(bot, [["refund", amount] for amount in amounts])
        else:
            group = uuid.uuid4().hex
            run, *_ = [ask(bot, group, amount) for amount in amounts]
        run.card()
        poll(lambda: not unfinished_jobs(bot.env["SAYSO_DATABASE_URL"]), 90)
        form = run.form("Review all", ALICE, run.card())
        decided = len(form.inputs) - 1
        began = time.monotonic()
        assert bot.slack.submit(ALICE, choices, form).ok
        seconds = time.monotonic() - began
        print(f"{way_in}: {decided} of 300 decided in {seconds:.2f} s, with {choices}")
        assert form.words.count("Approved by") == decided - len(choices)
        assert seconds < 1.5


def test_an_earlier_requester_cannot_approve_a_gate_from_format_0002(database_url, tmp_path):
    stored, kind = record.HERE / "0002", database_url.partition(":")[0]
    second_turn = f"""
        INSERT INTO sayso_audit (at, event, thread_id, actor, detail)
        SELECT at, event, thread_id, '{ALICE}', detail FROM sayso_audit
        WHERE thread_id = 'waiting' AND event = 'submitted';
        UPDATE sayso_runs SET turn = 2, requested_by = '{BOB}' WHERE thread_id = 'waiting';
        UPDATE sayso_gates SET turn = 2, requested_by = '{BOB}' WHERE thread_id = 'waiting';
    """
    restore(database_url, (stored / f"{kind}.sql").read_text())
    restore(database_url, second_turn)
    shutil.copy(stored / f"{kind}-slack.jsonl", tmp_path / "slack.jsonl")
    (tmp_path / "sayso.toml").write_text(record.RULES)
    with (
        Slack(state_file=tmp_path / "slack.jsonl") as slack,
        closing(Bot(slack, tmp_path, database_url, record.GRAPHS).spawn()) as bot,
    ):
        run = Run(bot.ready(), "waiting").approve(ALICE)
        bot.told(ALICE, "someone else must approve")
        assert run.approve(CAROL).gates[0]["approvers"] == [CAROL]


@pytest.mark.storm
def test_a_groups_total_holds_while_two_replicas_take_approvals_clicks_and_revokes(launch_replica):
    first = launch_replica(GRAPHS, rules=RULES)
    replicas = [first, launch_replica(GRAPHS, beside=first)]

    def ask_and_approve(group, number):
        run = ask(replicas[number % 2], group, 30)
        if "Approve" in (card := run.card().snapshot()).buttons:
            run.approve(BOB, card)
        return run

    def revoke_after(seconds, run, card):
        time.sleep(seconds)
        press(run, BOB, "Revoke", card)

    for round_number in range(10):
        group = uuid.uuid4().hex
        allowed = ask(first, group, 30)
        press(allowed, ALICE, "Allow for this run", allowed.card())
        card = shows(allowed.card(), "allowed this action").snapshot()
        with ThreadPoolExecutor(13) as pool:
            asking = [pool.submit(ask_and_approve, group, number) for number in range(12)]
            pool.submit(revoke_after, round_number * 0.02, allowed, card).result()
        gates = [run.gates[0] for run in (allowed, *(future.result() for future in asking))]
        approved = [gate for gate in gates if gate["status"] == "approved"]
        assert 30 * len(approved) <= 200
        assert {gate["rule"] for gate in gates if gate not in approved} == {"large total"}

    covered_after_revoke = """
        SELECT 1 FROM sayso_audit revoked
        JOIN sayso_gates origin ON origin.id = revoked.gate_id AND revoked.event = 'revoked'
        JOIN sayso_gates later ON later.run_group = origin.run_group AND later.by_allowance
        JOIN sayso_audit yes ON yes.gate_id = later.id AND yes.event = 'approved'
        WHERE yes.number > revoked.number"""
    assert first.sql(covered_after_revoke) == []
    deadlocks = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"
    assert first.sql(deadlocks) == [(0,)]
    assert not [told for told in first.slack.private(BOB) if "database" in told.words]
