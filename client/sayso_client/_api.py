"""Makes the requests to `/v1/approvals`. Each of them is safe to repeat."""

import asyncio
import json
import logging
import math
import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any
from urllib.parse import quote

import httpx

from sayso_client._io import AsyncIO
from sayso_client._results import Refused, SaysoError, TimedOut, Verdict, Withdrawn
from sayso_client._values import to_json

log = logging.getLogger("sayso_client")

_RETRY_SECONDS = 30
"""How long a request is tried again. Waiting for a verdict has no such limit."""
_RETRY_SECONDS_WHEN_GIVING_UP = 2
_STATUSES = ("pending", "approved", "rejected", "responded", "expired", "withdrawn")


class _Unreachable(SaysoError):
    pass


@dataclass(frozen=True)
class Approval:
    id: str
    status: str
    verdict: Verdict | None
    resume: tuple[Any, ...]
    """Holds the value to resume with, or nothing if none may be sent."""

    def decided(self) -> Verdict:
        if self.verdict is not None:
            return self.verdict
        if self.status == "withdrawn":
            raise Withdrawn(f"The approval {self.id} was withdrawn.")
        raise TimedOut(f"No verdict on {self.id} came in time.")


class Api:
    def __init__(self, io: AsyncIO, url: str | None, token: str | None) -> None:
        self.io = io
        url = url or os.environ.get("SAYSO_URL") or "http://127.0.0.1:8000"
        self._url = url.strip().rstrip("/")
        token = (os.environ.get("SAYSO_API_TOKEN", "") if token is None else token).strip()
        if not (token and token.isascii() and token.isprintable()):
            raise SaysoError("Pass a token, or set SAYSO_API_TOKEN. `sayso dev` prints one.")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    async def ask(self, body: dict[str, Any], seconds: float | None) -> Verdict:
        deadline = deadline_after(seconds)
        if body.get("id") is None:  # with an id, a request whose answer was lost can be repeated
            body = body | {"id": f"ask-{uuid.uuid4().hex}"}
        body = to_json(body)
        try:
            approval = await self.wait(await self.post(body, deadline), deadline)
        except (SaysoError, KeyboardInterrupt, SystemExit, asyncio.CancelledError):
            await self.io.shield(self._give_up(body))
            raise
        if approval.status != "pending":
            return approval.decided()
        try:
            last = await self.io.shield(self._withdraw(approval.id, _giving_up_deadline()))
        except SaysoError as error:
            raise TimedOut(
                f"No verdict on {approval.id} came in time, and its card may still be up: {error}"
            ) from error
        return (approval if last.verdict is None else last).decided()

    async def post(self, body: dict[str, Any], deadline: float = math.inf) -> Approval:
        return await self._send("", body, deadline)

    async def wait(self, approval: Approval, deadline: float) -> Approval:
        """Returns the approval once it is not pending, or as it was last seen at the deadline."""
        while approval.status == "pending" and (left := deadline - monotonic()) > 0:
            started, path = monotonic(), _path(approval.id)
            with suppress(_Unreachable):
                approval = await self._send(path, None, deadline, wait=min(left, 30))
            if approval.status == "pending":  # a server that is stopping answers at once
                await self.io.sleep(max(0, min(started + 0.5, deadline) - monotonic()))
        return approval

    async def report(self, approval_id: str, ok: bool, text: str) -> None:
        await self._send(_path(approval_id, "/outcome"), {"ok": ok, "text": text})

    async def cancel(self, approval_id: str) -> None:
        await self._send(_path(approval_id, "/cancel"), {})

    async def abandon(self, approval_id: str, why: str, deadline: float = math.inf) -> None:
        """Withdraws a card, or if it is already decided, says why its verdict is not used."""
        try:
            if (await self._withdraw(approval_id, deadline)).verdict is not None:
                outcome = {"ok": False, "text": why}
                await self._send(_path(approval_id, "/outcome"), outcome, deadline)
        except Refused as error:
            if error.status not in (404, 409):  # it was never posted, or it takes no outcome
                raise

    async def _withdraw(self, approval_id: str, deadline: float) -> Approval:
        try:
            return await self._send(_path(approval_id, "/cancel"), {}, deadline)
        except Refused as error:
            if error.status != 409:
                raise
        return await self._send(_path(approval_id), None, deadline)

    async def _give_up(self, body: dict[str, Any]) -> None:
        deadline, why = (
            _giving_up_deadline(),
            "The caller stopped waiting before it saw the verdict.",
        )
        try:
            # The first request may still be on its way, and would post its card after the
            # withdrawal. Repeating it also shows that the id is not that of another question.
            await self.abandon((await self.post(body, deadline)).id, why, deadline)
        except Refused:
            pass
        except SaysoError as error:
            log.warning("If %s has a card, it was not withdrawn: %s", body["id"], error)

    async def _send(
        self, path: str, body: Any, deadline: float = math.inf, *, wait: float = 0
    ) -> Approval:
        """Sends a POST, or with no body a GET, and repeats it while the server is unavailable."""
        deadline, pause = min(deadline, monotonic() + _RETRY_SECONDS), 0.1
        while True:
            left = max(0, deadline - monotonic())
            try:
                response = await self.io.request(
                    "GET" if body is None else "POST",
                    f"{self._url}/v1/approvals{path}",
                    content=None if body is None else json.dumps(body),
                    params={"wait": round(min(wait, left), 3)} if wait else None,
                    headers=self._headers,
                    timeout=httpx.Timeout(min(wait + 10, left + 2), connect=min(5, left + 2)),
                )
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.DecodingError) as error:
                raise SaysoError(f"{error} Check SAYSO_URL.") from error
            except httpx.TransportError as error:
                cause = repr(error)
            else:
                if response.status_code < 500 and response.status_code not in (408, 429):
                    return _read(response)
                cause = f"HTTP {response.status_code}"
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = max(pause, float(asked))
            if (left := deadline - monotonic()) > 0:
                await self.io.sleep(min(pause, left))
            if pause >= left:
                log.warning("Sayso does not answer: %s", cause)
                raise _Unreachable(f"Sayso does not answer: {cause}. Check SAYSO_URL.")
            pause = min(pause * 2, 2)


def deadline_after(seconds: float | None) -> float:
    return math.inf if seconds is None else monotonic() + seconds


def _giving_up_deadline() -> float:
    return deadline_after(_RETRY_SECONDS_WHEN_GIVING_UP)


def _path(approval_id: str, action: str = "") -> str:
    return f"/{quote(approval_id, safe='')}{action}"


def _read(response: httpx.Response) -> Approval:
    try:
        body = response.json()
        if response.is_success:
            return _approval(body)
        causes = " ".join(f"{each['field']}: {each['cause']}" for each in body["detail"])
    except (ValueError, LookupError, TypeError) as error:
        raise SaysoError(
            f"{response.url.host} answered HTTP {response.status_code}, but not as Sayso does. "
            "Check SAYSO_URL."
        ) from error
    raise Refused(causes, response.status_code)


def _approval(body: Any) -> Approval:
    approval_id, status, given = body["id"], body["status"], body["verdict"]
    if not isinstance(approval_id, str) or status not in _STATUSES:
        raise ValueError("The id or the status is malformed.")
    if status in ("pending", "withdrawn"):
        return Approval(approval_id, status, None, ())
    if given["approved"] is not (status == "approved") or not isinstance(given["args"], dict):
        raise ValueError("The verdict is malformed, or contradicts the status.")
    fields = {name: given[name] for name in ("args", "approver", "approvers", "note", "gate_id")}
    verdict = Verdict(id=approval_id, status=status, **fields)
    return Approval(approval_id, status, verdict, (body["resume"],) if "resume" in body else ())
