"""Defines the tables. Any change here needs a migration, and a test fails until it has one.

Most columns of runs, gates and messages are fields of `Run`, `Gate` and `Message` in `domain/`,
which say what they mean. A format, such as 0001, is the tables as one migration leaves them. During
an upgrade, replicas that know only an older format still use these tables.
"""

from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, Float, Index, Integer, Table, Text


class Moment(sa.TypeDecorator[datetime]):
    """This type stores a time in UTC, and puts back the zone that SQLite drops."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, _: sa.Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, _: sa.Dialect) -> datetime | None:
        if value is None:
            return None
        if value.tzinfo is None:
            return value.replace(tzinfo=UTC)
        return value.astimezone(UTC)


JsonColumn = sa.JSON(none_as_null=True)
# SQLite numbers rows automatically only if their primary key's type is exactly INTEGER.
Serial = sa.BigInteger().with_variant(Integer, "sqlite")

metadata = sa.MetaData()

# A run is one piece of an agent's work.
runs = Table(
    "sayso_runs",
    metadata,
    Column("thread_id", Text, primary_key=True),
    Column("graph", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("requested_by", Text),
    Column("outcome", Text),
    Column("error", Text),
    Column("conversation", Text),
    Column("stalls", Integer, nullable=False, server_default="0"),
    Column("unreported", Integer, nullable=False, server_default="0"),
    Column("progress", Text),
    Column("has_follow_up", Boolean, nullable=False, server_default=sa.false()),
    Column("runner", Text, nullable=False),  # a migration gave it a default, for older replicas
    Column("run_group", Text),
    Column("caller_id", Text),  # the id that its caller knows, if that is not its thread id
    Column("claim", Text),
    Column("working_since", Moment),
    Column("turn", Integer, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("rule_rounds", Integer, nullable=False, server_default="0"),
    Column("attempt", Integer, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("retryable", Boolean, nullable=False),
    Column("checkpoint", Text),
    Column("turn_checkpoint", Text),  # only a replica of format 0001 reads it, during an upgrade
    Column("channel", Text, nullable=False),
    Column("rule", Text, nullable=False),
    Column("escalated", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Index("sayso_runs_by_status", "status", "updated_at"),
    Index("sayso_runs_by_caller_id", "caller_id"),
)

# What a run's current turn was started with. It can be a megabyte, so it has its own table.
inputs = Table(
    "sayso_inputs",
    metadata,
    Column("thread_id", Text, primary_key=True),
    Column("input", JsonColumn),
    Column("context", JsonColumn),
    Column("config", JsonColumn),
    Column("follow_up", JsonColumn),
)

# The fingerprint of each request that has been seen, by which a repeat is recognised. The approvals
# that a caller has named as one piece of work also share a row here, which serves as their lock.
requests = Table(
    "sayso_requests",
    metadata,
    Column("key", Text, primary_key=True),
    Column("thread_id", Text, nullable=False),
)

# A gate is one question that a run asks a person. `gate_rows.py` maps its columns to `Gate`.
gates = Table(
    "sayso_gates",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("thread_id", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("graph", Text, nullable=False),
    Column("interrupt_id", Text, nullable=False),
    Column("requested_by", Text),
    Column("status", Text, nullable=False),
    Column("phase", Text, nullable=False),
    Column("remark", Text),
    Column("ran", Boolean, nullable=False, server_default=sa.false()),
    Column("retried", Boolean, nullable=False, server_default=sa.false()),
    Column("error", Text),
    Column("edited_by", Text),
    Column("revision", Integer, nullable=False),
    Column("decision", Text),
    Column("decided_by", Text),
    Column("decided_at", Moment),
    Column("note", Text),
    Column("policy", Text, nullable=False),
    Column("rule", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("reminded", Boolean, nullable=False),
    Column("escalated", Boolean, nullable=False),
    Column("due_at", Moment),
    Column("created_at", Moment, nullable=False),
    # For `statistics.py` to group and sort by: the question's action, and seconds to the verdict.
    Column("action", Text),
    Column("waited", Float),
    Column("conversation", Text),
    Column("terms", Text, nullable=False, server_default=""),
    Column("by_allowance", Boolean, nullable=False, server_default=sa.false()),
    Column("allowed_by", JsonColumn, nullable=False, server_default="[]"),
    Column("copied_to", JsonColumn, nullable=False, server_default="[]"),
    Column("approvals", JsonColumn, nullable=False),
    Column("edits", JsonColumn, nullable=False),
    Column("question", JsonColumn, nullable=False),
    Column("fingerprints", JsonColumn),
    Column("votes", JsonColumn),
    Column("earlier_requesters", JsonColumn),
    Column("run_group", Text),
    Column("request", Text, nullable=False, server_default=""),
    Column("deadline", Moment),
    Column("at_most_once", Boolean, nullable=False, server_default=sa.false()),
    Column("turn_ended", Text),
    Column("decided_by_rule", Text),
    Column("doubt", Text, nullable=False, server_default=""),
    Column("referral", Text, nullable=False, server_default=""),
    Column("spot_check", Text),
    Column("known", JsonColumn),
    Index("sayso_gates_by_spot_check", "spot_check", "number"),
    Index("sayso_gates_by_group", "run_group", "status", "number"),
    Index("sayso_gates_by_run", "thread_id", "number"),
    Index("sayso_gates_by_status", "status", "number"),
    Index("sayso_gates_by_audience", "status", "rule", "escalated", "number"),
    Index("sayso_gates_by_requester", "requested_by", "status", "number"),
    Index("sayso_gates_by_policy", "status", "policy"),
    Index("sayso_gates_by_due_at", "due_at"),
    Index("sayso_gates_by_decided_at", "decided_at"),
)

# How many gates are pending, kept as they change, because counting rows takes longer as they grow.
tallies = Table(
    "sayso_tallies",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("rule", Text, primary_key=True),
    Column("escalated", Boolean, primary_key=True),
    Column("pending", Integer, nullable=False),
)

# One row for each rule that decides without a card. `domain/ledger.py` explains the columns.
ledgers = Table(
    "sayso_ledgers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("matching", Text, nullable=False, unique=True),
    Column("paused", Boolean, nullable=False),
    Column("notice_id", Text),
)

# One row for each approval by a rule that has a limit. `number` and `totals` are cumulative.
ledger_entries = Table(
    "sayso_ledger_entries",
    metadata,
    Column("ledger_id", Text, primary_key=True),
    Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    Column("at", Moment, nullable=False),
    Column("totals", JsonColumn, nullable=False),
    Index("sayso_ledger_entries_by_time", "ledger_id", "at", "number"),
)

# Every outgoing message, to Slack or as a webhook, and how far its delivery has got.
messages = Table(
    "sayso_messages",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("destination", Text, nullable=False, server_default="slack"),
    Column("channel", Text, nullable=False),
    Column("thread_id", Text),
    Column("gate_id", Text),
    Column("parent_id", Text),
    Column("body", JsonColumn, nullable=False),
    Column("state", Text, nullable=False),
    Column("tried_at", Float),
    Column("ts", Text),
    Column("link", Text),
    Column("problem", Text),
    Column("shown", Text),
    Column("sender", Text),  # only a replica of format 0002 reads it, during an upgrade
    Column("claimed_at", Float),
    Index("sayso_messages_by_run", "thread_id"),
    Index("sayso_messages_by_state", "state"),
    Index("sayso_messages_by_problem", "problem"),
    Index("sayso_messages_by_ts", "ts"),
    Index("sayso_messages_by_tried_at", "tried_at"),
)

# The record of what happened, and who did it. Triggers refuse every change to a row here, except
# that retention may erase its `content`.
audit = Table(
    "sayso_audit",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("event", Text, nullable=False),
    Column("thread_id", Text, nullable=False),
    Column("gate_id", Text),
    Column("actor", Text),
    Column("detail", JsonColumn, nullable=False),
    Column("content", JsonColumn),
    Index("sayso_audit_by_run", "thread_id", "number"),
    Index("sayso_audit_by_actor", "actor", "number"),
    Index("sayso_audit_by_time", "at"),
)

# The page of waiting gates that each person last viewed in Slack, for any replica to redraw.
open_lists = Table(
    "sayso_open_lists",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("surface", Text, primary_key=True),
    Column("position", JsonColumn, nullable=False),
    Column("response_url", Text),
    Column("shown", Text, nullable=False),
    Column("seen_at", Moment, nullable=False),
)

# Facts about this install, such as the schema that holds its jobs.
install = Table(
    "sayso_install",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# Each replica's latest heartbeat.
replicas = Table(
    "sayso_replicas",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
)
