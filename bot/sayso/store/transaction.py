"""Defines `Transaction`, in which a change, its audit row and its jobs are committed together.

A job is background work, such as running a graph or posting to Slack. Jobs, audit rows and changes
to the tallies, the running counts of pending gates, are collected here. `Database.write` writes
them just before it commits. A group is a set of runs that their caller has marked as one piece of
work.

A message is sent in two steps. `post` stores it as a row, once, and `send` queues a job to deliver
that row, which may be done again after a failure.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from sayso.domain.bodies import Card, Escalation, Event, Reminder
from sayso.domain.gate import Gate, GateChange
from sayso.domain.message import UNSENT, Message
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import Json, JsonObject, fingerprint, to_json
from sayso.jobs.queue import Job
from sayso.store.gate_rows import changed_columns, changing_columns, fixed_columns
from sayso.store.message_rows import body_json, message_row
from sayso.store.rows import RUN, Reader, run_row
from sayso.store.tables import audit, gates, inputs, messages, requests, runs, tallies

_KEY = sa.bindparam("key", type_=sa.Text)
_LOCK_RUN = RUN.with_for_update()
_LOCK_UNGROUPED_RUN = RUN.where(runs.c.run_group.is_(None)).with_for_update()
_LOCK_REQUEST = sa.select(requests.c.key).where(requests.c.key == _KEY).with_for_update()
_SAVE_RUN = runs.update().where(runs.c.thread_id == _KEY)
_SAVE_GATE = gates.update().where(gates.c.id == _KEY)
_SAVE_MESSAGE = messages.update().where(messages.c.id == _KEY)
_ADD_GATE = gates.insert().inline()
_ADD_AUDIT = audit.insert().inline()

# In each queue, a job with a lower number goes first.
_RESUMED_RUN_PRIORITY = 1
_NEW_RUN_PRIORITY = 2
# News of what was decided goes ahead of a backlog of new cards, and reminders go after it.
_NEWS_PRIORITY = 1
_PRIORITY_BY_BODY: dict[type, int] = {Card: 2, Reminder: 3, Escalation: 3}


class Transaction(Reader):
    """A transaction collects the jobs that its writes call for, to be committed with them."""

    def __init__(
        self,
        connection: sa.Connection,
        runners: Mapping[str, RunnerKind],
        now: datetime,
        *,
        sends_webhooks: bool,
    ) -> None:
        super().__init__(connection, runners)
        self.now = now
        self.sends_webhooks = sends_webhooks
        self.jobs: list[Job] = []
        self.saved_runs: dict[str, Run] = {}
        """The runs that it has saved, by thread id. Their listeners are told after the commit."""
        self._audit_rows: list[dict[str, Any]] = []
        self._tallies: Counter[tuple[str, str, bool]] = Counter()
        """The change in the number of pending gates, by channel, rule and escalation."""

    def lock_run(self, thread_id: str) -> Run:
        """Locks a run, its gates and its group. Call this before reading what you will change."""
        # Most runs have no group, and for them this one statement is enough.
        rows = self.execute(_LOCK_UNGROUPED_RUN, {"key": thread_id})
        if rows:
            return self.to_run(rows[0])
        # A group is always locked before any of its runs, so that two writers cannot deadlock.
        group = self.run(thread_id).group
        if group:
            self.lock_group(group)
        return self._run(_LOCK_RUN, thread_id)

    def lock_group(self, group: str) -> None:
        """Locks all the runs of a group, including any that are yet to be added."""
        # A group has no row of its own to lock, so it is given one in the table of requests.
        key = fingerprint(["group", group])
        self.add_if_new(requests, {"key": key, "thread_id": ""})
        self.execute(_LOCK_REQUEST, {"key": key})

    def add_run(self, run: Run) -> bool:
        """Adds a run, or returns False if its thread id is taken."""
        return self.add_if_new(runs, run_row(run))

    def save_run(self, run: Run) -> Run:
        run = replace(run, updated_at=self.now)
        self.saved_runs[run.thread_id] = run
        row = run_row(run)
        row["key"] = row.pop("thread_id")
        self.execute(_SAVE_RUN, row)
        return run

    def save_start(self, run: Run, start: Start) -> None:
        """Stores the input, context and config that the run's turn starts with."""
        row = {"thread_id": run.thread_id, **to_json(start)}
        self.execute(upsert(self.connection.dialect.name, inputs), row)

    def save_follow_up(self, run: Run, next_input: Json) -> None:
        """Stores input that arrived during the run's turn, for its next turn."""
        self.add_if_new(inputs, {"thread_id": run.thread_id})  # retention may have erased it
        update = inputs.update().filter_by(thread_id=run.thread_id)
        self.connection.execute(update.values(follow_up=to_json(next_input)))

    def record_request(self, key: str, thread_id: str) -> str | None:
        """Records a request's key, so that a repeat of the request is recognised.

        A request is anything from outside that may arrive twice, such as a ticket or a Slack event.
        Returns None if the key is new, or else the thread id that was first recorded with it.
        """
        if self.add_if_new(requests, {"key": key, "thread_id": thread_id}):
            return None
        first = sa.select(requests.c.thread_id).where(requests.c.key == key)
        return str(self.connection.scalar(first))

    def add_gate(self, gate: Gate) -> None:
        self.execute(_ADD_GATE, fixed_columns(gate) | changing_columns(gate))
        self._tally(gate, +1)

    def save_gate(self, before: Gate, after: Gate) -> None:
        self.save_gates([(before, after)])

    def save_gates(self, changes: Iterable[GateChange]) -> None:
        """Writes the columns that have changed, in one statement for gates that change alike."""
        rows_by_columns = defaultdict(list)
        for before, after in changes:
            columns = changed_columns(before, after)
            if columns:
                rows_by_columns[tuple(columns)].append(columns | {"key": after.id})
            self._tally(before, -1)
            self._tally(after, +1)
        for rows in rows_by_columns.values():
            self.connection.execute(_SAVE_GATE, rows)

    def audit(
        self,
        event: str,
        about: Run | Gate | None,
        actor: str | None = None,
        *,
        content: JsonObject | None = None,
        **detail: Json,
    ) -> None:
        """Adds an audit row. Text from a ticket goes in `content`, which retention erases."""
        row = {
            "at": self.now,
            "event": event,
            "thread_id": about.thread_id if about else "",
            "gate_id": about.id if isinstance(about, Gate) else None,
            "actor": actor,
            "detail": detail,
            "content": content,
        }
        self._audit_rows.append(row)

    def write_audit(self) -> None:
        """Writes the audit rows together, since a statement costs far more than a row."""
        if self._audit_rows:
            self.connection.execute(_ADD_AUDIT, self._audit_rows)

    def advance(self, run: Run) -> None:
        """Queues the job that carries a run on."""
        assert run.runner.job, "its caller carries it on"
        has_paused = run.rounds > 0
        has_started = has_paused or run.failures > 0
        priority = _RESUMED_RUN_PRIORITY if has_started else _NEW_RUN_PRIORITY
        self.jobs.append(Job(run.runner.job, run.thread_id, run.thread_id, priority))

    def post(self, message: Message) -> bool:
        """Queues a message, or returns False if it was queued or sent already."""
        return message.id in self.post_all([message])

    def post_all(self, new: Sequence[Message]) -> set[str]:
        """Queues the messages that were not queued or sent already, and returns their ids."""
        statement = _insert_if_new(self.connection.dialect.name, messages)
        rows = [message_row(message) for message in new]
        added = set(self.connection.scalars(statement, rows))
        for message in new:
            if message.id in added and message.state == UNSENT:
                self.send(message)
        return added

    def send(self, message: Message, delay: float = 0) -> None:
        """Queues the job that delivers a stored message. Only a webhook can have a delay."""
        if isinstance(message.body, Event):
            self.jobs.append(Job("webhook", message.id, message.id, delay=delay))
            return
        priority = _PRIORITY_BY_BODY.get(type(message.body), _NEWS_PRIORITY)
        self.jobs.append(Job("post", message.id, message.channel, priority))

    def find_approvers(self, gate: Gate) -> None:
        """Queues the job that sends a copy of the card to approvers who cannot see its channel."""
        self.jobs.append(Job("find_approvers", gate.id, partition="approvers"))

    def redraw(self, message_id: str, channel: str) -> None:
        """Queues the job that brings a posted message up to date with the rows."""
        # Slack limits posts and updates separately, so these have a partition of their own.
        self.jobs.append(Job("redraw", message_id, partition=f"{channel}:updates"))

    def save_message(self, message: Message, **changes: Any) -> Message:
        saved = replace(message, **changes)
        if "body" in changes:
            changes["body"] = body_json(saved)
        self.execute(_SAVE_MESSAGE, changes | {"key": message.id})
        return saved

    def retract_later(self, message: Message, delay: float) -> None:
        """Queues a job that, after `delay` seconds, blanks any duplicate posts of the message."""
        self.jobs.append(Job("retract", message.id, f"{message.channel}:updates", delay=delay))

    def requeue(self, message: Message) -> None:
        """Queues a message whose post is gone from Slack, unless another worker has done so."""
        statement = _SAVE_MESSAGE.where(
            messages.c.ts.is_not_distinct_from(message.ts), messages.c.state != UNSENT
        )
        # The lost post's `ts` is kept in `replaces`, so that it is never taken for the new post.
        changes = {
            "state": UNSENT,
            "body": body_json(replace(message, replaces=message.ts)),
            "ts": None,
            "link": None,
            "tried_at": None,
            "problem": None,
        }
        if self.connection.execute(statement, changes | {"key": message.id}).rowcount:
            self.send(message)

    def write_tallies(self) -> None:
        """Writes the changes to the counts of pending gates.

        All runs share these rows. They are written last so that their locks are held briefly, and
        in sorted order so that two transactions cannot deadlock.
        """
        for (channel, rule, escalated), change in sorted(self._tallies.items()):
            if change:
                row = {"channel": channel, "rule": rule, "escalated": escalated, "pending": change}
                self.execute(upsert(self.connection.dialect.name, tallies), row)

    def _tally(self, gate: Gate, change: int) -> None:
        if gate.pending:
            self._tallies[gate.channel, gate.rule, gate.routing.escalated] += change

    def add_if_new(self, table: sa.Table, row: dict[str, Any]) -> bool:
        """Inserts a row, or returns False if it would repeat a unique key."""
        statement = _insert_if_new(self.connection.dialect.name, table)
        return bool(self.execute(statement, row))


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _insert_if_new(dialect: str, table: sa.Table) -> sa.Executable:
    return _insert(dialect, table).on_conflict_do_nothing().returning(*table.primary_key)


@cache
def upsert(dialect: str, table: sa.Table) -> sa.Executable:
    """Returns an insert that overwrites any row with the same primary key.

    In the `tallies` table, the new `pending` is added to the stored count instead.
    """
    insert = _insert(dialect, table)
    new: dict[str, Any] = {
        column.name: insert.excluded[column.name] for column in table.c if not column.primary_key
    }
    if table is tallies:
        new["pending"] += tallies.c.pending
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=new)
