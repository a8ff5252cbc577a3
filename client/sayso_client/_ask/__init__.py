"""The `ask` command, by which a shell script gets a person's approval in Slack.

`sayso ask "Deploy?" -- ./deploy.sh` posts a card, waits for the verdict, runs `./deploy.sh` on a
yes, and reports its exit status to the card. With no shell command to run, the exit status of `ask`
itself gives the verdict.
"""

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
"""The seconds for which the report of the shell command's outcome is tried again."""


class _Stopped(BaseException):
    """A signal has arrived. Its number is the argument."""


def main(
    argv: list[str], prog: str, read_defaults: Callable[[], Mapping[str, str | None]] = dict
) -> int:
    """Runs `ask`, and returns its exit status.

    `read_defaults` gives the values of SAYSO_URL and SAYSO_API_TOKEN that the environment lacks.
    """
    try:
        request = read_request(argv, prog)
        server = read_server(read_defaults())
        return _Asking(request, server).run()
    except Unreachable:
        say(f"Sayso does not answer at {server.url}. Check SAYSO_URL.")
    except (SaysoError, UnicodeError, OSError) as error:
        say(str(error))
    return ERROR


class _Asking:
    """One question, from its card to the outcome of the shell command that it guards."""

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
        """Returns YES, NO, the shell command's exit status, or 128 plus a signal's number."""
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
        """Posts the card and waits. The approval is still pending if the timeout passes first."""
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
        """Spends the yes, and returns False if another caller has spent it already."""
        will_report = bool(self._request.command)
        claim = self._api.claim(
            self._address, _retry_deadline(), key=self._claim_key, will_report=will_report
        )
        return complete(claim)

    def _withdraw(self, why: str, *, timed_out: bool = False) -> Approval | None:
        """Withdraws the card and tells the user. Returns the approval only if it was withdrawn.

        A yes that arrives this late is spent, and is not acted on.
        """
        on_stop_signals(signal.SIG_DFL)
        try:
            if not self._is_posted:
                # Sayso refuses this if the id belongs to another question, whose card must stay.
                self._post()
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
        """Runs the approved shell command, reports how it ended, and returns its exit status."""
        try:
            process = subprocess.Popen(self._request.command)
        except OSError as error:
            status = 126  # a shell's status for a command that cannot be executed
            text = f"The command could not be started: {error.strerror}."
            say(text)
        else:
            # A process manager signals only this process, so signals are passed on. Ctrl-C is not,
            # since the terminal already sends it to the child.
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
