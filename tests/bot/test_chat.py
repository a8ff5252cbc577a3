"""Talking to an agent in Slack, and keeping up with one that asks a lot."""

import json

import pytest

from tests.support.bot import (
    ALICE,
    APPROVALS,
    BOB,
    CAROL,
    DAVE,
    FINANCE,
    GUEST,
    OUTSIDER,
    Run,
    graphs_in,
    shows,
)
from tests.support.slack import eventually

RULES = f"""
[[rule]]
name = "large total"
action = "refund"
total_above = {{ amount = 200 }}
channel = "{FINANCE}"
approvers = ["{CAROL}", "{BOB}"]

[[rule]]
name = "own"
action = "wipe"
approvers = ["requester"]

[[rule]]
name = "steps"
action = "step"
allow_for_run = true

[[rule]]
name = "hopeless"
action = "hopeless"
approvers = ["{CAROL}", "{GUEST}"]
quorum = 2
escalate_after = "1d"
escalate_to = ["{OUTSIDER}"]
"""


@pytest.fixture(scope="module")
def bot(launch_shared):
    graphs = graphs_in("agents.py", "batched") + graphs_in("plain.py", "pay", "steps")
    return launch_shared(graphs, rules=RULES, SAYSO_CHAT_GRAPH="batched")


def script(*calls):
    return f"@Sayso please.\n{json.dumps(calls)}"


def refund(amount, order="1"):
    return ["refund", {"order": order, "amount": amount}]


def chat(bot, user, text, channel=APPROVALS):
    said = bot.slack.say(user, text, channel)
    return said, Run(bot, f"slack-{said.channel}-{said.ts}")


def replies(bot, said, containing, count=1):
    def found():
        return [each for each in bot.slack.thread(said) if containing in each.words]

    eventually(lambda: len(found()) >= count)
    return found()


def test_a_thread_is_a_conversation_and_a_message_is_never_a_verdict(bot):
    said, run = chat(bot, ALICE, script(refund(5)))
    (card,) = replies(bot, said, "Run refund?")
    assert "Working on it" in bot.slack.thread(said)[0].words
    bot.slack.say(BOB, "@Sayso approve", thread=said)
    replies(bot, said, "a message never counts as one")
    assert (run.state["requested_by"], run.gates[0]["status"]) == (ALICE, "pending")
    run.approve(BOB, card)
    assert len(replies(bot, said, "refunded 5")) == 1
    bot.slack.say(ALICE, script(refund(7, "closed")), thread=said)
    run.approve(BOB, replies(bot, said, "order: closed")[0])
    replies(bot, said, "The approved action failed")
    assert "That order is closed', 'refunded 5" in replies(bot, said, "Results", 2)[1].words
    assert not bot.slack.messages(ALICE, run.id)


def test_repeats_edits_bots_guests_and_outsiders_start_nothing(bot):
    said, run = chat(bot, DAVE, script(), DAVE)
    run.until("done")
    event = {"user": DAVE, "channel": said.channel, "ts": said.ts, "text": said.text}
    later = event | {"ts": "1.5", "thread_ts": said.ts, "channel_type": "im"}
    for each in [
        event | {"type": "message", "channel_type": "im"},
        event | {"type": "app_mention"},
        later | {"type": "app_mention", "edited": {}},
        later | {"type": "message", "subtype": "message_changed"},
        later | {"type": "message", "bot_id": "B1"},
        later | {"type": "message", "channel_type": "channel"},
    ]:
        assert bot.slack.event(**each).ok
    assert bot.sql(f"SELECT turn FROM sayso_runs WHERE thread_id = '{run.id}'") == [(1,)]
    for user in (GUEST, OUTSIDER):
        said, run = chat(bot, user, script())
        replies(bot, said, "Only full members")
        assert bot.http.get(f"/v1/runs/{run.id}").status_code == 404


@pytest.mark.one_database
def test_a_message_is_not_acknowledged_until_it_is_stored_and_a_flood_is_refused(bot):
    bot.slack.workspace.add_user("U0FLOOD", channels=[APPROVALS])
    said = bot.slack.say("U0FLOOD", "Hello")
    event = {"type": "app_mention", "user": "U0FLOOD", "channel": APPROVALS, "text": ""}
    bot.slack.fail("users.info", "service_unavailable")
    assert not bot.slack.event(**event, ts=said.ts).ok
    for number in range(25):
        assert bot.slack.event(**event, ts=f"2.{number}", thread_ts=said.ts).ok
    replies(bot, said, "more than 20 messages")
    assert len(replies(bot, said, "Tell me in words")) == 20


def test_a_total_goes_to_its_own_people_who_decide_it_together_in_private(bot):
    said, run = chat(
        bot,
        DAVE,
        script(refund(90, "a"), refund(90, "b"), refund(90, "c"), ["wipe", {"disk": "d"}]),
    )
    assert FINANCE in replies(bot, said, "I have asked")[0].words
    (own,) = replies(bot, said, "Run wipe?")
    assert [gate["rule"] for gate in run.gates] == ["large total"] * 3 + ["own"]
    assert {CAROL, BOB} <= set(run.card("order: a").pings)

    copy = eventually(lambda: bot.slack.messages(BOB, "order: c"))[0]
    form = run.form("Review all", BOB, copy)
    assert ("order: a" in form.words, "Action: wipe" in form.words) == (True, False)
    assert bot.slack.submit(BOB, {"Verdict 2": "Reject", "Note": "Not b"}).ok
    shows(form, "Rejected by")
    assert "Approve" not in shows(copy, "Approved by").buttons
    assert not bot.slack.messages(CAROL, run.id)

    run.approve(ALICE, own)
    bot.told(ALICE, f"Who can: <@{DAVE}>")
    run.approve(DAVE, own)
    assert "Not b" in replies(bot, said, "Results")[0].words
    assert sorted(each.get("order", "wiped") for each in run.effects) == ["a", "c", "wiped"]
    rows = [r for r in bot.audit("--thread", run.id) if r["event"] in ("approved", "rejected")]
    assert len({row["gate_id"] for row in rows}) == 4


@pytest.mark.one_database
def test_a_requester_with_no_chat_decides_in_a_direct_message_and_hears_a_no(bot):
    run = bot.start("pay", {"payload": {"action": "wipe"}}, requested_by=CAROL)
    card = eventually(lambda: bot.slack.messages(CAROL, run.id))[0]
    run.approve(CAROL, card).reply("Paid.", card)
    shows(card, "The run is done")
    assert (
        bot.start("pay", {"payload": {"action": "wipe"}}).until("waiting")["gates"][0]["rule"]
        is None
    )

    refused = bot.start("pay", requested_by=CAROL).answer("Reject", {"Note": "Ask Dave"})
    told = eventually(lambda: bot.slack.messages(CAROL, refused.id))[0]
    assert ("Pay 120?" in told.text, "Ask Dave" in told.words) == (True, True)
    assert told.links[0].endswith(refused.card().ts.replace(".", ""))


def test_an_allowance_covers_later_gates_until_it_is_revoked_and_a_run_can_be_stopped(bot):
    run = bot.start("steps", {"items": ["step", "step", "other", "step"]})
    assert bot.slack.click(ALICE, run.card(), "Allow for this run").ok
    other, covered = run.card("Run other?"), run.card("Not asked")
    assert [(g["status"], g["decided_by"]) for g in run.gates[:2]] == [("approved", ALICE)] * 2
    assert "Allow for this run" not in other.buttons
    bot.slack.click(GUEST, covered, "Revoke")
    bot.told(GUEST, "only full members")
    bot.slack.click(BOB, covered, "Revoke")
    shows(covered, "since been revoked")
    last = run.approve(card=other).card(number=3)
    assert run.gates[3]["status"] == "pending"
    bot.slack.click(BOB, run.form("Reject", BOB, last), "Stop run")
    run.reply("The run was stopped")
    assert (run.state["status"], run.gates[3]["status"], run.effects) == (
        "cancelled",
        "rejected",
        [],
    )


@pytest.mark.one_database
def test_a_rule_that_cannot_be_met_is_flagged_on_the_card_and_by_the_doctor(bot):
    words = bot.start("pay", {"payload": {"action": "hopeless"}}).card().words
    assert "Too few approvers" in words
    assert f"escalates to <@{OUTSIDER}>, who will be refused" in words
    graphs = [part for graph in bot.graphs for part in ("--graph", graph)]
    assert 'FAIL  Approvers of the rule "hopeless"' in bot.cli("doctor", *graphs).out


def test_open_lists_follow_verdicts(bot):
    def row_of(listed, title):
        rows = [each for each in listed.blocks if "accessory" in each]
        return next(n for n, each in enumerate(rows) if title in each["text"]["text"])

    first, second = (bot.start("pay", {"amount": amount}) for amount in (31, 32))
    first.card(), second.card()
    home, listed = bot.slack.home(DAVE), bot.ask(DAVE, "pending")
    bot.slack.click(DAVE, listed, "Review", row_of(listed, "Pay 31?"))
    bot.slack.click(DAVE, bot.told(DAVE, "Who can decide"), "Approve")
    eventually(lambda: "Pay 31?" not in listed.words + home.words)
    second.approve(BOB)
    third = bot.start("pay", {"amount": 33})
    eventually(lambda: "Pay 32?" not in home.words and "Pay 33?" in home.words, 10)
    third.approve()


@pytest.mark.one_database
def test_a_mistyped_command_is_named_and_no_ticket_is_taken_without_a_graph_for_it(bot):
    assert 'There is no "pendng". Did you mean pending?' in bot.ask(ALICE, "pendng").words
    assert "No graph takes tickets" in bot.ask(ALICE, "new").words


@pytest.mark.one_database
def test_a_private_no_stays_private_and_a_message_under_a_card_starts_nothing(bot):
    said, run = chat(bot, DAVE, script(refund(900)))
    card = run.card("amount: 900")
    bot.slack.say(CAROL, "@Sayso yes", FINANCE, thread=card)
    replies(bot, card, "use the card's buttons")
    run.form("Reject", CAROL, card)
    bot.slack.submit(CAROL, {})
    assert "Run refund?" not in replies(bot, said, "Rejected by")[0].words


@pytest.mark.one_database
def test_a_card_for_a_requester_who_cannot_decide_goes_to_its_rules_channel(bot):
    run = bot.start("pay", {"payload": {"action": "wipe"}}, requested_by=GUEST)
    assert "Too few approvers" in eventually(lambda: bot.slack.messages(APPROVALS, run.id))[0].words


@pytest.mark.one_database
def test_a_message_under_a_card_starts_nothing_before_slack_has_confirmed_the_card(bot):
    bot.slack.fail("chat.postMessage", channel=FINANCE, after_effect=True)
    _, run = chat(bot, DAVE, script(refund(901)))
    card = run.card("amount: 901")
    bot.slack.say(CAROL, "@Sayso yes", FINANCE, thread=card)
    assert bot.http.get(f"/v1/runs/slack-{FINANCE}-{card.ts}").status_code == 404
    replies(bot, card, "use the card's buttons")


@pytest.mark.one_database
def test_nobody_who_gave_the_thread_a_turn_may_approve(bot):
    said, run = chat(bot, ALICE, script())
    run.until("done")
    bot.slack.say(BOB, script(refund(6)), thread=said)
    (card,) = replies(bot, said, "Run refund?")
    run.approve(ALICE, card).approve(BOB, card)
    bot.told(ALICE, "someone else must approve")
    assert run.gates[0]["status"] == "pending"
    assert f"Also asked by <@{ALICE}>" in card.words
    run.approve(CAROL, card).until("done")


@pytest.mark.one_database
def test_approvals_that_name_someone_do_not_use_up_their_messages(bot):
    bot.slack.workspace.add_user("U0NAMED", channels=[APPROVALS])
    for number in range(20):
        body = {"question": f"Ship {number}?", "requested_by": "U0NAMED"}
        approval = bot.http.post("/v1/approvals", json=body).raise_for_status().json()
        bot.http.post(f"/v1/runs/{approval['id']}/cancel").raise_for_status()
    said, _ = chat(bot, "U0NAMED", script())
    replies(bot, said, "Working on it")
