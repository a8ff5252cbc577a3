"""What the hook adds to a tool call that a rule approves."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.bench.rig import ROOT, rig
from tests.hook.events import before
from tests.support.bot import EXAMPLES
from tests.support.processes import clean_environment

ROUNDS = 21


def hook(postgres):
    """Uses the client's own environment, where httpx loads none of its optional libraries."""
    python = ROOT / ".venv-client/bin/python"
    if not python.exists():
        yield "A hook: run make agents to measure it", "", "1.5 or less", False
        return
    rules = str(EXAMPLES / "coding_agents/sayso.toml")
    with rig(postgres, SAYSO_RULES=rules) as one, tempfile.TemporaryDirectory() as state:
        env = clean_environment() | {"SAYSO_URL": one.bot.url, "SAYSO_API_TOKEN": "test-token"}
        env |= {"PYTHONPATH": str(ROOT / "client"), "XDG_STATE_HOME": state}
        for name, hook in [
            ("sayso-client hook", [python, "-m", "sayso_client"]),
            ("sayso hook", [sys.executable, "-m", "sayso"]),
        ]:
            hooks = []
            imports = []
            for _ in range(ROUNDS):
                hooks.append(_milliseconds([*hook, "hook", "claude", "--timeout", "20s"], env))
                imports.append(_milliseconds([python, "-c", "import httpx"], env))
            ours = median(hooks)
            theirs = median(imports)
            figure = f"{ours:.0f} ms / {theirs:.0f} ms = {ours / theirs:.2f}"
            yield f"{name} / import httpx, median", figure, "1.5 or less", ours <= 1.5 * theirs


def _milliseconds(command, env):
    event = json.dumps(before("claude", args={"command": "git status"}))
    started = time.perf_counter()
    printed = subprocess.check_output(command, input=event, env=env, cwd=Path.home(), text=True)
    assert printed == ""
    return 1000 * (time.perf_counter() - started)
