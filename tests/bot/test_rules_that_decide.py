"""Rules that approve and reject: doubt, limits, spot checks, and who hears of them."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle

import pytest

from tests.support.bot import ALICE, APPROVALS, BOB, CAROL, FINANCE, HOUR, Run, graphs_in, shows
from tests.support.slack import eventually

GRAPHS = graphs_in("ruled.py", "calls", "chooses")
KEY = "sk_live_" + "a1B2" * 6
EDITABLE = {"decisions": ["approve", "edit", "reject"]}
RULES = """
[[rule]]
name = "never production"
action = "deploy"
when = "args.env == 'prod'"
decide = "reject"
note = "Agents may not touch production."

[[rule]]
name = "live keys"
action = "charge"
when = "args.api_key.startsWith('sk_live')"
channel = "C0FINANCE"

[[rule]]
name = "small refunds"
action = "refund"
when = "double(args.amount) <= 20.0"
decide = "approve"
max_total = { amount = 50 }
per = "1h"

[[rule]]
name = "checked"
action = "check"
decide = "approve"
spot_check = 0.5
channel = "C0FINANCE"
approvers = ["S0FINANCE"]

[[rule]]
name = "anything else"
graph = "api"
decide = "approve"

[[rule]]
name = "all calls"
graph = "calls"
decide = "approve"

[[rule]]
name = "all choices"
graph = "chooses"
decide = "approve"
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(GRAPHS, rules=RULES)


def ask(bot, action, more=None, **args):
    body = {"id": uuid.uuid4().hex[:12], "action": {"name": action, "args": args}} | (more or {})
    return bot.http.post("/v1/approvals", json=body).raise_for_status().json()


def card_of(bot, approval):
    assert approval["status"] == "pending"
    return Run(bot, approval["id"]).card()


def until_checked(bot, numbers):
    """Returns the first approval that is picked for a spot check."""
    approvals = (ask(bot, "check", EDITABLE, number=number) for number in numbers)
    return next(approval for approval in approvals if approval["status"] == "pending")


def test_the_answer_to_a_request_holds_the_rules_verdict_and_nobody_is_disturbed(bot):
    yes = ask(bot, "deploy", {"requested_by": ALICE}, env="dev")
    no = ask(bot, "deploy", {"requested_by": ALICE}, env="prod")
    assert (yes["status"], no["status"]) == ("approved", "rejected")
    assert [yes["verdict"][key] for key in ("approver", "rule")] == [None, "anything else"]
    assert no["verdict"]["note"] == "Agents may not touch production."
    bot.http.post(f"/v1/approvals/{yes['id']}/outcome", json={"ok": True, "text": "Deployed."})
    ids = f"('{yes['id']}', '{no['id']}')"
    assert bot.sql(f"SELECT kind FROM sayso_messages WHERE thread_id IN {ids}") == []
    (entry,) = [row for row in bot.audit("--thread", no["id"]) if row["event"] == "rejected"]
    assert (entry["actor"], entry["detail"]["rule"]) == (None, "never production")
    assert entry["detail"]["rules_version"]


def test_after_a_doubt_no_later_rule_decides(bot):
    card = card_of(bot, ask(bot, "deploy"))
    assert 'The rule "never production" could not be checked' in card.words
    assert "needs env" in card.words
    assert "could not be checked" in card_of(bot, ask(bot, "refund", amount="lots")).words


def test_rules_see_a_value_that_the_card_masks_and_it_is_not_stored(bot):
    test = ask(bot, "charge", api_key=KEY.replace("live", "test"))
    assert test["verdict"]["rule"] == "anything else"
    live = bot.start("calls", {"action": "charge", "args": {"api_key": KEY}})
    card = live.card()
    assert card.channel == FINANCE
    assert "could not be checked" not in card.words
    assert KEY not in card.words + str(bot.sql("SELECT * FROM sayso_gates"))
    live.approve(CAROL).until("done")
    assert live.effects == [{"approved": True, "rule": None, "note": None}]


def test_a_graph_hears_which_rule_decided(bot):
    yes = bot.start("calls", {"action": "read"})
    no = bot.start("calls", {"action": "deploy", "args": {"env": "prod"}})
    assert yes.until("done")["gates"][0]["decided_by_rule"] == "all calls"
    no.until("done")
    assert yes.effects == [{"approved": True, "rule": "all calls", "note": None}]
    note = "Agents may not touch production."
    assert no.effects == [{"approved": False, "rule": "never production", "note": note}]


def test_a_choice_is_left_to_people(bot):
    assert "wants text or a choice" in bot.start("chooses").card().words


def test_a_failure_after_a_rules_yes_is_announced(bot):
    run = bot.start("calls", {"action": "wire", "args": {"to": "Kim"}, "fails": True})
    approval = ask(bot, "wire", to="Lee")
    bot.http.post(f"/v1/approvals/{approval['id']}/outcome", json={"ok": False, "text": "No funds"})
    for notice, expected in [
        (run.card(), ['the rule "all calls"', "Kim", "The bank is closed"]),
        (Run(bot, approval["id"]).card(), ['the rule "anything else"', "Lee", "No funds"]),
    ]:
        assert notice.channel == APPROVALS
        assert [words for words in expected if words not in notice.words] == []


def test_a_limit_is_exact_and_frees_up_as_its_period_moves_on(bot):
    for unreadable in (-5, "-0.01", "1e1"):
        assert (
            "negative or not plainly" in card_of(bot, ask(bot, "refund", amount=unreadable)).words
        )
    amounts = [19.9, "20.00", 10.2, 0.1, 10, 0.01]
    statuses = [ask(bot, "refund", amount=amount)["status"] for amount in amounts]
    assert statuses == ["approved", "approved", "pending", "approved", "approved", "pending"]

    bot.cli("digest")
    digest = bot.slack.messages(APPROVALS, "Decided by rules")[-1]
    assert "small refunds: 4 approved. Left of its limit: amount 0.00 of 50." in digest.words

    bot.travel(HOUR - 60)
    assert ask(bot, "refund", amount=1)["status"] == "pending"
    bot.travel(HOUR + 1)
    assert ask(bot, "refund", amount=20)["status"] == "approved"


def test_asking_again_does_not_dodge_a_spot_check_and_a_no_pauses_the_rule(bot):
    numbers = count()
    picked = until_checked(bot, numbers)
    args = picked["gates"][0]["action"]["args"]
    for attempt in range(12):
        bot.http.post(f"/v1/approvals/{picked['id']}/cancel")
        picked = ask(bot, "check", {"question": f"Try {attempt}?"}, **args)
        assert picked["status"] == "pending"
    assert "Spot check" in card_of(bot, picked).words

    Run(bot, picked["id"]).answer("Reject", user=CAROL)
    (notice,) = eventually(lambda: bot.slack.messages(FINANCE, "until it is resumed"))
    assert sorted(notice.pings) == ["S0FINANCE", CAROL]
    assert "is paused" in card_of(bot, ask(bot, "check", number=-1)).words

    bot.slack.click(BOB, notice, "Resume")
    bot.told(BOB, "not allowed to resume")
    earlier = notice.snapshot()
    bot.slack.click(CAROL, notice, "Resume")
    assert shows(notice, f"Resumed by <@{CAROL}>").buttons == []
    statuses = {ask(bot, "check", number=next(numbers))["status"] for _ in range(25)}
    assert statuses == {"approved", "pending"}

    Run(bot, until_checked(bot, numbers)["id"]).answer("Edit", {"number": "-2"}, user=CAROL)
    eventually(lambda: bot.slack.messages(FINANCE, "edited"))
    bot.slack.click(CAROL, earlier, "Resume")
    bot.told(CAROL, "That pause is over")


def test_the_commands_pause_and_resume_a_rule(bot):
    assert bot.cli("rules", "pause", "anything else").code == 0
    waiting = ask(bot, "read")
    assert "is paused" in card_of(bot, waiting).words
    assert bot.cli("rules", "resume", "anything else").code == 0
    assert ask(bot, "read")["status"] == "approved"
    assert bot.http.get(f"/v1/approvals/{waiting['id']}").json()["status"] == "pending"
    assert "No rule that approves or rejects" in bot.cli("rules", "pause", "live keys").err


def test_figures_count_rules_apart_from_people(bot):
    for _ in range(3):
        ask(bot, "counted")
    answer = bot.ask(ALICE, "stats")
    assert "api · counted\nBy rules: 3 approved" in answer.words
    metrics = bot.http.get("/metrics").text
    assert 'sayso_verdicts_total{status="expired"} 0.0' in metrics
    assert 'sayso_unasked_verdicts_total{by="rule",status="approved"} 0.0' not in metrics


@pytest.mark.storm
def test_200_calls_go_through_and_a_loop_is_stopped(launch_once):
    bot = launch_once(GRAPHS, rules=RULES)
    honest = bot.start("calls", {"action": "read", "times": 200})
    looping = bot.start("calls", {"action": "deploy", "args": {"env": "prod"}, "times": 10_000})
    honest.until("done", timeout=90)
    assert "after 500 verdicts by rules" in looping.until("failed", timeout=90)["error"]
    assert (len(honest.effects), len(looping.effects)) == (200, 500)


@pytest.mark.storm
def test_a_limit_holds_under_races_on_replicas_and_across_a_rename(launch_replica):
    first = launch_replica(GRAPHS, rules=RULES)
    renamed = launch_replica(GRAPHS, rules=RULES.replace("small refunds", "tiny"), beside=first)
    replicas = cycle([first, renamed])
    with ThreadPoolExecutor(16) as pool:
        asked = [pool.submit(ask, next(replicas), "refund", amount=0.5) for _ in range(160)]
    assert sum(future.result()["status"] == "approved" for future in asked) == 100

    changed = RULES.replace("small refunds", "refunds").replace("<= 20.0", "<= 25.0")
    (first.folder / "sayso.toml").write_text(changed)
    assert ask(first.restart(), "refund", amount=0.5)["status"] == "pending"
