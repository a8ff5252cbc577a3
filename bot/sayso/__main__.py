"""The `sayso` script."""

import sys

from sayso import client_commands


def main() -> None:
    # A hook starts before every tool call of an agent, so it loads none of the other commands.
    if len(sys.argv) > 1 and sys.argv[1] in client_commands.HELP:
        sys.exit(client_commands.run(sys.argv[1], sys.argv[2:]))
    from sayso import cli

    cli.main()


if __name__ == "__main__":
    main()
