"""Runs the vendors' own programs with the printed settings, against a scripted model.

pytest collects this file only if it is named. docs/tested.md has the command.
"""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.hook.scripted_model import scripted_model
from tests.support.bot import Run, shows
from tests.support.postgres import free_port
from tests.support.slack import eventually

pytestmark = pytest.mark.one_database

CODEX_CONFIG = """
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
"""
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
}
RULES = """
[[rule]]
name = "one file"
graph = "api"
commands = ["touch ruled.txt"]
decide = "approve"
"""
SHELL_TOOLS = {
    "claude": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "gemini": ("run_shell_command", "command"),
}


def set_up_claude(home, settings, url):
    (home / "settings.json").write_text(json.dumps(settings))
    switches = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY"]
    switches += ["DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER"]
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "made-up"} | dict.fromkeys(switches, "1")
    return ["-p", "Go", "--allowedTools", "Bash", "--permission-mode", "default"], env


def set_up_codex(home, settings, url):
    (home / "hooks.json").write_text(json.dumps(settings))
    (home / "config.toml").write_text(CODEX_CONFIG.format(url=url))
    flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
    return ["exec", *flags, "--sandbox", "danger-full-access", "Go"], {}


def set_up_gemini(home, settings, url):
    (home / "settings.json").write_text(json.dumps(settings | GEMINI_SETTINGS))
    env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "made-up"}
    return ["--yolo", "--model", "scripted", "-p", "Go"], env


SET_UP = {"claude": set_up_claude, "codex": set_up_codex, "gemini": set_up_gemini}


class Agent:
    """Its own permissions allow every command, so only the hook can stop one."""

    def __init__(self, name, bot, folder):
        self.name = name
        self.bot = bot
        self.home = folder / "home"
        self.project = folder / "project"
        (self.home / f".{name}").mkdir(parents=True)
        self.project.mkdir()

    @contextmanager
    def running(self, command, *flags, change=("", ""), **settings):
        """`change` is a replacement to make in the printed settings."""
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        env |= {"SAYSO_URL": self.bot.url, "SAYSO_API_TOKEN": "test-token"} | settings
        printing = ["sayso-client", "hook", self.name, "--print-config", *flags]
        printed = subprocess.check_output(printing, env=env, text=True).replace(*change)
        tool, argument = SHELL_TOOLS[self.name]
        with scripted_model(tool, {argument: command}) as model:
            set_up = SET_UP[self.name]
            arguments, more = set_up(self.home / f".{self.name}", json.loads(printed), model.url)
            env |= more | {"HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
            with subprocess.Popen(
                [self.name, *arguments], env=env, cwd=self.project, stdin=subprocess.DEVNULL
            ) as process:
                try:
                    yield
                    process.wait(90)
                finally:
                    process.kill()
        assert len(model.heard) > 1, "The model was not given the call's result."
        assert model.refused == []
        self.heard = model.heard[-1]

    def asked(self):
        def pending():
            return self.bot.http.get("/v1/gates?status=pending").json()["gates"]

        return Run(self.bot, eventually(pending, 90)[0]["thread_id"])

    @property
    def files(self):
        return sorted(file.name for file in self.project.glob("*.txt"))


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES)


@pytest.fixture(params=SET_UP)
def agent(request, bot, tmp_path):
    assert shutil.which(request.param), f"Put {request.param} on the PATH."
    return Agent(request.param, bot, tmp_path)


def test_a_yes_runs_the_command_and_the_model_hears_the_note(agent):
    with agent.running("touch a.txt"):
        run = agent.asked().answer("Approve with note", {"Note": "Only this once"})
    assert agent.files == ["a.txt"]
    assert "Only this once" in agent.heard
    assert run.reply("The call")


def test_a_rules_yes_runs_the_command(agent):
    with agent.running("touch ruled.txt"):
        pass
    assert agent.files == ["ruled.txt"]


def test_an_edit_is_what_runs(agent):
    with agent.running("touch a.txt"):
        run = agent.asked().answer("Edit", {"command": "touch b.txt"})
    assert agent.files == ["b.txt"]
    assert "A reviewer edited this call" in agent.heard
    assert run.reply("The call")


def test_a_no_stops_the_command_and_the_model_hears_why(agent):
    with agent.running("touch a.txt"):
        agent.asked().answer("Reject", {"Note": "Not on a Friday"})
    assert agent.files == []
    assert "Not on a Friday" in agent.heard


def test_a_command_that_fails_is_not_shown_as_a_success(agent):
    with agent.running("exit 3"):
        run = agent.asked().approve()
    assert run.reply("does not say" if agent.name == "codex" else "3")
    if agent.name != "codex":
        assert shows(run.card(), "⚠️")


def test_a_timeout_denies(agent):
    with agent.running("touch a.txt", "--timeout", "3s"):
        pass
    assert agent.files == []
    assert "Nobody answered in time" in agent.heard


def test_a_server_that_is_down_denies(agent):
    with agent.running("touch a.txt", SAYSO_URL=f"http://127.0.0.1:{free_port()}"):
        pass
    assert agent.files == []
    assert "Sayso does not answer" in agent.heard


@pytest.mark.parametrize(
    "change",
    [("--timeout", "--time-out"), ("bin/sayso-client", "bin/missing"), ('"/', '"false /')],
    ids=["bad flag", "not installed", "crash"],
)
def test_a_hook_that_cannot_work_denies(agent, change):
    with agent.running("touch a.txt", change=change):
        pass
    assert agent.files == []
