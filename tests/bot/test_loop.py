"""A run pauses, a card is posted, a click resumes it, and the outcome lands in the thread."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.sandbox import reading
from tests.support.bot import ALICE, BOB, GUEST, OUTSIDER, graphs_in, shows
from tests.support.slack import eventually

PLAIN = ["pay", "echo", "two_gates", "one_node", "odd_values", "raises", "with_store"]
HOSTILE = "<!channel> @here <https://x.example|receipt> https://y.example &amp; *bold*"


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(
        graphs_in("plain.py", *PLAIN, "ungated", "blocking"), SAYSO_CONCURRENCY="60"
    )


@pytest.mark.one_database
def test_a_card_shows_all_that_is_needed_to_decide(bot):
    payload = {
        "question": "Refund $120.00 on order 4421?",
        "reason": "Over the limit",
        "context": {"Order": "4421"},
        "customer": "Ada",
        "links": {"Payment": "https://pay.example/1", "Plain": "http://pay.example/2"},
        "alternatives": ["Send a replacement"],
        "action": {"name": "issue_refund", "args": {"amount": 120}},
    }
    card = bot.start("pay", {"payload": payload}).card()
    for words in [
        "Refund $120.00",
        "Over the limit",
        "Order: 4421",
        "customer: Ada",
        "amount: 120",
    ]:
        assert words in card.words
    for words in ["issue_refund", "Send a replacement", "Payment (pay.example)"]:
        assert words in card.words
    assert card.buttons == ["Approve", "Reject", "Approve with note"]
    assert card.links == ["https://pay.example/1"]
    assert not card.unfurls


def test_approving_resumes_the_run_and_reports_back(bot):
    run = bot.start("pay")
    card = run.card()
    assert run.state["status"] == "waiting"
    assert not run.effects
    run.approve()
    run.reply("Paid.")
    shows(card, "The run is done")
    assert f"Approved by <@{ALICE}>" in card.words
    assert card.buttons == []
    assert run.effects == [{"paid": 120}]
    assert (run.state["status"], run.state["outcome"]) == ("done", "Paid.")
    assert [(g["status"], g["decided_by"]) for g in run.gates] == [("approved", ALICE)]


@pytest.mark.one_database
def test_the_card_says_that_a_slow_run_is_going_on(bot):
    run = bot.start("pay", {"seconds": 1.5}).approve()
    assert shows(run.card(), "going on").buttons == []
    shows(run.card(), "The run is done")


@pytest.mark.one_database
def test_a_verdict_has_its_documented_keys(bot):
    run = bot.start("echo").approve()
    gate = run.until("done")["gates"][0]
    expected = {"approved": True, "decision": "approve", "approver": ALICE, "approvers": [ALICE]}
    expected |= {"note": None, "reason": None, "args": {"amount": 120}, "gate_id": gate["id"]}
    assert run.effects == [expected]


def test_rejecting_declines_with_the_note(bot):
    run = bot.start("pay").answer("Reject", {"Note": "Past the window"})
    run.reply("Declined: Past the window")
    assert "Past the window" in shows(run.card(), f"Rejected by <@{ALICE}>").words
    assert run.effects == []


def test_a_no_is_still_a_no_after_a_later_pause(bot):
    run = bot.start("two_gates").answer("Reject")
    run.approve(card=run.card("Second?")).until("done")
    assert run.effects == ["second", "first declined"]


def test_a_no_is_still_a_no_when_its_node_is_replayed(bot):
    run = bot.start("one_node").answer("Reject")
    run.approve(card=run.card("Second?")).until("done")
    assert run.effects == [[False, True]]


def test_two_reviewers_at_once_give_one_verdict(bot):
    for run in [bot.start("pay") for _ in range(10)]:
        card = run.card().snapshot()
        before = {user: len(bot.slack.private(user)) for user in (ALICE, BOB)}
        with ThreadPoolExecutor() as pool:
            list(pool.map(run.approve, [ALICE, BOB], [card, card]))
        winner = run.until("done")["gates"][0]["decided_by"]
        loser = BOB if winner == ALICE else ALICE
        (told,) = eventually(lambda: bot.slack.private(loser)[before[loser] :])  # noqa: B023
        assert f"Approved by <@{winner}>" in told.words
        assert run.effects == [{"paid": 120}]


@pytest.mark.parametrize("graph", ["two_gates", "one_node"])
def test_an_old_card_cannot_answer_the_next_gate(bot, graph):
    run = bot.start(graph)
    old = run.card().snapshot()
    run.approve().card("Second?")
    before = len(bot.slack.private(BOB))
    run.approve(BOB, old)
    assert "already closed" in eventually(lambda: bot.slack.private(BOB)[before:])[0].words
    assert [gate["status"] for gate in run.gates] == ["approved", "pending"]
    assert (run.state["status"], run.effects) == ("waiting", [])


@pytest.mark.parametrize("user", [GUEST, OUTSIDER])
def test_guests_and_outsiders_are_refused_and_audited(bot, user):
    run = bot.start("pay").approve(user)
    bot.told(user, "only full members")
    run.answer("Reject", user=user)
    shows(bot.slack.modal(user), "only full members")
    assert run.gates[0]["status"] == "pending"
    refused = [row for row in bot.audit("--thread", run.id) if row["event"] == "refused"]
    assert [(row["actor"], row["detail"]["attempted"]) for row in refused] == [
        (user, "approve"),
        (user, "reject"),
    ]


@pytest.mark.storm
@pytest.mark.timed
def test_fifty_clicks_are_acknowledged_while_graphs_are_slow(bot):
    runs = [bot.start("pay", {"seconds": 5}) for _ in range(50)]
    cards = [run.card() for run in runs]
    with ThreadPoolExecutor(50) as pool:
        acks = list(pool.map(lambda card: bot.slack.click(ALICE, card, "Approve"), cards))
    assert all(ack.ok for ack in acks)
    assert all(run.until("done", timeout=40) for run in runs)


@pytest.mark.one_database
def test_a_node_that_blocks_its_event_loop_does_not_delay_an_ack(bot):
    run = bot.start("pay")
    card = run.card()
    bot.start("blocking", {"seconds": 3.2}).until("running")
    assert bot.slack.click(ALICE, card, "Approve").seconds < 2
    run.until("done")


def test_hostile_text_stays_text(bot):
    payload = {
        "question": HOSTILE,
        "rationale": HOSTILE,
        HOSTILE: HOSTILE,
        "alternatives": [HOSTILE],
    }
    payload["action"] = {"name": HOSTILE, "args": {HOSTILE: HOSTILE}}
    run = bot.start("pay", {"payload": payload})
    pending = run.card().snapshot()
    outcome = run.answer("Reject", {"Note": HOSTILE}).reply("Declined")
    decided = shows(run.card(), "The run is done")
    failed = bot.start("raises", {"payload": HOSTILE}).card()
    for message in (pending, outcome, decided, failed):
        assert "<!channel> @here <https://x.example|receipt>" in message.words
        assert set(message.pings) <= {ALICE}
        assert not message.links


@pytest.mark.one_database
def test_what_does_not_fit_is_named_and_can_be_read_in_full(bot):
    text = "".join(f"{n:05} 🎉" for n in range(10_000))
    payload = {
        "question": "Send?",
        "rationale": text,
        "action": {"name": "send", "args": {"b": text}},
    }
    run = bot.start("pay", {"payload": payload})
    assert "This is not all of it" in run.card().words
    view, seen = run.form("Show all"), ""
    for page in range(1, 5):
        shows(view, f"Page {page} of 4")
        seen += reading.words([b for b in view.shown if b["type"] == "rich_text"]).replace("\n", "")
        if page < 4:
            assert bot.slack.click(ALICE, view, "Next").ok
    assert seen.count(text) == 2


@pytest.mark.parametrize("payload", ["", "\x00", [], {"question": ""}, 0, [[{"a": None}]]])
def test_any_payload_gets_a_card_that_works(bot, payload):
    assert bot.start("echo", {"payload": payload}).approve().until("done")


def test_odd_values_are_shown_and_secrets_are_not(bot):
    run = bot.start("odd_values")
    assert "amount: 120.00" in run.card().words
    assert "api_key: ••••••" in run.card().words
    run.approve().until("done")
    assert run.effects[0]["api_key"] == "hunter2-secret"
    everything = [bot.slack.calls(), run.state, bot.audit("--thread", run.id), bot.process.err]
    assert "hunter" not in repr(everything)


def test_a_graph_keeps_its_store_and_gets_its_context_again(bot):
    run = bot.start("with_store", context={"tenant": "acme"}).approve()
    run.until("done")
    assert run.effects == [["acme", {"text": "hello"}]]


def test_a_run_with_no_gate_finishes_without_a_post(bot):
    run = bot.start("ungated")
    assert run.until("done")["outcome"] == "Waited."
    assert bot.sql(f"SELECT kind FROM sayso_messages WHERE thread_id = '{run.id}'") == []
    assert run.cards == []


def test_a_graph_that_raises_before_any_gate_is_announced(bot):
    run = bot.start("raises", {"payload": "Order 991 of Ada Lovelace is missing"})
    assert "ValueError: Order 991" in run.card("The run failed").words
    assert run.state["status"] == "failed"
    assert run.id in bot.process.err
    assert "Lovelace" not in bot.process.err


def test_every_change_of_state_is_audited(bot):
    run = bot.start("pay").approve()
    run.until("done")
    events = [row["event"] for row in bot.audit("--thread", run.id)]
    assert events == ["submitted", "running", "asked", "waiting", "approved", "running", "done"]


@pytest.mark.storm
def test_acknowledged_clicks_survive_kill_9(launch):
    bot = launch(graphs_in("plain.py", "pay"))
    runs = [bot.start("pay", {"seconds": 0.3}) for _ in range(20)]
    cards = [run.card() for run in runs]
    with ThreadPoolExecutor(20) as pool:
        assert all(pool.map(lambda card: bot.slack.click(ALICE, card, "Approve").ok, cards))
    bot.restart()
    for run, card in zip(runs, cards, strict=True):
        assert run.until("done")["outcome"] == "Paid."
        assert shows(card, "The run is done").buttons == []
        run.reply("Paid.")
        assert len(bot.slack.thread(card)) == 1


@pytest.mark.one_database
def test_the_loop_works_over_signed_http(launch):
    bot = launch(
        graphs_in("plain.py", "pay"),
        socket_mode=False,
        SLACK_CLIENT_ID="1",
        SLACK_CLIENT_SECRET="2",
    )
    bot.start("pay").approve().reply("Paid.")
    bot.start("pay").answer("Reject").reply("Declined")
    forged = {"x-slack-signature": "v0=00", "x-slack-request-timestamp": str(int(time.time()))}
    assert (
        bot.http.post("/slack/events", data={"command": "/triage"}, headers=forged).status_code
        == 401
    )
    for malformed in [
        {"data": {"payload": "{"}},
        {"json": {"authorizations": {"a": 1}}},
        {"json": {}, "headers": forged | {"x-slack-request-timestamp": "9" * 400}},
    ]:
        assert bot.http.post("/slack/events", **malformed).status_code == 400


@pytest.mark.one_database
def test_membership_is_checked_at_the_click_and_doubt_refuses(launch):
    bot = launch(graphs_in("plain.py", "pay"), SAYSO_APPROVERS=f"S0FINANCE,{BOB}")
    run = bot.start("pay")
    run.approve("U0DAVE")
    bot.told("U0DAVE", "not allowed to decide")

    bot.travel(61)
    bot.slack.fail("usergroups.list", status=500, times=None)
    bot.slack.fail("usergroups.users.list", status=500, times=None)
    run.approve(ALICE)
    bot.told(ALICE, "try again")
    form = run.form("Reject")  # it opens although nobody can be looked up
    bot.slack.submit(ALICE, {"Note": "Typed with care"}, form)
    assert "try again" in form.errors["Note"]

    bot.slack.heal()
    bot.slack.workspace.remove_member("S0FINANCE", ALICE)
    run.approve(ALICE)
    bot.told(ALICE, "not allowed to decide")
    assert run.gates[0]["status"] == "pending"
    run.approve("U0CAROL").until("done")
