"""The `sayso-client` script. It imports only the chosen command, so that each starts quickly."""

import importlib
import sys

COMMANDS = {
    "ask": "Ask in Slack, and wait. Exits 0 on a yes, 1 on a no and 2 on an error.",
    "hook": "Decide a tool call of Claude Code, Codex or Gemini CLI.",
    "mcp": "Run an MCP server, and ask before each of its tool calls.",
}


def main(argv: list[str] | None = None, prog: str = "sayso-client") -> int:
    """Runs the subcommand that the first argument names, and returns its exit status."""
    arguments = sys.argv[1:] if argv is None else argv
    name = arguments[0] if arguments else ""
    if name in COMMANDS:
        return _run(name, arguments[1:], f"{prog} {name}")
    if name in ("-h", "--help"):
        print(_usage(prog))
        return 0
    # A coding agent runs `hook` before each tool call, and takes status 2 with text on standard
    # error as a denial. So if "hook" is mistyped in the agent's settings, no call is allowed.
    print(_usage(prog), file=sys.stderr)
    return 2


def _run(name: str, arguments: list[str], prog: str) -> int:
    """Imports the subcommand's package, such as `sayso_client._ask`, and calls its `main`."""
    try:
        command = importlib.import_module(f"sayso_client._{name}")
    except Exception as error:  # Python's own status, 1, would let a coding agent's tool run
        print(f"{prog} cannot start: {error!r}", file=sys.stderr)
        return 2
    status: int = command.main(arguments, prog)
    return status


def _usage(prog: str) -> str:
    commands = [f"  {name:6}{purpose}" for name, purpose in COMMANDS.items()]
    return "\n".join([f"usage: {prog} COMMAND [--help] ...", "", *commands])
