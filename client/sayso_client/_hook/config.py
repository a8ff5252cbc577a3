"""Builds what `sayso hook --print-config` prints, for a user to paste into an agent's settings.

These settings make a coding agent run the hook before each tool call, to ask Sayso, and again after
the call, to report how it ended. They also make the agent deny the call if the hook itself fails.
"""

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
"""The agent's time limit for the hook after a call, which waits for no person."""
# Gemini CLI runs the tool if its hook exits with status 1 or is killed, and has no setting to
# change that. This shell suffix turns every failure into status 2 with a message, which is a
# denial.
_OR_DENY = ' || { echo "The call was not run." >&2; exit 2; }'


def settings_for(flags: Flags, prog: str) -> JsonObject:
    """Returns the settings for `flags.agent`. `prog` is this command, such as "sayso hook"."""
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
    """Returns the shell command by which the agent is to run the hook."""
    words = [*_program(prog), "hook", flags.agent.name, "--timeout", f"{flags.seconds:g}s"]
    if flags.source:
        words += ["--source", flags.source]
    if flags.requested_by:
        words += ["--requested-by", flags.requested_by]
    return shlex.join(words)


def _program(prog: str) -> list[str]:
    """Returns the words that start this program, as a script or with `python -m`.

    The path is absolute, since the agent's PATH may lack the program or lead to another one.
    """
    script = Path(sys.argv[0])
    if script.name != "__main__.py":
        return [str(script.absolute())]
    # Without -I, Python would import modules from the folder that the agent writes to.
    package = "sayso" if prog.startswith("sayso ") else "sayso_client"
    return [sys.executable, "-I", "-m", package]
