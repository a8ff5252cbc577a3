"""Defines `Client` and `AsyncClient`, by which a Python program asks for approval in Slack.

Both run the same coroutines, and differ only in how they wait. `Client` gives them blocking I/O, so
that `complete` can run them with no event loop.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from sayso_client._api import Api
from sayso_client._io import AsyncIO, BlockingIO, complete
from sayso_client._results import Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Asker(TypedDict, total=False):
    """These keyword arguments say who asks."""

    source: str | None
    """The name of the program that asks, which rules can match."""
    requested_by: str | None
    """The Slack id of the person for whom it asks."""


class _Question(_Asker, total=False):
    """These are the keyword arguments of `ask`."""

    rationale: str | None
    reason: str | None
    summary: str | None
    description: str | None
    context: Mapping[str, Any] | None
    links: Mapping[str, str] | None
    alternatives: Sequence[str] | None
    action: Mapping[str, Any] | str | None
    decisions: Sequence[Literal["approve", "edit", "reject", "respond"]] | None
    id: str | None
    run: str | None
    turn: str | None


class _TurnOptions(_Asker, total=False):
    """These are the keyword arguments of `run_graph`."""

    context: Any
    timeout: float | None


class Client:
    """Asks through a Sayso server, and blocks in every call.

    `url` and `token` default to SAYSO_URL and SAYSO_API_TOKEN.
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._api = Api(BlockingIO(), url, token)

    def ask(
        self,
        question: str,
        *,
        timeout: float | None = None,
        once: bool = False,
        **keys: Unpack[_Question],
    ) -> Verdict:
        """Posts a card and waits for its verdict, through any outage of the server.

        It takes the keys of a Sayso payload, such as `action` and `rationale`, and also `id`,
        `source`, `requested_by`, `run` and `turn`. It raises if it cannot know the verdict, as with
        `TimedOut` after `timeout` seconds, and withdraws the card if it stops waiting.

        With `once`, or under an `at_most_once` rule, a yes is handed out only once. A later call
        with the same `id` raises `Spent`.
        """
        return complete(self._api.ask({"question": question, **keys}, timeout, once))

    def report(self, id: str, *, ok: bool, text: str = "", source: str | None = None) -> None:
        """Shows on the card, and in its thread, what came of a yes."""
        complete(self._api.report(self._api.sources.address(id, source), ok, text))

    def cancel(self, id: str, *, source: str | None = None) -> None:
        """Withdraws a card, or raises `Refused` if it is already decided."""
        complete(self._api.cancel(self._api.sources.address(id, source)))

    def run_graph(
        self,
        graph: Any,
        input: Any,
        config: Mapping[str, Any],
        *,
        turn: str,
        **options: Unpack[_TurnOptions],
    ) -> Any:
        """Invokes a LangGraph graph, asks about each interrupt, and returns its final output.

        `turn` names this input among those of its thread. A call with the same thread and turn
        goes on from where the last one stopped, and does not apply the input again.
        """
        return complete(_run_graph(self._api, graph, input, config, turn, options))


class AsyncClient:
    """Offers the methods of `Client` as coroutines, for asyncio."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._api = Api(AsyncIO(), url, token)

    async def ask(
        self,
        question: str,
        *,
        timeout: float | None = None,
        once: bool = False,
        **keys: Unpack[_Question],
    ) -> Verdict:
        """Does what `Client.ask` does, and withdraws the card if the task is cancelled."""
        return await self._api.ask({"question": question, **keys}, timeout, once)

    async def report(self, id: str, *, ok: bool, text: str = "", source: str | None = None) -> None:
        """Shows on the card, and in its thread, what came of a yes."""
        await self._api.report(self._api.sources.address(id, source), ok, text)

    async def cancel(self, id: str, *, source: str | None = None) -> None:
        """Withdraws a card, or raises `Refused` if it is already decided."""
        await self._api.cancel(self._api.sources.address(id, source))

    async def run_graph(
        self,
        graph: Any,
        input: Any,
        config: Mapping[str, Any],
        *,
        turn: str,
        **options: Unpack[_TurnOptions],
    ) -> Any:
        """Does what `Client.run_graph` does, with `ainvoke` and an async checkpointer."""
        return await _run_graph(self._api, graph, input, config, turn, options)


async def _run_graph(
    api: Api,
    graph: Any,
    graph_input: Any,
    config: Mapping[str, Any],
    turn: str,
    options: _TurnOptions,
) -> Any:
    from sayso_client._turn import Turn  # it imports LangGraph, which is not a dependency

    return await Turn(api, graph, config, turn, **options).run(graph_input)
