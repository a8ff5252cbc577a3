"""Starts a run, or its next turn. A request that arrives again starts nothing more."""

from dataclasses import dataclass

from sayso.domain import run as runs
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import Json, JsonObject, fingerprint
from sayso.errors import Conflict
from sayso.store.database import Database
from sayso.store.transaction import Transaction


@dataclass(frozen=True)
class Submitted:
    """The run that a request refers to."""

    run: Run
    started: bool
    """False if the request repeated an earlier one, and so started nothing."""


def submit_run(
    database: Database,
    graph: str,
    graph_input: Json,
    *,
    runner: RunnerKind,
    thread_id: str | None = None,
    context: JsonObject | None = None,
    config: JsonObject | None = None,
    requested_by: str | None = None,
    idempotency_key: str | None = None,
) -> Submitted:
    """Queues a new run or, if `thread_id` names a run that is done, its next turn.

    A request is a repeat if it has the `idempotency_key` of an earlier one or, with no key, the
    same thread id and contents. A next turn keeps the last turn's `context` and `config` unless new
    ones are given. Raises Conflict if the run is not done, or belongs to another graph.
    """
    thread_id = thread_id or runner.new_thread_id()
    body: list[Json] = [thread_id, graph, graph_input, context, requested_by]
    if config:
        body.append(config)
    key = fingerprint(["key", idempotency_key] if idempotency_key else ["run", *body])
    with database.write() as tx:
        earlier_thread_id = tx.record_request(key, thread_id)
        if earlier_thread_id:
            return Submitted(tx.run(earlier_thread_id), started=False)
        run = Run(thread_id, graph, tx.now, tx.now, requested_by=requested_by, runner=runner)
        if not tx.add_run(run):
            run = next_turn(tx, tx.lock_run(thread_id), run)
            earlier = tx.start(thread_id)
            if context is None:
                context = earlier.context
            if config is None:
                config = earlier.config
        return start_turn(tx, run, Start(graph_input, context, config))


def next_turn(tx: Transaction, run: Run, new: Run) -> Run:
    """Moves the stored `run` to its next turn, or raises Conflict.

    `new` is the run that the request would have created, had the thread id been free. The turn
    takes its requester and its Slack conversation from `new`.
    """
    if run.graph != new.graph or run.runner != new.runner:
        raise Conflict(f"This thread belongs to the {run.runner.name} graph {run.graph!r}.")
    return tx.save_run(runs.next_turn(run, new.requested_by, new.conversation))


def start_turn(tx: Transaction, run: Run, start: Start) -> Submitted:
    """Stores the turn's input, audits it, and queues the job that runs the agent."""
    tx.save_start(run, start)
    tx.audit("submitted", run, run.requested_by, graph=run.graph, turn=run.turn)
    tx.advance(run)
    return Submitted(run, started=True)
