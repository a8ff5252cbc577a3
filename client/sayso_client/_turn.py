"""Does the work of `Client.run_graph`: runs a graph on one input, with a card for each interrupt.

A verdict can come long after its question, and the graph's code or data may have changed by then.
So before each resume the graph is replayed: it is run with no answer, which makes it ask again. It
gets the verdicts only if it still asks what the cards showed.

A "round" is one resume. A "place" is a hash that says where in the graph a question is asked. The
`Record` is this client's note of the turn's approvals, which it keeps in the graph's checkpointer
so that a call after a crash can go on. `Cards` makes the requests to Sayso.
"""

from collections.abc import Mapping
from typing import Any

from langgraph.checkpoint.serde.types import INTERRUPT
from langgraph.types import Command

from sayso_client._api import Api, deadline_after
from sayso_client._approval import Approval
from sayso_client._cards import Cards, Question
from sayso_client._results import SaysoError
from sayso_client._thread import Record, Thread
from sayso_client._values import fingerprint, to_json

_MAX_ROUNDS = 50
"""The most rounds that people decide in one call. It stops a graph that asks for ever."""
_MAX_ROUNDS_BY_RULES = 500
"""Rounds that only rules decided take no person's time, and a busy agent needs hundreds."""
_MAX_REPLAYS = 50
"""The most replays in one round. It stops a graph that asks something new each time."""


class Turn:
    """A turn is one input to a graph, and all that follows from it."""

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
        self._api = api
        self._graph = graph
        self._context = context
        self._requested_by = requested_by
        self._deadline = deadline_after(timeout)
        self._record = Record(str(name), source=source)
        self._cards: Cards
        """It is set by `_begin`, since that may replace the record with a stored one."""
        self._places_answered: set[str] = set()
        self._rounds_by_people = 0
        self._rounds_by_rules = 0
        self._thread = Thread(api.io, graph, config, str(name))
        self._subgraphs = [subgraph for _, subgraph in graph.get_subgraphs(recurse=True)]
        # A static breakpoint (`interrupt_before` or `interrupt_after`) leaves the same checkpoint
        # as a crash does. Going on after a crash could therefore run past one, so they are refused.
        if any(map(_has_static_breakpoint, [graph, *self._subgraphs])):
            raise SaysoError("graph: it has a static breakpoint. Call interrupt() instead.")

    async def run(self, graph_input: Any) -> Any:
        """Runs the graph to its end, with a verdict for each interrupt, and returns its output."""
        if isinstance(graph_input, Command):
            raise SaysoError("input: a Command cannot be repeated safely. Pass the graph's input.")
        first_input = await self._begin(graph_input)
        # After a crash, the stored interrupts may be answered already, or differ from what the
        # code now asks. Only those that a run has just raised are used.
        result = await self._invoke(first_input)
        while _value(result, INTERRUPT):
            await self._cards.report_finished_steps()
            await self._stop_a_loop()
            result = await self._answer(result)
        return await self._finish(result)

    async def _stop_a_loop(self) -> None:
        if self._rounds_by_people >= _MAX_ROUNDS:
            raise await self._failed(f"The graph still asks after {_MAX_ROUNDS} answers in a row.")
        if self._rounds_by_rules >= _MAX_ROUNDS_BY_RULES:
            why = f"The graph still asks after {_MAX_ROUNDS_BY_RULES} answers from rules."
            raise await self._failed(why)

    async def _begin(self, graph_input: Any) -> Any:
        """Takes up this turn's stored record, or else closes the last turn's cards and starts one.

        It returns what to invoke the graph with, which is None if an earlier call applied the
        input.
        """
        stored = await self._thread.load()
        has_input = await self._thread.has_input()  # whether the graph has had this turn's input
        if stored.turn == self._record.turn:  # the same call again, as after a crash
            await self._go_on_from(stored)
            return None if has_input else graph_input
        if has_input:  # this turn began once before, and a later one has taken the thread since
            raise SaysoError(f"turn: {self._record.turn!r} was followed by {stored.turn!r}.")
        await self._take_over_from(stored, graph_input)
        return graph_input

    async def _go_on_from(self, stored: Record) -> None:
        """Takes up the record that an earlier call for this same turn left."""
        stored.source = self._record.source
        self._record = stored
        self._cards = self._cards_of(stored)
        if await self._was_cut_short(stored):
            await self._cards.refuse_to_repeat()

    async def _take_over_from(self, last_turn: Record, graph_input: Any) -> None:
        """Closes the last turn's open cards, and stores this turn's record in its place."""
        await self._cards_of(last_turn).close("A new turn began before the graph got this verdict.")
        if graph_input is None and await self._was_cut_short(last_turn):
            self._record.sent = last_turn.sent  # this turn finishes what those verdicts allowed
        self._cards = self._cards_of(self._record)
        await self._thread.save(self._record)

    async def _was_cut_short(self, record: Record) -> bool:
        """Returns whether the graph was given verdicts, and has neither asked again nor ended."""
        return record.was_resuming and await self._has_tasks()

    def _cards_of(self, record: Record) -> Cards:
        return Cards(self._api, self._thread, record, self._requested_by)

    async def _invoke(self, graph_input: Any) -> Any:
        """Invokes the graph once, and reports on the cards any exception or failed tool call."""
        # With "sync", each step's checkpoint is stored before the next step starts.
        options = {"context": self._context, "durability": "sync"}
        config = self._thread.config_for_invoking()
        try:
            result = await self._api.io.call(self._graph, "invoke", graph_input, config, **options)
        except Exception as error:
            await self._cards.report(False, f"The graph raised {type(error).__name__}: {error}")
            raise
        await self._cards.report_failed_calls()
        return result

    async def _answer(self, result: Any) -> Any:
        """Gets verdicts on the interrupts in `result`, and returns the graph's next result.

        After each wait it replays the graph, and it resumes only once every question of the replay
        has a verdict. If a replay ends with no question, that replay's result is returned.
        """
        for _ in range(_MAX_REPLAYS):
            questions = await self._questions(result)
            # An earlier approval stands if its card shows what is asked now.
            standing = await self._cards.compare(questions)
            await self._cards.stop_at_a_no(list(standing.values()))
            approvals = await self._cards.post(questions, standing)
            # Only `standing` counts here. A card just posted needs a replay first, even if decided.
            if all(_has_answer(question, standing) for question in questions):
                return await self._resume(result, questions, approvals)
            await self._cards.wait(list(approvals.values()), self._deadline)
            result = await self._invoke(None)  # the replay
            if not _value(result, INTERRUPT):
                return result
        raise await self._failed(f"The graph asked something else in {_MAX_REPLAYS} replays.")

    async def _questions(self, result: Any) -> list[Question]:
        """Returns the interrupts in `result`, each with its place."""
        held = await self._thread.answers_held()
        by_place = {}
        for interrupt in _value(result, INTERRUPT):
            place = fingerprint([interrupt.id, held.get(interrupt.id, {})])
            # When LangGraph 1.0 retries a node, it drops the answer and raises the node's first
            # interrupt in the place of the last. A card for that would show the wrong question.
            if place in self._places_answered:
                raise await self._failed("A node lost its answer when it was retried.")
            asked = {
                "interrupt": {} if interrupt.value is None else to_json(interrupt.value),
                "response_schema": to_json(getattr(interrupt, "response_schema", None)),
            }
            by_place[place] = Question(interrupt.id, place, asked)
        return list(by_place.values())

    async def _resume(
        self, result: Any, questions: list[Question], approvals: dict[str, Approval]
    ) -> Any:
        """Claims each yes, and gives the graph its verdicts. `approvals` is keyed by place."""
        # `_fresh_outcome` compares with these, to tell whether the graph sets `outcome` afterwards.
        self._record.old_outcome = fingerprint(_value(result, "outcome"))
        self._record.old_outcome_version = await self._thread.version_of("outcome")
        await self._cards.spend(questions, approvals)
        self._places_answered.update(approvals)
        if all(approval.is_decided_by_rules for approval in approvals.values()):
            self._rounds_by_rules += 1
        else:
            self._rounds_by_people += 1
        answers = {
            question.interrupt_id: approvals[question.place].resume[0] for question in questions
        }
        return await self._invoke(Command(resume=answers))

    async def _finish(self, result: Any) -> Any:
        """Closes the cards that are still open, and reports the graph's outcome on the others."""
        if await self._has_tasks():
            raise await self._failed("The graph stopped at a static breakpoint, with no question.")
        await self._cards.close("The graph went on without asking this again.")
        self._record.asked = []
        await self._thread.save(self._record)
        outcome = await self._fresh_outcome(result)
        if outcome:
            has_failed = _value(result, "outcome_ok") is False
            await self._cards.report(not has_failed, outcome)
        else:
            await self._cards.report(True, "The graph finished.")
        return result

    async def _fresh_outcome(self, result: Any) -> str | None:
        """Returns the state's `outcome`, if it was set after the last question.

        A graph sets that key to say what came of its action. An older value is about other work.
        """
        outcome = _value(result, "outcome")
        if not isinstance(outcome, str):
            return None
        if fingerprint(outcome) != self._record.old_outcome:
            return outcome.strip()
        # The text is as it was, so only the key's version can show that it was written again. A
        # subgraph writes every key that it shares, changed or not, so then that proves nothing.
        if self._subgraphs:
            return None
        version = await self._thread.version_of("outcome")
        if self._record.old_outcome_version in (None, version):
            return None
        return outcome.strip()

    async def _has_tasks(self) -> bool:
        """Returns whether the graph has nodes left to run on this LangGraph thread."""
        state = await self._api.io.call(self._graph, "get_state", self._thread.config)
        return bool(state.tasks)

    async def _failed(self, why: str) -> SaysoError:
        """Reports the failure on the cards, and returns the error to raise."""
        await self._cards.report(False, why)
        return SaysoError(why)


def _has_static_breakpoint(graph: Any) -> bool:
    before = getattr(graph, "interrupt_before_nodes", None)
    after = getattr(graph, "interrupt_after_nodes", None)
    return bool(before or after)


def _has_answer(question: Question, approvals: dict[str, Approval]) -> bool:
    approval = approvals.get(question.place)
    return approval is not None and bool(approval.resume)


def _value(result: Any, key: str) -> Any:
    """Returns a key of a graph's output, or None. An `@entrypoint`'s output need not be a dict."""
    return result.get(key) if isinstance(result, Mapping) else None
