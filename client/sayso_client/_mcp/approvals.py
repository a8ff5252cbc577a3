"""Gets a yes from Sayso for a tool call that the MCP relay is holding back.

A call waits only for `Settings.hold` seconds. The model is then told to make it again, and its card
stays open. An equal call, with the same tool and arguments, takes up that card in place of a new
one.

A yes is claimed before it is used, and Sayso grants only one claim, so it allows one call. A yes
that no call claims within `Settings.lapse` seconds lapses, and allows none.
"""

import asyncio
import uuid
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from weakref import WeakValueDictionary

from sayso_client._api import Api, Unreachable, deadline_after, log
from sayso_client._approval import Address, Approval
from sayso_client._mcp import wording
from sayso_client._mcp.inbound import Call
from sayso_client._mcp.open_cards import OpenCards
from sayso_client._mcp.settings import Settings
from sayso_client._mcp.wording import NotRun
from sayso_client._results import Refused, SaysoError
from sayso_client._values import JsonObject

_CARD_SECONDS = 24 * 3600
"""How long a card stays open with no verdict, unless a call is held for longer."""
_FIRST_CONTACT_SECONDS = 10
"""How long a new call tries to reach Sayso before it fails."""
_LAST_REQUESTS_SECONDS = 3
"""How long a relay that is stopping waits for its reports and withdrawals to be sent."""
_TRIES_IN_AN_OUTAGE = 20
"""How many times an outcome is sent to a Sayso that is down. Each try lasts 30 seconds."""

DROPPED = "The call was not run, because it was cancelled or its client had gone."


@dataclass(frozen=True)
class Yes:
    """This yes has been claimed, so no other call can get it."""

    address: Address
    arguments: JsonObject
    """The arguments that were approved, with any edits."""


@dataclass
class _Attempt:
    """An attempt is one call's use of one card."""

    address: Address
    body: JsonObject
    is_posted: bool = False
    claim_key: str = field(default_factory=lambda: uuid.uuid4().hex)
    """The claim's idempotency key, with which this attempt, and no other, can claim again."""


class Approvals:
    """Posts, waits for, claims and reports on the approvals of one relay.

    They all name one `run`, so that rules add up their amounts and reviewers see them together.
    """

    def __init__(self, api: Api, cards: OpenCards, settings: Settings) -> None:
        self._api = api
        self._cards = cards
        self._settings = settings
        self._common_fields = {
            "run": f"mcp-{uuid.uuid4().hex[:12]}",
            "source": settings.source,
            "requested_by": settings.requested_by,
            "timeout": max(_CARD_SECONDS, settings.hold),
        }
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._watchers: dict[Address, asyncio.Task[None]] = {}
        self._background_requests: set[asyncio.Task[None]] = set()

    def key(self, call: Call) -> str:
        """Returns a hash that equal calls share."""
        return self._cards.key(call.tool, call.arguments)

    async def obtain(self, key: str, card: JsonObject, deadline: float) -> Yes:
        """Returns a claimed yes, or raises `NotRun` with what to tell the model.

        `card` is the request to post, and `deadline` is a time by `time.monotonic`. If the task is
        cancelled, the card is withdrawn.
        """
        # Equal calls take turns, so that each verdict goes to one of them.
        lock = self._locks.setdefault(key, asyncio.Lock())
        async with lock:
            yes = None
            earlier_id = self._cards.find(key)
            if earlier_id:
                yes = await self._wait_for_yes(earlier_id, card, deadline, may_exist=True)
            if yes is None:
                new_id = self._cards.add(key)
                yes = await self._wait_for_yes(new_id, card, deadline, may_exist=False)
        if yes is None:
            raise NotRun(wording.because("its yes had lapsed, or an equal call had taken it."))
        return yes

    def report(self, yes: Yes, *, ok: bool, text: str) -> None:
        """Tells Sayso how the call ended, without waiting for that to be sent."""
        self._in_background(self._report(yes.address, ok, text), yes.address)

    async def close(self) -> None:
        """Gives the last outcomes and withdrawals a moment to be sent."""
        if self._background_requests:
            await asyncio.wait(self._background_requests, timeout=_LAST_REQUESTS_SECONDS)

    async def _wait_for_yes(
        self, approval_id: str, card: JsonObject, deadline: float, *, may_exist: bool
    ) -> Yes | None:
        """Opens one card, waits for its verdict, and returns the claimed yes.

        It returns None if the yes has lapsed or was spent. It raises `NotRun` for a no, for an
        error, and if no verdict has come by the deadline.
        """
        address = Address(approval_id, self._settings.source)
        attempt = _Attempt(address, card | self._common_fields | {"id": approval_id})
        try:
            approval = await self._find_or_post(attempt, deadline, may_exist)
            if approval.status == "pending":
                approval = await self._api.wait_through_proxy(approval, deadline)
            if approval.status == "pending":
                self._watch_for_lapse(address)
                raise NotRun(wording.STILL_WAITING)
            return await self._claim(attempt, approval)
        except asyncio.CancelledError:
            self._forget(address)
            self._in_background(self._withdraw(attempt), address)
            raise
        except Refused as error:
            self._forget(address)
            raise NotRun(wording.because(f"Sayso refused the request. {error}")) from error
        except SaysoError as error:
            raise NotRun(wording.because(f"no approval could be had. {error}")) from error

    async def _find_or_post(self, attempt: _Attempt, deadline: float, may_exist: bool) -> Approval:
        """Returns the approval that an earlier call posted, or else posts it."""
        deadline = min(deadline, deadline_after(_FIRST_CONTACT_SECONDS))
        approval = None
        if may_exist:
            approval = await self._api.find(attempt.address, deadline)
        if approval is None:
            approval = await self._post(attempt, deadline)
        attempt.is_posted = True
        return approval

    async def _post(self, attempt: _Attempt, deadline: float) -> Approval:
        """Posts the card, and again without the tool's schema if Sayso refuses it as invalid (422).

        Sayso cannot read every schema: some regular expressions in one are refused, for example.
        """
        try:
            return await self._api.post(attempt.body, deadline)
        except Refused as error:
            plainer = wording.without_schema(attempt.body)
            if error.status != 422 or plainer is None:
                raise
            attempt.body = plainer
            approval = await self._api.post(plainer, deadline)
            log.warning("The card of %s offers no Edit. %s", attempt.address.id, error)
            return approval

    async def _claim(self, attempt: _Attempt, approval: Approval) -> Yes | None:
        """Claims a yes, or returns None if that is too late. It raises `NotRun` without a yes."""
        address = attempt.address
        if not approval.verdict:  # it is false for a no, and None if the card was withdrawn
            self._forget(address)
            raise NotRun(wording.of_a_no(approval))
        lapse = self._settings.lapse
        is_claimed = await self._api.claim(address, key=attempt.claim_key, max_age=lapse)
        self._forget(address)
        return Yes(address, approval.verdict.args) if is_claimed else None

    async def _withdraw(self, attempt: _Attempt) -> None:
        """Withdraws a cancelled call's card. If a yes came first, it reports that nothing ran."""
        address = attempt.address
        if not attempt.is_posted:
            # The first request may still be on its way, and would post its card afterwards.
            with suppress(Refused):
                await self._api.post(attempt.body)
        approval = await self._api.withdraw(address, deadline_after(None))
        # Another relay may have taken this yes, and then the outcome is that relay's to give.
        if approval.verdict and await self._api.claim(address, key=attempt.claim_key):
            await self._report(address, False, DROPPED)

    async def _report(self, address: Address, ok: bool, text: str) -> None:
        for _ in range(_TRIES_IN_AN_OUTAGE - 1):
            with suppress(Unreachable):
                await self._api.report(address, ok, text)
                return
        await self._api.report(address, ok, text)  # the last try's failure is raised, to be logged

    def _watch_for_lapse(self, address: Address) -> None:
        if address not in self._watchers:
            self._watchers[address] = asyncio.create_task(self._lapse_if_unclaimed(address))

    async def _lapse_if_unclaimed(self, address: Address) -> None:
        """Waits for a verdict on a card that no call waits for, and lets an unclaimed yes lapse.

        This only makes the card say that nothing ran. A late claim would be refused without it.
        """
        lapse = self._settings.lapse
        with suppress(SaysoError, OSError):
            approval = await self._verdict_on(address, every=min(60, lapse / 2))
            await asyncio.sleep(lapse)
            if approval and approval.verdict:
                # Every yes is older than 0 seconds, so Sayso marks this one as lapsed.
                await self._api.claim(address, max_age=0)
            self._cards.remove(address.id)
        del self._watchers[address]

    async def _verdict_on(self, address: Address, every: float) -> Approval | None:
        """Polls every `every` seconds until the approval is not pending, or is gone (None)."""
        while True:
            await asyncio.sleep(every)
            with suppress(Unreachable):
                approval = await self._api.find(address, monotonic())
                if approval is None or approval.status != "pending":
                    return approval

    def _forget(self, address: Address) -> None:
        self._cards.remove(address.id)
        if address in self._watchers:
            self._watchers.pop(address).cancel()

    def _in_background(self, request: Coroutine[None, None, None], address: Address) -> None:
        task = asyncio.create_task(_logged(request, address))
        self._background_requests.add(task)
        task.add_done_callback(self._background_requests.discard)


async def _logged(request: Coroutine[None, None, None], address: Address) -> None:
    try:
        await request
    except SaysoError as error:
        log.warning("The card of %s was not updated: %s", address.id, error)
