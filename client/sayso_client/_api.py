"""Makes the client's HTTP requests to the Sayso server's `/v1/approvals`, and retries them.

Each request is safe to repeat. An approval is one question, and its `Address` is its id with its
source, the name of the program that asks. To claim a yes is to spend it: Sayso grants one claim, so
that two callers cannot both act on it.
"""

import json
import logging
import math
import os
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import cycle
from time import monotonic
from urllib.parse import quote, urlencode, urlsplit

from sayso_client._approval import Address, Approval, read_approval
from sayso_client._io import AsyncIO, NoAnswer, Request, Response
from sayso_client._results import Refused, SaysoError, Spent, TimedOut, Verdict
from sayso_client._sources import Sources
from sayso_client._values import JsonObject, to_json

log = logging.getLogger("sayso_client")

_RETRY_SECONDS = 30
"""How long a request is tried again. Waiting for a verdict has no such limit."""
_RETRY_SECONDS_WHEN_GIVING_UP = 2
"""The same, for withdrawing a card after a timeout or an interruption, when the caller must go."""
_LONGEST_TIMEOUT = 10 * 365 * 86400
"""The most seconds that Sayso accepts as a timeout. A longer one is kept by the client alone."""
# The pause between the tries of a request doubles from the first of these up to the second.
_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2


class Unreachable(SaysoError):
    """The server did not answer for as long as a request was tried."""


class NotSayso(SaysoError):
    """Something answered, but not as Sayso does."""


class Api:
    """Speaks to one server, with one token. Each `deadline` is a time by `time.monotonic`."""

    def __init__(
        self,
        io: AsyncIO,
        url: str | None,
        token: str | None,
        *,
        retry_seconds: float = _RETRY_SECONDS,
        on_outage: Callable[[], None] | None = None,
    ) -> None:
        """`io` does the requests and the sleeping, either with asyncio or by blocking.

        `on_outage` is called once for each request that has to be tried again. Passing it also
        turns off the warning that is logged when a request is given up.
        """
        self.io = io
        self._retry_seconds = retry_seconds
        self._on_outage = on_outage
        self.sources = Sources()
        url = url or os.environ.get("SAYSO_URL") or "http://127.0.0.1:8000"
        self._url = url.strip().rstrip("/")
        if token is None:
            token = os.environ.get("SAYSO_API_TOKEN", "")
        token = token.strip()
        if not (token and token.isascii() and token.isprintable()):
            raise SaysoError("Pass a token, or set SAYSO_API_TOKEN. `sayso dev` prints one.")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    async def ask(self, body: JsonObject, seconds: float | None, once: bool) -> Verdict:
        """Does the work of `Client.ask`: posts, waits up to `seconds`, and claims if it must."""
        approval = await self._post_and_wait(body, seconds)
        verdict = approval.require_verdict()
        must_claim = bool(verdict) and (once or approval.at_most_once)
        if must_claim and not await self.claim(approval.address):
            raise Spent(
                f"The yes of {approval.id} was spent before, so its action may have run. "
                "Check that, and to do it again, ask with a new id."
            )
        return verdict

    async def post(self, body: JsonObject, deadline: float = math.inf) -> Approval:
        """Creates an approval, or returns the one that an equal request with this id created."""
        return await self._send(path="", source=body.get("source"), body=body, deadline=deadline)

    async def find(self, address: Address, deadline: float = math.inf) -> Approval | None:
        return await _none_if_refused(404, self._get(address, deadline))

    async def compare(
        self, address: Address, asked: JsonObject, asks_again: bool
    ) -> Approval | None:
        """Has Sayso withdraw the approval if `asked`, a graph's question, differs from its cards.

        It returns the approval, with the differences in `changed`, or None if there is no such
        approval. `asks_again` tells Sayso whether a new card will replace a withdrawn one.
        """
        body = asked | {"asks_again": asks_again}
        return await _none_if_refused(404, self._post_to(address, "compare", body))

    async def claim(
        self,
        address: Address,
        deadline: float = math.inf,
        *,
        key: str | None = None,
        will_report: bool = True,
        max_age: float | None = None,
    ) -> bool:
        """Spends the yes, and returns whether this call got it.

        A repeat with the same `key` gets it again. `will_report=False` tells the card that no
        outcome is to come. A yes that is older than `max_age` seconds lapses, and nobody gets it.
        """
        body: JsonObject = {}
        if not will_report:
            body["will_report"] = False
        if max_age is not None:
            body["max_age"] = max_age
        path = _path(address, "/claim")
        # Without a key, a retry after a lost answer would find its own claim in the way.
        key = key or uuid.uuid4().hex
        request = self._send(path, address.source, body, deadline, key=key)
        claimed = await _none_if_refused(409, request)
        return claimed is not None

    async def wait_for_any(self, pending: list[Approval], deadline: float) -> Approval:
        """Returns the first that is no longer pending, or at the deadline one that still is."""
        # The server holds each request open for up to this many seconds, until a verdict comes. A
        # blocking client has one request open at a time, so several approvals take short turns.
        longest_wait = 30 if len(pending) == 1 else 1
        for approval in cycle(pending):
            started = monotonic()
            if started >= deadline:
                break
            with suppress(Unreachable):
                latest = await self._get(approval.address, deadline, wait=longest_wait)
                if latest.status != "pending":
                    return latest
            # A server that is stopping answers at once, so the requests are spaced out.
            next_request_at = min(started + 0.5, deadline)
            await self.io.sleep(max(0, next_request_at - monotonic()))
        return pending[0]

    async def wait_through_proxy(self, pending: Approval, deadline: float) -> Approval:
        """Waits for one approval, even if a proxy answers with its own page during a restart."""
        while True:
            try:
                return await self.wait_for_any([pending], deadline)
            except NotSayso:
                await self.io.sleep(0.5)

    async def report(
        self,
        address: Address,
        ok: bool,
        text: str,
        errors: dict[str, str] | None = None,
        deadline: float = math.inf,
    ) -> Approval:
        """Says what came of a verdict. `errors` has a batch's failed tool calls, by gate id."""
        body: JsonObject = {"ok": ok, "text": text}
        if errors:
            body["errors"] = errors
        return await self._post_to(address, "outcome", body, deadline)

    async def cancel(self, address: Address) -> None:
        await self._post_to(address, "cancel", {})

    async def withdraw(
        self, address: Address, deadline: float, *, timed_out: bool = False
    ) -> Approval:
        """Returns the approval: withdrawn, or with the verdict that came first."""
        request = self._post_to(address, "cancel", {"timed_out": timed_out}, deadline)
        withdrawn = await _none_if_refused(409, request)
        if withdrawn is None:
            return await self._get(address, deadline)
        return withdrawn

    async def abandon(self, address: Address, why: str, deadline: float = math.inf) -> None:
        """Withdraws a card, or if it is already decided, says why its verdict is not used."""
        try:
            approval = await self.withdraw(address, deadline)
            if approval.verdict is not None:
                await self._post_to(address, "outcome", {"ok": False, "text": why}, deadline)
        except Refused as error:
            # It is another token's, it was never posted, or it takes no outcome.
            if error.status not in (403, 404, 409):
                raise

    async def give_back(
        self, address: Address, why: str, deadline: float, *, key: str, timed_out: bool
    ) -> Approval:
        """Withdraws a card, or spends a yes that came too late and reports that nothing ran.

        `key` is the one that this caller uses for `claim`. If another caller has claimed the yes,
        the report is left to that caller.
        """
        approval = await self.withdraw(address, deadline, timed_out=timed_out)
        if approval.status == "approved" and await self.claim(address, deadline, key=key):
            await self.report(address, False, why, deadline=deadline)
        return approval

    async def _post_and_wait(self, body: JsonObject, seconds: float | None) -> Approval:
        """Posts an approval and returns it once it has a verdict, or is withdrawn."""
        from asyncio import CancelledError  # imported late, so that `hook` starts quickly

        deadline = deadline_after(seconds)
        if body.get("id") is None:  # with an id, a request whose answer was lost can be repeated
            body = body | {"id": f"ask-{uuid.uuid4().hex}"}
        if seconds is not None and 0 < seconds <= _LONGEST_TIMEOUT:
            body = body | {"timeout": float(seconds)}  # in case this process dies first
        body = to_json(body)
        try:
            approval = await self.post(body, deadline)
            self.sources.remember(approval.address)
            if approval.status == "pending":
                approval = await self.wait_for_any([approval], deadline)
        except (SaysoError, KeyboardInterrupt, SystemExit, CancelledError):
            await self.io.shield(self._give_up(body))
            raise
        if approval.status != "pending":
            return approval
        try:
            withdrawal = self.withdraw(approval.address, _giving_up_deadline(), timed_out=True)
            return await self.io.shield(withdrawal)
        except SaysoError as error:
            raise TimedOut(
                f"No verdict on {approval.id} came in time, and its card may still be up: {error}"
            ) from error

    async def _give_up(self, body: JsonObject) -> None:
        """Abandons the approval of a caller that has stopped waiting. A failure is only logged."""
        deadline = _giving_up_deadline()
        why = "The caller stopped waiting before it saw the verdict."
        try:
            # The first request may still be on its way, and would post its card after the
            # withdrawal. Repeating it also shows that the id is not that of another question.
            approval = await self.post(body, deadline)
            await self.abandon(approval.address, why, deadline)
        except Refused:
            pass  # Sayso does not take this request, so it has no card to withdraw
        except SaysoError as error:
            log.warning("If %s has a card, it was not withdrawn: %s", body["id"], error)

    async def _get(self, address: Address, deadline: float = math.inf, wait: float = 0) -> Approval:
        return await self._send(_path(address), address.source, None, deadline, wait=wait)

    async def _post_to(
        self, address: Address, route: str, body: JsonObject, deadline: float = math.inf
    ) -> Approval:
        return await self._send(_path(address, f"/{route}"), address.source, body, deadline)

    async def _send(
        self,
        path: str,
        source: str | None,
        body: JsonObject | None,
        deadline: float = math.inf,
        *,
        wait: float = 0,
        key: str | None = None,
    ) -> Approval:
        """Sends a POST, or with no body a GET, and repeats it while the server is unavailable."""
        deadline = min(deadline, monotonic() + self._retry_seconds)
        pause = _FIRST_PAUSE_SECONDS
        is_first_failure = True
        while True:
            seconds_left = max(0, deadline - monotonic())
            request = self._request(path, source, body, seconds_left, wait=wait, key=key)
            try:
                response = await self.io.request(request)
            except NoAnswer as error:
                cause = str(error)
            else:
                if not _is_worth_retrying(response):
                    return _approval_in(request, response, source)
                cause = f"HTTP {response.status}"
                if response.retry_after.isdecimal():
                    pause = max(pause, float(response.retry_after))
            if is_first_failure and self._on_outage:
                self._on_outage()
            is_first_failure = False
            seconds_left = deadline - monotonic()
            if seconds_left > 0:
                await self.io.sleep(min(pause, seconds_left))
            if pause >= seconds_left:
                if not self._on_outage:
                    log.warning("Sayso does not answer: %s", cause)
                raise Unreachable(f"Sayso does not answer: {cause}. Check SAYSO_URL.")
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)

    def _request(
        self,
        path: str,
        source: str | None,
        body: JsonObject | None,
        seconds_left: float,
        *,
        wait: float,
        key: str | None,
    ) -> Request:
        """Builds one attempt. `wait` is how long the server may hold it open for a verdict."""
        params: JsonObject = {}
        if wait:
            params["wait"] = round(min(wait, seconds_left), 3)
        if path and source:  # a new approval has no path, and names its source in its body
            params["source"] = source
        query = f"?{urlencode(params)}" if params else ""
        headers = dict(self._headers)
        if key:
            headers["Idempotency-Key"] = key
        return Request(
            method="GET" if body is None else "POST",
            url=f"{self._url}/v1/approvals{path}{query}",
            content=None if body is None else json.dumps(body).encode(),
            headers=headers,
            # A try has 5 seconds to connect, and 10 beyond `wait` to be answered. It may overrun
            # the deadline by 2, so that a try that starts at the deadline can still succeed.
            connect_seconds=min(5, seconds_left + 2),
            read_seconds=min(wait + 10, seconds_left + 2),
        )


def deadline_after(seconds: float | None) -> float:
    """Returns the time by `time.monotonic` that is `seconds` away, or infinity for None."""
    return math.inf if seconds is None else monotonic() + seconds


def _giving_up_deadline() -> float:
    return deadline_after(_RETRY_SECONDS_WHEN_GIVING_UP)


async def _none_if_refused(status: int, request: Awaitable[Approval]) -> Approval | None:
    """Returns None if Sayso refuses with this status: 404 (no such id) or 409 (wrong state)."""
    try:
        return await request
    except Refused as error:
        if error.status != status:
            raise
    return None


def _path(address: Address, suffix: str = "") -> str:
    return f"/{quote(address.id, safe='')}{suffix}"


def _is_worth_retrying(response: Response) -> bool:
    """Returns whether the status is a server's error, Request Timeout or Too Many Requests."""
    return response.status >= 500 or response.status in (408, 429)


def _approval_in(request: Request, response: Response, source: str | None) -> Approval:
    """Returns the approval in a response, or raises `Refused` or `NotSayso`."""
    try:
        body = json.loads(response.content)
        if 200 <= response.status < 300:
            return read_approval(body, source)
        causes = " ".join(f"{problem['field']}: {problem['cause']}" for problem in body["detail"])
    except (ValueError, LookupError, TypeError) as error:
        raise NotSayso(
            f"{urlsplit(request.url).hostname} answered HTTP {response.status}, "
            "but not as Sayso does. Check SAYSO_URL."
        ) from error
    raise Refused(causes, response.status)
