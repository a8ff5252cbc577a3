"""Remembers the open cards of the MCP relay, so that a repeated tool call finds its earlier card.

A call that has waited too long is told to try again, and the relay may restart meanwhile. So each
card whose verdict no call has collected is kept on disk, as an empty file named by its approval's
id. The files only help a call to find its card: it is Sayso that lets a yes be spent once. Losing
them costs a second card, and no more.
"""

import hmac
import json
import os
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sayso_client._api import log
from sayso_client._values import Json, JsonObject

_KEEP_SECONDS = 7 * 86400
"""Older files are deleted when a relay starts."""


class OpenCards:
    """The open cards of one person's calls to one MCP server.

    `identity` holds Sayso's URL, the API token and the relay's settings. Only relays with an equal
    identity find each other's cards.
    """

    def __init__(self, folder: Path, identity: Json) -> None:
        self._folder = folder
        # This keys the hash in each id. It includes the API token, so nobody without the token can
        # test a guess at the arguments or the environment against an id.
        self._secret = json.dumps(identity, sort_keys=True).encode()

    def key(self, tool: str, arguments: JsonObject) -> str:
        """Returns a hash that equal calls share, and with which their approvals' ids begin."""
        call = json.dumps([tool, arguments], sort_keys=True).encode()
        return f"mcp-{hmac.digest(self._secret, call, 'sha256').hex()[:24]}"

    def find(self, key: str) -> str | None:
        """Returns the approval id of an open card for such a call, or None."""
        return min((file.name for file in self._folder.glob(f"{key}-*")), default=None)

    def add(self, key: str) -> str:
        """Records a new card for such a call, and returns the approval id to post it under."""
        approval_id = f"{key}-{uuid.uuid4().hex[:12]}"
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / approval_id).touch()
        return approval_id

    def remove(self, approval_id: str) -> None:
        (self._folder / approval_id).unlink(missing_ok=True)


@contextmanager
def state_folder() -> Iterator[Path]:
    """Gives the folder for these files, or a temporary one if that cannot be written to."""
    with ExitStack() as stack:
        try:
            folder = _lasting_folder()
        except (OSError, RuntimeError) as error:
            log.warning("A call will not find its card after a restart: %s", error)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield folder


def _lasting_folder() -> Path:
    """Returns the folder in the user's state directory, after deleting its old files."""
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    folder = Path(state, "sayso/mcp")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"{folder} cannot be written to.")
    for file in folder.glob("mcp-*"):
        with suppress(FileNotFoundError):  # another relay has removed it
            if file.stat().st_mtime < time.time() - _KEEP_SECONDS:
                file.unlink()
    return folder
