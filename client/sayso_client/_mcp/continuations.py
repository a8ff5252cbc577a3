"""Keeps a call's yes while the server asks the client for input, so that it needs no second card.

In MCP's newer revision, the server answers `input_required`, and the client makes the call again
with its answers and the server's `requestState`.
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
    state: Json
    yes: Yes
    lapse: asyncio.TimerHandle


class Continuations:
    """Each `input_required` lets one call through, if it has the same tool, arguments and state."""

    def __init__(self, approvals: Approvals, lapse_seconds: float) -> None:
        self._approvals = approvals
        self._lapse_seconds = lapse_seconds
        self._expected: dict[Address, _Expected] = {}

    def expect(self, key: str, state: Json, yes: Yes) -> None:
        lapse = asyncio.get_running_loop().call_later(self._lapse_seconds, self._give_up, yes)
        self._expected[yes.address] = _Expected(key, state, yes, lapse)

    def take(self, key: str, call: Call) -> Yes | None:
        if all(call.params.get(name) is None for name in CONTINUATION_KEYS):
            return None
        for expected in self._expected.values():
            if expected.key == key and expected.state == call.params.get("requestState"):
                self._remove(expected.yes)
                return expected.yes
        return None

    def close(self) -> None:
        for expected in list(self._expected.values()):
            self._give_up(expected.yes)

    def _give_up(self, yes: Yes) -> None:
        self._remove(yes)
        self._approvals.report(yes, False, _UNANSWERED)

    def _remove(self, yes: Yes) -> None:
        self._expected.pop(yes.address).lapse.cancel()
