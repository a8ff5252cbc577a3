"""Starts the `sayso` script, and gives its arguments to the client's code or to the bot's."""

import sys

from sayso import client_commands


def main() -> None:
    # A coding agent starts `sayso hook` before every tool call, so the client's commands (`ask`,
    # `hook` and `mcp`) skip the time that it takes to import the bot's.
    if len(sys.argv) > 1 and sys.argv[1] in client_commands.HELP:
        sys.exit(client_commands.run(sys.argv[1], sys.argv[2:]))
    from sayso import cli

    cli.main()


if __name__ == "__main__":
    main()
