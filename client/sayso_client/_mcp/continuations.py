"""Lets an approved MCP tool call go on, with no second card, after its server asks for input.

In newer revisions of MCP, a server can answer a call with `input_required`. The client then makes
the call again, with its answers and the server's `requestState`. That second call is a
continuation, and runs on the first call's yes.
"""

import asyncio
from dataclasses import dataclass

from sayso_client._approval import Address
from sayso_client._mcp.approvals import Approvals, Yes
from sayso_client._mcp.inbound import CONTINUATION_KEYS, Call
from sayso_client._values import Json

_UNANSWERED = "The MCP server asked its client for more input, and did not get it."


@dataclass(frozen=True)
class _Expected:
    """This is one call that the server has asked to be made again."""

    key: str
    """A hash of the call's tool and arguments."""
    state: Json
    """The `requestState` that the continuation must send back."""
    yes: Yes
    lapse: asyncio.TimerHandle
    """The timer that gives up on the continuation, and reports that on the card."""


class Continuations:
    """Each `input_required` lets one call through, if it has the same tool, arguments and state."""

    def __init__(self, approvals: Approvals, lapse_seconds: float) -> None:
        self._approvals = approvals
        self._lapse_seconds = lapse_seconds
        self._expected: dict[Address, _Expected] = {}

    def expect(self, key: str, state: Json, yes: Yes) -> None:
        """Keeps the yes for one continuation, for at most `lapse_seconds`."""
        lapse = asyncio.get_running_loop().call_later(self._lapse_seconds, self._give_up, yes)
        self._expected[yes.address] = _Expected(key, state, yes, lapse)

    def take(self, key: str, call: Call) -> Yes | None:
        """Returns and forgets the yes that was kept for this call, or None if none was."""
        if all(call.params.get(name) is None for name in CONTINUATION_KEYS):
            return None
        for expected in self._expected.values():
            if expected.key == key and expected.state == call.params.get("requestState"):
                self._remove(expected.yes)
                return expected.yes
        return None

    def close(self) -> None:
        """Reports as failed each call whose continuation has not come."""
        for expected in list(self._expected.values()):
            self._give_up(expected.yes)

    def _give_up(self, yes: Yes) -> None:
        self._remove(yes)
        self._approvals.report(yes, ok=False, text=_UNANSWERED)

    def _remove(self, yes: Yes) -> None:
        self._expected.pop(yes.address).lapse.cancel()
