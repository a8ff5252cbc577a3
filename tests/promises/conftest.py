"""One bot and one Agent Server for the whole suite.

A test that takes `start` runs once for each way in. Each `@pytest.mark.rule(key=value)` on it
becomes a rule that matches only that test's jobs, in the order written. In a value, `$way` stands
for the name of the graph or source.
"""

import json
import shutil
from contextlib import closing, nullcontext
from pathlib import Path

import pytest

from tests.promises.ways import WAYS
from tests.support.agent_server import AgentServer
from tests.support.bot import Bot
from tests.support.slack import Slack

AGENT = Path(__file__).with_name("agent.py")


@pytest.fixture(scope="session")
def agent_server(tmp_path_factory):
    """Is None if the server is not installed, so that the other ways are still tested."""
    folder = tmp_path_factory.mktemp("agent_server")
    shutil.copy(AGENT, folder)
    graphs = {name: f"./agent.py:{name}" for name in ("careful", "careless")}
    (folder / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": graphs}))
    with AgentServer(folder) if AgentServer.program.exists() else nullcontext() as server:
        yield server


@pytest.fixture(scope="session")
def bot(request, agent_server, new_migrated_sqlite, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot")
    tests = [item for item in request.session.items if item.get_closest_marker("rule")]
    rules = [_rules(test) for test in tests if agent_server or _way(test) != "agent_server"]
    (folder / "sayso.toml").write_text("\n".join([_graphs_and_sources(agent_server), *rules]))
    hosted = [f"hosted={AGENT}:careful", f"hosted_careless={AGENT}:careless"]
    with (
        Slack() as slack,
        closing(Bot(slack, folder, new_migrated_sqlite(), hosted).spawn()) as bot,
    ):
        yield bot.ready()


@pytest.fixture(scope="session")
def doctor(bot):
    """What `sayso doctor` prints."""
    return bot.cli("doctor", *(part for graph in bot.graphs for part in ("--graph", graph))).out


@pytest.fixture(params=WAYS)
def way(request, agent_server):
    if request.param == "agent_server" and not agent_server:
        pytest.skip("langgraph is not installed: run make agent-server")
    return WAYS[request.param]


@pytest.fixture
def action(request, way):
    """The action that the test's rules match. The first of them has this name too."""
    return _action(request.node)


@pytest.fixture
def start(bot, way, action):
    """Starts a job that makes a payment of each amount, one after another."""
    jobs = []

    def start(*amounts, action=action, **options):
        jobs.append(way(bot, action, amounts, **options))
        jobs[-1].start()
        return jobs[-1]

    yield start
    bot.slack.heal()
    for job in jobs:
        job.close()


def _graphs_and_sources(server):
    tables = []
    for source in ("http", "run_graph"):
        tables += [f"[source.{source}]", f"[source.{source}_careless]"]
        tables += [f"[graph.{source}]", 'answers = "verdict"']
    if server:
        url = f'url = "{server.url}"'
        tables += ["[graph.agent_server]", url, 'assistant = "careful"', 'answers = "verdict"']
        tables += ["[graph.agent_server_careless]", url, 'assistant = "careless"']
    return "\n".join(tables)


def _rules(test):
    lines = []
    marks = reversed(list(test.iter_markers("rule")))  # decorators apply from the bottom up
    for number, mark in enumerate(marks):
        name = f"{_action(test)} {number + 1}" if number else _action(test)
        keys = {"name": name, "action": _action(test)} | mark.kwargs
        lines += ["[[rule]]", *(f"{key} = {_toml(value)}" for key, value in keys.items())]
    return "\n".join(lines).replace("$way", _way(test))


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(part)}" for key, part in value.items()) + "}"
    return json.dumps(value)


def _way(test):
    return test.callspec.params["way"]


def _action(test):
    return f"{_way(test)}_{test.originalname.removeprefix('test_')[:40]}"
