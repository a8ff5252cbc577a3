"""Every write. A change, its audit row and the jobs that follow from it commit together."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from sayso.domain.bodies import Card, Escalation, Event, Reminder
from sayso.domain.gate import Gate
from sayso.domain.message import UNSENT, Message
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import fingerprint, to_json
from sayso.jobs.queue import Job
from sayso.store.gate_rows import changing_columns, fixed_columns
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
        self._audit_rows: list[dict[str, Any]] = []
        self._tallies: Counter[tuple[str, str, bool]] = Counter()

    def lock_run(self, thread_id: str) -> Run:
        """Locks a run, its gates and its group. Call this before reading what you will change."""
        if found := self.execute(_LOCK_UNGROUPED_RUN, {"key": thread_id}):
            return self.to_run(found[0])
        if group := self.run(thread_id).group:
            self.lock_group(group)
        return self._run(_LOCK_RUN, thread_id)

    def lock_group(self, group: str) -> None:
        """Locks all the runs of a group, including any that are yet to be added."""
        key = fingerprint(["group", group])
        self.add_if_new(requests, {"key": key, "thread_id": ""})
        self.execute(_LOCK_REQUEST, {"key": key})

    def add_run(self, run: Run) -> bool:
        return self.add_if_new(runs, run_row(run))

    def save_run(self, run: Run) -> Run:
        run = replace(run, updated_at=self.now)
        self.saved_runs[run.thread_id] = run
        row = run_row(run)
        row["key"] = row.pop("thread_id")
        self.execute(_SAVE_RUN, row)
        return run

    def save_start(self, run: Run, start: Start) -> None:
        row = {"thread_id": run.thread_id, **to_json(start)}
        self.execute(upsert(self.connection.dialect.name, inputs), row)

    def save_follow_up(self, run: Run, given: Any) -> None:
        self.add_if_new(inputs, {"thread_id": run.thread_id})  # retention may have erased it
        row = inputs.update().filter_by(thread_id=run.thread_id)
        self.connection.execute(row.values(follow_up=to_json(given)))

    def claim_request(self, key: str, thread_id: str) -> str | None:
        """Returns None if the request is new, or else the thread that it was first made for."""
        if self.add_if_new(requests, {"key": key, "thread_id": thread_id}):
            return None
        first = sa.select(requests.c.thread_id).where(requests.c.key == key)
        return str(self.connection.scalar(first))

    def add_gate(self, gate: Gate) -> None:
        self.execute(_ADD_GATE, fixed_columns(gate) | changing_columns(gate))
        self._tally(gate, +1)

    def save_gate(self, before: Gate, after: Gate) -> None:
        old, new = changing_columns(before), changing_columns(after)
        # Edits are always written when revised, since == cannot tell an edit of 1 to true.
        changes = {name: value for name, value in new.items() if value != old[name]}
        changes |= {"edits": after.edit.values} if "revision" in changes else {}
        if changes:
            self.execute(_SAVE_GATE, changes | {"key": after.id})
        self._tally(before, -1)
        self._tally(after, +1)

    def audit(
        self,
        event: str,
        about: Run | Gate | None,
        actor: str | None = None,
        *,
        content: dict[str, Any] | None = None,
        **detail: Any,
    ) -> None:
        """Adds an audit row. Text from a ticket goes in `content`, which retention erases."""
        gate_id = about.id if isinstance(about, Gate) else None
        thread_id = about.thread_id if about else ""
        row = {"at": self.now, "event": event, "thread_id": thread_id, "gate_id": gate_id}
        self._audit_rows.append({**row, "actor": actor, "detail": detail, "content": content})

    def write_audit(self) -> None:
        """Writes the audit rows together, since a statement costs far more than a row."""
        if self._audit_rows:
            self.connection.execute(_ADD_AUDIT, self._audit_rows)

    def advance(self, run: Run) -> None:
        assert run.runner.job, "its caller carries it on"
        # A run that someone has just decided goes ahead of those that have not started.
        priority = 1 if run.rounds or run.failures else 2
        self.jobs.append(Job(run.runner.job, run.thread_id, run.thread_id, priority))

    def post(self, message: Message) -> bool:
        """Queues a message, or returns False if it was queued or sent already."""
        if (added := self.add_if_new(messages, message_row(message))) and message.state == UNSENT:
            self.send(message)
        return added

    def send(self, message: Message, delay: float = 0) -> None:
        if isinstance(message.body, Event):
            return self.jobs.append(Job("webhook", message.id, message.id, delay=delay))
        # News of what was decided goes ahead of a backlog of new cards, and nudges go after it.
        priority = {Card: 2, Reminder: 3, Escalation: 3}.get(type(message.body), 1)
        self.jobs.append(Job("post", message.id, message.channel, priority))

    def find_approvers(self, gate: Gate) -> None:
        self.jobs.append(Job("find_approvers", gate.id, partition="approvers"))

    def redraw(self, message_id: str, channel: str) -> None:
        # Slack limits posts and updates separately, so these have a partition of their own.
        self.jobs.append(Job("redraw", message_id, partition=f"{channel}:updates"))

    def save_message(self, message: Message, **changes: Any) -> Message:
        saved = replace(message, **changes)
        if "body" in changes:
            changes["body"] = body_json(saved)
        self.execute(_SAVE_MESSAGE, changes | {"key": message.id})
        return saved

    def retract_later(self, message: Message, delay: float) -> None:
        self.jobs.append(Job("retract", message.id, f"{message.channel}:updates", delay=delay))

    def requeue(self, message: Message) -> None:
        """Queues a message whose post is gone from Slack, unless another worker has done so."""
        unchanged = (messages.c.ts.is_not_distinct_from(message.ts), messages.c.state != UNSENT)
        changes: dict[str, Any] = dict.fromkeys(["ts", "link", "tried_at", "problem"])
        changes |= {"state": UNSENT, "body": body_json(replace(message, replaces=message.ts))}
        statement = _SAVE_MESSAGE.where(*unchanged)
        if self.connection.execute(statement, changes | {"key": message.id}).rowcount:
            self.send(message)

    def write_tallies(self) -> None:
        """Writes the counts last and in order, since all runs share these rows and their locks."""
        for (channel, rule, escalated), change in sorted(self._tallies.items()):
            if change:
                row = {"channel": channel, "rule": rule, "escalated": escalated, "pending": change}
                self.execute(upsert(self.connection.dialect.name, tallies), row)

    def _tally(self, gate: Gate, change: int) -> None:
        if gate.pending:
            self._tallies[gate.channel, gate.rule, gate.routing.escalated] += change

    def add_if_new(self, table: sa.Table, row: dict[str, Any]) -> bool:
        statement = _insert_if_new(self.connection.dialect.name, table)
        return bool(self.execute(statement, row))


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _insert_if_new(dialect: str, table: sa.Table) -> sa.Executable:
    return _insert(dialect, table).on_conflict_do_nothing().returning(*table.primary_key)


@cache
def upsert(dialect: str, table: sa.Table) -> sa.Executable:
    """Replaces an existing row's values, except that a tally is added to."""
    insert = _insert(dialect, table)
    new: dict[str, Any] = {c.name: insert.excluded[c.name] for c in table.c if not c.primary_key}
    if table is tallies:
        new["pending"] += tallies.c.pending
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=new)
