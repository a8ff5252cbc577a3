"""Runs `sayso ask`, `sayso hook` and `sayso mcp`, whose code is in the package sayso-client.

sayso-client is on no package index, so Sayso's wheel carries a copy in `sayso/_bundled/`. That
folder is put on the import path only here, so the copy shares no file with a sayso-client that the
user has installed.
"""

import sys
from collections.abc import Mapping
from pathlib import Path

HELP = {
    "ask": "Ask in Slack, and wait. Exits 0 on a yes, 1 on a no and 2 on an error.",
    "hook": "Decide a tool call of Claude Code, Codex or Gemini CLI.",
    "mcp": "Run an MCP server, and ask before each of its tool calls.",
}


def run(name: str, arguments: list[str]) -> int:
    """Runs the subcommand with this name, and returns its exit code."""
    sys.path.insert(0, _folder_of_client())
    # Only `ask` reads `.env`. The others run in an agent's folder, whose files the agent can write.
    if name == "ask":
        from sayso_client import _ask

        return _ask.main(arguments, "sayso ask", _read_env_file)
    from sayso_client import _cli

    return _cli.main([name, *arguments], "sayso")


def _folder_of_client() -> str:
    package = Path(__file__).parent
    in_wheel = package / "_bundled"
    in_checkout = package.parents[1] / "client"
    return str(in_wheel if in_wheel.is_dir() else in_checkout)


def _read_env_file() -> Mapping[str, str | None]:
    """Reads `.env` for `sayso ask`, without loading it into the environment.

    A program that `sayso ask` runs after a yes would inherit the environment, and with it the
    file's secrets.
    """
    from dotenv import dotenv_values

    return dotenv_values(".env", encoding="utf-8-sig")
