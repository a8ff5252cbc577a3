"""Makes Sayso's calls to one graph's Agent Server, and hides how its two editions differ.

The server comes in Python and in JavaScript. Every call raises ServerDown for an outage, which is
waited out, and SaysoError for a request that is refused, which fails Sayso's run.

Elsewhere in this file, "thread" and "run" are the Agent Server's words: a LangGraph thread, and one
start or resume of it.
"""

import asyncio
import ssl
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import httpx
from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import APIError, ConflictError, NotFoundError, UnprocessableEntityError

from sayso.domain.callers import RemoteGraph
from sayso.domain.values import Json, JsonObject
from sayso.errors import SaysoError, ServerDown
from sayso.proxies import proxy_for
from sayso.runners.remote.snapshot import Snapshot

_THREADS_PAGE = 500
_RUNS_PAGE = 1000
_SUMMARY_FIELDS: Any = ["thread_id", "status", "updated_at", "metadata", "interrupts"]
_NAMESPACE = uuid.UUID("5a750000-0000-4000-8000-000000000000")
"""Turns Sayso's thread ids into UUIDs. With another value, existing threads would not be found."""


def remote_id(thread_id: str) -> str:
    """Returns the server's id for a thread: Sayso's if that is a UUID, or a UUID made from it."""
    return thread_id if _is_uuid(thread_id) else str(uuid.uuid5(_NAMESPACE, thread_id))


class Server:
    """A client of one graph's Agent Server. Each `thread` argument is an id from `remote_id`."""

    def __init__(self, graph: RemoteGraph, api_key: str | None) -> None:
        self.graph = graph
        self.problem: str | None = None
        """Why the last call failed, if the server is down."""
        # Not `get_client`, which would send a LangSmith key from the environment to any URL.
        headers = {"x-api-key": api_key} if api_key else {}
        timeout = httpx.Timeout(20, connect=3)
        transport = httpx.AsyncHTTPTransport(proxy=proxy_for(graph.url))
        self._client: Any = LangGraphClient(
            httpx.AsyncClient(
                base_url=graph.url, headers=headers, timeout=timeout, transport=transport
            )
        )

    async def check(self) -> None:
        """Raises unless the server is up and has the graph."""
        assistant = self.graph.assistant
        with self._calling():
            if _is_uuid(assistant):
                await self._client.assistants.get(assistant)
            elif not await self._client.assistants.search(graph_id=assistant, limit=1):
                self.problem = "no such graph"
                raise SaysoError(f"The Agent Server has no graph named {assistant!r}.")

    async def snapshot(self, thread: str, seconds: float) -> Snapshot | None:
        """Waits until no run is at work on the thread, and returns its runs, summary and state.

        Returns None if there is no such thread. Raises TimeoutError if it is busy after `seconds`.
        """
        with self._calling(), suppress(NotFoundError):
            return await self._snapshot_once_idle(thread, seconds)
        if await self.threads([thread]):
            # The thread exists, so the 404 came from elsewhere. Callers try again, as if busy.
            raise TimeoutError
        return None

    async def values(self, thread: str, checkpoint: str | None = None) -> Json:
        """Returns the thread's state values, at its latest checkpoint unless one is named."""
        with self._calling():
            state = await self._client.threads.get_state(thread, checkpoint_id=checkpoint)
            return state["values"]

    async def create_thread(self, thread: str, metadata: JsonObject) -> None:
        with self._calling():
            await self._client.threads.create(
                thread_id=thread, metadata=metadata, if_exists="do_nothing"
            )

    async def create_run(
        self,
        thread: str,
        assistant: str,
        config: JsonObject,
        context: JsonObject,
        **arguments: Json,
    ) -> bool:
        """Starts a run without waiting for it. Returns False if the thread is busy with another."""
        with self._calling():
            if context and await self._is_javascript():
                arguments["context"] = context
            else:
                # Python's server refuses a run that has both `context` and `configurable`. It
                # copies `configurable` into the context, so the context is sent that way.
                config = config | {"configurable": config.get("configurable", {}) | context}
            # "reject" refuses this run if the thread is busy, where a queued resume could answer a
            # later question. "sync" stores each step before the next one starts.
            arguments |= {"config": config, "multitask_strategy": "reject", "durability": "sync"}
            try:
                await self._client.runs.create(thread, assistant, **arguments)
            except ConflictError:
                return False
            except UnprocessableEntityError as error:
                if "already running" in error.response.text:  # JavaScript's word for a conflict
                    return False
                raise
        return True

    async def threads(self, ids: list[str]) -> dict[str, JsonObject]:
        """Returns the summaries of those of the threads that exist, by id."""
        # A search that finds nothing is not a 404, so here a 404 counts as an outage.
        with self._calling(refusals=(400, 422)):
            summaries = await self._client.threads.search(
                ids=ids, limit=len(ids), select=_SUMMARY_FIELDS
            )
        return {summary["thread_id"]: summary for summary in summaries}

    async def interrupted(self) -> AsyncIterator[list[JsonObject]]:
        """Yields pages of the graph's paused threads. One that a page misses is seen next time."""
        key = "assistant_id" if _is_uuid(self.graph.assistant) else "graph_id"
        query = {
            "status": "interrupted",
            "metadata": {key: self.graph.assistant},
            "limit": _THREADS_PAGE,
        }
        offset = 0
        while True:
            with self._calling():
                page = await self._client.threads.search(
                    **query, offset=offset, select=_SUMMARY_FIELDS
                )
            if page:
                yield page
            if len(page) < _THREADS_PAGE:
                return
            offset += len(page)

    async def _snapshot_once_idle(self, thread: str, seconds: float) -> Snapshot:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while True:
            snapshot = await self._snapshot_if_idle(thread)
            if snapshot:
                return snapshot
            if loop.time() > deadline:
                raise TimeoutError
            await asyncio.sleep(0.2)

    async def _snapshot_if_idle(self, thread: str) -> Snapshot | None:
        """Returns None if a run is at work on the thread, or came while it was being read."""
        runs = await self._runs(thread)
        if any(run["status"] in ("pending", "running") for run in runs):
            return None
        summary = await self._client.threads.get(thread)
        state = await self._client.threads.get_state(thread, subgraphs=True)
        if _progress(runs) != _progress(await self._runs(thread)):
            return None
        return Snapshot(runs, summary, state)

    async def _is_javascript(self) -> bool:
        """Returns whether the server itself is written in JavaScript, whatever its graphs are."""
        try:
            info = await self._client.http.get("/info")
        except NotFoundError:  # a deployment may turn this route off
            return False
        return bool(info.get("context") == "js")

    async def _runs(self, thread: str) -> list[JsonObject]:
        """Returns all of a thread's runs, the newest first."""
        runs: list[JsonObject] = []
        while True:
            page = await self._client.runs.list(thread, limit=_RUNS_PAGE, offset=len(runs))
            runs += page
            if len(page) < _RUNS_PAGE:
                return sorted(runs, key=_created_at, reverse=True)
            # JavaScript's server lists the oldest first, and its second page is always empty.
            # Without the newest runs, a verdict that was sent would look as if it had not been.
            is_oldest_first = _created_at(page[0]) < _created_at(page[-1])
            if is_oldest_first:
                raise SaysoError(
                    f"The thread has {_RUNS_PAGE:,} runs or more, and this Agent Server does not "
                    "list the later ones. Use a new thread."
                )

    @contextmanager
    def _calling(self, refusals: tuple[int, ...] = (400, 404, 422)) -> Iterator[None]:
        """Raises ServerDown for an outage, and SaysoError for a request that is refused.

        A refusal is a JSON response with one of the HTTP statuses in `refusals`. Any other failure,
        even a wrong API key, counts as an outage. This also keeps `problem` up to date.
        """
        try:
            yield
        except (httpx.HTTPError, ValueError) as error:  # a proxy's page is not JSON
            status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else 0
            # A proxy that has lost its route answers 404 too, but not in JSON.
            if isinstance(error, APIError) and status in refusals and isinstance(error.body, dict):
                self.problem = None
                raise SaysoError(f"The Agent Server refused a request: {error.message}") from error
            tls = _tls_error(error)
            if tls:
                self.problem = "TLS failed"
                advice = "For a private certificate authority, set SSL_CERT_FILE."
                raise ServerDown(f"Agent Server: TLS failed ({tls}). {advice}") from error
            self.problem = f"HTTP {status}" if status else "unreachable"
            suspect = "api_key_env" if status in (401, 403) else "its url, and that it is up"
            raise ServerDown(f"Agent Server: {self.problem}. Check {suspect}.") from error
        self.problem = None


def _tls_error(error: BaseException | None) -> BaseException | None:
    """Returns the TLS error among the causes, since httpx reports all failures to connect alike."""
    while error and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    # Every timeout over HTTPS has one of these behind it. They only mean that TLS was waiting.
    if isinstance(error, ssl.SSLWantReadError | ssl.SSLWantWriteError):
        return None
    return error


def _created_at(run: JsonObject) -> datetime:
    return datetime.fromisoformat(run["created_at"])


def _progress(runs: list[JsonObject]) -> list[tuple[str, str]]:
    return [(run["run_id"], run["status"]) for run in runs]


def _is_uuid(text: str) -> bool:
    try:
        return str(uuid.UUID(text)) == text
    except ValueError:
        return False
