"""Describes a call to its reviewer."""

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
"""The server takes a mebibyte, and the rest of the card needs some of that."""
_MAX_DIFFED_BYTES = 200_000
_MAX_DIFFED_LINES = 3000
_MAX_DIFF = 10_000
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
        if 0 < len(diff) <= _MAX_DIFF:
            return {"Proposed diff": diff}
    return {"Replaces": f"a file of {size:,} bytes"}


def _may_be_quoted(file: Path, folder: Path) -> bool:
    """Allows only the project's code, since a diff posts the old lines before anyone says yes."""
    if not file.is_file() or not file.is_relative_to(folder):
        return False
    is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return not is_hidden and file.suffix not in ("", ".env", ".key", ".pem", ".tfvars")


def _diff(old: str, new: str) -> str:
    """Returns nothing for texts that could be slow to compare."""
    import difflib  # most calls write no file

    old_lines = old.splitlines()
    new_lines = new.splitlines()
    if max(len(old_lines), len(new_lines)) > _MAX_DIFFED_LINES:
        return ""
    lines = list(difflib.unified_diff(old_lines, new_lines, n=1, lineterm=""))
    return "\n".join(lines[2:])  # the first two would name the file
