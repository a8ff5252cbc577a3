"""Starts a run for a support ticket, and gives that run the customer's later messages.

The ticket's id is the run's thread id. A later message is called a follow-up. Help desks deliver
messages more than once, and files are submitted again, so each message is recorded by a key and
takes effect only the first time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sayso.domain.bodies import GraphNotice, TicketChanged
from sayso.domain.message import Message, reply
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import Json, JsonObject, clean, fingerprint
from sayso.errors import Conflict
from sayso.service import follow_ups, run_endings
from sayso.service.start import Submitted, start_turn
from sayso.store.database import Database
from sayso.store.transaction import Transaction
from sayso.tickets.extension import Extension
from sayso.tickets.ticket import DeskTicket, Ticket

# These bound the size of a graph's input, which holds every follow-up of its ticket.
_MOST_FOLLOW_UPS = 200
_FOLLOW_UP_CHARACTERS = 50_000


def ticket_graph(names: Sequence[str]) -> str | None:
    """Returns the graph that tickets go to: the one named triage, or the only one."""
    if len(names) == 1:
        return names[0]
    return "triage" if "triage" in names else None


@dataclass(frozen=True)
class Intake:
    """An intake gives tickets to one graph, wherever they come from."""

    database: Database
    graph: str
    runner: RunnerKind
    input_keys: set[str] = field(default_factory=set)
    """The keys of the graph's input. It is empty if they are not known."""
    extension: Extension = field(default_factory=Extension)
    """What the graph adds to the bot, such as background work with a help desk."""

    @classmethod
    def for_graphs(cls, database: Database, hosted: Mapping[str, Any]) -> Self | None:
        """Returns the intake of the hosted graph that tickets go to, if there is one."""
        name = ticket_graph(list(hosted))
        if not name:
            return None
        graph = hosted[name]
        extension = getattr(graph.module, "sayso_extension", Extension())
        return cls(database, name, graph.runner, graph.input_keys, extension)

    @property
    def takes_tickets(self) -> bool:
        """Returns False if the graph's input is known to have no place for a ticket's text."""
        # Naming a graph triage is the way to ask for tickets, whatever its input looks like.
        return self.graph == "triage" or not self.input_keys or "body" in self.input_keys

    def submit(self, first: Ticket, *later: Ticket) -> Submitted:
        """Starts the ticket's run if it has none, and adds each unseen message as a follow-up.

        All the messages go in one transaction, so that the graph never acts on the first without
        the later ones. Raises Conflict if the ticket's id belongs to a run of some other work.
        """
        with self.database.write() as tx:
            new_run = replace(self._new_run(tx, first.id), requested_by=first.requested_by)
            started = tx.add_run(new_run)  # False if the id has a run already
            if started:
                start_turn(tx, new_run, Start(first.as_input()))
            run = tx.lock_run(first.id)
            stored = _stored_ticket(tx, run)
            # A ticket that began under another graph is still this ticket. No other run is.
            is_other_work = stored is None and run.graph != self.graph
            if run.runner is not self.runner or is_other_work:
                raise Conflict(f"The id {first.id!r} is already that of a thread of {run.graph!r}.")

            # `first` is usually the message that the run started from, and so no follow-up. But
            # over the API, a follow-up comes as `first`, with the same id and new words.
            run_has_first = started or (stored is not None and _has_same_words(stored, first))
            unseen = _record_unseen(tx, first.id, [first, *later])
            if run_has_first:
                unseen = [message for message in unseen if message is not first]
            new_messages = [message for message in unseen if message.body.strip()]
            if new_messages:
                run = self._follow_up(tx, run, stored, new_messages)
            return Submitted(run, started)

    def unseen(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        """Returns the tickets that have no run yet."""
        with self.database.read() as reader:
            return [ticket for ticket in tickets if not reader.has_run(ticket.id)]

    def tick(self, policy: Policy) -> None:
        """Lets the graph's extension do its background work."""

        def submit(messages: Sequence[Mapping[str, Json]]) -> None:
            tickets = [DeskTicket.model_validate(message) for message in messages]
            self.submit(*tickets)

        def notify(ticket_id: str, key: str, title: str, text: str) -> None:
            with self.database.write() as tx:
                # Rules choose a channel for a run. So a ticket that has no run gets a temporary
                # one, which is never stored.
                run = tx.run(ticket_id) if tx.has_run(ticket_id) else self._new_run(tx, ticket_id)
                run = run_endings.routed(tx, run, policy)
                tx.post(_notice(run, key, title, text))

        self.extension.tick(submit, notify)

    def _new_run(self, tx: Transaction, ticket_id: str) -> Run:
        return Run(ticket_id, self.graph, tx.now, tx.now, runner=self.runner)

    def _follow_up(
        self, tx: Transaction, run: Run, stored: JsonObject | None, messages: list[Ticket]
    ) -> Run:
        """Shows people a customer's new messages, and gives them to a graph that takes them."""
        # A graph without `follow_ups` in its input might do again what it has already done.
        goes_to_graph = run.graph == self.graph and "follow_ups" in self.input_keys
        _tell_people(tx, run, messages, goes_to_graph=goes_to_graph)
        if not goes_to_graph:
            return run
        earlier = stored or {"body": ""}  # retention may have erased the first message
        texts = earlier.get("follow_ups", []) + [_text(message) for message in messages]
        if len(texts) > _MOST_FOLLOW_UPS:  # this undoes the whole transaction
            raise Conflict(f"The ticket {run.thread_id!r} has over {_MOST_FOLLOW_UPS} follow-ups.")
        next_input = _with_fields_of(messages, earlier) | {"follow_ups": texts}
        return follow_ups.add(tx, run, next_input)


def _with_fields_of(messages: list[Ticket], ticket: JsonObject) -> JsonObject:
    """Returns the ticket with the fields that it lacked filled in from later messages.

    The only field that they can overwrite is `order_id`, so that a customer can correct that.
    """
    for message in messages:
        given = message.as_input()
        ticket = given | ticket
        if "order_id" in given:
            ticket["order_id"] = given["order_id"]
    return ticket


def _record_unseen(tx: Transaction, thread_id: str, messages: list[Ticket]) -> list[Ticket]:
    """Records each message as seen, and returns those that had not been seen before."""
    unseen = []
    for message in messages:
        earlier_thread_id = tx.record_request(_message_key(message), thread_id)
        if earlier_thread_id is None:
            unseen.append(message)
    return unseen


def _stored_ticket(tx: Transaction, run: Run) -> JsonObject | None:
    """Returns the run's latest input, or None if that is not a ticket or has been erased."""
    latest = follow_ups.latest_input(tx, run)
    if isinstance(latest, dict) and "ticket_id" in latest and "body" in latest:
        return latest
    return None


def _has_same_words(stored: JsonObject, ticket: Ticket) -> bool:
    """Returns whether the stored input has the ticket's text, apart from white space."""
    return clean(str(stored["body"])).split() == clean(ticket.body).split()


def _tell_people(tx: Transaction, run: Run, messages: list[Ticket], *, goes_to_graph: bool) -> None:
    """Audits each message, and posts it under the run's pending cards or else its last card.

    A run that failed before it had any card gets a notice in its channel instead.
    """
    gates = tx.gates(run.thread_id)
    pending = [gate for gate in gates if gate.pending]
    latest_gates = pending or gates[-1:]
    for message in messages:
        text = _text(message)
        key = _message_key(message)
        tx.audit("ticket_changed", run, content={"body": text})
        for gate in latest_gates:
            tx.post(reply(gate, TicketChanged(text, goes_to_graph), key))
        if run.status == "failed" and not gates:
            title = (
                f"⚠️ Ticket {run.thread_id}: the customer has written again since its run "
                "failed. Retry goes on without this message, so read it first."
            )
            tx.post(_notice(run, key, title, text))


def _notice(run: Run, key: str, title: str, text: str) -> Message:
    body = GraphNotice(clean(title), clean(text))
    return Message(f"graph_notice:{key}", body, run.channel, run.thread_id)


def _text(message: Ticket) -> str:
    return clean(message.body)[:_FOLLOW_UP_CHARACTERS]


def _message_key(message: Ticket) -> str:
    """Identifies a message by its help desk's id for it, or else by its text."""
    message_id = message.message_id if isinstance(message, DeskTicket) else None
    return fingerprint(["ticket", message.id, message_id or message.body])
