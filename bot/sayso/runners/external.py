"""Approvals: runs that the caller carries on itself, asking and reporting over HTTP.

The caller is the runner, so no job is queued. Its request and its outcome each become the same
report that any other runner gives.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from sayso import Verdict
from sayso.domain import dialects
from sayso.domain import run as runs
from sayso.domain.dialects import wire
from sayso.domain.edits import overlay
from sayso.domain.gate import Gate, GateStatus
from sayso.domain.identifiers import scoped_id
from sayso.domain.pauses import still_asks, what_changed, why_undeliverable
from sayso.domain.question import Pause, Question
from sayso.domain.reading import Reading
from sayso.domain.report import Finished, Paused
from sayso.domain.rules import CurrentPolicy
from sayso.domain.run import Run, Start
from sayso.domain.values import fingerprint, to_json
from sayso.errors import Conflict, Invalid, SaysoError
from sayso.runners.kinds import EXTERNAL
from sayso.service import consequences, reports, routing, run_endings
from sayso.service.redaction import MAX_OUTCOME, readable_error
from sayso.store.database import Database
from sayso.store.rows import Reader, only_match
from sayso.store.transaction import Transaction

_PAUSE = "approval"
_NO_REPORT = "The caller was given the yes. It does not report what it does with it."
_LAPSED = "The yes lapsed, because the caller did not collect it in time."


@dataclass(frozen=True)
class Request:
    """A request is what a caller asks, and on what terms."""

    asked: dict[str, Any]
    """The keys of a Sayso payload, or `interrupt` and `response_schema`."""
    source: str
    id: str | None = None
    idempotency_key: str | None = None
    requested_by: str | None = None
    run: str | None = None
    turn: str | None = None
    timeout: float | None = None


@dataclass(frozen=True)
class Address:
    """An address is an approval's id, and the only source to look in, if there is one."""

    id: str
    source: str | None


@dataclass(frozen=True)
class Outcome:
    """An outcome is what a caller says came of its verdicts."""

    ok: bool
    text: str
    errors: Mapping[str, str] = field(default_factory=dict)
    """The error of each gate whose action failed, if the others' did not."""


@dataclass(frozen=True)
class Approval:
    """An approval is a run with one pause, as its caller sees it."""

    run: Run
    gates: list[Gate]
    status: GateStatus
    verdict: Verdict | None
    resume: tuple[Any, ...] = ()
    """Holds the value to resume with, or nothing if none may be sent."""


@dataclass(frozen=True)
class _Asked:
    """This is a request's body, with the questions that it asks under the current rules."""

    body: dict[str, Any]
    questions: list[Question]


@dataclass(frozen=True)
class Approvals:
    """Each method is one request of a caller, and is safe to repeat."""

    database: Database
    current_policy: CurrentPolicy

    def ask(self, request: Request) -> tuple[Approval, bool]:
        """Returns the approval, and whether it is new."""
        asked, source = to_json(request.asked), request.source
        questions = self._questions(asked, source)
        report = Paused({_PAUSE: questions}, request=request.turn or "")
        group = request.run and scoped_id(source, request.run)
        with self.database.write() as tx:
            if group:
                tx.lock_group(group)
            thread_id = self._thread_id(tx, request)
            run = Run(thread_id, source, tx.now, tx.now, runner=EXTERNAL, group=group)
            run = replace(run, requested_by=request.requested_by)
            is_new = tx.add_run(run)
            body = fingerprint([thread_id, source, asked, request.requested_by])
            has_same_body = tx.claim_request(body, thread_id)
            if is_new:
                tx.save_start(run, Start(asked))
                tx.audit("submitted", run, run.requested_by, graph=source, turn=run.turn)
                deadline = tx.now + timedelta(seconds=request.timeout) if request.timeout else None
                running = runs.begin_attempt(run, tx.now)
                run = reports.apply_report(tx, self.current_policy(), running, report, deadline)
                return self._read(tx, run, _Asked(asked, questions)), True
            run = tx.run(thread_id)
            # One that was asked without a `run` may be repeated by a newer client, with one.
            if not has_same_body or run.group not in (None, group):
                raise Conflict("This id, or Idempotency-Key, was used for something else.")
            return self._read(tx, run), False

    def get(self, address: Address) -> Approval:
        with self.database.read() as reader:
            return self._read(reader, _find(reader, address))

    def claim(
        self, address: Address, key: str | None, *, will_report: bool, max_age: float | None = None
    ) -> Approval:
        """Spends a yes. Only a repeat with the same `key` succeeds again."""
        if max_age is not None and self._lapse(address, timedelta(seconds=max_age)):
            raise Conflict(_LAPSED)
        claim = fingerprint(["claim", key]) if key else secrets.token_hex(16)
        with self.database.write() as tx:
            run = _lock(tx, address)
            approval = self._read(tx, run)
            if run.claim == claim:
                return approval
            if approval.status != "approved":
                raise Conflict(f"This approval is {approval.status}, so it has no yes to claim.")
            if run.claim or run.status != "running":
                raise Conflict("This yes has been spent already.")
            run = tx.save_run(replace(run, claim=claim))
            tx.audit("claimed", run)
            if not will_report:
                for gate in approval.gates:
                    tx.save_gate(gate, gate.with_result(remark="unreported"))
                run = run_endings.finish(tx, run, Finished(_NO_REPORT))
            return self._read(tx, run)

    def compare(
        self, address: Address, asked: dict[str, Any], *, asks_again: bool
    ) -> tuple[Approval, list[str]]:
        """Withdraws the approval if `asked` is not what its cards showed, and says what differs."""
        with self.database.read() as reader:
            source = _find(reader, address).graph
        questions = self._questions(to_json(asked), source)
        with self.database.write() as tx:
            run = _lock(tx, address)
            gates = tx.gates(run.thread_id)
            changed = what_changed(gates, questions)
            if changed and run.status in ("waiting", "running") and not run.claim:
                for gate in gates:
                    consequences.withdraw(tx, gate, "changed" if asks_again else "unstable")
                run = run_endings.cancel(tx, replace(run, status="waiting"), None, "changed")
                routing.update_totals(tx, run, self.current_policy())
            return self._read(tx, run), changed

    def report(self, address: Address, outcome: Outcome) -> Approval:
        with self.database.write() as tx:
            run = _lock(tx, address)
            gates, asked = tx.gates(run.thread_id), tx.start(run.thread_id).input
            hidden = dialects.secrets(self._pause(asked, run.graph)) if asked else set()
            text = readable_error(outcome.text, hidden, MAX_OUTCOME).strip()
            text = text or ("Done." if outcome.ok else "It failed.")
            if gates[0].result.remark == "unreported":
                run = _take_late_outcome(tx, run, gates)
            if run.status == "running":
                _note_errors(tx, run, outcome, hidden)
                report = Finished(text, "done" if outcome.ok else "failed")
                run = reports.apply_report(tx, self.current_policy(), run, report)
            elif (run.outcome, not run.error) != (text, outcome.ok):
                why = {"waiting": "is still pending", "done": "already has another outcome"}
                raise Conflict(f"This approval {why.get(run.status, 'allowed nothing to run')}.")
            return self._read(tx, run)

    def cancel(self, address: Address, *, timed_out: bool) -> Approval:
        with self.database.write() as tx:
            run = _lock(tx, address)
            if run.status == "waiting":
                run = run_endings.cancel(tx, run, None, "timed_out" if timed_out else None)
                routing.update_totals(tx, run, self.current_policy())
            approval = self._read(tx, run)
            if approval.status != "withdrawn":
                raise Conflict(f"This approval is {approval.status}, so it cannot be withdrawn.")
            return approval

    def _lapse(self, address: Address, max_age: timedelta) -> bool:
        """Ends the approval if it has an unclaimed yes that is too old, and says whether it did."""
        with self.database.write() as tx:
            run = _lock(tx, address)
            approval = self._read(tx, run)
            if approval.status != "approved" or run.claim or run.status != "running":
                return False
            given_at = max(gate.verdict.at for gate in approval.gates if gate.verdict)
            if tx.now - given_at < max_age:
                return False
            run_endings.finish(tx, run, Finished(_LAPSED, "not_done"))
            return True

    def _thread_id(self, tx: Transaction, request: Request) -> str:
        source = self.current_policy().sources.get(request.source)
        if not request.id:
            thread_id = EXTERNAL.new_thread_id()
        elif earlier := _of_source(tx, Address(request.id, request.source)):
            thread_id = earlier[0].thread_id  # it may be from before its source had a token
        elif source and source.token_env:
            thread_id = scoped_id(request.source, request.id)
        else:
            thread_id = request.id
        if not request.idempotency_key:
            return thread_id
        key = fingerprint(["approval", request.source, request.idempotency_key])
        first = tx.claim_request(key, thread_id) or thread_id
        if request.id and first != thread_id:
            raise Conflict("This Idempotency-Key was used with another id.")
        return first

    def _questions(self, asked: dict[str, Any], source: str) -> list[Question]:
        name = "interrupt" if "interrupt" in asked else "action"
        try:
            questions = dialects.questions(self._pause(asked, source))
        except SaysoError as error:
            in_schema = "response_schema" in asked and "schema" in str(error)
            raise Invalid("response_schema" if in_schema else name, str(error)) from error
        except (TypeError, AttributeError, LookupError, ValueError, RecursionError) as error:
            raise Invalid(name, "It, or its schema, is malformed.") from error
        return questions

    def _pause(self, asked: dict[str, Any], source: str) -> Pause:
        if "interrupt" not in asked:
            return Pause(_PAUSE, asked, reading=Reading("verdict"))
        pause = Pause(_PAUSE, asked["interrupt"], asked.get("response_schema"))
        return wire.unread(pause, self.current_policy(), source)

    def _read(self, reader: Reader, run: Run, asked: _Asked | None = None) -> Approval:
        gates = reader.gates(run.thread_id)
        if run.status == "waiting":
            return Approval(run, gates, "pending", None)
        # A no that was withdrawn along with the rest of its batch decides nothing.
        noes = [
            g for g in gates if g.declined and g.result.remark not in ("cancelled", "timed_out")
        ]
        if run.status == "cancelled" and not noes:
            return Approval(run, gates, "withdrawn", None)
        gate = (noes or gates)[0]
        approval = Approval(run, gates, gate.status, gate.verdict_for_agent(gate.args))
        asked = asked or self._stored_request(reader, run)
        if asked is None:
            return approval
        if not still_asks(gates, asked.questions):  # `answers` was changed after it was asked
            return approval
        pause = self._pause(asked.body, run.graph)
        live = dialects.live_questions(pause)[gates.index(gate)]
        args = overlay(live.args, gate.question.args, gate.args)
        approval = replace(approval, verdict=gate.verdict_for_agent(args))
        can_resume = "interrupt" in asked.body and run.status != "cancelled"
        if can_resume and not why_undeliverable(gates, asked.questions):
            return replace(approval, resume=(wire.resume_value(pause, gates),))
        return approval

    def _stored_request(self, reader: Reader, run: Run) -> _Asked | None:
        """Returns None if retention has erased it."""
        body = reader.start(run.thread_id).input
        if not body:
            return None
        return _Asked(body, dialects.questions(self._pause(body, run.graph)))


def _of_source(reader: Reader, address: Address) -> list[Run]:
    found = [run for run in reader.runs_known_as(address.id) if run.runner is EXTERNAL]
    return [run for run in found if address.source in (None, run.graph)]


def _find(reader: Reader, address: Address) -> Run:
    """Another source's approval gets the same words as one that does not exist."""
    return only_match(address.id, _of_source(reader, address))


def _lock(tx: Transaction, address: Address) -> Run:
    return tx.lock_run(_find(tx, address).thread_id)


def _take_late_outcome(tx: Transaction, run: Run, gates: list[Gate]) -> Run:
    """Lets an outcome replace the notice that there would be none."""
    for gate in gates:
        tx.save_gate(gate, gate.with_result(remark=None))
    return replace(run, status="running", outcome=None)


def _note_errors(tx: Transaction, run: Run, outcome: Outcome, hidden: set[str]) -> None:
    if not outcome.errors:
        return
    approved = {gate.id: gate for gate in tx.gates(run.thread_id) if gate.status == "approved"}
    if outcome.ok or outcome.errors.keys() - approved.keys():
        raise Invalid("errors", "Its keys are ids of approved gates, and `ok` must be false.")
    for gate_id, gate in approved.items():
        error = outcome.errors.get(gate_id)
        error = None if error is None else readable_error(error, hidden) or "It failed."
        reports.note_result(tx, gate, error)
