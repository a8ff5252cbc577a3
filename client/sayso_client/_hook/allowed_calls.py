"""Remembers which approval allowed a coding agent's tool call, until its outcome is reported.

The hook runs as one process before the call and as another after it, so the approval's id is passed
on disk. Each allowed call is an empty file named `TIME.KEYS.ID`: the time, the hashes that identify
the call (`Call.key`), and the id. A file grants nothing, and losing one loses at most an outcome,
so no failure here stops a call.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from sayso_client._hook.call import Call

_KEPT_SECONDS = 86400
"""Files need an expiry, since the hook does not run after a call that the agent itself refuses."""


def remember(approval_id: str, forms: list[Call]) -> None:
    """Notes that the approval allowed a call.

    `forms` has the call as asked and as edited, since the agent may report either afterwards.
    """
    keys = "-".join(call.key for call in forms)
    with suppress(OSError, RuntimeError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder() / f"{time.time_ns()}.{keys}.{approval_id}").touch()


def take(call: Call) -> str | None:
    """Returns the id of the latest approval of an equal call and forgets it, or returns None."""
    key = call.key
    with suppress(OSError, RuntimeError):
        for file in sorted(_folder().glob(f"*.*{key}*.*"), reverse=True):
            with suppress(FileNotFoundError):  # a parallel call has taken it
                file.unlink()
                return file.suffix.removeprefix(".")
    return None


def forget_old() -> None:
    with suppress(OSError, RuntimeError):
        for file in _folder().iterdir():
            if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                file.unlink()


def _folder() -> Path:
    """Raises RuntimeError for a user who has no home."""
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(state) / "sayso/allowed-calls"
