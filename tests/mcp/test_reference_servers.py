"""The official SDK's client and real servers, with a relay that has only the client installed."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.mcp.wire import card_with, cards_with, outcome, sayso_environment, unique
from tests.support.bot import ALICE, Run
from tests.support.processes import clean_environment

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([])


@pytest.fixture
def sdk_client(bot, agents_bin, client_bin, tmp_path):
    @contextmanager
    def start(server, calls, mode="auto"):
        relay = [client_bin / "sayso-client", "mcp", "--allow-read-only", "--hold", "100s", "--"]
        given = {
            "command": [str(part) for part in (*relay, *server)],
            "env": sayso_environment(bot, tmp_path),
            "mode": mode,
            "calls": calls,
        }
        command = [agents_bin / "python", HERE / "sdk_client.py", json.dumps(given)]
        with subprocess.Popen(command, env=clean_environment(), stdout=subprocess.PIPE) as client:
            try:
                yield map(json.loads, client.stdout)
                assert client.wait(30) == 0
            finally:
                client.kill()

    return start


def test_the_relays_environment_has_neither_the_server_nor_an_sdk(client_bin, tmp_path):
    for module in ("sayso", "langgraph", "mcp"):
        command = [client_bin / "python", "-c", f"import {module}"]
        tried = subprocess.run(command, env=clean_environment(), cwd=tmp_path, capture_output=True)
        assert f"No module named '{module}'" in tried.stderr.decode()


def test_a_write_is_edited_approved_and_done_once_across_a_restart_of_sayso(
    bot, sdk_client, agents_bin, tmp_path
):
    filesystem = agents_bin.parent / "node_modules/.bin/mcp-server-filesystem"
    # A second write would leave the same file, so what the server receives is logged.
    received = tmp_path / "received"
    server = ["sh", "-c", 'tee "$0" | "$@"', received, filesystem, tmp_path]
    file = tmp_path / "notes.txt"
    write = ["write_file", {"path": str(file), "content": "Ship on Friday."}]
    read = ["read_text_file", {"path": str(file)}]
    with sdk_client(server, [write, read, write]) as results:
        card = card_with(bot, "Ship on Friday.")
        bot.restart()
        assert not file.exists()
        Run(bot, None).answer("Edit", {"content": "Ship on Monday."}, card=card)
        written = next(results)
        assert (written["revision"], written["is_error"]) == ("2025-11-25", False)
        assert "Waiting for approval." in written["progress"]
        assert next(results)["text"] == "Ship on Monday."
        assert outcome(bot, card, "Successfully wrote")

        file.unlink()
        Run(bot, None).answer("Reject", card=card_with(bot, "write_file", 1))
        assert next(results)["is_error"]
    assert not file.exists()
    assert received.read_text().count("write_file") == 1


def test_a_commit_is_refused_and_then_made_in_the_newer_revision(
    bot, sdk_client, agents_bin, tmp_path
):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", tmp_path, *arguments], text=True)

    git("init", "--quiet")
    (tmp_path / "notes.txt").touch()
    git("add", "notes.txt")
    repository = {"repo_path": str(tmp_path)}
    commit = ["git_commit", repository | {"message": "Add notes"}]
    calls = [["git_status", repository], commit, commit]
    with sdk_client([agents_bin / "mcp-server-git"], calls) as results:
        status = next(results)
        assert (status["revision"], status["is_error"]) == ("2026-07-28", False)
        Run(bot, None).answer("Reject", card=card_with(bot, "git_commit"))
        assert "rejected" in next(results)["text"]
        assert git("log", "--all") == ""
        assert bot.slack.click(ALICE, card_with(bot, "git_commit", 1), "Approve").ok
        assert not next(results)["is_error"]
    assert git("log", "--format=%s") == "Add notes\n"


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_one_elicitation_is_one_card(bot, sdk_client, agents_bin, mode, revision):
    wall = unique()
    server = [agents_bin / "python", HERE / "eliciting_server.py"]
    with sdk_client(server, [["paint", {"wall": wall}]], mode) as results:
        card = card_with(bot, wall)
        Run(bot, None).answer("Edit", {"wall": f"{wall}-north"}, card=card)
        painted = next(results)
    assert (painted["revision"], painted["text"]) == (revision, f"Painted {wall}-north green.")
    assert outcome(bot, card, "Painted")
    assert len(cards_with(bot, wall)) == 1
