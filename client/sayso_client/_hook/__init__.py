"""The `hook` command, which a coding agent runs before and after each of its tool calls.

The agent writes an event, which is a JSON description of the call, to standard input. Before a call
the hook asks Sayso, and allows or denies the call. After a call it reports how the call ended.

An agent runs the tool if its hook crashes or is late. So whatever can hang runs in a second Python
thread, and the main thread only waits for that work, for the deadline and for signals. The process
then ends by `os._exit`, which no thread can hold up.
"""

import json
import os
import sys
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from sayso_client._hook.agents import AFTER_EVENTS
from sayso_client._hook.call import Call, parse_event
from sayso_client._hook.config import settings_for
from sayso_client._hook.decision import Decision
from sayso_client._hook.flags import Flags, read_flags
from sayso_client._hook.outcome import report_outcome
from sayso_client._hook.supervisor import Late, Stopped, Supervisor
from sayso_client._results import SaysoError
from sayso_client._terminal import printable
from sayso_client._values import JsonObject

_DENIED = 2
"""The exit status at which every supported agent denies the call, and shows its model stderr."""
_MAX_EVENT_BYTES = 100_000_000
# These bound the reading of the event, the withdrawal of a card, and the report of an outcome.
_INPUT_SECONDS = 5
_WITHDRAWAL_SECONDS = 2
_REPORT_SECONDS = 5


def main(argv: list[str], prog: str) -> int:
    """Exits with status 0 if the call may go on or has already run, and with `_DENIED` if not."""
    supervisor = Supervisor()
    try:
        answer = _answer(argv, prog, supervisor)
        if answer:
            print(json.dumps(answer), flush=True)
    except SystemExit:
        raise  # --help or --print-config has printed its text
    except BaseException as error:
        _deny(str(error) if isinstance(error, SaysoError) else f"The hook failed: {error!r}")
    os._exit(0)


def _answer(argv: list[str], prog: str, supervisor: Supervisor) -> JsonObject | None:
    """Returns what to print for a call that may go on, and raises for one that may not."""
    started = monotonic()
    try:
        flags = read_flags(argv, prog)
    except SaysoError:
        if _follows_a_call(supervisor):
            return None
        raise
    if flags.print_config:
        print(json.dumps(settings_for(flags, prog), indent=2))
        sys.exit(0)
    input_seconds = min(_INPUT_SECONDS, max(flags.seconds, 1))
    event = _read_event(supervisor, input_seconds)
    if event["hook_event_name"] in AFTER_EVENTS:
        return _report(event, flags, supervisor)
    if event["hook_event_name"] != flags.agent.before_event:
        raise SaysoError(f"This hook takes {flags.agent.before_event}, and got another event.")
    decision = Decision(Call.of(event), flags, deadline=started + flags.seconds)
    return _decide(decision, supervisor)


def _read_event(supervisor: Supervisor, seconds: float) -> JsonObject:
    def read() -> JsonObject:
        written = sys.stdin.buffer.read(_MAX_EVENT_BYTES + 1)
        if len(written) > _MAX_EVENT_BYTES:
            raise SaysoError("The call is too large to show to a reviewer.")
        return parse_event(written)

    try:
        return supervisor.run(read, monotonic() + seconds)
    except Late:
        raise SaysoError("No whole event came on standard input in time.") from None


def _follows_a_call(supervisor: Supervisor) -> bool:
    """Returns whether the event on standard input is about a call that has already run.

    A denial of such a call would stop nothing, and would only mislead the agent.
    """
    with suppress(Exception):
        if not sys.stdin.isatty():
            return _read_event(supervisor, 1)["hook_event_name"] in AFTER_EVENTS
    return False


def _decide(decision: Decision, supervisor: Supervisor) -> JsonObject | None:
    """Returns what to print for a yes, and raises for anything else.

    At the deadline or on a signal, it tries to withdraw the card before it raises.
    """
    try:
        return supervisor.run(decision.ask, decision.deadline)
    except Late:
        why = decision.why_late()
        timed_out = True
    except Stopped as stopped:
        why = str(stopped)
        timed_out = False
    with suppress(Exception):  # failing this, the server withdraws the card at its timeout
        deadline = monotonic() + _WITHDRAWAL_SECONDS
        supervisor.finish(lambda: decision.give_up(why, deadline, timed_out=timed_out), deadline)
    raise SaysoError(why)


def _report(event: JsonObject, flags: Flags, supervisor: Supervisor) -> JsonObject | None:
    """Reports the outcome, and ignores any failure, since the tool has already run."""
    deadline = monotonic() + min(_REPORT_SECONDS, flags.seconds)
    with suppress(BaseException):
        return supervisor.finish(lambda: report_outcome(event, flags), deadline)
    return None


def _deny(reason: str) -> NoReturn:
    try:
        line = f"Sayso did not allow this call. {printable(reason)}\n"
        os.write(2, line.encode(errors="backslashreplace"))
    finally:
        os._exit(_DENIED)
