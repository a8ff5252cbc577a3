"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_REFUSAL = "the audit trail is append-only"
_GUARDED = {
    "delete": "BEFORE DELETE ON sayso_audit FOR EACH ROW",
    "update": (
        "BEFORE UPDATE OF number, at, event, thread_id, gate_id, actor, detail "
        "ON sayso_audit FOR EACH ROW"
    ),
    "rewrite": (
        "BEFORE UPDATE OF content ON sayso_audit FOR EACH ROW WHEN (NEW.content IS NOT NULL)"
    ),
}


def upgrade() -> None:
    op.create_table(
        "sayso_audit",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("gate_id", sa.Text(), nullable=True),
        sa.Column("actor", sa.Text(), nullable=True),
        sa.Column("detail", sa.JSON(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("sayso_audit_by_actor", "sayso_audit", ["actor", "number"])
    op.create_index("sayso_audit_by_run", "sayso_audit", ["thread_id", "number"])
    op.create_index("sayso_audit_by_time", "sayso_audit", ["at"])
    op.create_table(
        "sayso_gates",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("graph", sa.Text(), nullable=False),
        sa.Column("interrupt_id", sa.Text(), nullable=False),
        sa.Column("requested_by", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("remark", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("edited_by", sa.Text(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=True),
        sa.Column("decided_by", sa.Text(), nullable=True),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("policy", sa.Text(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("reminded", sa.Boolean(), nullable=False),
        sa.Column("escalated", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("action", sa.Text(), nullable=True),
        sa.Column("waited", sa.Float(), nullable=True),
        sa.Column("approvals", sa.JSON(), nullable=False),
        sa.Column("edits", sa.JSON(), nullable=False),
        sa.Column("question", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_index(
        "sayso_gates_by_audience", "sayso_gates", ["status", "rule", "escalated", "number"]
    )
    op.create_index("sayso_gates_by_decided_at", "sayso_gates", ["decided_at"])
    op.create_index("sayso_gates_by_due_at", "sayso_gates", ["due_at"])
    op.create_index("sayso_gates_by_policy", "sayso_gates", ["status", "policy"])
    op.create_index("sayso_gates_by_requester", "sayso_gates", ["requested_by", "status", "number"])
    op.create_index("sayso_gates_by_run", "sayso_gates", ["thread_id", "number"])
    op.create_index("sayso_gates_by_status", "sayso_gates", ["status", "number"])
    op.create_table(
        "sayso_inputs",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("input", sa.JSON(), nullable=True),
        sa.Column("context", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("thread_id"),
    )
    op.create_table(
        "sayso_messages",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=True),
        sa.Column("gate_id", sa.Text(), nullable=True),
        sa.Column("parent_id", sa.Text(), nullable=True),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("tried_at", sa.Float(), nullable=True),
        sa.Column("ts", sa.Text(), nullable=True),
        sa.Column("link", sa.Text(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("sayso_messages_by_problem", "sayso_messages", ["problem"])
    op.create_index("sayso_messages_by_run", "sayso_messages", ["thread_id"])
    op.create_index("sayso_messages_by_state", "sayso_messages", ["state"])
    op.create_table(
        "sayso_replicas",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "sayso_requests",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "sayso_runs",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("graph", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("requested_by", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("retryable", sa.Boolean(), nullable=False),
        sa.Column("checkpoint", sa.Text(), nullable=True),
        sa.Column("turn_checkpoint", sa.Text(), nullable=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("escalated", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("thread_id"),
    )
    op.create_index("sayso_runs_by_status", "sayso_runs", ["status", "updated_at"])
    op.create_table(
        "sayso_tallies",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("escalated", sa.Boolean(), nullable=False),
        sa.Column("pending", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("channel", "rule", "escalated"),
    )
    _guard_audit_trail()


def _guard_audit_trail() -> None:
    guarded, refuse = _GUARDED, f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE FUNCTION sayso_refuse() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$"
        )
        guarded = _GUARDED | {"truncate": "BEFORE TRUNCATE ON sayso_audit"}
        refuse = "EXECUTE FUNCTION sayso_refuse()"
    for name, when in guarded.items():
        op.execute(f"CREATE TRIGGER sayso_audit_no_{name} {when} {refuse}")
