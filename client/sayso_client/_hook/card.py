"""Builds the request by which `sayso hook` asks about a coding agent's tool call.

The request says what the card shows: the tool and its input, where and by whom the agent is run,
and, for a call that overwrites a file, what would change in the file.
"""

import getpass
import json
import socket
from contextlib import suppress
from pathlib import Path

from sayso_client._hook.call import Call
from sayso_client._hook.flags import Flags
from sayso_client._results import SaysoError
from sayso_client._values import JsonObject

MAX_CALL_BYTES = 900_000
"""Sayso takes a request of one mebibyte, and the rest of the card needs some of that."""
# Past any of these three limits, the card gives the old file's size in place of a diff.
_MAX_DIFFED_BYTES = 200_000
_MAX_DIFFED_LINES = 3000
_MAX_DIFF_CHARACTERS = 10_000
_TOOLS_THAT_REPLACE_A_FILE = ("Write", "write_file")


def request_body(call: Call, flags: Flags) -> JsonObject:
    """Returns the request for an approval, without its id and its timeout."""
    _check_showable(call.args)
    context = {"Folder": call.folder or str(Path.cwd()), "Run by": _user_and_host()}
    if call.tool in _TOOLS_THAT_REPLACE_A_FILE:
        with suppress(OSError, ValueError):  # the card shows all of the new content anyway
            context |= _what_is_replaced(call.args, Path(context["Folder"]))
    return {
        "question": f"Let {flags.agent.title} use {call.tool}?",
        "action": {"name": call.tool, "args": call.args},
        "decisions": ["approve", "edit", "reject"] if call.args else ["approve", "reject"],
        "context": context,
        "run": call.session,
        "turn": call.turn,
        "source": flags.source,
        "requested_by": flags.requested_by,
    }


def _check_showable(args: JsonObject) -> None:
    """Raises if the arguments are too large, or hold NaN, an infinity or a lone surrogate."""
    size = len(json.dumps(args))
    if size > MAX_CALL_BYTES:
        raise SaysoError(
            f"It is too large to show to a reviewer: {size:,} bytes, where the limit is "
            f"{MAX_CALL_BYTES:,}. Make it in smaller parts."
        )
    try:
        json.dumps(args, ensure_ascii=False, allow_nan=False).encode()
    except ValueError as error:
        raise SaysoError("Its input has a number or a character that cannot be shown.") from error


def _user_and_host() -> str:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = "unknown"
    return f"{user}@{socket.gethostname()}"


def _what_is_replaced(args: JsonObject, folder: Path) -> dict[str, str]:
    """Returns a field for the card: a diff, or else the old file's size, or that it is new."""
    name = args.get("file_path")
    content = args.get("content")
    if not isinstance(name, str) or not isinstance(content, str):
        return {}
    file = (folder / name).resolve()
    if not file.exists():
        return {"Replaces": "nothing, as the file is new"}
    size = file.stat().st_size
    if _may_be_quoted(file, folder.resolve()) and size <= _MAX_DIFFED_BYTES:
        diff = _diff(file.read_text(encoding="utf-8", errors="replace"), content)
        if 0 < len(diff) <= _MAX_DIFF_CHARACTERS:
            return {"Proposed diff": diff}
    return {"Replaces": f"a file of {size:,} bytes"}


def _may_be_quoted(file: Path, folder: Path) -> bool:
    """Returns whether the file is in the agent's folder, and is not named like a secret.

    A diff posts the file's old lines in Slack before anyone has said yes.
    """
    if not file.is_file() or not file.is_relative_to(folder):
        return False
    is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return not is_hidden and file.suffix not in ("", ".env", ".key", ".pem", ".tfvars")


def _diff(old: str, new: str) -> str:
    """Returns a unified diff, or "" if the texts are so long that comparing them could be slow."""
    import difflib  # imported late, since most calls write no file

    old_lines = old.splitlines()
    new_lines = new.splitlines()
    if max(len(old_lines), len(new_lines)) > _MAX_DIFFED_LINES:
        return ""
    lines = list(difflib.unified_diff(old_lines, new_lines, n=1, lineterm=""))
    return "\n".join(lines[2:])  # the first two lines are the --- and +++ headers
