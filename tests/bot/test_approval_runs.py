"""Runs, ids, claims, timeouts and endings of approvals, over HTTP."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.service.chat import MESSAGES_A_MINUTE
from tests.support.bot import APPROVALS, BOB, DAVE, FINANCE, Run, graphs_in, shows
from tests.support.slack import eventually

RULES = f"""
[[rule]]
name = "large totals"
action = "refund"
total_above = {{ amount = 200 }}
channel = "{FINANCE}"

[source.ci]
token_env = "CI_TOKEN"
[source.cron]
token_env = "CRON_TOKEN"
"""
CI = {"Authorization": "Bearer ci-token"}
CRON = {"Authorization": "Bearer cron-token"}
BATCH = {
    "action_requests": [{"name": "pay", "args": {"n": n}} for n in (1, 2)],
    "review_configs": [{"action_name": "pay", "allowed_decisions": ["approve", "reject"]}],
}


@pytest.fixture(scope="module")
def bot(launch_shared):
    tokens = {"CI_TOKEN": "ci-token", "CRON_TOKEN": "cron-token"}
    return launch_shared(
        graphs_in("agents.py", "batched"), rules=RULES, SAYSO_CHAT_GRAPH="batched", **tokens
    )


def ask(bot, headers=None, **body):
    response = bot.http.post("/v1/approvals", json=body, headers=headers)
    assert response.status_code == 202, response.text
    return Run(bot, response.json()["id"])


def get(run, headers=None, **params):
    return run.bot.http.get(f"/v1/approvals/{run.id}", params=params, headers=headers).json()


def post(run, route, headers=None, **body):
    return run.bot.http.post(f"/v1/approvals/{run.id}/{route}", json=body or None, headers=headers)


def of_gates(run, key):
    return [gate[key] for gate in get(run)["gates"]]


def test_refunds_count_together_within_one_source_and_run(bot):
    refund = {"action": {"name": "refund", "args": {"amount": 90}}, "run": "r" * 200}
    first, second = (ask(bot, turn=turn, **refund).approve() for turn in "12")
    apart = [ask(bot, CI, **refund), ask(bot, **refund | {"run": "other"})]
    third = ask(bot, **refund)
    channels = [run.card().channel for run in (first, second, *apart, third)]
    assert channels == [APPROVALS] * 4 + [FINANCE]


def test_a_sources_id_collides_with_no_other_source_and_no_ticket(bot):
    run = ask(bot, CI, id=1001, question="Deploy?")
    ask(bot, CRON, id=1001, question="Prune?")
    assert "?source=" in get(run)["detail"][0]["cause"]
    assert bot.http.post("/v1/tickets", json={"id": "1001", "body": "Hi"}).status_code == 202
    run.approve(card=run.card("Deploy?"))
    assert [get(run, token)["status"] for token in (CI, CRON)] == ["approved", "pending"]
    assert [get(run, source=name)["status"] for name in ("ci", "cron")] == ["approved", "pending"]
    assert post(run, "claim", CRON).status_code == 409
    assert post(run, "claim?source=ci", CRON).status_code == 403
    assert post(run, "claim?source=ci").status_code == 200
    assert post(run, "outcome?source=ci", ok=True).status_code == 200
    assert post(run, "cancel?source=cron").json()["status"] == "withdrawn"


def test_of_many_claims_at_once_one_gets_the_yes_and_may_ask_again(bot):
    run = ask(bot, question="Pay?")
    assert post(run, "claim").status_code == 409
    run.approve()

    def claim(key):
        return post(run, "claim", {"Idempotency-Key": f"k{key}"}).status_code

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(claim, range(8)))
    assert sorted(statuses) == [200] + [409] * 7
    assert list(map(claim, range(8))) == statuses
    assert post(run, "claim").status_code == 409


@pytest.mark.one_database
def test_a_no_and_a_reported_yes_cannot_be_claimed(bot):
    rejected = ask(bot, question="Pay?").answer("Reject")
    reported = ask(bot, question="Pay?").approve()
    post(reported, "outcome", ok=True)
    assert [post(run, "claim").status_code for run in (rejected, reported)] == [409, 409]


def test_a_yes_that_is_older_than_a_claim_allows_lapses_for_good(bot):
    fresh = ask(bot, question="Pay?").approve()
    key = {"Idempotency-Key": "fresh"}
    assert post(fresh, "claim", key, max_age=600).status_code == 200
    assert post(fresh, "claim", key, max_age=0).status_code == 200
    assert of_gates(fresh, "ending") == ["going_on"]

    old = ask(bot, question="Pay?").approve()
    assert post(old, "claim", max_age=0).status_code == 409
    assert post(old, "claim").status_code == 409
    assert of_gates(old, "ending") == ["not_done"]
    assert old.reply("The yes lapsed")


@pytest.mark.one_database
def test_a_claim_with_no_report_to_come_ends_the_card_and_still_takes_one(bot):
    run = ask(bot, question="Pay?", requested_by=BOB).approve()
    assert post(run, "claim", will_report=False).json()["gates"][0]["ending"] == "unreported"
    shows(run.card(), "does not report")
    assert post(run, "outcome", ok=False, text="The bank is closed").status_code == 200
    assert of_gates(run, "ending") == ["failed"]
    assert run.reply("The bank is closed")
    assert post(run, "claim").status_code == 409


@pytest.mark.one_database
def test_a_yes_whose_caller_has_not_reported_is_listed(bot):
    silent, reported = (ask(bot, question="Pay?").approve() for _ in range(2))
    post(reported, "outcome", ok=True)
    unreported = json.loads(bot.cli("pending", "--json").out)["unreported"]
    listed = [run["thread_id"] for run in unreported]
    assert (silent.id in listed, reported.id in listed) == (True, False)


@pytest.mark.one_database
def test_approvals_that_name_a_person_leave_her_limit_for_chat_alone(bot):
    for _ in range(MESSAGES_A_MINUTE):
        ask(bot, question="Pay?", requested_by=DAVE)
    said = bot.slack.say(DAVE, "@Sayso please.\n[]", DAVE)
    run = Run(bot, f"slack-{said.channel}-{said.ts}")
    eventually(lambda: run.state.get("status") == "done")


def test_the_server_withdraws_an_approval_at_its_timeout(bot):
    run = ask(bot, question="Pay?", timeout=0.5)
    assert get(run, wait=20)["status"] == "withdrawn"
    assert of_gates(run, "cause") == ["timed_out"]
    assert run.card("Nobody answered in time").buttons == []


@pytest.mark.one_database
@pytest.mark.parametrize("timed_out", [False, True])
def test_a_batch_with_one_rejection_can_be_withdrawn(bot, timed_out):
    run = ask(bot, interrupt=BATCH)
    run.answer("Reject", card=run.card("n: 1"))
    withdrawn = post(run, "cancel", timed_out=timed_out).json()
    assert (withdrawn["status"], "resume" in withdrawn) == ("withdrawn", False)
    card = shows(run.card("n: 2"), "Withdrawn")
    assert (card.buttons, "Nobody answered in time" in card.words) == ([], timed_out)


@pytest.mark.one_database
def test_a_comparison_withdraws_a_yes_to_a_question_that_has_changed(bot):
    def payload(amount):
        action = {"name": "pay", "args": {"amount": amount}}
        return {"action": action, "context": {"trace": uuid.uuid4().hex}}

    run = ask(bot, interrupt=payload(1)).approve()
    same = post(run, "compare", interrupt=payload(1)).json()
    assert (same["changed"], "resume" in same) == ([], True)
    other = post(run, "compare", interrupt=payload(2)).json()
    assert (other["status"], other["changed"]) == ("withdrawn", ["`amount`"])
    assert "resume" not in post(run, "compare", interrupt=payload(1)).json()
    assert post(run, "claim").status_code == 409
    shows(run.card(), "The question changed")


@pytest.mark.one_database
def test_an_outcome_names_the_call_of_a_batch_that_failed(bot):
    run = ask(bot, interrupt=BATCH)
    for number in (1, 2):
        run.approve(card=run.card(f"n: {number}"))
    errors = {of_gates(run, "id")[1]: "No such account"}
    for wrong in ({"ok": True, "errors": errors}, {"ok": False, "errors": {"other": "No"}}):
        assert post(run, "outcome", **wrong).json()["detail"][0]["field"] == "errors"
    assert post(run, "outcome", ok=False, text="One failed", errors=errors).status_code == 200
    assert of_gates(run, "ending") == ["done", "failed"]
    assert eventually(lambda: "failed" in run.card("n: 2").words)


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("keys", "field"),
    [
        ({"turn": "1"}, "turn"),
        ({"run": "r" * 201}, "run"),
        *[({"timeout": wrong}, "timeout") for wrong in (0, "5m", True, 1e12)],
    ],
)
def test_a_bad_run_or_timeout_names_its_field(bot, keys, field):
    response = bot.http.post("/v1/approvals", json={"question": "Go?"} | keys)
    assert (response.status_code, response.json()["detail"][0]["field"]) == (422, field)
