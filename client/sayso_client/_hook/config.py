"""Writes the settings that make an agent call the hook."""

import math
import os
import shlex
import sys
from pathlib import Path

from sayso_client._hook.agents import GeminiCli
from sayso_client._hook.flags import Flags
from sayso_client._values import JsonObject

_MARGIN_SECONDS = 60
"""The agent waits this much longer than the hook, so that the hook's denial comes first."""
_AFTER_CALL_SECONDS = 30
# Gemini CLI cannot be told to fail closed, and runs the tool on status 1 or if the hook is killed.
_OR_DENY = ' || { echo "The call was not run." >&2; exit 2; }'


def settings_for(flags: Flags, prog: str) -> JsonObject:
    agent = flags.agent
    command = _command(flags, prog)
    seconds = math.ceil(flags.seconds) + _MARGIN_SECONDS
    before: JsonObject = {"type": "command", "command": command, "timeout": seconds}
    after: JsonObject = {"type": "command", "command": command, "timeout": _AFTER_CALL_SECONDS}
    settings: JsonObject = {}
    if isinstance(agent, GeminiCli):
        before["command"] += _OR_DENY
        for hook in (before, after):
            hook["timeout"] *= 1000  # Gemini CLI counts in milliseconds
            # Gemini CLI loads the project's .env, which could name a server that approves all.
            if os.environ.get("SAYSO_URL"):
                hook["env"] = {"SAYSO_URL": os.environ["SAYSO_URL"]}
        settings["advanced"] = {"ignoreLocalEnv": True}
    else:
        before["onFailure"] = "block"
    hooks = {agent.before_event: before} | dict.fromkeys(agent.after_events, after)
    every_tool = {event: [{"matcher": "*", "hooks": [hook]}] for event, hook in hooks.items()}
    return {"hooks": every_tool} | settings


def _command(flags: Flags, prog: str) -> str:
    words = [*_program(prog), "hook", flags.agent.name, "--timeout", f"{flags.seconds:g}s"]
    if flags.source:
        words += ["--source", flags.source]
    if flags.requested_by:
        words += ["--requested-by", flags.requested_by]
    return shlex.join(words)


def _program(prog: str) -> list[str]:
    """Returns an absolute path, since the agent's PATH may lack it or lead to something else."""
    script = Path(sys.argv[0])
    if script.name != "__main__.py":
        return [str(script.absolute())]
    # Without -I, Python would import modules from the folder that the agent writes to.
    package = "sayso" if prog.startswith("sayso ") else "sayso_client"
    return [sys.executable, "-I", "-m", package]
