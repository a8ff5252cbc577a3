"""The `ask` command, which waits for a verdict from a server, and may then run a command."""

import json
import signal
import subprocess
import uuid
from collections.abc import Callable, Mapping
from types import FrameType
from typing import NoReturn

from sayso_client._api import Api, Unreachable, deadline_after
from sayso_client._approval import Address, Approval
from sayso_client._ask.request import Request, read_request
from sayso_client._io import BlockingIO, complete
from sayso_client._options import Server, read_server
from sayso_client._results import Refused, SaysoError, Spent
from sayso_client._terminal import on_stop_signals, say

# These are the exit statuses.
YES = 0
NO = 1
ERROR = 2

_RETRY_SECONDS = 10
"""The seconds for which a request is tried again. Waiting for a verdict has no such limit."""
_OUTCOME_RETRY_SECONDS = 120


class _Stopped(BaseException):
    """A signal has arrived. Its number is the argument."""


def main(
    argv: list[str], prog: str, read_defaults: Callable[[], Mapping[str, str | None]] = dict
) -> int:
    """Runs the command. `read_defaults` gives the settings that the environment may lack."""
    try:
        request = read_request(argv, prog)
        server = read_server(read_defaults())
        return _Asking(request, server).run()
    except Unreachable:
        say(f"Sayso does not answer at {server.url}. Check SAYSO_URL.")
    except (SaysoError, UnicodeError) as error:
        say(str(error))
    return ERROR


class _Asking:
    """One question, from its card to the outcome of its command."""

    def __init__(self, request: Request, server: Server) -> None:
        self._request = request
        self._address = Address(request.body["id"], request.body["source"])
        self._claim_key = uuid.uuid4().hex
        self._is_posted = False
        self._api = Api(
            BlockingIO(),
            server.url,
            server.token,
            retry_seconds=_OUTCOME_RETRY_SECONDS,
            on_outage=lambda: say("Sayso does not answer. Trying again…"),
        )

    def run(self) -> int:
        on_stop_signals(_stop)
        try:
            approval = self._wait()
            if approval.status == "approved" and not self._claim():
                raise Spent("This yes has been spent already.")
        except _Stopped as stopped:
            self._withdraw("It was interrupted")
            return 128 + int(stopped.args[0])
        on_stop_signals(signal.SIG_DFL)
        too_late = f"No verdict came within {self._request.timeout_as_written or 'its timeout'}"
        if approval.status == "pending":
            withdrawn = self._withdraw(too_late, timed_out=True)
            approval = withdrawn or approval
        elif approval.has_cause("timed_out"):
            say(f"{too_late}, so its card was withdrawn.")
        else:
            say(approval.describe())
        if self._request.as_json:
            shown = {"id": approval.id, "status": approval.status, "verdict": approval.verdict_json}
            print(json.dumps(shown), flush=True)
        if approval.status != "approved":
            return NO
        return self._run_command() if self._request.command else YES

    def _wait(self) -> Approval:
        deadline = deadline_after(self._request.seconds)
        approval = self._post()
        if approval.status != "pending":
            return approval
        gate = approval.gates[0]
        say(f"Waiting for a verdict in Slack, in {gate.channel}, as {approval.id}: {gate.question}")
        return complete(self._api.wait_through_proxy(approval, deadline))

    def _post(self) -> Approval:
        approval = complete(self._api.post(self._request.body, _retry_deadline()))
        self._is_posted = True
        return approval

    def _claim(self) -> bool:
        will_report = bool(self._request.command)
        claim = self._api.claim(
            self._address, _retry_deadline(), key=self._claim_key, will_report=will_report
        )
        return complete(claim)

    def _withdraw(self, why: str, *, timed_out: bool = False) -> Approval | None:
        """Returns the approval if it was withdrawn. A yes that comes this late is not acted on."""
        on_stop_signals(signal.SIG_DFL)
        try:
            if not self._is_posted:
                self._post()  # it is refused if the id is that of another question
            text = f"{why}, so nothing ran."
            giving_back = self._api.give_back(
                self._address, text, _retry_deadline(), key=self._claim_key, timed_out=timed_out
            )
            approval = complete(giving_back)
        except Refused as error:
            say(f"{why}, so nothing ran. {error}")
            return None
        except SaysoError as error:
            say(f"{why}, and its card could not be withdrawn: {error}")
            return None
        if approval.status != "withdrawn":
            say(f"{why}, so nothing ran.")
            return None
        say(f"{why}, so its card was withdrawn.")
        return approval

    def _run_command(self) -> int:
        try:
            process = subprocess.Popen(self._request.command)
        except OSError as error:
            status = 126
            text = f"The command could not be started: {error.strerror}."
            say(text)
        else:
            # The terminal sends Ctrl-C to the command itself, and a supervisor signals only us.
            on_stop_signals(lambda number, _: process.send_signal(number))
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            code = process.wait()
            status = code if code >= 0 else 128 - code  # a shell's status for death by a signal
            text = f"The command exited with status {status}."
        on_stop_signals(signal.SIG_DFL)
        try:
            complete(self._api.report(self._address, status == 0, text))
        except SaysoError as error:
            say(f"{text} That could not be reported: {error}")
        return status


def _retry_deadline() -> float:
    return deadline_after(_RETRY_SECONDS)


def _stop(number: int, _: FrameType | None) -> NoReturn:
    raise _Stopped(number)
