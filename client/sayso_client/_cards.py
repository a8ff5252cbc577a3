"""Keeps one approval for each question that a graph asks under `Client.run_graph`.

It posts the approvals, withdraws those whose question is gone, and reports what came of the rest.

In this module a `card` is the id of an approval. A `place` is a hash that says where in the graph a
question is asked. An approval is `standing` if it still shows what the graph asks. To claim a yes
is to spend it, which Sayso allows once.

The `Record` is this client's note of the turn's cards, kept in the graph's checkpointer. Its
`asked` lists the cards whose verdicts the graph has not been given, and its `sent` those whose
verdicts it may have been given. Each card is written there before it is posted or its verdict is
used, so that after a crash the next call finds every card that may be open.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sayso_client._api import Api, log
from sayso_client._approval import Address, Approval
from sayso_client._results import Refused, SaysoError, Spent, Stopped, Withdrawn
from sayso_client._thread import Record, Thread
from sayso_client._tools import ToolCalls
from sayso_client._values import Json, JsonObject, fingerprint

_MAX_NAME = 200
"""The most characters that Sayso accepts in the name of a run or a turn."""
_MAX_OUTCOME = 20_000
"""The characters of an outcome or an error that are sent to Sayso."""


@dataclass(frozen=True)
class Question:
    """A question is one interrupt that the graph has just raised."""

    interrupt_id: str
    place: str
    """Tells it apart from the node's other questions, and stays the same if its payload changes."""
    asked: JsonObject
    """Holds `interrupt` and `response_schema`."""


@dataclass(frozen=True)
class _Outcome:
    """An outcome says what came of one approval's verdict."""

    ok: bool
    text: str
    errors: dict[str, str]
    """The errors of its failed tool calls, by gate id."""


class Cards:
    """Posts, compares, waits for and reports on the approvals of one turn."""

    def __init__(self, api: Api, thread: Thread, record: Record, requested_by: str | None) -> None:
        self._api = api
        self._thread = thread
        self._record = record
        self._requested_by = requested_by
        self._places_changed: set[str] = set()
        """The places whose question has changed once. A second change there fails the turn."""
        self._steps_decided_by_rules: dict[str, str] = {}
        """The checkpoint at which each card was asked, for those that only rules decided."""

    async def compare(self, questions: list[Question]) -> dict[str, Approval]:
        """Returns, by place, the earlier approvals that still show what the graph asks.

        Sayso withdraws an approval whose question has changed.
        """
        standing = {}
        for question in questions:
            approval = await self._compare(question)
            if approval:
                standing[question.place] = approval
        return standing

    async def post(
        self, questions: list[Question], standing: dict[str, Approval]
    ) -> dict[str, Approval]:
        """Returns an approval for every question, by place, and posts those that are missing."""
        record = self._record
        approvals = dict(standing)
        while True:
            missing = [question for question in questions if question.place not in approvals]
            ids = {place: approval.id for place, approval in approvals.items()}
            ids |= {question.place: self._new_id(question) for question in missing}
            why = "The graph no longer asks this, and did not get the verdict."
            await self.close(why, keep=set(ids.values()))
            record.cards = ids
            record.asked = [card for card in ids.values() if card not in record.sent]
            await self._thread.save(record)
            if not missing:
                return approvals
            for question in missing:
                approval = await self._api.post(self._body(question, ids[question.place]))
                # The id may belong to an old approval that is of no more use. Raising the count
                # gives the question a new id on the next pass.
                if approval.status == "withdrawn" or self._was_given_up(approval):
                    record.replaced += 1
                else:
                    approvals[question.place] = approval

    async def wait(self, approvals: list[Approval], deadline: float) -> None:
        """Returns once all are decided, and raises as soon as one stops the graph."""
        while True:
            await self.stop_at_a_no(approvals)
            pending = [approval for approval in approvals if approval.status == "pending"]
            if not pending:
                return
            latest = await self._api.wait_for_any(pending, deadline)
            if latest.status == "pending":
                latest.require_verdict()  # the deadline has passed, so this raises TimedOut
            approvals = [latest, *(other for other in pending if other.id != latest.id)]

    async def stop_at_a_no(self, approvals: list[Approval]) -> None:
        """Stops the turn if any approval has ended with no value to resume the graph with.

        It then closes the other cards, and raises `Stopped` for a verdict or else `Withdrawn`.
        """
        ended = [approval for approval in approvals if approval.status != "pending"]
        stopping = [approval for approval in ended if not approval.resume]
        if not stopping:
            return
        await self.close("The graph was stopped, and did not get this verdict.")
        await self.report(False, "The graph was stopped at another question.")
        for approval in stopping:
            if approval.verdict is not None:
                raise Stopped(approval.verdict)
        raise Withdrawn(f"The approval {stopping[0].id} was withdrawn.")

    async def spend(self, questions: list[Question], approvals: dict[str, Approval]) -> None:
        """Claims each yes, and records that the graph is about to be given the verdicts."""
        record = self._record
        calls = await self._thread.tool_calls()
        for question in questions:
            approval = approvals[question.place]
            if approval.status == "approved":
                await self._claim(approval)
            call_ids = calls.ids_by_gate(approval.gates, question.asked["interrupt"])
            if call_ids:
                record.calls[approval.id] = call_ids
            step = await self._thread.step_of(question.interrupt_id)
            if step and approval.is_decided_by_rules:
                self._steps_decided_by_rules[approval.id] = step
        record.sent += record.asked
        record.asked = []
        await self._thread.save(record)

    async def refuse_to_repeat(self) -> None:
        """Raises if the graph was given a yes that allows only one attempt."""
        for card in self._record.sent:
            approval = await self._api.find(self._address(card))
            if approval is None or not approval.at_most_once:
                continue
            if any(gate.is_approved for gate in approval.gates):
                await self.report(False, "It was cut short, so check whether its action ran.")
                raise _spent_error(approval)

    async def close(self, why: str, keep: Collection[str] = ()) -> None:
        """Gives up each card whose verdict the graph has not been given, except those in `keep`.

        A pending card is withdrawn. A decided one gets `why` as its outcome.
        """
        for card in self._record.asked:
            if card not in keep:
                await self._api.abandon(self._address(card), why)

    async def report_failed_calls(self) -> None:
        """Reports failed tool calls at once, since a model may use a call's id again."""
        record = self._record
        if not record.calls:
            return
        calls = await self._thread.tool_calls()
        for card, by_gate in list(record.calls.items()):
            if not all(map(calls.have_come_back, by_gate.values())):
                continue
            errors = _errors_by_gate(calls, by_gate)
            if errors:
                outcome = _Outcome(ok=False, text="\n".join(errors.values()), errors=errors)
                if not await self._report(card, outcome):
                    return
                record.reported.append(card)
            del record.calls[card]

    async def report_finished_steps(self) -> None:
        """Reports success on each card that rules decided, once the step that asked has finished.

        If these waited for the turn's end, a later failure would post a notice for every one.
        """
        record = self._record
        unfinished = await self._thread.unfinished_steps()
        for card, step in list(self._steps_decided_by_rules.items()):
            if step in unfinished or card in record.calls:
                continue
            del self._steps_decided_by_rules[card]
            if card in record.reported or card not in record.sent:
                continue
            outcome = _Outcome(ok=True, text="The step that asked has finished.", errors={})
            if await self._report(card, outcome):
                record.reported.append(card)

    async def report(self, ok: bool, text: str) -> None:
        """Reports `ok` and `text` on each card in `sent` that has had no report.

        A card whose own tool call failed is reported as failed, with that error, even if `ok`.
        """
        record = self._record
        calls = await self._thread.tool_calls()
        for card in record.sent:
            if card in record.reported:
                continue
            outcome = _outcome_of(calls, record.calls.get(card, {}), ok, text)
            if not await self._report(card, outcome):
                return

    async def _report(self, card: str, outcome: _Outcome) -> bool:
        """Sends one outcome, and returns whether Sayso answered, even with a refusal.

        A failure is only logged, since raising it would hide the graph's own result or error.
        """
        errors = {gate: error[:_MAX_OUTCOME] for gate, error in outcome.errors.items()}
        text = outcome.text[:_MAX_OUTCOME]
        try:
            await self._api.report(self._address(card), outcome.ok, text, errors)
        except SaysoError as error:
            log.warning("The outcome of %s was not reported: %s", card, error)
            return isinstance(error, Refused)
        return True

    async def _compare(self, question: Question) -> Approval | None:
        """Returns the question's approval, or None if it needs a new one.

        It raises if the question has changed for a second time, since it might never settle.
        """
        record = self._record
        card = record.cards.get(question.place)
        if card is None:
            return None
        asks_again = question.place not in self._places_changed
        approval = await self._api.compare(self._address(card), question.asked, asks_again)
        if approval is None:  # a crash came between recording it and posting it
            return None
        if not approval.changed and not self._was_given_up(approval):
            return approval
        record.replaced += 1
        if card in record.sent:
            why = "The question changed after the graph was sent this verdict. Check what ran."
            await self._api.abandon(approval.address, why)
            record.sent.remove(card)
        if approval.changed and not asks_again:
            why = _unstable_message(approval.changed)
            await self.close("Another question kept changing, so the graph did not get this.")
            await self.report(False, why)
            raise SaysoError(why)
        # With the cause "unstable", an earlier call has already failed for this change.
        if approval.changed and not approval.has_cause("unstable"):
            self._places_changed.add(question.place)
        return None

    def _was_given_up(self, approval: Approval) -> bool:
        """Returns whether the approval was closed without the graph getting its verdict."""
        if approval.has_cause("changed", "unstable"):
            return True
        return approval.has_outcome and approval.id not in self._record.sent

    async def _claim(self, approval: Approval) -> None:
        """Claims a yes. A spent yes may be used again, except under `at_most_once`."""
        is_claimed = await self._api.claim(approval.address)
        if approval.at_most_once and not is_claimed:
            raise _spent_error(approval)

    def _new_id(self, question: Question) -> str:
        """Returns an id that is the same only for the very same question."""
        identity: list[Json] = [self._thread.id, self._record.turn, question.place, question.asked]
        # A count of 0 is left out, to match the ids in records that were stored without a count.
        if self._record.replaced:
            identity.append(self._record.replaced)
        return f"{_readable(self._thread.id)}-{fingerprint(identity)}"

    def _body(self, question: Question, card: str) -> JsonObject:
        return question.asked | {
            "id": card,
            "source": self._record.source,
            "requested_by": self._requested_by,
            "run": _as_name(self._thread.id),
            "turn": _as_name(str(self._record.turn)),
        }

    def _address(self, card: str) -> Address:
        return Address(card, self._record.source)


def _outcome_of(
    calls: ToolCalls, call_ids_by_gate: dict[str, list[str]], ok: bool, text: str
) -> _Outcome:
    """Returns one card's outcome, given its tool calls and the `ok` and `text` of the turn."""
    errors = _errors_by_gate(calls, call_ids_by_gate)
    if ok and not errors:
        return _Outcome(ok=True, text=text, errors={})
    card_text = "\n".join(errors.values()) if ok else text
    # A call with no result gets an error too, since it is not known to have succeeded.
    for gate_id, call_ids in call_ids_by_gate.items():
        if not calls.have_come_back(call_ids):
            errors.setdefault(gate_id, "No result came back." if ok else text)
    return _Outcome(ok=False, text=card_text, errors=errors)


def _errors_by_gate(calls: ToolCalls, call_ids_by_gate: dict[str, list[str]]) -> dict[str, str]:
    errors = {}
    for gate_id, call_ids in call_ids_by_gate.items():
        error = calls.error_of(call_ids)
        if error:
            errors[gate_id] = error
    return errors


def _readable(text: str) -> str:
    """Returns the start of the text, in a form fit for an id: "order #7" gives "order__7"."""
    return re.sub(r"[^\w.:-]", "_", text)[:100]


def _as_name(text: str) -> str:
    """Returns the text if Sayso accepts it unchanged as a name, or else its start and a hash."""
    if 0 < len(text) <= _MAX_NAME and text.isprintable() and text == text.strip():
        return text
    return f"{_readable(text)}-{fingerprint(text)}"


def _unstable_message(changed: list[str]) -> str:
    return (
        "What the graph asks has changed twice since its first card, so no verdict was applied. "
        "Work it out in an earlier node and keep it in the state, or, if it is only background, "
        f"put it under `context`. What changed: {', '.join(changed)}."
    )


def _spent_error(approval: Approval) -> Spent:
    return Spent(
        f"An earlier call took the yes of {approval.id}, whose rule is at_most_once, and did not "
        "finish. Check whether its action ran. If it did not, call again with a new `turn` and "
        "the input None. If it did, first record that with graph.update_state(..., as_node=...)."
    )
