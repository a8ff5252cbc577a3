"""Handles approvals: runs whose caller runs its own code, and asks and reports over HTTP.

Sayso has no graph to run here, so no job is queued to run one. The caller's request becomes a
`Paused` report and its outcome a `Finished` report, the same that a graph would give, so cards and
rules work alike for both. In between, the run is "waiting" until the verdicts are in, and then
"running" while the caller acts.

Before it acts, the caller may claim its yes. A claim succeeds only once, so two copies of the
caller cannot both act. It may also compare its action with the cards, or withdraw its request.

A source is the name of a calling system. An approval is stored as a `Run`, with its source in
`Run.graph` and its id in `Run.thread_id`. It has one gate, or one for each action of a batch.

A no stands, unless the caller withdrew the batch, or timed out, while other gates were undecided.
A standing no cancels the run if the caller's graph has no way to receive it. The status that the
caller sees is worked out like this:

    The run is    Its gates have         The approval is
    waiting       anything               pending
    cancelled     no standing no         withdrawn
    cancelled     a standing no          that no: rejected, responded or expired
    any other     a no                   the first no
    any other     only yeses             approved
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta

from sayso import Verdict
from sayso.domain import dialects
from sayso.domain import run as runs
from sayso.domain.dialects import wire
from sayso.domain.edits import overlay
from sayso.domain.gate import Gate, GateStatus
from sayso.domain.identifiers import scoped_id
from sayso.domain.pauses import still_asks, what_changed, why_undeliverable
from sayso.domain.report import Finished, Paused
from sayso.domain.rules import CurrentPolicy
from sayso.domain.run import Run, Start
from sayso.domain.values import Json, JsonObject, fingerprint, to_json
from sayso.errors import Conflict, Invalid
from sayso.runners.external_questions import PAUSE_ID, Asked, checked_questions, pause_of
from sayso.runners.kinds import EXTERNAL
from sayso.service import consequences, reports, routing, run_endings
from sayso.service.redaction import MAX_OUTCOME, readable_error
from sayso.store.database import Database
from sayso.store.rows import Reader, only_match
from sayso.store.transaction import Transaction

_NO_REPORT = "The caller was given the yes. It does not report what it does with it."
_LAPSED = "The yes lapsed, because the caller did not collect it in time."
_WHY_NO_OUTCOME = {"waiting": "is still pending", "done": "already has another outcome"}
"""Why an outcome is refused, by the run's status."""


@dataclass(frozen=True)
class Request:
    """Holds a request for an approval: what the caller asks, and how it identifies the request."""

    asked: JsonObject
    """The keys of a Sayso payload, or `interrupt` and `response_schema`."""
    source: str
    id: str | None = None
    """The caller's own id for the approval. Without one, Sayso makes an id."""
    idempotency_key: str | None = None
    requested_by: str | None = None
    run: str | None = None
    """The caller's name for a piece of work. Rules treat its approvals as one run's gates."""
    turn: str | None = None
    """The caller's name for one request within that work."""
    timeout: float | None = None
    """The seconds after which the approval is withdrawn, if it still waits."""


@dataclass(frozen=True)
class Address:
    """Says which approval a request is about. If `source` is None, every source is searched."""

    id: str
    source: str | None


@dataclass(frozen=True)
class Outcome:
    """Holds what a caller says happened when it acted on its verdicts."""

    ok: bool
    text: str
    errors: Mapping[str, str] = field(default_factory=dict)
    """The error of each failed action, by gate id, for an approval in which only some failed."""

    def without_text(self) -> "Outcome":
        return Outcome(self.ok, "", dict.fromkeys(self.errors, ""))


@dataclass(frozen=True)
class Approval:
    """Holds an approval as its caller sees it. It has several gates if it asks about a batch."""

    run: Run
    gates: list[Gate]
    status: GateStatus
    verdict: Verdict | None
    """None while it is pending, and if it was withdrawn."""
    resume: tuple[Json, ...] = ()
    """The one value for the caller to resume its graph with, or empty if none may be sent.

    It is in a tuple because None is itself a value that a graph may be resumed with.
    """


@dataclass(frozen=True)
class Approvals:
    """Serves callers over HTTP. Each public method is one request, whose repeat changes nothing."""

    database: Database
    current_policy: CurrentPolicy

    def ask(self, request: Request) -> tuple[Approval, bool]:
        """Opens an approval, or finds the one that this request repeats. The flag is True if new.

        Raises Conflict if the id or the idempotency key was first used for a different request.
        """
        body = to_json(request.asked)
        source = request.source
        asked = Asked(body, checked_questions(body, source, self.current_policy()))
        # A group is the approvals that share the caller's `run`. Rules add up their amounts, so
        # they are opened one at a time.
        group = scoped_id(source, request.run) if request.run else request.run
        with self.database.write() as tx:
            if group:
                tx.lock_group(group)
            thread_id = self._thread_id(tx, request)
            run = Run(thread_id, source, tx.now, tx.now, runner=EXTERNAL, group=group)
            run = replace(run, requested_by=request.requested_by)
            is_new = tx.add_run(run)
            # A new approval records its key too, so that a repeat can be compared with it.
            request_key = fingerprint([thread_id, source, body, request.requested_by])
            has_same_body = tx.record_request(request_key, thread_id) is not None
            if is_new:
                run = self._open(tx, run, request, asked)
                return self._approval_of(tx, run, asked), True
            run = tx.run(thread_id)
            # An approval first asked without a `run` may be repeated by a newer client, with one.
            has_same_group = run.group in (None, group)
            if not has_same_body or not has_same_group:
                raise Conflict("This id, or Idempotency-Key, was used for something else.")
            return self._approval_of(tx, run), False

    def get(self, address: Address) -> Approval:
        with self.database.read() as reader:
            return self._approval_of(reader, _find(reader, address))

    def claim(
        self, address: Address, key: str | None, *, will_report: bool, max_age: float | None = None
    ) -> Approval:
        """Spends a yes, so that nobody else can act on it. Raises Conflict if there is none left.

        A repeat with the same `key` succeeds again, for a caller that lost the first response. With
        `will_report` False, the approval ends here, since no outcome is to come. A yes that is
        `max_age` seconds old or more is not spent: it lapses, and Conflict is raised.
        """
        if max_age is not None and self._lapse(address, timedelta(seconds=max_age)):
            raise Conflict(_LAPSED)
        # Without a key, the claim is random, so that no later request counts as its repeat.
        claim = fingerprint(["claim", key]) if key else secrets.token_hex(16)
        with self.database.write() as tx:
            run = _lock(tx, address)
            approval = self._approval_of(tx, run)
            if run.claim == claim:
                return approval
            if approval.status != "approved":
                raise Conflict(f"This approval is {approval.status}, so it has no yes to claim.")
            if _is_spent(run):
                raise Conflict("This yes has been spent already.")
            run = tx.save_run(replace(run, claim=claim))
            tx.audit("claimed", run)
            if not will_report:
                for gate in approval.gates:
                    tx.save_gate(gate, gate.with_result(remark="unreported"))
                run = run_endings.finish(tx, run, Finished(_NO_REPORT))
            return self._approval_of(tx, run)

    def compare(
        self, address: Address, asked: JsonObject, *, asks_again: bool
    ) -> tuple[Approval, list[str]]:
        """Returns the approval, and the names of the parts in which `asked` differs from its cards.

        If any part differs, the approval is withdrawn, unless it has ended or been claimed.
        `asks_again` says whether the caller will ask the new question or give up, which decides the
        reason that is recorded on the gates.
        """
        with self.database.read() as reader:
            source = _find(reader, address).graph
        questions = checked_questions(to_json(asked), source, self.current_policy())
        with self.database.write() as tx:
            run = _lock(tx, address)
            gates = tx.gates(run.thread_id)
            changed = what_changed(gates, questions)
            if changed and run.status in ("waiting", "running") and not run.claim:
                for gate in gates:
                    consequences.withdraw(tx, gate, "changed" if asks_again else "unstable")
                # The cancel of a "running" run is announced as stopping work in progress. This
                # caller has claimed nothing, so it counts as still waiting.
                run = replace(run, status="waiting")
                run = run_endings.cancel(tx, run, actor=None, cause="changed")
                routing.update_totals(tx, run, self.current_policy())
            return self._approval_of(tx, run), changed

    def report(self, address: Address, outcome: Outcome) -> Approval:
        """Records the caller's outcome. Once there is one, only the same may be reported again."""
        with self.database.write() as tx:
            run = _lock(tx, address)
            gates = tx.gates(run.thread_id)
            body = tx.start(run.thread_id).input
            hidden: set[str] = set()
            if body:
                hidden = dialects.secrets(pause_of(body, run.graph, self.current_policy()))
            else:
                # The request has been erased for its age. The outcome may quote its secrets, which
                # can no longer be recognised, and nothing would erase the run a second time.
                outcome = outcome.without_text()
            text = readable_error(outcome.text, hidden, MAX_OUTCOME).strip()
            text = text or ("Done." if outcome.ok else "It failed.")
            if gates[0].result.remark == "unreported":  # `claim` gives all the gates this remark
                run = _take_late_outcome(tx, run, gates)
            if run.status == "running":
                _note_errors(tx, run, outcome, hidden)
                report = Finished(text, "done" if outcome.ok else "failed")
                run = reports.apply_report(tx, self.current_policy(), run, report)
            elif not _has_outcome(run, text, ok=outcome.ok):
                why = _WHY_NO_OUTCOME.get(run.status, "allowed nothing to run")
                raise Conflict(f"This approval {why}.")
            return self._approval_of(tx, run)

    def cancel(self, address: Address, *, timed_out: bool) -> Approval:
        """Withdraws an approval that still waits. Raises Conflict if it has been decided."""
        with self.database.write() as tx:
            run = _lock(tx, address)
            if run.status == "waiting":
                run = run_endings.cancel(
                    tx, run, actor=None, cause="timed_out" if timed_out else None
                )
                routing.update_totals(tx, run, self.current_policy())
            approval = self._approval_of(tx, run)
            if approval.status != "withdrawn":
                raise Conflict(f"This approval is {approval.status}, so it cannot be withdrawn.")
            return approval

    def _open(self, tx: Transaction, run: Run, request: Request, asked: Asked) -> Run:
        """Opens the gates of a new approval."""
        tx.save_start(run, Start(asked.body))
        tx.audit("submitted", run, run.requested_by, graph=run.graph, turn=run.turn)
        report = Paused({PAUSE_ID: asked.questions}, request=request.turn or "")
        deadline = tx.now + timedelta(seconds=request.timeout) if request.timeout else None
        # A report is taken only from a run that is running, as a graph's would be.
        running = runs.begin_attempt(run, tx.now)
        return reports.apply_report(tx, self.current_policy(), running, report, deadline)

    def _lapse(self, address: Address, max_age: timedelta) -> bool:
        """Ends the approval if it has an unclaimed yes that is too old, and says whether it did."""
        with self.database.write() as tx:
            run = _lock(tx, address)
            approval = self._approval_of(tx, run)
            if approval.status != "approved" or _is_spent(run):
                return False
            # A batch has its yes only once its last gate is decided.
            given_at = max(gate.verdict.at for gate in approval.gates if gate.verdict)
            if tx.now - given_at < max_age:
                return False
            run_endings.finish(tx, run, Finished(_LAPSED, "not_done"))
            return True

    def _thread_id(self, tx: Transaction, request: Request) -> str:
        """Returns the id that the approval is stored under. A repeat gets that of the first."""
        thread_id = self._id_by_name(tx, request)
        if not request.idempotency_key:
            return thread_id
        key = fingerprint(["approval", request.source, request.idempotency_key])
        first = tx.record_request(key, thread_id) or thread_id  # the id first used with this key
        # If the caller gave no id, each repeat has a new random one, so a difference means nothing.
        if request.id and first != thread_id:
            raise Conflict("This Idempotency-Key was used with another id.")
        return first

    def _id_by_name(self, reader: Reader, request: Request) -> str:
        """Returns the stored form of the caller's id, or a new id if it gave none.

        A source with a token of its own has its name put before its ids, so that they cannot
        collide with another source's.
        """
        if not request.id:
            return EXTERNAL.new_thread_id()
        earlier = _runs_at(reader, Address(request.id, request.source))
        if earlier:
            return earlier[0].thread_id  # it has no prefix if its source had no token then
        source = self.current_policy().sources.get(request.source)
        if source and source.token_env:
            return scoped_id(request.source, request.id)
        return request.id

    def _approval_of(self, reader: Reader, run: Run, asked: Asked | None = None) -> Approval:
        """Returns the approval as its caller sees it. `asked` saves loading the request again."""
        gates = reader.gates(run.thread_id)
        if run.status == "waiting":
            return Approval(run, gates, "pending", verdict=None)
        refused = [gate for gate in gates if _has_a_no_that_stands(gate)]
        if run.status == "cancelled" and not refused:
            return Approval(run, gates, "withdrawn", verdict=None)
        # In a batch, the first no speaks for the whole approval, or else the first yes does.
        gate = refused[0] if refused else gates[0]

        asked = asked or self._stored_request(reader, run)
        if asked and still_asks(gates, asked.questions):
            return self._with_real_values(run, gates, gate, asked)
        # The request has been erased for its age, or a change to the rules file has Sayso read it
        # as another question. So there are only the card's arguments, and no value to resume with.
        return Approval(run, gates, gate.status, gate.verdict_for_agent(gate.args))

    def _with_real_values(self, run: Run, gates: list[Gate], gate: Gate, asked: Asked) -> Approval:
        """Returns a decided approval with the values of its request. `gate` gives the verdict.

        A gate has the arguments as its card showed them, with secrets masked. The caller needs the
        real ones, with any edits applied.
        """
        pause = pause_of(asked.body, run.graph, self.current_policy())
        unmasked = dialects.live_questions(pause)[gates.index(gate)]
        args = overlay(unmasked.args, shown=gate.question.args, edited=gate.args)
        approval = Approval(run, gates, gate.status, gate.verdict_for_agent(args))

        # Only a caller that passed on a LangGraph interrupt has a graph to resume. It gets no value
        # if that graph could not receive a no among the verdicts.
        can_resume = "interrupt" in asked.body and run.status != "cancelled"
        if can_resume and not why_undeliverable(gates, asked.questions):
            return replace(approval, resume=(wire.resume_value(pause, gates),))
        return approval

    def _stored_request(self, reader: Reader, run: Run) -> Asked | None:
        """Returns what was asked, or None if the body has been erased for its age."""
        body = reader.start(run.thread_id).input
        if not body:
            return None
        pause = pause_of(body, run.graph, self.current_policy())
        return Asked(body, dialects.questions(pause))


def _has_a_no_that_stands(gate: Gate) -> bool:
    """Returns whether the gate got a no, other than one withdrawn with the rest of its batch.

    A withdrawal by the caller leaves the no on the gate, with one of these two remarks. `compare`
    clears the no itself.
    """
    return gate.declined and gate.result.remark not in ("cancelled", "timed_out")


def _is_spent(run: Run) -> bool:
    """Returns whether an approved run's yes is used up: it was claimed, or the run has ended."""
    return bool(run.claim) or run.status != "running"


def _has_outcome(run: Run, text: str, *, ok: bool) -> bool:
    """Returns whether the run ended with this very outcome, so that the report is a repeat."""
    was_ok = not run.error
    return run.outcome == text and was_ok == ok


def _runs_at(reader: Reader, address: Address) -> list[Run]:
    """Returns the approvals at an address. Several sources may each have one with the same id."""
    approvals = [run for run in reader.runs_known_as(address.id) if run.runner is EXTERNAL]
    return [run for run in approvals if address.source in (None, run.graph)]


def _find(reader: Reader, address: Address) -> Run:
    """Returns the approval's run. An approval of another source is treated as missing."""
    return only_match(address.id, _runs_at(reader, address))


def _lock(tx: Transaction, address: Address) -> Run:
    return tx.lock_run(_find(tx, address).thread_id)


def _take_late_outcome(tx: Transaction, run: Run, gates: list[Gate]) -> Run:
    """Reopens an approval claimed with `will_report` False, whose caller reports after all."""
    for gate in gates:
        tx.save_gate(gate, gate.with_result(remark=None))
    return replace(run, status="running", outcome=None)


def _note_errors(tx: Transaction, run: Run, outcome: Outcome, hidden: set[str]) -> None:
    """Records which of the approved gates' actions failed, if the outcome says."""
    if not outcome.errors:
        return
    approved = {gate.id: gate for gate in tx.gates(run.thread_id) if gate.status == "approved"}
    unknown_ids = outcome.errors.keys() - approved.keys()
    if outcome.ok or unknown_ids:
        raise Invalid("errors", "Its keys are ids of approved gates, and `ok` must be false.")
    for gate_id, gate in approved.items():
        error = outcome.errors.get(gate_id)
        if error is not None:
            error = readable_error(error, hidden) or "It failed."
        reports.note_result(tx, gate, error)
