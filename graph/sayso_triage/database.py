"""Defines the agent's own tables. Amounts are text because SQLite has no exact decimals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

_ADVISORY_LOCK_ID = int.from_bytes(b"triage")
_TIMEOUTS = {"connect_timeout": 10, "tcp_user_timeout": 10_000}
_tables = sa.MetaData()

# The automatic refunds that count towards the caps. See `reservations.py`.
reservations = sa.Table(
    "triage_reservations",
    _tables,
    sa.Column("ticket_id", sa.Text, primary_key=True),
    sa.Column("payment_id", sa.Text, primary_key=True),
    sa.Column("customer", sa.Text, nullable=False, index=True),
    sa.Column("amount", sa.Text, nullable=False),
    sa.Column("currency", sa.Text, nullable=False),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False, index=True),
)

# Which refund attempt has the right to make a payment's next refund. See `reservations.py`.
claims = sa.Table(
    "triage_claims",
    _tables,
    sa.Column("payment_id", sa.Text, primary_key=True),
    sa.Column("refunds_before", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False),
)

# The refunds of the fictional shop. See `payments/sample.py`.
sample_refunds = sa.Table(
    "triage_sample_refunds",
    _tables,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("payment_id", sa.Text, nullable=False, index=True),
    sa.Column("amount", sa.Text, nullable=False),
    sa.Column("made_on", sa.Date, nullable=False),
)

# Every refund that was made or begun. See `register.py`.
register = sa.Table(
    "triage_register",
    _tables,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("ticket", sa.Text),
    sa.Column("order", sa.Text),
    sa.Column("payment", sa.Text),
    sa.Column("refund", sa.Text),
    sa.Column("status", sa.Text),
    sa.Column("amount", sa.Text),
    sa.Column("currency", sa.Text),
    sa.Column("approved_by", sa.Text),
    sa.Column("rule", sa.Text),
)

# The calls to a help desk, with their retries. See `desks/tasks.py`.
tasks = sa.Table(
    "triage_tasks",
    _tables,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("ticket_id", sa.Text, nullable=False, index=True),
    sa.Column("help_desk", sa.Text, nullable=False),
    sa.Column("email", sa.Text),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False, index=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("due_at", sa.Float, index=True),
    sa.Column("problem", sa.Text),
    sa.Column("copies_before", sa.Integer),
    sa.Column("is_announced", sa.Boolean, nullable=False),
)


class Database:
    """Connects to SQLite or PostgreSQL, and creates the tables if they are missing."""

    def __init__(self, address: str) -> None:
        url = sa.make_url(address)
        self._is_sqlite = url.drivername == "sqlite"
        if self._is_sqlite:
            Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
            self._engine = sa.create_engine(url, connect_args={"timeout": 30})
        else:
            url = url.set(drivername="postgresql+psycopg")
            # Writers take turns anyway, and a Sayso server counts on one connection for this graph.
            self._engine = sa.create_engine(
                url, pool_size=1, max_overflow=0, pool_pre_ping=True, connect_args=_TIMEOUTS
            )
        with self.exclusive_transaction() as connection:
            _tables.create_all(connection)

    def connect(self) -> sa.Connection:
        return self._engine.connect()

    @contextmanager
    def exclusive_transaction(self) -> Iterator[sa.Connection]:
        """Holds a lock that all replicas share until the transaction ends, so keep it short."""
        with self._engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_ID})")
            yield connection
