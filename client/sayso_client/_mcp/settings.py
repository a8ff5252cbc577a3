"""Says which server is wrapped, for whom, and how long its calls may wait."""

import getpass
import os
import re
import socket
from dataclasses import dataclass, field
from pathlib import Path

from sayso_client._values import Json

# These differ from one start of a client to the next, and do not choose what a server acts on.
_SESSION_VARIABLE = re.compile(
    r"_|SHLVL|OLDPWD|COLUMNS|LINES|WINDOWID|GPG_TTY|INVOCATION_ID|JOURNAL_STREAM|XDG_SESSION_ID"
    r"|SSH_(AUTH_SOCK|AGENT_PID|CLIENT|CONNECTION|TTY)|(TERM|ITERM|TMUX|VSCODE)(_\w+)?"
    r"|CLAUDE_(PID|CODE_(SESSION_ID|SSE_PORT))|CODEX_THREAD_ID"
)


@dataclass(frozen=True)
class Settings:
    """These are the command's flags, with what it reads from its surroundings."""

    command: list[str]
    environment: dict[str, str] = field(repr=False)
    """The variables that the server is started with."""
    hold: float
    lapse: float
    allow_read_only: bool
    source: str | None
    requested_by: str | None
    folder: str = field(default_factory=lambda: str(Path.cwd()))
    account: str = field(default_factory=lambda: f"{_user()}@{socket.gethostname()}")

    def identity(self) -> Json:
        """Returns what two relays must have in common to share a card.

        The environment counts, since it alone may tell a test database from a live one.
        """
        lasting = {
            name: value
            for name, value in self.environment.items()
            if not _SESSION_VARIABLE.fullmatch(name)
        }
        return [self.source, self.requested_by, self.account, self.folder, self.command, lasting]


def server_environment(token: str) -> dict[str, str]:
    """Returns this process's variables, without Sayso's own or any other that holds the token."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SAYSO_") and token not in value.split()
    }


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return str(os.getuid())
