"""Adds votes, groups of approvals, sources' own ids, claims, deadlines and rules that decide."""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    for name in ("run_group", "caller_id", "claim"):
        op.add_column("sayso_runs", sa.Column(name, sa.Text))
    op.add_column("sayso_runs", sa.Column("working_since", moment))
    op.create_index("sayso_runs_by_caller_id", "sayso_runs", ["caller_id"])

    for name in ("votes", "fingerprints", "earlier_requesters"):
        op.add_column("sayso_gates", sa.Column(name, sa.JSON))
    for name in ("run_group", "turn_ended"):
        op.add_column("sayso_gates", sa.Column(name, sa.Text))
    op.add_column("sayso_gates", sa.Column("deadline", moment))
    op.add_column("sayso_gates", sa.Column("request", sa.Text, nullable=False, server_default=""))
    at_most_once = sa.Column("at_most_once", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("sayso_gates", at_most_once)
    op.create_index("sayso_gates_by_group", "sayso_gates", ["run_group", "status", "number"])
    _note_earlier_requesters()
    # A gate under no known policy is drawn again, which takes private words off its card.
    op.execute(
        "UPDATE sayso_gates SET policy = '' WHERE status = 'pending' AND conversation != channel"
    )
    _add_rules_that_decide()


def _add_rules_that_decide() -> None:
    rounds = sa.Column("rule_rounds", sa.Integer, nullable=False, server_default="0")
    op.add_column("sayso_runs", rounds)
    for name in ("decided_by_rule", "spot_check"):
        op.add_column("sayso_gates", sa.Column(name, sa.Text))
    for name in ("doubt", "referral"):
        op.add_column("sayso_gates", sa.Column(name, sa.Text, nullable=False, server_default=""))
    op.add_column("sayso_gates", sa.Column("known", sa.JSON))
    op.create_index("sayso_gates_by_spot_check", "sayso_gates", ["spot_check", "number"])
    op.create_table(
        "sayso_ledgers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("matching", sa.Text, nullable=False, unique=True),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("notice_id", sa.Text),
    )
    op.create_table(
        "sayso_ledger_entries",
        sa.Column("ledger_id", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("totals", sa.JSON, nullable=False),
    )
    by_time = ["ledger_id", "at", "number"]
    op.create_index("sayso_ledger_entries_by_time", "sayso_ledger_entries", by_time)


def _note_earlier_requesters() -> None:
    """Copies to each pending gate, from the audit trail, who else gave its thread a turn."""
    connection = op.get_bind()
    gates_and_users = connection.execute(
        sa.text(
            "SELECT DISTINCT gate.id, entry.actor FROM sayso_gates gate "
            "JOIN sayso_audit entry ON entry.thread_id = gate.thread_id "
            "WHERE gate.status = 'pending' AND gate.turn > 1 AND entry.event = 'submitted' "
            "AND entry.actor != coalesce(gate.requested_by, '')"
        )
    )
    by_gate = defaultdict(list)
    for gate_id, user in gates_and_users:
        by_gate[gate_id].append(user)
    gates = sa.table("sayso_gates", sa.column("id"), sa.column("earlier_requesters", sa.JSON))
    for gate_id, users in by_gate.items():
        update = gates.update().where(gates.c.id == gate_id)
        connection.execute(update.values(earlier_requesters=sorted(users)))
