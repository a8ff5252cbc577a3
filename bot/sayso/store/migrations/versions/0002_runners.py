"""Adds runners, webhooks, chats, allowances, open lists, follow-ups and the bound on repeats."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("sayso_inputs", sa.Column("config", sa.JSON))
    destination = sa.Column("destination", sa.Text, nullable=False, server_default="slack")
    op.add_column("sayso_messages", destination)
    op.create_index("sayso_messages_by_ts", "sayso_messages", ["ts"])
    op.create_index("sayso_messages_by_tried_at", "sayso_messages", ["tried_at"])
    for name, kind in (("shown", sa.Text), ("sender", sa.Text), ("claimed_at", sa.Float)):
        op.add_column("sayso_messages", sa.Column(name, kind))
    runner = sa.Column("runner", sa.Text, nullable=False, server_default="hosted")
    op.add_column("sayso_runs", runner)
    for name in ("ran", "retried", "by_allowance"):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("sayso_gates", flag)
    for name in ("allowed_by", "copied_to"):
        op.add_column("sayso_gates", sa.Column(name, sa.JSON, nullable=False, server_default="[]"))
    op.add_column("sayso_gates", sa.Column("terms", sa.Text, nullable=False, server_default=""))
    for table in ("sayso_gates", "sayso_runs"):
        op.add_column(table, sa.Column("conversation", sa.Text))
    op.create_table(
        "sayso_open_lists",
        sa.Column("user_id", sa.Text, primary_key=True),
        sa.Column("surface", sa.Text, primary_key=True),
        sa.Column("position", sa.JSON, nullable=False),
        sa.Column("response_url", sa.Text),
        sa.Column("shown", sa.Text, nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
    )
    for name in ("stalls", "unreported"):
        op.add_column("sayso_runs", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.add_column("sayso_runs", sa.Column("progress", sa.Text))
    op.add_column("sayso_inputs", sa.Column("follow_up", sa.JSON))
    flag = sa.Column("has_follow_up", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("sayso_runs", flag)
    op.create_table(
        "sayso_install",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
