"""The review queue: the slash command, App Home, and the commands beside them."""

import csv
import io
import json
import re

import pytest
import sqlalchemy as sa

from sayso.store.statistics import KindStatistics
from tests.support.bot import (
    ALICE,
    BOB,
    CAROL,
    DAY,
    FINANCE,
    GUEST,
    HOUR,
    Run,
    graphs_in,
    shows,
)
from tests.support.slack import eventually

GRAPHS = graphs_in("plain.py", "pay", "raises")
RULES = f"""
[[rule]]
name = "large"
action = "pay"
above = {{ amount = 1000 }}
channel = "{FINANCE}"
"""


def waiting(bot, *amounts, **more):
    runs = []
    for amount in amounts:
        runs.append(bot.start("pay", {"amount": amount}, **more))
        runs[-1].until("waiting")
    return runs


def listed(message):
    return [int(amount) for amount in re.findall(r"Pay (\d+)\?", message.words)]


def test_the_queue_is_listed_oldest_first_in_pages(launch):
    bot = launch(GRAPHS)
    assert "Nothing is waiting" in bot.ask(ALICE, "pending").words
    runs = waiting(bot, *range(23))
    runs[0].card()
    bot.travel(3 * DAY)
    answer = bot.ask(ALICE, "  PENDING ")
    assert "23 waiting, the oldest for 3 days" in answer.words
    assert (listed(answer), answer.buttons) == (list(range(10)), ["Review"] * 10 + ["Next"])
    assert answer.links[0].endswith(f"/archives/C0APPROVALS/p{runs[0].card().ts.replace('.', '')}")

    runs[3].approve().until("done")
    for label, first in [("Next", 10), ("Next", 20), ("Previous", 10), ("Previous", 0)]:
        bot.slack.click(ALICE, answer, label)
        eventually(lambda: listed(answer)[0] == first)  # noqa: B023
    assert "Previous" not in answer.buttons
    assert bot.slack.private(BOB) == []


@pytest.mark.one_database
def test_a_gate_is_decided_from_its_whole_card_in_a_form(launch):
    bot = launch(GRAPHS)
    first, second = waiting(bot, 1, 2)
    home = bot.slack.home(ALICE)
    assert "Approve" not in home.buttons
    review = first.form("Review", card=home)
    assert "amount: 1" in review.words
    first.approve(card=review)
    assert shows(review, "Approved by").buttons == []
    assert shows(first.card(), "Approved by").buttons == []
    eventually(lambda: listed(bot.slack.last_home(ALICE)) == [2])

    bot.slack.dismiss(ALICE)
    review = second.form("Review", card=bot.ask(ALICE, "pending"))
    second.answer("Reject", {"Note": "No"}, card=review)
    shows(bot.slack.modal(ALICE), "Rejected by")
    shows(second.card(), "Rejected by")


def test_people_see_only_what_they_may_decide_or_requested(launch):
    bot = launch(GRAPHS, rules=RULES)
    _, secret = waiting(bot, 1, 5000)
    waiting(bot, 7000, requested_by=BOB)
    waiting(bot, 2, requested_by=BOB)
    assert listed(bot.ask(ALICE, "pending")) == [1, 5000, 7000, 2]
    assert listed(bot.slack.home(BOB)) == [1, 7000, 2]
    assert "3 waiting" in bot.ask(BOB, "pending").words
    assert "Nothing is waiting" in bot.ask(GUEST, "pending").words
    assert bot.ask(BOB, f"status {secret.id}").words == bot.ask(BOB, "status none").words

    secret.approve(CAROL).until("done")
    timeline = bot.ask(ALICE, f"Status   {secret.id}").words
    assert re.search(
        rf"is done.*submitted.*Pay 5000\?.*approved · <@{CAROL}>.*Paid", timeline, re.S
    )


def test_failed_runs_are_listed_and_retried_from_the_list(launch):
    bot = launch(GRAPHS)
    runs = []
    for number in range(6):
        runs.append(bot.start("raises", {"payload": f"fault {number}"}))
        runs[-1].until("failed")
    answer = bot.ask(ALICE, "pending")
    assert "6 failed runs" in answer.words
    bot.slack.click(ALICE, answer, "More failures")
    (bot.folder / f"mended-{runs[5].id}").write_text("yes")
    bot.slack.click(ALICE, runs[5].form("Review", card=shows(answer, "fault 5")), "Retry")
    runs[5].until("done")
    assert len(json.loads(bot.cli("pending", "--json").out)["failed"]) == 5


def test_a_ticket_filed_in_slack_is_never_refunded_automatically(launch_once):
    bot = launch_once([], SAYSO_COMMAND="/triage")
    values = {"What does the customer ask for?": "Please refund order 6002."}
    values["Customer email"] = "customer6002@example.com"
    assert "only full members" in bot.ask(GUEST, "new").words
    assert not bot.slack.modal(GUEST)
    bot.slack.command(BOB, "new")
    bot.slack.submit(BOB, values)
    shows(bot.slack.modal(BOB), "direct message")
    (gate,) = eventually(lambda: bot.http.get("/v1/gates").json()["gates"])
    assert gate["requested_by"] == BOB
    Run(bot, gate["thread_id"]).approve()
    assert "$49.00" in eventually(lambda: bot.slack.messages(BOB))[0].words
    for text in ("", "HELP", "frobnicate", "status"):
        assert "/triage status THREAD_ID" in bot.ask(ALICE, text).words


def test_figures_are_given_for_each_kind_of_gate(launch):
    bot = launch(GRAPHS)
    assert "No gate has been decided" in bot.ask(ALICE, "stats").words
    runs = waiting(bot, 1, 2, 3, 4, 5)
    acts = [Run.approve, Run.approve, lambda run: run.answer("Edit", {"amount": "1"})]
    acts += [lambda run: run.answer("Reject")]
    for hours, run, act in zip([1, 2, 4, 10], runs, acts, strict=False):
        bot.travel(hours * HOUR)
        act(run)
    (kind,) = json.loads(bot.cli("stats", "--json").out)
    assert (kind["graph"], kind["action"], kind["count"]) == ("pay", "pay", 4)
    assert [kind[name] for name in ("approved", "edited", "rejected")] == [0.5, 0.25, 0.25]
    assert kind["median_wait_seconds"] == pytest.approx(3 * HOUR, abs=60)
    assert kind["p90_wait_seconds"] == pytest.approx(10 * HOUR, abs=60)
    assert "median 3 hours, 90th percentile 10 hours" in bot.ask(ALICE, "stats").words
    assert "50%" in bot.cli("stats").out
    assert "only full members" in bot.ask(GUEST, "stats").words
    assert re.search(rf"1 waiting.*{runs[4].id}.*Pay 5\?", bot.cli("pending").out, re.S)


def test_the_audit_trail_is_filtered_inert_and_append_only(launch):
    bot = launch(GRAPHS)
    nasty = {"question": "=HYPERLINK(1)\x1b[2J\x9b", "context": {"Order": "4421"}}
    run = bot.start("pay", {"payload": nasty}, thread_id="-1+1").answer(
        "Reject", {"Note": "@SUM(1)"}
    )
    run.until("done")
    bot.travel(2 * DAY)
    later = bot.start("pay").approve(BOB)
    later.until("done")

    asked = next(row for row in bot.audit(f"--thread={run.id}") if row["event"] == "asked")
    assert asked["detail"]["context"] == {"Order": "4421"}
    assert [row["event"] for row in bot.audit("--user", BOB)] == ["approved"]
    first_day, last_day = asked["at"][:10], later.state["created_at"][:10]
    assert {row["thread_id"] for row in bot.audit("--since", last_day)} == {later.id}
    assert asked in bot.audit("--until", first_day)
    assert later.id not in repr(bot.audit("--until", first_day))
    assert asked in bot.audit("--since", "0001-01-01T00:00+09:00", "--until", "9999-12-31")
    assert "year first" in bot.cli("audit", "--since", "01/02/2026").err

    text = bot.cli("audit", "--csv").out
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert "'@SUM(1)" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert not re.search("[\x1b\x9b]", text + bot.cli("audit").out)

    for change in ["DELETE FROM {}", "UPDATE {} SET actor = 'U1'", "UPDATE {} SET content = '1'"]:
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            bot.sql(change.format("sayso_audit"))


def test_a_private_turn_or_failure_stays_private_when_the_thread_or_the_rules_move_on(launch):
    bot = launch(GRAPHS, rules=RULES)
    reused, failed = waiting(bot, 5000, 6000)
    reused.approve().until("done")
    bot.start("pay", {"amount": 1}, thread_id=reused.id).until("waiting")
    timeline = bot.ask(BOB, f"status {reused.id}").words
    assert ("Pay 1?" in timeline, "5000" in timeline, "Paid." in timeline) == (True, False, False)

    (bot.folder / f"broken-{failed.id}").write_text("private fault")
    failed.approve().until("failed")
    (bot.folder / "sayso.toml").write_text(RULES.replace("large", "renamed"))
    bot.restart()
    eventually(lambda: "private fault" in bot.ask(ALICE, "pending").words)
    assert "private fault" not in bot.ask(BOB, "pending").words


def test_a_share_is_never_rounded_to_none_or_all():
    shares = KindStatistics("g", None, {"approved": 204, "rejected": 1}, 0, 0).percentages
    assert (shares["approved"], shares["rejected"], shares["expired"]) == ("99.5%", "0.5%", "0%")
