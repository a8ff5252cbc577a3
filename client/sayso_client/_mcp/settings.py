"""The settings of `sayso mcp`, the relay that asks Sayso before each tool call to an MCP server.

They say which MCP server to start, for whom the relay asks, and how long a call may wait.
"""

import getpass
import os
import re
import socket
from dataclasses import dataclass, field
from pathlib import Path

from sayso_client._values import Json

# Matches the environment variables of one login, terminal or agent session, such as SSH_TTY or
# TMUX_PANE. They differ from one start of an MCP client to the next, and do not choose what the MCP
# server acts on, so `identity` leaves them out.
_SESSION_VARIABLE = re.compile(
    r"_|SHLVL|OLDPWD|COLUMNS|LINES|WINDOWID|GPG_TTY|INVOCATION_ID|JOURNAL_STREAM|XDG_SESSION_ID"
    r"|SSH_(AUTH_SOCK|AGENT_PID|CLIENT|CONNECTION|TTY)|(TERM|ITERM|TMUX|VSCODE)(_\w+)?"
    r"|CLAUDE_(PID|CODE_(SESSION_ID|SSE_PORT))|CODEX_THREAD_ID"
)


@dataclass(frozen=True)
class Settings:
    """The relay's flags, with the folder, account and environment in which it runs."""

    command: list[str]
    """The command line that starts the MCP server."""
    environment: dict[str, str] = field(repr=False)
    """The variables that the MCP server is started with."""
    hold: float
    """The seconds that a call waits for a verdict, before the model is told to make it again."""
    lapse: float
    """The seconds for which a yes stays usable, while it waits for its call to be made again."""
    allow_read_only: bool
    """Whether tools that the MCP server marks as read-only are forwarded without asking."""
    source: str | None
    """The name of the program that asks, which rules can match."""
    requested_by: str | None
    """The Slack id of the person for whom it asks."""
    folder: str = field(default_factory=lambda: str(Path.cwd()))
    account: str = field(default_factory=lambda: f"{_user()}@{socket.gethostname()}")

    def identity(self) -> Json:
        """Returns what must be equal for one relay to use a card that another posted.

        The environment counts, since it alone may tell a test database from a live one. So the
        result can hold secrets, and only its hash may be stored.
        """
        lasting = {
            name: value
            for name, value in self.environment.items()
            if not _SESSION_VARIABLE.fullmatch(name)
        }
        return [self.source, self.requested_by, self.account, self.folder, self.command, lasting]


def server_environment(token: str) -> dict[str, str]:
    """Returns the variables for the MCP server: this process's, less SAYSO_* and the API token."""
    # It may stand in a header or a URL. But a short token, such as "dev", must not be found in a
    # path or in a longer word, or the server would lose variables that it needs.
    whole_token = re.compile(rf"(?<![\w./-]){re.escape(token)}(?![\w./-])")
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SAYSO_") and not whole_token.search(value)
    }


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return str(os.getuid())
