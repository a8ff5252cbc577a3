"""Reads the command line of `sayso hook`, and works out how long the hook may wait for a verdict.

A coding agent, such as Claude Code, runs the hook before each tool call, and the hook asks Sayso
whether the call may go on. The agent has its own time limit for a hook, and may run the tool
unapproved when that limit passes. So the hook must stop waiting first, and deny the call.
"""

import argparse
from dataclasses import dataclass
from typing import NoReturn

from sayso_client._cli import COMMANDS
from sayso_client._hook.agents import AGENTS, Agent
from sayso_client._options import add_asker_flags, duration
from sayso_client._results import SaysoError

_DEFAULT_SECONDS = 540
"""Nine minutes, which is within the ten that Claude Code and Codex give a hook by default."""
_MARGIN_SECONDS = 10
"""The time left before the agent's own limit, in which to withdraw the card and deny the call."""
_LONGEST_DAYS = 7
"""The longest `--timeout`, which is a round figure well below what an agent can time.

`--print-config` sets the agent's own limit from `--timeout`. An agent that runs on Node.js, such as
Gemini CLI, cannot time more than 2**31 milliseconds (24.8 days): a longer timer fires at once.
"""


@dataclass(frozen=True)
class Flags:
    """The flags say which agent asks, in whose name, and how long it can wait."""

    agent: Agent
    """The coding agent that runs the hook."""
    seconds: float
    """How long the hook waits for a verdict before it denies the tool call."""
    source: str | None
    """The name of the program that asks, which rules can match. None leaves it to Sayso."""
    requested_by: str | None
    """The Slack id of the agent's user, who then may not approve the call."""
    print_config: bool
    """Whether to print the settings that install the hook in the agent, and ask nothing."""


class _Parser(argparse.ArgumentParser):
    """Raises on a bad flag, where argparse would exit.

    The hook then denies the tool call, as it does after any other error.
    """

    def error(self, message: str) -> NoReturn:
        raise SaysoError(f"{self.prog}: {message}")


def read_flags(argv: list[str], prog: str) -> Flags:
    """Returns the flags in `argv`, or raises `SaysoError`. `prog` names the command in messages."""
    parser = _Parser(
        prog,
        description=f"{COMMANDS['hook']} It reads the agent's event on standard input.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("agent", choices=AGENTS)
    add("--timeout", type=duration, metavar="DURATION", help="Deny after this long: 90s, 9m.")
    add_asker_flags(parser)
    add("--print-config", action="store_true", help="Print the settings to paste into the agent.")
    parsed = parser.parse_args(argv)
    agent = AGENTS[parsed.agent]
    if parsed.timeout is not None:
        seconds = parsed.timeout
    elif parsed.print_config:
        # The printed settings also set the agent's own limit, to more than this wait.
        seconds = _DEFAULT_SECONDS
    else:
        # Printed settings always pass --timeout, so the agent's settings were written by hand. They
        # may have kept the agent's default limit, which for Gemini CLI is only 60 seconds.
        seconds = min(_DEFAULT_SECONDS, agent.default_limit_seconds - _MARGIN_SECONDS)
    if not 0 < seconds <= _LONGEST_DAYS * 86400:
        parser.error(f"--timeout must be longer than 0s, and at most {_LONGEST_DAYS}d")
    return Flags(agent, seconds, parsed.source, parsed.requested_by, parsed.print_config)
