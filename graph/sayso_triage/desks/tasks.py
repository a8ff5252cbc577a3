"""Keeps each call that is owed to a help desk in a table, until it has worked or is given up."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import sqlalchemy as sa

from sayso_triage.database import Database, tasks
from sayso_triage.desks import Failed

Kind = Literal["holding_reply", "reply", "note", "fetch"]

ANNOUNCE_AFTER = 15
DAY = 86400
GIVE_UP_AFTER = 3 * DAY
HOLDING_REPLIES_A_DAY = 3
"""To one address. An auto-responder that opens a new ticket each time would otherwise loop."""
_KEPT_FOR = 7 * DAY
_LEASE = 20  # after this, an attempt is taken to have died with its process

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    id: str
    kind: Kind
    ticket_id: str
    help_desk: str
    created_at: float
    email: str | None = None
    text: str = ""
    state: Literal["owed", "done", "failed", "dropped"] = "owed"
    attempts: int = 0
    due_at: float | None = 0
    """When it is next looked at, to be tried or to be announced."""
    problem: str | None = None
    copies_before: int | None = None
    """How often the ticket had this very text from us before the first attempt."""
    is_announced: bool = False


def identity(*parts: object) -> str:
    return f"msg_{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"


@dataclass(frozen=True)
class Tasks:
    database: Database
    clock: Callable[[], float]

    def add(self, task: Task) -> None:
        """Does nothing if it has been added before."""
        holding = tasks.c.kind == "holding_reply"
        with self.database.exclusive_transaction() as connection:
            if connection.execute(sa.select(tasks.c.id).filter_by(id=task.id)).first():
                return
            if task.kind == "holding_reply":
                today = (tasks.c.email == task.email, tasks.c.created_at > task.created_at - DAY)
                sent = connection.execute(sa.select(tasks.c.id).where(holding, *today)).all()
                if task.email and len(sent) >= HOLDING_REPLIES_A_DAY:
                    task = replace(task, state="dropped", due_at=None)
            elif task.kind != "fetch":  # "we are looking at it" must not come after the answer
                unsent = (
                    tasks.update().where(holding).filter_by(ticket_id=task.ticket_id, state="owed")
                )
                connection.execute(unsent.values(state="dropped", due_at=None))
            connection.execute(tasks.insert().values(vars(task)))

    def due(self) -> list[Task]:
        oldest = sa.select(tasks).where(tasks.c.due_at <= self.clock()).order_by(tasks.c.due_at)
        with self.database.connect() as connection:
            return [Task(**row._asdict()) for row in connection.execute(oldest.limit(20))]

    def attempt(self, task_id: str, call: Callable[[Task], None]) -> Task:
        """Makes the call if it is due and no other process is making it, and returns the task."""
        now = self.clock()
        with self.database.exclusive_transaction() as connection:
            free = tasks.update().filter_by(id=task_id, state="owed").where(tasks.c.due_at <= now)
            lease = free.values(due_at=now + _LEASE, attempts=tasks.c.attempts + 1)
            is_ours = connection.execute(lease).rowcount
            task = Task(
                **connection.execute(sa.select(tasks).filter_by(id=task_id)).one()._asdict()
            )
        if not is_ours:
            return task
        try:
            call(task)
        except Failed as error:
            return self._postpone(task, error)
        except Exception as error:  # such as an answer of an unexpected shape
            _log.exception("A help-desk task failed")
            return self._postpone(task, Failed(type(error).__name__))
        return self.save(task, state="done", problem=None, due_at=0 if task.is_announced else None)

    def save(self, task: Task, **changes: Any) -> Task:
        with self.database.exclusive_transaction() as connection:
            connection.execute(tasks.update().filter_by(id=task.id).values(**changes))
        return replace(task, **changes)

    def prune(self) -> None:
        old = (tasks.c.created_at < self.clock() - _KEPT_FOR, tasks.c.due_at.is_(None))
        with self.database.exclusive_transaction() as connection:
            connection.execute(tasks.delete().where(*old))

    def _postpone(self, task: Task, error: Failed) -> Task:
        now = self.clock()
        age = now - task.created_at
        if error.is_final or age > GIVE_UP_AFTER:
            return self.save(task, state="failed", problem=str(error), due_at=0)
        wait = max(error.retry_after, min(max(1, age / 4), 300))
        return self.save(task, problem=str(error), due_at=now + wait)
