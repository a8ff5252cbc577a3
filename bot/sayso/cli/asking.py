"""`sayso ask`, which waits for a verdict from a server, and may then run a command."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import httpx
from dotenv import dotenv_values

from sayso.cli.terminal import printable
from sayso.domain import durations
from sayso.errors import Conflict, SaysoError, Unavailable

YES, NO, ERROR = 0, 1, 2
_RETRY_SECONDS = 10
"""The seconds for which a request is tried again. Waiting for a verdict has no such limit."""
_OUTCOME_RETRY_SECONDS = 120
_LONGEST_TIMEOUT = 10 * 365 * 86400


@dataclass(frozen=True)
class Options:
    question: str
    command: list[str]
    args: list[str]
    action: str | None
    rationale: str | None
    source: str | None
    requested_by: str | None
    timeout: str | None
    as_json: bool


class _Stopped(BaseException):
    """A signal has arrived. Its number is the argument."""


class _Api:
    def __init__(self) -> None:
        # `.env` is not loaded into the environment, because the command inherits that.
        settings = dotenv_values(".env", encoding="utf-8-sig")
        settings |= {name: value for name, value in os.environ.items() if value}
        self.url = (settings.get("SAYSO_URL") or "http://127.0.0.1:8000").strip().rstrip("/")
        token = (settings.get("SAYSO_API_TOKEN") or "").strip()
        if not token or not token.isascii():
            raise SaysoError("SAYSO_API_TOKEN is not set to a token. `sayso dev` prints one.")
        self.id = f"ask-{uuid.uuid4().hex[:16]}"
        # The key lets a claim be repeated if its answer is lost. Nobody else can know it.
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid.uuid4().hex}
        self._http = httpx.Client(headers=headers)

    def call(
        self, path: str, body: Any = None, *, wait: float = 0, retry_for: float = _RETRY_SECONDS
    ) -> Any:
        """Sends a GET, or with `body` a POST. Each is safe to repeat."""
        give_up, told = time.monotonic() + retry_for, False
        while True:
            try:
                response = self._http.request(
                    "GET" if body is None else "POST",
                    f"{self.url}/v1/approvals{path}",
                    content=None if body is None else json.dumps(body),
                    params={"wait": wait} if wait else None,
                    timeout=httpx.Timeout(wait + 10, connect=3),
                )
                is_proxy = wait and "json" not in response.headers.get("content-type", "")
                if not (is_proxy or response.is_server_error or response.status_code in (408, 429)):
                    return _read(response)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
                raise SaysoError(f"SAYSO_URL: {error}") from error
            except httpx.TransportError:
                pass
            if time.monotonic() > give_up:
                raise Unavailable(f"Sayso does not answer at {self.url}. Check SAYSO_URL.")
            if not told:
                _say("Sayso does not answer. Trying again…")
                told = True
            time.sleep(0.5)


def ask(given: Options) -> NoReturn:
    try:
        sys.exit(_ask(given))
    except (SaysoError, UnicodeError) as error:
        _say(str(error))
        sys.exit(ERROR)


def _ask(given: Options) -> int:
    api, body = _Api(), _body(given)
    seconds = _seconds(given.timeout)
    deadline = time.monotonic() + seconds
    if 0 < seconds <= _LONGEST_TIMEOUT:
        body["timeout"] = seconds  # the server withdraws the card even if this process is killed
    too_late = f"No verdict came within {given.timeout}"
    _on_signals(_stop)
    try:
        approval = api.call("", body | {"id": api.id})
        (gate,) = approval["gates"]
        _say(
            f"Waiting for a verdict in Slack, in {gate['channel']}, as {api.id}: {gate['question']}"
        )
        while approval["status"] == "pending" and (left := deadline - time.monotonic()) > 0:
            try:
                approval = api.call(f"/{api.id}", wait=min(left, 30), retry_for=left)
            except Unavailable:
                break
        if approval["status"] == "approved":
            api.call(f"/{api.id}/claim", {"will_report": bool(given.command)})
    except _Stopped as stopped:
        _withdraw(api, "It was interrupted")
        return 128 + int(stopped.args[0])
    if approval["status"] == "pending":
        approval = _withdraw(api, too_late, timed_out=True) or approval
    elif approval["gates"][0]["cause"] == "timed_out":
        _say(f"{too_late}, so its card was withdrawn.")
    else:
        _say(_describe(approval))
    if given.as_json:
        print(json.dumps({key: approval[key] for key in ("id", "status", "verdict")}), flush=True)
    if approval["status"] != "approved":
        return NO
    return _run(api, given.command) if given.command else YES


def _body(given: Options) -> dict[str, Any]:
    args: dict[str, str] = {}
    for each in given.args:
        name, equals, value = each.partition("=")
        if not name or not equals or name in args or (given.command and name == "command"):
            raise SaysoError(f"--arg {name}: write NAME=VALUE, with a name of its own.")
        args[name] = value
    body: dict[str, Any] = {"question": given.question, "rationale": given.rationale}
    if given.command:
        if not shutil.which(given.command[0]):
            raise SaysoError(f"{given.command[0]}: there is no such command.")
        args = {"command": shlex.join(given.command)} | args
        body["context"] = {"Runs in": f"{socket.gethostname()}:{Path.cwd()}"}
    elif args and given.as_json:  # an edit could reach the caller in no other way
        body["decisions"] = ["approve", "edit", "reject"]
    if name := given.action or ("command" if given.command else ""):
        body["action"] = {"name": name, "args": args}
    elif args:
        body["action"] = {"args": args}
    return body | {"source": given.source, "requested_by": given.requested_by}


def _seconds(timeout: str | None) -> float:
    if timeout is None:
        return float("inf")
    try:
        in_seconds = timeout.replace(".", "", 1).isdecimal()
        return durations.parse(timeout + "s" * in_seconds).total_seconds()
    except ValueError as error:
        raise SaysoError(f"--timeout: {error}") from error


def _withdraw(api: _Api, why: str, *, timed_out: bool = False) -> Any:
    """Returns the approval if it was withdrawn. A yes that comes this late is not acted on."""
    _on_signals(signal.SIG_DFL)
    try:
        try:
            approval = api.call(f"/{api.id}/cancel", {"timed_out": timed_out})
        except Conflict:
            if api.call(f"/{api.id}")["status"] == "approved":
                api.call(f"/{api.id}/outcome", {"ok": False, "text": f"{why}, so nothing ran."})
            _say(f"{why}, so nothing ran.")
            return None
    except SaysoError as error:
        _say(f"{why}, and its card could not be withdrawn: {error}")
        return None
    _say(f"{why}, so its card was withdrawn.")
    return approval


def _run(api: _Api, command: list[str]) -> int:
    try:
        process = subprocess.Popen(command)
    except OSError as error:
        status, text = 126, f"The command could not be started: {error.strerror}."
        _say(text)
    else:
        # The terminal sends Ctrl-C to the command itself, and a supervisor signals only us.
        _on_signals(lambda number, _: process.send_signal(number))
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = code if (code := process.wait()) >= 0 else 128 - code
        text = f"The command exited with status {status}."
    _on_signals(signal.SIG_DFL)
    outcome = {"ok": status == 0, "text": text}
    try:
        api.call(f"/{api.id}/outcome", outcome, retry_for=_OUTCOME_RETRY_SECONDS)
    except SaysoError as error:
        _say(f"{text} That could not be reported: {error}")
    return status


def _read(response: httpx.Response) -> Any:
    try:
        body = response.json()
        if response.is_success and "status" in body:
            return body
        causes = " ".join(f"{each['field']}: {each['cause']}" for each in body["detail"])
    except (ValueError, LookupError, TypeError):
        causes = f"{response.url.host} answered {response.status_code}. Check SAYSO_URL."
    raise (Conflict if response.status_code == 409 else SaysoError)(causes)


def _describe(approval: dict[str, Any]) -> str:
    verdict = approval["verdict"] or {}
    by = f" by {verdict['approver']}" if verdict.get("approver") else ""
    note = f": {verdict['note']}" if by and verdict["note"] else "."
    return f"{approval['status'].capitalize()}{by}{note}"


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _on_signals(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # under nohup
            signal.signal(number, handler)


def _stop(number: int, _: Any) -> NoReturn:
    raise _Stopped(number)
