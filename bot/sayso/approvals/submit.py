"""Starting runs, once however often they are asked for."""

import uuid
from dataclasses import dataclass
from typing import Any

from sayso.errors import Conflict
from sayso.gates.run import Run, Start
from sayso.gates.values import clean, digest
from sayso.intake.ticket import Ticket
from sayso.store.database import Database
from sayso.store.message import reply
from sayso.store.transaction import Transaction


@dataclass(frozen=True)
class Submitted:
    run: Run
    started: bool


def submit_ticket(database: Database, graph: str, ticket: Ticket) -> Submitted:
    key = digest(["ticket", ticket.id, ticket.body])
    with database.write() as tx:
        run = Run(ticket.id, graph, tx.now, tx.now, requested_by=ticket.requested_by)
        if tx.add_run(run):
            tx.claim_request(key, run.thread_id)
            return _start(tx, run, Start(ticket.as_input()))
        run = tx.lock_run(ticket.id)
        waiting = [gate for gate in tx.open_gates(run.thread_id) if gate.pending]
        if waiting and not tx.claim_request(key, run.thread_id):
            # The graph will not see it, but the customer may have changed their mind.
            body = clean(ticket.body)
            tx.audit("ticket_changed", run, content={"body": body})
            for gate in waiting:
                tx.post(reply(gate, "ticket_changed", key, text=body))
        return Submitted(run, started=False)


def submit_run(
    database: Database,
    graph: str,
    given: Any,
    *,
    thread_id: str | None = None,
    context: dict[str, Any] | None = None,
    config: dict[str, Any] | None = None,
    requested_by: str | None = None,
    idempotency_key: str | None = None,
) -> Submitted:
    thread_id = thread_id or uuid.uuid4().hex
    body = [thread_id, graph, given, context, requested_by, *filter(None, [config])]
    key = digest(["key", idempotency_key] if idempotency_key else ["run", *body])
    with database.write() as tx:
        if first := tx.claim_request(key, thread_id):
            return Submitted(tx.run(first), started=False)
        run = Run(thread_id, graph, tx.now, tx.now, requested_by=requested_by)
        if not tx.add_run(run):
            run = _next_turn(tx, tx.lock_run(thread_id), graph, requested_by)
            earlier = tx.start(thread_id)
            context = earlier.context if context is None else context
            config = earlier.config if config is None else config
        return _start(tx, run, Start(given, context, config))


def _next_turn(tx: Transaction, run: Run, graph: str, requested_by: str | None) -> Run:
    if run.graph != graph:
        raise Conflict(f"This thread belongs to the graph {run.graph!r}.")
    if run.status != "done":
        # LangGraph would drop the waiting question without a word, and start again over its state.
        raise Conflict(f"This thread is {run.status}. Only one that is done takes new input.")
    fresh = {"status": "queued", "outcome": None, "error": None, "rounds": 0}
    return tx.save_run(
        run, turn=run.turn + 1, turn_checkpoint=run.checkpoint, requested_by=requested_by, **fresh
    )


def _start(tx: Transaction, run: Run, start: Start) -> Submitted:
    tx.save_start(run, start)
    tx.audit("submitted", run, run.requested_by, graph=run.graph, turn=run.turn)
    tx.advance(run)
    return Submitted(run, started=True)
