"""Loading graphs and settings, what stops a start, and `sayso doctor`."""

import json
import subprocess
import sys
import textwrap
from unittest.mock import Mock

import pytest
import sqlalchemy as sa
import yaml

from sayso.cli import tickets
from sayso.errors import SaysoError
from sayso.runners.kinds import HOSTED, KINDS
from sayso.settings import Settings, load_settings
from sayso.store.database import Database, wall_clock
from sayso.tickets.submit import Intake
from sayso.tickets.ticket import Ticket
from tests.support.bot import ALICE, APPROVALS, BOB, FINANCE, GRAPHS, GUEST, graphs_in, shows
from tests.support.postgres import free_port
from tests.support.processes import Process, clean_environment
from tests.support.slack import MANIFEST, Slack

PAY = graphs_in("plain.py", "pay")
BUILDER = """
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from tools import QUESTION

def ask(state):
    return {"yes": bool(interrupt(QUESTION))}

builder = StateGraph(dict).add_node(ask).add_edge(START, "ask")
"""


@pytest.fixture(scope="module")
def slack():
    with Slack() as slack:
        yield slack


@pytest.fixture
def sayso(slack, tmp_path):
    good = slack.env() | {"SAYSO_CHANNEL": APPROVALS, "SAYSO_APPROVERS": "channel"}

    def run(*arguments, **env):
        port = ["--port", free_port()] if arguments[0] == "serve" else []
        return Process([*arguments, *port], good | env, tmp_path).wait()

    return run


def write(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(text))


def test_each_wrong_setting_gets_one_plain_line(sayso):
    wrong = {
        "SLACK_BOT_TOKEN": "xoxp-a-user-token",
        "SAYSO_CHANNEL": "#approvals",
        "SAYSO_APPROVERS": "",
        "SAYSO_DATABASE_URL": "mysql://root:hunter2@127.0.0.1/db",
        "SAYSO_CONCURRENCY": "0",
        "SAYSO_STALE_AFTER": "soon",
        "SAYSO_DIGEST_CRON": "every day",
        "SAYSO_TIMEZONE": "Mars/Olympus",
        "SAYSO_COMMAND": "triage",
    }
    result = sayso("serve", SLACK_APP_TOKEN="", **wrong)
    assert result.code == 1
    named = sorted(line.partition(":")[0] for line in result.err.splitlines())
    assert named == sorted([*wrong, "SLACK_SIGNING_SECRET"])
    assert "hunter2" not in result.err
    assert "a-user-token" not in result.err


@pytest.mark.parametrize(
    ("env", "line"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, "SLACK_BOT_TOKEN: Slack answered auth.test with"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, "SLACK_APP_TOKEN: Slack answered apps.connections"),
        ({"SAYSO_DATABASE_URL": "sqlite:///:memory:"}, "would lose every waiting run"),
        ({"SAYSO_DIGEST_CRON": "0 0 9 * * * 2099"}, "SAYSO_DIGEST_CRON"),
        ({"SAYSO_RULES": "missing.toml"}, "SAYSO_RULES: cannot read missing.toml"),
        ({"TRIAGE_AUTO_LIMIT": "lots"}, "TRIAGE_AUTO_LIMIT"),
        ({"SAYSO_GRAPHS": "nowhere.py:graph"}, "there is no file nowhere.py"),
        ({"SAYSO_GRAPHS": "app.py"}, "Write FILE.py:ATTR"),
        ({"SAYSO_GRAPHS": f"{GRAPHS}/plain.py:payy"}, "Its graphs are: pay, echo"),
        ({"SAYSO_GRAPHS": f"{GRAPHS}/plain.py:store"}, "not a LangGraph graph"),
        ({"SAYSO_GRAPHS": "broken.py:graph"}, "raised ZeroDivisionError"),
        ({"SAYSO_GRAPHS": "unsafe.py:breakpoint"}, "static breakpoint"),
        ({"SAYSO_GRAPHS": "unsafe.py:outer"}, "checkpointer=False"),
        ({"SAYSO_GRAPHS": "unsafe.py:factory"}, "static breakpoint"),
    ],
    ids=lambda each: str(each)[-36:],
)
def test_what_cannot_work_stops_the_start_with_its_cause(sayso, tmp_path, env, line):
    unsafe = """
breakpoint = builder.compile(interrupt_before=["ask"])
inner = builder.compile(checkpointer=False)
outer = StateGraph(dict).add_node("call", lambda state: inner.invoke(state)).add_edge(START, "call")
factory = lambda: breakpoint
"""
    write(tmp_path, broken="1 / 0", tools="QUESTION = '?'", unsafe=BUILDER + unsafe)
    result = sayso("serve", **env)
    assert result.code == 1
    (only,) = result.err.splitlines()
    assert line in only


def test_an_unreachable_database_stops_the_start(sayso):
    result = sayso("serve", SAYSO_DATABASE_URL=f"postgres://u:hunter2@127.0.0.1:{free_port()}/db")
    assert result.err.startswith("SAYSO_DATABASE_URL: The database is not available")
    assert "hunter2" not in result.err


def test_a_second_server_on_one_sqlite_file_is_refused(launch_once):
    second = launch_once(PAY, beside=launch_once(PAY), wait=False).process.wait()
    assert second.code == 1
    assert "SQLite takes one server" in second.err


def test_a_database_from_a_newer_release_is_refused(launch):
    bot = launch(PAY)
    bot.process.kill()
    bot.sql("UPDATE sayso_version SET version_num = '9999'")
    assert "written by a newer release" in bot.spawn().process.wait().err


def test_files_named_graph_py_each_import_their_own_siblings(launch_once, tmp_path):
    for name in ("one", "two"):
        files = {"graph": BUILDER.replace("from tools", f"from {name}_tools"), "unused": ""}
        write(tmp_path / name, **files, **{f"{name}_tools": f"QUESTION = 'From {name}?'"})
    bot = launch_once(["one/graph.py:builder", "two=two/graph.py:builder"])
    bot.start("graph", {"n": 1}).approve().reply("yes: true")
    assert bot.start("two", {"n": 1}).card("From two?")
    assert bot.http.post("/v1/tickets", json={"id": "1", "body": "x"}).status_code == 422


def project(folder, graph, statement, tools, *empty):
    """A graph whose node makes the import `statement`, and that says at load what it got."""
    late = f"def late():\n    {statement}\n    return QUESTION"
    source = BUILDER.replace("from tools import QUESTION", late)
    source += "sayso_check = lambda: print('Got', late())"
    files = dict.fromkeys(empty, "") | {graph: source, tools: f"QUESTION = {folder.name!r}"}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    "layout",
    [
        ["graph.py", "from tools import QUESTION", "tools.py"],
        ["graph.py", "from src.agent.tools import QUESTION", "src/agent/tools.py"],
        ["agent/agent.py", "from agent.tools import QUESTION", "agent/tools.py"],
        ["agent/graph.py", "from tools import QUESTION", "agent/tools.py", "agent/__init__.py"],
        ["agent/graph.py", "from .tools import QUESTION", "agent/tools.py", "agent/__init__.py"],
    ],
    ids=lambda layout: layout[1].split()[1] + " in " + layout[0],
)
def test_a_project_loads_alone_and_is_refused_beside_one_with_its_names(sayso, tmp_path, layout):
    for name in "ab":
        project(tmp_path / name, *layout)
    a, b = (f"--graph={name}={name}/{layout[0]}:builder" for name in "ab")
    out = sayso("doctor", a, b).out
    assert ("Got a" in out, out.count("Got")) == (True, 1)
    assert f"Graph b/{layout[0]}:builder: it imports" in out
    assert "rename one" in out


def test_modules_from_two_dependencies_cannot_share_a_sibling(sayso, tmp_path):
    for name in "ab":
        project(tmp_path / name, f"{name}_graph.py", "from tools import QUESTION", "tools.py")
    config = {"dependencies": ["./a", "./b"], "graphs": {n: f"{n}_graph:builder" for n in "ab"}}
    (tmp_path / "langgraph.json").write_text(json.dumps(config))
    assert f"which is {tmp_path}/b/tools.py, but would get {tmp_path}/a/" in sayso("serve").err


def test_langgraph_json_gives_the_graphs_and_their_factories(launch_once, tmp_path):
    factories = """
from contextlib import asynccontextmanager

def plain():
    return builder

async def configured(config):
    assert config["configurable"]["thread_id"]
    return builder.compile()

@asynccontextmanager
async def managed(config):
    yield builder.compile()
"""
    source = BUILDER.replace("from tools", "from .tools") + factories
    write(tmp_path / "agent", __init__="", tools="QUESTION = 'Go?'", graph=source)
    graphs = {name: f"./agent/graph.py:{name}" for name in ("plain", "configured")}
    graphs["managed"] = {"path": "agent.graph:managed"}
    (tmp_path / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": graphs}))
    bot = launch_once([])
    for name in graphs:
        bot.start(name, {"n": 1}).approve().until("done")


def test_a_no_stays_a_no_under_strict_deserialising(launch_once):
    bot = launch_once(graphs_in("plain.py", "two_gates"))
    run = bot.start("two_gates").answer("Reject")
    card = run.card("Second?")
    bot.process.kill()
    # A fresh interpreter, because LangGraph reads this setting when it is imported.
    env = clean_environment() | bot.env | {"LANGGRAPH_STRICT_MSGPACK": "true"}
    command = [sys.executable, "-m", "sayso", "serve", f"--port={bot.port}", "--graph", *bot.graphs]
    with subprocess.Popen(command, env=env, cwd=bot.folder, stderr=subprocess.PIPE) as server:
        try:
            assert any(b'"ready"' in line for line in server.stderr)
            shows(run.approve(card=card).card("Second?"), "The run is done")
        finally:
            server.kill()
    assert run.effects == ["second", "first declined"]


def test_importing_sayso_loads_nothing_heavy():
    code = "import sys, sayso; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "sayso" in loaded.split()
    assert not {"slack_sdk", "dbos", "fastapi", "sqlalchemy", "langgraph"} & set(loaded.split())


def test_a_dry_run_needs_no_slack_and_stores_nothing(tmp_path):
    (tmp_path / "t.csv").write_text('id,body\n1,"Refund $1,200.50 please"\n2,Where is my refund?\n')
    result = Process(["submit", "t.csv", "--dry-run", "--json"], {}, tmp_path).wait()
    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [(row["intent"], row["amount"]) for row in rows] == [
        ("refund_request", 1200.5),
        ("refund_status", None),
    ]
    assert not (tmp_path / ".sayso").exists()
    refused = Process(["submit", "t.csv", "--dry-run", "--graph", *PAY], {}, tmp_path).wait()
    assert "needs a preview(ticket) function" in refused.err


def test_a_dry_run_leaves_out_the_graphs_of_an_agent_server(tmp_path):
    graphs = {"support": "sayso_triage.graph:graph", "billing": "./billing.js:graph"}
    (tmp_path / "langgraph.json").write_text(json.dumps({"graphs": graphs}))
    (tmp_path / "sayso.toml").write_text('[graph.billing]\nurl = "http://127.0.0.1:2024"\n')
    (tmp_path / "t.csv").write_text("id,body\n1,Where is my refund?\n")
    result = Process(["submit", "t.csv", "--dry-run", "--json"], {}, tmp_path).wait()
    assert result.code == 0, result.err
    assert json.loads(result.out)["intent"] == "refund_status"


def test_a_file_with_a_bad_row_submits_nothing(sayso, tmp_path):
    (tmp_path / "t.csv").write_text("id,body\n1,Refund please\n,No id\n")
    assert "line 3" in sayso("submit", "t.csv").err
    assert sayso("audit", "--json").out == ""


def test_tickets_are_queued_with_a_warning_beside_dev_and_without_stripe(sayso, slack, tmp_path):
    (tmp_path / ".sayso/dev").mkdir(parents=True)
    (tmp_path / ".sayso/dev/sayso.db").touch()
    (tmp_path / "t.csv").write_text("id,body\n1,Please refund order 5000\n")
    stripe = {"STRIPE_API_KEY": "sk_test_1", "STRIPE_API_URL": slack.url}  # it fails at once
    result = sayso("submit", "t.csv", **stripe)
    assert "add --dev" in result.err
    assert "without asking is not known: " in result.out
    assert "1 ticket queued" in result.out


@pytest.mark.parametrize(("specs", "at_once"), [([], True), (["none.py:graph"], False)])
def test_a_changed_ticket_is_not_lost_while_the_graph_cannot_be_loaded(
    specs, at_once, new_migrated_sqlite, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tickets, "load_graphs", Mock(side_effect=SaysoError("Broken.")))
    database = Database(sa.make_url(new_migrated_sqlite()), KINDS, wall_clock)
    unloaded = tickets.open_intake(database, load_settings(Settings), specs)
    assert "not known" in unloaded.extension.estimate([])

    def follow_ups(intake, body):
        intake.submit(Ticket(id="1", body=body))
        with database.read() as reader:
            return reader.start("1").input.get("follow_ups", [])

    assert follow_ups(unloaded, "Refund me") == []
    assert follow_ups(unloaded, "Never mind") == ["Never mind"] * at_once
    loaded = Intake(database, unloaded.graph, unloaded.runner, {"follow_ups"})
    assert follow_ups(loaded, "Never mind") == ["Never mind"]


def test_a_corrected_order_is_kept_whichever_follow_up_has_it(new_migrated_sqlite):
    database = Database(sa.make_url(new_migrated_sqlite()), KINDS, wall_clock)
    Intake(database, "triage", HOSTED, {"follow_ups"}).submit(
        Ticket(id="1", body="Refund me", order_id="A"),
        Ticket(id="1", body="Sorry, it is B", order_id="B"),
        Ticket(id="1", body="Thanks"),
    )
    with database.read() as reader:
        given = reader.start("1").input
    assert (given["order_id"], given["follow_ups"]) == ("B", ["Sorry, it is B", "Thanks"])


def test_doctor_passes_a_sound_set_up_and_posts_nothing(sayso, slack):
    result = sayso("doctor")
    assert (result.code, "FAIL" in result.out) == (0, False)
    assert not slack.calls("chat.postMessage")


def test_doctor_goes_on_past_a_wrong_setting(sayso):
    result = sayso("doctor", "--graph", "none.py:graph", SAYSO_TIMEZONE="x")
    assert result.err == "2 checks failed.\n"
    assert "there is no file" in result.out


def test_doctor_gives_the_cure_for_each_failure(tmp_path):
    rules = f"""
    [[rule]]
    name = "guests"
    channel = "{FINANCE}"
    approvers = ["{GUEST}"]
    [[rule]]
    name = "unknown group"
    approvers = ["S0MISSING"]
    [[rule]]
    name = "too few"
    approvers = ["S0FINANCE"]
    quorum = 3
    escalate_after = "3d"
    escalate_to = ["{BOB}", "{ALICE}", "U0DAVE"]
    """
    (tmp_path / "sayso.toml").write_text(rules)
    manifest = yaml.safe_load(MANIFEST.read_text())
    manifest["oauth_config"]["scopes"]["bot"].remove("im:history")
    with Slack(manifest=manifest) as slack:
        slack.workspace.remove_bot(APPROVALS)
        slack.workspace.archive(FINANCE)
        env = slack.env() | {"SAYSO_CHANNEL": APPROVALS, "SAYSO_APPROVERS": BOB}
        result = Process(["doctor", "--graph", "none.py:graph"], env, tmp_path).wait()
    assert (result.code, result.err) == (1, "7 checks failed.\n")
    cures = ["Missing im:history", "/invite", "Unarchive", "not an active full member"]
    cures += ["Copy group ID", "lower the quorum", "there is no file"]
    assert [cure for cure in cures if cure not in result.out] == []
