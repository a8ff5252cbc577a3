"""Turns the command line of `sayso ask` into the request for an approval that it posts to Sayso.

For example, `sayso ask "Deploy?" --timeout 4h -- ./deploy.sh` asks "Deploy?", and shows
`./deploy.sh` as the action that a yes will run.
"""

import argparse
import math
import shlex
import shutil
import socket
import uuid
from dataclasses import dataclass
from pathlib import Path

from sayso_client._cli import COMMANDS
from sayso_client._options import add_asker_flags, duration
from sayso_client._results import SaysoError
from sayso_client._values import JsonObject

_FLAGS_WITHOUT_A_VALUE = ("--json", "--help")


@dataclass(frozen=True)
class Request:
    """A request is what to ask, how long to wait, and what to do with the verdict."""

    body: JsonObject
    """The JSON for `POST /v1/approvals`."""
    command: list[str]
    """The shell command to run on a yes. It is empty if there is none."""
    seconds: float
    """How long to wait for a verdict. It is infinite with no `--timeout`."""
    timeout_as_written: str | None
    as_json: bool
    """Whether to print the verdict as JSON."""


def read_request(argv: list[str], prog: str) -> Request:
    parser = _parser(prog)
    flag_words, words = _separate(argv)
    flags = parser.parse_args(flag_words)
    if not words:
        parser.error("the QUESTION is missing")
    question, *command = words
    body = _body(question, command, flags)
    try:
        seconds = math.inf if flags.timeout is None else duration(flags.timeout)
    except argparse.ArgumentTypeError as error:
        raise SaysoError(f"--timeout: {error}") from error
    if 0 < seconds < math.inf:
        body["timeout"] = seconds  # the server withdraws the card even if this process is killed
    return Request(body, command, seconds, timeout_as_written=flags.timeout, as_json=flags.json)


def _parser(prog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog,
        usage="%(prog)s QUESTION [OPTIONS] [-- COMMAND...]",
        description=f"{COMMANDS['ask']} A COMMAND runs on a yes, and gives its own status.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--arg", action="append", metavar="NAME=VALUE", help="An argument to show. Repeatable.")
    add("--action", metavar="NAME", help="The action's name, for rules.")
    add("--rationale", metavar="TEXT", help="Why a person is asked.")
    add("--link", action="append", metavar="[LABEL=]URL", help="A link to show. Repeatable.")
    add("--id", help="Asking again with this id joins the same card. Its yes is spent once.")
    add("--run", metavar="NAME", help="The piece of work that this is a part of.")
    add_asker_flags(parser)
    add("--timeout", metavar="DURATION", help="Withdraw it after this long: 90s, 4h.")
    add("--json", action="store_true", help="Print the verdict, and allow edits.")
    return parser


def _separate(argv: list[str]) -> tuple[list[str], list[str]]:
    """Returns the flags, each joined to its value, and the other words.

    `Deploy? --id -x -- ls -l` gives `["--id=-x"]` and `["Deploy?", "ls", "-l"]`. By itself argparse
    refuses a value that begins with a dash, and drops a `--` from the shell command.
    """
    flags: list[str] = []
    words: list[str] = []
    remaining = iter(argv)
    for word in remaining:
        if word == "--":
            words.extend(remaining)
        elif word == "-" or not word.startswith("-"):
            words.append(word)
        elif "=" in word or word in _FLAGS_WITHOUT_A_VALUE or not word.startswith("--"):
            flags.append(word)
        else:
            value = next(remaining, None)
            flags.append(word if value is None else f"{word}={value}")
    return flags, words


def _body(question: str, command: list[str], flags: argparse.Namespace) -> JsonObject:
    if flags.id == "":  # probably an unset variable, and a new id would let a yes be used again
        raise SaysoError("--id: it is empty.")
    body: JsonObject = {
        "id": flags.id or f"ask-{uuid.uuid4().hex[:16]}",
        "question": question,
        "rationale": flags.rationale,
        "links": _links(flags.link or []) or None,
        "run": flags.run,
        "source": flags.source,
        "requested_by": flags.requested_by,
    }
    args = _args(flags.arg or [], has_command=bool(command))
    if command:
        if not shutil.which(command[0]):
            raise SaysoError(f"{command[0]}: there is no such command.")
        args = {"command": shlex.join(command)} | args
        body["context"] = {"Runs in": f"{socket.gethostname()}:{Path.cwd()}"}
    elif args and flags.json:  # Edit is offered only here, as only --json prints the edited values
        body["decisions"] = ["approve", "edit", "reject"]
    if flags.action or command:
        body["action"] = {"name": flags.action or "command", "args": args}
    elif args:
        body["action"] = {"args": args}
    return body


def _args(pairs: list[str], *, has_command: bool) -> dict[str, str]:
    args: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not name or not equals or name in args or (has_command and name == "command"):
            raise SaysoError(f"--arg {name}: write NAME=VALUE, with a name of its own.")
        args[name] = value
    return args


def _links(written: list[str]) -> dict[str, str]:
    """Returns URLs by label, from `LABEL=URL` or from a bare URL, which is its own label."""
    links: dict[str, str] = {}
    for link in written:
        if _is_url(link):
            label = link
            url = link
        else:
            label, _, url = link.partition("=")
        if not label or label in links or not _is_url(url):
            raise SaysoError(f"--link {label}: write LABEL=https://…, with a label of its own.")
        links[label] = url
    return links


def _is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))
