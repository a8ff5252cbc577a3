"""Asks Sayso about a coding agent's tool call, and turns the verdict into the hook's answer.

To claim a yes is to spend it: Sayso grants one claim, so one yes cannot allow two calls. Requests
are coroutines that block, and `complete` runs one to its end.
"""

import json
import math
import uuid
from dataclasses import replace
from time import monotonic

from sayso_client._api import deadline_after
from sayso_client._approval import Address, Approval
from sayso_client._hook import allowed_calls
from sayso_client._hook.agents import Yes
from sayso_client._hook.call import Call
from sayso_client._hook.card import request_body
from sayso_client._hook.connection import connect
from sayso_client._hook.flags import Flags
from sayso_client._hook.supervisor import Late
from sayso_client._io import complete
from sayso_client._results import SaysoError, Verdict
from sayso_client._values import JsonObject, fingerprint

_RETRY_SECONDS = 10
"""How long a request is tried again. Waiting for a verdict lasts through any outage."""
_NO_ANSWER = "Nobody answered in time. No person decided against it."


def approval_id(call: Call, flags: Flags) -> str:
    """Returns an id that is the same for the same call, so that its yes is spent only once.

    A call with no id of its own cannot be told from a later, equal call, so it gets a random id.
    """
    if call.id is None:
        return f"{flags.agent.name}-{uuid.uuid4().hex[:24]}"
    return f"{flags.agent.name}-{fingerprint([call.key, call.args])}"


class Decision:
    """Asks about one call, until `deadline` by `time.monotonic`.

    Another Python thread may call `give_up` while `ask` waits.
    """

    def __init__(self, call: Call, flags: Flags, deadline: float) -> None:
        self.deadline = deadline
        self._call = call
        self._flags = flags
        self._api = connect()
        self._address = Address(approval_id(call, flags), flags.source)
        self._claim_key = uuid.uuid4().hex
        self._body: JsonObject | None = None
        self._is_posted = False

    def ask(self) -> JsonObject | None:
        """Returns the JSON to print, if any, when the call may go on.

        It raises `Late` at the deadline, and otherwise `SaysoError` with the reason for the denial.
        """
        timeout = max(1, math.ceil(self.deadline - monotonic()))
        body = request_body(self._call, self._flags)
        self._body = body | {"id": self._address.id, "timeout": timeout}
        approval = self._post(deadline_after(_RETRY_SECONDS))
        if approval.status == "pending":
            approval = complete(self._api.wait_through_proxy(approval, self.deadline))
        if approval.status == "pending":
            raise Late
        if not approval.verdict:
            raise SaysoError(_why_not(approval))
        return self._allow(approval, approval.verdict)

    def why_late(self) -> str:
        if self._is_posted:
            return _NO_ANSWER
        return "Sayso does not answer, so nobody was asked. Check SAYSO_URL."

    def give_up(self, why: str, deadline: float, *, timed_out: bool) -> None:
        """Withdraws the card. If a yes came first, it spends that and reports that nothing ran."""
        if self._body is None:
            return
        if not self._is_posted:  # the first request could still post its card after a withdrawal
            self._post(deadline)
        text = f"The call was denied before this verdict reached the agent. {why}"
        giving_back = self._api.give_back(
            self._address, text, deadline, key=self._claim_key, timed_out=timed_out
        )
        complete(giving_back)

    def _post(self, deadline: float) -> Approval:
        assert self._body is not None
        approval = complete(self._api.post(self._body, deadline))
        self._is_posted = True
        return approval

    def _allow(self, approval: Approval, verdict: Verdict) -> JsonObject | None:
        """Takes a yes and returns what to print, or raises if the call cannot run as approved."""
        is_edited = not _same(verdict.args, self._call.args)
        if verdict.rule and is_edited:
            raise SaysoError("A rule approved other input than the tool would get.")
        if is_edited and not self._flags.agent.can_take(self._call.args, verdict.args):
            why = f"A reviewer removed an argument, which {self._flags.agent.title} cannot do."
            complete(self._api.report(self._address, False, why, deadline=self.deadline))
            raise SaysoError(why)
        if not verdict.rule or approval.at_most_once:
            self._claim()
        # The hook runs again after the call, and needs this id to report the outcome.
        allowed_calls.remember(
            self._address.id, [self._call, replace(self._call, args=verdict.args)]
        )
        if verdict.rule:
            return None  # printing nothing leaves the call to the agent's own permissions
        yes = Yes(verdict.approver, verdict.note, verdict.args if is_edited else None)
        return self._flags.agent.allow(yes)

    def _claim(self) -> None:
        claim = self._api.claim(self._address, self.deadline, key=self._claim_key)
        if not complete(claim):
            raise SaysoError("Its yes has been spent already. To repeat it, make a new call.")


def _same(first: JsonObject, second: JsonObject) -> bool:
    """Compares as JSON, which unlike == tells true from 1."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def _why_not(approval: Approval) -> str:
    if approval.status == "expired" or approval.has_cause("timed_out"):
        return _NO_ANSWER
    if approval.status == "withdrawn":
        return "Its card was withdrawn."
    return approval.describe()
