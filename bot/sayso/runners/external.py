"""Approvals: runs that the caller carries on itself, asking and reporting over HTTP.

The caller is the runner, so no job is queued. Its request and its outcome each become the same
report that any other runner gives.
"""

import uuid
from dataclasses import dataclass, replace
from typing import Any

from sayso import Verdict
from sayso.domain import dialects
from sayso.domain import run as runs
from sayso.domain.dialects import wire
from sayso.domain.edits import overlay
from sayso.domain.gate import Gate, GateStatus, still_asks, unheard
from sayso.domain.question import Pause
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.domain.values import fingerprint, to_json
from sayso.errors import Conflict, Invalid, NotFound, SaysoError
from sayso.service import attempts, consequences
from sayso.service.runner import Report
from sayso.store.database import Database
from sayso.store.rows import Reader

_PAUSE = "approval"


@dataclass(frozen=True)
class Approval:
    run: Run
    gates: list[Gate]
    status: GateStatus
    verdict: Verdict | None
    resume: tuple[Any, ...] = ()
    """Holds the value to resume with, or nothing if none may be sent."""


@dataclass(frozen=True)
class Approvals:
    """In each method, `scope` is the only source that the caller may see, or None for all."""

    database: Database
    policy: Policy

    def ask(
        self,
        asked: dict[str, Any],
        source: str,
        identity: str | None,
        key: str | None,
        requested_by: str | None,
    ) -> tuple[Approval, bool]:
        """Returns the approval, and whether it is new."""
        asked, thread_id = to_json(asked), identity or uuid.uuid4().hex
        report = self._first_report(asked, source)
        with self.database.write() as tx:
            if key and (
                first := tx.claim_request(fingerprint(["approval", source, key]), thread_id)
            ):
                if identity not in (None, first):
                    raise Conflict("This Idempotency-Key was used with another id.")
                thread_id = first
            run = Run(
                thread_id, source, tx.now, tx.now, requested_by=requested_by, runner="external"
            )
            is_new = tx.add_run(run)
            is_repeat = tx.claim_request(
                fingerprint([thread_id, source, asked, requested_by]), thread_id
            )
            if not is_new and not is_repeat:
                raise Conflict("This id, or Idempotency-Key, was used for something else.")
            if is_new:
                tx.save_start(run, Start(asked))
                tx.audit("submitted", run, requested_by, graph=source, turn=run.turn)
                attempts.apply_report(tx, self.policy, runs.begin_attempt(run), report)
            return self._read(tx, thread_id, source), is_new

    def get(self, identity: str, scope: str | None) -> Approval:
        with self.database.read() as reader:
            return self._read(reader, identity, scope)

    def report(self, identity: str, scope: str | None, *, ok: bool, text: str) -> Approval:
        with self.database.write() as tx:
            run = _checked(tx.lock_run(identity), scope)
            asked = tx.start(identity).input
            secrets = dialects.secrets(self._pause(asked, run.graph)) if asked else set()
            text = attempts.readable_error(text, secrets, attempts.MAX_OUTCOME).strip()
            text = text or ("Done." if ok else "It failed.")
            if run.status == "running":
                attempts.apply_report(
                    tx, self.policy, run, Report(outcome=text, outcome_is_failure=not ok)
                )
            elif (run.outcome, not run.error) != (text, ok):
                why = {"waiting": "is still pending", "done": "already has another outcome"}
                raise Conflict(f"This approval {why.get(run.status, 'allowed nothing to run')}.")
            return self._read(tx, identity, scope)

    def cancel(self, identity: str, scope: str | None) -> Approval:
        with self.database.write() as tx:
            run = _checked(tx.lock_run(identity), scope)
            if run.status == "waiting":
                consequences.cancel(tx, run, None)
            if (approval := self._read(tx, identity, scope)).status != "withdrawn":
                raise Conflict(f"This approval is {approval.status}, so it cannot be withdrawn.")
            return approval

    def _first_report(self, asked: dict[str, Any], source: str) -> Report:
        field = "interrupt" if "interrupt" in asked else "action"
        try:
            questions = dialects.questions(self._pause(asked, source))
        except SaysoError as error:
            in_schema = "response_schema" in asked and "schema" in str(error)
            raise Invalid("response_schema" if in_schema else field, str(error)) from error
        except (TypeError, AttributeError, LookupError, ValueError, RecursionError) as error:
            raise Invalid(field, "It, or its schema, is malformed.") from error
        if len(questions) > attempts.MAX_OPEN_GATES:
            raise Invalid(field, f"It asks more than {attempts.MAX_OPEN_GATES:,} questions.")
        return Report(questions={_PAUSE: questions})

    def _pause(self, asked: dict[str, Any], source: str) -> Pause:
        if "interrupt" not in asked:
            return Pause(_PAUSE, asked, reading=Reading("verdict"))
        pause = Pause(_PAUSE, asked["interrupt"], asked.get("response_schema"))
        return wire.unread(pause, self.policy, source)

    def _read(self, reader: Reader, identity: str, scope: str | None) -> Approval:
        run = _checked(reader.run(identity), scope)
        gates = reader.gates(identity)
        gate = next((each for each in gates if each.declined), gates[0])
        if run.status == "waiting":
            return Approval(run, gates, "pending", None)
        if run.status == "cancelled" and not gate.declined:
            return Approval(run, gates, "withdrawn", None)
        approval = Approval(run, gates, gate.status, gate.verdict(gate.args))
        if not (asked := reader.start(identity).input):  # retention has erased it
            return approval
        pause = self._pause(asked, run.graph)
        now = dialects.questions(pause)
        if not still_asks(gates, now):  # `answers` was changed after it was asked
            return approval
        live = dialects.live_questions(pause)[gates.index(gate)]
        approval = replace(
            approval, verdict=gate.verdict(overlay(live.args, gate.question.args, gate.args))
        )
        if "interrupt" in asked and run.status != "cancelled" and not unheard(gates, now):
            return replace(approval, resume=(wire.resume_value(pause, gates),))
        return approval


def _checked(run: Run, scope: str | None) -> Run:
    """Another source's approval gets the same words as one that does not exist."""
    if run.runner != "external" or scope not in (None, run.graph):
        raise NotFound(f"There is no run with the thread id {run.thread_id!r}.")
    return run
