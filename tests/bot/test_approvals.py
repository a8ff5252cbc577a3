"""Approvals for agents that Sayso does not host, and `sayso ask`."""

import asyncio
import json
import signal
import statistics
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import aiohttp
import pytest

from tests.support.bot import ALICE, APPROVALS, BOB, CAROL, FINANCE, Run, graphs_in, shows
from tests.support.processes import Process
from tests.support.slack import eventually

GRAPHS = graphs_in("plain.py", "pay", "odd_values")
RULES = f"""
[[rule]]
name = "deploys"
graph = "ci"
channel = "{FINANCE}"

[source.ci]
token_env = "CI_TOKEN"
[source.legacy]
[source.trusted]
[graph.legacy]
answers = {{ approve = "yes", reject = "no" }}
[graph.trusted]
answers = "verdict"
"""
CI = {"Authorization": "Bearer ci-token"}
PAY = {"name": "pay", "args": {"amount": 120, "api_key": "hunter2-secret"}}
BATCH = {
    "action_requests": [{"name": "pay", "args": {"n": n}} for n in (1, 2)],
    "review_configs": [{"action_name": "pay", "allowed_decisions": ["approve", "reject"]}],
}


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(GRAPHS, rules=RULES, CI_TOKEN="ci-token")


def ask(bot, headers=None, **body):
    response = bot.http.post("/v1/approvals", json=body, headers=headers)
    assert response.status_code == 202, response.text
    assert (response.json()["status"], response.json()["verdict"]) == ("pending", None)
    return Run(bot, response.json()["id"])


def with_note(spec):
    return {"properties": {"approved": {"type": "boolean"}, "note": spec}, "required": ["note"]}


def get(run, wait=0):
    return run.bot.http.get(f"/v1/approvals/{run.id}", params={"wait": wait}).json()


def post(run, what, **body):
    return run.bot.http.post(f"/v1/approvals/{run.id}/{what}", json=body)


def test_an_approval_is_asked_waited_for_edited_and_reported(bot):
    run = ask(bot, question="Pay?", action=PAY, decisions=["approve", "edit", "reject"])
    assert post(run, "outcome", ok=True, text="Early").status_code == 409
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(get, run, 30)
        run.answer("Edit", {"amount": "80"})
        decided = waiting.result(5)
    assert (decided["status"], "resume" in decided) == ("approved", False)
    assert decided["verdict"]["args"] == {"amount": 80, "api_key": "hunter2-secret"}
    assert "done" not in shows(run.card(), "has not reported").words
    assert post(run, "cancel").status_code == 409
    assert bot.http.post(f"/v1/runs/{run.id}/cancel").status_code == 409

    statuses = [post(run, "outcome", ok=True, text=t).status_code for t in ("Paid", "Paid", "No")]
    assert statuses == [200, 200, 409]
    assert "hunter2" not in shows(run.card(), "Paid").words
    assert run.reply("Paid")


def test_a_failure_is_not_shown_as_done(bot):
    run = ask(bot, question="Pay?").approve()
    post(run, "outcome", ok=False, text="The bank is closed")
    assert "done" not in shows(run.card(), "reports that it failed").words
    assert "failed" in run.reply("The bank is closed").words


def test_an_outcome_that_comes_after_retention_keeps_no_text(launch):
    bot = launch(GRAPHS, SAYSO_RETENTION="30d")
    run = ask(bot, question="Pay?", action=PAY).approve()
    shows(run.card(), "has not reported")
    eventually(lambda: not bot.sql("SELECT 1 FROM sayso_messages WHERE state = 'owed'"))
    bot.travel(timedelta(days=31).total_seconds())
    bot.restart()
    eventually(lambda: not bot.sql("SELECT 1 FROM sayso_inputs"))

    (gate_id,) = [gate["id"] for gate in get(run)["gates"]]
    quote = "The bank refused hunter2-secret"
    assert post(run, "outcome", ok=False, text=quote, errors={gate_id: quote}).status_code == 200

    ours = ["sayso_gates", "sayso_audit", "sayso_messages", "sayso_runs"]
    stored = repr([bot.sql(f"SELECT * FROM {table}") for table in ours])
    assert "It failed." in stored
    assert "The bank" not in stored


def test_a_no_and_a_withdrawal_end_it(bot):
    rejected, withdrawn = ask(bot, question="Pay?"), ask(bot, question="Pay?")
    decided = get(rejected.answer("Reject", {"Note": "Why?"}), 5)
    assert (decided["status"], decided["verdict"]["note"]) == ("rejected", "Why?")
    assert post(rejected, "outcome", ok=True, text="Paid").status_code == 409
    card = withdrawn.card()
    assert [post(withdrawn, "cancel").json()["status"] for _ in range(2)] == ["withdrawn"] * 2
    assert shows(card, "Withdrawn").buttons == []


def test_a_repeat_asks_once_and_another_body_is_refused(bot):
    def status(key=None, **body):
        headers = {"Idempotency-Key": key} if key else {}
        return bot.http.post(
            "/v1/approvals", json={"question": "A?"} | body, headers=headers
        ).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(lambda _: status(id="a/b"), range(6))) == [200] * 5 + [202]
    assert [status(id="a/b", question="B?") for _ in range(2)] == [409, 409]
    assert [status("k"), status("k"), status("k", question="B?"), status("k", id="c")] == [
        202,
        200,
        409,
        409,
    ]
    assert status(id=bot.start("pay").id) == 409
    assert get(Run(bot, "a/b"))["status"] == "pending"


def test_a_batch_comes_back_as_the_value_to_resume_with(bot):
    run = ask(bot, interrupt=BATCH)
    assert get(run.approve(card=run.card("n: 1")))["status"] == "pending"
    decided = get(run.answer("Reject", {"Note": "No"}, card=run.card("n: 2")), 5)
    assert decided["status"] == "rejected"
    assert decided["resume"] == {
        "decisions": [{"type": "approve"}, {"type": "reject", "message": "No"}]
    }
    assert post(run, "outcome", ok=True, text="Paid one").status_code == 200


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("more", "resume"),
    [
        ({}, "absent"),
        ({"source": "legacy"}, "no"),
        ({"source": "trusted"}, False),
        ({"response_schema": {"type": "boolean"}}, False),
    ],
)
def test_a_plain_interrupt_is_sent_a_no_only_if_it_says_how(bot, more, resume):
    run = ask(bot, interrupt="Go?", **more)
    assert ("sends the agent nothing" in run.card().words) == (resume == "absent")
    assert get(run.answer("Reject"), 5).get("resume", "absent") == resume
    assert get(ask(bot, interrupt="Go?", **more).approve(), 5)["resume"]


def test_a_sources_token_reaches_its_own_approvals_and_nothing_else(bot):
    own, other = ask(bot, CI, question="Deploy?"), ask(bot, question="Pay?")
    assert (own.card().channel, other.card().channel) == (FINANCE, APPROVALS)
    laxer = bot.http.post("/v1/approvals", json={"question": "?", "source": "api"}, headers=CI)
    assert (laxer.status_code, laxer.json()["detail"][0]["field"]) == (403, "source")
    for method, path, status in [
        ("GET", f"approvals/{own.id}", 200),
        ("GET", f"approvals/{other.id}", 404),
        ("POST", f"approvals/{other.id}/cancel", 404),
        ("GET", "gates", 403),
        ("GET", f"runs/{own.id}", 403),
        ("POST", "tickets", 403),
    ]:
        assert bot.http.request(method, f"/v1/{path}", headers=CI).status_code == status
    assert get(own.approve(CAROL), 5)["status"] == "approved"


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "question"),
        ({"question": 1}, "question"),
        ({"question": "?", "requested_bye": BOB}, "requested_bye"),
        ({"question": "?", "decisions": ["accept"]}, "decisions.0"),
        ({"question": "?", "interrupt": "?"}, "question"),
        ({"question": "?", "source": "a b"}, "source"),
        ({"action": {"args": {"a": 1}, "schema": {"type": 5}}, "decisions": ["edit"]}, "action"),
        ({"interrupt": "?", "response_schema": {"properties": 5}}, "interrupt"),
        ({"action": {"args": {}}}, "question"),
        *[
            ({"interrupt": "?", "response_schema": with_note(spec)}, "response_schema")
            for spec in ({"$ref": "#/$defs/no"}, {"type": "x"}, {"pattern": "("})
        ],
    ],
)
def test_a_bad_approval_names_its_field_and_stores_nothing(bot, body, field):
    response = bot.http.post("/v1/approvals", json=body | {"id": "bad"})
    assert (response.status_code, response.json()["detail"][0]["field"]) == (422, field)
    assert bot.http.get("/v1/approvals/bad").status_code == 404


def test_an_approval_cannot_swallow_a_ticket_of_the_same_id(launch_once):
    bot = launch_once(GRAPHS[:1])
    ask(bot, id="T-1", question="Go?")
    assert bot.http.post("/v1/tickets", json={"id": "T-1", "body": "Hi"}).status_code == 409


def test_a_run_can_be_waited_for_and_its_state_read(bot):
    run = bot.start("odd_values", {"payload": {"password": "hunter2"}})
    assert bot.http.get(f"/v1/runs/{run.id}?wait=20").json()["status"] == "waiting"
    assert bot.http.get(f"/v1/runs/{run.id}?wait=61").json()["detail"][0]["field"] == "wait"
    values = bot.http.get(f"/v1/runs/{run.id}/state").json()["values"]
    assert values["payload"] == {"password": "••••••"}
    odd = bot.start("pay", thread_id=f"{run.id}/state")
    assert odd.state["thread_id"] == odd.id


@pytest.mark.storm
@pytest.mark.timed
def test_a_thousand_waiters_see_another_replicas_verdict_and_delay_no_ack(launch_replica):
    one = launch_replica(GRAPHS, socket_mode=False)
    two = launch_replica(GRAPHS, beside=one, socket_mode=False)
    awaited, *others = [ask(one, question="Go?") for _ in range(11)]
    cards = [run.card() for run in [awaited, *others]]

    def click(bot, card):
        bot.slack.sandbox.events_urls[:] = [f"{bot.url}/slack/events"]
        return bot.slack.click(ALICE, card, "Approve").seconds

    async def scenario():
        url, connector = (
            f"{one.url}/v1/approvals/{awaited.id}?wait=60",
            aiohttp.TCPConnector(limit=0),
        )
        async with aiohttp.ClientSession(
            connector=connector, headers=dict(one.http.headers)
        ) as http:

            async def wait():
                async with http.get(url) as response:
                    return (await response.json())["status"], time.monotonic()

            waiters = [asyncio.create_task(wait()) for _ in range(1000)]
            await asyncio.sleep(0.5)
            async with http.get(url.removesuffix("?wait=60")):  # it is read after all of theirs
                acks = [await asyncio.to_thread(click, one, card) for card in cards[1:]]
            assert (
                len(one.sql("SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"))
                < 60
            )
            async with http.get(url.removesuffix("?wait=60")):  # each reads again as it watches
                await asyncio.to_thread(click, two, cards[0])
            return acks, time.monotonic(), await asyncio.gather(*waiters)

    acks, clicked, answers = asyncio.run(scenario())
    assert statistics.median(acks) < 0.25
    assert {status for status, _ in answers} == {"approved"}
    assert min(at for _, at in answers) - clicked < 1


def asking(bot, *arguments, **env):
    question = f"Go {uuid.uuid4().hex}?"
    settings = {"SAYSO_URL": bot.url, "SAYSO_API_TOKEN": "test-token"} | env
    process = Process(["ask", question, *arguments], settings, bot.folder)
    eventually(lambda: question in process.err or process.code is not None)
    waiting = process.err.partition(" as ")[2].partition(":")[0]
    return process, Run(bot, waiting)


@pytest.mark.one_database
def test_a_command_runs_only_on_a_yes_and_reports_its_status(bot):
    command = ["--", "sh", "-c", "echo ran; exit 3"]
    (yes, approved), (no, rejected) = asking(bot, "--json", *command), asking(bot, *command)
    assert approved.card("sh -c 'echo ran; exit 3'").buttons == [
        "Approve",
        "Reject",
        "Approve with note",
    ]
    approved.approve().reply("exited with status 3")
    rejected.answer("Reject", {"Note": "Not today"})
    assert (yes.wait().code, yes.out.splitlines()[-1]) == (3, "ran")
    assert (no.wait().code, no.out, "Not today" in no.err) == (1, "", True)


@pytest.mark.storm
@pytest.mark.one_database
def test_ask_shows_its_link_and_run_and_its_id_is_spent_once(bot):
    name = uuid.uuid4().hex
    flags = ["--id", name, "--run", "release-7", "--link", "Job=https://ci.test/7?a=b"]
    settings = {"SAYSO_URL": bot.url, "SAYSO_API_TOKEN": "test-token"}
    arguments = ["ask", "Deploy?", *flags, "--", "echo", "ran"]
    first = Process(arguments, settings, bot.folder)
    eventually(lambda: name in first.err)
    run = Run(bot, name)
    assert "release-7" in run.card().words
    assert "https://ci.test/7?a=b" in json.dumps(run.card().blocks)
    run.approve()
    assert (first.wait().code, first.out) == (0, "ran\n")
    second = Process(arguments, settings, bot.folder).wait()
    assert (second.code, second.out, "spent" in second.err) == (2, "", True)


def test_ask_survives_a_restart_and_prints_edited_arguments(launch_once):
    bot = launch_once(GRAPHS)
    process, run = asking(bot, "--arg", "to=a=b", "--json")
    run.card()
    bot.restart()
    run.answer("Edit", {"to": "c"})
    assert (process.wait().code, json.loads(process.out)["verdict"]["args"]) == (0, {"to": "c"})


@pytest.mark.one_database
def test_ask_withdraws_its_card_when_it_stops_waiting(bot):
    (late, first), (stopped, second) = asking(bot, "--timeout", "1"), asking(bot)
    stopped.signal(signal.SIGINT)
    assert (late.wait().code, stopped.wait().code) == (1, 130)
    assert [get(run)["status"] for run in (first, second)] == ["withdrawn"] * 2
    assert "No verdict came within 1" in late.err
    assert first.card("Nobody answered in time")
    assert "in time" not in second.card("Withdrawn").words


@pytest.mark.one_database
def test_an_ask_that_is_killed_leaves_no_card_past_its_timeout(bot):
    process, run = asking(bot, "--timeout", "2")
    process.kill()
    assert run.card("Nobody answered in time").buttons == []


@pytest.mark.one_database
def test_ask_with_no_command_ends_its_card_and_tells_the_requester(bot):
    process, run = asking(bot, "--requested-by", BOB)
    run.approve()
    assert process.wait().code == 0
    assert "⏳" not in shows(run.card(), "does not report").words
    assert eventually(lambda: bot.slack.messages(BOB, containing="does not report"))


@pytest.mark.one_database
def test_ask_runs_no_command_on_a_yes_that_was_spent(bot):
    process, run = asking(bot, "--json", "--", "echo", "ran")
    process.signal(signal.SIGSTOP)
    claimed = post(run.approve(), "claim")
    process.signal(signal.SIGCONT)
    assert (claimed.status_code, process.wait().code, process.out) == (200, 2, "")
    assert "spent" in process.err


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        ([], {"SAYSO_API_TOKEN": "wrong"}, "This token is wrong"),
        ([], {"SAYSO_URL": "localhost:1"}, "SAYSO_URL"),
        (["--arg", "x"], {}, "NAME=VALUE"),
        (["--timeout", "soon"], {}, "not a duration"),
        (["--", "no-such-program"], {}, "no such command"),
    ],
)
def test_ask_exits_2_with_the_cause_of_an_error(bot, arguments, env, cause):
    process, _ = asking(bot, *arguments, **env)
    assert (process.wait().code, cause in process.err) == (2, True)
