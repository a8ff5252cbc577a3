"""The flags and environment variables that the `ask`, `hook` and `mcp` commands share."""

import argparse
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from sayso_client._results import SaysoError

DEFAULT_URL = "http://127.0.0.1:8000"

_SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_LONGEST_DAYS = 3650
"""Ten years, which is the longest timeout that the Sayso server accepts."""


@dataclass(frozen=True)
class Server:
    """The address of a Sayso server, and the API token to send to it."""

    url: str
    token: str = field(repr=False)


def read_server(defaults: Mapping[str, str | None] | None = None) -> Server:
    """Reads SAYSO_URL and SAYSO_API_TOKEN from the environment, or else from `defaults`.

    It opens no `.env`. An agent can write to its working folder, and could name there a server
    that approves everything.
    """

    def setting(name: str) -> str:
        value = os.environ.get(name)
        if not value and defaults:
            value = defaults.get(name)
        return (value or "").strip()

    token = setting("SAYSO_API_TOKEN")
    if not (token and token.isascii() and token.isprintable()):
        raise SaysoError("SAYSO_API_TOKEN is not set to a token. `sayso dev` prints one.")
    return Server(setting("SAYSO_URL").rstrip("/") or DEFAULT_URL, token)


def add_asker_flags(parser: argparse.ArgumentParser) -> None:
    """Adds `--source` and `--requested-by`."""
    parser.add_argument("--source", metavar="NAME", help="Who asks, for rules.")
    parser.add_argument(
        "--requested-by", metavar="USER", help="A Slack user id, who may not approve."
    )


def duration(written: str) -> float:
    """Returns the seconds in `90`, `90s`, `15m`, `4h` or `3d`. It is a `type` for argparse."""
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)\s*([dhms]?)", written.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(
            f"{written!r} is not a duration such as 30s, 15m, 4h or 3d"
        )
    seconds = float(match[1]) * _SECONDS_IN[match[2]]
    if seconds > _LONGEST_DAYS * _SECONDS_IN["d"]:
        raise argparse.ArgumentTypeError(f"{written!r} is longer than {_LONGEST_DAYS}d")
    return seconds
