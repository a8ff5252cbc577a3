"""Takes a graph through one turn, with a card for each of its interrupts."""

import re
from collections.abc import Mapping
from typing import Any

from langgraph.checkpoint.serde.types import INTERRUPT
from langgraph.types import Command

from sayso_client._api import Api, deadline_after, log
from sayso_client._results import Refused, SaysoError, Stopped, Withdrawn
from sayso_client._thread import Record, Thread
from sayso_client._values import fingerprint, to_json

_MAX_ROUNDS = 50
_MAX_OUTCOME = 20_000


class Turn:
    def __init__(
        self,
        api: Api,
        graph: Any,
        config: Mapping[str, Any],
        name: str,
        context: Any = None,
        source: str | None = None,
        requested_by: str | None = None,
        timeout: float | None = None,
    ) -> None:
        self._api, self._graph, self._context = api, graph, context
        self._asker = {"source": source, "requested_by": requested_by}
        self._deadline, self._record = deadline_after(timeout), Record(str(name))
        self._places_asked: set[str] = set()
        self._thread = Thread(api.io, graph, config, str(name))
        for each in (graph, *(found for _, found in graph.get_subgraphs(recurse=True))):
            # Going on after a crash passes a breakpoint, and the two leave the same checkpoint.
            if any(getattr(each, f"interrupt_{at}_nodes", None) for at in ("before", "after")):
                raise SaysoError("graph: it has a static breakpoint. Call interrupt() instead.")

    async def run(self, given: Any) -> Any:
        if isinstance(given, Command):
            raise SaysoError("input: a Command cannot be repeated safely. Pass the graph's input.")
        # After a crash, the stored interrupts may be answered already, or differ from what the
        # code now asks. Only those that a run has just raised are used.
        result = await self._invoke(None if await self._begin() else given)
        for _ in range(_MAX_ROUNDS):
            if not (interrupts := _value(result, INTERRUPT)):
                return await self._finish(result)
            self._record.old_outcome = fingerprint(_value(result, "outcome"))
            result = await self._invoke(Command(resume=await self._ask(interrupts)))
        if _value(result, INTERRUPT):
            raise await self._failed(f"The graph still asks after {_MAX_ROUNDS} answers in a row.")
        return await self._finish(result)

    async def _begin(self) -> bool:
        """Returns whether an earlier call has applied the input."""
        stored, has_input = await self._thread.load(), await self._thread.has_input()
        if stored.turn == self._record.turn:
            self._record = stored
        elif has_input:
            raise SaysoError(f"turn: {self._record.turn!r} was followed by {stored.turn!r}.")
        else:
            for each in stored.asked:
                await self._api.abandon(each, "A new turn began before the graph got this verdict.")
            await self._thread.save(self._record)
        return has_input

    async def _invoke(self, given: Any) -> Any:
        options = {"context": self._context, "durability": "sync"}
        try:
            return await self._api.io.call(
                self._graph, "invoke", given, self._thread.config, **options
            )
        except Exception as error:
            await self._report(False, f"The graph raised {type(error).__name__}: {error}")
            raise

    async def _ask(self, interrupts: list[Any]) -> dict[str, Any]:
        """Returns what to resume each interrupt with, once all are decided."""
        record, held = self._record, await self._thread.answers_held()
        places = {each.id: fingerprint([each.id, held.get(each.id, {})]) for each in interrupts}
        # When LangGraph 1.0 retries a node, it drops the answer and raises the node's first
        # interrupt in the place of the last. A card for that would show the wrong question.
        if self._places_asked.intersection(places.values()):
            raise await self._failed("A node lost its answer when it was retried.")
        self._places_asked.update(places.values())
        bodies = {each.id: self._body(each, places[each.id]) for each in interrupts}
        ids = [body["id"] for body in bodies.values()]
        await self._now_asking(ids, "The graph no longer asks this, and did not get the verdict.")
        posted = {key: await self._api.post(body) for key, body in bodies.items()}
        answers = {}
        try:
            for key, approval in posted.items():
                approval = await self._api.wait(approval, self._deadline)
                verdict = approval.decided()
                if not approval.resume:
                    raise Stopped(verdict)
                (answers[key],) = approval.resume
        except (Stopped, Withdrawn):
            await self._now_asking([], "The graph was stopped, and did not get this verdict.")
            await self._report(False, "The graph was stopped at another question.")
            raise
        record.sent, record.asked = record.sent + record.asked, []
        await self._thread.save(record)
        return answers

    def _body(self, interrupt: Any, place: str) -> dict[str, Any]:
        """Returns the request, with an id that is the same only for the very same question."""
        asked = {
            "interrupt": {} if interrupt.value is None else to_json(interrupt.value),
            "response_schema": to_json(getattr(interrupt, "response_schema", None)),
        }
        identity = [self._thread.id, self._record.turn, place, asked]
        readable = re.sub(r"[^\w.:-]", "_", self._thread.id)[:100]
        return asked | self._asker | {"id": f"{readable}-{fingerprint(identity)}"}

    async def _now_asking(self, ids: list[str], why_not_others: str) -> None:
        """Closes the other open cards, and records these before they are posted."""
        record = self._record
        for each in record.asked:
            if each not in ids:
                await self._api.abandon(each, why_not_others)
        if (asked := [each for each in ids if each not in record.sent]) != record.asked:
            record.asked = asked
            await self._thread.save(record)

    async def _finish(self, result: Any) -> Any:
        if (await self._api.io.call(self._graph, "get_state", self._thread.config)).tasks:
            raise await self._failed("The graph stopped at a static breakpoint, with no question.")
        await self._now_asking([], "The graph went on without asking this again.")
        outcome = _value(result, "outcome")
        is_new = isinstance(outcome, str) and fingerprint(outcome) != self._record.old_outcome
        await self._report(True, (is_new and outcome.strip()) or "The graph finished.")
        return result

    async def _failed(self, why: str) -> SaysoError:
        await self._report(False, why)
        return SaysoError(why)

    async def _report(self, ok: bool, text: str) -> None:
        """Reports on each answered card. A failure to do so must not hide what the graph did."""
        for each in self._record.sent:
            try:
                await self._api.report(each, ok, text[:_MAX_OUTCOME])
            except SaysoError as error:
                log.warning("The outcome of %s was not reported: %s", each, error)
                if not isinstance(error, Refused):
                    return


def _value(result: Any, key: str) -> Any:
    return result.get(key) if isinstance(result, Mapping) else None
