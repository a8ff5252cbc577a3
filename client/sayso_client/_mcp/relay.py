"""Relays messages between an MCP client and its MCP server, and holds tool calls for approval.

The client is on this process's standard input and output, and the server is a child process. Each
message is one line of JSON. The relay ends when either side does.
"""

import asyncio
import os
import signal
from contextlib import suppress

from sayso_client._api import log
from sayso_client._mcp import inbound, pipes, replies
from sayso_client._mcp.approvals import Approvals
from sayso_client._mcp.calls import Calls
from sayso_client._mcp.inbound import Call, Cancellation, Passing, Refusal
from sayso_client._mcp.server import Server
from sayso_client._mcp.settings import Settings


class Relay:
    """Copies lines with one Python thread for each direction.

    Only tool calls and their cancellations go to the event loop, where `Calls` gets their verdicts.
    """

    def __init__(self, settings: Settings, approvals: Approvals) -> None:
        self._settings = settings
        self._approvals = approvals
        self._loop = asyncio.get_running_loop()
        self._stopping = asyncio.Event()
        # Python aborts at exit if a thread is blocked on `sys.stdin`, so the files are opened anew.
        self._input = os.fdopen(0, "rb", closefd=False)
        self._client = pipes.Writer(os.fdopen(1, "wb", closefd=False))
        self._server = Server(settings, self._client)
        self._calls = Calls(
            settings, approvals, self._server, self._client, lambda: pipes.has_hung_up(self._input)
        )

    async def run(self) -> int:
        """Relays until either side ends or a signal comes, and returns the server's exit status."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            self._loop.add_signal_handler(number, self._on_signal)
        pipes.start_thread(self._read_input)
        endings = [self._stopping.wait(), self._server.ended.wait()]
        await asyncio.wait(map(asyncio.create_task, endings), return_when=asyncio.FIRST_COMPLETED)
        self._calls.drop_held()
        status = await self._server.stop()
        await self._calls.close()
        await self._approvals.close()
        closed = self._client.close()
        await asyncio.to_thread(closed.wait, 1)  # the client has a second to take the last lines
        return status

    def _on_signal(self) -> None:
        self._stop()
        self._server.terminate()

    def _stop(self) -> None:
        self._calls.drop_held()
        self._stopping.set()

    def _read_input(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            try:
                for line in pipes.lines(self._input, inbound.MAX_LINE_BYTES):
                    if not line.isspace():
                        self._route(inbound.read(line))
            finally:
                self._loop.call_soon_threadsafe(self._stop)

    def _route(self, message: inbound.Inbound) -> None:
        """Forwards, holds or refuses one message from the client. It runs in the input thread."""
        match message:
            case Passing():
                # The reply to a `tools/list` request is read on its way back, to learn the tools.
                if message.listing_id is not None:
                    self._server.listing_ids.add(message.listing_id)
                self._server.input.write(message.line)
            case Call() if self._needs_no_yes(message):
                self._server.input.write(message.line)
            case Call():
                self._loop.call_soon_threadsafe(self._calls.start, message)
            case Cancellation():
                self._loop.call_soon_threadsafe(self._calls.cancel, message)
            case Refusal():
                log.warning("A message was not forwarded. %s", message.reason)
                if message.reply is not None:
                    self._client.send(replies.to_line(message.reply))

    def _needs_no_yes(self, call: Call) -> bool:
        tool = self._server.tools.get(call.tool)
        return self._settings.allow_read_only and tool is not None and tool.is_read_only
