"""The HTTP API."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.bot import Run, graphs_in
from tests.support.polling import poll


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(
        ["triage=sayso_triage.graph:graph", *graphs_in("plain.py", "pay", "turns")]
    )


def ticket(order=5000, **fields):
    body = f"Please refund my order {order}."
    email = f"customer{order}@example.com"
    return {"id": uuid.uuid4().hex[:12], "body": body, "customer_email": email} | fields


def test_a_ticket_delivered_many_times_gives_one_run_and_one_card(bot):
    given = ticket(5001)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: bot.http.post("/v1/tickets", json=given), range(8)))
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [202]
    run = Run(bot, given["id"])
    assert "no money moves" in run.card("$120.00").words
    assert "no money moves" in run.approve().reply("$120.00").words
    assert len(run.cards) == 1


def test_a_small_refund_needs_nobody(bot):
    given = ticket(6001, id=778899, subject="", status="open")
    assert bot.http.post("/v1/tickets", json=given).json()["thread_id"] == "778899"
    state = Run(bot, "778899").until("done")
    assert "$49.00" in state["outcome"]
    assert state["gates"] == []


def test_a_ticket_that_changes_while_it_waits_is_posted_once_in_the_thread(bot):
    given = ticket(5002)
    bot.http.post("/v1/tickets", json=given)
    run = Run(bot, given["id"])
    card = run.card()
    for body in ["It has turned up, <!channel>", given["body"], "It has turned up, <!channel>"]:
        assert bot.http.post("/v1/tickets", json=given | {"body": body}).status_code == 200
    assert not run.reply("It has turned up, <!channel>").pings
    run.answer("Reject", card=run.card("New message")).reply("Outcome")
    assert len(bot.slack.thread(card)) == 1


@pytest.mark.parametrize("noise", ["x" * 60_000, "\x00", "🎉" * 5000], ids=["long", "nul", "emoji"])
def test_any_ticket_text_gets_a_card(bot, noise):
    given = ticket(5003)
    bot.http.post("/v1/tickets", json=given | {"body": f"{given['body']} {noise}"})
    assert "Approve" in Run(bot, given["id"]).card().buttons


def test_repeats_and_further_input_on_a_thread(bot):
    def post(key=None, **fields):
        body = {"graph": "pay", "input": {"amount": 1}, "thread_id": "a/b c"} | fields
        return bot.http.post("/v1/runs", json=body, headers={"Idempotency-Key": key} if key else {})

    assert [post().status_code, post().status_code] == [202, 200]
    run = Run(bot, "a/b c")
    run.until("waiting")
    assert post(input={"amount": 2}).status_code == 409
    assert bot.http.post("/v1/runs/a/b c/cancel").status_code == 200
    assert post(input={"amount": 2}).status_code == 409

    first, again = post("key-1", thread_id=None), post("key-1", thread_id=None)
    assert (first.status_code, again.status_code) == (202, 200)
    assert first.json()["thread_id"] == again.json()["thread_id"]


def test_a_finished_thread_keeps_its_graph_and_cannot_be_cancelled(bot):
    run = bot.start("turns", {"payload": "Done."})
    run.until("done")
    other = {"graph": "pay", "input": {}, "thread_id": run.id}
    assert bot.http.post("/v1/runs", json=other).status_code == 409
    assert bot.http.post(f"/v1/runs/{run.id}/cancel").status_code == 409


def test_gates_are_paged_oldest_first(bot):
    ours = [bot.start("pay").until("waiting")["thread_id"] for _ in range(5)]
    listed, query = [], {"status": "pending", "limit": 2}
    while query.get("cursor", "") is not None:
        page = bot.http.get("/v1/gates", params=query).json()
        listed += [gate["thread_id"] for gate in page["gates"]]
        query["cursor"] = page["next"]
    assert [each for each in listed if each in ours] == ours


def _run(text):
    return "/v1/runs", '{"graph": "pay", "thread_id": "bad", "input": %s}' % text  # noqa: UP031


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("/v1/tickets", '{"id": "bad"}', 422, "body"),
        ("/v1/tickets", '{"id": "", "body": "x"}', 422, "id"),
        ("/v1/tickets", '{"id": "bad\\u0000", "body": "x"}', 422, "id"),
        ("/v1/tickets", '{"id": "bad", "body": "x", "requested_by": "@ann"}', 422, "requested_by"),
        ("/v1/tickets", "{", 422, "body"),
        ("/v1/tickets", "[]", 422, "body"),
        ("/v1/tickets", b"\xff\xfe\xfd", 422, "body"),
        ("/v1/runs", '{"graph": "other", "input": {}, "thread_id": "bad"}', 422, "graph"),
        ("/v1/runs", '{"graph": "pay", "input": {}, "query": "x"}', 422, "query"),
        (*_run("null"), 422, "input"),
        (*_run('{"n": NaN}'), 422, "input"),
        (*_run('{"n": 99999999999999999999}'), 422, "input"),
        (*_run("[" * 64 + "]" * 64), 422, "input"),
        (*_run("[" * 200_000), 422, "body"),
        (*_run(f'"{"x" * 1_100_000}"'), 413, "body"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_names_its_field_and_stores_nothing(bot, path, body, status, field):
    response = bot.http.post(path, content=body)
    assert (response.status_code, response.json()["detail"][0]["field"]) == (status, field)
    assert bot.http.get("/v1/runs/bad").status_code == 404


@pytest.mark.one_database
def test_a_bad_query_names_its_field(bot):
    assert bot.http.get("/v1/gates?status=open").json()["detail"][0]["field"] == "status"


@pytest.mark.parametrize("header", ["", "Bearer wrong", "Basic test-token"])
@pytest.mark.one_database
def test_the_api_needs_its_token(bot, header):
    assert bot.http.get("/v1/gates", headers={"Authorization": header}).status_code == 401
    refused = bot.http.post("/v1/runs", headers={"Authorization": header})
    assert refused.status_code == 401
    assert ("token is wrong" in refused.text) == (header == "Bearer wrong")


def test_the_api_is_closed_when_no_token_is_set(launch_once):
    bot = launch_once([], SAYSO_API_TOKEN="")
    assert "SAYSO_API_TOKEN is set" in bot.http.get("/v1/gates").text
    assert bot.http.get("/healthz").status_code == 200


def test_a_file_of_tickets_is_submitted_once_beside_the_server(bot):
    rows = [f"file-{n};Please refund order {n};customer{n}@example.com" for n in (5010, 6010)]
    (bot.folder / "t.csv").write_text("\n".join(["Ticket ID;Description;Requester email", *rows]))
    assert "2 tickets queued" in bot.cli("submit", "t.csv").out
    assert "0 tickets queued for the server; 2 seen before" in bot.cli("submit", "t.csv").out
    assert Run(bot, "file-5010").card()
    poll(lambda: Run(bot, "file-6010").state["status"] == "done")
