"""Runs the MCP server that the relay guards, and passes its output to the MCP client.

Replies to the requests that the relay sent, such as approved tool calls, are handed to the relay
instead. Lists of tools are read as they pass, to learn each tool's schema.
"""

import asyncio
import json
import subprocess
import uuid
from contextlib import suppress

from sayso_client._mcp import replies
from sayso_client._mcp.inbound import is_request_id
from sayso_client._mcp.pipes import Writer, start_thread
from sayso_client._mcp.replies import Reply, RequestId
from sayso_client._mcp.settings import Settings
from sayso_client._mcp.tools import Tool, read_tools
from sayso_client._results import SaysoError
from sayso_client._values import JsonObject

_LISTING_SECONDS = 5
"""How long a call waits for the list of tools, before it goes on without its tool's schema."""
_MOST_PAGES = 100
"""Bounds the pages of `tools/list` that are fetched, in case a server's cursors never end."""
_EXIT_SECONDS = 5
"""How long the server has to exit after its input is closed, before it gets SIGTERM."""
_TERMINATE_SECONDS = 2
"""How long the server has to exit after SIGTERM, before it is killed."""


class Server:
    """The MCP server's process. A Python thread reads its output, and the event loop awaits it."""

    def __init__(self, settings: Settings, client: Writer) -> None:
        try:
            self._process = subprocess.Popen(
                settings.command,
                env=settings.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        except OSError as error:
            raise SaysoError(f"Cannot start {settings.command[0]}: {error.strerror}.") from error
        assert self._process.stdin
        self.input = Writer(self._process.stdin)
        self.tools: dict[str, Tool] = {}
        self.listing_ids: set[RequestId] = set()
        """The `tools/list` requests that are still to be answered."""
        self.ended = asyncio.Event()
        self._client = client
        self._loop = asyncio.get_running_loop()
        self._awaited: dict[RequestId, asyncio.Future[Reply | None]] = {}
        self._listing: asyncio.Task[None] | None = None
        start_thread(self._read_output)

    async def request(self, request_id: RequestId, method: str, params: JsonObject) -> Reply | None:
        """Sends a request, and returns its reply, or None if the server ends first.

        The reply is not passed to the client. That is left to the caller.
        """
        if self.ended.is_set():
            return None
        line = replies.to_line(replies.request(request_id, method, params))
        reply = self._loop.create_future()
        self._awaited[request_id] = reply
        self.input.send(line)
        try:
            answered: Reply | None = await reply
            return answered
        finally:
            del self._awaited[request_id]

    async def describe(self, name: str, meta: JsonObject) -> Tool:
        """Returns what the server says of a tool, or an empty `Tool` if it says nothing in time.

        It asks for the list of tools if this one has not been seen, as when the client has the list
        cached. `meta` is the `_meta` of the client's call.
        """
        if name not in self.tools:
            if self._listing is None or self._listing.done():
                self._listing = asyncio.create_task(self._list_tools(meta))
            await asyncio.wait([self._listing], timeout=_LISTING_SECONDS)
        return self.tools.get(name, Tool())

    def terminate(self) -> None:
        self._process.terminate()

    async def stop(self) -> int:
        """Closes the server's input, then terminates or kills it if need be. Returns its status."""
        self.input.close()
        if not await self._exits_within(_EXIT_SECONDS):
            self._process.terminate()
        if not await self._exits_within(_TERMINATE_SECONDS):
            self._process.kill()
        status = await asyncio.to_thread(self._process.wait)
        # The server's last lines may still be unread, so wait for the end of its output. Wait only
        # a second, since a process that the server started may keep the pipe open.
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self.ended.wait(), 1)
        self._end()
        return status if status >= 0 else 128 - status  # a shell's status for death by a signal

    async def _exits_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._process.wait, seconds)
        return self._process.returncode is not None

    async def _list_tools(self, meta: JsonObject) -> None:
        # In MCP's newer revision, each request states its version and capabilities in these keys.
        stated = {key: meta[key] for key in meta if key.startswith("io.modelcontextprotocol/")}
        params: JsonObject = {"_meta": stated} if stated else {}
        for _ in range(_MOST_PAGES):
            request_id = f"sayso-{uuid.uuid4().hex}"
            self.listing_ids.add(request_id)
            reply = await self.request(request_id, "tools/list", params)
            if reply is None or not reply.result.get("nextCursor"):
                return
            params = params | {"cursor": reply.result["nextCursor"]}

    def _read_output(self) -> None:
        assert self._process.stdout
        try:
            for line in self._process.stdout:
                # A line is parsed only if it could be an awaited reply, or could say something of
                # tools.
                may_matter = self._awaited or self.listing_ids or b"list_changed" in line
                if may_matter and self._takes(line):
                    continue
                self._client.write(line)
        finally:
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._end)

    def _takes(self, line: bytes) -> bool:
        """Notes what the line says of tools, and returns whether it is an awaited reply."""
        try:
            message = json.loads(line.decode(errors="replace"))
        except (ValueError, RecursionError):
            return False
        if not isinstance(message, dict):
            return False
        if message.get("method") == "notifications/tools/list_changed":
            self.tools.clear()
        # The server's own requests have ids too, which may equal the client's.
        if "method" in message or not is_request_id(message.get("id")):
            return False
        reply = Reply(line, message)
        if message["id"] in self.listing_ids:
            self.listing_ids.remove(message["id"])
            self.tools.update(read_tools(reply.result))
        awaited = self._awaited.get(message["id"])
        if awaited is not None:
            self._loop.call_soon_threadsafe(_resolve, awaited, reply)
        return awaited is not None

    def _end(self) -> None:
        self.ended.set()
        for awaited in self._awaited.values():
            _resolve(awaited, None)


def _resolve(awaited: asyncio.Future[Reply | None], reply: Reply | None) -> None:
    if not awaited.done():
        awaited.set_result(reply)
