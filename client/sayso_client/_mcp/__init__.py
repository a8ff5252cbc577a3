"""The `mcp` command, which puts an approval in front of each tool call to an MCP server.

An MCP client starts this command in place of its stdio server. The command starts the real server
as a child process, and relays the messages between the two. It holds back each tool call until
Sayso gives a yes.
"""

import argparse
import asyncio
import logging
import sys

from sayso_client import _options
from sayso_client._api import Api
from sayso_client._io import AsyncIO
from sayso_client._mcp.approvals import Approvals
from sayso_client._mcp.open_cards import OpenCards, state_folder
from sayso_client._mcp.relay import Relay
from sayso_client._mcp.settings import Settings, server_environment
from sayso_client._results import SaysoError


def main(argv: list[str], prog: str) -> int:
    """Returns the MCP server's exit status, or 2 if the relay or that server could not start."""
    flags = _parse(argv, prog)
    logging.basicConfig(format=f"{prog}: %(message)s")
    try:
        sayso = _options.read_server()
        settings = Settings(
            command=flags.command,
            environment=server_environment(sayso.token),
            hold=flags.hold,
            lapse=flags.lapse,
            allow_read_only=flags.allow_read_only,
            source=flags.source,
            requested_by=flags.requested_by,
        )
        api = Api(AsyncIO(), sayso.url, sayso.token)
        with state_folder() as folder:
            cards = OpenCards(folder, [sayso.url, sayso.token, settings.identity()])
            return asyncio.run(_relay(settings, Approvals(api, cards, settings)))
    except (SaysoError, OSError) as error:
        print(f"{prog}: {error}", file=sys.stderr)
        return 2


async def _relay(settings: Settings, approvals: Approvals) -> int:
    """Builds the relay inside a coroutine, since `Relay` needs a running event loop."""
    return await Relay(settings, approvals).run()


def _parse(argv: list[str], prog: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=prog,
        usage="%(prog)s [options] -- COMMAND...",
        description="Runs a stdio MCP server, and forwards a tool call only on a yes.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--hold",
        type=_options.duration,
        default="45s",
        metavar="45s",
        help="How long a call waits before the client is told to make it again.",
    )
    parser.add_argument(
        "--lapse",
        type=_options.duration,
        default="15m",
        metavar="15m",
        help="How long a yes waits for its call to be made again.",
    )
    parser.add_argument(
        "--allow-read-only",
        action="store_true",
        help="Forward, without asking, the tools that the server marks readOnlyHint.",
    )
    _options.add_asker_flags(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="The server to run.")
    flags = parser.parse_args(argv)
    if flags.command[:1] == ["--"]:
        del flags.command[0]
    if not flags.command:
        parser.error("give the server's command after --")
    if flags.lapse < 1:
        parser.error("--lapse must be at least 1s, or no yes could be collected")
    return flags
