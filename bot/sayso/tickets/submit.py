"""Starts a run for a ticket, and gives it the customer's later messages, each once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sayso.domain.bodies import GraphNotice, TicketChanged
from sayso.domain.message import Message, reply
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import clean, fingerprint
from sayso.errors import Conflict
from sayso.service import follow_ups, run_endings
from sayso.service.start import Submitted, start_turn
from sayso.store.database import Database
from sayso.store.transaction import Transaction
from sayso.tickets.extension import Extension
from sayso.tickets.ticket import DeskTicket, Ticket

_MOST_FOLLOW_UPS = 200
_FOLLOW_UP_CHARACTERS = 50_000


def ticket_graph(names: Sequence[str]) -> str | None:
    """Returns the graph that tickets go to: the one named triage, or the only one."""
    if len(names) == 1:
        return names[0]
    return "triage" if "triage" in names else None


@dataclass(frozen=True)
class Intake:
    database: Database
    graph: str
    runner: RunnerKind
    input_keys: set[str] = field(default_factory=set)
    extension: Extension = field(default_factory=Extension)

    @classmethod
    def for_graphs(cls, database: Database, hosted: Mapping[str, Any]) -> Self | None:
        if not (name := ticket_graph(list(hosted))):
            return None
        extension = getattr(hosted[name].module, "sayso_extension", Extension())
        return cls(database, name, hosted[name].runner, hosted[name].input_keys, extension)

    @property
    def takes_tickets(self) -> bool:
        """Returns False if the graph's input is known to have no place for a ticket's text."""
        return self.graph == "triage" or not self.input_keys or "body" in self.input_keys

    def submit(self, first: Ticket, *later: Ticket) -> Submitted:
        """Takes a ticket's messages in one transaction, so that none is acted on alone."""
        with self.database.write() as tx:
            run = Run(first.id, self.graph, tx.now, tx.now, runner=self.runner)
            run = replace(run, requested_by=first.requested_by)
            if started := tx.add_run(run):
                start_turn(tx, run, Start(first.as_input()))
            run = tx.lock_run(first.id)
            given = follow_ups.latest_input(tx, run)
            is_ticket = isinstance(given, dict) and given.keys() >= {"ticket_id", "body"}
            if run.runner is not self.runner or not (is_ticket or run.graph == self.graph):
                raise Conflict(f"The id {first.id!r} is already that of a thread of {run.graph!r}.")
            new = [each for each in (first, *later) if not tx.claim_request(_key(each), first.id)]
            if started or (is_ticket and _words(given.get("body")) == _words(first.body)):
                new = [each for each in new if each is not first]
            if new := [each for each in new if each.body.strip()]:
                run = self._follow_up(tx, run, given if is_ticket else None, new)
            return Submitted(run, started)

    def unseen(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        with self.database.read() as reader:
            return [each for each in tickets if not reader.has_run(each.id)]

    def tick(self, policy: Policy) -> None:
        def submit(messages: Sequence[Mapping[str, Any]]) -> None:
            self.submit(*map(DeskTicket.model_validate, messages))

        def notify(ticket_id: str, key: str, title: str, text: str) -> None:
            with self.database.write() as tx:
                run = Run(ticket_id, self.graph, tx.now, tx.now, runner=self.runner)
                run = tx.run(ticket_id) if tx.has_run(ticket_id) else run
                tx.post(_notice(run_endings.routed(tx, run, policy), key, title, text))

        self.extension.tick(submit, notify)

    def _follow_up(
        self, tx: Transaction, run: Run, given: dict[str, Any] | None, new: list[Ticket]
    ) -> Run:
        # Any other graph might do again what it has done, so it is only people who are told.
        is_follow_up = run.graph == self.graph and "follow_ups" in self.input_keys
        gates = tx.gates(run.thread_id)
        latest_gates = [gate for gate in gates if gate.pending] or gates[-1:]
        texts = [clean(each.body)[:_FOLLOW_UP_CHARACTERS] for each in new]
        for ticket, text in zip(new, texts, strict=True):
            tx.audit("ticket_changed", run, content={"body": text})
            key = _key(ticket)
            for gate in latest_gates:
                tx.post(reply(gate, TicketChanged(text, is_follow_up), key))
            if run.status == "failed" and not gates:
                title = (
                    f"⚠️ Ticket {run.thread_id}: the customer has written again since its run "
                    "failed. Retry goes on without this message, so read it first."
                )
                tx.post(_notice(run, key, title, text))
        if not is_follow_up:
            return run
        earlier, latest = given or {"body": ""}, new[-1].as_input()
        texts = earlier.get("follow_ups", []) + texts
        if len(texts) > _MOST_FOLLOW_UPS:
            raise Conflict(f"The ticket {run.thread_id!r} has over {_MOST_FOLLOW_UPS} follow-ups.")
        order = {"order_id": latest["order_id"]} if "order_id" in latest else {}
        return follow_ups.add(tx, run, latest | earlier | order | {"follow_ups": texts})


def _notice(run: Run, key: str, title: str, text: str) -> Message:
    body = GraphNotice(clean(title), clean(text))
    return Message(f"graph_notice:{key}", body, run.channel, run.thread_id)


def _key(ticket: Ticket) -> str:
    return fingerprint(["ticket", ticket.id, getattr(ticket, "message_id", None) or ticket.body])


def _words(text: Any) -> list[str]:
    return clean(str(text)).split()
