"""Adds a run's runner and config, a message's destination, and what became of a gate's action."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("sayso_inputs", sa.Column("config", sa.JSON))
    destination = sa.Column("destination", sa.Text, nullable=False, server_default="slack")
    op.add_column("sayso_messages", destination)
    runner = sa.Column("runner", sa.Text, nullable=False, server_default="hosted")
    op.add_column("sayso_runs", runner)
    for name in ("ran", "retried"):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("sayso_gates", flag)
