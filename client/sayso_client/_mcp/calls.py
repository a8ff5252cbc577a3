"""Holds the tool calls that the MCP relay receives, and forwards those that get a yes.

A call is held while it waits for a verdict. On a yes it is forwarded to the MCP server, whose reply
goes to the MCP client and is reported to Sayso. Otherwise the client gets a tool error that says
why. All of this runs on the event loop.

A call is held only for `settings.hold`. It is then refused, but its card stays open. Equal calls
have the same `key`, by which a repeat finds that card.

A server may reply that it needs more input. The client then repeats the call with its answers. That
repeat is a continuation, and goes on under the first call's yes.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from sayso_client._api import deadline_after, log
from sayso_client._mcp import replies, wording
from sayso_client._mcp.approvals import DROPPED, Approvals, Yes
from sayso_client._mcp.continuations import Continuations
from sayso_client._mcp.inbound import CONTINUATION_KEYS, Call, Cancellation, is_request_id
from sayso_client._mcp.pipes import Writer
from sayso_client._mcp.replies import Reply, RequestId
from sayso_client._mcp.server import Server
from sayso_client._mcp.settings import Settings
from sayso_client._mcp.wording import NotRun
from sayso_client._values import JsonObject

MAX_OPEN_CALLS = 200

_PROGRESS_SECONDS = 2
"""The time between the progress notifications for a held call."""
_SECONDS_AFTER_CANCELLING = 5
"""How long the server's reply is still awaited, after the client cancels a forwarded call."""
_CANCELLED_LATE = "The client cancelled the call after it was forwarded. It may have run."
_SERVER_ENDED = "The MCP server ended before it answered. The call may have run."


@dataclass
class _OpenCall:
    """This is a call that has not been answered."""

    call: Call
    task: asyncio.Task[None] = field(init=False)
    is_forwarded: bool = False
    is_dropped: bool = False
    """Whether it was given up while held, because the client cancelled or the relay is stopping."""


class Calls:
    """These are the calls that are held, or are running on a yes."""

    def __init__(
        self,
        settings: Settings,
        approvals: Approvals,
        server: Server,
        client: Writer,
        client_has_gone: Callable[[], bool],
    ) -> None:
        self._settings = settings
        self._approvals = approvals
        self._server = server
        self._client = client
        self._client_has_gone = client_has_gone
        self._continuations = Continuations(approvals, settings.lapse)
        self._open: dict[RequestId, _OpenCall] = {}
        self._is_stopping = False

    def start(self, call: Call) -> None:
        """Starts a task that answers the call, or refuses the call if it cannot be taken."""
        if call.id in self._open and not self._open[call.id].task.done():
            reason = "Its id is that of a call that has not been answered."
            self._send(replies.error(call.id, replies.INVALID_REQUEST, reason))
        elif self._is_stopping:
            self._refuse(call, wording.because("the MCP server is stopping."))
        elif len(self._open) >= MAX_OPEN_CALLS:
            self._refuse(call, wording.because(f"{MAX_OPEN_CALLS} calls are open already."))
        else:
            open_call = _OpenCall(call)
            open_call.task = asyncio.create_task(self._answer(open_call))
            open_call.task.add_done_callback(lambda _: self._remove(open_call))
            self._open[call.id] = open_call

    def cancel(self, cancellation: Cancellation) -> None:
        """Drops the call if it is still held, and otherwise tells the server to cancel it."""
        open_call = self._open.get(cancellation.id)
        if open_call and not open_call.is_forwarded:
            self._drop(open_call)
            return
        self._server.input.send(cancellation.line)
        if open_call:  # the server need not answer now, but if it does, that is the outcome
            asyncio.get_running_loop().call_later(_SECONDS_AFTER_CANCELLING, open_call.task.cancel)

    def drop_held(self) -> None:
        """Withdraws the cards of the calls that still wait, and takes no more calls."""
        self._is_stopping = True
        for open_call in self._open.values():
            if not (open_call.is_forwarded or open_call.is_dropped):
                self._drop(open_call)
                self._refuse(open_call.call, wording.because("the MCP server is stopping."))

    async def close(self) -> None:
        """Waits up to a second for the open calls, which end once the server has."""
        if self._open:
            await asyncio.wait([open_call.task for open_call in self._open.values()], timeout=1)
        self._continuations.close()

    def _remove(self, open_call: _OpenCall) -> None:
        # A quick client may have used the call's id again.
        if self._open.get(open_call.call.id) is open_call:
            del self._open[open_call.call.id]

    def _drop(self, open_call: _OpenCall) -> None:
        open_call.is_dropped = True
        open_call.task.cancel()

    async def _answer(self, open_call: _OpenCall) -> None:
        try:
            await self._forward_if_allowed(open_call)
        except NotRun as why:
            if not open_call.is_dropped:
                self._refuse(open_call.call, str(why))
        except Exception as error:
            log.exception("A call of %s failed.", open_call.call.tool)
            self._refuse(open_call.call, f"Sayso's relay failed on this call: {error!r}")

    async def _forward_if_allowed(self, open_call: _OpenCall) -> None:
        """Forwards the call once it has a yes or needs none, and otherwise raises `NotRun`."""
        call = open_call.call
        deadline = deadline_after(self._settings.hold)
        key = self._approvals.key(call)
        yes = self._continuations.take(key, call)
        if yes:
            await self._forward(open_call, key, yes, call.params)
            return
        tool = await self._server.describe(call.tool, call.meta)
        if tool.is_read_only and self._settings.allow_read_only:
            # Its reply goes to the client like any other traffic, and nothing is reported.
            open_call.is_forwarded = True
            self._server.input.send(call.line)
            return
        card = wording.card(call, tool, self._settings)
        progress = asyncio.create_task(self._send_progress(call))
        try:
            yes = await self._approvals.obtain(key, card, deadline)
        finally:
            progress.cancel()
        # A call that needed a new card continues nothing. If it carries answers to a request for
        # input, the server did not ask for them and no card has shown them, so they are removed.
        params = {name: part for name, part in call.params.items() if name not in CONTINUATION_KEYS}
        await self._forward(open_call, key, yes, params)

    async def _forward(self, open_call: _OpenCall, key: str, yes: Yes, params: JsonObject) -> None:
        """Forwards the call with the approved arguments, unless its client no longer wants it."""
        call = open_call.call
        # Dropping cancels the task, but a library can swallow that, so it is checked here too.
        if open_call.is_dropped or self._client_has_gone():
            self._approvals.report(yes, ok=False, text=DROPPED)
            return
        # A call that came with no arguments is not given an empty object of them.
        if yes.arguments or call.arguments:
            params = params | {"arguments": yes.arguments}
        open_call.is_forwarded = True
        try:
            reply = await self._server.request(call.id, "tools/call", params)
        except asyncio.CancelledError:
            self._approvals.report(yes, ok=False, text=_CANCELLED_LATE)
            raise
        self._finish(call, key, yes, reply)

    def _finish(self, call: Call, key: str, yes: Yes, reply: Reply | None) -> None:
        """Answers the client, and reports the outcome unless the server wants more input."""
        if reply is None:
            self._approvals.report(yes, ok=False, text=_SERVER_ENDED)
            self._refuse(call, _SERVER_ENDED)
            return
        if reply.needs_input:
            self._continuations.expect(key, reply.result.get("requestState"), yes)
        else:
            ok, text = reply.outcome()
            self._approvals.report(yes, ok=ok, text=text)
        self._client.send(reply.line)

    async def _send_progress(self, call: Call) -> None:
        """Tells the client that the call still waits, so that some clients wait longer."""
        token = call.meta.get("progressToken")
        if not is_request_id(token):  # a token has the same types as a request's id
            return
        for number in count(1):
            self._send(replies.progress(call.meta["progressToken"], number))
            await asyncio.sleep(_PROGRESS_SECONDS)

    def _refuse(self, call: Call, text: str) -> None:
        self._send(replies.tool_error(call.id, text))

    def _send(self, message: JsonObject) -> None:
        self._client.send(replies.to_line(message))
