"""Reads the command line of `hook`."""

import argparse
from dataclasses import dataclass
from typing import NoReturn

from sayso_client._cli import COMMANDS
from sayso_client._hook.agents import AGENTS, Agent
from sayso_client._options import add_asker_flags, duration
from sayso_client._results import SaysoError

_DEFAULT_SECONDS = 540
_MARGIN_SECONDS = 10
_LONGEST_DAYS = 7  # past 24 days, Node's timers overflow and fire at once


@dataclass(frozen=True)
class Flags:
    """The flags say which agent asks, in whose name, and how long it can wait."""

    agent: Agent
    seconds: float
    source: str | None
    requested_by: str | None
    print_config: bool


class _Parser(argparse.ArgumentParser):
    """This parser raises, so that a bad flag is denied as any other error is."""

    def error(self, message: str) -> NoReturn:
        raise SaysoError(f"{self.prog}: {message}")


def read_flags(argv: list[str], prog: str) -> Flags:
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
        seconds = _DEFAULT_SECONDS
    else:  # these settings were written by hand, and may leave the agent's limit as it is
        seconds = min(_DEFAULT_SECONDS, agent.default_limit_seconds - _MARGIN_SECONDS)
    if not 0 < seconds <= _LONGEST_DAYS * 86400:
        parser.error(f"--timeout must be longer than 0s, and at most {_LONGEST_DAYS}d")
    return Flags(agent, seconds, parsed.source, parsed.requested_by, parsed.print_config)
