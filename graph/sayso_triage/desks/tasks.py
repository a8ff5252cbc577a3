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

Kind = Literal["holding_reply", "reply", "note", "fetch", "unpaid_notice"]

_ANNOUNCE_AFTER = 15
DAY = 86400
GIVE_UP_AFTER = 3 * DAY
# Without a limit for each address, an auto-responder that opens a new ticket each time would loop.
_HOLDING_REPLIES_A_DAY = 3
_KEPT_FOR = 7 * DAY
_LEASE = 20  # after this, an attempt is taken to have died with its process
_IS_OWED = tasks.c.state == "owed"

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
    """Says when the task is next tried, or announced if it has ended."""
    problem: str | None = None
    copies_before: int | None = None
    """Counts our comments with this text that the ticket had before the first attempt."""
    is_announced: bool = False

    def needs_announcing(self, now: float) -> bool:
        """Returns whether it was given up, keeps failing, or has worked after being announced."""
        if self.state == "owed":
            is_late = self.created_at < now - _ANNOUNCE_AFTER
            return is_late and self.problem is not None and not self.is_announced
        return self.state == "failed" or (self.state == "done" and self.is_announced)


def task_id(*parts: object) -> str:
    return f"msg_{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"


@dataclass(frozen=True)
class Tasks:
    database: Database
    clock: Callable[[], float]

    def add(self, task: Task) -> None:
        """Stores the task, unless one with its id is stored already."""
        holding = tasks.c.kind == "holding_reply"
        with self.database.exclusive_transaction() as connection:
            if connection.execute(sa.select(tasks.c.id).filter_by(id=task.id)).first():
                return
            if task.kind == "holding_reply":
                today = (tasks.c.email == task.email, tasks.c.created_at > task.created_at - DAY)
                sent = connection.execute(sa.select(tasks.c.id).where(holding, *today)).all()
                if task.email and len(sent) >= _HOLDING_REPLIES_A_DAY:
                    task = replace(task, state="dropped", due_at=None)
            elif task.kind in ("reply", "note"):  # a holding reply must not come after the answer
                unsent = (
                    tasks.update().where(holding).filter_by(ticket_id=task.ticket_id, state="owed")
                )
                connection.execute(unsent.values(state="dropped", due_at=None))
            connection.execute(tasks.insert().values(vars(task)))

    def due(self) -> list[Task]:
        """Returns tasks to try or announce. A long Retry-After delays only the trying."""
        now, row = self.clock(), tasks.c
        is_failing = _IS_OWED & row.problem.is_not(None) & ~row.is_announced
        is_late = (row.due_at > now) & is_failing & (row.created_at < now - _ANNOUNCE_AFTER)
        oldest = sa.select(tasks).where((row.due_at <= now) | is_late).order_by(row.due_at)
        with self.database.connect() as connection:
            return [Task(**row._asdict()) for row in connection.execute(oldest.limit(20))]

    def attempt(self, key: str, call: Callable[[Task], None]) -> Task:
        """Makes the call if it is due and no other process is making it, and returns the task."""
        now = self.clock()
        is_free = _IS_OWED & (tasks.c.due_at <= now)
        task, is_ours = self._update(
            key, is_free, due_at=now + _LEASE, attempts=tasks.c.attempts + 1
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
        due_at = sa.case((tasks.c.is_announced, 0))
        return self._update(
            key, tasks.c.state != "done", state="done", problem=None, due_at=due_at
        )[0]

    def copies_before(self, task: Task, copies_now: int) -> int:
        """Returns the count that the first attempt stored, and stores this one if there is none."""
        stored, _ = self._update(task.id, tasks.c.copies_before.is_(None), copies_before=copies_now)
        return stored.copies_before or 0

    def mark_announced(self, task: Task) -> None:
        ended = {} if task.state == "owed" else {"due_at": None}
        self._update(task.id, tasks.c.state == task.state, is_announced=True, **ended)

    def prune(self) -> None:
        old = (tasks.c.created_at < self.clock() - _KEPT_FOR, tasks.c.due_at.is_(None))
        with self.database.exclusive_transaction() as connection:
            connection.execute(tasks.delete().where(*old))

    def _postpone(self, task: Task, error: Failed) -> Task:
        now = self.clock()
        age = now - task.created_at
        wait = max(error.retry_after, min(max(1, age / 4), 300))
        is_given_up = error.is_final or age > GIVE_UP_AFTER
        changes = {"state": "failed", "due_at": 0} if is_given_up else {"due_at": now + wait}
        # During the call, the task may have been dropped, or done by another attempt.
        return self._update(task.id, _IS_OWED, problem=str(error), **changes)[0]

    def _update(self, key: str, where: sa.ColumnElement[bool], **changes: Any) -> tuple[Task, bool]:
        """Changes the task if it meets the condition. Returns it, and whether it was changed."""
        with self.database.exclusive_transaction() as connection:
            update = tasks.update().filter_by(id=key).where(where).values(**changes)
            is_changed = bool(connection.execute(update).rowcount)
            row = connection.execute(sa.select(tasks).filter_by(id=key)).one()
        return Task(**row._asdict()), is_changed
