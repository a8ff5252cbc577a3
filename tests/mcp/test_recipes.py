"""The recipes in examples/recipes/, each run as a program against a real Sayso."""

import os
import subprocess
from contextlib import contextmanager

import pytest
import yaml

from tests.mcp.wire import card_with, outcome, sayso_environment, unique
from tests.support.bot import ALICE, EXAMPLES, Run
from tests.support.processes import clean_environment

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

RECIPES = EXAMPLES / "recipes"
AGENTS = ["with_pydantic_ai.py", "with_openai_agents.py", "with_fetch.mts"]


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([])


@pytest.fixture(scope="module", params=AGENTS)
def recipe(request, agents_bin, tmp_path_factory):
    """Gives the command that runs a recipe. TypeScript is first compiled, with strict types."""
    source = RECIPES / request.param
    if source.suffix == ".py":
        return [agents_bin / "python", source]
    modules = agents_bin.parent / "node_modules"
    built = tmp_path_factory.mktemp("built")
    options = ["--strict", "--skipLibCheck", "--module", "nodenext", "--outDir", built]
    types = ["--typeRoots", modules / "@types", "--types", "node"]
    subprocess.run([modules / ".bin/tsc", *options, *types, source], check=True, cwd=built)
    return ["node", built / "with_fetch.mjs"]


@contextmanager
def started(command, bot, folder, **env):
    """Gives a function that waits for the program, and returns its status and all its output."""
    env = clean_environment() | sayso_environment(bot, folder) | env
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, env=env, **output) as process:

        def finish():
            printed, _ = process.communicate(timeout=60)
            return process.returncode, printed

        try:
            yield finish
        finally:
            process.kill()


def test_a_yes_pays_what_was_approved_and_only_once(bot, recipe, tmp_path):
    ticket = unique()
    takes_edits = "openai" not in recipe[1].name
    with started([*recipe, ticket, "90"], bot, tmp_path) as finish:
        card = card_with(bot, ticket)
        assert ("Edit" in card.buttons) == takes_edits
        if takes_edits:
            Run(bot, None).answer("Edit", {"amount": "10"}, card=card)
        else:
            assert bot.slack.click(ALICE, card, "Approve").ok
        paid = 10 if takes_edits else 90
        assert finish() == (0, f"Paid {paid}.\nThe model heard: Refunded {paid}.\n")
    assert outcome(bot, card, f"Refunded {paid}.")

    with started([*recipe, ticket, "90"], bot, tmp_path) as finish:
        status, printed = finish()
    assert status != 0
    assert "spent" in printed
    assert "Paid" not in printed


def test_a_no_pays_nothing(bot, recipe, tmp_path):
    ticket = unique()
    with started([*recipe, ticket, "90"], bot, tmp_path) as finish:
        Run(bot, None).answer("Reject", card=card_with(bot, ticket))
        status, printed = finish()
    assert (status, printed.strip()) == (0, "The model heard: Not approved.")


def test_a_failure_is_the_outcome(bot, recipe, tmp_path):
    ticket = unique()
    with started([*recipe, ticket, "5000"], bot, tmp_path) as finish:
        card = card_with(bot, ticket)
        assert bot.slack.click(ALICE, card, "Approve").ok
        assert finish()[0] != 0
    assert outcome(bot, card, "The bank refused it.")
    assert bot.http.get(f"/v1/approvals/{ticket}-call-1").json()["outcome"]["ok"] is False


def test_the_workflow_deploys_once_on_a_yes_and_fails_otherwise(bot, client_bin, tmp_path):
    steps = yaml.safe_load((RECIPES / "github_actions.yml").read_text())["jobs"]["deploy"]["steps"]
    install, deploy = (["bash", "-e", "-c", step["run"]] for step in steps if "run" in step)
    script = tmp_path / "deploy.sh"
    script.write_text('#!/bin/sh\necho "$1" >> deployed\n')
    script.chmod(0o755)
    tag = "v2;$(false)"
    runner = {
        "PATH": f"{client_bin}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_REF_NAME": tag,
        "GITHUB_SHA": "0a1b2c3",
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_REPOSITORY": "acme/shop",
    }

    def run(command, run_id, button=None, **env):
        with started(command, bot, tmp_path, GITHUB_RUN_ID=run_id, **runner, **env) as finish:
            if button == "Approve":
                assert bot.slack.click(ALICE, card_with(bot, f"deploy-{run_id}"), button).ok
            elif button:
                Run(bot, None).answer(button, card=card_with(bot, f"deploy-{run_id}"))
            return finish()[0]

    assert run(install, "1", SAYSO_CLIENT="sayso-client", PIP_NO_INDEX="1") == 0
    assert run(deploy, "1", "Reject") == 1
    assert run(deploy, "2", SAYSO_API_TOKEN="wrong") == 2
    assert run(deploy, "3", "Approve") == 0
    assert run(deploy, "3") != 0
    assert (tmp_path / "deployed").read_text() == f"{tag}\n"
    assert bot.http.get("/v1/approvals/deploy-3").json()["outcome"]["ok"] is True
