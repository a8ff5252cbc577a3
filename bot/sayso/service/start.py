"""Starting runs, once however often they are asked for."""

from dataclasses import dataclass
from typing import Any

from sayso.domain import run as runs
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import fingerprint
from sayso.errors import Conflict
from sayso.store.database import Database
from sayso.store.transaction import Transaction


@dataclass(frozen=True)
class Submitted:
    run: Run
    started: bool


def submit_run(
    database: Database,
    graph: str,
    given: Any,
    *,
    runner: RunnerKind,
    thread_id: str | None = None,
    context: dict[str, Any] | None = None,
    config: dict[str, Any] | None = None,
    requested_by: str | None = None,
    idempotency_key: str | None = None,
) -> Submitted:
    thread_id = thread_id or runner.new_thread_id()
    body = [thread_id, graph, given, context, requested_by, *filter(None, [config])]
    key = fingerprint(["key", idempotency_key] if idempotency_key else ["run", *body])
    with database.write() as tx:
        if first := tx.claim_request(key, thread_id):
            return Submitted(tx.run(first), started=False)
        run = Run(thread_id, graph, tx.now, tx.now, requested_by=requested_by, runner=runner)
        if not tx.add_run(run):
            run = next_turn(tx, tx.lock_run(thread_id), run)
            earlier = tx.start(thread_id)
            context = earlier.context if context is None else context
            config = earlier.config if config is None else config
        return start_turn(tx, run, Start(given, context, config))


def next_turn(tx: Transaction, run: Run, new: Run) -> Run:
    if (run.graph, run.runner) != (new.graph, new.runner):
        raise Conflict(f"This thread belongs to the {run.runner.name} graph {run.graph!r}.")
    return tx.save_run(runs.next_turn(run, new.requested_by, new.conversation))


def start_turn(tx: Transaction, run: Run, start: Start) -> Submitted:
    tx.save_start(run, start)
    tx.audit("submitted", run, run.requested_by, graph=run.graph, turn=run.turn)
    tx.advance(run)
    return Submitted(run, started=True)
