"""Keeps each call to a help desk in a table, and repeats it until it works or is given up.

The table lets a reply outlast a crash or an outage of the help desk. A task that keeps failing is
"announced", which means that Slack is told of it. All times are in seconds.
"""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final, Literal

import sqlalchemy as sa

from sayso_triage.database import Database, tasks
from sayso_triage.desks import Failed

Kind = Literal["holding_reply", "reply", "note", "fetch", "unpaid_notice"]
"""Says what a task does.

A holding reply tells the customer to expect a wait, a reply answers them, and a note is for the
support team. A fetch reads a ticket from Zendesk. An unpaid notice tells Slack that an automatic
refund was not paid.
"""

OWED: Final = "owed"
"""This is the stored state of a task whose call has yet to succeed, and is still being tried."""

_ANNOUNCE_AFTER = 15  # a failing task is announced once it is this old
DAY = 86400
GIVE_UP_AFTER = 3 * DAY
# Without a limit for each address, an auto-responder that opens a new ticket each time would loop.
_HOLDING_REPLIES_A_DAY = 3
_KEPT_FOR = 7 * DAY  # a finished task is deleted once it is this old
_LEASE = 20  # after this, an attempt is taken to have died with its process
_LONGEST_BACKOFF = 300
_AT_ONCE = 0  # a `due_at` that has always passed
_BATCH_SIZE = 20  # the most tasks that one call of `due` returns
_IS_OWED = tasks.c.state == OWED
_IS_HOLDING_REPLY = tasks.c.kind == "holding_reply"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """A task is one call to make: a message to send, or a ticket to fetch."""

    id: str
    kind: Kind
    ticket_id: str
    help_desk: str
    created_at: float
    email: str | None = None
    text: str = ""
    state: Literal["owed", "done", "failed", "dropped"] = OWED
    """Only a holding reply is "dropped": the answer overtook it, or its address had too many."""
    attempts: int = 0
    due_at: float | None = _AT_ONCE
    """Says when the task is next tried or announced. It is None if nothing is left to do."""
    problem: str | None = None
    copies_before: int | None = None
    """Counts our comments with this text that the Zendesk ticket had before the first attempt.

    If a later attempt finds more than that, the message has already arrived.
    """
    is_announced: bool = False

    def needs_announcing(self, now: float) -> bool:
        """Returns whether it was given up, keeps failing, or has worked after being announced."""
        if self.state == OWED:
            is_late = self.created_at < now - _ANNOUNCE_AFTER
            return is_late and self.problem is not None and not self.is_announced
        return self.state == "failed" or (self.state == "done" and self.is_announced)


def task_id(*parts: object) -> str:
    """Returns an id that is the same for the same parts, so that a task is stored only once."""
    return f"msg_{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"


@dataclass(frozen=True)
class Tasks:
    """Stores tasks, and lets one process at a time attempt each of them."""

    database: Database
    clock: Callable[[], float]

    def add(self, task: Task) -> None:
        """Stores the task, unless one with its id is stored already."""
        with self.database.exclusive_transaction() as connection:
            if connection.execute(sa.select(tasks.c.id).filter_by(id=task.id)).first():
                return
            if task.kind == "holding_reply" and _has_had_enough_holding_replies(connection, task):
                task = replace(task, state="dropped", due_at=None)
            if task.kind in ("reply", "note"):  # a holding reply must not come after the answer
                _drop_unsent_holding_replies(connection, task.ticket_id)
            connection.execute(tasks.insert().values(vars(task)))

    def due(self) -> list[Task]:
        """Returns the tasks to try or to announce.

        A failing task is returned to be announced even while a Retry-After postpones its next
        attempt.
        """
        now = self.clock()
        is_due = tasks.c.due_at <= now
        is_postponed = tasks.c.due_at > now
        is_failing = _IS_OWED & tasks.c.problem.is_not(None) & ~tasks.c.is_announced
        is_late = tasks.c.created_at < now - _ANNOUNCE_AFTER
        needs_work = is_due | (is_postponed & is_failing & is_late)
        query = sa.select(tasks).where(needs_work).order_by(tasks.c.due_at).limit(_BATCH_SIZE)
        with self.database.connect() as connection:
            return [Task(**row._asdict()) for row in connection.execute(query)]

    def attempt(self, key: str, call: Callable[[Task], None]) -> Task:
        """Passes the task whose id is `key` to `call`, and returns the task with the result stored.

        The call is skipped if the task is not due, or if another process is attempting it.
        """
        now = self.clock()
        is_due = _IS_OWED & (tasks.c.due_at <= now)
        # Postponing the task by the lease keeps other processes from attempting it meanwhile.
        task, has_lease = self._update(
            key, is_due, due_at=now + _LEASE, attempts=tasks.c.attempts + 1
        )
        if not has_lease:
            return task
        try:
            call(task)
        except Failed as error:
            return self._record_failure(task, error)
        except Exception as error:  # such as an answer of an unexpected shape
            _log.exception("A help-desk task failed")
            return self._record_failure(task, Failed(type(error).__name__))
        return self._record_success(task)

    def copies_before(self, task: Task, copies_now: int) -> int:
        """Returns the task's `copies_before`. On the first attempt, sets it to `copies_now`."""
        stored, _ = self._update(task.id, tasks.c.copies_before.is_(None), copies_before=copies_now)
        return stored.copies_before or 0

    def mark_announced(self, task: Task) -> None:
        """Records that Slack was told of the task, which finishes it unless it is still owed."""
        # If the state has changed since, Slack has yet to be told of the new one.
        is_unchanged = tasks.c.state == task.state
        if task.state == OWED:
            self._update(task.id, is_unchanged, is_announced=True)
        else:
            self._update(task.id, is_unchanged, is_announced=True, due_at=None)

    def prune(self) -> None:
        is_old = tasks.c.created_at < self.clock() - _KEPT_FOR
        is_finished = tasks.c.due_at.is_(None)
        with self.database.exclusive_transaction() as connection:
            connection.execute(tasks.delete().where(is_old, is_finished))

    def _record_success(self, task: Task) -> Task:
        # If the task's failure was announced, it stays due so that its success is announced too.
        # Otherwise the CASE gives NULL, and the task is finished.
        due_at = sa.case((tasks.c.is_announced, _AT_ONCE))
        is_not_done = tasks.c.state != "done"
        stored, _ = self._update(task.id, is_not_done, state="done", problem=None, due_at=due_at)
        return stored

    def _record_failure(self, task: Task, error: Failed) -> Task:
        now = self.clock()
        age = now - task.created_at
        changes: dict[str, object]
        if error.is_final or age > GIVE_UP_AFTER:
            changes = {"state": "failed", "due_at": _AT_ONCE}  # it has yet to be announced
        else:
            # The wait is a quarter of the task's age, so attempts grow rarer as an outage goes on.
            backoff = min(max(1, age / 4), _LONGEST_BACKOFF)
            changes = {"due_at": now + max(error.retry_after, backoff)}
        # During the call, the task may have been dropped, or done by another attempt.
        stored, _ = self._update(task.id, _IS_OWED, problem=str(error), **changes)
        return stored

    def _update(
        self, key: str, where: sa.ColumnElement[bool], **changes: object
    ) -> tuple[Task, bool]:
        """Changes the task if it meets the condition. Returns it, and whether it was changed."""
        with self.database.exclusive_transaction() as connection:
            update = tasks.update().filter_by(id=key).where(where).values(**changes)
            is_changed = bool(connection.execute(update).rowcount)
            row = connection.execute(sa.select(tasks).filter_by(id=key)).one()
        return Task(**row._asdict()), is_changed


def _has_had_enough_holding_replies(connection: sa.Connection, task: Task) -> bool:
    if not task.email:
        return False
    query = sa.select(tasks.c.id).where(
        _IS_HOLDING_REPLY,
        tasks.c.email == task.email,
        tasks.c.created_at > task.created_at - DAY,
    )
    return len(connection.execute(query).all()) >= _HOLDING_REPLIES_A_DAY


def _drop_unsent_holding_replies(connection: sa.Connection, ticket_id: str) -> None:
    unsent = tasks.update().where(_IS_HOLDING_REPLY, tasks.c.ticket_id == ticket_id, _IS_OWED)
    connection.execute(unsent.values(state="dropped", due_at=None))
