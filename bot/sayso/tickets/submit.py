"""Starts a run for a ticket, once however often the ticket arrives."""

from collections.abc import Collection

from sayso.domain.message import reply
from sayso.domain.run import Run, Start
from sayso.domain.values import clean, fingerprint
from sayso.errors import Conflict
from sayso.service.start import Submitted, start_turn
from sayso.store.database import Database
from sayso.tickets.ticket import Ticket


def ticket_graph(names: Collection[str]) -> str | None:
    """Returns the graph that tickets go to: the one named triage, or the only one."""
    if len(names) == 1:
        return next(iter(names))
    return "triage" if "triage" in names else None


def submit_ticket(database: Database, graph: str, ticket: Ticket) -> Submitted:
    key = fingerprint(["ticket", ticket.id, ticket.body])
    with database.write() as tx:
        run = Run(ticket.id, graph, tx.now, tx.now, requested_by=ticket.requested_by)
        if tx.add_run(run):
            tx.claim_request(key, run.thread_id)
            return start_turn(tx, run, Start(ticket.as_input()))
        run = tx.lock_run(ticket.id)
        given = tx.start(ticket.id).input
        is_ticket = run.graph == graph or (isinstance(given, dict) and "ticket_id" in given)
        if run.runner != "hosted" or not is_ticket:
            raise Conflict(f"The id {ticket.id!r} is already that of a thread of {run.graph!r}.")
        waiting = [gate for gate in tx.open_gates(run.thread_id) if gate.pending]
        if waiting and not tx.claim_request(key, run.thread_id):
            # The graph will not see it, but the customer may have changed their mind.
            body = clean(ticket.body)
            tx.audit("ticket_changed", run, content={"body": body})
            for gate in waiting:
                tx.post(reply(gate, "ticket_changed", key, text=body))
        return Submitted(run, started=False)
